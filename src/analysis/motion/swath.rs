//! A *swath* is everywhere that a stream of objects will ever be.
//!
//! A source that moves at one velocity sends out objects that move at another. Each of them has gone
//! part of the way with the source and the rest alone, so at any time the stream lies between the
//! box carried at the one velocity and the box carried at the other.

use super::path::{Path, Velocity};
use crate::analysis::objects::groups::REACH;
use crate::geometry::Rect;

type Direction = (i64, i64);

#[derive(Clone, Copy)]
pub(in crate::analysis) struct Swath {
    start: Rect,
    velocities: [Velocity; 2],
}

/// A single object is a stream that keeps up with its source.
impl From<Path> for Swath {
    fn from(path: Path) -> Self {
        Self::of_stream(path, path.velocity)
    }
}

impl Swath {
    /// `first` is the object that leaves the source at time 0.
    pub(in crate::analysis) fn of_stream(first: Path, source: Velocity) -> Self {
        Self {
            start: first.hull,
            velocities: [first.velocity, source],
        }
    }

    /// Whether the two stay out of reach from time 0 on. They do if, in some direction, ours starts
    /// wholly ahead of the other, and its slowest part goes as fast as the other's fastest. If there
    /// is such a direction, one lies along an axis or across a difference of two velocities.
    pub(in crate::analysis) fn keeps_off(&self, other: &Self) -> bool {
        let ([a, b], [c, d]) = (self.velocities, other.velocities);
        let headings = [(a, c), (a, d), (b, c), (b, d)].map(|(own, its)| own.heading_from(its));
        let across = headings.map(|(x, y)| (y, -x));
        let lines = [(1, 0), (0, 1)].into_iter().chain(across);
        let mut directions = lines.flat_map(|(x, y)| [(x, y), (-x, -y)]);
        directions.any(|direction @ (x, y)| {
            let rear = foremost(self.start, (-x, -y));
            let front = foremost(other.start.grown(REACH), direction);
            dot(rear, direction) > dot(front, direction)
                && headings.iter().all(|&heading| dot(heading, direction) >= 0)
        })
    }
}

/// The cell of `area` that lies furthest in a direction.
fn foremost(area: Rect, (x, y): Direction) -> (i64, i64) {
    (
        if x > 0 { area.right - 1 } else { area.left },
        if y > 0 { area.bottom - 1 } else { area.top },
    )
}

fn dot((x, y): (i64, i64), (u, v): Direction) -> i128 {
    i128::from(x) * i128::from(u) + i128::from(y) * i128::from(v)
}
