//! The rules of `auto`: a pure function from what is known to what is done next.

use std::fmt;

use super::tuning::*;
use crate::engine::sparse::BYTES_PER_CELL;
use crate::engine::tiles::BYTES_PER_TILE;
use crate::universe::Engine::{self, HashLife, Sparse, Tiles};
use crate::universe::memory::budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Move the cells there if need be, and run a slice.
    Run(Engine),
    /// Count the cells, and ask again.
    Survey,
    /// Time a copy of the cells on `tiles`, and ask again.
    Trial,
    /// Every engine has run out of memory.
    GiveUp,
}

/// An order, with its reason for the log.
pub(super) type Decision = (Order, &'static str);

/// All that the policy knows. Times are in seconds.
#[derive(Clone, Debug, Default)]
pub(super) struct Situation {
    /// `None` while the cells are stored.
    pub(super) current: Option<Engine>,
    /// The generations that the caller still wants.
    pub(super) remaining: f64,
    pub(super) on_grid: bool,
    pub(super) memory: usize,
    /// The engines that ran out of memory on the present cells.
    pub(super) failed: Vec<Engine>,

    /// Whether the present cells have been surveyed. Until then, their size may be out of date.
    pub(super) surveyed: bool,
    pub(super) cells: f64,
    pub(super) tiles: f64,
    pub(super) repeats: f64,

    /// All the time that this universe has run.
    pub(super) spent: f64,
    /// The cells times generations that `sparse` has run.
    pub(super) sparse_work: f64,
    /// What a generation of stepping takes.
    pub(super) step_time: Option<f64>,
    /// Whether stepping may have stopped getting cheaper by itself. Until then its time misleads,
    /// and HashLife would learn nothing of use.
    pub(super) steady: bool,

    /// The time that earlier stays on HashLife lost against stepping.
    pub(super) lost: f64,
    pub(super) stay: Stay,
}

/// The account of the present stay on HashLife.
#[derive(Clone, Debug, Default)]
pub(super) struct Stay {
    pub(super) seconds: f64,
    /// What its finished jumps would have taken to step, and what they have lost against that.
    pub(super) earned: f64,
    pub(super) losing: f64,
    /// The time that the jump under way has taken, and its generations.
    pub(super) jumping: f64,
    pub(super) jump: f64,
    /// What a generation took in the last finished jumps.
    pub(super) pace: f64,
    /// After how many seconds stepping was last timed with its gliders in flight, and that time.
    pub(super) timed: Option<(f64, f64)>,
}

pub(super) fn decide(now: &Situation) -> Decision {
    let (order, reason) = wish(now);
    let changes_nothing = now.current.map(Order::Run) == Some(order);
    if changes_nothing || now.surveyed {
        (order, reason)
    } else {
        (Order::Survey, "a change is near")
    }
}

fn wish(now: &Situation) -> Decision {
    match (now.stepper(), now.fits(HashLife), now.current) {
        (Some(stepper), true, None) => start(now, stepper),
        (Some(stepper), true, Some(HashLife)) => on_hashlife(now, stepper),
        (Some(stepper), true, Some(_)) => stepping(now, stepper),
        (Some(stepper), false, _) => (Order::Run(stepper), "hashlife cannot run it"),
        (None, true, _) => (Order::Run(HashLife), "nothing else fits"),
        // The estimates are rough, so an engine that has not failed gets its try.
        (None, false, _) => match [Tiles, Sparse].iter().find(|it| !now.failed.contains(it)) {
            Some(&untried) => (Order::Run(untried), "it may fit after all"),
            None => (Order::GiveUp, "nothing fits"),
        },
    }
}

fn start(now: &Situation, stepper: Engine) -> Decision {
    if stepper == Sparse {
        (Order::Run(Sparse), "few or scattered cells")
    } else if now.repeats >= REPETITIVE {
        (Order::Run(HashLife), "a repetitive tree")
    } else if now.repeats >= BUILT && now.remaining >= VAST_RUN {
        (Order::Run(HashLife), "a vast run, and no soup")
    } else {
        (Order::Run(Tiles), "an ordinary pattern")
    }
}

fn stepping(now: &Situation, stepper: Engine) -> Decision {
    let there_and_back = 2.0 * now.move_time();
    if now.remaining < SHORTEST_BET || (stepper == Sparse && now.is_small()) {
        (Order::Run(stepper), "a short run")
    } else if now.stake().min(STAKE * now.time_ahead()) <= there_and_back.max(RAISE * now.lost) {
        (Order::Run(stepper), "too little to stake")
    } else if !now.steady {
        (Order::Run(stepper), "not steady yet")
    } else {
        (Order::Run(HashLife), "a bet")
    }
}

fn on_hashlife(now: &Situation, stepper: Engine) -> Decision {
    let stay = &now.stay;
    let overdue = stay.jumping - stay.jump.min(now.remaining) * now.step_time();
    let behind = stay.losing + overdue.max(0.0);
    let mut stake = now.stake();
    if behind > HOPELESS * stay.earned {
        stake *= STAKE_IF_HOPELESS;
    }
    if behind
        > stake
            .min(now.time_ahead())
            .max(SHORTEST_STAY * now.move_time())
    {
        (Order::Run(stepper), "the bet is lost")
    } else if stepper == Tiles && is_worth_a_trial(now) {
        (Order::Trial, "tiles may be faster than they seem")
    } else {
        (Order::Run(HashLife), "within its stake")
    }
}

/// On HashLife the time of a step is only an estimate, and gliders in flight may beat it by far.
fn is_worth_a_trial(now: &Situation) -> bool {
    let (stay, cost) = (&now.stay, MOVES_PER_TRIAL * now.move_time());
    let pace = stay.pace.max(stay.jumping / stay.jump.max(1.0));
    let (is_due, best_step_time) = match stay.timed {
        None => (true, now.step_time() / FLIGHTS_SPEEDUP),
        // If all that has grown since is gliders, it costs no more now.
        Some((then, step_time)) => (stay.seconds > TRIAL_SPACING * then, step_time),
    };
    let best_gain = now.remaining * (pace - best_step_time);
    // HashLife may end at any moment, so only the time that it has taken is sure.
    is_due && cost < STAKE * stay.seconds.min(best_gain)
}

impl Situation {
    pub(super) fn step_time(&self) -> f64 {
        self.step_time.unwrap_or_else(|| match self.stepper() {
            Some(Sparse) => self.cells * SECONDS_PER_CELL_STEP,
            _ => self.tiles * SECONDS_PER_TILE_STEP,
        })
    }

    /// What stepping to the end would take.
    fn time_ahead(&self) -> f64 {
        self.remaining * self.step_time()
    }

    fn move_time(&self) -> f64 {
        SECONDS_PER_MOVE + self.tiles * SECONDS_PER_TILE_MOVED
    }

    /// What one stay on HashLife may lose.
    fn stake(&self) -> f64 {
        STAKE_PER_STAY * (STAKE * (self.spent + self.time_ahead()) - self.lost)
    }

    fn is_small(&self) -> bool {
        let work = self.sparse_work + self.cells * self.remaining.max(1.0);
        work <= SMALL_JOB.max(SMALL_JOB_PER_TILE * self.tiles)
    }

    /// The better of `sparse` and `tiles`, if either fits.
    fn stepper(&self) -> Option<Engine> {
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
            Self::Trial => f.write_str("trial"),
            Self::GiveUp => f.write_str("give-up"),
        }
    }
}
