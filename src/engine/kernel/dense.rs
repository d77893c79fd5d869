//! The kernel's work for the dense engine: step a chunk of its rows by one generation.

use super::Kernel;
use super::rows::{Gates, Triples, WithGates};
use crate::support::simd::{InstructionSet, Job, Lanes};

/// The words in a vector.
pub(in crate::engine) const VECTOR: usize = 8;

/// Where the boards lie along each row of the dense array: a bit for each column.
#[derive(Clone, Default)]
pub(in crate::engine) struct Borders {
    /// The first and the last column of each board.
    pub(in crate::engine) firsts: Vec<u64>,
    pub(in crate::engine) lasts: Vec<u64>,
    /// The columns that belong to a board.
    pub(in crate::engine) used: Vec<u64>,
    /// If the boards wrap, how far the last column lies from the first.
    pub(in crate::engine) across: Option<usize>,
}

/// Rows to step. They are as long as those of `borders`, which is a whole number of vectors.
pub(in crate::engine) struct Chunk<'a> {
    pub(in crate::engine) borders: &'a Borders,
    /// The cells to read, which include a row above and a row below the chunk. Beyond those, two more rows and a vector
    /// must be readable, whatever they hold.
    pub(in crate::engine) from: &'a [u64],
    /// Where the row above the chunk starts in `from`.
    pub(in crate::engine) start: usize,
    pub(in crate::engine) to: &'a mut [u64],
}

impl Kernel {
    pub(in crate::engine) fn step_chunk(&self, chunk: Chunk, from_odd: bool) {
        self.circuits[usize::from(from_odd)].run((self.instructions, chunk));
    }
}

impl WithGates for (InstructionSet, Chunk<'_>) {
    type Output = ();

    fn run<G: Gates>(self, gates: &G) {
        let (instructions, chunk) = self;
        // Boards that each lie within a word need nothing from the words beside it.
        let mut words = chunk.borders.used.iter().zip(&chunk.borders.firsts);
        let is_within = words.all(|(used, firsts)| used & !firsts & 1 == 0);
        match is_within {
            true => instructions.run(StepChunk::<true, _>(chunk, gates)),
            false => instructions.run(StepChunk::<false, _>(chunk, gates)),
        }
    }
}

struct StepChunk<'a, const WITHIN: bool, G>(Chunk<'a>, &'a G);

impl<const WITHIN: bool, G: Gates> Job for StepChunk<'_, WITHIN, G> {
    const NEEDS_VECTORS: bool = G::NEEDS_VECTORS;
    type Output = ();

    /// Steps one register at a time, because otherwise the sums of four rows would not stay in registers.
    #[inline(always)]
    fn run<V: Lanes>(self) {
        self.step::<V::Register>();
    }
}

impl<const WITHIN: bool, G: Gates> StepChunk<'_, WITHIN, G> {
    #[inline(always)]
    fn step<V: Lanes>(self) {
        let Self(
            Chunk {
                borders,
                from,
                start,
                to,
            },
            gates,
        ) = self;
        let (pitch, across) = (borders.used.len(), borders.across.unwrap_or(0));
        // If the slices have one length and are read at one index, the compiler checks their bounds only once.
        let length = to.len() + 3 * pitch + BESIDE;
        let words_from = |first: usize| &from[first - 1..][..length];
        let (own, west, east) = (
            words_from(start),
            words_from(start - across / 64),
            words_from(start + across / 64),
        );
        for first in (0..pitch)
            .step_by(V::COUNT)
            .take_while(|&first| borders.used[first] != 0)
        {
            let column = Column::<WITHIN, V> {
                own,
                west,
                east,
                first,
                pitch,
                bits_across: (across % 64) as u32,
                firsts: V::load(&borders.firsts[first..]),
                lasts: V::load(&borders.lasts[first..]),
                used: V::load(&borders.used[first..]),
            };
            // Most vectors of a wide board have no border to fetch cells for.
            let wraps = borders.across.is_some();
            // Only Life gets loops for a single wrapping border, to keep the build short.
            match (
                wraps && column.firsts.nonzero() != 0,
                wraps && column.lasts.nonzero() != 0,
            ) {
                (false, false) => column.step::<false, false>(to, gates),
                (true, false) if const { !WITHIN && G::IS_LIFE } => {
                    column.step::<true, false>(to, gates)
                }
                (false, true) if const { !WITHIN && G::IS_LIFE } => {
                    column.step::<false, true>(to, gates)
                }
                _ => column.step::<true, true>(to, gates),
            }
        }
    }
}

/// Shifts also read a word on either side of a vector.
const BESIDE: usize = 2;

/// One vector of each row.
struct Column<'a, const WITHIN: bool, V> {
    /// The rows, from one word before the first.
    own: &'a [u64],
    /// Like `own`, but offset by the whole words in `Borders::across`, to fetch cells that wrap around.
    west: &'a [u64],
    east: &'a [u64],
    /// The remainder of `Borders::across` after its whole words, in bits.
    bits_across: u32,
    /// The vector's first word in the top row, and the words from row to row.
    first: usize,
    pitch: usize,
    firsts: V,
    lasts: V,
    used: V,
}

impl<const WITHIN: bool, V: Lanes> Column<'_, WITHIN, V> {
    /// Steps the column two rows at a time, reading and summing each row once. `FIRSTS` and `LASTS` say which borders
    /// wrap.
    #[inline(always)]
    fn step<const FIRSTS: bool, const LASTS: bool>(&self, to: &mut [u64], gates: &impl Gates) {
        let (mut at, pitch) = (self.first, self.pitch);
        let mut above = self.triples::<FIRSTS, LASTS>(at);
        let mut upper = self.triples::<FIRSTS, LASTS>(at + pitch);
        while let Some(words) = to.get_mut(at..at + V::COUNT) {
            let lower = self.triples::<FIRSTS, LASTS>(at + 2 * pitch);
            let below = self.triples::<FIRSTS, LASTS>(at + 3 * pitch);
            let next = gates.next_two(&[above, upper, lower, below]);
            (next[0] & self.used).store(words);
            let Some(words) = to.get_mut(at + pitch..at + pitch + V::COUNT) else {
                break;
            };
            (next[1] & self.used).store(words);
            (above, upper, at) = (lower, below, at + 2 * pitch);
        }
    }

    /// The vector that starts with word `at`. At a border the bit beside a cell is another
    /// board's, so the neighbour there is dead or comes from across the cell's own board.
    #[inline(always)]
    fn triples<const FIRSTS: bool, const LASTS: bool>(&self, at: usize) -> Triples<V> {
        let end = at + V::COUNT + BESIDE;
        let own = &self.own[at..end];
        let cells = V::load(&own[1..]);
        let (west, east) = match WITHIN {
            true => (cells.shl(1), cells.shr(1)),
            false => (to_the_west(own, 1), to_the_east(own, 1)),
        };
        let beyond_first = match (FIRSTS, WITHIN) {
            (true, true) => cells.shr(self.bits_across),
            (true, false) => to_the_east(&self.east[at..end], self.bits_across),
            (false, _) => V::splat(0),
        };
        let beyond_last = match (LASTS, WITHIN) {
            (true, true) => cells.shl(self.bits_across),
            (true, false) => to_the_west(&self.west[at..end], self.bits_across),
            (false, _) => V::splat(0),
        };
        Triples::new(
            V::select(self.firsts, beyond_first, west),
            cells,
            V::select(self.lasts, beyond_last, east),
        )
    }
}

/// For each cell of the vector in the middle of `words`, the one that lies `bits` to the west.
#[inline(always)]
fn to_the_west<V: Lanes>(words: &[u64], bits: u32) -> V {
    V::load(&words[1..]).shl(bits) | V::load(words).shr(64 - bits)
}

#[inline(always)]
fn to_the_east<V: Lanes>(words: &[u64], bits: u32) -> V {
    V::load(&words[1..]).shr(bits) | V::load(&words[2..]).shl(64 - bits)
}
