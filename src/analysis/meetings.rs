//! Whether objects that each run alone would ever disturb one another.
//!
//! Hulls move in straight lines, so the times at which two are near is a range that can be solved
//! for. Within it the cells are checked generation by generation: passing close is not yet meeting.

use std::ops::Range;

use super::cycle::Placed;
use super::lcm;
use crate::geometry::{Point, Rect};
use crate::hash::{HashMap, HashSet};
use crate::rule::table::{Neighbourhood, Table, bit_at};

/// Cells further apart than this share no neighbour.
pub(super) const REACH: i64 = 2;

/// Objects that stay near for longer, or come near later than [`HORIZON`], are taken to meet.
const LONGEST_CHECK: i64 = 1 << 20;
const HORIZON: i64 = 1 << 56;

pub(super) struct Meetings<'a> {
    objects: &'a [Placed],
    table: Table,
    /// For each object, the others that are ever near it.
    near: Vec<Vec<usize>>,
    /// Pairs with one velocity, which are near for ever.
    companions: Vec<[usize; 2]>,
    /// Other pairs, and when they are near.
    passes: Vec<([usize; 2], Range<i64>)>,
}

impl<'a> Meetings<'a> {
    pub(super) fn new(objects: &'a [Placed], table: Table) -> Self {
        let mut fleets: HashMap<[i64; 3], Vec<usize>> = HashMap::default();
        for (index, object) in objects.iter().enumerate() {
            fleets.entry(object.velocity()).or_default().push(index);
        }
        let fleets: Vec<([i64; 3], Vec<usize>)> = fleets.into_iter().collect();
        let hulls: Vec<Rect> = objects.iter().map(Placed::hull).collect();

        let (mut companions, mut passes) = (Vec::new(), Vec::new());
        for (index, (velocity, fleet)) in fleets.iter().enumerate() {
            companions.extend(near_pairs(fleet, &hulls));
            for (other_velocity, others) in &fleets[..index] {
                for (&a, &b) in fleet
                    .iter()
                    .flat_map(|a| others.iter().map(move |b| (a, b)))
                {
                    passes.extend(
                        near_times((hulls[a], *velocity), (hulls[b], *other_velocity))
                            .map(|times| ([a, b], times)),
                    );
                }
            }
        }
        let mut near: Vec<Vec<usize>> = vec![Vec::new(); objects.len()];
        for &[a, b] in companions.iter().chain(passes.iter().map(|(pair, _)| pair)) {
            near[a].push(b);
            near[b].push(a);
        }
        Self {
            objects,
            table,
            near,
            companions,
            passes,
        }
    }

    /// Whether it is certain that no objects meet from time 0 on.
    pub(super) fn never_again(&self) -> bool {
        let stays_apart = |pair: [usize; 2], times: Range<i64>| {
            times.is_empty()
                || (times.end < HORIZON
                    && times.end - times.start <= LONGEST_CHECK
                    && !times.into_iter().any(|time| self.meet(pair, time)))
        };
        let joint_period = |[a, _]: [usize; 2]| {
            let fleet = self.near[a].iter().chain([&a]).map(|&i| &self.objects[i]);
            let fleet = fleet.filter(|other| other.velocity() == self.objects[a].velocity());
            fleet
                .map(|object| object.cycle.period() as u64)
                .fold(1, lcm)
                .min(HORIZON as u64) as i64
        };
        self.passes
            .iter()
            .all(|(pair, times)| stays_apart(*pair, times.start.max(0)..times.end))
            && self
                .companions
                .iter()
                .all(|&pair| stays_apart(pair, 0..joint_period(pair)))
    }

    /// The last time from `since` to before 0 at which objects would have met.
    pub(super) fn last_since(&self, since: i64) -> Option<i64> {
        self.passes.iter().fold(None, |last, (pair, times)| {
            let earliest = last.map_or(since, |last| last + 1).max(times.start);
            (earliest..times.end.min(0))
                .rev()
                .find(|&time| self.meet(*pair, time))
                .or(last)
        })
    }

    /// Whether the two overlap at `time`, or a cell that both reach does otherwise than it would
    /// with each object alone.
    fn meet(&self, [a, b]: [usize; 2], time: i64) -> bool {
        let blocks = |index: usize| {
            let mut blocks: HashMap<Point, Neighbourhood> = HashMap::default();
            for cell in self.objects[index].cells(time) {
                for (dx, dy) in (0..9).map(|n| (n % 3 - 1, n / 3 - 1)) {
                    *blocks.entry(cell.offset(dx, dy)).or_default() |= bit_at(-dx, -dy);
                }
            }
            blocks
        };
        let (ours, theirs) = (blocks(a), blocks(b));
        let shared: Vec<&Point> = ours
            .keys()
            .filter(|place| theirs.contains_key(*place))
            .collect();
        if shared.is_empty() {
            return false;
        }
        let all: Vec<_> = self.near[a]
            .iter()
            .chain([&a])
            .map(|&index| blocks(index))
            .collect();
        shared.into_iter().any(|place| {
            let parts = || all.iter().filter_map(|blocks| blocks.get(place).copied());
            let together = parts().fold(0, |block, part| block | part);
            let overlap =
                parts().map(Neighbourhood::count_ones).sum::<u32>() > together.count_ones();
            overlap || self.table.lives(together) != parts().any(|part| self.table.lives(part))
        })
    }
}

/// The pairs of `members` whose hulls are within reach, found by the squares that they cover.
fn near_pairs(members: &[usize], hulls: &[Rect]) -> HashSet<[usize; 2]> {
    const LEVEL: u32 = 5;
    let mut squares: HashMap<Point, Vec<usize>> = HashMap::default();
    let mut pairs: HashSet<[usize; 2]> = HashSet::default();
    for &member in members {
        let hull = hulls[member];
        let (first, last) = (
            hull.top_left().coarse(LEVEL),
            Point::new(hull.right + REACH, hull.bottom + REACH).coarse(LEVEL),
        );
        for square in
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Point::new(x, y)))
        {
            let others = squares.entry(square).or_default();
            let is_near = |&&other: &&usize| {
                near_times((hull, [0, 0, 1]), (hulls[other], [0, 0, 1])).is_some()
            };
            pairs.extend(others.iter().filter(is_near).map(|&other| [member, other]));
            others.push(member);
        }
    }
    pairs
}

/// When two hulls with these velocities are within reach, cut off at the horizon.
fn near_times(
    (a, [ax, ay, a_period]): (Rect, [i64; 3]),
    (b, [bx, by, b_period]): (Rect, [i64; 3]),
) -> Option<Range<i64>> {
    let scale = i128::from(a_period * b_period);
    let gap = |from: i64, to: i64| (i128::from(to) - i128::from(from) - i128::from(REACH)) * scale;
    let (vx, vy) = (ax * b_period - bx * a_period, ay * b_period - by * a_period);
    // Each side of `a` is within reach while `closing * time` exceeds its gap.
    let sides = [
        (vx, gap(a.right, b.left)),
        (-vx, gap(b.right, a.left)),
        (vy, gap(a.bottom, b.top)),
        (-vy, gap(b.bottom, a.top)),
    ];
    let (mut start, mut end): (i128, i128) = (i128::MIN, i128::MAX);
    for (closing, gap) in sides {
        match i128::from(closing) {
            0 if gap >= 0 => return None,
            0 => {}
            closing @ 1.. => start = start.max(gap.div_euclid(closing)),
            closing => end = end.min((-gap).div_euclid(-closing) + 1),
        }
    }
    let horizon = i128::from(HORIZON);
    (start < end)
        .then(|| start.clamp(-horizon, horizon - 1) as i64..end.clamp(-horizon, horizon) as i64)
}
