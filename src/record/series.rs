//! Boards or counts, written one after another.

use std::io::Write;

use crate::board::Board;
use crate::board::counts::Counts;
use crate::error::{Error, Result};
use crate::format::array::{self, Numbers};
use crate::format::{Format, npy};

/// Writes boards or counts of one size as they come: as lines of JSON, or as one `.npy` of shape (T,
/// H, W).
///
/// ```
/// use lifeplane::{Board, Format, Series};
///
/// let blinker = Board::from_rows(&[[0, 0, 0], [1, 1, 1], [0, 0, 0]])?;
/// let mut series = Series::new(Vec::new(), Format::Json, 2)?;
/// series.push(&blinker)?;
/// series.push(&blinker.next_generation())?;
/// assert_eq!(series.finish()?, b"[[0,0,0],[1,1,1],[0,0,0]]\n[[0,1,0],[0,1,0],[0,1,0]]\n");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Debug)]
pub struct Series<W> {
    out: W,
    format: Format,
    frames: u64,
    written: u64,
    /// The first frame's shape, and the bytes in each of its values.
    size: Option<([u64; 2], usize)>,
}

impl<W: Write> Series<W> {
    /// A series of exactly `frames` boards, at least one, in [`Format::Json`] or [`Format::Npy`].
    ///
    /// # Errors
    ///
    /// If `frames` is 0, and for any other format.
    pub fn new(out: W, format: Format, frames: u64) -> Result<Self> {
        if frames == 0 || !matches!(format, Format::Json | Format::Npy) {
            return Err(Error::invalid(
                "a series is one or more frames of JSON or npy",
            ));
        }
        Ok(Self {
            out,
            format,
            frames,
            written: 0,
            size: None,
        })
    }

    /// Continues a series of which `written` boards have already been written.
    pub(super) fn after(self, written: u64) -> Self {
        Self { written, ..self }
    }

    /// Writes the next board and flushes.
    ///
    /// # Errors
    ///
    /// If the board has another size than the first or is one too many, or writing fails.
    pub fn push(&mut self, board: &Board) -> Result<()> {
        self.push_rows(board)
    }

    /// Like [`push`](Self::push), for counts. All must have the same number of bytes for a count.
    #[doc(hidden)]
    pub fn push_counts(&mut self, counts: &Counts) -> Result<()> {
        self.push_rows(counts)
    }

    fn push_rows(&mut self, rows: &impl Numbers) -> Result<()> {
        let ([height, width], (value_size, bytes)) = (rows.shape(), rows.raw());
        let size = ([height, width], value_size);
        if self.written == self.frames || *self.size.get_or_insert(size) != size {
            return Err(Error::invalid(format!(
                "the series takes {} boards of one size",
                self.frames
            )));
        }
        if self.format == Format::Json {
            array::write_json(rows, &mut self.out)?;
        } else {
            if self.written == 0 {
                npy::write_header(
                    &[self.frames, height, width],
                    (value_size, false),
                    &mut self.out,
                )?;
            }
            self.out.write_all(bytes)?;
        }
        self.written += 1;
        Ok(self.out.flush()?)
    }

    /// Returns the writer.
    ///
    /// # Errors
    ///
    /// If boards are missing.
    pub fn finish(self) -> Result<W> {
        match self.written == self.frames {
            true => Ok(self.out),
            false => Err(Error::invalid(format!(
                "the series has {} of its {} boards",
                self.written, self.frames
            ))),
        }
    }
}
