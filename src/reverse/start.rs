//! What a search for a start has come to.

use std::fmt;

use crate::board::{Board, Stack};
use crate::error::Result;
use crate::pattern::Pattern;

/// Whether a start was found, and if not, what is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reversal {
    /// Running it forward gives the target.
    Found,
    /// Proved: there is no start on this board, or within the margin that was given.
    None,
    /// Proved on the plane: the target has no parent, however large.
    GardenOfEden,
    /// The effort is spent.
    Undecided,
    /// The caller has stopped the search.
    Stopped,
}

/// Prints as `found`, `none`, `garden-of-eden`, or for the other two `undecided`.
impl fmt::Display for Reversal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Found => "found",
            Self::None => "none",
            Self::GardenOfEden => "garden-of-eden",
            Self::Undecided | Self::Stopped => "undecided",
        })
    }
}

/// The result of [`Reverser::run`](crate::Reverser::run) for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    pub(super) result: Reversal,
    pub(super) pattern: Option<Pattern>,
    pub(super) board: Option<Board>,
}

impl Start {
    pub(super) fn without(result: Reversal) -> Self {
        Self {
            result,
            pattern: None,
            board: None,
        }
    }

    /// Whether a start was found, and if not, what is proved.
    pub fn result(&self) -> Reversal {
        self.result
    }

    /// The start, if it was found. If the target was a board, the start lies on a bounded grid of the board's size.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.pattern.as_ref()
    }

    /// The start as a board, if the target was a board.
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// The boards of `starts` in the shape of `targets`, with a dead board wherever there is none.
    ///
    /// # Errors
    ///
    /// If the starts differ from the targets in number or size.
    pub fn stack(starts: &[Self], targets: &Stack) -> Result<Stack> {
        let dead = Board::new(targets.width(), targets.height())?;
        let mut cells: Vec<u8> = Vec::new();
        (starts.iter()).for_each(|start| cells.extend(start.board().unwrap_or(&dead).as_bytes()));
        Stack::from_bytes(targets.shape(), &cells)
    }
}
