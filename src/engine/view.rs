//! Read-only questions about cells, which every engine and quadtree answers.

use super::sparse::Sparse;
use crate::board::Board;
use crate::geometry::{Point, Rect, Span};
use crate::quadtree::zoom::{AddCount, count_spans, count_tree};
use crate::quadtree::{Quadtree, Tree};

/// A method that takes a window costs in proportion to the window, and not to the cells outside.
pub(crate) trait View {
    fn get(&self, cell: Point) -> bool;

    fn population(&self) -> u128;

    fn bounds(&self) -> Option<Rect>;

    /// The live cells inside `window`, in no promised order.
    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_>;

    fn population_in(&self, window: Rect) -> u128 {
        self.spans(window)
            .map(|span| u128::from(span.bits.count_ones()))
            .sum()
    }

    fn bounds_in(&self, window: Rect) -> Option<Rect> {
        bounds_of(self.spans(window))
    }

    fn tree_in(&self, window: Rect) -> Tree {
        let mut spans: Vec<Span> = self.spans(window).collect();
        spans.sort_unstable_by_key(|span| (span.y, span.x));
        Tree::from_spans(spans)
    }

    /// Brings to life the live cells of `window` in `board`, which has its size.
    fn draw(&self, window: Rect, board: &mut Board) {
        board.paint_spans(self.spans(window), window);
    }

    /// Counts the live cells in each `zoom` by `zoom` square of `window`.
    fn count(&self, window: Rect, zoom: u64, add_count: &mut AddCount) {
        count_spans(self.spans(window), window, zoom, add_count);
    }
}

/// The bounding box of spans that each hold a live cell.
pub(crate) fn bounds_of(spans: impl Iterator<Item = Span>) -> Option<Rect> {
    let bounds = |span: Span| Rect {
        left: span.x + i64::from(span.bits.trailing_zeros()),
        top: span.y,
        right: span.x + i64::from(64 - span.bits.leading_zeros()),
        bottom: span.y + 1,
    };
    spans.map(bounds).reduce(Rect::union)
}

impl<T: Quadtree> View for T {
    fn get(&self, cell: Point) -> bool {
        Quadtree::get(self, cell)
    }

    fn population(&self) -> u128 {
        Quadtree::population(self)
    }

    fn bounds(&self) -> Option<Rect> {
        Quadtree::bounds(self)
    }

    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_> {
        Box::new(Quadtree::spans(self, window))
    }

    fn population_in(&self, window: Rect) -> u128 {
        Quadtree::population_in(self, window)
    }

    fn bounds_in(&self, window: Rect) -> Option<Rect> {
        Quadtree::bounds_in(self, window)
    }

    fn tree_in(&self, window: Rect) -> Tree {
        Quadtree::tree_in(self, window)
    }

    fn draw(&self, window: Rect, board: &mut Board) {
        board.paint_spans(Quadtree::spans(self, window), window);
    }

    fn count(&self, window: Rect, zoom: u64, add_count: &mut AddCount) {
        count_tree(self, window, zoom, add_count);
    }
}

impl View for Sparse {
    fn get(&self, cell: Point) -> bool {
        self.live.contains(&cell)
    }

    fn population(&self) -> u128 {
        self.live.len() as u128
    }

    fn bounds(&self) -> Option<Rect> {
        self.live
            .iter()
            .map(|&cell| Rect::of_cell(cell))
            .reduce(Rect::union)
    }

    /// Looks up the window's cells, or goes through the live ones if those are fewer.
    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_> {
        if window.width().max(1).saturating_mul(window.height()) < self.live.len() as u64 {
            let row = move |y| (window.left..window.right).map(move |x| Point::new(x, y));
            let cells = (window.top..window.bottom).flat_map(row);
            let live = cells.filter(|cell| self.live.contains(cell));
            return Box::new(live.map(Span::of_cell));
        }
        let inside = self.live.iter().filter(move |&&cell| window.contains(cell));
        Box::new(inside.map(|&cell| Span::of_cell(cell)))
    }
}
