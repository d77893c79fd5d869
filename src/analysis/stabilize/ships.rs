//! Ships that have been taken out of the soup grid, and whose places are computed and not stepped.
//!
//! The soup grid and the ships together are the true state, so long as no ship comes within reach of
//! anything. A ship is taken out only if its path will never be near another's. And before each
//! [`TICK`], the soup grid must be empty all around the ship, as far as anything could spread in that
//! time. Otherwise the ship is put back, which is always harmless.
//!
//! A shape that is seen again in another place may be a ship, and is run alone to find out. Only sightings in the same
//! pattern count, so that no result depends on which patterns came before.

use crate::analysis::context::Context;
use crate::analysis::divisors::gcd;
use crate::analysis::motion::meetings::FUTURE;
use crate::analysis::motion::path::Path;
use crate::analysis::objects::cycle::Placed;
use crate::analysis::objects::groups::REACH;
use crate::analysis::objects::shape::bounds;
use crate::engine::soup_grid::{SoupGrid, When};
use crate::error::Result;
use crate::geometry::{Point, Rect, Span};
use crate::support::hash::HashMap;

/// The generations between two checks: two sweeps.
pub(super) const TICK: u64 = 2 * SoupGrid::SWEEP;

/// A changing area with more rows than this is not searched for ships.
const MOST_ROWS: u64 = 40;

/// A ship with a longer period stays in the soup grid.
const LONGEST_PERIOD: u64 = 64;

/// Ships that are nearer to each other than this can be taken out only together.
const CLEARANCE: i64 = REACH + TICK as i64 - 1;

#[derive(Clone)]
struct EscapingShip {
    /// The ship, whose time 0 is the start of its present period.
    ship: Placed,
    /// The generations since the start of that period.
    phase: u64,
    /// The area that must be empty for the ship to stay outside the grid during a tick that begins in this period.
    clearance: Rect,
}

impl EscapingShip {
    fn new(ship: Placed) -> Self {
        let (path, period) = (ship.path(), ship.period());
        let last_phase = period - gcd(period, TICK);
        let way = path.hull.hull(path.at((last_phase + TICK) as i64));
        Self {
            ship,
            phase: 0,
            clearance: way.grown(CLEARANCE),
        }
    }

    /// Its path, with the present as time 0.
    fn path(&self) -> Path {
        let path = self.ship.path();
        Path {
            hull: path.at(self.phase as i64),
            ..path
        }
    }

    fn cells(&self) -> impl Iterator<Item = Point> {
        self.ship.cells(self.phase as i64)
    }

    fn tick(&mut self) {
        self.phase += TICK;
        while self.phase >= self.ship.period() {
            self.phase -= self.ship.period();
            self.shift(self.ship.displacement());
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
    /// Where each small shape was last seen, by its hash.
    sightings: HashMap<u64, Point>,
    // These lists are kept only to reuse their allocations.
    changed_areas: Vec<Rect>,
    cells: Vec<Point>,
    ships: Vec<Placed>,
}

impl EscapingShips {
    pub(super) fn clear(&mut self) {
        self.outside.clear();
        self.sightings.clear();
    }

    /// Moves the ships to `objects`, with the present as their time 0. Returns whether all were found.
    pub(super) fn drain_into(
        &mut self,
        objects: &mut Vec<Placed>,
        context: &mut Context,
    ) -> Result<bool> {
        for escaping in self.outside.drain(..) {
            let period = escaping.ship.period();
            if escaping.phase == 0 {
                objects.push(escaping.ship);
            } else if !(context.cache).identify(
                escaping.cells(),
                period,
                objects,
                context.runner,
            )? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn tick(&mut self) {
        self.outside.iter_mut().for_each(EscapingShip::tick);
    }

    pub(super) fn move_down(&mut self, rows: i64) {
        self.outside
            .iter_mut()
            .for_each(|escaping| escaping.shift((0, rows)));
    }

    /// Whether all the ships are outside `area`, and will stay so.
    pub(super) fn have_left(&self, area: Rect) -> bool {
        self.outside.iter().all(|escaping| {
            let (own, (dx, dy)) = (escaping.clearance, escaping.ship.displacement());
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
            let hull = self.outside[index].path().hull;
            if !SoupGrid::FIELD.encloses(hull) {
                return false;
            }
            flip(soup_grid, self.outside.swap_remove(index).cells());
            soup_grid.wake(hull);
            extent = soup_grid.extent();
        }
        true
    }

    /// Takes ships out of the soup grid: shapes that have moved unchanged since they were last seen, and have room to
    /// move on.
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
            // A cell that a ship covers in both states does not show as changed, and may be at the ship's edge, so
            // widen the area.
            let area = Rect {
                left: changed.left - 2,
                right: changed.right + 2,
                ..changed
            };
            if area.width() <= 64
                && SoupGrid::FIELD.encloses(area)
                && self.has_moved(area, soup_grid)
            {
                self.try_take_out(area, soup_grid, context)?;
            }
        }
        Ok(())
    }

    /// Notes what `area` holds and held a sweep ago. Returns whether either was last seen elsewhere.
    /// The two states give more intervals for a period to divide, so a ship is found sooner.
    fn has_moved(&mut self, area: Rect, soup_grid: &SoupGrid) -> bool {
        let mut has_moved = false;
        for when in [When::BeforeLastStep, When::Now] {
            if let Some((hash, place)) = sighting(soup_grid.rows(when, area)) {
                has_moved |= (self.sightings.insert(hash, place)).is_some_and(|last| last != place);
            }
        }
        has_moved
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
        let Some(bounds) = bounds(cells()) else {
            return Ok(());
        };
        flip(soup_grid, cells());
        // Running a new shape is slow, so first check that nothing is near it.
        if soup_grid.is_empty(bounds.grown(CLEARANCE)) {
            (context.cache).identify(cells(), LONGEST_PERIOD, &mut self.ships, context.runner)?;
        }
        let are_ships = !self.ships.is_empty() && self.ships.iter().all(Placed::moves);
        self.outside
            .extend(self.ships.drain(..).map(EscapingShip::new));

        let (old, new) = self.outside.split_at(others);
        let is_free = |escaping: &EscapingShip| {
            let path = escaping.path();
            escaping.is_safe(soup_grid)
                && old
                    .iter()
                    .all(|other| other.path().near(path, &FUTURE).is_none())
        };
        if are_ships && new.iter().all(is_free) {
            soup_grid.wake(bounds);
        } else {
            flip(soup_grid, cells());
            self.outside.truncate(others);
        }
        Ok(())
    }
}

/// A hash of the cells in `rows` that does not depend on their place, and the position of the first cell.
fn sighting(rows: impl Iterator<Item = Span>) -> Option<(u64, Point)> {
    let mut rows = rows.filter(|row| row.bits != 0).peekable();
    let top = *rows.peek()?;
    let column = top.bits.trailing_zeros();
    // A weak hash will do, since a false match costs only time.
    let hash = rows.fold(0, |hash: u64, row| {
        hash.rotate_left(13) ^ row.bits.rotate_right(column)
    });
    Some((hash, Point::new(top.x + i64::from(column), top.y)))
}

fn flip(soup_grid: &mut SoupGrid, cells: impl Iterator<Item = Point>) {
    cells.for_each(|cell| soup_grid.flip(Span::of_cell(cell)));
}
