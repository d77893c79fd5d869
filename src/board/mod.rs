//! The bounded m×n problem.

mod in_place;

pub use in_place::game_of_life;

use std::fmt;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Rect, Span};
use crate::limits::MAX_BOARD_CELLS;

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
    /// Copies rows of 0 and 1, or of `bool`, top row first. Ragged rows or any other value give an
    /// error with the row and column.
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

    /// Fails if a board of this size would have more than 2^30 cells. A window can so be refused
    /// before a long run, and not after it.
    pub fn check_size(width: u64, height: u64) -> Result<()> {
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
        let cells = (0..height)
            .flat_map(|y| (0..width).map(move |x| (x, y)))
            .map(|(x, y)| u8::from(lives_on(x, y, width, height, |x, y| self.get(x, y))))
            .collect();
        Self::from_cells(width, height, cells)
    }

    /// The live cells in reading order, with the board's top-left at 0,0.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let pack = |cells: &[u8]| {
            cells
                .iter()
                .rfold(0, |bits, &cell| bits << 1 | u64::from(cell))
        };
        let spans = self.rows().zip(0..).flat_map(move |(row, y)| {
            let chunks = row.chunks(64).zip((0..).step_by(64));
            chunks.map(move |(cells, x)| Span {
                x,
                y,
                bits: pack(cells),
            })
        });
        spans.filter(|span| span.bits != 0)
    }

    /// Makes this a dead board of the given size, reusing its memory.
    pub(crate) fn reset(&mut self, width: u64, height: u64) -> Result<()> {
        Self::check_size(width, height)?;
        (self.width, self.height) = (width as usize, height as usize);
        self.cells.clear();
        self.cells.resize(self.width * self.height, 0);
        Ok(())
    }

    /// Shows `spans`, which lie inside `window`, with a `zoom` by `zoom` square of it in each cell.
    pub(crate) fn paint_spans(
        &mut self,
        spans: impl Iterator<Item = Span>,
        window: Rect,
        zoom: u64,
    ) {
        spans.for_each(|span| {
            let (x, y) = (span.x.abs_diff(window.left), span.y.abs_diff(window.top));
            if zoom == 1 {
                return self.paint(x as usize, y as usize, span.bits);
            }
            let (row, mut bits) = ((y / zoom) as usize, span.bits);
            while bits != 0 {
                let column = (x + u64::from(bits.trailing_zeros())) / zoom;
                self.paint(column as usize, row, 1);
                let done = (column + 1).saturating_mul(zoom) - x;
                bits &= u64::MAX.unbounded_shl(done.min(64) as u32);
            }
        });
    }

    /// Brings to life the cell `(x + i, y)` for each bit `i` that is set.
    #[inline]
    pub(crate) fn paint(&mut self, x: usize, y: usize, mut bits: u64) {
        let mut at = y * self.width + x;
        while bits != 0 {
            // The multiplication copies the byte eight times; each copy then keeps its own bit.
            let picked = ((bits & 0xff) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
            let eight = ((picked + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & 0x0101_0101_0101_0101;
            let rest = &mut self.cells[at..];
            match rest.first_chunk_mut::<8>() {
                Some(cells) => *cells = (u64::from_le_bytes(*cells) | eight).to_le_bytes(),
                None => (rest.iter_mut().zip(eight.to_le_bytes())).for_each(|(a, b)| *a |= b),
            }
            (at, bits) = (at + 8, bits >> 8);
        }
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

/// Conway's rule for one cell of a `width` by `height` board.
fn lives_on(
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    is_alive: impl Fn(usize, usize) -> bool,
) -> bool {
    let around = |at: usize, side: usize| at.saturating_sub(1)..side.min(at + 2);
    let neighbours = around(y, height)
        .flat_map(|j| around(x, width).map(move |i| (i, j)))
        .filter(|&(i, j)| (i, j) != (x, y) && is_alive(i, j))
        .count();
    neighbours == 3 || (neighbours == 2 && is_alive(x, y))
}

/// Returns the width, if the rows are equally long and hold only 0 and 1.
fn check_rows<Row: AsRef<[Cell]>, Cell: Copy + Into<i128>>(rows: &[Row]) -> Result<usize> {
    let width = rows.first().map_or(0, |row| row.as_ref().len());
    for (values, row) in rows.iter().map(Row::as_ref).zip(1..) {
        let fault = |column: usize, cause: String| {
            let message = format!("row {row}, column {column}: {cause}");
            Err(Error::new(ErrorKind::InvalidInput, message).at(row, column))
        };
        if values.len() != width {
            let cause = format!(
                "this row has {} values, but the first has {width}",
                values.len()
            );
            return fault(values.len().min(width) + 1, cause);
        }
        for (value, column) in values.iter().map(|&value| value.into()).zip(1..) {
            if !matches!(value, 0 | 1) {
                return fault(column, format!("{value} is not a cell: only 0 and 1 are"));
            }
        }
    }
    Ok(width)
}
