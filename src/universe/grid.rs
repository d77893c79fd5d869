//! Moves a bounded grid into the dense engine where that is quicker, and out again.

use super::Universe;
use super::auto::tuning::SMALL_JOB;
use super::cells::Cells;
use crate::board::Edges;
use crate::engine::cost::{BoardRun, GENERATIONS_TO_REPEAT};
use crate::engine::dense::DenseGrid;
use crate::support::engine_name::Engine;

/// Counting the cells costs about one generation, so a grid in the dense engine stays there, without a recount, for any
/// call shorter than this.
const LONG_CALL: u64 = 64;

impl Universe {
    /// Moves the cells into or out of the dense engine for a call of `generations`. Returns whether they are in it.
    pub(super) fn choose_dense(&mut self, generations: u64) -> bool {
        let is_dense = matches!(self.cells, Cells::Dense(_));
        if is_dense && self.wanted == Engine::Auto && generations < LONG_CALL {
            return true;
        }
        match (self.suits_dense(generations), is_dense) {
            (true, false) => {
                if let Some(grid) = DenseGrid::new(self.cells.view(), &self.rule) {
                    self.cells = Cells::Dense(Box::new(grid));
                }
            }
            (false, true) => self.store(self.cells.to_tree()),
            _ => {}
        }
        matches!(self.cells, Cells::Dense(_))
    }

    fn suits_dense(&self, generations: u64) -> bool {
        let grid = self
            .rule
            .grid
            .filter(|_| self.wanted == Engine::Auto && generations > 0);
        let Some(layout) = grid.as_ref().and_then(DenseGrid::layout) else {
            return false;
        };
        // Allow for four copies of each word: two in the dense arrays, and two in the threads' stripes.
        if layout.words().saturating_mul(4 * size_of::<u64>()) > self.room(Engine::Tiles) {
            return false;
        }
        // More calls are likely to follow, so the choice is made for a long run.
        let run = BoardRun {
            width: layout.width,
            height: layout.height,
            edges: if layout.wraps {
                Edges::Wrap
            } else {
                Edges::Dead
            },
            population: self.cells.view().population() as f64,
            generations: GENERATIONS_TO_REPEAT,
            frames: 1,
        };
        run.population * generations as f64 > SMALL_JOB
            && run.dense_cost(&layout) <= run.plane_cost()
    }
}
