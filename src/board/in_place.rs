//! The original problem: step an m×n board in place, with O(1) extra space.

use super::{check_rows, lives_on};
use crate::error::Result;

const DEAD: i32 = 0;
const ALIVE: i32 = 1;
/// Alive now, dead next.
const DYING: i32 = -1;
/// Dead now, alive next.
const BORN: i32 = -2;

/// Steps a board of 0 and 1 by one generation of Conway's Life, in place and without allocating.
/// Everything outside the board is dead.
///
/// # Errors
///
/// If the rows are ragged or hold any other value. The error has the row and column, and the board is
/// left untouched.
///
/// ```
/// let mut rows = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
/// lifeplane::game_of_life(&mut rows)?;
/// assert_eq!(rows, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
pub fn game_of_life<Row: AsRef<[i32]> + AsMut<[i32]>>(rows: &mut [Row]) -> Result<()> {
    check_rows(rows)?;

    // Mark the cells that change, in a way that still shows their neighbours the old state.
    for y in 0..rows.len() {
        let (earlier, later) = rows.split_at_mut(y);
        let (row, later) = later.split_at_mut(1);
        let above = earlier.last().map_or(&[][..], Row::as_ref);
        let below = later.first().map_or(&[][..], Row::as_ref);
        mark_row(above, row[0].as_mut(), below);
    }

    for row in rows {
        for cell in row.as_mut() {
            *cell = i32::from(matches!(*cell, ALIVE | BORN));
        }
    }
    Ok(())
}

/// Slides the 3×3 block along `row`, so that each of its columns is counted only once.
fn mark_row(above: &[i32], row: &mut [i32], below: &[i32]) {
    let column = |row: &[i32], x: usize| old(above, x) + old(row, x) + old(below, x);
    let (mut left, mut middle) = (0, column(row, 0));
    for x in 0..row.len() {
        let (cell, right) = (old(row, x), column(row, x + 1));
        let neighbours = left + middle + right - cell;
        row[x] = mark(cell == 1, lives_on(cell, neighbours));
        (left, middle) = (middle, right);
    }
}

/// The state that a cell had before it was marked. Outside the board it is 0.
fn old(row: &[i32], x: usize) -> u8 {
    u8::from(matches!(row.get(x), Some(&(ALIVE | DYING))))
}

/// What a cell holds between the two passes.
pub(crate) fn mark(was_alive: bool, will_live: bool) -> i32 {
    [[DEAD, BORN], [DYING, ALIVE]][usize::from(was_alive)][usize::from(will_live)]
}
