//! The period of a population that grows linearly.

use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::universe::Universe;

/// A period is accepted once it has held for this many generations, and for at least its own length.
const LEAST_EVIDENCE: usize = 64;

/// A population that shrinks by this factor is not growing linearly, even with a wake whose
/// oscillators are all in phase. A replicator's does so again and again.
const COLLAPSE: i64 = 4;

/// Runs on until the population shows a period of at most `longest`.
pub(in crate::analysis) fn population_period(
    universe: &mut Universe,
    longest: u64,
    runner: &Runner,
) -> Result<Option<u64>> {
    let mut populations: Vec<i64> = Vec::new();
    let mut peak: i64 = 0;
    let mut most: usize = LEAST_EVIDENCE.min(longest as usize);
    loop {
        while populations.len() < 2 * most + most.max(LEAST_EVIDENCE) {
            let population = universe.population() as i64;
            peak = peak.max(population);
            if population < peak / COLLAPSE {
                return Ok(None);
            }
            populations.push(population);
            runner.advance(universe, 1)?;
        }
        let period = (1..=most).find(|&period| gains_repeat(&populations, period, period));
        if period.is_some() || most as u64 == longest {
            return Ok(period.map(|period| period as u64));
        }
        most = (most + most / 4).min(longest as usize);
    }
}

/// Whether the population rises over `lag` generations, and each such gain is the same again `shift`
/// generations later. The gain need not be constant: the wake may hold more and more oscillators that
/// are in phase.
pub(super) fn gains_repeat(populations: &[i64], lag: usize, shift: usize) -> bool {
    let gain = |time: usize| populations[time + lag] - populations[time];
    gain(0) > 0 && (0..populations.len() - lag - shift).all(|time| gain(time) == gain(time + shift))
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::pattern::Pattern;
    use crate::support::threads::Threads;

    #[test]
    fn a_replicator_is_soon_given_up() {
        let replicator: Pattern = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"
            .parse()
            .unwrap();
        let (threads, mut poll) = (Threads::new(1), |_| ControlFlow::Continue(()));
        let runner = Runner::new(replicator.rule, 1 << 30, &threads, 0, &mut poll);
        let mut universe = runner.resume(&replicator).unwrap();
        assert_eq!(
            population_period(&mut universe, 4096, &runner).unwrap(),
            None
        );
        // The replicator's eight copies become two at generation 96.
        assert!(universe.generation() <= 100);
    }
}
