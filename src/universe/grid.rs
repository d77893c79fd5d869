//! Moves a bounded grid into the dense engine where that is quicker, and out again.

use super::Universe;
use super::auto::tuning::{
    DENSE_WORDS_PER_CELL, FEW_DENSE_WORDS, MOST_WALLED_WORDS, MOST_WRAPPED_WORDS, SMALL_JOB,
};
use super::cells::Cells;
use crate::engine::dense::DenseGrid;
use crate::support::engine_name::Engine;

/// Counting the cells costs about a generation, so a grid that is dense stays so for a shorter call.
const LONG_CALL: u64 = 64;

impl Universe {
    /// Before a call of so many generations. Returns whether the cells are dense.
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
        let (words, most) = (
            layout.words(),
            if layout.wraps {
                MOST_WRAPPED_WORDS
            } else {
                MOST_WALLED_WORDS
            },
        );
        // Each word is there twice, and as often again in the stripes of the threads.
        if words > most || 4 * size_of::<u64>() * words > self.room(Engine::Tiles) {
            return false;
        }
        let cells = self.cells.view().population() as usize;
        cells as f64 * generations as f64 > SMALL_JOB
            && words <= FEW_DENSE_WORDS + DENSE_WORDS_PER_CELL * cells
    }
}
