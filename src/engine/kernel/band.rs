//! The kernel's work for a sheet of boards: step a band of its rows by one generation.

use super::Kernel;
use super::circuit::{Circuit, Gates, Life};
use super::lanes::{Job, Lanes};
use super::rows::Triples;

/// The words in a vector.
pub(in crate::engine) const VECTOR: usize = 8;

/// Where the boards lie along each row of a sheet: a bit for each column.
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
pub(in crate::engine) struct Band<'a> {
    pub(in crate::engine) borders: &'a Borders,
    /// Has a row above and below the band, and a row and a vector of anything beyond those.
    pub(in crate::engine) from: &'a [u64],
    /// Where the row above the band starts in `from`.
    pub(in crate::engine) start: usize,
    pub(in crate::engine) to: &'a mut [u64],
}

impl Kernel {
    pub(in crate::engine) fn step_band(&self, band: Band, from_odd: bool) {
        match &self.circuits[usize::from(from_odd)] {
            Circuit::Life => self.step_band_with(band, &Life),
            Circuit::Counts(fates) => self.step_band_with(band, fates),
            Circuit::Table(table) => self.step_band_with(band, table),
        }
    }

    fn step_band_with(&self, band: Band, gates: &impl Gates) {
        // Boards that each lie within a word need nothing from the words beside it.
        let mut words = band.borders.used.iter().zip(&band.borders.firsts);
        let is_within = words.all(|(used, firsts)| used & !firsts & 1 == 0);
        match (band.borders.across.is_some(), is_within) {
            (true, true) => self
                .instructions
                .run(StepBand::<true, true, _>(band, gates)),
            (true, false) => self
                .instructions
                .run(StepBand::<true, false, _>(band, gates)),
            (false, true) => self
                .instructions
                .run(StepBand::<false, true, _>(band, gates)),
            (false, false) => self
                .instructions
                .run(StepBand::<false, false, _>(band, gates)),
        }
    }
}

struct StepBand<'a, const WRAPS: bool, const WITHIN: bool, G>(Band<'a>, &'a G);

impl<const WRAPS: bool, const WITHIN: bool, G: Gates> Job for StepBand<'_, WRAPS, WITHIN, G> {
    type Output = ();

    /// One register at a time, or the sums of three rows would not stay in registers.
    #[inline(always)]
    fn run<V: Lanes>(self) {
        self.step::<V::Half>();
    }
}

impl<const WRAPS: bool, const WITHIN: bool, G: Gates> StepBand<'_, WRAPS, WITHIN, G> {
    /// Goes down one vector's columns at a time, so that each row is read and added up once.
    #[inline(always)]
    fn step<V: Lanes>(self) {
        let Self(
            Band {
                borders,
                from,
                start,
                to,
            },
            gates,
        ) = self;
        let (pitch, across) = (borders.used.len(), borders.across.unwrap_or(0));
        // Slices of one length, read at one index, need only one check of their bounds.
        let length = to.len() + 2 * pitch + BESIDE;
        let words_from = |first: usize| &from[first - 1..][..length];
        let (own, west, east) = (
            words_from(start),
            words_from(start - across / 64),
            words_from(start + across / 64),
        );
        for column in (0..pitch).step_by(V::COUNT) {
            let reader = Reader::<WRAPS, WITHIN, V> {
                own,
                west,
                east,
                bits_across: (across % 64) as u32,
                firsts: V::load(&borders.firsts[column..]),
                lasts: V::load(&borders.lasts[column..]),
            };
            let used = V::load(&borders.used[column..]);
            let (mut above, mut own) = (reader.triples(column), reader.triples(column + pitch));
            let mut at = column;
            while let Some(next) = to.get_mut(at..at + V::COUNT) {
                let below = reader.triples(at + 2 * pitch);
                (gates.next(&[above, own, below]) & used).store(next);
                (above, own, at) = (own, below, at + pitch);
            }
        }
    }
}

/// Shifts also read a word on either side of a vector.
const BESIDE: usize = 2;

struct Reader<'a, const WRAPS: bool, const WITHIN: bool, V> {
    /// The rows, from one word before the first.
    own: &'a [u64],
    /// The same, moved by the whole words of the way across a board.
    west: &'a [u64],
    east: &'a [u64],
    /// The rest of that way.
    bits_across: u32,
    firsts: V,
    lasts: V,
}

impl<const WRAPS: bool, const WITHIN: bool, V: Lanes> Reader<'_, WRAPS, WITHIN, V> {
    /// The vector that starts with word `at`. At a border the bit beside a cell is another
    /// board's, so the neighbour there is dead or comes from across the cell's own board.
    #[inline(always)]
    fn triples(&self, at: usize) -> Triples<V> {
        let end = at + V::COUNT + BESIDE;
        let own = &self.own[at..end];
        let cells = V::load(&own[1..]);
        let (west, east) = match WITHIN {
            true => (cells.shl(1), cells.shr(1)),
            false => (to_the_west(own, 1), to_the_east(own, 1)),
        };
        let (beyond_first, beyond_last) = match (WRAPS, WITHIN) {
            (true, true) => (cells.shr(self.bits_across), cells.shl(self.bits_across)),
            (true, false) => (
                to_the_east(&self.east[at..end], self.bits_across),
                to_the_west(&self.west[at..end], self.bits_across),
            ),
            (false, _) => (V::splat(0), V::splat(0)),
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
