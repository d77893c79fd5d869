//! Runs Life backward: finds a *start* that becomes a given *target*, or proves that there is none.
//!
//! A step loses information, so there is no formula for going back. There is only a search, and a solver for
//! satisfiability does it. Each cell of each earlier generation is a variable. The rule becomes `clauses`, such
//! as "these four neighbours do not all live, or the cell is dead next", or `counters` of the neighbours. A
//! `formula` lays those over every cell. Any assignment that satisfies them all is a start. If the solver refutes them, there is no start among
//! the cells that it was given, and `search` says what that proves.

mod clauses;
mod counters;
mod formula;
mod search;
mod solver;
mod start;
mod target;

pub use start::{Reversal, Start};
pub use target::Target;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, ErrorKind, Result};
use crate::pattern::Pattern;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::{Threads, lock};
use crate::universe::memory_limit;
use search::Search;

/// Finds starts. Its results depend on neither the threads nor the clock.
///
/// ```
/// use std::ops::ControlFlow;
/// use lifeplane::{Pattern, Reverser, Target};
///
/// let name = Pattern::named("text:Hi")?;
/// let starts = Reverser::new().run(&[Target::of_pattern(&name, 1)?], |_| ControlFlow::Continue(()))?;
/// assert!(starts[0].pattern().unwrap().advanced(1)?.same_cells(&name));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reverser {
    effort: u64,
    margin: Option<u64>,
    threads: usize,
}

impl Default for Reverser {
    fn default() -> Self {
        Self {
            effort: Self::DEFAULT_EFFORT,
            margin: None,
            threads: 0,
        }
    }
}

impl Reverser {
    /// The default effort, which takes about 20 seconds to spend.
    pub const DEFAULT_EFFORT: u64 = 200_000;

    /// A reverser with the default effort, no margin, and a thread for each core.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same reverser, giving up on a target after `effort` units of work. One unit is about one dead end (a
    /// conflict) of the solver.
    #[must_use]
    pub fn with_effort(self, effort: u64) -> Self {
        Self { effort, ..self }
    }

    /// The same reverser, requiring starts on the plane to lie within `margin` cells of the target's bounding box.
    #[must_use]
    pub fn with_margin(self, margin: u64) -> Self {
        let margin = Some(margin);
        Self { margin, ..self }
    }

    /// The same reverser on at most `threads` threads, each with a target of its own. 0 is one for each core.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Returns a result for each of `targets`. Every start that is found has been checked by running it forward.
    ///
    /// `poll` is told how many targets are done. If it breaks, the unfinished targets are [`Reversal::Stopped`].
    ///
    /// # Errors
    ///
    /// Before any search, if a target is too large. Also if a start would leave the plane.
    pub fn run(
        &self,
        targets: &[Target],
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Start>> {
        let rules = clauses::Rules::of(targets.iter().flat_map(Target::tables));
        let search = |target| Search::new(target, &rules, self.margin, self.effort);
        let largest = (targets.iter()).try_fold(0, |most, target| {
            search(target).first_bytes().map(|bytes| bytes.max(most))
        })?;
        let affordable = (memory_limit(None) / largest.max(1)) as usize;
        let threads = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            count => count,
        };
        let threads = Threads::new(threads.min(targets.len()).min(affordable).max(1));

        let starts = Mutex::new(vec![Start::without(Reversal::Stopped); targets.len()]);
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |poll: Poll| loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(target) = targets.get(index) else {
                return Ok(());
            };
            let start = search(target).run(poll)?;
            lock(&starts)[index] = start;
            done.fetch_add(1, Relaxed);
        };
        let mut report = |_| {
            poll(Progress::of(
                done.load(Relaxed) as u64,
                targets.len() as u64,
            ))
        };
        match threads.run_on_each(work, &mut report) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            _ => Ok(std::mem::take(&mut lock(&starts))),
        }
    }

    /// A pattern that becomes `pattern` after `generations`. Its marks stay where they are.
    ///
    /// # Errors
    ///
    /// Those of [`Target::of_pattern`] and [`run`](Self::run), and if none is found, with the reason.
    pub fn predecessor(
        &self,
        pattern: &Pattern,
        generations: u64,
        poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Pattern> {
        let target = Target::of_pattern(pattern, generations)?;
        let start = self
            .run(std::slice::from_ref(&target), poll)?
            .swap_remove(0);
        let marks = pattern.marks.clone();
        let kind = match start.result() {
            Reversal::Stopped => ErrorKind::Cancelled,
            _ => ErrorKind::InvalidInput,
        };
        let fault = || Error::new(kind, target.explain(start.result()));
        let found = start.pattern().ok_or_else(fault)?.clone();
        Pattern { marks, ..found }.tidied()
    }
}
