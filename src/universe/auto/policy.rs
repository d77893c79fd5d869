//! The rules of `auto`: a pure function from what is known to what is done next.

use std::fmt;

use super::tuning::*;
use crate::engine::sparse::BYTES_PER_CELL;
use crate::engine::tiles::BYTES_PER_TILE;
use crate::support::engine_name::Engine::{self, HashLife, Sparse, Tiles};
use crate::universe::memory::budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Move the cells to this engine if need be, and run a slice.
    Run(Engine),
    /// Count the cells, and ask again.
    Survey,
    /// Every engine has run out of memory.
    GiveUp,
}

/// An order, with its reason for the log.
pub(super) type Decision = (Order, &'static str);

/// All that the policy knows. Times are in seconds.
#[derive(Clone, Debug, Default)]
pub(super) struct Situation {
    /// The engine that holds the cells, or `None` while they are only a quadtree.
    pub(super) current: Option<Engine>,
    /// `ahead` is the number of generations that are still expected. `later` is how many of those belong to later calls.
    pub(super) ahead: f64,
    pub(super) later: f64,
    /// The generations of the present call.
    pub(super) call: f64,
    pub(super) on_grid: bool,
    pub(super) memory: usize,
    /// The engines that ran out of memory on the present cells.
    pub(super) failed: Vec<Engine>,

    /// Whether the present cells have been surveyed. Until then, their size may be out of date.
    pub(super) surveyed: bool,
    pub(super) cells: f64,
    pub(super) tiles: f64,
    pub(super) repeats: f64,

    /// The time spent since the last edit, on all engines.
    pub(super) spent: f64,
    /// The work that `sparse` has done, in cells times generations.
    pub(super) sparse_work: f64,
    /// The price of a generation in the last lap of stepping, and how many cells there were.
    pub(super) measured: Option<(f64, f64)>,
    /// Whether stepping has stopped getting cheaper by itself. Until then its price misleads, and
    /// HashLife would learn nothing of use.
    pub(super) steady: bool,
    /// How many laps in a row have hardly changed the population.
    pub(super) calm_laps: u32,

    /// The generations and time that HashLife has run since it last had no debt.
    pub(super) bets: Timing,
    /// The generations and time that the current engine has run since the cells came to it.
    pub(super) stay: Timing,
    /// The generations of HashLife's unfinished jump.
    pub(super) jump: f64,
    /// The price of a generation on HashLife, if the cells left HashLife before the price of stepping was measured.
    pub(super) left_hashlife: Option<f64>,
}

/// Some generations, and the time that they took.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timing {
    pub(super) generations: f64,
    pub(super) seconds: f64,
}

impl Timing {
    pub(super) fn add(&mut self, generations: u64, seconds: f64) {
        self.generations += generations as f64;
        self.seconds += seconds;
    }

    pub(super) fn price(self) -> f64 {
        self.seconds / self.generations.max(1.0)
    }
}

pub(super) fn decide(now: &Situation) -> Decision {
    let (order, reason) = preferred(now);
    let changes_nothing = now.current.map(Order::Run) == Some(order);
    if changes_nothing || now.surveyed {
        (order, reason)
    } else {
        (Order::Survey, "a change is near")
    }
}

/// The order that the present figures suggest. [`decide`] has them refreshed before any change.
fn preferred(now: &Situation) -> Decision {
    match (now.step_engine(), now.fits(HashLife), now.current) {
        (Some(step_engine), true, None) => start(now, step_engine),
        (Some(step_engine), true, Some(HashLife)) => on_hashlife(now, step_engine),
        (Some(step_engine), true, Some(_)) => stepping(now, step_engine),
        (Some(step_engine), false, _) => (Order::Run(step_engine), "hashlife cannot run it"),
        (None, true, _) => (Order::Run(HashLife), "nothing else fits"),
        // The estimates are rough, so an engine that has not failed gets its try.
        (None, false, _) => match [Tiles, Sparse].iter().find(|it| !now.failed.contains(it)) {
            Some(&untried) => (Order::Run(untried), "it may fit after all"),
            None => (Order::GiveUp, "nothing fits"),
        },
    }
}

fn start(now: &Situation, step_engine: Engine) -> Decision {
    if step_engine == Sparse {
        (Order::Run(Sparse), "few or scattered cells")
    } else if now.repeats >= REPETITIVE {
        (Order::Run(HashLife), "a repetitive tree")
    } else if now.repeats >= ENGINEERED && now.ahead >= VAST_RUN {
        (Order::Run(HashLife), "a vast run, and no soup")
    } else {
        (Order::Run(Tiles), "an ordinary pattern")
    }
}

fn stepping(now: &Situation, step_engine: Engine) -> Decision {
    if !now.steady {
        (Order::Run(step_engine), "not steady yet")
    } else if now.saving_on_hashlife() > now.round_trip() {
        (Order::Run(HashLife), "hashlife was cheaper")
    } else if now.stake().min(now.time_ahead()) <= now.debt() + 2.0 * now.round_trip() {
        (Order::Run(step_engine), "too little to stake")
    } else {
        (Order::Run(HashLife), "a bet")
    }
}

fn on_hashlife(now: &Situation, step_engine: Engine) -> Decision {
    if now.debt() > now.stake().max(now.round_trip()) {
        (Order::Run(step_engine), "the bet is lost")
    } else if now.jump == 0.0 && is_worth_pricing(now) {
        (Order::Run(step_engine), "stepping needs a new price")
    } else {
        (Order::Run(HashLife), "within its stake")
    }
}

/// Whether to leave HashLife for a while, to measure the price of stepping. HashLife may finish a
/// call at any moment, so this normally goes by the time already spent, and not by the time to come.
///
/// A run that started on HashLife has no measured price for stepping. Once HashLife's own price is known, stepping is
/// tried if in the best case it would save several times the cost of the move. A series of calls shows HashLife's price
/// early, and a single call only late.
fn is_worth_pricing(now: &Situation) -> bool {
    let (stay, cost) = (now.stay, now.move_time());
    let patience = if now.later > 0.0 {
        SERIES_PATIENCE
    } else {
        CALL_PATIENCE
    };
    let price = stay.seconds / (stay.generations + now.jump).max(1.0);
    let is_overdue = now.measured.is_none()
        && stay.seconds > patience * cost
        && now.ahead * (price - now.least_price()) > LEAST_SAVING * cost;
    let share = PRICING_SHARE * if now.measured.is_some() { 1.0 } else { 2.0 };
    is_overdue || stay.seconds > (now.round_trip() / share).max(now.spent / 4.0)
}

impl Situation {
    /// What a generation of stepping takes. Cells gained since the last lap may cost as much as the
    /// others, or nothing if they are ash and gliders, so the guess is the geometric mean of the two.
    pub(super) fn price(&self) -> f64 {
        match self.measured {
            Some((price, cells)) => price * (self.cells.max(1.0) / cells.max(1.0)).sqrt(),
            None => self.tiles * SECONDS_PER_TILE_STEP,
        }
    }

    /// What a generation of stepping takes if all but a few tiles sleep or fly, with its share of the frames.
    fn least_price(&self) -> f64 {
        let frames = if self.later > 0.0 {
            1.0 / self.call.max(1.0)
        } else {
            0.0
        };
        self.tiles * (SECONDS_PER_IDLE_TILE_STEP + frames * SECONDS_PER_TILE_READ)
    }

    /// The time that going back to HashLife would save, if the cells left it only to measure the price of stepping.
    fn saving_on_hashlife(&self) -> f64 {
        (self.left_hashlife).map_or(0.0, |price| self.ahead * (self.price() - price))
    }

    /// How much longer HashLife has taken than stepping would have. The jump under way may end at
    /// any moment, so it counts as done.
    fn debt(&self) -> f64 {
        (self.bets.seconds - (self.bets.generations + self.jump) * self.price()).max(0.0)
    }

    /// The debt that HashLife may have. It shrinks if HashLife is so slow that the pattern is likely
    /// chaotic.
    fn stake(&self) -> f64 {
        let seconds = match self.current {
            Some(HashLife) => self.bets.seconds.max(self.stay.seconds),
            _ => self.bets.seconds,
        };
        let slowness = 1.0 + self.debt() / (seconds - self.debt() + self.round_trip());
        let share = STAKE * (LEARNING_SLOWNESS / slowness).min(1.0);
        (share * (self.spent + self.time_ahead())).max(self.stake_on_ash())
    }

    /// Oscillators whose periods do not divide 8 keep their tiles awake for ever, but HashLife needs to see each only
    /// once. So ash of that kind gets the time that its lesson takes, if the rest of the job can pay for it.
    fn stake_on_ash(&self) -> f64 {
        let (least, most) = SECONDS_PER_TILE_LEARNT.into_inner();
        let affordable = ASH_STAKE * self.time_ahead();
        let is_restless = self.price() >= self.tiles * SECONDS_PER_RESTLESS_TILE_STEP;
        match self.calm_laps >= CALM_LAPS && is_restless && affordable >= self.tiles * least {
            true => affordable.min(self.tiles * most),
            false => 0.0,
        }
    }

    /// What stepping to the end would take.
    fn time_ahead(&self) -> f64 {
        self.ahead * self.price()
    }

    /// What it takes to move to the other engine, warm up there, and come back.
    pub(super) fn round_trip(&self) -> f64 {
        self.move_time() + 3.0 * SHORTEST_LAP * self.price()
    }

    /// The time to move to the other engine and back, without warming up there.
    fn move_time(&self) -> f64 {
        SECONDS_PER_ROUND_TRIP + self.tiles * SECONDS_PER_TILE_MOVED
    }

    fn is_small(&self) -> bool {
        let work = self.sparse_work + self.cells * self.ahead.max(1.0);
        work <= (SMALL_JOB_PER_TILE * self.tiles).clamp(SMALL_JOB, LARGEST_SMALL_JOB)
    }

    /// The better of `sparse` and `tiles`, if either fits.
    fn step_engine(&self) -> Option<Engine> {
        let is_scattered = self.cells < self.tiles;
        match (self.fits(Sparse), self.fits(Tiles)) {
            (_, true) if self.current == Some(Tiles) => Some(Tiles),
            (true, true) if self.is_small() || is_scattered => Some(Sparse),
            (_, true) => Some(Tiles),
            (true, false) => Some(Sparse),
            (false, false) => None,
        }
    }

    /// Whether `engine` can run the rule, and is not expected to run out of memory.
    fn fits(&self, engine: Engine) -> bool {
        let bytes = match engine {
            Sparse => self.cells * SPARSE_STEP_MEMORY * BYTES_PER_CELL as f64,
            Tiles => self.tiles * BYTES_PER_TILE as f64,
            _ if self.on_grid => return false,
            _ => 0.0,
        };
        let has_room = self.current == Some(engine) || bytes <= budget(engine, self.memory) as f64;
        has_room && !self.failed.contains(&engine)
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(engine) => engine.fmt(f),
            Self::Survey => f.write_str("survey"),
            Self::GiveUp => f.write_str("give-up"),
        }
    }
}
