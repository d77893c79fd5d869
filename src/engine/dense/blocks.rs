//! Steps a dense array a *block* at a time, several generations for each trip through memory or each meeting
//! of the threads.
//!
//! A block is copied to a small array that fits the cache, with a *halo* of extra rows above and below and
//! an extra word on each side, and is stepped there alone. The halo lacks its outer neighbours, so errors creep
//! in by a cell in each generation. Before they reach the block, it is written back to where it was.
//!
//! The blocks that lie side by side are a *stripe*, which is one thread's work. Blocks are replaced in place, so
//! the halos are saved first: the rows of all stripes before any is stepped, and the words from block to block.

use std::ops::Range;
use std::sync::Mutex;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Dense, Layout};
use crate::board::bits;
use crate::engine::kernel::Kernel;
use crate::error::Result;
use crate::support::allocate::zeroed;
use crate::support::threads::{Threads, lock};

/// The extra rows on each side of a block, and so the most generations in a round.
pub(super) const HALO: usize = 16;

/// An array of more words than this does not stay in a core's cache, and is worth threads even for a short run.
pub(super) const CACHED_WORDS: usize = 1 << 16;

/// An array that fits the cache is shared among threads only in a run of at least this many generations.
const SHARED_RUN: u64 = 256;

/// The most words in a block, and in each of its rows. With the halo, a row is nine cache lines, so that
/// the rows of a column do not all compete for one set of the cache.
const BLOCK_WORDS: usize = 1 << 15;
const ROW_WORDS: usize = 70;

/// A smaller stripe would spend too much of its time on its halo (rows) or on synchronising (words).
const FEWEST_ROWS: usize = 8 * HALO;
const FEWEST_WORDS: usize = 1 << 12;

pub(super) struct Blocks<'a> {
    pool: Option<&'a ThreadPool>,
    /// The rows in a stripe, and the words across a block. The last stripe and the last block may differ.
    height: usize,
    width: usize,
    /// For each stripe, the rows above it and then those below it.
    halos: Vec<u64>,
    /// Small arrays that no thread is using.
    spares: Mutex<Vec<Dense>>,
}

impl<'a> Blocks<'a> {
    /// `None` if the array fits the cache, and threads would not pay.
    pub(super) fn of(
        layout: Layout,
        generations: u64,
        threads: &'a Threads,
    ) -> Result<Option<Self>> {
        let (rows, is_large) = (layout.rows(), layout.words() > CACHED_WORDS);
        let most = (rows / FEWEST_ROWS).min(layout.words() / FEWEST_WORDS);
        let is_shared = most > 1 && (is_large || generations >= SHARED_RUN);
        let pool = is_shared.then(|| threads.pool()).flatten();
        if pool.is_none() && !is_large {
            return Ok(None);
        }
        let words = layout.columns().div_ceil(64);
        let width = match layout.boards == 1 && words > ROW_WORDS {
            true => ROW_WORDS,
            false => layout.pitch(),
        };
        let threads = pool.map_or(1, ThreadPool::current_num_threads).min(most);
        let fitting = rows.div_ceil((BLOCK_WORDS / width).max(FEWEST_ROWS));
        let height = rows.div_ceil(fitting.next_multiple_of(threads.max(1)));
        Ok(Some(Self {
            pool,
            height,
            width,
            halos: zeroed(rows.div_ceil(height) * 2 * HALO * layout.pitch())?,
            spares: Mutex::default(),
        }))
    }

    pub(super) fn advance(&mut self, whole: &mut Dense, generations: u64) -> Result<()> {
        let pool = self.pool;
        let mut rounds = || {
            let mut starts = (0..generations).step_by(HALO);
            starts.try_for_each(|done| self.round(whole, HALO.min((generations - done) as usize)))
        };
        match pool {
            Some(pool) => pool.install(rounds),
            None => rounds(),
        }
    }

    fn round(&mut self, whole: &mut Dense, steps: usize) -> Result<()> {
        let (layout, pitch) = (whole.layout, whole.layout.pitch());
        let (height, all) = (self.height, layout.rows() as isize);
        let cells = &mut bytemuck::cast_slice_mut(&mut whole.now)[layout.top()..][..layout.words()];
        let (stripe_words, halo_words) = (height * pitch, 2 * HALO * pitch);
        let save = |(number, halos): (usize, &mut [u64])| {
            let (first, end) = (
                (number * height) as isize,
                all.min(((number + 1) * height) as isize),
            );
            let around = (first - steps as isize..first).chain(end..end + steps as isize);
            for (row, y) in halos.chunks_mut(pitch).zip(around) {
                row.copy_from_slice(&cells[y.rem_euclid(all) as usize * pitch..][..pitch]);
            }
        };
        match self.pool.is_some() && layout.words() > CACHED_WORDS {
            true => self
                .halos
                .par_chunks_mut(halo_words)
                .enumerate()
                .for_each(save),
            false => self.halos.chunks_mut(halo_words).enumerate().for_each(save),
        }

        let (kernel, generation) = (&whole.kernel, whole.generation);
        let run = |(number, own): (usize, &mut [u64])| {
            let (above, below) = self.halos[number * halo_words..].split_at(steps * pitch);
            // A dead edge needs no halo: the small array has a dead row there.
            let (first, end) = (number * height, number * height + own.len() / pitch);
            let [upper, lower] = match layout.wraps {
                true => [steps; 2],
                false => [first.min(steps), (layout.rows() - end).min(steps)],
            };
            let stripe = Stripe {
                layout,
                above: &above[(steps - upper) * pitch..],
                own,
                below: &below[..lower * pitch],
                generation,
                steps,
            };
            self.with_spare(kernel, |small| stripe.run(self.width, small))
        };
        match self.pool {
            Some(_) => cells
                .par_chunks_mut(stripe_words)
                .enumerate()
                .try_for_each(run)?,
            None => cells
                .chunks_mut(stripe_words)
                .enumerate()
                .try_for_each(run)?,
        }
        whole.generation += steps as u64;
        Ok(())
    }

    fn with_spare(
        &self,
        kernel: &Kernel,
        work: impl FnOnce(&mut Dense) -> Result<()>,
    ) -> Result<()> {
        let spare = lock(&self.spares).pop();
        let mut small = spare.unwrap_or_else(|| Dense::empty(kernel.clone()));
        work(&mut small)?;
        lock(&self.spares).push(small);
        Ok(())
    }
}

struct Stripe<'a> {
    /// The layout of the whole array.
    layout: Layout,
    above: &'a [u64],
    own: &'a mut [u64],
    below: &'a [u64],
    generation: u64,
    steps: usize,
}

impl Stripe<'_> {
    fn rows(&self) -> impl Iterator<Item = &[u64]> {
        let parts = [self.above, self.own, self.below];
        (parts.into_iter()).flat_map(|part| part.chunks(self.layout.pitch()))
    }

    /// Steps the stripe in blocks that are `width` words wide.
    fn run(mut self, width: usize, small: &mut Dense) -> Result<()> {
        let (pitch, columns) = (self.layout.pitch(), self.layout.columns());
        let layout = Layout {
            width: columns,
            height: self.rows().count(),
            margin: 0,
            ..self.layout
        };
        if width == pitch {
            small.reshape(layout)?;
            (small.rows_mut().zip(self.rows())).for_each(|(to, from)| to.copy_from_slice(from));
            return self.step(small, 0..pitch, 0);
        }

        // Save two halo words of each row before they are overwritten: the one west of the next block, and the one east
        // of the last block.
        let (mut wests, easts): (Vec<u64>, Vec<u64>) = (self.rows())
            .map(|row| (bits::read(row, columns - 64, 64), row[0]))
            .unzip();
        let words = columns.div_ceil(64);
        // The last word may be too short for a halo, so it never begins a block.
        for start in (0..words - 1).step_by(width) {
            let end = if start + width < words - 1 {
                start + width
            } else {
                words
            };
            let (has_west, is_last) = (start > 0 || layout.wraps, end == words);
            let (first, own) = (usize::from(has_west), columns.min(64 * end) - 64 * start);
            small.reshape(Layout {
                width: 64 * first + own + 64 * usize::from(!is_last || layout.wraps),
                wraps: false,
                ..layout
            })?;
            let sides = wests.iter_mut().zip(&easts);
            for ((to, from), (west, &east)) in small.rows_mut().zip(self.rows()).zip(sides) {
                let from = &from[start..end + usize::from(!is_last)];
                to[0] = std::mem::replace(west, from[end - start - 1]);
                to[first..][..from.len()].copy_from_slice(from);
                if is_last && layout.wraps {
                    to[first + from.len()] = 0;
                    bits::add(to, 64 + own, east);
                }
            }
            self.step(small, start..end, first)?;
        }
        // Clear the unused bits of each row's last word, where the last block has left cells of its halo.
        let used = u64::MAX >> (64 * words - columns);
        (self.own.chunks_mut(pitch)).for_each(|row| row[words - 1] &= used);
        Ok(())
    }

    /// Steps `small`, and copies the result back: its words from index `first` on go to `words` in each stripe row.
    fn step(&mut self, small: &mut Dense, words: Range<usize>, first: usize) -> Result<()> {
        let (pitch, rows) = (self.layout.pitch(), small.layout.rows());
        let (above, below) = (self.above.len() / pitch, self.below.len() / pitch);
        small.generation = self.generation;
        for left in (0..self.steps).rev() {
            // Step only the rows that can still affect the block in the generations that are left.
            small.step_rows(
                above.saturating_sub(left)..rows - below.saturating_sub(left),
                None,
            )?;
        }
        for (to, from) in self.own.chunks_mut(pitch).zip(small.rows_mut().skip(above)) {
            to[words.clone()].copy_from_slice(&from[first..][..words.len()]);
        }
        Ok(())
    }
}
