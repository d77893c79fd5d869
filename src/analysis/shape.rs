//! Cells as a list, apart from where they lie.

use super::partition::Partition;
use crate::geometry::{Point, Rect};
use crate::hash::HashMap;

/// Cells in reading order, moved so that their bounding box starts at 0,0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape(pub(super) Vec<Point>);

impl Shape {
    /// The shape of `cells`, and where its 0,0 lies.
    pub(super) fn of(cells: impl IntoIterator<Item = Point>) -> (Self, Point) {
        let mut cells: Vec<Point> = cells.into_iter().collect();
        let corner = bounds(cells.iter().copied()).map_or(Point::default(), Rect::top_left);
        cells
            .iter_mut()
            .for_each(|cell| *cell = cell.offset(-corner.x, -corner.y));
        cells.sort_unstable();
        (Self(cells), corner)
    }
}

pub(super) fn bounds(cells: impl IntoIterator<Item = Point>) -> Option<Rect> {
    cells.into_iter().map(Rect::of_cell).reduce(Rect::union)
}

/// Sorts `cells` into groups, largest first. Two cells are in one group if a chain of `ground`
/// joins them, with links of up to two cells: near enough to share a neighbour. `ground` includes
/// the cells.
pub(super) fn groups(
    cells: impl IntoIterator<Item = Point>,
    ground: impl IntoIterator<Item = Point>,
) -> Vec<Vec<Point>> {
    let numbers: HashMap<Point, usize> = ground.into_iter().zip(0..).collect();
    let mut partition = Partition::new(numbers.len());
    for (cell, &number) in &numbers {
        let later = (13..25).filter_map(|n| numbers.get(&cell.offset(n % 5 - 2, n / 5 - 2)));
        later.for_each(|&other| partition.join(number, other));
    }
    let mut groups = partition.sort(cells.into_iter().map(|cell| (numbers[&cell], cell)));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
