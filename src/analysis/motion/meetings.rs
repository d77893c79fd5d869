//! Whether objects that each run alone would ever disturb one another.
//!
//! The state is the union of its objects for as long as every cell does what the objects around it, each alone, would
//! make it do. This can fail only at a cell that two objects reach, and so only while their paths are near. Two objects
//! that *pass* at different velocities are near for a range of time that can be solved for. Two *companions*, which
//! have the same velocity, are near for ever or never, and repeat with their joint period. Either way the generations
//! to check are finite, and they are checked cell by cell, because objects can come close without disturbing each
//! other.

use std::ops::Range;

use super::path::{HORIZON, Path};
use super::path_index::PathIndex;
use crate::analysis::divisors::lcm;
use crate::analysis::objects::cycle::Placed;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::table::{AROUND, CENTRE, Neighbourhood, bit_at};
use crate::support::hash::HashMap;

/// The most generations that a pair is checked for. If that is not enough, it is assumed to meet.
const LONGEST_CHECK: i64 = 1 << 20;

/// All future times. It goes past [`HORIZON`], so that paths that come near only then are still
/// found.
pub(in crate::analysis) const FUTURE: Range<i64> = 0..i64::MAX;

type Pair = [usize; 2];

pub(in crate::analysis) struct Meetings<'a, 'r> {
    objects: &'a [Placed],
    path_indexes: Vec<PathIndex>,
    neighbourhood: Neighbourhood,
    runner: &'a Runner<'r>,
}

impl<'a, 'r> Meetings<'a, 'r> {
    pub(in crate::analysis) fn new(objects: &'a [Placed], runner: &'a Runner<'r>) -> Self {
        Self {
            objects,
            path_indexes: PathIndex::all_of(objects.iter().map(Placed::path)),
            neighbourhood: runner.rule.table.neighbourhood(),
            runner,
        }
    }

    /// The time up to which the objects surely stay apart, or `None` if they do so for ever.
    pub(in crate::analysis) fn first(&self) -> Result<Option<i64>> {
        let mut first: Option<i64> = None;
        self.for_each_near(FUTURE, |pair, times| {
            first = self.first_of(pair, times)?.or(first);
            Ok(0..first.unwrap_or(FUTURE.end))
        })?;
        Ok(first)
    }

    /// For each object, whether it may meet another before `time`.
    pub(in crate::analysis) fn may_meet_before(&self, time: i64) -> Result<Vec<bool>> {
        let mut may_meet = vec![false; self.objects.len()];
        self.for_each_near(0..time, |[a, b], times| {
            if !(may_meet[a] && may_meet[b]) && self.first_of([a, b], times)?.is_some() {
                (may_meet[a], may_meet[b]) = (true, true);
            }
            Ok(0..time)
        })?;
        Ok(may_meet)
    }

    /// The last of `times` at which two objects with different velocities would have met, and the pair.
    pub(in crate::analysis) fn last_in(&self, times: Range<i64>) -> Result<Option<(i64, Pair)>> {
        let mut last: Option<(i64, Pair)> = None;
        self.for_each_near(times.clone(), |pair, near| {
            if !self.are_companions(pair) {
                let time = self.find_meeting(pair, near.rev())?;
                last = time.map(|time| (time, pair)).or(last);
            }
            Ok(last.map_or(times.start, |(last, _)| last + 1)..times.end)
        })?;
        Ok(last)
    }

    /// Calls `visit` with each pair that is near within `times`, and the times when it is. `visit`
    /// returns the times that are still of interest.
    fn for_each_near(
        &self,
        mut times: Range<i64>,
        mut visit: impl FnMut(Pair, Range<i64>) -> Result<Range<i64>>,
    ) -> Result<()> {
        for (number, path_index) in self.path_indexes.iter().enumerate() {
            for a in path_index.indices() {
                self.runner.check()?;
                for others in &self.path_indexes[..=number] {
                    let is_own = others.velocity == path_index.velocity;
                    for (b, near) in others.near(self.objects[a].path(), &times) {
                        let near = near.start.max(times.start)..near.end.min(times.end);
                        if !near.is_empty() && (!is_own || a < b) {
                            times = visit([a, b], near)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn are_companions(&self, [a, b]: Pair) -> bool {
        self.objects[a].velocity() == self.objects[b].velocity()
    }

    /// The first of `times` at which the pair meets, or from which it is not checked.
    fn first_of(&self, pair: Pair, mut times: Range<i64>) -> Result<Option<i64>> {
        if self.are_companions(pair) {
            times.end = times.end.min(self.joint_period(pair));
        }
        let limit = times.start.saturating_add(LONGEST_CHECK).min(HORIZON);
        let meeting = self.find_meeting(pair, times.start..times.end.min(limit))?;
        Ok(meeting.or((times.end > limit).then_some(limit)))
    }

    /// The joint period of two companions and of all other companions that are near both.
    fn joint_period(&self, [a, b]: Pair) -> i64 {
        let (ours, theirs) = (self.objects[a].path(), self.objects[b].path());
        let own_index =
            (self.path_indexes.iter()).filter(|path_index| path_index.velocity == ours.velocity);
        let period = own_index
            .flat_map(|path_index| path_index.near(ours, &FUTURE))
            .map(|(index, _)| &self.objects[index])
            .filter(|other| other.path().near(theirs, &FUTURE).is_some())
            .map(Placed::period)
            .fold(1, lcm);
        i64::try_from(period).unwrap_or(i64::MAX)
    }

    fn find_meeting(&self, pair: Pair, times: impl Iterator<Item = i64>) -> Result<Option<i64>> {
        for time in times {
            if time % 256 == 255 {
                self.runner.check()?;
            }
            if self.meet(pair, time) {
                return Ok(Some(time));
            }
        }
        Ok(None)
    }

    /// Whether the two overlap at `time`, or a cell that both reach does otherwise than it would
    /// with each object alone. Companions also meet if they share a live cell's neighbourhood: that
    /// makes them one object, even where it changes nothing.
    fn meet(&self, pair: Pair, time: i64) -> bool {
        let [ours, theirs] = pair.map(|index| self.objects[index].path().at(time).grown(1));
        let Some(zone) = ours.intersection(theirs) else {
            return false;
        };
        let [ours, theirs] = pair.map(|index| self.blocks(index, zone, time));
        let shared: Vec<&Point> = (ours.keys())
            .filter(|&place| theirs.contains_key(place))
            .collect();
        if shared.is_empty() {
            return false;
        }

        // Companions must also stay apart when no ship is passing, so for them only objects with their own velocity
        // count.
        let (are_companions, table) = (self.are_companions(pair), &self.runner.rule.table);
        let velocity = self.objects[pair[0]].velocity();
        let all: Vec<HashMap<Point, Neighbourhood>> = (self.path_indexes.iter())
            .filter(|path_index| !are_companions || path_index.velocity == velocity)
            .flat_map(|path_index| path_index.near(Path::still(zone), &(time..time + 1)))
            .map(|(index, _)| self.blocks(index, zone, time))
            .collect();
        shared.into_iter().any(|place| {
            let shares = || all.iter().filter_map(|blocks| blocks.get(place).copied());
            let together = shares().fold(0, |block, share| block | share);
            let overlap = shares().map(u32::from).sum::<u32>() != u32::from(together);
            let differs = table.lives(together) != shares().any(|share| table.lives(share));
            let is_live = together & CENTRE != 0 || table.lives(together);
            overlap || differs || (are_companions && is_live)
        })
    }

    /// What one object adds to the neighbourhood of each cell in `zone` that it reaches.
    fn blocks(&self, index: usize, zone: Rect, time: i64) -> HashMap<Point, Neighbourhood> {
        let mut blocks: HashMap<Point, Neighbourhood> = HashMap::default();
        let cells = self.objects[index].cells(time);
        for cell in cells.filter(|&cell| zone.grown(1).contains(cell)) {
            for (x, y) in AROUND {
                let (place, bit) = (cell.offset(-x, -y), bit_at(x, y) & self.neighbourhood);
                if bit != 0 && zone.contains(place) {
                    *blocks.entry(place).or_default() |= bit;
                }
            }
        }
        blocks
    }
}
