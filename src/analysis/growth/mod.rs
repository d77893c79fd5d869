//! Guns, puffers and rakes.
//!
//! All three are a *front* that comes back after its period, with some new objects beside it: its
//! *wake*. A gun's front stays in place. `period` finds the period of the population, `cores` guesses
//! which cells are the fronts, and `proof` decides. `stream` describes what a front produces. Growth
//! by a `replicator` is only noticed.

mod cores;
mod period;
mod proof;
pub(super) mod replicator;
mod stream;

pub(super) use period::population_period;
pub(super) use proof::Front;

use super::context::Context;
use super::objects::cycle::Placed;
use super::separate::{Effort, Separation};
use crate::error::Result;
use crate::universe::Universe;
use cores::Motion;

/// The effort for splitting the current generation into objects. Cells that are not recognised as objects are taken
/// to be part of a front.
const QUICK: Effort = Effort {
    longest_period: 128,
    work: 1 << 25,
};

/// A front's period may be a multiple of the population's: the front may come back mirrored halfway,
/// or send several ships at even intervals. So up to `MOST_MULTIPLES` multiples are examined, and the
/// proof is tried on at most `MOST_TRIES` of them.
const MOST_MULTIPLES: u64 = 16;
const MOST_TRIES: usize = 2;

/// A state that is fronts and their wakes, and other objects that none of them will ever disturb.
pub(super) struct Growing {
    pub(super) fronts: Vec<Front>,
    pub(super) bystanders: Vec<Placed>,
}

/// Tries to prove that `now` is [`Growing`], with fronts whose period is at most `longest_period`.
pub(super) fn prove(
    now: &Universe,
    population_period: u64,
    longest_period: u64,
    context: &mut Context,
) -> Result<Option<Growing>> {
    let state = Separation::of(now, QUICK, context)?;
    let (mut later, mut tries): (Universe, usize) = (now.clone(), 0);
    for period in (1..=MOST_MULTIPLES).map(|multiple| multiple * population_period) {
        if period > longest_period || tries == MOST_TRIES {
            break;
        }
        context.runner.advance(&mut later, population_period)?;
        let Some(motion) = Motion::find(&state, &later, period, context.runner)? else {
            continue;
        };
        tries += 1;
        for guess in motion.guesses() {
            if let Some(fronts) = proof::prove(&guess.cores, &guess.others, period, context)? {
                let mut bystanders = guess.others;
                bystanders.retain(|object| !motion.is_in_a_wake(object));
                return Ok(Some(Growing { fronts, bystanders }));
            }
        }
    }
    Ok(None)
}
