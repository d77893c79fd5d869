//! Boards as text: nested brackets in any language, and tables such as CSV.

mod brackets;
pub(crate) mod cell_list;
pub(super) mod cell_table;
mod csv;
pub(super) mod fast;
mod header;
mod leetcode;
mod matrix;
mod metadata;
mod sequence;
mod write;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::combinator::{all_consuming, value};
use nom::number::complete::double;
use nom::{IResult, Parser};

pub(super) use csv::is_row;
pub(crate) use write::*;

use super::source::{Draft, Source};
use crate::board::Board;
use crate::error::Result;
use crate::support::allocate::reserve;
use crate::support::text::quoted;

pub(super) fn has_brackets(line: &str) -> bool {
    sequence::find_start(line).is_some()
}

/// `None` if the text is no array at all.
pub(super) fn parse(source: &Source) -> Result<Option<Draft>> {
    match sequence::find_start(source.text) {
        Some(start) => sequence::parse(start, source).map(Some),
        None => csv::parse(source),
    }
}

/// The value of a field: a number or a truth value, perhaps quoted, perhaps with a decimal comma.
fn number(field: &str) -> Option<f64> {
    let field = field.trim_matches(['"', '\'']).trim().replacen(',', ".", 1);
    let truth = alt((
        value(1.0, tag("np.True_")),
        value(0.0, tag("np.False_")),
        value(1.0, tag_no_case("true")),
        value(0.0, tag_no_case("false")),
    ));
    let parsed: IResult<&str, f64> = all_consuming(alt((truth, double))).parse(field.as_str());
    parsed.ok().map(|(_, number)| number)
}

/// A board that grows value by value.
struct Rows<'a> {
    source: &'a Source<'a>,
    cells: Vec<u8>,
    /// The width of the first row.
    width: usize,
    height: usize,
}

impl<'a> Rows<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            cells: Vec::new(),
            width: 0,
            height: 0,
        }
    }

    fn in_this_row(&self) -> usize {
        self.cells.len() - self.height * self.width
    }

    /// `field` is a slice of the source.
    #[inline]
    fn push(&mut self, field: &str) -> Result<()> {
        let cell = match field {
            "0" => 0,
            "1" => 1,
            _ => self.unusual_cell(field)?,
        };
        if self.cells.len() == self.cells.capacity() {
            reserve(&mut self.cells, 1)?;
        }
        self.cells.push(cell);
        Ok(())
    }

    fn unusual_cell(&self, field: &str) -> Result<u8> {
        let cause = match number(field) {
            Some(0.0) => return Ok(0),
            Some(1.0) => return Ok(1),
            _ if field.is_empty() => "a value is missing: write 0 for a dead cell".to_owned(),
            _ if matches!(field, "..." | "…") => {
                "`...` stands for values that were left out: save the whole array".to_owned()
            }
            _ => format!(
                "the value {} is not a cell: only 0 and 1 are",
                quoted(field)
            ),
        };
        let (y, x) = (self.height, self.in_this_row());
        let place = format!("row {}, column {} (index [{y}][{x}])", y + 1, x + 1);
        Err(self.source.fault(field, format!("in {place}, {cause}")))
    }

    /// `row` is where the row starts in the source.
    fn end_row(&mut self, row: &str) -> Result<()> {
        let count = self.in_this_row();
        if self.height > 0 && count != self.width {
            let (number, width, column) = (self.height + 1, self.width, count.min(self.width) + 1);
            let message = format!(
                "ragged rows: row {number} has {count} values, but the first has {width} (from column {column} on)"
            );
            return Err(self.source.fault(row, message));
        }
        (self.width, self.height) = (count, self.height + 1);
        Ok(())
    }

    fn finish(self) -> Board {
        Board::from_cells(self.width, self.height, self.cells)
    }
}
