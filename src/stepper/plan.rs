//! Whether boards step in the dense engine or on the plane, and how they lie in the dense engine.

use super::Stepper;
use crate::board::Edges;
use crate::engine::cost::BoardRun;
use crate::engine::dense::Layout;
use crate::support::engine_name::Engine;

/// Boards lie side by side until a row has about this many columns: enough to fill its vectors,
/// and few enough for small boards to stay in the nearest cache.
const DENSE_COLUMNS: usize = 4096;

/// A group holds at most 1/`MOST_GROUPS` of all boards, so that every thread gets some. It may hold more if it needs
/// them to fill one vector of `VECTOR_COLUMNS`.
const VECTOR_COLUMNS: usize = 512;
const MOST_GROUPS: usize = 16;

/// The mean population is estimated from this many boards.
const SAMPLED_BOARDS: usize = 16;

/// In a longer run each board is stepped alone, and so ends as soon as it repeats. Together they
/// would have to wait for a common multiple of their periods.
const LONGEST_SHARED_RUN: u64 = 1 << 20;

/// A dense array may have this many words even where it is mostly padding or margin.
const SMALL_DENSE_WORDS: usize = 1 << 20;

pub(super) struct Plan {
    /// `None` for the plane.
    pub(super) dense: Option<Layout>,
    /// How long the whole run may take on one thread.
    pub(super) nanoseconds: f64,
}

impl Stepper {
    pub(super) fn plan(&self, generations: u64, frames: usize) -> Plan {
        let run = BoardRun {
            width: self.boards.width(),
            height: self.boards.height(),
            edges: self.plain_edges().unwrap_or(Edges::Wrap),
            population: self.usual_population(),
            generations,
            frames,
        };
        let (on_plane, on_dense) = (run.plane_cost(), |layout: &Layout| run.dense_cost(layout));
        // Under B0 most cells live, and keeping a dead border on the plane is slow, so prefer the dense engine.
        let must = self.has_true_b0() && self.plain_edges() == Some(Edges::Dead);
        let dense = self
            .layout(generations)
            .filter(|layout| self.engine == Engine::Auto && (must || on_dense(layout) <= on_plane));
        Plan {
            dense,
            nanoseconds: self.boards.len() as f64 * dense.as_ref().map_or(on_plane, on_dense),
        }
    }

    /// Whether the boards are so few, thin and tall that they are quicker to step transposed.
    pub(super) fn is_too_narrow(&self) -> bool {
        let columns = self.boards.width().saturating_mul(self.boards.len());
        self.engine == Engine::Auto
            && self.window.is_none()
            && columns <= VECTOR_COLUMNS / 16
            && self.boards.height() > DENSE_COLUMNS
    }

    /// The edges, or those equivalent to the rule's grid. `None` if the grid is twisted, shifted or not the board.
    pub(super) fn plain_edges(&self) -> Option<Edges> {
        let grid = self
            .start
            .rule
            .grid
            .filter(|grid| grid.area() == self.frame);
        self.edges.or(grid.and_then(Edges::of_grid))
    }

    /// How the boards would lie in the dense engine. `None` if that engine does not support the edges, or would take
    /// far more memory than the boards do.
    pub(super) fn layout(&self, generations: u64) -> Option<Layout> {
        let edges = self.plain_edges()?;
        let (window, board) = (self.window(), self.frame);
        let across = (board.left - window.left).max(window.right - board.right);
        let down = (board.top - window.top).max(window.bottom - board.bottom);
        // How far the window reaches beyond the board.
        let reach = across.max(down).max(0) as u64;
        let margin = match edges {
            // Infinite edges are a margin with a dead wall around it. Under B0 the wall differs from
            // the true plane at once, and the error spreads inward by a cell in each generation.
            Edges::Infinite if self.has_true_b0() => generations.saturating_add(reach),
            // Otherwise cells must first reach the wall, and the error must then travel back.
            Edges::Infinite => generations.midpoint(reach).max(reach),
            _ => 0,
        };
        let mut layout = Layout {
            width: self.boards.width(),
            height: self.boards.height(),
            margin: u16::try_from(margin).ok()?.into(),
            wraps: edges == Edges::Wrap,
            boards: 1,
        };
        if generations <= LONGEST_SHARED_RUN {
            let fair = self
                .boards
                .len()
                .div_ceil(MOST_GROUPS)
                .max(VECTOR_COLUMNS / layout.columns());
            layout.boards = (DENSE_COLUMNS / layout.columns())
                .min(fair)
                .clamp(1, self.boards.len());
        }
        let bytes_given = layout.boards * self.boards.area();
        (layout.words() <= SMALL_DENSE_WORDS.max(bytes_given / 8)).then_some(layout)
    }

    /// The mean population of the first few boards.
    fn usual_population(&self) -> f64 {
        let boards = self.boards.words().chunks(self.boards.words_per_board());
        let sample = boards.take(SAMPLED_BOARDS);
        let count = sample.len() as f64;
        sample
            .flatten()
            .map(|word| u64::from(word.count_ones()))
            .sum::<u64>() as f64
            / count
    }
}
