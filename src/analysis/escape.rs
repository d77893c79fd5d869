//! The ships that a pattern sends off: on which lane each goes, and when it left.

use super::context::Context;
use super::divisors::gcd;
use super::named_object::Object;
use super::objects::cycle::Placed;
use crate::error::Result;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::table::AROUND;
use crate::support::hash::HashSet;
use crate::universe::Universe;

/// A span of up to this many generations per ship is scanned one generation at a time. A longer span is bisected first.
const SCANNED_PER_SHIP: u64 = 256;

/// A spaceship that leaves a pattern for good. See [`Analysis::escapes`](crate::Analysis::escapes).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    object: Object,
    lane: i128,
    generation: u64,
}

impl Escape {
    /// The kind of ship, and the direction in which it goes.
    pub fn object(&self) -> &Object {
        &self.object
    }

    /// Its line of flight: the least y of any of its cells if it goes east or west, x if north or south,
    /// x - y if south-east or north-west, and x + y on the other diagonal. For an oblique ship that moves
    /// along (a, b), in lowest terms and with b above 0, it is the least bx - ay.
    pub fn lane(&self) -> i128 {
        self.lane
    }

    /// The generation at which it first flies free on its way, with only dead cells touching it.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The escapes of `ships`, in the order in which they left. Their time 0 is `age` generations after `start`.
    pub(super) fn all_of<'a>(
        ships: impl Iterator<Item = &'a Placed>,
        (start, age): (&Pattern, u64),
        context: &Context,
    ) -> Result<Vec<Self>> {
        let mut search = Departures {
            start: start.generation,
            now: start.generation + age,
            context,
            found: Vec::new(),
        };
        let ships: Vec<&Placed> = ships.collect();
        if !ships.is_empty() {
            search.between(context.runner.resume(start)?, search.now, ships)?;
        }
        search
            .found
            .sort_by_key(|it| (it.generation, it.object.displacement, it.lane));
        Ok(search.found)
    }
}

struct Departures<'a, 'c, 'r> {
    start: u64,
    now: u64,
    context: &'a Context<'c, 'r>,
    found: Vec<Escape>,
}

impl Departures<'_, '_, '_> {
    /// Finds when each of `ships` left, given that all left between the generation of `universe` and `last`.
    fn between(
        &mut self,
        mut universe: Universe,
        last: u64,
        mut ships: Vec<&Placed>,
    ) -> Result<()> {
        let runner = self.context.runner;
        while !ships.is_empty() {
            let rest = last - universe.generation();
            if rest > SCANNED_PER_SHIP * ships.len() as u64 {
                let before = universe.to_pattern();
                runner.advance(&mut universe, rest / 2)?;
                let early: Vec<&Placed> = ships
                    .extract_if(.., |ship| self.is_free(ship, &universe))
                    .collect();
                if !early.is_empty() {
                    self.between(runner.resume(&before)?, universe.generation(), early)?;
                }
                continue;
            }
            let leaving: Vec<&Placed> =
                (ships.extract_if(.., |ship| rest == 0 || self.is_free(ship, &universe))).collect();
            for ship in leaving {
                self.found.push(Escape {
                    object: self.context.object(ship)?.clone(),
                    lane: lane(ship),
                    generation: universe.generation() - self.start,
                });
            }
            runner.advance(&mut universe, rest.min(1))?;
        }
        Ok(())
    }

    fn is_free(&self, ship: &Placed, universe: &Universe) -> bool {
        let cells = || ship.cells(universe.generation() as i64 - self.now as i64);
        cells().all(|cell| universe.get(cell)) && {
            let own: HashSet<Point> = cells().collect();
            let mut around = cells().flat_map(|cell| AROUND.map(|(x, y)| cell.offset(x, y)));
            around.all(|cell| own.contains(&cell) || !universe.get(cell))
        }
    }
}

fn lane(ship: &Placed) -> i128 {
    let (dx, dy) = ship.displacement();
    let sign = if dy != 0 { dy.signum() } else { -dx.signum() };
    let unit = sign * gcd(dx.unsigned_abs(), dy.unsigned_abs()) as i64;
    let (a, b) = (i128::from(dx / unit), i128::from(dy / unit));
    let cells = (0..ship.period() as i64).flat_map(|time| ship.cells(time));
    let lanes = cells.map(|cell| b * i128::from(cell.x) - a * i128::from(cell.y));
    lanes.min().unwrap_or(0)
}
