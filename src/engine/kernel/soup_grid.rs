//! The kernel's work for the soup grid: step the segments that are awake.
//!
//! The block is smaller than the kernel's usual one. Its rows are 32 cells, two to a lane, and a
//! *segment* is four rows. It has as many segments as one register holds, 8 or 16, and may start at
//! any segment of a strip. All its segments but the first and the last come out right.

use bytemuck::{Pod, Zeroable};

use super::rows::{Gates, Triples, WithGates};
use super::{Kernel, life_two_input};
use crate::geometry::set_bits;
use crate::support::simd::{InstructionSet, Job, Lanes};

pub(in crate::engine) const STRIP_WIDTH: i64 = 24;
pub(in crate::engine) const STRIPS: usize = 32;

/// The rows of a segment, and the most generations in one sweep.
pub(in crate::engine) const SEGMENT_ROWS: usize = 4;

/// A bit for each segment of a strip, the top one lowest.
pub(in crate::engine) type Segments = u128;

/// A strip's first and last segments. They are never stepped and stay empty, as do the first and the last strip.
const OUTER_SEGMENTS: Segments = 1 | 1 << (Segments::BITS - 1);

/// 24×512 cells, and room for a block to reach beyond them. Row `y` is `self.0[y % 4][y / 4]`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::engine) struct Strip(
    pub(in crate::engine) [[u32; Segments::BITS as usize + 16]; SEGMENT_ROWS],
);

impl Strip {
    #[inline]
    pub(in crate::engine) fn row(&self, y: usize) -> u32 {
        self.0[y % SEGMENT_ROWS][y / SEGMENT_ROWS]
    }

    #[inline]
    pub(in crate::engine) fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % SEGMENT_ROWS][y / SEGMENT_ROWS]
    }
}

/// A set of segments, in any strips.
#[derive(Clone, Default)]
pub(in crate::engine) struct Region {
    /// A bit for each strip that has a segment in the set.
    pub(in crate::engine) strips: u32,
    pub(in crate::engine) segments: [Segments; STRIPS],
}

impl Region {
    #[inline(always)]
    pub(in crate::engine) fn add(&mut self, strip: usize, segments: Segments) {
        self.strips |= u32::from(segments != 0) << strip;
        self.segments[strip] |= segments;
    }
}

/// The segments that have been stepped or set.
#[derive(Clone, Default)]
pub(in crate::engine) struct Used {
    pub(in crate::engine) region: Region,
    /// The union of all strips' segments.
    pub(in crate::engine) anywhere: Segments,
}

impl Used {
    #[inline(always)]
    pub(in crate::engine) fn add(&mut self, strip: usize, segments: Segments) {
        self.region.add(strip, segments);
        self.anywhere |= segments;
    }
}

pub(in crate::engine) struct StripSweep<'a> {
    pub(in crate::engine) from: &'a [Strip; STRIPS],
    pub(in crate::engine) to: &'a mut [Strip; STRIPS],
    /// The segments to step. The sweep empties this set.
    pub(in crate::engine) awake: &'a mut Region,
    /// Gains the segments that read a cell which has changed.
    pub(in crate::engine) woken: &'a mut Region,
    pub(in crate::engine) used: &'a mut Used,
    pub(in crate::engine) generations: u8,
}

impl Kernel {
    /// Gives up, and returns false, if a segment at the edge of the soup grid is awake.
    #[inline]
    pub(in crate::engine) fn step_strips(&self, sweep: StripSweep) -> bool {
        self.circuits[0].run((self.instructions, sweep))
    }
}

impl WithGates for (InstructionSet, StripSweep<'_>) {
    type Output = bool;

    #[inline]
    fn run<G: Gates>(self, gates: &G) -> bool {
        self.0.run(StepStrips(self.1, gates))
    }
}

/// An array built with `$i` from 0 to 3, as [`eight`](super::rows::eight) does.
macro_rules! four {
    ($i:ident => $value:expr) => {
        super::rows::eight!(@each $i => $value; 0 1 2 3)
    };
}

struct StepStrips<'a, G>(StripSweep<'a>, &'a G);

impl<G: Gates> Job for StepStrips<'_, G> {
    const NEEDS_VECTORS: bool = G::NEEDS_VECTORS;
    type Output = bool;

    #[inline(always)]
    fn run<V: Lanes>(self) -> bool {
        let Self(sweep, gates) = self;
        for strip in set_bits(std::mem::take(&mut sweep.awake.strips).into()) {
            let strip = strip as usize;
            let mut awake = std::mem::take(&mut sweep.awake.segments[strip]);
            if !(1..STRIPS - 1).contains(&strip) || awake & OUTER_SEGMENTS != 0 {
                return false;
            }
            sweep.used.add(strip, awake);
            let from = [
                &sweep.from[strip - 1],
                &sweep.from[strip],
                &sweep.from[strip + 1],
            ];
            while awake != 0 {
                let first = (awake.trailing_zeros() - 1) as usize % Segments::BITS as usize;
                awake &= !0 << (2 * V::Half::COUNT - 1) << first;
                let to = &mut sweep.to[strip];
                let changes = step_block::<V::Half, G>(from, to, first, sweep.generations, gates);
                // Wake the segments above and below each change. The three masks can be shifted as
                // one word, since none has its first or its last bit set.
                let changes = changes
                    .into_iter()
                    .rfold(0, |all, segments| all << 16 | u64::from(segments));
                let changes = changes | changes << 1 | changes >> 1;
                for side in 0..3 {
                    let (reader, readers) = (strip - 1 + side, (changes >> (16 * side)) as u16);
                    sweep.woken.strips |= u32::from(readers != 0) << reader;
                    sweep.woken.segments[reader] |= Segments::from(readers) << first;
                }
            }
        }
        true
    }
}

/// Steps one block, and returns three masks of its segments: those that changed near the west edge, anywhere, and near
/// the east edge.
#[inline(always)]
fn step_block<V: Lanes, G: Gates>(
    [west, own, east]: [&Strip; 3],
    to: &mut Strip,
    first: usize,
    generations: u8,
    gates: &G,
) -> [u16; 3] {
    let (west_edge, east_edge) = (columns::<V>(0xf), columns::<V>(0xf << 20));
    let rows = four!(i => {
        (load::<V>(&west.0[i][first..]) & east_edge).shr(20)
            | load::<V>(&own.0[i][first..]).shl(4)
            | (load::<V>(&east.0[i][first..]) & west_edge).shl(28)
    });
    let rows = advance(rows, generations, gates);

    let mut middle = [(1 << STRIP_WIDTH) - 1; 16];
    (middle[0], middle[2 * V::COUNT - 1]) = (0, 0);
    let middle: V = load(&middle);
    let [a, b, c, d] = four!(i => {
        let words = &mut to.0[i][first..];
        store(V::select(middle, rows[i], load(words)), words);
        rows[i] ^ load(&own.0[i][first..])
    });
    let changed = (a | b | c | d) & middle;
    [
        (changed & west_edge).nonzero_halves(),
        changed.nonzero_halves(),
        (changed & east_edge).nonzero_halves(),
    ]
}

/// Steps a block up to 4 generations, and moves it 4 columns to the west. The two rows of a lane
/// spill into each other, but only where they are spoilt anyway.
#[inline(always)]
fn advance<V: Lanes, G: Gates>(
    mut rows: [V; SEGMENT_ROWS],
    generations: u8,
    gates: &G,
) -> [V; SEGMENT_ROWS] {
    if const { G::IS_LIFE && !V::HAS_TERNARY } {
        let step = life_two_input::step_narrow;
        if generations == 4 {
            // Unrolled, so that the rows need not return to the same registers in each generation.
            return step(step(step(step(rows))));
        }
        for _ in 0..generations {
            rows = step(rows);
        }
        return four!(i => rows[i].shr(4 - u32::from(generations)));
    }
    for _ in 0..generations {
        let [a, b, c, d] = four!(i => Triples::along(rows[i]));
        let upper = gates.next_two(&[d.halves_down(), a, b, c]);
        let lower = gates.next_two(&[b, c, d, a.halves_up()]);
        rows = [upper[0], upper[1], lower[0], lower[1]];
    }
    four!(i => rows[i].shr(4))
}

/// A mask with the columns in `bits` set in every row.
#[inline(always)]
fn columns<V: Lanes>(bits: u64) -> V {
    V::splat(bits << 32 | bits)
}

#[inline(always)]
fn load<V: Lanes>(rows: &[u32]) -> V {
    let mut words = [0u64; 8];
    bytemuck::cast_slice_mut(&mut words[..V::COUNT]).copy_from_slice(&rows[..2 * V::COUNT]);
    V::load(&first_half_low(words))
}

#[inline(always)]
fn store<V: Lanes>(vector: V, rows: &mut [u32]) {
    let mut words = [0u64; 8];
    vector.store(&mut words);
    rows[..2 * V::COUNT].copy_from_slice(bytemuck::cast_slice(&first_half_low(words)[..V::COUNT]));
}

#[inline(always)]
fn first_half_low(words: [u64; 8]) -> [u64; 8] {
    match cfg!(target_endian = "big") {
        true => words.map(|word| word.rotate_left(32)),
        false => words,
    }
}
