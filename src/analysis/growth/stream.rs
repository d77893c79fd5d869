//! What a front produces: its code, and the period of a gun's streams.

use md5::{Digest, Md5};

use super::period::gains_repeat;
use super::proof::Front;
use crate::analysis::divisors::{lcm, prime_factors};
use crate::analysis::named_object::Object;
use crate::analysis::objects::cycle::Placed;
use crate::analysis::objects::shape::Shape;
use crate::geometry::Point;
use crate::support::hash::HashSet;

/// Catagolue spells out linear growth only with a shorter period than this.
const LONGEST_SPELT: usize = 4800;

impl Front {
    pub(in crate::analysis) fn object(&self) -> Object {
        Object {
            apgcode: self.code().unwrap_or_else(|| "zz_LINEAR".into()),
            period: self.period,
            displacement: self.displacement,
        }
    }

    /// Catagolue's code, a fingerprint of how the population grows: `yl{period}_{lag}_{sum}_{digest}`.
    ///
    /// Let P(t) be the population. `period` is the least p for which P(t + p) - P(t) has period p, and `lag` is the
    /// least period of that sequence. The gains P(t + lag) - P(t), their squares and their cubes are each summed over
    /// one period, as 32-bit integers. The digest is the MD5 of `{squares}#{cubes}`.
    fn code(&self) -> Option<String> {
        let joint_period = self.wake.iter().map(Placed::period).fold(self.period, lcm);
        let populations =
            self.populations_up_to(2 * LONGEST_SPELT + joint_period.min(1 << 16) as usize);
        let period = (1..LONGEST_SPELT).find(|&lag| gains_repeat(&populations, lag, lag))?;
        let lag = (1..=period).find(|&shift| gains_repeat(&populations, period, shift))?;

        let gains = (0..period).map(|time| (populations[time + lag] - populations[time]) as i32);
        let [sum, squares, cubes] = [1, 2, 3].map(|power| {
            let powers = gains.clone().map(|gain| gain.wrapping_pow(power));
            powers.fold(0, i32::wrapping_add)
        });
        let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
        Some(format!("yl{period}_{lag}_{sum}_{digest:032x}"))
    }

    /// The populations of the front and all that it makes, in each of the first `generations`.
    fn populations_up_to(&self, generations: usize) -> Vec<i64> {
        let mut populations = self.populations.clone();
        // After one more period, the pattern is a copy of its earlier self plus the wake of the first period.
        for time in 0..generations.saturating_sub(populations.len()) {
            let phases = self
                .wake
                .iter()
                .map(|object| object.cells(time as i64).len());
            populations.push(populations[time] + phases.sum::<usize>() as i64);
        }
        populations
    }

    /// For a gun, the least time after which its streams look the same.
    pub(in crate::analysis) fn stream_period(&self) -> u64 {
        let period = self.period as i64;
        let timetable = |delay: i64| -> HashSet<(Shape, Point, i64)> {
            let entry =
                |(shape, place, time)| (shape, place, i64::rem_euclid(time + delay, period));
            self.wake.iter().map(departure).map(entry).collect()
        };
        let mut least = self.period;
        for prime in prime_factors(self.period) {
            while least.is_multiple_of(prime) && timetable((least / prime) as i64) == timetable(0) {
                least /= prime;
            }
        }
        least
    }
}

/// A reference point on a ship's journey, chosen alike for all ships of one kind on one lane: the
/// phase whose shape sorts first, its place when nearest to the origin, and the time when the ship is
/// there.
fn departure(ship: &Placed) -> (Shape, Point, i64) {
    let (period, (dx, dy)) = (ship.period() as i64, ship.displacement());
    let phases = (0..period).map(|time| (Shape::of(ship.cells(time)), time));
    let ((shape, corner), time) = phases.min().unwrap_or_default();
    let rounds = match dx {
        0 => corner.y.checked_div_euclid(dy).unwrap_or(0),
        _ => corner.x.div_euclid(dx),
    };
    (
        shape,
        corner.offset(-dx * rounds, -dy * rounds),
        time - period * rounds,
    )
}
