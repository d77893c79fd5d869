//! Which engine runs next. This decides how long a run takes, and never its cells.
//!
//! `sparse` and `tiles` *step*: their cost for each generation is steady and can be measured.
//! HashLife is a bet, slow until it has seen the pattern's repeats and then faster by any factor.
//! So the policy measures stepping, and stakes a fixed share of the expected time on HashLife.

use super::Engine;

/// The share of a run's expected time that HashLife may lose against stepping.
const STAKE: f64 = 0.12;

/// A job of up to this many cells times generations is over before `tiles` would pay.
const SMALL_JOB: f64 = 40_000.0;

/// Cells with fewer than this many to a tile are scattered.
const CELLS_PER_TILE: f64 = 1.0;

/// A pattern whose squares repeat this often is cheaper to run as a tree than to unfold.
const REPETITIVE: f64 = 16.0;

// Rough costs in seconds, for what has not been measured yet.
const SECONDS_PER_CELL_STEP: f64 = 50e-9;
const SECONDS_PER_TILE_STEP: f64 = 10e-9;
const SECONDS_PER_TILE_MOVED: f64 = 1.5e-6;
const SECONDS_PER_MOVE: f64 = 100e-6;

/// The pattern's size, counted or estimated.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub(super) cells: f64,
    pub(super) tiles: f64,
    /// How many times each distinct square occurs, on average.
    pub(super) repeats: f64,
}

/// All that the policy knows. Times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Situation {
    /// `None` while the cells are in no engine.
    pub(super) current: Option<Engine>,
    pub(super) size: Size,
    /// Which engines can run the rule and are not known to run out of memory.
    pub(super) sparse_fits: bool,
    pub(super) tiles_fit: bool,
    pub(super) hashlife_fits: bool,
    /// The generations that the caller still wants.
    pub(super) remaining: f64,
    /// All the time that this universe has run.
    pub(super) spent: f64,
    /// The cells times generations that `sparse` has run.
    pub(super) sparse_work: f64,
    /// What a generation took when last stepped.
    pub(super) step_time: Option<f64>,
    /// Whether the stepped pattern is known not to be burning down. While it is, stepping gets
    /// cheaper by itself and HashLife would learn nothing of use.
    pub(super) steady: bool,
    /// The time that earlier stays on HashLife lost against stepping.
    pub(super) lost: f64,
    /// The time that the present stay has lost so far.
    pub(super) losing: f64,
}

impl Situation {
    /// What a generation of stepping takes.
    pub(super) fn step_time(&self) -> f64 {
        self.step_time.unwrap_or(match self.stepper() {
            Some(Engine::Sparse) => self.size.cells * SECONDS_PER_CELL_STEP,
            _ => self.size.tiles * SECONDS_PER_TILE_STEP,
        })
    }

    /// The better of `sparse` and `tiles`, if either fits.
    fn stepper(&self) -> Option<Engine> {
        let small = self.sparse_work + self.size.cells * self.remaining.max(1.0) <= SMALL_JOB;
        let scattered = self.size.cells < CELLS_PER_TILE * self.size.tiles;
        match (self.sparse_fits, self.tiles_fit) {
            (_, true) if self.current == Some(Engine::Tiles) => Some(Engine::Tiles),
            (true, true) if small || scattered => Some(Engine::Sparse),
            (_, true) => Some(Engine::Tiles),
            (true, false) => Some(Engine::Sparse),
            (false, false) => None,
        }
    }
}

/// The engine for the next slice of the run, or `None` if none fits in memory.
pub(super) fn choose(now: &Situation) -> Option<Engine> {
    let hashlife = now.hashlife_fits.then_some(Engine::HashLife);
    let (Some(stepper), Some(hashlife)) = (now.stepper(), hashlife) else {
        return now.stepper().or(hashlife);
    };
    let ahead = now.remaining * now.step_time();
    let moving = SECONDS_PER_MOVE + now.size.tiles * SECONDS_PER_TILE_MOVED;
    // Half is held back, so that a pattern that turns regular later gets another chance.
    let stake = (STAKE * (now.spent + ahead) - now.lost) / 2.0;
    let bet = match now.current {
        None => now.size.repeats >= REPETITIVE && stepper == Engine::Tiles,
        Some(Engine::HashLife) => now.losing <= stake.min(ahead).max(moving),
        Some(_) => now.steady && stake.min(ahead / 4.0) > 2.0 * moving,
    };
    Some(if bet { hashlife } else { stepper })
}
