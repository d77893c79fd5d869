//! How long work tells its caller how far it has come, and is asked to stop.

use std::ops::ControlFlow;

use super::engine_choice::Engine;

/// Is told how far a run has come, and may stop it.
pub(crate) type Poll<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// How far a run has come. See [`Universe::advance_with`](crate::Universe::advance_with).
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) generation: u64,
    pub(crate) target: u64,
    pub(crate) engine: Engine,
}

impl Progress {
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
