//! A universe that can also go back.
//!
//! Life cannot be run backwards, so going back starts from a state that was kept and runs forward.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeplane::{ErrorKind, Pattern, Point, Result, Universe};

const MOST_KEPT: usize = 64;

/// A state is kept after this much running, or 20 times what keeping the last one took.
const KEEP_AFTER: Duration = Duration::from_millis(100);

struct Kept {
    pattern: Pattern,
    /// Whether it does not follow from the state before it.
    edited: bool,
}

pub struct Timeline {
    pub universe: Universe,
    /// The generation that the universe is on its way to.
    target: u64,
    /// Oldest first, and never empty.
    kept: Vec<Kept>,
    edited: bool,
    until_keep: Duration,
}

impl Timeline {
    pub fn new(pattern: &Pattern) -> Result<Self> {
        Ok(Self {
            universe: Universe::new(pattern)?,
            target: pattern.generation(),
            kept: vec![Kept {
                pattern: pattern.clone(),
                edited: true,
            }],
            edited: false,
            until_keep: KEEP_AFTER,
        })
    }

    pub fn is_busy(&self) -> bool {
        self.universe.generation() < self.target
    }

    pub fn forward(&mut self, generations: u64) {
        self.target = self.target.saturating_add(generations);
    }

    pub fn halt(&mut self) {
        self.target = self.universe.generation();
    }

    /// Goes back as far as asked, or to the start. Edits made since then are undone.
    pub fn back(&mut self, generations: u64) -> Result<()> {
        self.target = self
            .target
            .saturating_sub(generations)
            .max(self.kept[0].pattern.generation());
        if self.target < self.universe.generation() || generations == u64::MAX {
            self.kept
                .retain(|kept| kept.pattern.generation() <= self.target);
            if let Some(kept) = self.kept.last() {
                (self.universe, self.edited) = (Universe::new(&kept.pattern)?, false);
            }
        }
        Ok(())
    }

    pub fn toggle(&mut self, cell: Point) -> Result<()> {
        self.universe.set(cell, !self.universe.get(cell))?;
        self.edited = true;
        Ok(())
    }

    /// Runs towards the target until it is there or `is_wanted` says that something else is due.
    pub fn work(&mut self, mut is_wanted: impl FnMut() -> bool) -> Result<()> {
        if !self.is_busy() {
            return Ok(());
        }
        if self.edited || self.until_keep.is_zero() {
            self.keep();
        }
        let (started, mut is_first) = (Instant::now(), true);
        let outcome = self
            .universe
            .advance_with(self.target - self.universe.generation(), |_| {
                match !std::mem::take(&mut is_first) && is_wanted() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
        self.until_keep = self.until_keep.saturating_sub(started.elapsed());
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                self.halt();
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn keep(&mut self) {
        let (started, pattern) = (Instant::now(), self.universe.to_pattern());
        let replaced = self
            .kept
            .pop_if(|kept| kept.pattern.generation() == pattern.generation());
        let edited = std::mem::take(&mut self.edited) || replaced.is_some_and(|kept| kept.edited);
        self.kept.push(Kept { pattern, edited });
        self.until_keep = KEEP_AFTER.max(20 * started.elapsed());

        if self.kept.len() > MOST_KEPT {
            // A state that follows from an earlier one can be made again. An edited state cannot: if
            // it were dropped, the states before it would lead to the wrong present. So if all are
            // edited, the oldest is dropped.
            let spare = self.kept[..MOST_KEPT].iter().position(|kept| !kept.edited);
            self.kept.remove(spare.unwrap_or(0));
        }
    }
}
