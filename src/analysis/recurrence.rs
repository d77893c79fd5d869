//! How a pattern comes back as a whole, seen from a viewpoint that moves with it. Looping animations use this.

use super::divisors::lcm;
use super::growth::Growing;
use super::motion::path::Velocity;
use crate::geometry::Rect;

/// A picture shows each stream for a quarter of the width of its front, and for at least this many cells.
const SHORTEST_STREAM: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recurrence {
    pub(crate) period: u64,
    pub(crate) shift: (i64, i64),
    /// For a growing pattern, the box around its fronts and the start of their streams, moved back to the first
    /// generation.
    pub(crate) area: Option<Rect>,
    /// The most generations that anything made by a front takes to get one cell further from it.
    pace: u64,
}

impl Recurrence {
    pub(super) fn of_cycle(period: u64, shift: (i64, i64)) -> Self {
        Self {
            period,
            shift,
            area: None,
            pace: 0,
        }
    }

    /// `velocity` is that of all fronts, which were found after `age` generations.
    pub(super) fn of_growth(growing: &Growing, velocity: Velocity, age: u64) -> Self {
        let (mut period, mut pace, mut boxes): (u64, u64, Vec<Rect>) = (1, 0, Vec::new());
        for front in &growing.fronts {
            let length = (front.hull.width().max(front.hull.height()) / 4).max(SHORTEST_STREAM);
            period = lcm(period, front.period);
            boxes.push(front.hull);
            for made in &front.wake {
                let own_pace = made.velocity().pace_from(velocity);
                let time = (length * own_pace) as i64;
                let (dx, dy) = velocity.distance(front.period as i64 + time);
                boxes.push(made.path().at(time).offset(-dx, -dy));
                pace = pace.max(own_pace);
            }
        }
        for companion in (growing.bystanders.iter()).filter(|it| it.velocity() == velocity) {
            period = lcm(period, companion.period());
            boxes.push(companion.path().hull);
        }
        let (dx, dy) = velocity.distance(age as i64);
        let rounding = i64::from(velocity != Velocity::STILL);
        let area = boxes.into_iter().reduce(Rect::hull);
        Self {
            period,
            shift: velocity.distance(period as i64),
            area: area.map(|area| area.offset(-dx, -dy).grown(rounding)),
            pace,
        }
    }

    /// The generations in which the streams get from the fronts to the far side of `window`.
    pub(crate) fn time_to_fill(&self, window: Rect) -> u64 {
        let all = window.hull(self.area.unwrap_or(window));
        all.width().max(all.height()).saturating_mul(self.pace)
    }
}
