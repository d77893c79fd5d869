//! Notices that a run has come back to an earlier state, by Brent's method.

/// Keeps one earlier state, and replaces it after twice as many looks each time. Any cycle is so
/// found within a few times the looks that it takes to reach it and go round.
pub(crate) struct CycleFinder<State> {
    mark: Option<(u64, State)>,
    looks: u64,
}

impl<State> CycleFinder<State> {
    pub(crate) fn new() -> Self {
        Self {
            mark: None,
            looks: 0,
        }
    }

    /// Looks at the state of `generation`. If it has come back, returns a multiple of its period.
    pub(crate) fn look(
        &mut self,
        generation: u64,
        is_same: impl FnOnce(&State) -> bool,
        copy: impl FnOnce() -> State,
    ) -> Option<u64> {
        if let Some((then, state)) = &self.mark
            && is_same(state)
        {
            return Some(generation - then);
        }
        self.looks += 1;
        if self.looks > 1 && self.looks.is_power_of_two() {
            self.mark = Some((generation, copy()));
        }
        None
    }
}
