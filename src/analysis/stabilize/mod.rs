//! The quick way for small patterns: they are run in the soup grid until they settle.
//!
//! Ships are taken out of the soup grid as they leave (`ships`). Once the rest is seen to come back, and
//! no ship is heading for it, the pattern has settled. The rest's cells are then sorted by the
//! patches of envelope that they cover in a period. Different patches never share a neighbour, so each
//! runs alone, and none meets another.
//!
//! If the soup grid is too small, or something in it does not come back, nothing is concluded here.

mod ships;

use super::context::Context;
use super::objects::cycle::Placed;
use crate::engine::bounds_of;
use crate::engine::soup_grid::{SoupGrid, When};
use crate::error::Result;
use crate::geometry::{Rect, Span};
use crate::rule::Rule;
use ships::{EscapingShips, TICK};

/// A pattern wider or higher than this is not put in the soup grid.
const LARGEST: u64 = 128;

/// The most generations that a pattern runs in the soup grid.
const LONGEST_STAY: u64 = 1 << 15;

/// The generations between two searches for ships to take out.
const SHIP_INTERVAL: u64 = 8 * TICK;

/// The generations between two fingerprints of a soup grid that is still awake. The common periods
/// divide it.
const REPEAT_INTERVAL: u64 = 15 * TICK;

/// The longest period that is waited for.
const LONGEST_PERIOD: u64 = 512;

pub(super) enum Stabilization {
    Settled(Settled),
    /// The run in the soup grid was given up at this age.
    Unsettled(u64),
}

/// Objects that never meet again.
pub(super) struct Settled {
    /// The objects' time 0, in generations from the start.
    pub(super) age: u64,
    /// The objects have been the whole state since this age at the latest.
    pub(super) since: u64,
    pub(super) objects: Vec<Placed>,
}

/// A soup grid for one rule, and lists that are kept for their allocations.
#[derive(Clone)]
pub(super) struct Stabilizer {
    soup_grid: SoupGrid,
    ships: EscapingShips,
    fingerprints: Vec<u64>,
    /// How far down the soup grid has moved its cells since they were put in.
    moved: i64,
}

impl Stabilizer {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            soup_grid: SoupGrid::new(rule),
            ships: EscapingShips::default(),
            fingerprints: Vec::new(),
            moved: 0,
        }
    }

    /// Runs `spans`, which lie within `bounds`, for up to `generations`.
    pub(super) fn settle(
        &mut self,
        spans: impl Iterator<Item = Span>,
        bounds: Option<Rect>,
        generations: u64,
        context: &mut Context,
    ) -> Result<Stabilization> {
        let Some(bounds) =
            bounds.filter(|&bounds| context.runner.rule.grid.is_none() && suits(bounds))
        else {
            return Ok(Stabilization::Unsettled(0));
        };
        let (centre, middle) = (bounds.centre(), SoupGrid::FIELD.centre());
        let (dx, dy) = (middle.x - centre.x, middle.y - centre.y);
        self.soup_grid.clear();
        self.ships.clear();
        self.fingerprints.clear();
        self.moved = 0;
        for Span { x, y, bits } in spans {
            let (x, y) = (x + dx, y + dy);
            self.soup_grid.flip(Span { x, y, bits });
        }
        self.soup_grid.wake(bounds.offset(dx, dy));

        let (age, since) = match self.run(generations.min(LONGEST_STAY), context)? {
            (age, Some(since)) => (age, since),
            (age, None) => return Ok(Stabilization::Unsettled(age)),
        };
        let Some(mut objects) = self.objects(context)? else {
            return Ok(Stabilization::Unsettled(age));
        };
        if !self.ships.drain_into(&mut objects, context)? {
            return Ok(Stabilization::Unsettled(age));
        }
        objects
            .iter_mut()
            .for_each(|object| object.shift(-dx, -dy - self.moved));
        Ok(Stabilization::Settled(Settled {
            age,
            since,
            objects,
        }))
    }

    /// Runs until the ships have left and the rest seems to repeat. Returns the age reached and, if
    /// it got that far, the age at which the soup grid was last awake.
    fn run(&mut self, generations: u64, context: &mut Context) -> Result<(u64, Option<u64>)> {
        let (mut age, mut last_awake): (u64, u64) = (0, 0);
        while age + TICK <= generations && self.ships.put_back_those_in_danger(&mut self.soup_grid)
        {
            let is_asleep = self.soup_grid.is_asleep();
            let mut repeats = is_asleep;
            if !is_asleep && age.is_multiple_of(REPEAT_INTERVAL) {
                context.runner.check()?;
                let fingerprint = self.soup_grid.fingerprint();
                repeats = self.fingerprints.contains(&fingerprint);
                self.fingerprints.push(fingerprint);
            }
            if repeats && self.ships.have_left(self.soup_grid.extent()) {
                return Ok((age, Some(last_awake)));
            }
            if !is_asleep {
                if !(self.soup_grid.sweep() && self.soup_grid.sweep()) {
                    break;
                }
                last_awake = age + TICK;
                let rows = self.soup_grid.make_room();
                if rows != 0 {
                    self.ships.move_down(rows);
                    self.moved += rows;
                }
            }
            self.ships.tick();
            age += TICK;
            if !is_asleep && age.is_multiple_of(SHIP_INTERVAL) {
                self.ships.take_out(&mut self.soup_grid, context)?;
            }
        }
        Ok((age, None))
    }

    /// The objects in the soup grid, if it comes back and the ships stay clear of it.
    fn objects(&mut self, context: &mut Context) -> Result<Option<Vec<Placed>>> {
        if self.soup_grid.is_asleep() {
            // A grid that is asleep has a period that divides the generations of a sweep, and is nearly always 1 or
            // 2. So first take the cells of two phases as the envelope. If each patch of it, run alone, comes back
            // after 2 generations, then two phases were enough: the patches are too far apart to have met by then.
            self.soup_grid.add_to_envelope();
            if !self.soup_grid.single_step() {
                return Ok(None);
            }
            self.soup_grid.add_to_envelope();
            let objects = self.identify_patches(When::BeforeLastStep, 2, context)?;
            if let Some(objects) = objects.filter(|objects| !objects.iter().any(Placed::moves)) {
                return Ok(Some(objects));
            }
            if !(1..SoupGrid::SWEEP).all(|_| self.soup_grid.single_step()) {
                return Ok(None);
            }
        }
        match self.fill_envelope() {
            Some(period) => self.identify_patches(When::Now, period, context),
            None => Ok(None),
        }
    }

    /// The objects that the envelope holds at `when`, if each patch comes back within `period`.
    fn identify_patches(
        &mut self,
        when: When,
        period: u64,
        context: &mut Context,
    ) -> Result<Option<Vec<Placed>>> {
        let mut objects: Vec<Placed> = Vec::with_capacity(64);
        let mut come_back: Result<bool> = Ok(true);
        self.soup_grid.take_patches(when, |cells| {
            if matches!(come_back, Ok(true)) && !cells.is_empty() {
                come_back = (context.cache).identify(
                    cells.iter().copied(),
                    period,
                    &mut objects,
                    context.runner,
                );
            }
        });
        Ok(come_back?.then_some(objects))
    }

    /// Runs the soup grid until its present state comes back, and adds each phase to the envelope.
    /// Returns the period.
    fn fill_envelope(&mut self) -> Option<u64> {
        let soup_grid = &mut self.soup_grid;
        let start: Vec<Span> = soup_grid.spans().collect();
        for period in 1..=LONGEST_PERIOD {
            soup_grid.single_step().then_some(())?;
            soup_grid.add_to_envelope();
            // Try the grid's extent before the exact bounds: it costs nothing, and is nearly always small enough.
            if !self.ships.have_left(soup_grid.extent())
                && bounds_of(soup_grid.spans()).is_some_and(|all| !self.ships.have_left(all))
            {
                return None;
            }
            if soup_grid.spans().eq(start.iter().copied()) {
                return Some(period);
            }
        }
        None
    }
}

/// Whether a pattern is small enough for the soup grid, and so far from the plane's edge that no ship can reach the
/// edge during the run.
fn suits(bounds: Rect) -> bool {
    bounds.width().max(bounds.height()) <= LARGEST && bounds.with_margin(2 * LONGEST_STAY).is_ok()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::ControlFlow;

    use super::*;
    use crate::analysis::objects::cache::ObjectCache;
    use crate::analysis::objects::cycle::cells_of;
    use crate::analysis::runner::Runner;
    use crate::geometry::{Point, Turn};
    use crate::pattern::Pattern;
    use crate::support::threads::Threads;

    const TLIFE: &str = "B3/S2-i34q";

    /// Ships with periods of 5, 7, 10 and 48.
    const SHIPS: [(&str, &str); 4] = [
        (TLIFE, "xq5_27"),
        ("B3/S23", "loafer"),
        ("B3/S23", "copperhead"),
        ("B36/S23", "xq48_07z8ca7zy1e531"),
    ];

    /// Whether `cells` settle in the soup grid. If so, the objects are checked against a universe.
    fn settles(cells: &BTreeSet<Point>, rule: &str) -> bool {
        let rule: Rule = rule.parse().unwrap();
        let (threads, mut poll) = (Threads::new(1), |_| ControlFlow::Continue(()));
        let runner = &Runner::new(rule, 1 << 30, &threads, 0, &mut poll);
        let cache = &mut ObjectCache::new(rule.table);
        let mut universe = runner.alone(cells.iter().copied()).unwrap();
        let (spans, bounds) = (cells.iter().copied().map(Span::of_cell), universe.bounds());
        let so_far =
            Stabilizer::new(&rule).settle(spans, bounds, 4096, &mut Context { runner, cache });
        let Stabilization::Settled(settled) = so_far.unwrap() else {
            return false;
        };
        for generation in [settled.since, settled.age + 1001] {
            universe
                .advance(generation - universe.generation())
                .unwrap();
            let found = cells_of(&settled.objects, generation as i64 - settled.age as i64);
            assert_eq!(BTreeSet::from_iter(found), universe.cells().collect());
        }
        true
    }

    fn turned(name: &str, orientation: usize) -> Vec<Point> {
        let turn = |cell: Point| Turn::OF_SQUARE[orientation].apply(cell);
        Pattern::named(name).unwrap().cells().map(turn).collect()
    }

    #[test]
    fn ships_of_any_short_period_are_taken_out() {
        for (rule, ship) in SHIPS {
            for orientation in 0..8 {
                let cells = BTreeSet::from_iter(turned(ship, orientation));
                assert!(settles(&cells, rule), "{ship} {orientation}");
            }
        }
    }

    #[test]
    fn ships_are_put_back_in_the_phase_that_they_have_reached() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut settled: usize = 0;
        for (rule, ship) in SHIPS.into_iter().cycle().take(200) {
            let mut cells: BTreeSet<Point> = BTreeSet::new();
            for name in [ship, ship, "glider"].into_iter().chain(["block"; 8]) {
                let (x, y) = (rng.i64(-48..48), rng.i64(-48..48));
                let part = turned(name, rng.usize(..8));
                cells.extend(part.into_iter().map(|cell| cell.offset(x, y)));
            }
            settled += usize::from(settles(&cells, rule));
        }
        assert!(settled > 150, "{settled}");
    }
}
