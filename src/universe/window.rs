//! Reading the cells of a universe: all of them, or those in a window.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Universe;
use super::cells::Cells;
use crate::board::Board;
use crate::board::counts::{Counts, zoomed_size};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span};
use crate::pattern::Pattern;
use crate::pattern::marks::Marks;
use crate::quadtree::Quadtree;
use crate::quadtree::zoom::AddCount;

/// The nanoseconds that reading the cells has taken. They are part of an engine's price.
#[derive(Default)]
pub(super) struct FrameTime(AtomicU64);

impl FrameTime {
    pub(super) fn take(&mut self) -> Duration {
        Duration::from_nanos(std::mem::take(self.0.get_mut()))
    }
}

impl Clone for FrameTime {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Universe {
    /// Reads the cells, and notes how long that takes.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Cells) -> T) -> T {
        let stopwatch = self.clock.stopwatch();
        let answer = read(&self.cells);
        let nanoseconds = stopwatch.processor_time().as_nanos() as u64;
        self.frame_time.0.fetch_add(nanoseconds, Relaxed);
        answer
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.read(|cells| cells.view().population())
    }

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounds(&self) -> Option<Rect> {
        self.read(|cells| cells.view().bounds())
    }

    /// See [`Pattern::extent`].
    pub(crate) fn extent(&self) -> Option<Rect> {
        Marks::extent(self.marks().map(Arc::as_ref), self.bounds())
    }

    /// Whether the cell is alive.
    pub fn get(&self, cell: impl Into<Point>) -> bool {
        let cell = cell.into();
        Rect::PLANE.contains(cell) && self.cells.view().get(cell)
    }

    /// The live cells, found as they are asked for, in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.cells_in(Rect::PLANE)
    }

    /// The number of live cells inside `window`. Like every method that takes a window, it costs in proportion to the
    /// window, however many cells live outside.
    pub fn population_in(&self, window: Rect) -> u128 {
        self.read(|cells| cells.view().population_in(window))
    }

    /// The smallest rectangle that holds every live cell inside `window`, or `None` if there is none.
    pub fn bounds_in(&self, window: Rect) -> Option<Rect> {
        self.read(|cells| cells.view().bounds_in(window))
    }

    /// The live cells inside `window`, found as they are asked for, in no promised order.
    pub fn cells_in(&self, window: Rect) -> impl Iterator<Item = Point> {
        self.cells.view().spans(window).flat_map(Span::cells)
    }

    /// Like [`to_pattern`](Self::to_pattern), with only the cells inside `window`.
    pub fn to_pattern_in(&self, window: Rect) -> Pattern {
        let tree = self.read(|cells| match cells {
            Cells::Stored(tree) if tree.bounds().is_none_or(|all| window.encloses(all)) => {
                Arc::clone(tree)
            }
            cells => Arc::new(cells.view().tree_in(window)),
        });
        Pattern {
            marks: self.marks().map(|marks| marks.cropped(window).into()),
            ..self.pattern_of(tree)
        }
    }

    pub(crate) fn spans(&self, window: Rect) -> impl Iterator<Item = Span> {
        self.cells.view().spans(window)
    }

    /// Like [`spans`](Self::spans), for a frame: the time counts towards the engine's price.
    #[cfg(feature = "viewer")]
    pub(crate) fn for_each_span(&self, window: Rect, visit: impl FnMut(Span)) {
        self.read(|cells| cells.view().spans(window).for_each(visit));
    }

    /// The cells inside `window`, as a board.
    ///
    /// # Errors
    ///
    /// If the window has more than 2^30 cells.
    pub fn snapshot(&self, window: Rect) -> Result<Board> {
        self.snapshot_zoomed(window, 1)
    }

    /// `window` zoomed out: each cell of the board stands for a `zoom` by `zoom` square, counted from
    /// the window's top-left, and is alive if any cell in it is.
    ///
    /// # Errors
    ///
    /// If `zoom` is 0, or the board would have more than 2^30 cells.
    pub fn snapshot_zoomed(&self, window: Rect, zoom: u64) -> Result<Board> {
        let mut board = Board::default();
        self.snapshot_into(window, zoom, &mut board)?;
        Ok(board)
    }

    /// Like [`snapshot_zoomed`](Self::snapshot_zoomed), but reuses the memory of `board`.
    ///
    /// # Errors
    ///
    /// If `zoom` is 0, or the board would have more than 2^30 cells.
    pub fn snapshot_into(&self, window: Rect, zoom: u64, board: &mut Board) -> Result<()> {
        let (width, height) = zoomed_size(window, zoom)?;
        board.reset(width, height)?;
        match zoom {
            1 => self.read(|cells| cells.view().draw(window, board)),
            _ => self.count(window, zoom, &mut |x, y, _| board.paint(x, y, 1)),
        }
        Ok(())
    }

    /// The number of live cells in each `zoom` by `zoom` square of `window`, counted from its
    /// top-left.
    ///
    /// # Errors
    ///
    /// Those of [`Counts::zeros`], and if a count passes 2^64 - 1.
    pub fn counts(&self, window: Rect, zoom: u64) -> Result<Counts> {
        let mut counts = Counts::zeros(window, zoom, 1)?;
        self.add_counts(window, zoom, &mut counts)?;
        Ok(counts)
    }

    /// Adds this generation to `counts`, which were made for such a window and zoom.
    pub(crate) fn add_counts(&self, window: Rect, zoom: u64, counts: &mut Counts) -> Result<()> {
        let mut fits = true;
        self.count(window, zoom, &mut |x, y, count| {
            fits &= counts.add(x, y, count)
        });
        if fits {
            return Ok(());
        }
        let message = format!(
            "at generation {} a count passes 2^64 - 1: use a smaller zoom",
            self.generation
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// Counts the live cells in each `zoom` by `zoom` square, for every zoomed view. `zoom` is at least 1.
    pub(crate) fn count(&self, window: Rect, zoom: u64, add_count: &mut AddCount) {
        self.read(|cells| cells.view().count(window, zoom, add_count));
    }
}
