//! Each cell's neighbours and fate, for the page to draw.

use crate::geometry::{Point, Rect};
use crate::rule::table::{CENTRE, block_around};
use crate::support::hash::HashSet;
use crate::universe::Universe;

/// A cell's fate is its count of live neighbours, plus `LIVES_NOW` if it is alive and `LIVES_NEXT` if it will be.
pub(super) const LIVES_NOW: u8 = 32;
pub(super) const LIVES_NEXT: u8 = 16;

/// No fates are shown if a side of the grid has more live cells than this.
const MOST_BORDER_CELLS: u128 = 1 << 16;

/// The fates of `window`, row after row. Outside a grid they are 0.
pub(super) fn fates(universe: &Universe, window: Rect) -> Option<Vec<u8>> {
    // A wall kills the cells beside it whatever their neighbour counts, so the fates would be wrong.
    if universe
        .marks()
        .is_some_and(|marks| !marks.walls.is_empty())
    {
        return None;
    }
    let rule = universe.rule();
    let area = rule.grid().unwrap_or(Rect::PLANE);
    let mut live: HashSet<Point> = universe.cells_in(window.grown(1)).collect();
    if let Some(grid) = rule.grid {
        for side in sides(area) {
            if universe.population_in(side) > MOST_BORDER_CELLS {
                return None;
            }
            (universe.cells_in(side))
                .for_each(|cell| grid.images(cell, 1, |image| _ = live.insert(image)));
        }
    }
    let table = rule.tables()[(universe.generation() % 2) as usize];
    let fate = |cell: Point| {
        let block = block_around(cell, |near| area.contains(cell) && live.contains(&near));
        rule.live_neighbours(block)
            + LIVES_NOW * u8::from(block & CENTRE != 0)
            + LIVES_NEXT * u8::from(table.lives(block))
    };
    let row = |y: i64| (window.left..window.right).map(move |x| Point::new(x, y));
    Some(
        (window.top..window.bottom)
            .flat_map(row)
            .map(fate)
            .collect(),
    )
}

/// The outermost rows and columns.
fn sides(area: Rect) -> [Rect; 4] {
    let [mut left, mut top, mut right, mut bottom] = [area; 4];
    (left.right, top.bottom) = (area.left + 1, area.top + 1);
    (right.left, bottom.top) = (area.right - 1, area.bottom - 1);
    [left, top, right, bottom]
}
