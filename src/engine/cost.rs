//! Estimates the time to run a board in the dense engine and on the plane, so that the cheaper way can be chosen. The
//! choice affects only how long a run takes, never its result.
//!
//! The dense engine costs nothing to set up, and then pays for every cell in every generation. The plane is costly to
//! set up, and then pays only for what is alive and still changing.

use super::dense::Layout;
use super::kernel::TILE_SIDE;
use crate::board::Edges;

/// Roughly how many generations a random soup stays active, and after how many it has fallen into a cycle.
const BUSY_GENERATIONS: u64 = 3000;
pub(crate) const GENERATIONS_TO_REPEAT: u64 = 30_000;

// Rough costs under Life, in nanoseconds. Other rules slow the dense engine and the plane alike, so these costs serve
// for them too.
const PER_DENSE_WORD: f64 = 0.5;
const PER_PROJECTION: f64 = 2000.0;
const PER_PROJECTED_CELL: f64 = 5.0;
const PER_FRAME_ON_PLANE: f64 = 500.0;
const PER_TILE: f64 = 15.0;
const PER_TILE_AT_DEAD_EDGE: f64 = 40.0;
const PER_TILE_AT_WRAPPING_EDGE: f64 = 425.0;

/// The fewest cells that keep a tile awake.
const CELLS_PER_TILE: f64 = 3.0;

/// The run of one board.
#[derive(Clone, Copy)]
pub(crate) struct BoardRun {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) edges: Edges,
    pub(crate) population: f64,
    pub(crate) generations: u64,
    pub(crate) frames: usize,
}

impl BoardRun {
    /// The estimated nanoseconds for this board in the dense engine, with the boards arranged as in `layout`.
    pub(crate) fn dense_cost(&self, layout: &Layout) -> f64 {
        let steps = self.generations.min(GENERATIONS_TO_REPEAT) as f64;
        let copying = (1.0 + self.frames as f64) * (self.height * self.width.div_ceil(64)) as f64;
        PER_DENSE_WORD * steps * layout.words() as f64 / layout.boards as f64 + copying
    }

    /// The estimated nanoseconds for this board on the plane.
    pub(crate) fn plane_cost(&self) -> f64 {
        let [across, down] =
            [self.width, self.height].map(|side| side as f64 / TILE_SIDE as f64 + 1.0);
        let awake = (across * down).min(1.0 + self.population / CELLS_PER_TILE);
        let at_edge = (awake * 2.0 * (across + down) / (across * down)).max(1.0);
        let per_tile_at_edge = match self.edges {
            Edges::Dead => PER_TILE_AT_DEAD_EDGE,
            Edges::Wrap => PER_TILE_AT_WRAPPING_EDGE,
            Edges::Infinite => 0.0,
        };
        PER_PROJECTION
            + PER_PROJECTED_CELL * self.population
            + PER_FRAME_ON_PLANE * awake * (self.frames as f64 - 1.0)
            + PER_TILE * awake * self.generations.min(BUSY_GENERATIONS) as f64
            + per_tile_at_edge * at_edge * self.generations.min(GENERATIONS_TO_REPEAT) as f64
    }
}
