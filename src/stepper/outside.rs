//! The cells that have left a board whose edges are infinite.

use std::ops::ControlFlow;

use super::{Stepper, Times};
use crate::board::Edges;
use crate::error::Result;
use crate::support::poll::Progress;
use crate::universe::Universe;

impl Stepper {
    /// Counts the live cells that lie outside the board in the last frame, summed over the first `boards` boards. The
    /// count is 0 unless the edges are infinite. It is also 0 with a window, and under a B0 rule, where the whole plane
    /// comes alive. `poll` is called often.
    ///
    /// # Errors
    ///
    /// Those of [`Universe::advance_with`].
    #[doc(hidden)]
    pub fn cells_outside(
        &self,
        times: Times,
        boards: usize,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<u128> {
        if !self.shows_part_of_plane() {
            return Ok(0);
        }
        let count = |board: usize| {
            let generations = times.of_boards(board..board + 1).last();
            let mut plane = Universe::new(&self.near_border(board, self.frame, generations)?)?;
            plane.share_threads(&self.threads);
            plane.advance_with(generations, &mut poll)?;
            Ok(plane.population() - plane.population_in(self.frame))
        };
        (0..boards.min(self.boards.len())).map(count).sum()
    }

    /// Whether frames may cut off live cells, finite in number, although the user asked for no window.
    pub(super) fn shows_part_of_plane(&self) -> bool {
        self.edges == Some(Edges::Infinite) && self.window.is_none() && !self.start.rule.has_b0()
    }
}
