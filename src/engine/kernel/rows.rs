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
        // This takes no more gates than a majority function, and `life_two_input` needs `mixed` anyway.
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
    /// Whether the neighbours are simply the bits beside each cell. After inlining this is a compile-time constant.
    pub(super) is_along: bool,
}

impl<V: Lanes> Triples<V> {
    #[inline(always)]
    pub(super) fn new(west: V, cell: V, east: V) -> Self {
        Self {
            cells: [west, cell, east],
            sum: add(west, east, cell),
            is_along: false,
        }
    }

    /// For a row whose neighbours are the bits beside each cell.
    #[inline(always)]
    pub(super) fn along(row: V) -> Self {
        Self {
            is_along: true,
            ..Self::new(row.shl(1), row, row.shr(1))
        }
    }

    /// For the soup grid, where each half lane is a segment: gives each the row of the segment below.
    #[inline(always)]
    pub(super) fn halves_up(self) -> Self {
        let ([a, b, c], [ones, twos]) = (self.cells, self.sum);
        Self {
            cells: [a.halves_up(), b.halves_up(), c.halves_up()],
            sum: [ones.halves_up(), twos.halves_up()],
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn halves_down(self) -> Self {
        let ([a, b, c], [ones, twos]) = (self.cells, self.sum);
        Self {
            cells: [a.halves_down(), b.halves_down(), c.halves_down()],
            sum: [ones.halves_down(), twos.halves_down()],
            ..self
        }
    }
}

/// How many of three cells live.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    /// Set where one or three of the cells live.
    pub(super) odd: V,
    /// Set where one or two of the cells live.
    pub(super) mixed: V,
}

impl<V: Lanes> Sum<V> {
    #[inline(always)]
    pub(super) fn of([a, b, c]: [V; 3]) -> Self {
        let (odd, mixed) = match const { V::HAS_TERNARY } {
            true => (V::ternary::<0x96>(a, b, c), V::ternary::<0x7e>(a, b, c)),
            false => ((a ^ b) ^ c, (a ^ b) | (a ^ c)),
        };
        Self { odd, mixed }
    }

    /// Set where two or three of the cells live.
    #[inline(always)]
    pub(super) fn pair(self) -> V {
        self.odd ^ self.mixed
    }
}

/// One form of a rule's circuit. Each form is a type, so that it gets a compiled loop of its own.
pub(super) trait Gates {
    const IS_LIFE: bool = false;

    /// See [`Job::NEEDS_VECTORS`](crate::support::simd::Job::NEEDS_VECTORS).
    const NEEDS_VECTORS: bool = false;

    /// The next states of the middle two of four rows.
    fn next_two<V: Lanes>(&self, rows: &[Triples<V>; 4]) -> [V; 2];
}

/// Work that is written once for all [`Gates`].
pub(super) trait WithGates {
    type Output;

    fn run<G: Gates>(self, gates: &G) -> Self::Output;
}

/// A block with few live bands, such as a lone glider's, with its lower half laid over its upper half. In this form it
/// can be stepped up to 4 generations in half the time.
pub(super) struct Folded<V: Lanes> {
    pub(super) rows: Block<V::Half>,
    /// A bit for each live band of the whole block.
    live: u8,
}

impl<V: Lanes> Folded<V> {
    #[inline(always)]
    pub(super) fn of(rows: &Block<V>) -> Option<Self> {
        let live = (rows[0] | rows[1] | rows[2] | rows[3] | rows[4] | rows[5] | rows[6] | rows[7])
            .nonzero();
        // Do not fold if two live bands are 3, 4, 5 or 7 bands apart, since folding would lay them on or beside each
        // other.
        if const { V::Half::COUNT == V::COUNT }
            || live & (live >> 3 | live >> 4 | live >> 5 | live >> 7) != 0
        {
            return None;
        }
        let rows = eight!(i => rows[i].halves()[0] | rows[i].halves()[1]);
        Some(Self { rows, live })
    }

    /// The whole block, given what the folded one has become.
    #[inline(always)]
    pub(super) fn unfolded(&self, later: Block<V::Half>) -> Block<V> {
        // Cells have spread at most half a band: into the top of the band below, or the bottom of the band above.
        let top = V::load(&LANES[usize::from(self.live | self.live << 1)]);
        let bottom = V::load(&LANES[usize::from(self.live | self.live >> 1)]);
        eight!(i => V::of_halves(later[i], later[i]) & if i < 4 { top } else { bottom })
    }
}

/// For each set of lanes, given as 8 bits, a mask that is all ones in those lanes.
static LANES: [[u64; 8]; 256] = {
    let (mut lanes, mut n) = ([[0; 8]; 256], 0);
    while n < 256 * 8 {
        lanes[n / 8][n % 8] = ((n / 8) as u64 >> (n % 8) & 1).wrapping_neg();
        n += 1;
    }
    lanes
};
