//! Runs a universe that keeps the states of LifeHistory.
//!
//! The engines know two states. So the cells go one generation at a time, and a `Trace` notes where
//! they have been and applies the walls. That costs in proportion to the population in every generation.
//! Each time its age has doubled, `settled` looks whether the rest of the run can be skipped.

mod settled;
mod trace;

use std::sync::Arc;

use super::Universe;
use super::bitmap::Bitmap;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_HISTORY_CELLS;
use crate::pattern::marks::{Marks, union};
use crate::quadtree::{Quadtree, Tree};
use crate::support::poll::{Poll, Progress};
use trace::{Trace, Walls};

/// A shorter run is over before a look would pay.
const LONG_RUN: u64 = 1 << 10;
const FIRST_LOOK: u64 = 64;

/// A trace goes into the marks, which store it more tightly, when it has so many words.
const MOST_TRACED_WORDS: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct History {
    pub(super) marks: Arc<Marks>,
    /// The generations that have been stepped, and at how many the next look is due.
    age: u64,
    next_look: u64,
}

impl History {
    pub(super) fn of(marks: Option<&Arc<Marks>>) -> Option<Self> {
        Some(Self {
            marks: Arc::clone(marks?),
            age: 0,
            next_look: FIRST_LOOK,
        })
    }
}

impl Universe {
    pub(crate) fn marks(&self) -> Option<&Arc<Marks>> {
        self.history.as_ref().map(|history| &history.marks)
    }

    pub(super) fn run_with_history(
        &mut self,
        history: &mut History,
        target: u64,
        poll: Poll,
    ) -> Result<()> {
        self.rule.check_keeps_history()?;
        let poll = &mut |now: Progress| poll(Progress { target, ..now });
        let walls = Walls::of(listed(&history.marks.walls)?, self.rule.grid);
        while self.generation < target {
            let mut stretch = target - self.generation;
            if stretch >= LONG_RUN {
                if history.age >= history.next_look {
                    history.next_look = history.age.saturating_mul(2);
                    if self.skip_settled(history, &walls, stretch, poll)? {
                        history.next_look = history.age;
                        break;
                    }
                }
                stretch = stretch.min(history.next_look - history.age);
            }
            self.trace(history, &walls, stretch, poll)?;
        }
        Ok(())
    }

    /// Steps up to `generations`. Whatever ends that, the marks are those of the generation reached.
    fn trace(
        &mut self,
        history: &mut History,
        walls: &Walls,
        generations: u64,
        poll: Poll,
    ) -> Result<()> {
        check_size(self.population())?;
        let (first, mut outcome) = (self.generation, Ok(()));
        let mut trace = Trace::new(self, listed(&history.marks.start)?);
        while outcome.is_ok()
            && self.generation - first < generations
            && (self.generation == first || trace.ever.words().len() < MOST_TRACED_WORDS)
        {
            outcome = trace.step(self, walls, poll);
        }
        history.age += self.generation - first;
        let (ever, always) = (trace.ever.to_tree()?, trace.always.to_tree()?);
        history.note(ever, always, &self.cells.to_tree())?;
        outcome
    }
}

impl History {
    /// Takes in a run that has left `live`: the cells that lived in it, and those of the start that did
    /// so all the time.
    fn note(&mut self, ever: Tree, always: Tree, live: &Arc<Tree>) -> Result<()> {
        let marks = Marks {
            envelope: union(&self.marks.envelope, &ever.into())?,
            start: always.into(),
            ..Marks::clone(&self.marks)
        };
        self.marks = marks.beside(live)?.into();
        Ok(())
    }
}

fn listed(tree: &Tree) -> Result<Bitmap> {
    check_size(tree.population()).map(|()| Bitmap::of_tree(tree))
}

fn check_size(cells: u128) -> Result<()> {
    if cells <= MAX_HISTORY_CELLS.into() {
        return Ok(());
    }
    let most = MAX_HISTORY_CELLS.ilog2();
    let message =
        format!("{cells} cells are too many to run with a history: the limit is 2^{most}");
    Err(Error::new(ErrorKind::TooLarge, message))
}
