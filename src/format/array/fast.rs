//! A quick reader for JSON lines and CSV exactly as lifeplane writes them. It reads no other form and reports no syntax
//! errors. It takes input of any length, since it keeps none of the text and packs each board when it ends.

use std::io::Read;

use crate::board::{Board, Stack};
use crate::error::Result;
use crate::support::allocate::reserve;

const CHUNK: u64 = 1 << 16;

/// Whether a text with this start may be in a form that this reader takes.
pub(in crate::format) fn starts(start: &[u8]) -> bool {
    start.starts_with(b"[[") || matches!(start, [b'0' | b'1', b',' | b'\n', ..])
}

/// `None` if the text is in any other form.
pub(in crate::format) fn read(input: &mut dyn Read) -> Result<Option<Stack>> {
    let (mut reader, mut chunk): (FastReader, Vec<u8>) = Default::default();
    while input.take(CHUNK).read_to_end(&mut chunk)? > 0 {
        Board::check_size(reader.cells.len() as u64, 1)?;
        reserve(&mut reader.cells, chunk.len())?;
        if !reader.take(&chunk)? {
            return Ok(None);
        }
        chunk.clear();
    }
    // The text may lack its last line end, or the empty line that ends a table's last frame, so supply both.
    if !reader.take(b"\n\n")? {
        return Ok(None);
    }
    Ok(Some(match reader.boards.len() {
        1 => reader.boards.arranged(&[]),
        _ => reader.boards,
    }))
}

/// What was read last.
#[derive(Clone, Copy, Default)]
enum After {
    /// Nothing, or the end of a board's last line.
    #[default]
    Board,
    /// In JSON, the board's opening bracket or the comma after a row.
    RowComma,
    /// In JSON, a row's closing bracket.
    Row,
    /// In JSON, the board's closing bracket.
    LastRow,
    /// In a table, the end of a row.
    Line,
    Comma,
    Cell,
}

#[derive(Default)]
struct FastReader {
    after: After,
    /// Whether it is JSON and not a table, once that is known.
    is_json: Option<bool>,
    /// The board that is being read.
    cells: Vec<u8>,
    width: usize,
    height: usize,
    boards: Stack,
}

impl FastReader {
    /// Reads more text, and returns whether it is still in a form that this reader takes.
    fn take(&mut self, mut text: &[u8]) -> Result<bool> {
        while let [byte, rest @ ..] = text {
            text = rest;
            let is_json = *self.is_json.get_or_insert(*byte == b'[');
            self.after = match (self.after, *byte, is_json) {
                (After::Comma, b'0' | b'1', _)
                | (After::Board | After::Line, b'0' | b'1', false) => {
                    self.cells.push(byte - b'0');
                    text = self.take_cells(text);
                    After::Cell
                }
                (After::Cell, b',', _) | (After::RowComma, b'[', true) => After::Comma,
                (After::Board, b'[', true) | (After::Row, b',', true) => After::RowComma,
                (After::Cell, b']', true) if self.end_row()? => After::Row,
                (After::Cell, b'\n', false) if self.end_row()? => After::Line,
                (After::Row, b']', true) => After::LastRow,
                (After::LastRow | After::Line, b'\n', _) if self.end_board()? => After::Board,
                (After::Board, b'\n', _) => After::Board,
                (after, b' ', true) => after,
                _ => return Ok(false),
            };
        }
        Ok(true)
    }

    /// Takes further cells, each after its comma, four at a time. Returns the rest.
    fn take_cells<'a>(&mut self, mut text: &'a [u8]) -> &'a [u8] {
        while let Some((&eight, rest)) = text.split_first_chunk::<8>() {
            if u64::from_le_bytes(eight) | u64::from_le_bytes(*b"\0\x01\0\x01\0\x01\0\x01")
                != u64::from_le_bytes(*b",1,1,1,1")
            {
                break;
            }
            self.cells.extend([1, 3, 5, 7].map(|at| eight[at] - b'0'));
            text = rest;
        }
        text
    }

    /// Ends a row, and returns whether it is as long as the first.
    fn end_row(&mut self) -> Result<bool> {
        if self.height == 0 {
            self.width = self.cells.len();
        }
        self.height += 1;
        Board::check_size(self.width as u64, self.height as u64)?;
        Ok(self.cells.len() == self.width * self.height)
    }

    /// Ends a board, and returns whether it has the size of the first.
    fn end_board(&mut self) -> Result<bool> {
        let (width, height) = (self.width, std::mem::take(&mut self.height));
        if !self.boards.is_empty() && (width, height) != (self.boards.width(), self.boards.height())
        {
            return Ok(false);
        }
        self.boards.push(&Board::from_cells(
            width,
            height,
            std::mem::take(&mut self.cells),
        ))?;
        self.cells.reserve((width * height).min(CHUNK as usize));
        Ok(true)
    }
}
