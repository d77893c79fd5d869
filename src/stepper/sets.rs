//! Sets of cells on the plane. They have no border, and their cost depends on their cells, not on how far apart those
//! lie.

use std::io::Write;
use std::ops::ControlFlow;

use super::decision::decision;
use super::explanation::{MOST_CELLS, too_many_to_explain};
use super::{Times, has_live_background};
use crate::board::counts::Counts;
use crate::board::{Board, Stack, stack};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::quadtree::Quadtree;
use crate::record::{Film, Form, Recorder};
use crate::support::engine_name::Engine;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;
use crate::universe::Universe;

#[derive(Clone)]
pub(super) struct Sets {
    pub(super) starts: Vec<Pattern>,
    /// Whether results have a dimension for the sets, as a stack's results have for its boards.
    pub(super) is_many: bool,
    /// The part of the plane that frames show. `None` means all of it.
    pub(super) window: Option<Rect>,
    pub(super) engine: Engine,
    pub(super) threads: Threads,
}

/// Takes sets through their frames, one set after the other.
pub(super) struct Cursor<'a> {
    sets: Sets,
    times: Times<'a>,
    frames: usize,
    /// How many frames have been returned so far, over all sets.
    taken: usize,
    universe: Universe,
}

impl Cursor<'_> {
    /// The plane at the next frame.
    pub(super) fn next(&mut self, poll: Poll) -> Result<Option<&Universe>> {
        let (set, frame) = (
            self.taken / self.frames.max(1),
            self.taken % self.frames.max(1),
        );
        let Some(start) = self.sets.starts.get(set).filter(|_| self.frames > 0) else {
            return Ok(None);
        };
        let generations = self.times.generations_to(set, frame);
        if generations > 0 && has_live_background(&start.rule, generations) {
            let message = "under this B0 rule almost all the plane comes alive, and no set can list \
                           that: give a window, or dead or wrapped edges";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if frame == 0 || generations < self.times.generations_to(set, frame - 1) {
            self.universe = Universe::new(start)?;
            self.universe.set_engine(self.sets.engine)?;
            self.universe.share_threads(&self.sets.threads);
        }
        let (first, last) = (start.generation, self.times.last());
        let done = self.universe.generation() - first;
        let from_start = |now: Progress| poll(Progress::of(now.generation - first, last));
        self.universe.advance_with(generations - done, from_start)?;
        self.taken += 1;
        Ok(Some(&self.universe))
    }

    /// The cells that the next frame shows.
    pub(super) fn next_pattern(&mut self, poll: Poll) -> Result<Option<Pattern>> {
        let window = self.sets.window;
        let shown = |plane: &Universe| match window {
            Some(window) => plane.to_pattern_in(window),
            None => plane.to_pattern(),
        };
        Ok(self.next(poll)?.map(shown))
    }
}

impl Sets {
    pub(super) fn new(starts: Vec<Pattern>, is_many: bool) -> Self {
        Self {
            starts,
            is_many,
            window: None,
            engine: Engine::Auto,
            threads: Threads::default(),
        }
    }

    pub(super) fn cursor<'a>(&self, times: Times<'a>) -> Result<Cursor<'a>> {
        times.check(self.starts.len())?;
        Ok(Cursor {
            sets: self.clone(),
            times,
            frames: times.frames()?,
            taken: 0,
            universe: Universe::default(),
        })
    }

    /// The leading dimensions of a result.
    fn sides(&self, times: Times) -> Result<Vec<usize>> {
        let sets = self.is_many.then_some(self.starts.len());
        let frames = times.is_series().then_some(times.frames()?);
        Ok(sets.into_iter().chain(frames).collect())
    }

    /// The window, or else the box around all frames. Finding that box takes a run of its own.
    pub(super) fn common_window(&self, times: Times, poll: Poll) -> Result<Rect> {
        if let Some(window) = self.window {
            return Ok(window);
        }
        let (mut cursor, mut hull): (_, Option<Rect>) = (self.cursor(times)?, None);
        while let Some(plane) = cursor.next(poll)? {
            hull = hull.into_iter().chain(plane.bounds()).reduce(Rect::hull);
        }
        Ok(hull.unwrap_or(Rect::ONE_CELL))
    }

    pub(super) fn arrays(&self, times: Times, poll: Poll) -> Result<Stack> {
        let window = self.common_window(times, poll)?;
        Board::check_size(window.width(), window.height())
            .map_err(|error| error.with_hint("as a set, the cells need no array"))?;
        let mut shape = self.sides(times)?;
        shape.extend([window.height() as usize, window.width() as usize]);
        let (mut arrays, mut cursor) = (Stack::dead(&shape)?, self.cursor(times)?);
        let words = arrays.words_per_board();
        for board in arrays.words_mut().chunks_mut(words) {
            if let Some(plane) = cursor.next(poll)? {
                stack::paint(board, window, plane.spans(window));
            }
        }
        Ok(arrays)
    }

    /// `against` has as many sets, or one for all.
    pub(super) fn populations(
        &self,
        times: Times,
        against: Option<&Self>,
        poll: Poll,
    ) -> Result<Counts> {
        let (count, frames) = (self.starts.len(), times.frames()?);
        let mut counts = Counts::of_frames(self.sides(times)?, count, frames, i64::MAX as u64)?;
        let mut ours = self.cursor(times)?;
        let theirs = against.map(|other| self.beside(other)?.cursor(times));
        let mut theirs = theirs.transpose()?;
        for place in counts.as_bytes_mut().as_chunks_mut().0 {
            let population = match &mut theirs {
                None => (ours.next(poll)?)
                    .map(|it| it.population_in(self.window.unwrap_or(Rect::PLANE))),
                Some(theirs) => (ours.next_pattern(poll)?.zip(theirs.next_pattern(poll)?))
                    .map(|(a, b)| a.tree.combined(&b.tree, |a, b| a ^ b))
                    .transpose()?
                    .map(|differences| differences.population()),
            };
            let too_large = |_| Error::new(ErrorKind::OutOfRange, "a population passes 2^63 - 1");
            *place = (i64::try_from(population.unwrap_or(0)).map_err(too_large)?).to_le_bytes();
        }
        Ok(counts)
    }

    /// The sets of `other`, repeated to match the number of these sets, with this one's window, engine and threads.
    fn beside(&self, other: &Self) -> Result<Self> {
        let (ours, theirs) = (self.starts.len(), other.starts.len());
        if other.is_many && ours != theirs {
            return Err(Error::invalid(format!(
                "{ours} sets cannot be compared with {theirs}"
            )));
        }
        let starts = other.starts.iter().cycle().take(ours).cloned().collect();
        Ok(Self {
            starts,
            threads: self.threads.clone(),
            ..*self
        })
    }

    pub(super) fn write_stats(
        &self,
        times: Times,
        form: Form,
        out: impl Write,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let frames = times.frames()?.saturating_mul(self.starts.len()) as u64;
        let film = Film::new(frames.saturating_sub(1), 1)?;
        let film = self.window.map_or(film, |window| film.with_window(window));
        let (mut recorder, mut cursor) = (Recorder::new(out, form, film), self.cursor(times)?);
        while let Some(plane) = cursor.next(&mut poll)? {
            recorder.write(plane)?;
        }
        recorder.finish().map(drop)
    }

    /// For each step of the first set, a line for each cell that lives before it or after it.
    pub(super) fn explain(&self, generations: u64) -> Result<String> {
        let (mut text, mut count): (String, u128) = (String::new(), 0);
        let mut cursor = self.cursor(Times::with_stride(generations, Some(1)))?;
        let mut next = || cursor.next_pattern(&mut |_| ControlFlow::Continue(()));
        let mut before = next()?.unwrap_or_default();
        for number in 1..=generations {
            let after = next()?.unwrap_or_default();
            let both = before.union(&after)?;
            count += 1 + both.population();
            if count > MOST_CELLS.into() {
                return Err(too_many_to_explain());
            }
            let mut cells: Vec<Point> = both.cells().collect();
            cells.sort_unstable();
            let place = |cell: &Point| format!("({}, {})", cell.x, cell.y);
            let width = cells
                .iter()
                .map(|cell| place(cell).len())
                .max()
                .unwrap_or(0);
            text += &format!("step {number}\n");
            for cell in &cells {
                let why = decision(&before.rule, *cell, |near| before.get(near));
                text += &format!("{:width$}  {why}\n", place(cell));
            }
            text += "\n";
            before = after;
        }
        Ok(text)
    }
}
