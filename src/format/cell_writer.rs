//! Builds a tree from runs of cells, given from left to right and from the top down.

use super::source::too_many_cells;
use crate::error::Result;
use crate::geometry::{Point, Span, off_the_plane};
use crate::limits::{MAX_LISTED_CELLS, PLANE_RADIUS};
use crate::quadtree::{RowBuilder, Tree};

/// Where the next cell goes. Dead runs may take it off the plane.
pub(super) struct CellWriter {
    builder: RowBuilder,
    corner: Point,
    x: i128,
    y: i128,
    live_cells: u64,
}

impl CellWriter {
    pub(super) fn new(corner: Point) -> Self {
        Self {
            builder: RowBuilder::new(),
            corner,
            x: corner.x.into(),
            y: corner.y.into(),
            live_cells: 0,
        }
    }

    /// Draws up to 64 cells, and moves on by `length`.
    #[inline]
    pub(super) fn draw(&mut self, bits: u64, length: u64) -> Result<()> {
        if bits != 0 {
            let radius = i128::from(PLANE_RADIUS);
            if self.y >= radius || self.x + i128::from(bits.ilog2()) >= radius {
                return Err(off_the_plane("this run"));
            }
            self.live_cells += u64::from(bits.count_ones());
            if self.live_cells > MAX_LISTED_CELLS {
                return Err(too_many_cells());
            }
            self.builder.span(Span {
                x: self.x as i64,
                y: self.y as i64,
                bits,
            });
        }
        self.x += i128::from(length);
        Ok(())
    }

    pub(super) fn draw_run(&mut self, count: u64) -> Result<()> {
        (0..count).step_by(64).try_for_each(|done| {
            let length = (count - done).min(64);
            self.draw(u64::MAX >> (64 - length), length)
        })
    }

    #[inline]
    pub(super) fn skip(&mut self, count: u64) {
        self.x += i128::from(count);
    }

    /// Goes down by `count` rows, and back to the left edge.
    pub(super) fn next_row(&mut self, count: u64) -> Result<()> {
        (self.x, self.y) = (self.corner.x.into(), self.y + i128::from(count));
        self.builder.check_size()
    }

    pub(super) fn live_cells(&self) -> u64 {
        self.live_cells
    }

    /// The columns of the last row, and the rows so far.
    pub(super) fn extent(&self) -> (i128, i128) {
        let columns = self.x - i128::from(self.corner.x);
        (
            columns,
            self.y - i128::from(self.corner.y) + i128::from(columns > 0),
        )
    }

    pub(super) fn finish(self) -> Tree {
        self.builder.finish()
    }
}
