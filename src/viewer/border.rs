//! Finds the first generation in which the board's border changes a cell, within a limit on the work.

use std::ops::ControlFlow;

use super::Viewer;
use crate::board::Edges;
use crate::pattern::Pattern;
use crate::stepper::border::Border;
use crate::universe::Universe;

/// The search runs after every cell that the user draws, so it may step only this many cells in all. Each generation
/// costs `WORK_PER_GENERATION` more. A time limit would leave a busy machine with no answer.
const MOST_WORK: u128 = 300_000;
const WORK_PER_GENERATION: u128 = 100;

/// A larger pattern is not searched, because even one generation would take too long.
const MOST_CELLS: u128 = 1 << 18;

impl Viewer {
    /// The search begins at the latest edit. Under infinite edges it tells when a dead border would matter.
    pub(super) fn border(&mut self) -> Option<Border> {
        let board = (self.board()?, self.edges()? == Edges::Wrap);
        let start = self.timeline.origin();
        if self.border.is_none() && start.population() <= MOST_CELLS {
            let on_plane = Pattern::clone(&start).with_rule(start.rule.without_grid());
            let (mut left, mut reached) = (MOST_WORK, start.generation);
            let allowed = |plane: &Universe| {
                let cost = WORK_PER_GENERATION + plane.population();
                let done = plane.generation() - std::mem::replace(&mut reached, plane.generation());
                left = left.saturating_sub(cost * u128::from(done));
                (left / cost) as u64
            };
            let go_on = &mut |_| ControlFlow::Continue(());
            self.border =
                Border::find(&mut Universe::new(&on_plane).ok()?, board, allowed, go_on).ok();
        }
        self.border.clone()
    }
}
