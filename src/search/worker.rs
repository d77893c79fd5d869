//! One thread of a search.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use super::ids::SoupId;
use super::scheduler::{Batch, Candidate, Scheduler, Task};
use crate::analysis::{Analyzer, SoupEnd};
use crate::catalog::Symmetry;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Span;
use crate::rule::Rule;
use crate::support::clock::Clock;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::lock;

/// A batch should take about this long: long enough that 64 threads seldom meet at the scheduler, and short enough that
/// they all finish together.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: u64 = 256;

pub(super) fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "the search was stopped")
}

pub(super) struct Worker {
    analyzer: Analyzer,
    rule: Rule,
    symmetry: Symmetry,
    /// The soup at hand.
    id: SoupId,
    text: String,
    cells: Vec<Span>,
}

impl Worker {
    pub(super) fn new(seed: &str, rule: Rule, symmetry: Symmetry) -> Self {
        Self {
            analyzer: Analyzer::for_soups(),
            rule,
            symmetry,
            id: SoupId {
                seed: seed.into(),
                number: 0,
            },
            text: String::new(),
            cells: Vec::new(),
        }
    }

    /// Does tasks until there is none.
    pub(super) fn work(&mut self, scheduler: &Mutex<Scheduler>, poll: Poll) -> Result<()> {
        let (clock, mut soups) = (Clock::default(), 1u64);
        loop {
            let task = lock(scheduler).task(soups)?;
            match task {
                None => return Ok(()),
                Some(Task::Census { numbers, to_beat }) => {
                    let started = clock.now();
                    let batch = self.census(numbers, to_beat, poll)?;
                    soups = match clock.since(started) < BATCH_TIME {
                        true => (2 * soups).min(LARGEST_BATCH),
                        false => soups.div_ceil(2),
                    };
                    lock(scheduler).submit_batch(batch);
                }
                Some(Task::Measure(candidate)) => {
                    self.generate(candidate.number.0, poll)?;
                    let lifespan = self.analyzer.lifespan(&self.cells, self.rule, poll)?;
                    lock(scheduler).submit_lifespan(candidate, lifespan);
                }
            }
        }
    }

    fn census(&mut self, numbers: Range<u64>, to_beat: Option<u64>, poll: Poll) -> Result<Batch> {
        let mut batch = Batch {
            numbers: numbers.clone(),
            ..Batch::default()
        };
        for number in numbers {
            self.generate(number, poll)?;
            let fate = (self.analyzer).census_soup(&self.cells, self.rule, poll, |object| {
                batch.tally.of(object.apgcode()).note(&self.id);
            })?;
            match fate {
                SoupEnd::Settled { by } if Some(by) > to_beat => batch.candidates.push(Candidate {
                    bound: by,
                    number: Reverse(number),
                }),
                SoupEnd::Settled { .. } | SoupEnd::Grows => {}
                SoupEnd::Undecided => batch.tally.undecided.note(&self.id),
            }
        }
        Ok(batch)
    }

    fn generate(&mut self, number: u64, poll: Poll) -> Result<()> {
        if poll(Progress::UNKNOWN).is_break() {
            return Err(cancelled());
        }
        self.id.number = number;
        self.text.clear();
        let _ = write!(self.text, "{}", self.id);
        self.symmetry.generate(&self.text, &mut self.cells);
        Ok(())
    }
}
