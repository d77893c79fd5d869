//! The quick way for small patterns: they are run in the dish until they settle.
//!
//! Ships are taken out of the dish as they leave (`flights`). Once the rest is seen to come back, and
//! no ship is heading for it, the pattern has settled. The rest's cells are then sorted by the
//! patches of ground that they cover in a period. Different patches never share a neighbour, so each
//! runs alone, and none meets another.
//!
//! If the dish is too small, or something in it does not come back, nothing is concluded here.

mod ships;

use super::context::Lab;
use super::objects::cycle::Placed;
use crate::engine::bounds_of;
use crate::engine::soup_grid::{Dish, When};
use crate::error::Result;
use crate::geometry::{Rect, Span};
use crate::rule::Rule;
use ships::{Flights, TICK};

/// No wider or higher pattern is put in the dish.
const LARGEST: u64 = 128;

/// The most generations that a pattern runs in it.
const LONGEST_STAY: u64 = 1 << 15;

/// Ships are looked for this often.
const SHIP_INTERVAL: u64 = 8 * TICK;

/// What is awake is compared with its past this often. The common periods divide it.
const REPEAT_INTERVAL: u64 = 15 * TICK;

/// The longest period that is waited for.
const LONGEST_PERIOD: u64 = 512;

pub(super) enum Outcome {
    Settled(Settled),
    /// It was given up at this age.
    Unsettled(u64),
}

/// Objects that never meet again.
pub(super) struct Settled {
    /// Their time 0, in generations from the start.
    pub(super) age: u64,
    /// They have been the whole state since this age, or longer.
    pub(super) since: u64,
    pub(super) objects: Vec<Placed>,
}

/// A dish for one rule, and lists that are kept for their allocations.
#[derive(Clone)]
pub(super) struct Culture {
    dish: Dish,
    flights: Flights,
    fingerprints: Vec<u64>,
    /// How far down the dish has moved its cells since they were put in.
    moved: i64,
}

impl Culture {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            dish: Dish::new(rule),
            flights: Flights::default(),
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
        lab: &mut Lab,
    ) -> Result<Outcome> {
        let Some(bounds) = bounds.filter(|&bounds| lab.runner.rule.grid.is_none() && suits(bounds))
        else {
            return Ok(Outcome::Unsettled(0));
        };
        let (centre, middle) = (bounds.centre(), Dish::FIELD.centre());
        let (dx, dy) = (middle.x - centre.x, middle.y - centre.y);
        self.dish.clear();
        self.flights.clear();
        self.fingerprints.clear();
        self.moved = 0;
        for Span { x, y, bits } in spans {
            let (x, y) = (x + dx, y + dy);
            self.dish.flip(Span { x, y, bits });
        }
        self.dish.wake(bounds.offset(dx, dy));

        let (age, since) = match self.run(generations.min(LONGEST_STAY), lab)? {
            (age, Some(since)) => (age, since),
            (age, None) => return Ok(Outcome::Unsettled(age)),
        };
        let Some(mut objects) = self.objects(lab)? else {
            return Ok(Outcome::Unsettled(age));
        };
        objects.extend(self.flights.drain());
        objects
            .iter_mut()
            .for_each(|object| object.shift(-dx, -dy - self.moved));
        Ok(Outcome::Settled(Settled {
            age,
            since,
            objects,
        }))
    }

    /// Runs until the ships have left and the rest seems to repeat. Returns the age, and if all that
    /// came about, since when the dish has been as it is.
    fn run(&mut self, generations: u64, lab: &mut Lab) -> Result<(u64, Option<u64>)> {
        let (mut age, mut last_awake): (u64, u64) = (0, 0);
        while age + TICK <= generations && self.flights.land_those_in_danger(&mut self.dish) {
            let is_asleep = self.dish.is_asleep();
            let mut repeats = is_asleep;
            if !is_asleep && age.is_multiple_of(REPEAT_INTERVAL) {
                lab.runner.check()?;
                let fingerprint = self.dish.fingerprint();
                repeats = self.fingerprints.contains(&fingerprint);
                self.fingerprints.push(fingerprint);
            }
            if repeats && self.flights.have_left(self.dish.extent()) {
                return Ok((age, Some(last_awake)));
            }
            if !is_asleep {
                if !(self.dish.sweep() && self.dish.sweep()) {
                    break;
                }
                last_awake = age + TICK;
                let rows = self.dish.make_room();
                if rows != 0 {
                    self.flights.move_down(rows);
                    self.moved += rows;
                }
            }
            self.flights.tick();
            age += TICK;
            if !is_asleep && age.is_multiple_of(SHIP_INTERVAL) {
                self.flights.take_off(&mut self.dish, lab)?;
            }
        }
        Ok((age, None))
    }

    /// The objects in the dish, if it comes back and the ships stay clear of it.
    fn objects(&mut self, lab: &mut Lab) -> Result<Option<Vec<Placed>>> {
        if self.dish.is_asleep() {
            // Its period divides a sweep, and nearly always is 2 at most. Then the dish's two phases
            // are the ground. That the patches each come back after 2 shows it: they are too far
            // apart to have met by then.
            self.dish.tread();
            if !self.dish.single_step() {
                return Ok(None);
            }
            self.dish.tread();
            let objects = self.identify_patches(When::BeforeLastStep, 2, lab)?;
            if let Some(objects) = objects.filter(|objects| !objects.iter().any(Placed::moves)) {
                return Ok(Some(objects));
            }
            if !(1..Dish::SWEEP).all(|_| self.dish.single_step()) {
                return Ok(None);
            }
        }
        match self.cover_ground() {
            Some(period) => self.identify_patches(When::Now, period, lab),
            None => Ok(None),
        }
    }

    /// The objects that the ground holds at `when`, if each patch comes back within `period`.
    fn identify_patches(
        &mut self,
        when: When,
        period: u64,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Placed>>> {
        let mut objects: Vec<Placed> = Vec::with_capacity(64);
        let mut come_back: Result<bool> = Ok(true);
        self.dish.take_patches(when, |cells| {
            if matches!(come_back, Ok(true)) && !cells.is_empty() {
                come_back = (lab.catalogue).identify(
                    cells.iter().copied(),
                    period,
                    &mut objects,
                    lab.runner,
                );
            }
        });
        Ok(come_back?.then_some(objects))
    }

    /// Runs the dish until it is as it is now, and treads all that it covers. Returns how long that
    /// took.
    fn cover_ground(&mut self) -> Option<u64> {
        let dish = &mut self.dish;
        let start: Vec<Span> = dish.spans().collect();
        for period in 1..=LONGEST_PERIOD {
            dish.single_step().then_some(())?;
            dish.tread();
            let spans: Vec<Span> = dish.spans().collect();
            if bounds_of(spans.iter().copied()).is_some_and(|all| !self.flights.have_left(all)) {
                return None;
            }
            if spans == start {
                return Some(period);
            }
        }
        None
    }
}

/// Whether a pattern is small, and so far from the plane's limit that no ship gets there meanwhile.
fn suits(bounds: Rect) -> bool {
    bounds.width().max(bounds.height()) <= LARGEST && bounds.with_margin(2 * LONGEST_STAY).is_ok()
}
