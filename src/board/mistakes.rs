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
        let wrong = cells.filter(|(_, (given, right))| given != right);
        let describe = |(index, (given, should)): (usize, (&u8, &u8))| {
            let (y, x) = (index / right.width(), index % right.width());
            format!("board[{y}][{x}] should be {should}, not {given}")
        };
        listed(wrong.clone().map(describe), wrong.count() as u128)
    }
}

/// The first few of so many mistakes, if there are any.
pub(crate) fn listed(mistakes: impl Iterator<Item = String>, count: u128) -> Option<String> {
    let mut parts: Vec<String> = mistakes.take(NAMED_CELLS).collect();
    if count > NAMED_CELLS as u128 {
        parts.push(format!("and {} more", count - NAMED_CELLS as u128));
    }
    (count > 0).then(|| parts.join("; "))
}
