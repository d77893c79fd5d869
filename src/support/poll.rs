//! How long work tells its caller how far it has come, and is asked to stop.

use std::ops::ControlFlow;

use super::engine_name::Engine;
use crate::error::{Error, ErrorKind, Result};

/// The one callback of the library. It is told how far a run has come, and breaks to stop it.
pub(crate) type Poll<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// How far a run has come. See [`Universe::advance_with`](crate::Universe::advance_with).
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) generation: u64,
    pub(crate) target: u64,
    pub(crate) engine: Engine,
}

impl Progress {
    /// For work that counts no generations.
    pub(crate) const UNKNOWN: Self = Self::of(0, 0);

    /// For work on no engine in particular.
    pub(crate) const fn of(generation: u64, target: u64) -> Self {
        Self {
            generation,
            target,
            engine: Engine::Auto,
        }
    }

    /// Passes this progress to `poll`, and fails with [`ErrorKind::Cancelled`] if `poll` breaks.
    pub(crate) fn report(self, poll: Poll) -> Result<()> {
        match poll(self) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::new(ErrorKind::Cancelled, "the run was stopped")),
        }
    }

    /// The generation reached.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The generation at which the run ends.
    pub fn target(&self) -> u64 {
        self.target
    }

    /// The engine at work.
    pub fn engine(&self) -> Engine {
        self.engine
    }
}
