//! Writing `.npy`.

use std::io::{self, Write};

use super::MAGIC;

/// Starts a version 1.0 file in C order, of little-endian integers of `bytes` each.
pub(crate) fn write_header(
    shape: &[u64],
    (bytes, is_signed): (usize, bool),
    out: &mut dyn Write,
) -> io::Result<()> {
    let kind = if is_signed { 'i' } else { 'u' };
    let order = if bytes == 1 { '|' } else { '<' };
    let sides: Vec<String> = shape.iter().map(u64::to_string).collect();
    // A tuple of one needs its comma.
    let comma = if sides.len() == 1 { "," } else { "" };
    let header = format!(
        "{{'descr': '{order}{kind}{bytes}', 'fortran_order': False, 'shape': ({}{comma}), }}",
        sides.join(", ")
    );
    // The values start at a multiple of 64, after a line end.
    let before = MAGIC.len() + 4;
    let length = (before + header.len() + 1).next_multiple_of(64) - before;
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", length - 1)
}
