//! Where somebody's answer differs from the right one.

use super::Board;

/// The most cells that are named.
const NAMED_CELLS: usize = 8;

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
        let size = |board: &Self| format!("{} rows of {} cells", board.height(), board.width());
        if size(self) != size(right) {
            return Some(format!(
                "it has {}, and the board has {}",
                size(self),
                size(right)
            ));
        }
        let cells = std::iter::zip(self.as_bytes(), right.as_bytes()).enumerate();
        let mut wrong = cells.filter(|(_, (given, right))| given != right);
        let describe = |(index, (given, should)): (usize, (&u8, &u8))| {
            let (y, x) = (index / right.width(), index % right.width());
            format!("board[{y}][{x}] should be {should}, not {given}")
        };
        let mut parts: Vec<String> = wrong.by_ref().take(NAMED_CELLS).map(describe).collect();
        match wrong.count() {
            0 => {}
            more => parts.push(format!("and {more} more")),
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}
