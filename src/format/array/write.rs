//! Writing JSON, CSV and sets.

use std::io::{self, Write};

use crate::board::Board;
use crate::board::counts::Counts;
use crate::pattern::Pattern;

/// Rows of unsigned numbers: a board's cells, or counts.
pub(crate) trait Numbers {
    /// The height and the width.
    fn shape(&self) -> [u64; 2];

    /// The size of one value, and all values as little-endian bytes.
    fn raw(&self) -> (usize, &[u8]);

    /// The values of row `y`, with commas between them.
    fn write_row(&self, y: usize, out: &mut dyn Write) -> io::Result<()>;
}

impl Numbers for Board {
    fn shape(&self) -> [u64; 2] {
        [self.height() as u64, self.width() as u64]
    }

    fn raw(&self) -> (usize, &[u8]) {
        (1, self.as_bytes())
    }

    fn write_row(&self, y: usize, out: &mut dyn Write) -> io::Result<()> {
        write_values(&self.as_bytes()[y * self.width()..][..self.width()], out)
    }
}

impl Numbers for Counts {
    fn shape(&self) -> [u64; 2] {
        [self.height() as u64, self.width() as u64]
    }

    fn raw(&self) -> (usize, &[u8]) {
        (self.bytes_per_count(), self.as_bytes())
    }

    fn write_row(&self, y: usize, out: &mut dyn Write) -> io::Result<()> {
        (0..self.width()).try_for_each(|x| match x {
            0 => write!(out, "{}", self.get(x, y)),
            _ => write!(out, ",{}", self.get(x, y)),
        })
    }
}

/// `[[0,1],[1,0]]` on one line.
pub(crate) fn write_json(rows: &impl Numbers, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"[")?;
    for y in 0..rows.shape()[0] as usize {
        out.write_all(if y == 0 { b"[" } else { b",[" })?;
        rows.write_row(y, out)?;
        out.write_all(b"]")?;
    }
    out.write_all(b"]\n")
}

/// JSON lists as deep as there are `sides`, or with none a bare number.
pub(crate) fn write_nested(
    sides: &[usize],
    values: &mut impl Iterator<Item = u64>,
    out: &mut impl Write,
) -> io::Result<()> {
    let [count, inner @ ..] = sides else {
        return write!(out, "{}", values.next().unwrap_or(0));
    };
    out.write_all(b"[")?;
    for index in 0..*count {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        write_nested(inner, values, out)?;
    }
    out.write_all(b"]")
}

pub(crate) fn write_csv(rows: &impl Numbers, out: &mut dyn Write) -> io::Result<()> {
    for y in 0..rows.shape()[0] as usize {
        rows.write_row(y, out)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn write_values(row: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let mut text = [[b',', b'0']; 256];
    for (index, cells) in row.chunks(text.len()).enumerate() {
        text.iter_mut()
            .zip(cells)
            .for_each(|(pair, cell)| pair[1] = b'0' + cell);
        out.write_all(&text[..cells.len()].as_flattened()[usize::from(index == 0)..])?;
    }
    Ok(())
}

/// `{(1, 0), (2, 1)}` or `set()`, on one line.
pub(crate) fn write_set(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let mut before = "{";
    pattern.tree.try_for_each_span(|span| {
        span.cells().try_for_each(|cell| {
            let before = std::mem::replace(&mut before, ", ");
            write!(out, "{before}({}, {})", cell.x, cell.y)
        })
    })?;
    writeln!(out, "{}", if before == "{" { "set()" } else { "}" })
}
