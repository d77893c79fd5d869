//! The period of a population that grows linearly.

use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::universe::Universe;

/// A period must hold for this many generations at least, and for as many as it has.
const LEAST_EVIDENCE: usize = 64;

/// Runs on until the population shows a period of at most `longest`.
pub(in crate::analysis) fn beat(
    mut universe: Universe,
    longest: u64,
    runner: &Runner,
) -> Result<Option<u64>> {
    let mut populations: Vec<i64> = Vec::new();
    let mut most: usize = LEAST_EVIDENCE.min(longest as usize);
    loop {
        while populations.len() < 2 * most + most.max(LEAST_EVIDENCE) {
            populations.push(universe.population() as i64);
            runner.advance(&mut universe, 1)?;
        }
        let period = (1..=most).find(|&period| gains_repeat(&populations, period, period));
        if period.is_some() || most as u64 == longest {
            return Ok(period.map(|period| period as u64));
        }
        most = (most + most / 4).min(longest as usize);
    }
}

/// Whether the gain over `lag` generations is a gain, and is the same `shift` generations later.
/// It need not be constant: the wake may hold more and more oscillators that beat in step.
pub(super) fn gains_repeat(populations: &[i64], lag: usize, shift: usize) -> bool {
    let gain = |time: usize| populations[time + lag] - populations[time];
    gain(0) > 0 && (0..populations.len() - lag - shift).all(|time| gain(time) == gain(time + shift))
}
