//! Runs cells for an analysis, within its memory and under its callback.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;
use crate::universe::Universe;

pub(super) struct Runner<'a> {
    pub(super) rule: Rule,
    /// The bytes that each universe may use.
    memory: u64,
    threads: &'a Threads,
    /// How far the pattern itself has come. The runs of its parts do not count.
    progress: Cell<Progress>,
    poll: RefCell<Poll<'a>>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        rule: Rule,
        memory: u64,
        threads: &'a Threads,
        max_generations: u64,
        poll: Poll<'a>,
    ) -> Self {
        Self {
            rule,
            memory,
            threads,
            progress: Cell::new(Progress::of(0, max_generations)),
            poll: RefCell::new(poll),
        }
    }

    /// Whether lists that hold this many `cells` may be kept. Lists get half as much memory as a universe.
    pub(super) fn has_room_for(&self, cells: u128) -> bool {
        cells.saturating_mul(size_of::<Point>() as u128) <= (self.memory / 2).into()
    }

    /// Fails unless it [has room](Self::has_room_for).
    pub(super) fn check_room_for(&self, cells: u128) -> Result<()> {
        let message = "the objects outgrow the memory limit";
        (self.has_room_for(cells).then_some(()))
            .ok_or_else(|| Error::new(ErrorKind::OutOfMemory, message))
    }

    pub(super) fn resume(&self, pattern: &Pattern) -> Result<Universe> {
        let mut universe = Universe::new(pattern)?;
        universe.set_memory_limit(self.memory);
        universe.share_threads(self.threads);
        Ok(universe)
    }

    /// A universe with nothing but `cells`.
    pub(super) fn alone(&self, cells: impl IntoIterator<Item = Point>) -> Result<Universe> {
        self.resume(&Pattern::from_cells(cells)?.with_rule(self.rule))
    }

    pub(super) fn advance(&self, universe: &mut Universe, generations: u64) -> Result<()> {
        universe
            .advance_with(generations, |_| self.ask())
            .map_err(|error| match error.kind() {
                ErrorKind::Cancelled => self.cancelled(),
                _ => error,
            })
    }

    /// Records the generation of `universe` as the progress to report. Call it only for the whole pattern.
    pub(super) fn reach(&self, universe: &Universe) {
        let target = self.progress.get().target;
        self.progress.set(Progress {
            generation: universe.generation().min(target),
            target,
            engine: universe.engine(),
        });
    }

    /// Fails if the caller wants to stop. Long work that advances no universe must call this.
    pub(super) fn check(&self) -> Result<()> {
        match self.ask() {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(self.cancelled()),
        }
    }

    fn ask(&self) -> ControlFlow<()> {
        (self.poll.borrow_mut())(self.progress.get())
    }

    fn cancelled(&self) -> Error {
        let generation = self.progress.get().generation;
        let message = format!("the analysis was stopped at generation {generation}");
        Error::new(ErrorKind::Cancelled, message)
    }
}
