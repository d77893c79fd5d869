//! A box that moves at a steady pace, and when it is near another.

use std::ops::Range;

use crate::analysis::divisors::gcd;
use crate::analysis::objects::groups::REACH;
use crate::geometry::Rect;

/// No time further from the present than this is looked at.
pub(in crate::analysis) const HORIZON: i64 = 1 << 56;

/// `dx` and `dy` in `time` generations, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::analysis) struct Velocity {
    dx: i64,
    dy: i64,
    time: i64,
}

impl Velocity {
    pub(in crate::analysis) const STILL: Self = Self {
        dx: 0,
        dy: 0,
        time: 1,
    };

    pub(in crate::analysis) fn new((dx, dy): (i64, i64), period: u64) -> Self {
        let common = gcd(gcd(dx.unsigned_abs(), dy.unsigned_abs()), period) as i64;
        Self {
            dx: dx / common,
            dy: dy / common,
            time: period as i64 / common,
        }
    }

    /// The velocity relative to `other`, not in lowest terms.
    fn minus(self, other: Self) -> Self {
        Self {
            dx: self.dx * other.time - other.dx * self.time,
            dy: self.dy * other.time - other.dy * self.time,
            time: self.time * other.time,
        }
    }

    /// The direction of this velocity relative to `other`.
    pub(super) fn heading_from(self, other: Self) -> (i64, i64) {
        let relative = self.minus(other);
        (relative.dx, relative.dy)
    }

    /// The generations needed at this velocity to gain one column or row on `other`, rounded up.
    pub(in crate::analysis) fn pace_from(self, other: Self) -> u64 {
        let Self { dx, dy, time } = self.minus(other);
        (time as u64).div_ceil(dx.unsigned_abs().max(dy.unsigned_abs()).max(1))
    }

    /// How far it goes in `time`, rounded down.
    pub(in crate::analysis) fn distance(self, time: i64) -> (i64, i64) {
        let along = |step: i64| (i128::from(step) * i128::from(time)).div_euclid(self.time.into());
        (along(self.dx) as i64, along(self.dy) as i64)
    }

    /// The cells that `area` touches when it has moved for `time`.
    fn carry(self, area: Rect, time: i64) -> Rect {
        let ((least_x, least_y), (back_x, back_y)) = (self.distance(time), self.distance(-time));
        (area.offset(least_x, least_y)).hull(area.offset(-back_x, -back_y))
    }
}

/// A moving box that contains an object at all times. It is `hull` at time 0, and moves smoothly, by
/// fractions of a cell.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Path {
    pub(in crate::analysis) hull: Rect,
    pub(in crate::analysis) velocity: Velocity,
}

impl Path {
    /// The path that holds each of `boxes` in turn, from time 0 on.
    pub(in crate::analysis) fn through(boxes: &[Rect], velocity: Velocity) -> Self {
        let carried_back = (0..)
            .zip(boxes)
            .map(|(time, &at)| velocity.carry(at, -time));
        let hull = carried_back.reduce(Rect::hull);
        Self {
            hull: hull.unwrap_or(Rect::ONE_CELL),
            velocity,
        }
    }

    pub(in crate::analysis) fn still(hull: Rect) -> Self {
        Self {
            hull,
            velocity: Velocity::STILL,
        }
    }

    pub(in crate::analysis) fn moved(self, dx: i64, dy: i64) -> Self {
        Self {
            hull: self.hull.offset(dx, dy),
            ..self
        }
    }

    pub(in crate::analysis) fn at(self, time: i64) -> Rect {
        self.velocity.carry(self.hull, time)
    }

    /// The part of `times` in which the two paths may be within reach of each other, if there is any. An end of
    /// `i64::MAX` means for ever, and a start too late for an `i64` is reported as `i64::MAX - 1`.
    pub(in crate::analysis) fn near(self, other: Self, times: &Range<i64>) -> Option<Range<i64>> {
        let (a, b, relative) = (self.hull, other.hull, self.velocity.minus(other.velocity));
        // The boxes are near while each side of one has come within reach of the facing side of the other.
        let sides = [
            (relative.dx, a.right, b.left),
            (-relative.dx, b.right, a.left),
            (relative.dy, a.bottom, b.top),
            (-relative.dy, b.bottom, a.top),
        ];
        let (mut start, mut end): (i128, i128) = match times.end {
            i64::MAX => (times.start.into(), i128::MAX),
            end => (times.start.into(), end.into()),
        };
        for (closing, from, to) in sides {
            // This side is within reach while `closing * time >= gap`.
            let gap = i128::from(to) - i128::from(from - 1 + REACH);
            let (gap, closing) = (gap * i128::from(relative.time), i128::from(closing));
            match closing {
                0 if gap > 0 => return None,
                0 => {}
                1.. => start = start.max(-(-gap).div_euclid(closing)),
                _ => end = end.min((-gap).div_euclid(-closing) + 1),
            }
        }
        let last = i128::from(i64::MAX);
        (start < end).then(|| start.min(last - 1) as i64..end.min(last) as i64)
    }
}
