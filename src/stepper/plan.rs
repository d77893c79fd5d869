//! Whether boards step in the dense engine or on the plane. This decides how long a run takes, and
//! never its cells.
//!
//! The dense engine costs nothing to set up, and then pays for every cell in every generation. The
//! plane is costly to set up, and then pays only for what is alive and still changing.

use super::Stepper;
use crate::board::Edges;
use crate::engine::dense::Layout;
use crate::rule::grid::Surface;
use crate::support::engine_name::Engine;

/// Boards lie side by side until a row has about this many columns: enough to fill its vectors,
/// and few enough for small boards to stay in the nearest cache.
const DENSE_COLUMNS: usize = 4096;

/// Once a row fills one vector of `VECTOR_COLUMNS`, a group of boards takes at most 1/`MOST_GROUPS`
/// of them all, so that every thread gets some.
const VECTOR_COLUMNS: usize = 512;
const MOST_GROUPS: usize = 16;

/// The population is judged by this many boards.
const SAMPLED_BOARDS: usize = 16;

/// In a longer run each board is stepped alone, and so ends as soon as it repeats. Together they
/// would have to wait for a common multiple of their periods.
const LONGEST_SHARED_RUN: u64 = 1 << 20;

/// A dense array may have this many words even where it is mostly padding or margin.
const SMALL_DENSE_WORDS: usize = 1 << 20;

/// About how many generations a soup stays busy, and after how many it has repeated.
const BUSY_GENERATIONS: f64 = 3000.0;
const GENERATIONS_TO_REPEAT: f64 = 30_000.0;

// Rough costs under Life, in nanoseconds. Other rules slow both ways alike.
const PER_DENSE_WORD: f64 = 0.5;
const PER_PROJECTION: f64 = 2000.0;
const PER_PROJECTED_CELL: f64 = 5.0;
const PER_FRAME_ON_PLANE: f64 = 500.0;
const PER_TILE: f64 = 15.0;
const PER_BORDER_TILE: f64 = 40.0;

/// The side of a tile, and the fewest cells that keep one awake.
const TILE_SIDE: f64 = 56.0;
const CELLS_PER_TILE: f64 = 3.0;

pub(super) struct Plan {
    /// `None` for the plane.
    pub(super) dense: Option<Layout>,
    /// How long the whole run may take on one thread.
    pub(super) nanoseconds: f64,
}

impl Stepper {
    pub(super) fn plan(&self, generations: u64, frames: usize) -> Plan {
        let (count, frames) = (self.boards.len() as f64, frames as f64);
        let on_plane = self.cost_on_plane(generations, frames);
        let on_dense = |layout: &Layout| {
            let steps = (generations as f64).min(GENERATIONS_TO_REPEAT);
            let copying = (1.0 + frames) * (layout.height * layout.width.div_ceil(64)) as f64;
            PER_DENSE_WORD * steps * layout.words() as f64 / layout.boards as f64 + copying
        };
        // Under B0 most cells live, and a wall of dead ones is slow to keep up on the plane.
        let must = self.has_true_b0() && self.plain_edges() == Some(Edges::Dead);
        let dense = self
            .layout(generations)
            .filter(|layout| self.engine == Engine::Auto && (must || on_dense(layout) <= on_plane));
        Plan {
            dense,
            nanoseconds: count * dense.as_ref().map_or(on_plane, on_dense),
        }
    }

    /// Whether the boards are so few, thin and tall that they should be stepped on their sides.
    pub(super) fn is_too_narrow(&self) -> bool {
        let columns = self.boards.width().saturating_mul(self.boards.len());
        self.engine == Engine::Auto
            && self.window.is_none()
            && columns <= VECTOR_COLUMNS / 16
            && self.boards.height() > DENSE_COLUMNS
    }

    /// The edges, or those that the rule's grid amounts to.
    pub(super) fn plain_edges(&self) -> Option<Edges> {
        let grid = self
            .start
            .rule
            .grid
            .filter(|grid| grid.area() == self.frame);
        self.edges.or(match grid.map(|grid| grid.surface) {
            Some(Surface::Plane) => Some(Edges::Dead),
            Some(Surface::TORUS) => Some(Edges::Wrap),
            _ => None,
        })
    }

    /// How the boards would lie in the dense engine. `None` if that has no such edges, or would take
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

    /// The estimated nanoseconds for one board on the plane.
    fn cost_on_plane(&self, generations: u64, frames: f64) -> f64 {
        let sample = self
            .boards
            .words()
            .chunks(self.boards.words_per_board())
            .take(SAMPLED_BOARDS);
        let count = sample.len() as f64;
        let cells = sample
            .flatten()
            .map(|word| u64::from(word.count_ones()))
            .sum::<u64>() as f64
            / count;
        let [across, down] =
            [self.boards.width(), self.boards.height()].map(|side| side as f64 / TILE_SIDE + 1.0);
        let awake = |tiles: f64| tiles.min(1.0 + cells / CELLS_PER_TILE);
        let border = match self.edges {
            Some(Edges::Infinite) => 0.0,
            _ => PER_BORDER_TILE * awake(2.0 * (across + down)),
        };
        PER_PROJECTION
            + PER_PROJECTED_CELL * cells
            + PER_FRAME_ON_PLANE * awake(across * down) * (frames - 1.0)
            + PER_TILE * awake(across * down) * (generations as f64).min(BUSY_GENERATIONS)
            + border * (generations as f64).min(GENERATIONS_TO_REPEAT)
    }
}
