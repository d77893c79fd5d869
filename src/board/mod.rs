//! Bounded m×n arrays, one or many, and the original problem.

pub(crate) mod bits;
pub(crate) mod bytes;
pub(crate) mod counts;
mod edges;
mod in_place;
pub(crate) mod mistakes;
pub(crate) mod stack;

pub use edges::Edges;
pub use in_place::game_of_life;
pub(crate) use in_place::mark;
pub use stack::Stack;

use std::fmt;
use std::ops::Index;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Rect, Span};
use crate::limits::MAX_BOARD_CELLS;
use crate::support::allocate::zeroed;
use crate::support::hash::split_mix;
use crate::support::simd::Lanes;

/// An m×n array of cells, at most 2^30 of them. It prints as rows of `.` and `O`.
///
/// ```
/// use lifeplane::Board;
///
/// let blinker = Board::from_rows(&[[0, 0, 0], [1, 1, 1], [0, 0, 0]])?;
/// assert_eq!(blinker.next_generation().to_string(), ".O.\n.O.\n.O.\n");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Board {
    width: usize,
    height: usize,
    /// Row after row, 0 or 1.
    cells: Vec<u8>,
}

impl Board {
    /// A board of dead cells.
    ///
    /// # Errors
    ///
    /// If it has more than 2^30 cells, or the system has no memory for them.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Self::check_size(width as u64, height as u64)?;
        Ok(Self::from_cells(width, height, zeroed(width * height)?))
    }

    /// Takes `height` rows of `width` values, each 0 or 1, top row first.
    ///
    /// # Errors
    ///
    /// If there are more than 2^30 cells, `cells` has another length, or a value is neither 0 nor 1.
    pub fn from_bytes(width: usize, height: usize, cells: impl Into<Vec<u8>>) -> Result<Self> {
        let cells: Vec<u8> = cells.into();
        Self::check_size(width as u64, height as u64)?;
        if cells.len() != width * height {
            let message = format!("{} values are not {height} rows of {width}", cells.len());
            return Err(Error::invalid(message));
        }
        match find_stray(&cells) {
            Some(at) => Err(fault_at(
                at / width + 1,
                at % width + 1,
                &not_a_cell(cells[at]),
            )),
            None => Ok(Self::from_cells(width, height, cells)),
        }
    }

    /// A board whose cells are each alive with probability `density`, from 0 to 1. The same
    /// arguments give the same board on every machine and in every release.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new), and if `density` is not from 0 to 1.
    pub fn random(width: usize, height: usize, density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!(
                "a density is from 0 to 1, not {density}"
            )));
        }
        let mut board = Self::new(width, height)?;
        for (cell, number) in board.cells.iter_mut().zip(split_mix(seed)) {
            let fraction = (number >> 11) as f64 / (1u64 << 53) as f64;
            *cell = u8::from(fraction < density);
        }
        Ok(board)
    }

    /// Copies rows of 0 and 1, or of `bool`, top row first.
    ///
    /// # Errors
    ///
    /// If the rows are ragged or hold any other value, with the row and column, or have more than
    /// 2^30 cells.
    pub fn from_rows<Row: AsRef<[Cell]>, Cell: Copy + Into<i128>>(rows: &[Row]) -> Result<Self> {
        let width = check_rows(rows)?;
        Self::check_size(width as u64, rows.len() as u64)?;
        let values = rows.iter().flat_map(|row| row.as_ref());
        let cells = values.map(|&value| value.into() as u8).collect();
        Ok(Self::from_cells(width, rows.len(), cells))
    }

    /// `cells` holds `height` rows of `width` values, each 0 or 1.
    pub(crate) fn from_cells(width: usize, height: usize, cells: Vec<u8>) -> Self {
        debug_assert_eq!(cells.len(), width * height);
        Self {
            width,
            height,
            cells,
        }
    }

    /// Checks a board's size, so that a window can be refused before a long run and not after it.
    pub(crate) fn check_size(width: u64, height: u64) -> Result<()> {
        if width.max(1).saturating_mul(height.max(1)) <= MAX_BOARD_CELLS {
            return Ok(());
        }
        let message = format!(
            "an array of {width} by {height} cells is over the limit of 2^30 cells: \
             choose a smaller window, or save the pattern as macrocell (.mc)"
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// The number of columns, n.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows, m.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether the cell in column `x` and row `y` is alive. Outside the board it is not.
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.cells[y * self.width + x] == 1
    }

    /// Makes the cell in column `x` and row `y` alive or dead.
    ///
    /// # Errors
    ///
    /// If it lies outside the board.
    pub fn set(&mut self, x: usize, y: usize, alive: bool) -> Result<()> {
        let (width, height) = (self.width, self.height);
        if x >= width || y >= height {
            let message = format!("the cell at {x},{y} lies outside the {width} by {height} board");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        self.cells[y * width + x] = alive.into();
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.cells.iter().map(|&cell| usize::from(cell)).sum()
    }

    /// All cells as 0 or 1, row after row.
    pub fn as_bytes(&self) -> &[u8] {
        &self.cells
    }

    /// The rows, top first, as 0 or 1.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.height).map(|y| &self.cells[y * self.width..][..self.width])
    }

    /// A copy as `rows[y][x]`, the form that [`game_of_life`] takes.
    pub fn to_rows(&self) -> Vec<Vec<i32>> {
        let widen = |row: &[u8]| row.iter().map(|&cell| i32::from(cell)).collect();
        self.rows().map(widen).collect()
    }

    /// The board one generation of Conway's Life later. Everything outside the board is dead.
    #[must_use]
    pub fn next_generation(&self) -> Self {
        let (width, height) = (self.width, self.height);
        let mut cells: Vec<u8> = vec![0; width * height];
        // The live cells in each column of three rows, with a dead column on either side.
        let mut columns: Vec<u8> = vec![0; width + 2];
        let dead: Vec<u8> = vec![0; width];
        let row = |y: usize| match y < height {
            true => &self.cells[y * width..][..width],
            false => &dead[..width],
        };
        for y in 0..height {
            let (above, own, below) = (row(y.wrapping_sub(1)), row(y), row(y + 1));
            let next = &mut cells[y * width..][..width];
            for x in 0..width {
                columns[x + 1] = above[x] + own[x] + below[x];
            }
            for (x, three) in columns.windows(3).enumerate().take(width) {
                next[x] = lives_on(own[x], three[0] + three[1] + three[2] - own[x]).into();
            }
        }
        Self::from_cells(width, height, cells)
    }

    /// The live cells in reading order, with the board's top-left at 0,0.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let spans = self.rows().zip(0..).flat_map(move |(row, y)| {
            let chunks = row.chunks(64).zip((0..).step_by(64));
            chunks.map(move |(cells, x)| Span {
                x,
                y,
                bits: bits::pack(cells),
            })
        });
        spans.filter(|span| span.bits != 0)
    }

    /// Makes this a dead board of the given size, reusing its memory.
    pub(crate) fn reset(&mut self, width: u64, height: u64) -> Result<()> {
        Self::check_size(width, height)?;
        let (width, height) = (width as usize, height as usize);
        if width * height > self.cells.capacity() {
            *self = Self::new(width, height)?;
        } else {
            (self.width, self.height) = (width, height);
            self.cells.clear();
            self.cells.resize(width * height, 0);
        }
        Ok(())
    }

    /// Brings to life the cells of `spans`, which lie inside `window`. The board covers that window.
    pub(crate) fn paint_spans(&mut self, spans: impl Iterator<Item = Span>, window: Rect) {
        spans.for_each(|span| {
            let (x, y) = (span.x.abs_diff(window.left), span.y.abs_diff(window.top));
            self.paint(x as usize, y as usize, span.bits);
        });
    }

    /// Brings to life the cell `(x + i, y)` for each bit `i` that is set.
    #[inline]
    pub(crate) fn paint(&mut self, x: usize, y: usize, mut bits: u64) {
        let mut at = y * self.width + x;
        while bits != 0 {
            let eight = u64::of_bits(bits);
            let rest = &mut self.cells[at..];
            match rest.first_chunk_mut::<8>() {
                Some(cells) => *cells = (u64::from_le_bytes(*cells) | eight).to_le_bytes(),
                None => (rest.iter_mut().zip(eight.to_le_bytes())).for_each(|(a, b)| *a |= b),
            }
            (at, bits) = (at + 8, bits >> 8);
        }
    }
}

/// `board[(x, y)]` is [`get`](Board::get), so outside the board it is `false`.
impl Index<(usize, usize)> for Board {
    type Output = bool;

    fn index(&self, (x, y): (usize, usize)) -> &bool {
        if self.get(x, y) { &true } else { &false }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().try_for_each(|row| {
            let text: String = row
                .iter()
                .map(|&cell| ['.', 'O'][usize::from(cell)])
                .collect();
            writeln!(f, "{text}")
        })
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Board of {} rows, {} columns\n{self}",
            self.height, self.width
        )
    }
}

/// Conway's rule for a cell that is 0 or 1.
#[inline]
fn lives_on(cell: u8, neighbours: u8) -> bool {
    (neighbours == 3) | (neighbours == 2) & (cell == 1)
}

/// Returns the width, if the rows are equally long and hold only 0 and 1.
fn check_rows<Row: AsRef<[Cell]>, Cell: Copy + Into<i128>>(rows: &[Row]) -> Result<usize> {
    let width = rows.first().map_or(0, |row| row.as_ref().len());
    for (values, row) in rows.iter().map(Row::as_ref).zip(1..) {
        let count = values.len();
        if count != width {
            let cause = format!("this row has {count} values, but the first has {width}");
            return Err(fault_at(row, count.min(width) + 1, &cause));
        }
        if let Some(at) = find_stray(values) {
            return Err(fault_at(row, at + 1, &not_a_cell(values[at].into())));
        }
    }
    Ok(width)
}

/// The first value that is neither 0 nor 1.
fn find_stray<Cell: Copy + Into<i128>>(values: &[Cell]) -> Option<usize> {
    let is_stray = |&value: &Cell| !matches!(value.into(), 0 | 1);
    // A pass with no early exit can be vectorised, so check first and search only on a fault.
    let has_stray = values
        .iter()
        .fold(false, |found, value| found | is_stray(value));
    has_stray.then(|| values.iter().position(is_stray))?
}

fn not_a_cell(value: impl fmt::Display) -> String {
    format!("{value} is not a cell: only 0 and 1 are")
}

fn fault_at(row: usize, column: usize, cause: &str) -> Error {
    Error::invalid(format!("row {row}, column {column}: {cause}")).at(row, column)
}
