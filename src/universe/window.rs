//! Reading the cells of a universe: all of them, or those in a window.

use super::Universe;
use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span};

impl Universe {
    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.cells.view().population()
    }

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.view().bounds()
    }

    /// Whether the cell is alive.
    pub fn get(&self, cell: impl Into<Point>) -> bool {
        let cell = cell.into();
        Rect::PLANE.contains(cell) && self.cells.view().get(cell)
    }

    /// The live cells, found as they are asked for, in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.cells.view().spans(Rect::PLANE).flat_map(Span::cells)
    }

    /// The cells inside `window`, as a board. Fails if it has more than 2^30 cells.
    pub fn snapshot(&self, window: Rect) -> Result<Board> {
        self.snapshot_zoomed(window, 1)
    }

    /// `window` zoomed out: each cell of the board stands for a `zoom` by `zoom` square, counted
    /// from the window's top-left, and is alive if any cell in it is. Fails if `zoom` is 0.
    pub fn snapshot_zoomed(&self, window: Rect, zoom: u64) -> Result<Board> {
        let mut board = Board::default();
        self.snapshot_into(window, zoom, &mut board)?;
        Ok(board)
    }

    /// Like [`snapshot_zoomed`](Self::snapshot_zoomed), but reuses the memory of `board`.
    pub fn snapshot_into(&self, window: Rect, zoom: u64, board: &mut Board) -> Result<()> {
        if zoom == 0 {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "the zoom must be at least 1",
            ));
        }
        board.reset(
            window.width().div_ceil(zoom),
            window.height().div_ceil(zoom),
        )?;
        self.cells.view().draw(window, zoom, board);
        Ok(())
    }
}
