//! Every number that `auto` goes by. Times are in seconds.

use std::ops::RangeInclusive;

// How much to risk

/// The share of a job's expected time that HashLife's debt may reach.
pub const STAKE: f64 = 0.1;

/// While it learns a circuit, HashLife is about this many times slower than stepping. In chaos it
/// is up to 30 times slower, and its stake shrinks in proportion.
pub const LEARNING_SLOWNESS: f64 = 3.5;

/// HashLife is sure to learn ash that oscillates, in about this time for each tile. Its debt may then reach
/// `ASH_STAKE` of the time that stepping to the end would take.
pub const SECONDS_PER_TILE_LEARNT: RangeInclusive<f64> = 60e-6..=200e-6;
pub const ASH_STAKE: f64 = 0.5;

/// The share of HashLife's time that may be spent on measuring the price of stepping again. The first measurement may
/// take twice this share.
pub const PRICING_SHARE: f64 = 0.04;

/// A run that began on HashLife tries stepping if that may save `LEAST_SAVING` times the cost of the move. It first
/// stays on HashLife for a multiple of that cost: `SERIES_PATIENCE` in a series, and `CALL_PATIENCE` in a single call.
pub const LEAST_SAVING: f64 = 3.0;
pub const SERIES_PATIENCE: f64 = 0.25;
pub const CALL_PATIENCE: f64 = 3.0;

// Where to start

/// The work, in cells times generations, that `sparse` does in the time that `tiles` needs to start, and in the time
/// that `tiles` needs to make one tile.
pub const SMALL_JOB: f64 = 8.0;
pub const SMALL_JOB_PER_TILE: f64 = 4.0;

/// Beyond this much work, the hash map of `sparse` no longer fits the cache.
pub const LARGEST_SMALL_JOB: f64 = 4096.0;

/// A pattern whose squares occur this often is cheaper to run as a tree than to unfold.
pub const REPETITIVE: f64 = 12.0;

/// A pattern whose squares occur `ENGINEERED` times is no soup, and will not settle into ash. If it
/// is to run `VAST_RUN` generations, HashLife is sure to win and starts at once.
pub const ENGINEERED: f64 = 4.0;
pub const VAST_RUN: f64 = 1e7;

// When stepping shows its true cost

/// The fewest generations in a timed lap. In that time `tiles` takes a large pattern's gliders out of
/// its tiles, and lets the ash fall asleep.
pub const SHORTEST_LAP: f64 = 32.0;

/// Stepping is still getting cheaper if, from one lap to the next, a pattern keeps less than these
/// shares of its cells or of its price. A young soup loses cells long before a tile falls asleep.
pub const STEADY_CELLS: f64 = 0.97;
pub const STEADY_PRICE: f64 = 0.75;

/// From one lap to the next, chaos changes a population by about its square root. A lap is *calm* if the change is under
/// this share of that root. After `CALM_LAPS` such laps in a row, the pattern is taken for ash.
pub const CALM_CHANGE: f64 = 0.1;
pub const CALM_LAPS: u32 = 2;

/// Ash that costs this much for each tile and generation has oscillators that keep its tiles awake.
pub const SECONDS_PER_RESTLESS_TILE_STEP: f64 = 2e-9;

// Rough costs, for what has not been measured

pub const SECONDS_PER_TILE_STEP: f64 = 20e-9;

/// The cost of a tile's step where nearly everything is ash and gliders, and the cost of reading a tile for a frame.
pub const SECONDS_PER_IDLE_TILE_STEP: f64 = 0.05e-9;
pub const SECONDS_PER_TILE_READ: f64 = 25e-9;

/// Moving to the other engine, warming up there and coming back.
pub const SECONDS_PER_ROUND_TRIP: f64 = 300e-6;
pub const SECONDS_PER_TILE_MOVED: f64 = 2.2e-6;

/// The tiles for each 64×64 square that holds a live cell.
pub const TILES_PER_SQUARE: f64 = 2.0;

/// A step of `sparse` needs about this many times the memory of its cells.
pub const SPARSE_STEP_MEMORY: f64 = 12.0;

// How often to decide

/// A slice lasts this share of the time spent on the present engine, so slices are short while little is known. The
/// shortest slice still takes far longer than a decision, and the longest keeps Ctrl-C prompt.
pub const SLICE_SHARE: f64 = 1.0 / 16.0;
pub const SLICE_SECONDS: RangeInclusive<f64> = 100e-6..=10e-3;
