//! Checking somebody's answer: a board, or for LeetCode's follow-up question, in which the board is
//! infinite, a set of live cells.

use std::ops::ControlFlow;

use super::Stepper;
use crate::board::Edges;
use crate::board::mistakes::listed;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::io::Input;
use crate::pattern::Pattern;
use crate::support::poll::Progress;
use crate::universe::Universe;

impl Stepper {
    /// Says in words how `answer` differs from the one board `generations` later, if it does.
    ///
    /// An array is compared with the board. Cells that state their place are compared at that place,
    /// and under infinite edges with all the plane. `poll` is as for [`run_with`](Self::run_with).
    ///
    /// # Errors
    ///
    /// Those of [`run_with`](Self::run_with), and if the stepper or the answer holds a stack, or the
    /// answer is too large for a board.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifeplane::{Edges, Input, Stepper};
    ///
    /// let read = |text: &str| Input::read(text.as_bytes(), None);
    /// let blinker = Stepper::from_input(read("{(4, 5), (5, 5), (6, 5)}")?, Some(Edges::Infinite))?;
    /// let mistakes = blinker.mistakes(read("{(5, 4), (5, 5)}")?, 1, |_| ControlFlow::Continue(()))?;
    /// assert_eq!(mistakes.as_deref(), Some("(5, 6) should be alive"));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn mistakes(
        &self,
        answer: Input,
        generations: u64,
        poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<String>> {
        if !self.boards.is_lone() {
            return Err(Error::invalid("an answer is for one board, and no stack"));
        }
        let (is_placed, has_size) = (answer.states_place(), answer.states_size());
        let answer = answer.into_document()?;
        let size = |frame: Rect| (frame.width(), frame.height());
        let frame = answer
            .frame()
            .unwrap_or(Rect::of_cell(self.frame.top_left()));
        let is_window = match self.is_placed {
            true => frame == self.frame,
            false => size(frame) == size(self.frame),
        };
        // `[]` is a board with no rows, and also a list with no cells.
        let is_list =
            (is_placed && !(has_size && is_window)) || (size(frame) == (0, 0) && !is_window);
        if !is_list {
            let right = self.run_with(generations, None, poll)?.try_board(0)?;
            return Ok(answer.to_board()?.mistakes(&right));
        }

        let (given, right) = (answer.pattern(), self.cells_after(generations, poll)?);
        let (missing, extra) = (right.difference(given)?, given.difference(&right)?);
        let wrong = (missing.cells().map(|cell| (cell, "alive")))
            .chain(extra.cells().map(|cell| (cell, "dead")))
            .map(|(cell, state)| format!("({}, {}) should be {state}", cell.x, cell.y));
        let hint = match given.turned("swap-xy")?.same_cells(&right) {
            true => {
                ". With the two numbers of each pair swapped it is right: here a cell is (column, row)"
            }
            false => "",
        };
        Ok(listed(wrong, missing.population() + extra.population()).map(|list| list + hint))
    }

    /// The live cells `generations` later. Under infinite edges that includes those that have left
    /// the board, unless the background may be alive.
    fn cells_after(
        &self,
        generations: u64,
        poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Pattern> {
        if self.edges != Some(Edges::Infinite) || self.has_true_b0() {
            let later = self.run_with(generations, None, poll)?;
            return Ok(self.to_document(&later, 0, generations)?.pattern().clone());
        }
        let start = self.to_document(&self.boards, 0, 0)?;
        let parity = self.start.generation % 2;
        let mut universe = Universe::new(&start.pattern().clone().with_generation(parity))?;
        universe.set_engine(self.engine)?;
        universe.share_threads(&self.threads);
        universe.advance_with(generations, poll)?;
        Ok(universe.to_pattern())
    }
}
