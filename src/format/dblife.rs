//! dbLife: `!` comments, perhaps a cursor line such as `5k10h@!`, then rows of `.` and `O` in which
//! either may have a count, as in `23.O15.3O`.

use nom::branch::alt;
use nom::character::complete::{char, one_of, u64 as whole};
use nom::combinator::{opt, value, verify};
use nom::{IResult, Parser};

use super::cell_writer::CellWriter;
use super::source::{Draft, Source, too_many_cells};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::MAX_LISTED_CELLS;

/// A number of cells, and whether they are alive. 0 and 1 are not accepted as counts: such a digit is a typing error in
/// a plain picture.
fn run(input: &str) -> IResult<&str, (u64, bool)> {
    let count = opt(verify(whole, |&count| count > 1)).map(|count| count.unwrap_or(1));
    (
        count,
        alt((value(false, char('.')), value(true, one_of("O*")))),
    )
        .parse(input)
}

/// The keys that move the editor's cursor to the pattern's corner.
fn is_cursor_line(line: &str) -> bool {
    line.strip_suffix("@!").is_some_and(|keys| {
        keys.chars()
            .all(|c| c.is_ascii_digit() || "hjkl".contains(c))
    })
}

/// Whether `line`, the first of `text` that is no comment, starts dbLife. Text with neither a cursor line nor a count
/// is a plain picture instead.
pub(super) fn starts(line: &str, text: &str) -> bool {
    let is_row = |line: &str| {
        line.chars()
            .all(|c| c.is_ascii_digit() || ".O*".contains(c))
    };
    let is_counted = |row: &str| {
        is_row(row)
            && row.ends_with(['O', '*'])
            && row
                .split(['.', 'O', '*'])
                .any(|count| !count.starts_with('0') && !matches!(count, "" | "1"))
    };
    is_cursor_line(line)
        || is_counted(line)
        || (text.starts_with('!') && is_row(line) && text.lines().map(str::trim).any(is_counted))
}

/// `first` is the cursor line, or the first row if there is none.
pub(super) fn parse(source: &Source, first: &str) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut rows: Vec<&str> = Vec::new();
    for line in source.text.lines().map(str::trim) {
        match line.strip_prefix('!') {
            Some(comment) => draft.pattern.notes.add_comment(comment.trim_start()),
            None if line.as_ptr() < first.as_ptr() => draft.read_line(line, source)?,
            None if line.as_ptr() == first.as_ptr() && is_cursor_line(line) => {}
            None => rows.push(line),
        }
    }

    // The cells are counted before any is stored, as a few bytes can ask for too many.
    let mut live_cells: u64 = 0;
    for row in &rows {
        for_each_run(row, source, |count, alive| {
            live_cells = live_cells.saturating_add(count * u64::from(alive));
            if live_cells > MAX_LISTED_CELLS {
                Err(too_many_cells())
            } else {
                Ok(())
            }
        })?;
    }
    let mut cell_writer = CellWriter::new(Point::default());
    for row in rows {
        for_each_run(row, source, |count, alive| {
            if alive {
                return cell_writer.draw_run(count);
            }
            cell_writer.skip(count);
            Ok(())
        })?;
        cell_writer.next_row(1)?;
    }
    Ok(draft.with_tree(cell_writer.finish()))
}

fn for_each_run(
    mut row: &str,
    source: &Source,
    mut visit: impl FnMut(u64, bool) -> Result<()>,
) -> Result<()> {
    while !row.is_empty() {
        let (rest, (count, alive)) =
            run(row).map_err(|_| source.unexpected(row, "`.` or `O`, perhaps after a count"))?;
        visit(count, alive).map_err(|error| source.locate(error, row))?;
        row = rest;
    }
    Ok(())
}
