//! Which cells lie close enough together to matter to each other.

use std::ops::Range;

use super::union_find::UnionFind;
use crate::geometry::Point;

/// Cells further apart than this share no neighbour.
pub(in crate::analysis) const REACH: i64 = 2;

/// Groups `cells`, which are in reading order, into chains in which each cell is within [`REACH`] of the next.
pub(in crate::analysis) fn groups(cells: &[Point]) -> Vec<Vec<Point>> {
    chains(cells, REACH).group_by_class(cells.iter().copied().enumerate())
}

/// Groups `cells`, which are in reading order, into pieces whose cells touch.
pub(in crate::analysis) fn pieces(cells: &[Point]) -> Vec<Vec<Point>> {
    chains(cells, 1).group_by_class(cells.iter().copied().enumerate())
}

/// The chains of `cells`, which are in reading order, as classes of indices. `reach` is 1 or 2.
pub(super) fn chains(cells: &[Point], reach: i64) -> UnionFind {
    let mut union_find = UnionFind::new(cells.len());
    // `row` is the index at which the current row begins. `above` holds the cells of the two previous rows that may
    // still be in reach.
    let mut row: usize = 0;
    let mut above: [Range<usize>; 2] = [0..0, 0..0];
    let mut last_row: Range<usize> = 0..0;
    for (index, cell) in cells.iter().enumerate() {
        if cell.y != cells[row].y {
            let rows = [row..index, std::mem::replace(&mut last_row, row..index)];
            above = rows.map(|row| {
                if cells[row.start].y >= cell.y - reach {
                    row
                } else {
                    0..0
                }
            });
            row = index;
        } else if index > row && cells[index - 1].x >= cell.x - reach {
            union_find.join(index, index - 1);
        }
        for row in &mut above {
            while row.start < row.end && cells[row.start].x < cell.x - reach {
                row.start += 1;
            }
            for other in row
                .clone()
                .take_while(|&other| cells[other].x <= cell.x + reach)
            {
                union_find.join(index, other);
            }
        }
    }
    union_find
}
