//! History and Super files, which have more than two states.

use crate::error::{Error, ErrorKind, Result};

/// The cell states that a file under a rule may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    History,
    Super,
    /// The rule was not understood, so only 0 and 1 have a sure meaning.
    Unknown,
}

impl States {
    /// Odd states are alive and even ones dead.
    pub(crate) fn is_alive(self, state: u32) -> Result<bool> {
        match (self, state) {
            (Self::History | Self::Super, 6) => Err(Error::new(
                ErrorKind::Unsupported,
                "state 6 (F) of a History or Super rule kills its neighbours and has no two-state equal",
            )),
            (_, 0..=1) | (Self::History, ..=5) | (Self::Super, ..=25) => Ok(state % 2 == 1),
            _ => Err(Error::invalid(format!(
                "the rule has no cell state {state}"
            ))),
        }
    }
}
