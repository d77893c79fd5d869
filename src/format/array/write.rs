//! Writing JSON and CSV.

use std::io::{self, Write};

use crate::board::Board;

/// `[[0,1],[1,0]]` on one line.
pub(in crate::format) fn write_json(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"[")?;
    for (y, row) in board.rows().enumerate() {
        out.write_all(if y == 0 { b"[" } else { b",[" })?;
        write_values(row, out)?;
        out.write_all(b"]")?;
    }
    out.write_all(b"]\n")
}

pub(in crate::format) fn write_csv(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    board
        .rows()
        .try_for_each(|row| write_values(row, out).and_then(|()| out.write_all(b"\n")))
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
