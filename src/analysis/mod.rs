//! What a pattern becomes, and when.
//!
//! The pattern runs, and at generations that double it is asked three questions. Does the whole
//! state come back (`repeat`)? Is it objects that each run alone (`separate`) and never meet again
//! (`meetings`)? Is it a gun (`gun`)? A yes is always a proof, and bisection then finds the
//! generation from which it holds.

mod cycle;
mod gun;
mod meetings;
mod names;
mod partition;
mod repeat;
mod search;
mod separate;
mod shape;
mod verdict;

pub use verdict::{Analysis, Kind, Object, Trend};

use crate::error::{Error, ErrorKind, Result};
use crate::pattern::Pattern;

impl Pattern {
    /// Finds out what the pattern becomes within `max_generations`. It never guesses: what it
    /// cannot show, also for lack of memory, is [`Kind::Undecided`].
    ///
    /// Fails under a B0 rule on the unbounded plane, and if cells lie outside the grid or leave the plane.
    pub fn analyze(&self, max_generations: u64) -> Result<Analysis> {
        if self.rule.has_b0() && self.rule.grid.is_none() {
            let message = format!(
                "under {} the background is alive, so patterns can be analysed only on a bounded grid",
                self.rule
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        search::analyze(self, max_generations)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// `u64::MAX` if it is larger.
fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}
