//! Which cells lie close enough together to matter to each other.

use std::ops::Range;

use super::partition::Partition;
use crate::geometry::Point;

/// Cells further apart than this share no neighbour.
pub(in crate::analysis) const REACH: i64 = 2;

/// Sorts live cells into groups, by chains of ground with links no longer than [`REACH`].
#[derive(Clone, Default)]
pub(in crate::analysis) struct Grouper {
    ground: Vec<Point>,
    /// The indices of its live cells.
    live: Vec<usize>,
    /// The live cells group after group.
    sorted: Vec<Point>,
}

impl Grouper {
    pub(in crate::analysis) fn clear(&mut self) {
        self.ground.clear();
        self.live.clear();
    }

    /// The ground must come in reading order.
    pub(in crate::analysis) fn add(&mut self, cell: Point, is_live: bool) {
        self.live.extend(is_live.then_some(self.ground.len()));
        self.ground.push(cell);
    }

    pub(in crate::analysis) fn groups(&mut self) -> impl Iterator<Item = &[Point]> {
        let mut chains = chains(&self.ground);
        // First the size of each class, then where it starts, and at last where it ends.
        let mut ends: Vec<usize> = vec![0; self.ground.len()];
        self.live
            .iter()
            .for_each(|&index| ends[chains.class(index)] += 1);
        let mut total: usize = 0;
        for end in &mut ends {
            (*end, total) = (total, total + *end);
        }
        self.sorted.resize(total, Point::default());
        for &index in &self.live {
            let end = &mut ends[chains.class(index)];
            self.sorted[*end] = self.ground[index];
            *end += 1;
        }
        let mut start: usize = 0;
        let groups = ends
            .into_iter()
            .map(move |end| std::mem::replace(&mut start, end)..end);
        groups
            .filter(|range| !range.is_empty())
            .map(|range| &self.sorted[range])
    }
}

/// The chains of `cells`, which are in reading order, as classes of indices.
pub(super) fn chains(cells: &[Point]) -> Partition {
    let mut partition = Partition::new(cells.len());
    // Where the cell's own row begins, and what may still be in reach of the two rows above it.
    let mut row: usize = 0;
    let mut above: [Range<usize>; 2] = [0..0, 0..0];
    let mut last_row: Range<usize> = 0..0;
    for (index, cell) in cells.iter().enumerate() {
        if cell.y != cells[row].y {
            let rows = [row..index, std::mem::replace(&mut last_row, row..index)];
            above = rows.map(|row| {
                if cells[row.start].y >= cell.y - REACH {
                    row
                } else {
                    0..0
                }
            });
            row = index;
        } else if index > row && cells[index - 1].x >= cell.x - REACH {
            partition.join(index, index - 1);
        }
        for row in &mut above {
            while row.start < row.end && cells[row.start].x < cell.x - REACH {
                row.start += 1;
            }
            for other in row
                .clone()
                .take_while(|&other| cells[other].x <= cell.x + REACH)
            {
                partition.join(index, other);
            }
        }
    }
    partition
}
