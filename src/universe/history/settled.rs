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

/// No more cells are listed, and no more parts are compared in pairs.
const MOST_CELLS: u128 = 1 << 22;
const MOST_PARTS: usize = 1 << 12;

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
    /// Whether two dead columns or rows lie between the two, and that gap never narrows.
    fn keeps_off(&self, other: &Self) -> bool {
        let leads = |behind: &Self, ahead: &Self| {
            let (Motion { period, shift }, faster) = (behind.motion, ahead.motion);
            let gains = |slow: i64, fast: i64| {
                i128::from(slow) * i128::from(faster.period)
                    <= i128::from(fast) * i128::from(period)
            };
            (behind.hull.right + 2 <= ahead.hull.left && gains(shift.0, faster.shift.0))
                || (behind.hull.bottom + 2 <= ahead.hull.top && gains(shift.1, faster.shift.1))
        };
        leads(self, other) || leads(other, self)
    }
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
        if clusters.len() > MOST_PARTS {
            return Ok(None);
        }
        let mut parts: Vec<Part> = Vec::new();
        for cells in clusters.into_iter().filter(|cells| !cells.is_empty()) {
            match self.part(cells, age.min(generations), walls, poll)? {
                Some(part) if parts.iter().all(|other| part.keeps_off(other)) => parts.push(part),
                _ => return Ok(None),
            }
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
