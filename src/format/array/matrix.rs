//! MATLAB's and Julia's matrices: one pair of brackets, in which `;` or a line end ends a row.

use super::Rows;
use crate::board::Board;
use crate::error::Result;
use crate::format::source::Source;

/// Whether the text after a `[` is a matrix. Without a `;`, line ends count as row ends only after `=` and if there are
/// no commas, since a flat list may be wrapped.
pub(super) fn starts(inside: &str, is_assigned: bool) -> bool {
    let values = inside.split(['[', ']', '{', '(']).next().unwrap_or(inside);
    let has_lines = || values.trim().contains('\n') && !values.contains(',');
    ["0", "1", "true", "false"]
        .iter()
        .any(|cell| values.starts_with(cell))
        && (values.contains(';') || (is_assigned && has_lines()))
}

/// The board, and the text that follows it.
pub(super) fn parse<'a>(start: &'a str, source: &Source) -> Result<(Board, &'a str)> {
    let (inside, rest) = start[1..].split_once(']').ok_or_else(|| {
        source.fault(
            start,
            "the outer bracket is never closed, so rows may be missing",
        )
    })?;
    let lines = inside
        .lines()
        .map(|line| line.split(['%', '#']).next().unwrap_or(line));
    let mut rows = Rows::new(source);
    for row in lines.flat_map(|line| line.split(';')).map(str::trim) {
        if row.is_empty() {
            continue;
        }
        for part in row.split_terminator(',').map(str::trim) {
            match part.is_empty() {
                true => rows.push(part)?,
                false => part.split_whitespace().try_for_each(|it| rows.push(it))?,
            }
        }
        rows.end_row(row)?;
    }
    Ok((rows.finish(), rest))
}
