//! Ships that have been taken out of the soup grid, and whose places are computed and not stepped.
//!
//! The soup grid and the ships together are the true state, so long as no ship comes within reach of
//! anything. A ship is taken out only if its path will never be near another's. And before each
//! [`TICK`], the soup grid must be empty all around the ship, as far as anything could spread in that
//! time. Otherwise the ship is put back, which is always harmless.

use crate::analysis::context::Context;
use crate::analysis::motion::meetings::FUTURE;
use crate::analysis::objects::cycle::Placed;
use crate::analysis::objects::groups::REACH;
use crate::analysis::objects::shape::bounds;
use crate::engine::soup_grid::{SoupGrid, When};
use crate::error::Result;
use crate::geometry::{Point, Rect, Span};

/// The generations between two checks: two sweeps.
pub(super) const TICK: u64 = 2 * SoupGrid::SWEEP;

/// A patch of change with more rows than this is not taken for ships.
const MOST_ROWS: u64 = 40;

/// Ships that are nearer to each other than this can be taken out only together.
const CLEARANCE: i64 = REACH + TICK as i64 - 1;

#[derive(Clone)]
struct EscapingShip {
    /// Its time 0 is the present.
    ship: Placed,
    /// How far it goes in a tick.
    step: (i64, i64),
    /// What must be empty for it to stay outside during the next tick.
    clearance: Rect,
}

impl EscapingShip {
    fn new(ship: Placed) -> Self {
        let (hull, step @ (dx, dy)) = (ship.path().hull, ship.velocity().distance(TICK as i64));
        Self {
            ship,
            step,
            clearance: hull.hull(hull.offset(dx, dy)).grown(CLEARANCE),
        }
    }

    fn shift(&mut self, (dx, dy): (i64, i64)) {
        self.ship.shift(dx, dy);
        self.clearance = self.clearance.offset(dx, dy);
    }

    fn is_safe(&self, soup_grid: &SoupGrid) -> bool {
        soup_grid.is_empty(self.clearance)
    }
}

#[derive(Clone, Default)]
pub(super) struct EscapingShips {
    outside: Vec<EscapingShip>,
    // Kept for their allocations.
    changed_areas: Vec<Rect>,
    cells: Vec<Point>,
    ships: Vec<Placed>,
}

impl EscapingShips {
    pub(super) fn clear(&mut self) {
        self.outside.clear();
    }

    pub(super) fn drain(&mut self) -> impl Iterator<Item = Placed> {
        self.outside.drain(..).map(|escaping| escaping.ship)
    }

    pub(super) fn tick(&mut self) {
        self.outside
            .iter_mut()
            .for_each(|escaping| escaping.shift(escaping.step));
    }

    pub(super) fn move_down(&mut self, rows: i64) {
        self.outside
            .iter_mut()
            .for_each(|escaping| escaping.shift((0, rows)));
    }

    /// Whether all are outside `area`, and will stay so.
    pub(super) fn have_left(&self, area: Rect) -> bool {
        self.outside.iter().all(|escaping| {
            let (own, (dx, dy)) = (escaping.clearance, escaping.step);
            (own.left >= area.right && dx >= 0)
                || (own.right <= area.left && dx <= 0)
                || (own.top >= area.bottom && dy >= 0)
                || (own.bottom <= area.top && dy <= 0)
        })
    }

    /// Puts back each ship whose clearance is not empty. Returns false if one lies beyond the soup
    /// grid.
    pub(super) fn put_back_those_in_danger(&mut self, soup_grid: &mut SoupGrid) -> bool {
        let is_in_danger = |escaping: &EscapingShip, soup_grid: &SoupGrid, extent: Rect| {
            escaping.clearance.intersection(extent).is_some() && !escaping.is_safe(soup_grid)
        };
        let mut extent = soup_grid.extent();
        while let Some(index) =
            (self.outside.iter()).position(|escaping| is_in_danger(escaping, soup_grid, extent))
        {
            let hull = self.outside[index].ship.path().hull;
            if !SoupGrid::FIELD.encloses(hull) {
                return false;
            }
            flip(soup_grid, self.outside.swap_remove(index).ship.cells(0));
            soup_grid.wake(hull);
            extent = soup_grid.extent();
        }
        true
    }

    /// Takes out of the soup grid what the last sweep has only moved, if it has room to move on.
    pub(super) fn take_out(
        &mut self,
        soup_grid: &mut SoupGrid,
        context: &mut Context,
    ) -> Result<()> {
        soup_grid.small_changed_areas(MOST_ROWS, &mut self.changed_areas);
        while let Some(mut changed) = self.changed_areas.pop() {
            let is_near = |a: Rect, b: Rect| a.grown(CLEARANCE + 4).intersection(b).is_some();
            while let Some(near) =
                (self.changed_areas.iter()).position(|&other| is_near(changed, other))
            {
                changed = changed.hull(self.changed_areas.swap_remove(near));
            }
            // A ship may cover a cell in both states, also at its edge.
            let area = Rect {
                left: changed.left - 2,
                right: changed.right + 2,
                ..changed
            };
            if area.width() <= 64 && SoupGrid::FIELD.encloses(area) && has_moved(area, soup_grid) {
                self.try_take_out(area, soup_grid, context)?;
            }
        }
        Ok(())
    }

    /// Takes out the cells of `area`, if they are all ships with a clear way.
    fn try_take_out(
        &mut self,
        area: Rect,
        soup_grid: &mut SoupGrid,
        context: &mut Context,
    ) -> Result<()> {
        self.cells.clear();
        (soup_grid.rows(When::Now, area)).for_each(|row| self.cells.extend(row.cells()));
        let (cells, others) = (|| self.cells.iter().copied(), self.outside.len());
        context
            .cache
            .identify(cells(), SoupGrid::SWEEP, &mut self.ships, context.runner)?;
        let is_found = !self.ships.is_empty();
        let are_ships =
            (self.ships.iter()).all(|ship| ship.moves() && TICK.is_multiple_of(ship.period()));
        self.outside
            .extend(self.ships.drain(..).map(EscapingShip::new));

        flip(soup_grid, cells());
        let (old, new) = self.outside.split_at(others);
        let is_free = |escaping: &EscapingShip| {
            let path = escaping.ship.path();
            escaping.is_safe(soup_grid)
                && old
                    .iter()
                    .all(|other| other.ship.path().near(path, &FUTURE).is_none())
        };
        if is_found && are_ships && new.iter().all(is_free) {
            soup_grid.wake(bounds(cells()).unwrap_or(area));
        } else {
            flip(soup_grid, cells());
            self.outside.truncate(others);
        }
        Ok(())
    }
}

/// Whether `area` seems to hold what it did a sweep ago, in another place.
fn has_moved(area: Rect, soup_grid: &SoupGrid) -> bool {
    let [mut now, mut before] =
        [When::Now, When::BeforeLastStep].map(|when| soup_grid.rows(when, area));
    let has_cells = |row: &Span| row.bits != 0;
    let (Some(top), Some(old_top)) = (now.find(has_cells), before.find(has_cells)) else {
        return false;
    };
    let dx = (top.bits.trailing_zeros()).wrapping_sub(old_top.bits.trailing_zeros());
    let is_alike = |(row, old): (Span, Span)| row.bits == old.bits.rotate_left(dx);
    (dx != 0 || top.y != old_top.y) && is_alike((top, old_top)) && now.zip(before).all(is_alike)
}

fn flip(soup_grid: &mut SoupGrid, cells: impl Iterator<Item = Point>) {
    cells.for_each(|cell| soup_grid.flip(Span::of_cell(cell)));
}
