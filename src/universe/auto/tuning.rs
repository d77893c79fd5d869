//! Every number that `auto` goes by. Times are in seconds.

use std::ops::RangeInclusive;

// How much to risk

/// The share of a run's expected time that may be lost in finding the better engine.
pub const STAKE: f64 = 0.1;

/// The share of what is left of the stake that one stay on HashLife may lose. The rest is another
/// chance for a pattern that turns regular later.
pub const STAKE_PER_STAY: f64 = 2.0 / 3.0;

/// A stay that is so many times slower than stepping has met chaos, and gets only this share of
/// its stake.
pub const HOPELESS: f64 = 7.0;
pub const STAKE_IF_HOPELESS: f64 = 1.0 / 3.0;

/// The move there counts as lost, and the first jumps know nothing yet. So a stay may always lose
/// the time of this many moves, or it could end at the door.
pub const SHORTEST_STAY: f64 = 4.0;

/// HashLife starts over with short jumps, so a new bet gets further only if it may lose this many
/// times as much as those before it.
pub const RAISE: f64 = 4.0;

/// Fewer generations are never worth a bet, however slow a step seemed. A game loop stays put.
pub const SHORTEST_BET: f64 = 64.0;

// Where to start

/// `sparse` runs this many cells times generations in the time that `tiles` needs to start, and
/// this many in the time that it needs to make each tile.
pub const SMALL_JOB: f64 = 8.0;
pub const SMALL_JOB_PER_TILE: f64 = 4.0;

/// A pattern whose squares occur this often is cheaper to run as a tree than to unfold.
pub const REPETITIVE: f64 = 16.0;

/// One whose squares occur this often is no soup, and will not burn down. If it is to run this many
/// generations, the bet on HashLife is certain and is made at once.
pub const BUILT: f64 = 4.0;
pub const VAST_RUN: f64 = 1e7;

// When stepping shows its true cost

/// With fewer tiles than this, a pattern burns down too soon to wait for it, and a sweep's time
/// says little about that of a tile.
pub const MANY_TILES: usize = 100;

/// By this many generations the gliders of a large pattern are in flight, and its ash is asleep.
pub const WARM_UP: u64 = 64;

/// Stepping is still getting cheaper if, while its age doubles, a pattern keeps less than these
/// shares of its cells or of its cost. A young soup loses cells long before a tile falls asleep.
pub const STEADY_CELLS: f64 = 0.97;
pub const STEADY_COST: f64 = 0.75;

/// The time of a step is the least of this many slices, for a busy machine or one of the rare looks
/// for gliders only ever adds to it.
pub const TIMED_SLICES: usize = 3;

// Trials of `tiles`, beside HashLife

/// No count shows what gliders in flight will save: stepping may be this many times as fast.
pub const FLIGHTS_SPEEDUP: f64 = 100.0;

/// A trial lasts this many slices after the warm-up, and all of it costs as much as so many moves.
pub const TRIAL_SLICES: u32 = 4;
pub const MOVES_PER_TRIAL: f64 = 2.0;

/// The next trial waits until the stay is this many times as long, so that all cost little more
/// than the last.
pub const TRIAL_SPACING: f64 = 4.0;

// Rough costs, for what has not been measured

pub const SECONDS_PER_CELL_STEP: f64 = 50e-9;
pub const SECONDS_PER_TILE_STEP: f64 = 20e-9;
pub const SECONDS_PER_TILE_MOVED: f64 = 1.5e-6;
pub const SECONDS_PER_MOVE: f64 = 100e-6;

/// The tiles for each 64×64 square that holds a live cell, and the visits for each that changes.
pub const TILES_PER_SQUARE: f64 = 2.0;
pub const VISITS_PER_SQUARE: f64 = 1.3;

/// A step of `sparse` needs about this many times the memory of its cells.
pub const SPARSE_STEP_MEMORY: f64 = 12.0;

// How often to decide

/// A slice takes this share of the time so far, and so is short while little is known. The
/// shortest dwarfs a decision, and the longest keeps Ctrl-C prompt.
pub const SLICE_SHARE: f64 = 1.0 / 16.0;
pub const SLICE_SECONDS: RangeInclusive<f64> = 100e-6..=10e-3;
