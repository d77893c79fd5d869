//! Arrays of counts: zoomed-out windows, sums of frames, and the populations of a stack.

use std::fmt;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::limits::MAX_BOARD_CELLS;
use crate::support::allocate::zeroed;

/// How many live cells each square of a window holds, in one generation or added over many.
///
/// A count takes 1, 2, 4 or 8 bytes: the fewest that suffice if every cell of a square lives in every frame. So the
/// type does not depend on the cells. [`Stepper::populations`](crate::Stepper::populations) gives counts too, each of a
/// whole frame. Populations leave room for a sign and are written as signed integers, so that subtracting them gives
/// the right result.
///
/// ```
/// use lifeplane::{Pattern, Rect, Universe};
///
/// let glider = Universe::new(&Pattern::named("glider")?)?;
/// let counts = glider.counts(Rect::new((0, 0), 4, 4)?, 2)?;
/// assert_eq!((counts.width(), counts.get(0, 1)), (2, 2));
/// assert_eq!((counts.bytes_per_count(), counts.as_bytes()), (1, &[1, 1, 2, 1][..]));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Counts {
    width: usize,
    height: usize,
    /// The array's shape if it holds populations. `None` for other counts, whose shape is (height, width).
    sides: Option<Vec<usize>>,
    bytes_per_count: usize,
    /// Row after row, little-endian.
    bytes: Vec<u8>,
}

impl Counts {
    /// Checks the size of the counts, so that a window can be refused before a long run and not after
    /// it.
    pub(crate) fn check_size(window: Rect, zoom: u64, frames: u64) -> Result<()> {
        let (width, height) = zoomed_size(window, zoom)?;
        let bytes = bytes_per_count(window, zoom, frames) as u64;
        let area = width.max(1).saturating_mul(height.max(1));
        if area.saturating_mul(bytes) <= MAX_BOARD_CELLS {
            return Ok(());
        }
        let message = format!(
            "an array of {width} by {height} counts of {} bits is over the limit of 1 GiB: \
             choose a larger zoom or a smaller window",
            8 * bytes
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// An array of zeros for `window` at `zoom`, with counts wide enough for the sum of `frames` frames.
    ///
    /// # Errors
    ///
    /// If the zoom is 0, if the array would be too large, or if the system has no memory for it.
    pub fn zeros(window: Rect, zoom: u64, frames: u64) -> Result<Self> {
        Self::check_size(window, zoom, frames)?;
        let (width, height) = zoomed_size(window, zoom)?;
        let (width, height) = (width as usize, height as usize);
        let bytes_per_count = bytes_per_count(window, zoom, frames);
        let bytes = zeroed(width * height * bytes_per_count)?;
        Ok(Self {
            width,
            height,
            sides: None,
            bytes_per_count,
            bytes,
        })
    }

    /// Zeroed populations of up to `most`, with a row for each board and a column for each frame. They are written in
    /// the shape `sides`.
    pub(crate) fn of_frames(
        sides: Vec<usize>,
        boards: usize,
        frames: usize,
        most: u64,
    ) -> Result<Self> {
        let bytes_per_count = bytes_per_population(most);
        Ok(Self {
            width: frames,
            height: boards,
            sides: Some(sides),
            bytes_per_count,
            bytes: zeroed(
                frames
                    .saturating_mul(boards)
                    .saturating_mul(bytes_per_count),
            )?,
        })
    }

    pub(crate) fn are_populations(&self) -> bool {
        self.sides.is_some()
    }

    pub(crate) fn sides(&self) -> Vec<usize> {
        (self.sides.clone()).unwrap_or_else(|| vec![self.height, self.width])
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The count in column `x` and row `y`. Outside the array it is 0.
    pub fn get(&self, x: usize, y: usize) -> u64 {
        if x >= self.width || y >= self.height {
            return 0;
        }
        let bytes = &self.bytes[self.offset(x, y)..][..self.bytes_per_count];
        bytes
            .iter()
            .rfold(0, |count, &byte| count << 8 | u64::from(byte))
    }

    /// 1, 2, 4 or 8.
    pub fn bytes_per_count(&self) -> usize {
        self.bytes_per_count
    }

    /// All counts, row after row, as little-endian unsigned integers.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes of all counts, for filling in counts that were stored.
    pub(crate) fn as_bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// Adds to a count, and tells whether the sum fits.
    #[inline]
    pub(crate) fn add(&mut self, x: usize, y: usize, count: u128) -> bool {
        let (offset, mut carry) = (self.offset(x, y), count);
        for byte in &mut self.bytes[offset..][..self.bytes_per_count] {
            carry += u128::from(*byte);
            *byte = carry as u8;
            carry >>= 8;
            if carry == 0 {
                return true;
            }
        }
        false
    }

    fn offset(&self, x: usize, y: usize) -> usize {
        (y * self.width + x) * self.bytes_per_count
    }
}

impl fmt::Debug for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Counts of {} rows, {} columns", self.height, self.width)?;
        for y in 0..self.height {
            (0..self.width).try_for_each(|x| write!(f, " {}", self.get(x, y)))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn bytes_per_count(window: Rect, zoom: u64, frames: u64) -> usize {
    let square = zoom
        .min(window.width())
        .saturating_mul(zoom.min(window.height()));
    bytes_to_hold(square.saturating_mul(frames))
}

/// The size of the smallest unsigned type that holds `most`.
fn bytes_to_hold(most: u64) -> usize {
    (most.max(1).ilog2() as usize / 8 + 1).next_power_of_two()
}

/// The size of the smallest signed type that holds `most`.
pub(crate) fn bytes_per_population(most: u64) -> usize {
    bytes_to_hold(most.saturating_mul(2))
}

/// How many `zoom` by `zoom` squares cover `window`, across and down. Fails if `zoom` is 0.
pub(crate) fn zoomed_size(window: Rect, zoom: u64) -> Result<(u64, u64)> {
    match zoom {
        0 => Err(Error::invalid("the zoom must be at least 1")),
        _ => Ok((
            window.width().div_ceil(zoom),
            window.height().div_ceil(zoom),
        )),
    }
}
