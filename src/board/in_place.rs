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
/// Ragged rows or any other value give an error with the row and column, and the board is left
/// untouched.
///
/// ```
/// let mut rows = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
/// lifeplane::game_of_life(&mut rows)?;
/// assert_eq!(rows, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
pub fn game_of_life<Row: AsRef<[i32]> + AsMut<[i32]>>(rows: &mut [Row]) -> Result<()> {
    let (width, height) = (check_rows(rows)?, rows.len());

    // Mark the cells that change, in a way that still shows their neighbours the old state.
    for y in 0..height {
        for x in 0..width {
            let was_alive = |x: usize, y: usize| matches!(rows[y].as_ref()[x], ALIVE | DYING);
            match (was_alive(x, y), lives_on(x, y, width, height, was_alive)) {
                (true, false) => rows[y].as_mut()[x] = DYING,
                (false, true) => rows[y].as_mut()[x] = BORN,
                _ => {}
            }
        }
    }

    for cell in rows.iter_mut().flat_map(|row| row.as_mut()) {
        *cell = if matches!(*cell, ALIVE | BORN) {
            ALIVE
        } else {
            DEAD
        };
    }
    Ok(())
}
