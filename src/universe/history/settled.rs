//! Skips the rest of a run, if the cells are *parts* that each repeat alone and never meet.
//!
//! A part that stays in place has been everywhere after one period. The envelope of one that moves is
//! that of one period, laid again and again along its way. A quadtree holds such a line in a few nodes
//! for each doubling of its length.

use std::sync::Arc;

use super::trace::{Trace, Walls};
use super::{History, listed};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::table::AROUND;
use crate::support::hash::HashMap;
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;
use crate::universe::bitmap::Bitmap;

/// No more cells are listed.
const MOST_CELLS: u128 = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Motion {
    period: u64,
    shift: (i64, i64),
}

struct Part {
    cells: Vec<Point>,
    motion: Motion,
    /// If it moves evenly at the part's velocity, this box holds the part at all times.
    hull: Rect,
}

impl Part {
    fn moves(&self) -> bool {
        self.motion.shift != (0, 0)
    }

    /// Whether two dead columns or rows lie between the two at all times to come.
    fn keeps_off(&self, other: &Self) -> bool {
        let (a, b) = (self.hull, other.hull);
        let [ours, theirs] = [self, other].map(|part| i128::from(part.motion.period));
        let relative = |own: i64, its: i64| i128::from(own) * theirs - i128::from(its) * ours;
        let ((ax, ay), (bx, by)) = (self.motion.shift, other.motion.shift);
        // They are near while each of our sides is within reach of the side that faces it.
        let sides = [
            (relative(ax, bx), a.right, b.left),
            (-relative(ax, bx), b.right, a.left),
            (relative(ay, by), a.bottom, b.top),
            (-relative(ay, by), b.bottom, a.top),
        ];
        let (mut first, mut last): (i128, i128) = (0, i128::MAX);
        for (closing, from, to) in sides {
            let gap = (i128::from(to) - i128::from(from) - 2).saturating_mul(ours * theirs);
            match closing {
                0 if gap >= 0 => return true,
                0 => {}
                1.. => first = first.max(gap.div_euclid(closing) + 1),
                _ => last = last.min((-gap - 1).div_euclid(-closing)),
            }
        }
        first > last
    }
}

/// Parts that stay in place are sorted from left to right, and compared only with those nearby.
fn never_meet(parts: &mut [Part], poll: Poll) -> Result<bool> {
    parts.sort_unstable_by_key(|part| (!part.moves(), part.hull.left));
    for (index, part) in parts.iter().enumerate() {
        Progress::UNKNOWN.report(poll)?;
        let may_meet = |other: &&Part| part.moves() || other.hull.left < part.hull.right + 2;
        if !(parts[index + 1..].iter().take_while(may_meet)).all(|other| part.keeps_off(other)) {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Universe {
    /// Runs `generations` at once, or returns false and changes nothing.
    pub(super) fn skip_settled(
        &mut self,
        history: &mut History,
        walls: &Walls,
        generations: u64,
        poll: Poll,
    ) -> Result<bool> {
        let here = Progress::of(self.generation, 0);
        let poll = &mut |_| poll(here);
        let Some(groups) = self.groups_by_motion(history.age, generations, walls, poll)? else {
            return Ok(false);
        };
        let start = listed(&history.marks.start)?;
        let (mut live, mut ever, mut always) = <(Tree, Tree, Tree)>::default();
        for (Motion { period, shift }, cells) in groups {
            // One period is run, and on the way comes the phase in which the whole run ends.
            let mut group = self.with_only(cells)?;
            let mut trace = Trace::new(&group, start.clone());
            let rounds = generations / period;
            (0..generations % period).try_for_each(|_| trace.step(&mut group, walls, poll))?;
            let last = moved(&group.cells.to_tree(), shift, rounds)?;
            let mut covered = moved(&trace.ever.to_tree()?, shift, rounds)?;
            (generations % period..period).try_for_each(|_| trace.step(&mut group, walls, poll))?;
            covered = covered.united(&repeated(&trace.ever.to_tree()?, shift, rounds)?)?;
            if shift != (0, 0) {
                let met = covered.combined(&walls.near.to_tree()?, |a, b| a & b)?;
                if !met.is_empty() || trace.always.population() > 0 {
                    return Ok(false);
                }
            }
            (live, ever) = (live.united(&last)?, ever.united(&covered)?);
            always = always.united(&trace.always.to_tree()?)?;
        }
        let live = Arc::new(live);
        history.note(ever, always, &live)?;
        self.store(live);
        self.generation += generations;
        Ok(true)
    }

    /// All cells by how they move, if they are parts that never meet, with periods within `age` and
    /// `generations`.
    fn groups_by_motion(
        &self,
        age: u64,
        generations: u64,
        walls: &Walls,
        poll: Poll,
    ) -> Result<Option<HashMap<Motion, Vec<Point>>>> {
        if self.population() > MOST_CELLS {
            return Ok(None);
        }
        // Cells are grouped ever more widely, but more slowly than ships part. So in the end the
        // pieces of any oscillator are one, and ships of different velocities are not.
        let clusters = match self.rule.grid {
            Some(_) => vec![self.cells().collect()],
            None => clusters(self.cells(), age.ilog2() / 2),
        };
        let mut parts: Vec<Part> = Vec::new();
        for cells in clusters.into_iter().filter(|cells| !cells.is_empty()) {
            match self.part(cells, age.min(generations), walls, poll)? {
                Some(part) => parts.push(part),
                None => return Ok(None),
            }
        }
        // Each ship is compared with every part, unless stepping would be quicker.
        let ships = parts.iter().filter(|part| part.moves()).count() as u128;
        let is_dear = ships * parts.len() as u128 > self.population() * u128::from(generations);
        if is_dear || !never_meet(&mut parts, poll)? {
            return Ok(None);
        }
        let mut groups: HashMap<Motion, Vec<Point>> = HashMap::default();
        for part in parts {
            groups.entry(part.motion).or_default().extend(part.cells);
        }
        Ok(Some(groups))
    }

    /// Runs `cells` alone, to see them come back within `longest` generations.
    fn part(
        &self,
        cells: Vec<Point>,
        longest: u64,
        walls: &Walls,
        poll: Poll,
    ) -> Result<Option<Part>> {
        let mut alone = self.with_only(cells.clone())?;
        let (mut trace, count) = (Trace::new(&alone, Bitmap::default()), cells.len() as u128);
        let first = alone.bounds().unwrap_or(Rect::ONE_CELL);
        let mut hull = first;
        for period in 1..=longest {
            trace.step(&mut alone, walls, poll)?;
            let population = alone.population();
            let Some(now) = alone.bounds().filter(|_| population <= 16 * count + 1024) else {
                break;
            };
            hull = hull.hull(now);
            let (dx, dy) = (now.left - first.left, now.top - first.top);
            if population == count
                && (self.rule.grid.is_none() || (dx, dy) == (0, 0))
                && cells.iter().all(|cell| alone.get(cell.offset(dx, dy)))
            {
                let (shift, hull) = ((dx, dy), hull.grown(dx.abs().max(dy.abs())));
                let motion = Motion { period, shift };
                return Ok(Some(Part {
                    cells,
                    motion,
                    hull,
                }));
            }
        }
        Ok(None)
    }

    /// A plain universe under the same rule and limits.
    fn with_only(&self, cells: Vec<Point>) -> Result<Self> {
        let mut alone = Self::new(&Pattern::from_cells(cells)?.with_rule(self.rule))?;
        alone.memory_limit = self.memory_limit;
        alone.share_threads(&self.threads);
        Ok(alone)
    }
}

/// Groups the cells whose squares of side 2^`level` touch.
fn clusters(cells: impl Iterator<Item = Point>, level: u32) -> Vec<Vec<Point>> {
    let mut squares: HashMap<Point, Vec<Point>> = HashMap::default();
    cells.for_each(|cell| squares.entry(cell.coarse(level)).or_default().push(cell));
    let mut clusters: Vec<Vec<Point>> = Vec::new();
    for first in Vec::from_iter(squares.keys().copied()) {
        let (mut cluster, mut pending) = (Vec::new(), vec![first]);
        while let Some(square) = pending.pop() {
            if let Some(cells) = squares.remove(&square) {
                cluster.extend(cells);
                pending.extend(AROUND.map(|(dx, dy)| square.offset(dx, dy)));
            }
        }
        clusters.extend((!cluster.is_empty()).then_some(cluster));
    }
    clusters
}

fn moved(tree: &Tree, (dx, dy): (i64, i64), times: u64) -> Result<Tree> {
    let far = |shift: i64| i128::from(shift) * i128::from(times);
    tree.translated(far(dx), far(dy))
}

/// The union of `count` copies of `tree`, each a `shift` further on.
fn repeated(tree: &Tree, shift: (i64, i64), count: u64) -> Result<Tree> {
    if count == 1 || shift == (0, 0) {
        return Ok(tree.clone());
    }
    let half = repeated(tree, shift, count.div_ceil(2))?;
    half.united(&moved(&half, shift, count / 2)?)
}
