//! A block in registers, and the sums of its cells.

use crate::support::simd::Lanes;

/// A 64×64 block. Row `8 * lane + i` is that lane of vector `i`.
pub(super) type Block<V> = [V; 8];

/// An array built with `$i` from 0 to 7. Unlike `array::from_fn` it makes no closure, which might
/// not be inlined and would then lose the instruction set.
macro_rules! eight {
    ($i:ident => $value:expr) => {
        eight!(@each $i => $value; 0 1 2 3 4 5 6 7)
    };
    (@each $i:ident => $value:expr; $($n:literal)*) => {
        [$({ let $i: usize = $n; $value }),*]
    };
}
pub(super) use eight;

/// Row `i - 1` of each band.
#[inline(always)]
pub(super) fn above<V: Lanes>(rows: &Block<V>, i: usize) -> V {
    if i == 0 {
        rows[7].after(rows[7])
    } else {
        rows[i - 1]
    }
}

/// Row `i + 1` of each band.
#[inline(always)]
pub(super) fn below<V: Lanes>(rows: &Block<V>, i: usize) -> V {
    if i == 7 {
        rows[0].then(rows[0])
    } else {
        rows[i + 1]
    }
}

/// Adds three bits in each position: `[ones, twos]`.
#[inline(always)]
pub(super) fn add<V: Lanes>(a: V, b: V, c: V) -> [V; 2] {
    if const { V::HAS_TERNARY } {
        // The carry is the majority. Taking it from the sum and not from `a` lets each instruction
        // overwrite an input, where otherwise `a` would need a copy.
        let ones = V::ternary::<0x96>(a, b, c);
        [ones, V::ternary::<0xd4>(b, c, ones)]
    } else {
        // No more gates than the majority, and `life_two_input` wants to know if the three are mixed.
        let (ones, mixed) = (a ^ b ^ c, (a ^ b) | (a ^ c));
        [ones, ones ^ mixed]
    }
}

/// For each cell, how many of it and its left and right neighbours live: `[ones, twos]`.
#[inline(always)]
pub(super) fn row_sums<V: Lanes>(rows: &Block<V>) -> [Block<V>; 2] {
    let sums = eight!(i => add(rows[i].shl(1), rows[i].shr(1), rows[i]));
    [eight!(i => sums[i][0]), eight!(i => sums[i][1])]
}

/// One vector of a row, with the neighbours and sums that stepping it and the rows beside it needs.
#[derive(Clone, Copy)]
pub(super) struct Triples<V> {
    /// Each cell's west neighbour, the cell, and its east neighbour.
    pub(super) cells: [V; 3],
    /// How many of the three live: `[ones, twos]`.
    pub(super) sum: [V; 2],
}

impl<V: Lanes> Triples<V> {
    #[inline(always)]
    pub(super) fn new(west: V, cell: V, east: V) -> Self {
        Self {
            cells: [west, cell, east],
            sum: add(west, east, cell),
        }
    }

    /// For the soup grid, where each half lane is a segment: gives each the row of the segment below.
    #[inline(always)]
    pub(super) fn halves_up(self) -> Self {
        let ([a, b, c], [ones, twos]) = (self.cells, self.sum);
        Self {
            cells: [a.halves_up(), b.halves_up(), c.halves_up()],
            sum: [ones.halves_up(), twos.halves_up()],
        }
    }

    #[inline(always)]
    pub(super) fn halves_down(self) -> Self {
        let ([a, b, c], [ones, twos]) = (self.cells, self.sum);
        Self {
            cells: [a.halves_down(), b.halves_down(), c.halves_down()],
            sum: [ones.halves_down(), twos.halves_down()],
        }
    }
}
