//! Writing stacks and counts.

use std::io::{BufWriter, Write};

use crate::board::counts::Counts;
use crate::board::{Board, Stack};
use crate::error::{Error, Result};
use crate::format::array::{self, Numbers};
use crate::format::{Format, npy};

impl Stack {
    /// Writes [`Format::Npy`] in the stack's shape, [`Format::Json`] with a board on each line, or
    /// [`Format::Csv`] with an empty line between boards.
    ///
    /// # Errors
    ///
    /// For any other format, for several boards of one row as CSV, and if writing fails.
    pub fn write(&self, format: Format, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match format {
            Format::Npy => {
                let shape: Vec<u64> = self.shape().iter().map(|&side| side as u64).collect();
                npy::write_header(&shape, (1, false), &mut out)?;
                self.try_for_each_chunk(|cells| out.write_all(cells))?;
            }
            Format::Csv if self.height() == 1 && self.len() > 1 => {
                let message =
                    "as CSV, boards of one row would look like a single board: use json or npy";
                return Err(Error::invalid(message));
            }
            Format::Json | Format::Csv => {
                let mut board = Board::new(self.width(), self.height())?;
                for index in 0..self.len() {
                    self.copy_into(index, &mut board);
                    if format == Format::Json {
                        array::write_json(&board, &mut out)?;
                    } else {
                        out.write_all(if index == 0 { b"" } else { b"\n" })?;
                        array::write_csv(&board, &mut out)?;
                    }
                }
            }
            _ => return Err(Error::invalid("a stack is written as npy, json or csv")),
        }
        Ok(out.flush()?)
    }
}

impl Counts {
    /// Writes one array as [`Format::Json`], [`Format::Csv`] or [`Format::Npy`]. Its shape is (H, W).
    /// Populations have the leading sides of their stack, and for a series one for the frames.
    ///
    /// # Errors
    ///
    /// For the other formats, which hold no counts, and if writing fails.
    pub fn write(&self, format: Format, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match format {
            Format::Json => {
                let row = |y: usize| (0..self.width()).map(move |x| self.get(x, y));
                let mut values = (0..self.height()).flat_map(row);
                array::write_nested(&self.sides(), &mut values, &mut out)?;
                writeln!(out)?;
            }
            Format::Npy => {
                let shape: Vec<u64> = self.sides().iter().map(|&side| side as u64).collect();
                npy::write_header(
                    &shape,
                    (self.bytes_per_count(), self.are_populations()),
                    &mut out,
                )?;
                out.write_all(self.as_bytes())?;
            }
            _ => write_array(self, format, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

/// Writes a board or counts as one array.
pub(crate) fn write_array(numbers: &impl Numbers, format: Format, out: impl Write) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Json => array::write_json(numbers, &mut out)?,
        Format::Csv => array::write_csv(numbers, &mut out)?,
        Format::Npy => {
            let (value_size, bytes) = numbers.raw();
            npy::write_header(&numbers.shape(), (value_size, false), &mut out)?;
            out.write_all(bytes)?;
        }
        _ => return Err(Error::invalid("counts are written as JSON, CSV or npy")),
    }
    Ok(out.flush()?)
}
