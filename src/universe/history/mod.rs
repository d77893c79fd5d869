//! Runs a universe that keeps the states of LifeHistory.
//!
//! On the `plane`, HashLife runs the marks with the cells. HashLife cannot run a bounded `grid`, so there a two-state
//! engine goes one generation at a time, and a `trace` notes where the cells have been and applies the walls.

mod grid;
mod plane;
mod trace;

use std::sync::Arc;

use super::Universe;
use crate::error::Result;
use crate::pattern::marks::Marks;
use crate::quadtree::Tree;
use crate::support::poll::Poll;

#[derive(Clone)]
pub(super) struct History {
    pub(super) marks: Arc<Marks>,
    /// The live cells at the end of HashLife's last run. If the universe still has these, HashLife need not reload
    /// them.
    left: Option<Arc<Tree>>,
}

impl History {
    pub(super) fn of(marks: Option<&Arc<Marks>>) -> Option<Self> {
        let marks = Arc::clone(marks?);
        Some(Self { marks, left: None })
    }
}

impl Universe {
    pub(crate) fn marks(&self) -> Option<&Arc<Marks>> {
        self.history.as_ref().map(|history| &history.marks)
    }

    /// Drops its [history](crate::Pattern::has_history), unless that has walls. The live cells go on just as
    /// they would have, and faster.
    #[doc(hidden)]
    pub fn drop_idle_marks(&mut self) {
        (self.history).take_if(|history| history.marks.walls.is_empty());
    }

    /// Runs to `target`. However the run ends, the marks are those of the generation reached.
    pub(super) fn run_with_history(
        &mut self,
        history: &mut History,
        target: u64,
        poll: Poll,
    ) -> Result<()> {
        self.rule.check_keeps_history()?;
        match self.rule.grid {
            _ if target == self.generation => Ok(()),
            None => self.run_marks_on_plane(history, target, poll),
            Some(_) => self.run_marks_on_grid(&mut history.marks, target, poll),
        }
    }
}
