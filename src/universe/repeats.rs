//! A universe's state as the [`CycleFinder`] sees it, and runs on a grid that skip their cycles.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::Universe;
use super::cells::Cells;
use crate::engine::Stop;
use crate::geometry::{Point, Rect};
use crate::quadtree::Tree;
use crate::support::cycle::{CycleFinder, Repetition};
use crate::support::hash::{FxBuildHasher, scramble};
use crate::support::poll::Poll;

/// A rough fingerprint of more cells than this is just their number and their bounding box.
const LARGEST_HASHED: u128 = 20_000;

/// An exact fingerprint of more cells than this is taken from their quadtree, without listing the cells.
const LARGEST_LISTED: u128 = 1 << 24;

/// A shorter run on a grid is over before looking for a cycle would pay.
const LONG_RUN: u64 = 1 << 16;

/// A long run is first checked for a cycle after `FIRST_LOOK` generations. For `BABY_STEPS`, see
/// [`CycleFinder`].
const FIRST_LOOK: u64 = 1 << 13;
const BABY_STEPS: u64 = 128;

/// For x and for y, whether a state that has moved along that axis still counts as the same.
pub(crate) type FreeAxes = [bool; 2];

/// The cells of a universe, for comparison. Two states are equal if they differ only by a shift along the free axes.
pub(crate) struct State {
    tree: Arc<Tree>,
    /// The top-left of the bounding box, with 0 for a coordinate that is not free.
    anchor: Point,
    /// Under some B0 rules the background differs in odd generations.
    is_odd: bool,
}

impl State {
    /// How far `later` lies from this state.
    pub(crate) fn shift_to(&self, later: &Self) -> (i64, i64) {
        (
            later.anchor.x - self.anchor.x,
            later.anchor.y - self.anchor.y,
        )
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.is_odd == other.is_odd
            && match self.shift_to(other) {
                (0, 0) => self.tree == other.tree,
                (dx, dy) => self
                    .tree
                    .translated(dx.into(), dy.into())
                    .is_ok_and(|moved| moved == *other.tree),
            }
    }
}

fn anchor(bounds: Option<Rect>, [across, down]: FreeAxes) -> Point {
    let corner = bounds.map_or(Point::default(), Rect::top_left);
    Point::new(corner.x * i64::from(across), corner.y * i64::from(down))
}

impl Universe {
    pub(crate) fn state(&self, free_axes: FreeAxes) -> State {
        State {
            tree: self.read(Cells::to_tree),
            anchor: anchor(self.bounds(), free_axes),
            is_odd: self.is_odd(),
        }
    }

    /// Passes the present state to `finder`. Call it only at the generation that `finder` asks for.
    pub(crate) fn show_to(
        &self,
        finder: &mut CycleFinder<State>,
        free_axes: FreeAxes,
    ) -> Option<Repetition<State>> {
        debug_assert_eq!(finder.due(), self.generation);
        finder.look(
            |exact| self.fingerprint(free_axes, exact),
            || self.state(free_axes),
        )
    }

    fn is_odd(&self) -> bool {
        self.rule.alternates() && self.generation % 2 == 1
    }

    fn fingerprint(&self, free_axes: FreeAxes, exact: bool) -> u64 {
        let (population, bounds) = (self.population(), self.bounds());
        let anchor = anchor(bounds, free_axes);
        let placed = |cell: Point| cell.offset(-anchor.x, -anchor.y);
        let mut sum: u64 = 0;
        if exact && population > LARGEST_LISTED {
            let moved =
                (self.read(Cells::to_tree)).translated((-anchor.x).into(), (-anchor.y).into());
            sum = moved.map_or(0, |tree| tree.digest());
        } else if exact || population <= LARGEST_HASHED {
            // Cells come in any order, so their hashes are added.
            let hash = |Point { x, y }: Point| scramble(scramble(x as u64).wrapping_add(y as u64));
            sum = self
                .cells()
                .map(placed)
                .map(hash)
                .fold(0, u64::wrapping_add);
        }
        let outline =
            bounds.map(|bounds| (placed(bounds.top_left()), bounds.width(), bounds.height()));
        FxBuildHasher.hash_one((population, outline, sum, self.is_odd()))
    }

    /// A bounded grid comes back to an earlier state sooner or later, and a ship on a grid with one
    /// unbounded side comes back further along. This runs until then, and skips the whole cycles
    /// before `target`.
    pub(super) fn skip_repeats(&mut self, target: u64, poll: Poll) -> Result<(), Stop> {
        if self.rule.grid.is_none() || target - self.generation <= LONG_RUN {
            return Ok(());
        }
        let free_axes = self.free_axes();
        let mut finder = CycleFinder::new(self.generation + FIRST_LOOK, BABY_STEPS);
        while finder.due() < target {
            self.run_slices(finder.due(), target, poll)?;
            if let Some(cycle) = self.show_to(&mut finder, free_axes) {
                self.skip(&cycle, &self.state(free_axes), target);
            }
        }
        Ok(())
    }

    /// The axes along which its grid has no bound.
    pub(super) fn free_axes(&self) -> FreeAxes {
        (self.rule.grid).map_or([true; 2], |grid| [grid.width == 0, grid.height == 0])
    }

    fn skip(&mut self, cycle: &Repetition<State>, now: &State, target: u64) {
        let (dx, dy) = cycle.first.shift_to(now);
        let rounds = self.rounds_before(target, cycle.generations, (dx, dy));
        if (dx, dy) != (0, 0) {
            let far = |shift: i64| i128::from(shift) * i128::from(rounds);
            let Ok(moved) = now.tree.translated(far(dx), far(dy)) else {
                return;
            };
            self.store(Arc::new(moved));
        }
        self.generation += rounds * cycle.generations;
    }

    /// How many cycles of `period` may be skipped, if each moves the cells by `dx` and `dy`. The last stretch before
    /// the plane's limit is not skipped, so that the run stops at exactly the right generation.
    pub(super) fn rounds_before(&self, target: u64, period: u64, (dx, dy): (i64, i64)) -> u64 {
        let rounds = (target - self.generation) / period;
        let Some(bounds) = self.bounds() else {
            return rounds;
        };
        let most = |shift: i64, behind: u64, ahead: u64| {
            let room = if shift < 0 { behind } else { ahead }.saturating_sub(period);
            room.checked_div(shift.unsigned_abs()).unwrap_or(u64::MAX)
        };
        let left = bounds.left.abs_diff(Rect::PLANE.left);
        let right = bounds.right.abs_diff(Rect::PLANE.right);
        let above = bounds.top.abs_diff(Rect::PLANE.top);
        let below = bounds.bottom.abs_diff(Rect::PLANE.bottom);
        rounds
            .min(most(dx, left, right))
            .min(most(dy, above, below))
    }
}
