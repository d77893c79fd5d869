//! A row a line: CSV with any usual separator, and rows of bare digits.

use super::{Rows, number};
use crate::board::{Board, Stack};
use crate::error::{Error, Result};
use crate::format::source::{Source, is_prose};

/// Best first: where semicolons separate, a comma is a decimal point.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// How a line falls into fields.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Separated(char),
    Spaced,
    Digits,
}

impl Layout {
    fn of(line: &str) -> Self {
        let inner = line.trim();
        match SEPARATORS
            .into_iter()
            .find(|&separator| inner.contains(separator))
        {
            // Tabs that only pad commas.
            Some('\t') if inner.contains(",\t") => Self::Separated(','),
            Some(separator) => Self::Separated(separator),
            // One value among empty cells.
            None if line.contains('\t') && inner.len() == 1 => Self::Separated('\t'),
            None if inner.bytes().all(|byte| byte.is_ascii_digit()) => Self::Digits,
            None => Self::Spaced,
        }
    }

    /// Without the empty fields at the end.
    fn fields(self, line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Separated(separator) => {
                let line = line.trim_end_matches(|c: char| c == separator || c.is_whitespace());
                let mut in_quotes = false;
                let splits = move |c: char| {
                    in_quotes ^= c == '"';
                    c == separator && !in_quotes
                };
                Box::new(line.split(splits).map(str::trim))
            }
            Self::Spaced => Box::new(line.split_whitespace()),
            Self::Digits => Box::new(line.trim().split_inclusive(|_| true)),
        }
    }
}

fn is_blank(field: &str) -> bool {
    field
        .trim_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
        .is_empty()
}

/// A spreadsheet's `#N/A` among cells is a bad value, and must not pass for a comment.
fn is_comment(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| {
        rest.starts_with(' ')
            || Layout::of(line)
                .fields(line)
                .skip(1)
                .all(|field| number(field).is_none())
    })
}

/// Whether the line is only numbers.
pub(in crate::format) fn is_row(line: &str) -> bool {
    let mut fields = Layout::of(line)
        .fields(line)
        .filter(|field| !is_blank(field))
        .peekable();
    fields.peek().is_some()
        && fields.all(|field| matches!(field, "0" | "1") || number(field).is_some())
}

/// Whether the line numbers the columns, as pandas and spreadsheets do, and so is no row of cells.
fn counts_columns(line: &str) -> bool {
    let layout = Layout::of(line);
    let has_corner = layout.fields(line).next().is_some_and(is_blank);
    let numbers = || layout.fields(line).skip(has_corner.into()).map(number);
    let counts_from = |first: u32| {
        numbers()
            .zip(first..)
            .all(|(number, n)| number == Some(n.into()))
    };
    layout != Layout::Digits && numbers().count() > 2 && (counts_from(0) || counts_from(1))
}

/// Whether a line above the first row is a title or a header, and could not be a damaged row.
fn is_heading(line: &str, layout: Layout, width: usize) -> bool {
    let fields: Vec<&str> = layout
        .fields(line)
        .filter(|field| !is_blank(field))
        .collect();
    let has_cells = fields.iter().any(|field| number(field).is_some());
    let starts_with_words = fields
        .first()
        .is_some_and(|field| is_prose(field) && number(field).is_none());
    match layout {
        Layout::Digits => is_prose(line) || !line.contains(['0', '1']),
        _ => {
            !has_cells
                || (fields.len() != width
                    && (starts_with_words || is_prose(line))
                    && number(fields[0]).is_none())
        }
    }
}

/// `None` if no line is a row of numbers.
pub(super) fn parse(source: &Source) -> Result<Option<Stack>> {
    let lines = source
        .text
        .lines()
        .filter(|line| !is_blank(line) && !is_comment(line));
    let Some(mut start) = lines.clone().position(is_row) else {
        return Ok(None);
    };
    if lines
        .clone()
        .next()
        .is_some_and(|line| line.starts_with("generation,population"))
    {
        return Err(Error::invalid("this is a table of statistics, not a board"));
    }
    let line_at = |index: usize| lines.clone().nth(index).unwrap_or_default();
    let has_corner = |line: &str| Layout::of(line).fields(line).next().is_some_and(is_blank);
    let names_columns = |index: usize| {
        let labelled = has_corner(line_at(index)) && !has_corner(line_at(index + 1));
        is_row(line_at(index + 1))
            && (counts_columns(line_at(index)) || labelled && line_at(index).starts_with(",0"))
    };
    let numbered = names_columns(start);
    start += usize::from(numbered);

    let (first, layout) = (line_at(start), Layout::of(line_at(start)));
    let count = |line: &str| layout.fields(line).count();
    // Under a corner that is empty, missing or called so, the first column labels the rows.
    let labelled = start.checked_sub(1).map(line_at).is_some_and(|header| {
        let corner = layout
            .fields(header)
            .next()
            .unwrap_or_default()
            .trim_matches('"')
            .to_ascii_lowercase();
        let is_indented = header.starts_with(' ') && !first.starts_with(' ');
        match count(first).checked_sub(count(header)) {
            Some(0) => ["", "id", "index", "row"].contains(&corner.as_str()),
            Some(1) => numbered || is_indented,
            _ => false,
        }
    });
    let margin = layout
        .fields(first)
        .take_while(|field| is_blank(field))
        .count();
    let skipped = margin.max(labelled.into());

    let headings = lines.clone().take(start - usize::from(numbered));
    let start = headings
        .clone()
        .position(|line| !is_heading(line, layout, count(first) - skipped))
        .unwrap_or(start);
    let mut rows = Rows::new(source);
    // The rows that have an empty line above them.
    let (mut gaps, mut previous): (Vec<usize>, Option<&str>) = (Vec::new(), None);
    for line in lines.skip(start) {
        if previous
            .replace(line)
            .is_some_and(|previous| has_gap(previous, line, source.text))
        {
            gaps.push(rows.height);
        }
        let mut fields = layout.fields(line);
        if let Some(stray) = fields
            .by_ref()
            .take(skipped)
            .find(|field| margin > 0 && !is_blank(field))
        {
            return Err(source.fault(
                stray,
                "the first row has no value in this column: write 0 for a dead cell",
            ));
        }
        fields.try_for_each(|field| rows.push(field))?;
        rows.end_row(line)?;
    }
    // With no 0 anywhere, an inner row of empty cells may be meant as dead ones.
    let inner = source
        .text
        .lines()
        .skip_while(|line| line.as_ptr() < first.as_ptr());
    let mut inner = inner.skip_while(|line| !is_blank(line) || !line.contains(SEPARATORS));
    if let Some(gap) = inner
        .next()
        .filter(|_| !rows.cells.contains(&0) && inner.any(|line| !is_blank(line)))
    {
        return Err(source.fault(gap, "this row is empty: write 0 for a dead cell"));
    }
    frames(&rows.finish(), &gaps).map(Some)
}

/// Whether an empty line lies between two lines of `text`.
fn has_gap(upper: &str, lower: &str, text: &str) -> bool {
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let between = &text[offset(upper) + upper.len()..offset(lower)];
    between.lines().skip(1).any(|line| line.trim().is_empty())
}

/// The frames of a series, if empty lines part the rows into equal blocks. Blocks of one row are
/// only a board with its lines spaced out.
fn frames(board: &Board, gaps: &[usize]) -> Result<Stack> {
    let (count, height) = (gaps.len() + 1, gaps.first().copied().unwrap_or(0));
    let is_even = gaps
        .iter()
        .chain([&board.height()])
        .zip(1..)
        .all(|(&row, n)| row == n * height);
    match is_even && height > 1 {
        true => Stack::from_bytes(&[count, height, board.width()], board.as_bytes()),
        false => Ok(board.into()),
    }
}
