//! Each cell's neighbours and fate, as the `sparse` engine tallies them.

use crate::geometry::{Point, Rect};
use crate::rule::table::{CENTRE, Neighbourhood, bit_at};
use crate::universe::Universe;

/// A cell's fate is the number of its live neighbours, plus these if it lives now, and next.
pub(super) const LIVES_NOW: u8 = 32;
pub(super) const LIVES_NEXT: u8 = 16;

/// A grid with more live cells along one side shows no fates.
const MOST_BORDER_CELLS: u128 = 1 << 16;

/// The fates of `window`, row after row. Outside a grid they are 0.
pub(super) fn fates(universe: &Universe, window: Rect) -> Option<Vec<u8>> {
    // Walls kill in ways that no count explains.
    if universe
        .marks()
        .is_some_and(|marks| !marks.walls.is_empty())
    {
        return None;
    }
    let (rule, width) = (universe.rule(), window.width() as i64);
    let area = rule.grid().unwrap_or(Rect::PLANE);
    let mut tallies: Vec<Neighbourhood> = vec![0; (width * window.height() as i64) as usize];
    let mut tally = |cell: Point| {
        for (dx, dy) in (0..9).map(|n| (n % 3 - 1, n / 3 - 1)) {
            let near = cell.offset(dx, dy);
            if window.contains(near) && area.contains(near) {
                let index = (near.y - window.top) * width + (near.x - window.left);
                tallies[index as usize] |= bit_at(-dx, -dy);
            }
        }
    };
    universe.cells_in(window.grown(1)).for_each(&mut tally);
    if let Some(grid) = rule.grid {
        for side in sides(area) {
            if universe.population_in(side) > MOST_BORDER_CELLS {
                return None;
            }
            (universe.cells_in(side)).for_each(|cell| grid.images(cell, 1, &mut tally));
        }
    }
    let table = rule.tables()[(universe.generation() % 2) as usize];
    let counted = rule.table.neighbourhood() & !CENTRE;
    let fate = |tally: Neighbourhood| {
        (tally & counted).count_ones() as u8
            + LIVES_NOW * u8::from(tally & CENTRE != 0)
            + LIVES_NEXT * u8::from(table.lives(tally))
    };
    Some(tallies.into_iter().map(fate).collect())
}

/// The outermost rows and columns.
fn sides(area: Rect) -> [Rect; 4] {
    let [mut left, mut top, mut right, mut bottom] = [area; 4];
    (left.right, top.bottom) = (area.left + 1, area.top + 1);
    (right.left, bottom.top) = (area.right - 1, area.bottom - 1);
    [left, top, right, bottom]
}
