//! Cells as a list, regardless of their position on the plane.

use crate::geometry::{Point, Rect, Turn};

/// Cells in reading order, moved so that their bounding box starts at 0,0.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::analysis) struct Shape(Vec<Point>);

impl Shape {
    /// The shape of `cells`, and where its 0,0 lies.
    pub(in crate::analysis) fn of(cells: impl IntoIterator<Item = Point>) -> (Self, Point) {
        let mut shape = Self::default();
        let corner = shape.set_cells(cells);
        (shape, corner)
    }

    /// Like [`of`](Self::of), but reuses this shape's allocation.
    pub(super) fn set_cells(&mut self, cells: impl IntoIterator<Item = Point>) -> Point {
        self.0.clear();
        self.0.extend(cells);
        let corner = bounds(self.0.iter().copied()).map_or(Point::default(), Rect::top_left);
        for cell in &mut self.0 {
            *cell = cell.offset(-corner.x, -corner.y);
        }
        self.0.sort_unstable();
        corner
    }

    pub(in crate::analysis) fn cells(&self) -> &[Point] {
        &self.0
    }

    pub(in crate::analysis) fn turned(&self, turn: Turn) -> Self {
        Self::of(self.0.iter().map(|&cell| turn.apply(cell))).0
    }
}

pub(in crate::analysis) fn bounds(cells: impl IntoIterator<Item = Point>) -> Option<Rect> {
    cells.into_iter().map(Rect::of_cell).reduce(Rect::hull)
}

/// Whether cells within `bounds` can be a shape: moved to 0,0, they must still lie on the plane.
pub(in crate::analysis) fn fits_a_shape(bounds: Option<Rect>) -> bool {
    bounds.is_none_or(|bounds| bounds.width().max(bounds.height()) < 1 << 61)
}
