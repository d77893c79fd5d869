//! Where somebody's answer differs from the right one.

use super::Board;

/// The most cells that are named.
pub(crate) const NAMED_CELLS: usize = 8;

impl Board {
    /// Says in words how this board differs from the `right` one, if it does.
    ///
    /// ```
    /// use lifeplane::Board;
    ///
    /// let right = Board::from_rows(&[[1, 1], [1, 0]])?.next_generation();
    /// let mistakes = Board::from_rows(&[[1, 0], [1, 1]])?.mistakes(&right);
    /// assert_eq!(mistakes.as_deref(), Some("board[0][1] should be 1, not 0"));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn mistakes(&self, right: &Self) -> Option<String> {
        other_size(self, right).or_else(|| {
            let mut wrong = self.wrong_cells(right).map(|(what, ..)| what);
            let mut parts: Vec<String> = wrong.by_ref().take(NAMED_CELLS).collect();
            let more = wrong.count();
            parts.extend((more > 0).then(|| format!("and {more} more")));
            (!parts.is_empty()).then(|| parts.join("; "))
        })
    }

    /// What is wrong with each cell that differs from a board of the same size, and its x and y.
    pub(crate) fn wrong_cells(
        &self,
        right: &Self,
    ) -> impl Iterator<Item = (String, usize, usize)> + Clone {
        let cells = std::iter::zip(self.as_bytes(), right.as_bytes()).enumerate();
        let wrong = cells.filter(|(_, (given, right))| given != right);
        wrong.map(|(index, (given, should))| {
            let (y, x) = (index / right.width(), index % right.width());
            (
                format!("board[{y}][{x}] should be {should}, not {given}"),
                x,
                y,
            )
        })
    }
}

/// A message that gives both sizes, if the boards differ in size.
pub(crate) fn other_size(given: &Board, right: &Board) -> Option<String> {
    let size = |board: &Board| (board.height(), board.width());
    let words = |(height, width)| format!("{height} rows of {width} cells");
    let (given, right) = (size(given), size(right));
    (given != right).then(|| {
        format!(
            "it has {}, and the board has {}",
            words(given),
            words(right)
        )
    })
}
