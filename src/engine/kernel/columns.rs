//! Works down the columns of a dense array, to compare two arrays or to count cells.
//!
//! Cells are counted as the kernel counts neighbours: with a word for each binary digit. That reduces many rows to a
//! few words, and only those words need their bits counted.

use super::rows::add;
use super::{Kernel, VECTOR};
use crate::support::simd::{Job, Lanes};

/// The rows that are added up at a time, and the digits of their sum.
const BAND_ROWS: usize = 64;
const DIGITS: usize = 7;

/// The sums of the columns of one vector, lowest digit first.
type Digits = [[u64; VECTOR]; DIGITS];

/// Boards that lie side by side in rows of whole vectors, and their populations so far.
pub(in crate::engine) struct BoardCount<'a> {
    pub(in crate::engine) rows: &'a [u64],
    /// If given, the cells that differ between `rows` and `against` are counted in place of the live cells.
    pub(in crate::engine) against: Option<&'a [u64]>,
    /// The words in a row.
    pub(in crate::engine) pitch: usize,
    /// The first column to count, the columns to count on each board, and the distance from one board to the next.
    pub(in crate::engine) left: usize,
    pub(in crate::engine) width: usize,
    pub(in crate::engine) spacing: usize,
    pub(in crate::engine) counts: &'a mut [u64],
}

impl Kernel {
    pub(in crate::engine) fn count_boards(&self, count: BoardCount) {
        self.instructions.run(count);
    }

    /// Fills `columns`, which is as long as a row, with a bit for each column in which the two arrays differ.
    pub(in crate::engine) fn differing_columns(&self, arrays: [&[u64]; 2], columns: &mut [u64]) {
        self.instructions.run(Compare(arrays, columns));
    }
}

struct Compare<'a>([&'a [u64]; 2], &'a mut [u64]);

impl Job for Compare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self([a, b], columns) = self;
        let (pitch, band) = (columns.len(), BAND_ROWS * columns.len());
        columns.fill(0);
        for (a, b) in a.chunks(band).zip(b.chunks(band)) {
            for first in (0..pitch).step_by(VECTOR) {
                let mut any = V::load(&columns[first..]);
                for (a, b) in a.chunks_exact(pitch).zip(b.chunks_exact(pitch)) {
                    any = any | (V::load(&a[first..]) ^ V::load(&b[first..]));
                }
                any.store(&mut columns[first..]);
            }
        }
    }
}

impl Job for BoardCount<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let pitch = self.pitch;
        let mut sums: Vec<Digits> = vec![[[0; VECTOR]; DIGITS]; pitch / VECTOR];
        let mut carries = [V::splat(0); BAND_ROWS / 2];
        for top in (0..self.rows.len()).step_by(BAND_ROWS * pitch) {
            let height = ((self.rows.len() - top) / pitch).min(BAND_ROWS);
            for (vector, digits) in sums.iter_mut().enumerate() {
                let column = Column {
                    rows: self.rows,
                    against: self.against,
                    first: top + vector * VECTOR,
                    pitch,
                };
                column.add_up(height, &mut carries, digits);
            }
            match 64 % self.spacing {
                0 => self.count_by_vector(&sums),
                _ => self.count_by_board(&sums),
            }
        }
    }
}

impl BoardCount<'_> {
    #[inline(always)]
    fn count_by_board(&mut self, sums: &[Digits]) {
        for (board, count) in self.counts.iter_mut().enumerate() {
            let left = self.left + board * self.spacing;
            for word in left / 64..(left + self.width).div_ceil(64) {
                let before = left.saturating_sub(64 * word);
                let beyond = (64 * (word + 1)).saturating_sub(left + self.width);
                let inside = (u64::MAX << before) & (u64::MAX >> beyond);
                *count += total(&sums[word / VECTOR], word % VECTOR, inside);
            }
        }
    }

    /// Counts a whole vector at once. This needs the boards to lie at the same bit positions in every word.
    #[inline(always)]
    fn count_by_vector(&mut self, sums: &[Digits]) {
        let in_a_word = 64 / self.spacing;
        for (digits, counts) in sums.iter().zip(self.counts.chunks_mut(VECTOR * in_a_word)) {
            for place in 0..in_a_word {
                let inside = u64::MAX >> (64 - self.width) << (self.left + place * self.spacing);
                let mut totals = [0; VECTOR];
                for (word, sum) in totals.iter_mut().enumerate() {
                    *sum = total(digits, word, inside);
                }
                for (word, sum) in totals.into_iter().enumerate() {
                    if let Some(count) = counts.get_mut(word * in_a_word + place) {
                        *count += sum;
                    }
                }
            }
        }
    }
}

/// The sum of the columns `inside` one word.
#[inline(always)]
fn total(digits: &Digits, word: usize, inside: u64) -> u64 {
    let mut sum = 0;
    for bits in digits.iter().rev() {
        sum = 2 * sum + u64::from((bits[word] & inside).count_ones());
    }
    sum
}

/// One vector of each row of a band.
struct Column<'a> {
    rows: &'a [u64],
    against: Option<&'a [u64]>,
    first: usize,
    pitch: usize,
}

impl Column<'_> {
    #[inline(always)]
    fn row<V: Lanes>(&self, y: usize) -> V {
        let at = self.first + y * self.pitch;
        match self.against {
            Some(other) => V::load(&self.rows[at..]) ^ V::load(&other[at..]),
            None => V::load(&self.rows[at..]),
        }
    }

    /// Rows are added to a digit two at a time. The carries are the rows of the next digit.
    #[inline(always)]
    fn add_up<V: Lanes>(&self, height: usize, carries: &mut [V], digits: &mut [[u64; VECTOR]]) {
        let mut sum = match height % 2 {
            1 => self.row(height - 1),
            _ => V::splat(0),
        };
        for (pair, carry) in carries[..height / 2].iter_mut().enumerate() {
            [sum, *carry] = add(sum, self.row(2 * pair), self.row(2 * pair + 1));
        }
        sum.store(&mut digits[0]);
        for (place, digit) in digits.iter_mut().enumerate().skip(1) {
            let rows = height >> place;
            sum = match rows % 2 {
                1 => carries[rows - 1],
                _ => V::splat(0),
            };
            for pair in 0..rows / 2 {
                [sum, carries[pair]] = add(sum, carries[2 * pair], carries[2 * pair + 1]);
            }
            sum.store(digit);
        }
    }
}
