//! History and Super files, which have more than two states.

use crate::error::{Error, Result};

/// The cell states that a file under a rule may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    History,
    Super,
    /// lifelib's numbering: the lowest bit is the cell, and the others are marks.
    Layers,
    /// The rule was not understood, so only 0 and 1 have a sure meaning.
    Unknown,
}

impl States {
    /// Fails unless `state` is valid under this kind of rule. Odd states are alive and even states are dead.
    pub(crate) fn check(self, state: u32) -> Result<()> {
        match (self, state) {
            (_, 0..=1) | (Self::History, ..=6) | (Self::Super, ..=25) | (Self::Layers, _) => Ok(()),
            _ => Err(Error::invalid(format!(
                "the rule has no cell state {state}"
            ))),
        }
    }

    /// Whether a cell in this state kills its neighbours, and so is more than a mark.
    pub(crate) fn kills(self, state: u32) -> bool {
        matches!((self, state), (Self::History | Self::Super, 6))
    }
}
