//! The kernel's work for `hashlife`: join four leaves, step them, and keep the middle.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::rows::{Block, above, below, eight};
use super::{Kernel, Stride, life};
use crate::rule::table::{Neighbourhood, bit_at};
use crate::support::simd::{Job, Lanes};

/// 32×32 cells, two rows to a word: row `y` is the half `y % 2` of `self.0[y % 8 / 2][y / 8]`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::engine) struct Leaf([[u64; 4]; 4]);

/// The indices of the planes in a leaf with LifeHistory marks. The cells of every other plane are also in `EVER`.
pub(in crate::engine) const LIVE: usize = 0;
pub(in crate::engine) const EVER: usize = 1;
pub(in crate::engine) const START: usize = 2;
pub(in crate::engine) const WALLS: usize = 3;

impl Leaf {
    pub(in crate::engine) fn with(&self, other: &Self) -> Self {
        Self(from_fn(|i| from_fn(|j| self.0[i][j] | other.0[i][j])))
    }

    pub(in crate::engine) fn without(&self, other: &Self) -> Self {
        Self(from_fn(|i| from_fn(|j| self.0[i][j] & !other.0[i][j])))
    }

    pub(in crate::engine) fn row(&self, y: usize) -> u32 {
        (self.0[y % 8 / 2][y / 8] >> (y % 2 * 32)) as u32
    }

    /// Flips the cells of row `y` that are set in `cells`.
    pub(in crate::engine) fn flip(&mut self, y: usize, cells: u32) {
        self.0[y % 8 / 2][y / 8] ^= u64::from(cells) << (y % 2 * 32);
    }
}

impl Kernel {
    /// Steps the block of four leaves (NW, NE, SW, SE) up to 16 generations, and returns its middle.
    #[inline]
    pub(in crate::engine) fn step_leaves(&self, quarters: [&Leaf; 4], stride: Stride) -> Leaf {
        self.instructions.run(StepLeaves {
            kernel: self,
            quarters,
            stride,
        })
    }

    /// Like `step_leaves`, for each plane of leaves with LifeHistory marks. `None` stands for an empty plane.
    pub(in crate::engine) fn step_planes(
        &self,
        planes: [Option<[&Leaf; 4]>; 4],
        generations: u8,
        walls_reach: Neighbourhood,
    ) -> [Leaf; 4] {
        self.instructions.run(StepPlanes {
            kernel: self,
            planes,
            generations,
            walls_reach,
        })
    }
}

struct StepLeaves<'a> {
    kernel: &'a Kernel,
    quarters: [&'a Leaf; 4],
    stride: Stride,
}

impl Job for StepLeaves<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Leaf {
        let rows = joined::<V>(self.quarters);
        middle(&match self.kernel.is_life() {
            true => life::advance(rows, self.stride.generations),
            false => self.kernel.advance(rows, self.stride, None),
        })
    }
}

struct StepPlanes<'a> {
    kernel: &'a Kernel,
    planes: [Option<[&'a Leaf; 4]>; 4],
    generations: u8,
    walls_reach: Neighbourhood,
}

impl Job for StepPlanes<'_> {
    type Output = [Leaf; 4];

    #[inline(always)]
    fn run<V: Lanes>(self) -> [Leaf; 4] {
        const ONE: Stride = Stride {
            generations: 1,
            from_odd: false,
        };
        let mut blocks = [[V::splat(0); 8]; 4];
        for (block, plane) in blocks.iter_mut().zip(self.planes) {
            if let Some(quarters) = plane {
                *block = joined(quarters);
            }
        }
        let [live, ever, start, walls] = &mut blocks;
        if self.planes[LIVE].is_some() {
            let near = beside(walls, self.walls_reach);
            for _ in 0..self.generations {
                let mut next = self.kernel.advance(*live, ONE, None);
                if self.planes[WALLS].is_some() {
                    next = eight!(i => next[i].and_not(walls[i] | near[i] & live[i]));
                }
                if self.planes[START].is_some() {
                    *start = eight!(i => start[i] & next[i]);
                }
                (*live, *ever) = (next, eight!(i => ever[i] | next[i]));
            }
        }
        [middle(live), middle(ever), middle(start), middle(walls)]
    }
}

/// The cells next to any of `cells`. `reach` says which neighbours count: the four sides, and perhaps opposite corners.
#[inline(always)]
fn beside<V: Lanes>(cells: &Block<V>, reach: Neighbourhood) -> Block<V> {
    let falling = V::splat(u64::from(reach & bit_at(1, 1) != 0).wrapping_neg());
    let rising = V::splat(u64::from(reach & bit_at(1, -1) != 0).wrapping_neg());
    eight!(i => {
        let (north, south) = (above(cells, i), below(cells, i));
        let from_west = cells[i] | north & falling | south & rising;
        let from_east = cells[i] | south & falling | north & rising;
        north | south | from_west.shl(1) | from_east.shr(1)
    })
}

#[inline(always)]
fn joined<V: Lanes>([nw, ne, sw, se]: [&Leaf; 4]) -> Block<V> {
    let low = V::splat(u32::MAX.into());
    eight!(i => {
        let west = V::load([nw.0[i / 2], sw.0[i / 2]].as_flattened());
        let east = V::load([ne.0[i / 2], se.0[i / 2]].as_flattened());
        if i.is_multiple_of(2) { V::select(low, west, east.shl(32)) } else { V::select(low, west.shr(32), east) }
    })
}

#[inline(always)]
fn middle<V: Lanes>(rows: &Block<V>) -> Leaf {
    let (mut leaf, mut bands, low) = (Leaf::zeroed(), [0; 8], V::splat(u32::MAX.into()));
    for (words, [even, odd]) in leaf.0.iter_mut().zip(rows.as_chunks().0) {
        V::select(low, even.shr(16), odd.shl(16)).store(&mut bands);
        words.copy_from_slice(&bands[2..6]);
    }
    leaf
}
