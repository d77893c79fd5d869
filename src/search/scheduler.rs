//! Hands out the work of a search, and adds up what comes back. No thread waits for another.
//!
//! Threads *census* batches of soups, and finished batches are joined to their neighbours. The census
//! gives only an upper bound on a soup's lifespan, since the exact one costs as much as a hundred
//! soups. So now and then, the censused soups whose numbers directly follow the haul's become the
//! current *installment*. Threads *measure* the exact lifespans in it, highest bound first, for as long
//! as one could still be among the longest. Then the installment is added to the haul, which is thus
//! always exact, and always one range of soups.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::haul::Haul;
use super::ids::IdRange;
use super::tally::{Longest, SoupTally};
use crate::error::Result;
use crate::support::clock::Clock;

/// The time between installments, and so about how far the haul lags. Shorter installments would measure more soups
/// that are soon beaten.
const INSTALLMENT_TIME: Duration = Duration::from_secs(2);

/// Where soups die young, their bounds are much alike and most must be measured. To keep an installment short, it then
/// begins early: once the number of its candidates is this many times the highest bound.
const CANDIDATES_PER_GENERATION: u64 = 16;

/// A soup that may be among the longest-lived. The candidate with the highest bound compares greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub(super) bound: u64,
    pub(super) number: Reverse<u64>,
}

/// Censused soups with numbers in a row.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) numbers: Range<u64>,
    pub(super) tally: SoupTally,
    pub(super) candidates: BinaryHeap<Candidate>,
}

impl Batch {
    fn append(&mut self, mut next: Self) {
        self.numbers.end = next.numbers.end;
        if self.tally.census.len() < next.tally.census.len() {
            std::mem::swap(&mut self.tally, &mut next.tally);
        }
        self.tally.add(&next.tally);
        self.candidates.append(&mut next.candidates);
    }

    fn has_many_candidates(&self) -> bool {
        let generations = self.candidates.len() as u64 / CANDIDATES_PER_GENERATION;
        self.candidates
            .peek()
            .is_some_and(|top| generations > top.bound)
    }
}

pub(super) enum Task {
    /// Census these soups. A soup becomes a candidate only if its bound on the lifespan exceeds `to_beat`.
    Census {
        numbers: Range<u64>,
        to_beat: Option<u64>,
    },
    Measure(Candidate),
}

pub(super) struct Scheduler {
    /// Shared, so that it can be saved while the threads go on.
    pub(super) haul: Arc<Haul>,
    /// The soups in the haul and in all batches.
    pub(super) soups: u64,
    /// The soups that have not yet been handed out.
    left: IdRange,
    /// Finished batches, by their first numbers. Each gap between two is a batch still being run.
    censused: BTreeMap<u64, Batch>,
    /// The soups that follow the haul. It is empty between installments.
    installment: Batch,
    measuring: Vec<Candidate>,
    /// The longest lives in the haul, and in the installment so far.
    longest: Longest,
    clock: Clock,
    next_installment: Duration,
}

impl Scheduler {
    /// `left` begins where `haul` ends.
    pub(super) fn new(haul: Haul, left: IdRange, clock: Clock) -> Self {
        Self {
            soups: haul.soups(),
            longest: haul.longest.clone(),
            haul: Arc::new(haul),
            censused: BTreeMap::new(),
            installment: Batch {
                numbers: left.numbers.start..left.numbers.start,
                ..Batch::default()
            },
            left,
            measuring: Vec::new(),
            clock,
            next_installment: clock.now() + INSTALLMENT_TIME,
        }
    }

    /// The next task, of at most `soups` soups.
    pub(super) fn task(&mut self, soups: u64) -> Result<Option<Task>> {
        if self.installment.numbers.is_empty() && self.installment_is_due() {
            self.fill_installment();
        }
        if let Some(candidate) = self.next_candidate() {
            self.measuring.push(candidate);
            return Ok(Some(Task::Measure(candidate)));
        }
        if self.measuring.is_empty() && !self.installment.numbers.is_empty() {
            self.end_installment()?;
        }
        let first = self.left.numbers.start;
        self.left.numbers.start += soups.min(self.left.len());
        let numbers = first..self.left.numbers.start;
        let to_beat = self.haul.longest.to_beat().map(|(life, _)| life.0);
        Ok((!numbers.is_empty()).then_some(Task::Census { numbers, to_beat }))
    }

    pub(super) fn submit_batch(&mut self, mut batch: Batch) {
        let Range { start, end } = batch.numbers;
        self.soups += end - start;
        if let Some(next) = self.censused.remove(&end) {
            batch.append(next);
        }
        match self.censused.range_mut(..start).next_back() {
            Some((_, before)) if before.numbers.end == start => before.append(batch),
            _ => _ = self.censused.insert(start, batch),
        }
    }

    pub(super) fn submit_lifespan(&mut self, candidate: Candidate, lifespan: Option<u64>) {
        self.measuring.retain(|other| *other != candidate);
        if let Some(lifespan) = lifespan {
            let id = self.left.id(candidate.number.0);
            self.longest.add(&[(Reverse(lifespan), id)]);
        }
    }

    /// Leaves only the tasks that bring the censused soups into the haul. No thread may be at work.
    pub(super) fn stop_new_batches(&mut self) {
        self.left.numbers.end = self.left.numbers.start;
        self.installment.candidates.extend(self.measuring.drain(..));
        self.fill_installment();
    }

    fn installment_is_due(&self) -> bool {
        let next = self.censused.get(&self.installment.numbers.end);
        next.is_some_and(|next| {
            next.has_many_candidates() || self.clock.now() >= self.next_installment
        })
    }

    fn fill_installment(&mut self) {
        if let Some(next) = self.censused.remove(&self.installment.numbers.end) {
            self.installment.append(next);
        }
        self.next_installment = self.clock.now() + INSTALLMENT_TIME;
    }

    fn next_candidate(&mut self) -> Option<Candidate> {
        let top = *self.installment.candidates.peek()?;
        let at_best = (Reverse(top.bound), self.left.id(top.number.0));
        if self.longest.to_beat().is_some_and(|life| *life < at_best) {
            self.installment.candidates.clear();
        }
        self.installment.candidates.pop()
    }

    fn end_installment(&mut self) -> Result<()> {
        let haul = Arc::make_mut(&mut self.haul);
        let mut installment = Haul {
            rule: haul.rule,
            symmetry: haul.symmetry,
            tally: std::mem::take(&mut self.installment.tally),
            ..Haul::default()
        };
        installment.ranges.add(&[IdRange {
            seed: self.left.seed.clone(),
            numbers: self.installment.numbers.clone(),
        }])?;
        haul.add(&installment)?;
        haul.longest.clone_from(&self.longest);
        self.installment.numbers.start = self.installment.numbers.end;
        Ok(())
    }
}
