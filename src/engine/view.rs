//! What every way of holding cells can tell.

use super::sparse::Sparse;
use crate::board::Board;
use crate::geometry::{Point, Rect, Span};
use crate::quadtree::{Quadtree, zoom::for_each_pixel};

pub(crate) trait View {
    fn get(&self, cell: Point) -> bool;

    fn population(&self) -> u128;

    fn bounds(&self) -> Option<Rect>;

    /// The live cells inside `window`, in no promised order.
    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_>;

    /// Lights each cell of `board` whose `zoom` by `zoom` square of `window` holds a live cell.
    fn draw(&self, window: Rect, zoom: u64, board: &mut Board) {
        board.paint_spans(self.spans(window), window, zoom);
    }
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

    fn draw(&self, window: Rect, zoom: u64, board: &mut Board) {
        if zoom < 1 << T::LEAF_LEVEL {
            return board.paint_spans(Quadtree::spans(self, window), window, zoom);
        }
        for_each_pixel(self, window, zoom, |x, y| {
            board.paint(x as usize, y as usize, 1)
        });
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

    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_> {
        let inside = self.live.iter().filter(move |&&cell| window.contains(cell));
        Box::new(inside.map(|&cell| Span::of_cell(cell)))
    }
}
