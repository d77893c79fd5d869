//! The dense engine: whole boards in one bit array, with every cell in its place and nothing hashed.
//!
//! A small board would fill a fraction of a vector, so many lie side by side. Each row of the array
//! is one string of bits: that row of the first board, of the second, and so on, with no gap and no
//! regard for where words end.
//!
//! ```text
//!          board 0   board 1   board 2
//!         a b c d e f g h i j k l m n o . . .     one row, of whole vectors
//! firsts  1 . . . . 1 . . . . 1 . . . . . . .
//! lasts   . . . . 1 . . . . 1 . . . . 1 . . .
//! ```
//!
//! Shifting the row by a bit puts each cell's neighbour in its place, except at the boards' edges,
//! which the masks `firsts` and `lasts` pick out. West of `f` is not `e`: it is a dead cell, or if
//! the boards wrap it is `j`, which a shift by the board's width brings. A spare row above and below
//! does the same for the top and the bottom. One large board is simply an array with one board in it.
//!
//! For infinite edges each board gets a dead margin, so wide that the margin's outer edge cannot
//! affect the board before the run is over.

mod blocks;
mod cycles;
mod grid;

pub(crate) use cycles::{Settling, settle};
pub(crate) use grid::DenseGrid;

use std::hash::BuildHasher;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::kernel::{BoardCount, Borders, Chunk, Kernel, VECTOR};
use crate::board::bits::{self, Rows};
use crate::error::Result;
use crate::geometry::Rect;
use crate::rule::table::Table;
use crate::support::allocate::zeroed;
use crate::support::cycle::CycleFinder;
use crate::support::hash::FxBuildHasher;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;
use blocks::{Blocks, CACHED_WORDS, HALO};

/// The rows in a *chunk*: few enough to stay in the cache while the kernel steps them from left to
/// right.
const CHUNK_ROWS: usize = 64;

/// A run shorter than `SHORT_RUN` generations is not worth copying blocks for. An array of `VAST_WORDS` or more is
/// stepped in blocks anyway, because stepping it whole needs a second array of that size.
const SHORT_RUN: u64 = 4;
const VAST_WORDS: usize = 1 << 21;

/// Each time the threads are woken to step blocks, they do about `WORDS_PER_WAKING` word steps (words times
/// generations), and run at most `GENERATIONS_PER_WAKING` generations.
const WORDS_PER_WAKING: usize = 1 << 24;
const GENERATIONS_PER_WAKING: usize = 256;

/// The words stepped between two reports: about a millisecond's work.
const WORDS_PER_REPORT: usize = 1 << 21;

/// A shorter run is over before looking for a cycle would pay.
const LONG_RUN: u64 = 1 << 12;

/// A long run is first checked for a cycle after this many generations, with a round of `BABY_STEPS`:
/// see [`CycleFinder`].
const FIRST_CYCLE_CHECK: u64 = 512;
const BABY_STEPS: u64 = 16;

/// How boards lie in the dense array.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The dead cells on each side of each board.
    pub(crate) margin: usize,
    pub(crate) wraps: bool,
    /// How many boards lie side by side.
    pub(crate) boards: usize,
}

impl Layout {
    /// The columns of one board, with its margins.
    pub(crate) fn columns(&self) -> usize {
        self.width + 2 * self.margin
    }

    fn rows(&self) -> usize {
        self.height + 2 * self.margin
    }

    /// The words in a row.
    fn pitch(&self) -> usize {
        (self.boards * self.columns())
            .div_ceil(64)
            .next_multiple_of(VECTOR)
    }

    /// The words that a generation steps.
    pub(crate) fn words(&self) -> usize {
        self.rows().saturating_mul(self.pitch())
    }

    /// The index of the first row's first word. Before the first row and after the last lies padding: spare rows, and
    /// the words that shifts reach into.
    fn top(&self) -> usize {
        3 * self.pitch() + VECTOR
    }

    /// Where the rows of a board lie in the dense array.
    fn place(&self, board: usize) -> Rows {
        let above = self.top() + self.margin * self.pitch();
        Rows {
            first: 64 * above + board * self.columns() + self.margin,
            pitch: 64 * self.pitch(),
        }
    }

    /// The window that covers a board without its margin.
    fn whole(&self) -> Rect {
        Rect {
            left: 0,
            top: 0,
            right: self.width as i64,
            bottom: self.height as i64,
        }
    }

    /// Where the rows of a window on a board lie. It may reach into the margin.
    fn place_of(&self, board: usize, window: Rect) -> Rows {
        let Rows { first, pitch } = self.place(board);
        let shift = window.top as isize * pitch as isize + window.left as isize;
        Rows {
            first: first.wrapping_add_signed(shift),
            pitch,
        }
    }
}

/// Aligned, because loads that cross no cache line are twice as fast.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Vector([u64; VECTOR]);

#[derive(Clone)]
pub(crate) struct Dense {
    kernel: Kernel,
    layout: Layout,
    borders: Borders,
    now: Vec<Vector>,
    /// Empty until the array is first stepped whole.
    next: Vec<Vector>,
    generation: u64,
}

impl Dense {
    /// `tables` step from even and from odd generations, and may have B0. No side of `layout` is 0.
    pub(crate) fn new(layout: Layout, tables: &[Table; 2]) -> Result<Self> {
        Self::with_kernel(layout, Kernel::of_tables(tables))
    }

    fn with_kernel(layout: Layout, kernel: Kernel) -> Result<Self> {
        let mut dense = Self::empty(kernel);
        dense.reshape(layout).map(|()| dense)
    }

    fn empty(kernel: Kernel) -> Self {
        Self {
            kernel,
            layout: Layout::default(),
            borders: Borders::default(),
            now: Vec::new(),
            next: Vec::new(),
            generation: 0,
        }
    }

    /// Changes to another layout. If the arrays are already large enough they are reused, and keep stale cells.
    fn reshape(&mut self, layout: Layout) -> Result<()> {
        if layout == self.layout {
            return Ok(());
        }
        let (columns, pitch) = (layout.columns(), layout.pitch());
        let mut borders = Borders {
            firsts: zeroed(pitch)?,
            lasts: zeroed(pitch)?,
            used: zeroed(pitch)?,
            across: layout.wraps.then_some(columns - 1),
        };
        for board in 0..layout.boards {
            bits::add(&mut borders.firsts, board * columns, 1);
            bits::add(&mut borders.lasts, (board + 1) * columns - 1, 1);
        }
        let used = layout.boards * columns;
        borders.used[..used / 64].fill(u64::MAX);
        if let Some(last) = borders.used.get_mut(used / 64) {
            *last = (1 << (used % 64)) - 1;
        }
        let vectors = (layout.words() + 2 * layout.top()) / VECTOR;
        if self.now.len() < vectors {
            (self.now, self.next) = (zeroed(vectors)?, Vec::new());
        }
        for array in [&mut self.now, &mut self.next] {
            let words: &mut [u64] = bytemuck::cast_slice_mut(array);
            for row in [layout.top() - pitch, layout.top() + layout.words()] {
                words.get_mut(row..row + pitch).unwrap_or_default().fill(0);
            }
        }
        (self.layout, self.borders) = (layout, borders);
        Ok(())
    }

    /// Replaces the cells with as many of `boards` as fit, each packed as in a stack.
    pub(crate) fn load<'a>(&mut self, boards: impl Iterator<Item = &'a [u64]>, from_odd: bool) {
        let (layout, words) = (self.layout, bytemuck::cast_slice_mut(&mut self.now));
        words.fill(0);
        for (index, board) in boards.take(layout.boards).enumerate() {
            let (from, to) = (
                (board, Rows::packed(layout.width)),
                (&mut *words, layout.place(index)),
            );
            bits::copy_rows(from, to, layout.width, layout.height);
        }
        self.generation = from_odd.into();
    }

    /// Fills `to`, which is packed as in a stack, with a window on a board.
    #[inline]
    pub(crate) fn store(&self, board: usize, window: Rect, to: &mut [u64]) {
        let (width, height) = (window.width() as usize, window.height() as usize);
        let words = bytemuck::cast_slice(&self.now);
        let from = (words, self.layout.place_of(board, window));
        bits::copy_rows(from, (to, Rows::packed(width)), width, height);
    }

    /// Counts the live cells in `window` on each board. Given `against`, which must have the same layout, it counts the
    /// cells that differ from `against` instead.
    pub(crate) fn populations(&self, window: Rect, against: Option<&Self>) -> Vec<u64> {
        let (layout, pitch) = (self.layout, self.layout.pitch());
        let [left, top] = [window.left, window.top].map(|at| (layout.margin as i64 + at) as usize);
        let rows = top * pitch..(top + window.height() as usize) * pitch;
        let mut counts: Vec<u64> = vec![0; layout.boards];
        self.kernel.count_boards(BoardCount {
            rows: &self.cells()[rows.clone()],
            against: against.map(|other| &other.cells()[rows]),
            pitch,
            left,
            width: window.width() as usize,
            spacing: layout.columns(),
            counts: &mut counts,
        });
        counts
    }

    /// Runs `generations`, skipping whole periods once it finds a cycle. `poll` is told how many generations are done.
    pub(crate) fn advance(
        &mut self,
        generations: u64,
        threads: &Threads,
        poll: Poll,
    ) -> Result<()> {
        let words = self.layout.words();
        let steps_per_report = WORDS_PER_REPORT.div_ceil(words) as u64;
        let steps_per_waking = (WORDS_PER_WAKING / words).clamp(HALO, GENERATIONS_PER_WAKING);
        let mut finder = CycleFinder::new(FIRST_CYCLE_CHECK, BABY_STEPS);
        let (mut done, mut reported): (u64, u64) = (0, 0);
        let fewest_steps = if words < VAST_WORDS { SHORT_RUN } else { 1 };
        let mut blocks = match generations >= fewest_steps {
            true => Blocks::of(self.layout, generations, threads)?,
            false => None,
        };
        while done < generations {
            let next_check = (generations > LONG_RUN).then(|| finder.due());
            let steps = (next_check.unwrap_or(u64::MAX).min(generations) - done)
                .min((steps_per_waking / HALO * HALO) as u64);
            match blocks.as_mut().filter(|_| steps >= fewest_steps) {
                Some(blocks) => {
                    blocks.advance(self, steps)?;
                    done += steps;
                }
                None => {
                    self.step(
                        (words >= 2 * CACHED_WORDS)
                            .then(|| threads.pool())
                            .flatten(),
                    )?;
                    done += 1;
                }
            }
            if Some(done) == next_check {
                let state = (self.cells(), self.kernel.is_odd(self.generation));
                let cycle = finder.look(
                    |_| FxBuildHasher.hash_one(state),
                    || (state.0.to_vec(), state.1),
                );
                done += cycle.map_or(0, |cycle| cycle.whole_rounds(generations - done));
            }
            if done - reported >= steps_per_report {
                reported = done;
                Progress::of(done, generations).report(poll)?;
            }
        }
        Ok(())
    }

    fn cells(&self) -> &[u64] {
        &bytemuck::cast_slice(&self.now)[self.layout.top()..][..self.layout.words()]
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.now);
        words[self.layout.top()..][..self.layout.words()].chunks_mut(self.layout.pitch())
    }

    fn step(&mut self, pool: Option<&ThreadPool>) -> Result<()> {
        self.step_rows(0..self.layout.rows(), pool)
    }

    /// Steps only `rows` by one generation. The other rows are left with arbitrary cells.
    fn step_rows(&mut self, rows: Range<usize>, pool: Option<&ThreadPool>) -> Result<()> {
        if self.next.is_empty() {
            self.next = zeroed(self.now.len())?;
        }
        let (pitch, top) = (self.layout.pitch(), self.layout.top());
        let bottom = top + self.layout.words();
        let from: &mut [u64] = bytemuck::cast_slice_mut(&mut self.now);
        if self.layout.wraps {
            from.copy_within(bottom - pitch..bottom, top - pitch);
            from.copy_within(top..top + pitch, bottom);
        }
        let step_chunk = |(index, to): (usize, &mut [u64])| {
            let chunk = Chunk {
                borders: &self.borders,
                from,
                start: top - pitch + (rows.start + index * CHUNK_ROWS) * pitch,
                to,
            };
            self.kernel.step_chunk(chunk, self.generation % 2 == 1);
        };
        let to: &mut [u64] = &mut bytemuck::cast_slice_mut(&mut self.next)[top..]
            [rows.start * pitch..rows.end * pitch];
        match pool {
            Some(pool) => pool.install(|| {
                to.par_chunks_mut(CHUNK_ROWS * pitch)
                    .enumerate()
                    .for_each(step_chunk)
            }),
            None => to
                .chunks_mut(CHUNK_ROWS * pitch)
                .enumerate()
                .for_each(step_chunk),
        }
        std::mem::swap(&mut self.now, &mut self.next);
        self.generation += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
