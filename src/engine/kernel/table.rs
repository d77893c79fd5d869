//! Any rule at all: cells are looked up in its table, one cell of each byte at a time.
//!
//! Two cells, one above the other, have two rows of their 3×3 squares in common. Those six bits are the
//! index of a byte in the table, and the remaining row picks one bit of that byte.

use super::rows::{Gates, Triples, eight};
use crate::rule::table::{Neighbourhood, Table};
use crate::support::simd::{EACH_BYTE, Lanes};

/// A table for the upper cell and one for the lower. A row of a square is three bits, west lowest.
#[derive(Clone)]
pub(super) struct LookUp([[u8; 64]; 2]);

impl LookUp {
    pub(super) fn new(table: &Table) -> Self {
        let lives = |[top, middle, bottom]: [Neighbourhood; 3]| {
            u8::from(table.lives((top | middle << 3 | bottom << 6).reverse_bits() >> 7))
        };
        let byte = |is_upper: bool, index: usize| {
            let (upper, lower) = (index as Neighbourhood % 8, index as Neighbourhood / 8);
            let bit = |outer: Neighbourhood| match is_upper {
                true => lives([outer, upper, lower]) << outer,
                false => lives([upper, lower, outer]) << outer,
            };
            (0..8).map(bit).sum()
        };
        Self([true, false].map(|is_upper| std::array::from_fn(|index| byte(is_upper, index))))
    }
}

impl Gates for LookUp {
    #[inline(always)]
    fn next_two<V: Lanes>(&self, [above, upper, lower, below]: &[Triples<V>; 4]) -> [V; 2] {
        let mut next = [V::splat(0); 2];
        eight!(bit => {
            let (bit, place) = (bit as u32, V::splat(EACH_BYTE << bit));
            let index = triple(upper, bit) | triple(lower, bit).shl(3);
            next[0] = next[0] | (V::look_up(&self.0[0], index, triple(above, bit)) & place);
            next[1] = next[1] | (V::look_up(&self.0[1], index, triple(below, bit)) & place);
        });
        next
    }
}

/// For cell `bit` of each byte: its west neighbour, the cell and its east neighbour, as the lowest bits.
#[inline(always)]
fn triple<V: Lanes>(row: &Triples<V>, bit: u32) -> V {
    let [west, cell, east] = row.cells;
    let bits = if row.is_along {
        moved(cell, bit, 1)
    } else {
        // The west, own and east cells are merged in two stages, so that several bits share the work of each stage.
        let pairs = V::select(
            V::splat(0x55 * EACH_BYTE),
            moved(west, bit % 2, 0),
            moved(cell, bit % 2, 1),
        );
        let fours = V::select(
            V::splat(0x33 * EACH_BYTE),
            pairs.shr(bit & 2),
            moved(east, bit % 4, 2),
        );
        fours.shr(bit & 4)
    };
    bits & V::splat(7 * EACH_BYTE)
}

/// Shifts `bits` so that position `from` comes to lie at `to`.
#[inline(always)]
fn moved<V: Lanes>(bits: V, from: u32, to: u32) -> V {
    match from < to {
        true => bits.shl(to - from),
        false => bits.shr(from - to),
    }
}
