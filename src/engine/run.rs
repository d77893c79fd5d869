//! What an engine is told when it runs, and how it says that it had to stop.

use std::time::Duration;

use rayon::ThreadPool;

use super::ThreadChoice;
use crate::support::clock::Clock;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;

/// One *slice* of a run: the work until the caller next gets control. The engine adds to `generation`
/// as it completes steps, and returns at `target` or soon after `deadline`.
pub(crate) struct Run<'a> {
    pub(crate) generation: u64,
    pub(crate) target: u64,
    /// How many generations are expected before the next edit, including any after `target`.
    pub(crate) ahead: u64,
    pub(crate) clock: Clock,
    /// A reading of `clock`.
    pub(crate) deadline: Duration,
    /// The bytes that the engine may hold.
    pub(crate) memory: usize,
    pub(crate) threads: &'a Threads,
    /// The progress to report to the caller. `report` fills in the generation.
    pub(crate) progress: Progress,
    pub(crate) thread_choice: &'a mut ThreadChoice,
    /// Processor time spent by a pool thread that led the work while the calling thread waited.
    pub(crate) delegated: Duration,
}

impl Run<'_> {
    /// Calls `work`, which returns its result and a measure of how much it did. `work` is given the thread pool only if
    /// the job `is_large` and [`ThreadChoice`] wants threads at present.
    pub(super) fn share<T>(
        &mut self,
        is_large: bool,
        work: impl FnOnce(Option<&ThreadPool>, &mut Self) -> (T, usize),
    ) -> T {
        let Some(pool) = is_large.then(|| self.threads.pool()).flatten() else {
            return work(None, self).0;
        };
        let started = self.clock.now();
        let (outcome, amount) = work(self.thread_choice.uses_threads().then_some(pool), self);
        self.thread_choice
            .note(amount as u64, self.clock.since(started));
        outcome
    }

    /// Reports progress, and lets the caller cancel. It is for use within a step that may outlast the
    /// slice.
    pub(crate) fn report(&mut self, poll: Poll) -> Result<(), Stop> {
        self.progress.generation = self.generation;
        self.progress.report(poll).or(Err(Stop::Cancelled))
    }

    pub(super) fn remaining(&self) -> u64 {
        self.target - self.generation
    }

    pub(super) fn is_late(&self) -> bool {
        self.clock.now() >= self.deadline
    }
}

/// Why a step was not taken. The cells are as they were before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OffPlane,
    OutOfMemory,
    Cancelled,
}
