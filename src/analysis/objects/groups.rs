//! Which cells lie close enough together to matter to each other.

use super::partition::Partition;
use crate::geometry::Point;

/// Cells further apart than this share no neighbour.
pub(in crate::analysis) const REACH: i64 = 2;

/// The groups of `cells`, which are in reading order: chains with links no longer than [`REACH`].
pub(in crate::analysis) fn groups(cells: &[Point]) -> Vec<Vec<Point>> {
    chains(cells).sort(cells.iter().copied().enumerate())
}

/// The same as classes of indices.
pub(super) fn chains(cells: &[Point]) -> Partition {
    let mut partition = Partition::new(cells.len());
    // For the cell's own row and the two above it, the first cell that may still be in reach.
    let mut firsts: [usize; 3] = [0; 3];
    for (index, cell) in cells.iter().enumerate() {
        for (up, first) in (0..=REACH).zip(&mut firsts) {
            while cells[*first] < cell.offset(-REACH, -up) {
                *first += 1;
            }
            let last = cell.offset(REACH, -up);
            for other in (*first..index).take_while(|&other| cells[other] <= last) {
                partition.join(index, other);
            }
        }
    }
    partition
}
