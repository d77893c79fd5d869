//! Finds that the whole state comes back, and its least period.
//!
//! The rule is deterministic and the same everywhere. So a state that is seen again, cell for cell
//! and in any place, will come back in the same way for ever.

use super::divisors::prime_factors;
use super::runner::Runner;
use crate::error::Result;
use crate::support::cycle::CycleFinder;
use crate::universe::Universe;
use crate::universe::repeats::{FreeAxes, State};

/// A state that comes back.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub(super) period: u64,
    pub(super) displacement: (i64, i64),
}

/// The axes along which a state may move and still count as the same: both, but none on a grid.
fn free_axes(universe: &Universe) -> FreeAxes {
    [universe.rule().grid.is_none(); 2]
}

impl Repeat {
    /// Runs `universe` for `period`, to see whether it is the same again.
    pub(super) fn after(
        period: u64,
        universe: &mut Universe,
        runner: &Runner,
    ) -> Result<Option<Self>> {
        let (population, before) = (universe.population(), universe.state(free_axes(universe)));
        runner.advance(universe, period)?;
        if universe.population() != population {
            return Ok(None);
        }
        let after = universe.state(free_axes(universe));
        Ok((before == after).then(|| Self::between(&before, &after, period)))
    }

    fn between(before: &State, after: &State, period: u64) -> Self {
        Self {
            period,
            displacement: before.shift_to(after),
        }
    }

    /// Reduces this repeat to its least period, which divides any other. `universe` must be in the cycle.
    pub(super) fn shortest(mut self, universe: &mut Universe, runner: &Runner) -> Result<Self> {
        for prime in prime_factors(self.period) {
            while self.period.is_multiple_of(prime)
                && let Some(shorter) = Self::after(self.period / prime, universe, runner)?
            {
                self = shorter;
            }
        }
        Ok(self)
    }
}

/// Runs `universe` to generation `end`, and watches it with a [`CycleFinder`]. It stops early at a
/// state that has come back or has over `most_cells`, and runs past `end` to check a suspected
/// repeat.
pub(super) fn find(
    universe: &mut Universe,
    end: u64,
    baby_steps: u64,
    most_cells: u128,
    runner: &Runner,
) -> Result<Option<Repeat>> {
    let mut finder = CycleFinder::new(universe.generation(), baby_steps);
    while universe.generation() == finder.due() && universe.population() <= most_cells {
        if let Some(cycle) = universe.show_to(&mut finder, free_axes(universe)) {
            let now = universe.state(free_axes(universe));
            let repeat = Repeat::between(&cycle.first, &now, cycle.generations);
            return repeat.shortest(universe, runner).map(Some);
        }
        let next = match finder.has_suspicion() {
            true => finder.due(),
            false => finder.due().min(end),
        };
        runner.advance(universe, next.saturating_sub(universe.generation()))?;
        runner.reach(universe);
    }
    Ok(None)
}
