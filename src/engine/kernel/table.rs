//! Any rule at all: cells are looked up in its table, one of each byte at a time.

use super::rows::{Block, Gates, Triples, above, below, eight};
use crate::rule::table::{Neighbourhood, Table};
use crate::support::simd::{EACH_BYTE, Job, Lanes};

/// With each row of the 3×3 square as three bits, west lowest, the next state is bit `middle` of byte
/// `top + 8 * bottom`.
#[derive(Clone)]
pub(super) struct LookUp([u8; 64]);

impl LookUp {
    pub(super) fn new(table: &Table) -> Self {
        Self(std::array::from_fn(|index| {
            let (top, bottom) = (index as Neighbourhood % 8, index as Neighbourhood / 8);
            let lives = |middle: Neighbourhood| {
                table.lives((top | middle << 3 | bottom << 6).reverse_bits() >> 7)
            };
            (0..8).map(|middle| u8::from(lives(middle)) << middle).sum()
        }))
    }
}

impl Gates for LookUp {
    #[inline(always)]
    fn next_two<V: Lanes>(&self, &[a, b, c, d]: &[Triples<V>; 4]) -> [V; 2] {
        [
            next_by_table(&[a, b, c], &self.0),
            next_by_table(&[b, c, d], &self.0),
        ]
    }
}

/// Steps a whole block at once, which takes fewer shifts than row by row.
pub(super) struct LookUpBlock<'a> {
    pub(super) table: &'a LookUp,
    pub(super) block: &'a mut [[u64; 8]; 8],
    /// 8, or 4 of a folded block.
    pub(super) lanes: usize,
    pub(super) generations: u8,
}

impl Job for LookUpBlock<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        match self.lanes == V::COUNT {
            true => self.advance::<V>(),
            false => self.advance::<V::Half>(),
        }
    }
}

impl LookUpBlock<'_> {
    #[inline(always)]
    fn advance<V: Lanes>(self) {
        let mut rows = eight!(i => V::load(&self.block[i]));
        for _ in 0..self.generations {
            rows = step_table(&rows, &self.table.0);
        }
        eight!(i => rows[i].store(&mut self.block[i]));
    }
}

#[inline(always)]
fn step_table<V: Lanes>(rows: &Block<V>, table: &[u8; 64]) -> Block<V> {
    let mut next = [V::splat(0); 8];
    for bit in 0..u8::BITS {
        let (left, right) = (u32::from(bit == 0), bit.saturating_sub(1));
        let triples = eight!(i => rows[i].shl(left).shr(right) & V::splat(7 * EACH_BYTE));
        next = eight!(i => {
            let lives = V::look_up(table, above(&triples, i) | below(&triples, i).shl(3), triples[i]);
            next[i] | (lives & V::splat(EACH_BYTE << bit))
        });
    }
    next
}

/// Like [`step_table`] for the middle one of three rows. A cell's neighbours are given, since they
/// need not be the bits beside it.
#[inline(always)]
fn next_by_table<V: Lanes>([above, own, below]: &[Triples<V>; 3], table: &[u8; 64]) -> V {
    let mut next = V::splat(0);
    for bit in 0..u8::BITS {
        let index = triple(above, bit) | triple(below, bit).shl(3);
        next = next | (V::look_up(table, index, triple(own, bit)) & V::splat(EACH_BYTE << bit));
    }
    next
}

/// For cell `bit` of each byte, its west neighbour, itself and its east one as the lowest bits.
#[inline(always)]
fn triple<V: Lanes>(row: &Triples<V>, bit: u32) -> V {
    let ([west, cell, east], low) = (row.cells, V::splat(EACH_BYTE));
    (west.shr(bit) & low) | (cell.shr(bit) & low).shl(1) | (east.shr(bit) & low).shl(2)
}
