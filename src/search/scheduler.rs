//! Hands out the work of a search, and adds up what comes back. No thread waits for another.
//!
//! Threads *census* batches of soups, and finished batches are joined to their neighbours. A censused
//! soup has only a bound on its lifespan, as the exact one costs as much as a hundred soups. So now
//! and then the censused soups that follow the haul become the *stage*. Threads *measure* its
//! lifespans, highest bound first, while one could still be among the longest. Then it joins the
//! haul, which is thus always exact, and one range.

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

/// The haul lags by about this much. Shorter stages would measure more soups that are soon beaten.
const STAGE_TIME: Duration = Duration::from_secs(2);

/// Where soups die young their bounds are much alike, and most must be measured. A stage then
/// begins early, at this many candidates for each generation of the highest bound, and so is short.
const CROWD: u64 = 16;

/// A soup that may be among the longest-lived. The most promising is the greatest.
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

    fn is_crowded(&self) -> bool {
        let crowd = self.candidates.len() as u64 / CROWD;
        self.candidates.peek().is_some_and(|top| crowd > top.bound)
    }
}

pub(super) enum Job {
    /// These soups. Only one that outlives `to_beat` is a candidate.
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
    /// What is not yet handed out.
    left: IdRange,
    /// By their first numbers. There is a batch at work between any two.
    censused: BTreeMap<u64, Batch>,
    /// The soups that follow the haul. It has none between stages.
    stage: Batch,
    measuring: Vec<Candidate>,
    /// Of the haul, and of the stage so far.
    longest: Longest,
    clock: Clock,
    next_stage: Duration,
}

impl Scheduler {
    /// `left` begins where `haul` ends.
    pub(super) fn new(haul: Haul, left: IdRange, clock: Clock) -> Self {
        Self {
            soups: haul.soups(),
            longest: haul.longest.clone(),
            haul: Arc::new(haul),
            censused: BTreeMap::new(),
            stage: Batch {
                numbers: left.numbers.start..left.numbers.start,
                ..Batch::default()
            },
            left,
            measuring: Vec::new(),
            clock,
            next_stage: clock.now() + STAGE_TIME,
        }
    }

    /// The next job, of at most `soups` soups.
    pub(super) fn job(&mut self, soups: u64) -> Result<Option<Job>> {
        if self.stage.numbers.is_empty() && self.stage_is_due() {
            self.fill_stage();
        }
        if let Some(candidate) = self.next_candidate() {
            self.measuring.push(candidate);
            return Ok(Some(Job::Measure(candidate)));
        }
        if self.measuring.is_empty() && !self.stage.numbers.is_empty() {
            self.end_stage()?;
        }
        let first = self.left.numbers.start;
        self.left.numbers.start += soups.min(self.left.len());
        let numbers = first..self.left.numbers.start;
        let to_beat = self.haul.longest.to_beat().map(|(life, _)| life.0);
        Ok((!numbers.is_empty()).then_some(Job::Census { numbers, to_beat }))
    }

    pub(super) fn hand_in_batch(&mut self, mut batch: Batch) {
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

    pub(super) fn hand_in_lifespan(&mut self, candidate: Candidate, lifespan: Option<u64>) {
        self.measuring.retain(|other| *other != candidate);
        if let Some(lifespan) = lifespan {
            let id = self.left.id(candidate.number.0);
            self.longest.add(&[(Reverse(lifespan), id)]);
        }
    }

    /// Leaves only the jobs that bring the censused soups into the haul. No thread may be at work.
    pub(super) fn wind_up(&mut self) {
        self.left.numbers.end = self.left.numbers.start;
        self.stage.candidates.extend(self.measuring.drain(..));
        self.fill_stage();
    }

    fn stage_is_due(&self) -> bool {
        let next = self.censused.get(&self.stage.numbers.end);
        next.is_some_and(|next| next.is_crowded() || self.clock.now() >= self.next_stage)
    }

    fn fill_stage(&mut self) {
        if let Some(next) = self.censused.remove(&self.stage.numbers.end) {
            self.stage.append(next);
        }
        self.next_stage = self.clock.now() + STAGE_TIME;
    }

    fn next_candidate(&mut self) -> Option<Candidate> {
        let top = *self.stage.candidates.peek()?;
        let at_best = (Reverse(top.bound), self.left.id(top.number.0));
        if self.longest.to_beat().is_some_and(|life| *life < at_best) {
            self.stage.candidates.clear();
        }
        self.stage.candidates.pop()
    }

    fn end_stage(&mut self) -> Result<()> {
        let haul = Arc::make_mut(&mut self.haul);
        let mut stage = Haul {
            rule: haul.rule,
            symmetry: haul.symmetry,
            tally: std::mem::take(&mut self.stage.tally),
            ..Haul::default()
        };
        stage.ranges.add(&[IdRange {
            seed: self.left.seed.clone(),
            numbers: self.stage.numbers.clone(),
        }])?;
        haul.add(&stage)?;
        haul.longest.clone_from(&self.longest);
        self.stage.numbers.start = self.stage.numbers.end;
        Ok(())
    }
}
