//! The kernel's work for `hashlife`: join four leaves, step them, and keep the middle.

use bytemuck::{Pod, Zeroable};

use super::rows::eight;
use super::{Kernel, Stride, life};
use crate::support::simd::{Job, Lanes};

/// 32×32 cells, two rows to a word: row `y` is the half `y % 2` of `self.0[y % 8 / 2][y / 8]`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::engine) struct Leaf([[u64; 4]; 4]);

impl Leaf {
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
        let ([nw, ne, sw, se], low) = (self.quarters, V::splat(u32::MAX.into()));
        let rows = eight!(i => {
            let west = V::load([nw.0[i / 2], sw.0[i / 2]].as_flattened());
            let east = V::load([ne.0[i / 2], se.0[i / 2]].as_flattened());
            if i.is_multiple_of(2) { V::select(low, west, east.shl(32)) } else { V::select(low, west.shr(32), east) }
        });
        let rows = match self.kernel.is_life() {
            true => life::advance(rows, self.stride.generations),
            false => self.kernel.advance(rows, self.stride, None),
        };
        let (mut leaf, mut bands) = (Leaf::zeroed(), [0; 8]);
        for (words, [even, odd]) in leaf.0.iter_mut().zip(rows.as_chunks().0) {
            V::select(low, even.shr(16), odd.shl(16)).store(&mut bands);
            words.copy_from_slice(&bands[2..6]);
        }
        leaf
    }
}
