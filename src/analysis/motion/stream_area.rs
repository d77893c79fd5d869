//! A *stream area* is everywhere that a stream of objects will ever be.
//!
//! A source that moves at one velocity sends out objects that move at another. Each object has gone part of the way
//! with the source and the rest alone. So at any time the stream lies between two copies of the starting box: one moved
//! at the source's velocity, and one at the objects'.

use super::path::{Path, Velocity};
use crate::analysis::objects::groups::REACH;
use crate::geometry::{Point, Rect};

type Direction = (i64, i64);

#[derive(Clone, Copy)]
pub(in crate::analysis) struct StreamArea {
    start: Rect,
    /// A second box around the same cells, in the diagonal coordinates of [`slant`], which fits the
    /// lane of a diagonal ship exactly. It is relative to the top-left of `start`.
    slanted: Option<Rect>,
    velocities: [Velocity; 2],
}

/// A single moving box is a stream whose objects have the velocity of their source.
impl From<Path> for StreamArea {
    fn from(path: Path) -> Self {
        Self {
            start: path.hull,
            slanted: None,
            velocities: [path.velocity; 2],
        }
    }
}

impl StreamArea {
    /// Records that the starting cells also lie within `slanted`, a box in the coordinates of [`slant`].
    pub(in crate::analysis) fn narrowed(self, slanted: Rect) -> Self {
        let Point { x, y } = slant(self.start.top_left());
        Self {
            slanted: Some(slanted.offset(-x, -y)),
            ..self
        }
    }

    pub(in crate::analysis) fn moved(self, dx: i64, dy: i64) -> Self {
        Self {
            start: self.start.offset(dx, dy),
            ..self
        }
    }

    /// The area of the whole stream, given that of the one object that leaves `source` at time 0.
    pub(in crate::analysis) fn sent_by(self, source: Velocity) -> Self {
        Self {
            velocities: [self.velocities[0], source],
            ..self
        }
    }

    /// Whether the two areas stay out of each other's reach from time 0 on. They do if, in some direction, `self`
    /// starts wholly ahead of `other`, and its slowest part goes as fast as the fastest part of `other`. It is enough
    /// to try the axes, and the directions at right angles to a difference of two velocities.
    pub(in crate::analysis) fn keeps_off(&self, other: &Self) -> bool {
        let ([a, b], [c, d]) = (self.velocities, other.velocities);
        let headings = [(a, c), (a, d), (b, c), (b, d)].map(|(own, its)| own.heading_from(its));
        let across = headings.map(|(x, y)| (y, -x));
        let lines = [(1, 0), (0, 1)].into_iter().chain(across);
        let mut directions = lines.flat_map(|(x, y)| [(x, y), (-x, -y)]);
        directions.any(|direction @ (x, y)| {
            let reach = dot((REACH, REACH), (x.abs(), y.abs()));
            -self.extent((-x, -y)) > other.extent(direction) + reach
                && headings.iter().all(|&heading| dot(heading, direction) >= 0)
        })
    }

    /// How far the starting box reaches in a direction.
    fn extent(&self, (x, y): Direction) -> i128 {
        match self.slanted.filter(|_| x.abs() == y.abs()) {
            Some(slanted) => {
                dot(self.start.top_left().into(), (x, y))
                    + extent(slanted, ((x + y) / 2, (x - y) / 2))
            }
            None => extent(self.start, (x, y)),
        }
    }
}

/// A cell's place along the two diagonals.
pub(in crate::analysis) fn slant(Point { x, y }: Point) -> Point {
    (x + y, x - y).into()
}

fn extent(area: Rect, direction @ (x, y): Direction) -> i128 {
    let foremost = (
        if x > 0 { area.right - 1 } else { area.left },
        if y > 0 { area.bottom - 1 } else { area.top },
    );
    dot(foremost, direction)
}

fn dot((x, y): (i64, i64), (u, v): Direction) -> i128 {
    i128::from(x) * i128::from(u) + i128::from(y) * i128::from(v)
}
