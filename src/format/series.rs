//! Boards as arrays, one or many.

use std::io::Write;

use super::{Format, array, npy};
use crate::board::Board;
use crate::error::{Error, Result};

/// Writes boards of one size as they come: as lines of JSON, or as one `.npy` of shape (T, H, W).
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
    size: Option<[u64; 2]>,
}

impl<W: Write> Series<W> {
    /// A series of exactly `frames` boards, at least one, in [`Format::Json`] or [`Format::Npy`].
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

    /// Writes the next board and flushes. Fails if it has another size than the first, or is one
    /// too many.
    pub fn push(&mut self, board: &Board) -> Result<()> {
        let size @ [height, width] = [board.height() as u64, board.width() as u64];
        if self.written == self.frames || *self.size.get_or_insert(size) != size {
            return Err(Error::invalid(format!(
                "the series takes {} boards of one size",
                self.frames
            )));
        }
        if self.format == Format::Json {
            array::write_json(board, &mut self.out)?;
        } else {
            if self.written == 0 {
                npy::write_header(&[self.frames, height, width], &mut self.out)?;
            }
            self.out.write_all(board.as_bytes())?;
        }
        self.written += 1;
        Ok(self.out.flush()?)
    }

    /// Returns the writer. Fails if boards are missing.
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
