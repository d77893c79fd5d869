//! An object as people know it: code, name, period and speed.

use super::divisors::gcd;
use super::names::common_name;

/// A still life, oscillator or spaceship, or the front of something that grows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub(super) apgcode: String,
    pub(super) period: u64,
    pub(super) displacement: (i64, i64),
}

impl Object {
    /// The canonical apgcode. An object too large to spell out has one such as `ov_p120`, and a
    /// front has Catagolue's code for linear growth, which begins with `yl`.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The common name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        common_name(&self.apgcode)
    }

    /// The generations after which it has its shape again.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// How far it moves right and down in each period.
    pub fn displacement(&self) -> (i64, i64) {
        self.displacement
    }

    /// The speed as people write it, such as `c/4 diagonal` or `(2,1)c/6`, if it moves.
    pub fn speed(&self) -> Option<String> {
        let (dx, dy) = self.displacement;
        let (across, down) = (dx.unsigned_abs(), dy.unsigned_abs());
        let common = gcd(gcd(across, down), self.period);
        let (long, short) = (across.max(down) / common, across.min(down) / common);
        let time = self.period / common;
        let direction = match short {
            _ if long == 0 => return None,
            0 => "orthogonal",
            _ if short == long => "diagonal",
            _ => return Some(format!("({long},{short})c/{time}")),
        };
        Some(match (long, time) {
            (1, 1) => format!("c {direction}"),
            (1, _) => format!("c/{time} {direction}"),
            _ => format!("{long}c/{time} {direction}"),
        })
    }

    /// The compass direction in which it moves, with north up, such as `south-east`.
    pub fn direction(&self) -> Option<&'static str> {
        let (dx, dy) = self.displacement;
        Some(match (dx.signum(), dy.signum()) {
            (0, 0) => return None,
            (0, -1) => "north",
            (1, -1) => "north-east",
            (1, 0) => "east",
            (1, _) => "south-east",
            (0, _) => "south",
            (_, 1) => "south-west",
            (_, 0) => "west",
            _ => "north-west",
        })
    }
}
