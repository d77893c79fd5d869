//! A row a line: CSV with any usual separator, and rows of bare digits.

use super::header::{check_is_board, is_label, is_missing, is_rule};
use super::{Rows, number};
use crate::board::{Board, Stack};
use crate::error::Result;
use crate::format::source::{Draft, Source, is_prose};
use crate::format::text::{after, before};
use crate::support::allocate::reserve;

/// The separators, in order of preference: where semicolons separate, a comma is a decimal point.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// How a line falls into fields.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FieldSplit {
    Separated(char),
    Spaced,
    Digits,
}

impl FieldSplit {
    pub(super) fn of(line: &str) -> Self {
        let inner = line.trim();
        match SEPARATORS
            .into_iter()
            .find(|&separator| inner.contains(separator))
        {
            // A tab after a comma is only padding, so the comma is the separator.
            Some('\t') if inner.contains(",\t") => Self::Separated(','),
            Some(separator) => Self::Separated(separator),
            // A single character between tabs is a row in which all other fields are empty.
            None if line.contains('\t') && inner.len() == 1 => Self::Separated('\t'),
            None if inner.bytes().all(|byte| byte.is_ascii_digit()) => Self::Digits,
            None => Self::Spaced,
        }
    }

    /// The fields of `line`, without any empty ones at the end.
    pub(super) fn fields(self, line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Separated(separator) => {
                let line = line.trim_end_matches(|c: char| c == separator || c.is_whitespace());
                // Markdown's rows start with a bar too.
                let line = line
                    .trim_start_matches(' ')
                    .strip_prefix('|')
                    .unwrap_or(line);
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

pub(super) fn is_blank(field: &str) -> bool {
    field
        .trim_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
        .is_empty()
}

/// A spreadsheet's `#N/A` among cells is a bad value, and must not pass for a comment.
fn is_comment(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| {
        let fields = || FieldSplit::of(line).fields(line);
        rest.starts_with(' ')
            || (!fields().any(is_missing) && fields().skip(1).all(|it| number(it).is_none()))
    })
}

/// Whether the line is only numbers.
pub(in crate::format) fn is_row(line: &str) -> bool {
    let mut fields = FieldSplit::of(line)
        .fields(line)
        .filter(|field| !is_blank(field))
        .peekable();
    fields.peek().is_some()
        && fields.all(|field| matches!(field, "0" | "1") || number(field).is_some())
}

/// Whether `line` numbers the columns of the rows `below`, as pandas and spreadsheets do, and so
/// is no row of cells.
fn counts_columns<'a>(line: &str, below: impl Iterator<Item = &'a str> + Clone) -> bool {
    let Some(next) = below.clone().next().filter(|next| is_row(next)) else {
        return false;
    };
    let field_split = FieldSplit::of(next);
    let numbers = || {
        field_split
            .fields(line)
            .skip_while(|it| is_blank(it))
            .map(number)
    };
    let counts_from = |first: u32| {
        numbers()
            .zip(first..)
            .all(|(number, n)| number == Some(n.into()))
    };
    // A first line of `0` or `0,1` could be a row of cells. It is a header only if its first field is empty and the
    // rows below begin with labels. Labels count up from 0, or include a value other than 0 and 1.
    let has_labels = || {
        let values = field_split.fields(next).skip_while(|it| is_blank(it));
        let mut labels = below
            .take(3)
            .map(|row| field_split.fields(row).next().and_then(number));
        values.count() == numbers().count() + 1
            && line.starts_with([' ', '\t', ',', ';', '|', '"'])
            && (labels
                .clone()
                .zip(0..)
                .all(|(label, n)| label == Some(n.into()))
                || labels.any(|label| !matches!(label, Some(0.0 | 1.0))))
    };
    field_split != FieldSplit::Digits
        && (counts_from(0) || counts_from(1))
        && (numbers().count() > 2 || (counts_from(0) && has_labels()))
}

/// How many leading columns label the rows: those whose name in the header is empty, missing or a word such as `index`.
fn label_columns(header: &str, first: &str, is_numbered: bool) -> usize {
    let (field_split, header) = (
        FieldSplit::of(first),
        header.replace("Unnamed: ", "Unnamed:"),
    );
    let is_indented = header.starts_with(' ') && !first.starts_with(' ');
    let names = || field_split.fields(&header);
    let corner = names().take_while(|name| is_blank(name) || is_label(name));
    match field_split
        .fields(first)
        .count()
        .checked_sub(names().count())
    {
        // If the second field is empty, the line is a title that stands further right, and names no column of labels.
        Some(0) if names().nth(1).is_some_and(is_blank) => 0,
        Some(0) => corner.count(),
        Some(1) if is_numbered || is_indented => 1 + corner.count(),
        _ => 0,
    }
}

/// Whether a line above the first row is a title or a header, and could not be a damaged row.
fn is_heading(line: &str, field_split: FieldSplit, width: usize) -> bool {
    let fields: Vec<&str> = field_split
        .fields(line)
        .filter(|field| !is_blank(field))
        .collect();
    let has_cells = fields.iter().any(|field| number(field).is_some());
    let starts_with_words = fields
        .first()
        .is_some_and(|field| is_prose(field) && number(field).is_none());
    match field_split {
        _ if fields.iter().all(|field| is_missing(field)) && !fields.is_empty() => false,
        FieldSplit::Digits => is_prose(line) || !line.contains(['0', '1']),
        _ => {
            !has_cells
                || (fields.len() != width
                    && (starts_with_words || is_prose(line))
                    && number(fields[0]).is_none())
        }
    }
}

/// `None` if no line is a row of numbers.
pub(super) fn parse(source: &Source) -> Result<Option<Draft>> {
    let written = (source.text.lines()).filter(|line| !is_blank(line) && !is_comment(line));
    let lines = written.clone().filter(|line| !is_rule(line));
    let Some(mut start) = lines.clone().position(is_row) else {
        return Ok(None);
    };
    (lines.clone().take(start)).try_for_each(|header| check_is_board(header, source))?;
    let line_at = |index: usize| lines.clone().nth(index).unwrap_or_default();
    let is_markdown_header = (written.clone().skip_while(|line| !is_row(line)).nth(1))
        .is_some_and(|next| is_rule(next) && next.contains('|'))
        && start == 0;
    let numbered =
        is_markdown_header || counts_columns(line_at(start), lines.clone().skip(start + 1));
    start += usize::from(numbered);

    let (first, field_split) = (line_at(start), FieldSplit::of(line_at(start)));
    let count = |line: &str| field_split.fields(line).count();
    let labels = (start.checked_sub(1)).map_or(0, |it| label_columns(line_at(it), first, numbered));
    let margin = field_split
        .fields(first)
        .take_while(|field| is_blank(field))
        .count();
    let skipped = margin.max(labels).min(count(first));

    let headings = lines
        .clone()
        .take(start - usize::from(numbered || labels > margin));
    let start = headings
        .clone()
        .position(|line| !is_heading(line, field_split, count(first) - skipped))
        .unwrap_or(start);
    let mut rows = Rows::new(source);
    // The rows that have an empty line above them.
    let (mut gaps, mut previous): (Vec<usize>, Option<&str>) = (Vec::new(), None);
    let has_empty_column = lines.clone().skip(start).all(|line| {
        let line = line.trim_end_matches(' ');
        matches!(field_split, FieldSplit::Separated(mark) if mark != '|' && line.ends_with(mark))
    });
    for line in lines.skip(start) {
        if previous
            .replace(line)
            .is_some_and(|previous| has_gap(previous, line, source.text))
        {
            reserve(&mut gaps, 1)?;
            gaps.push(rows.height);
        }
        let mut fields = field_split.fields(line);
        if let Some(stray) = fields.by_ref().take(margin).find(|field| !is_blank(field)) {
            return Err(source.fault(
                stray,
                "the first row has no value in this column: write 0 for a dead cell",
            ));
        }
        fields
            .skip(skipped - margin)
            .try_for_each(|field| rows.push(field))?;
        rows.end_row(line)?;
    }
    // If the table has no 0, a row of empty fields between other rows may mean a row of dead cells, so it cannot be
    // skipped.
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
    let stack = frames(&rows.finish(), &gaps)?;
    let mut remarks: Vec<String> = Vec::new();
    if stack.is_lone() && (1..stack.height().saturating_sub(1)).contains(&gaps.len()) {
        remarks.push("the empty lines are skipped and all rows are read as one board: the frames of a series must be equal".into());
    }
    if has_empty_column {
        remarks.push("the empty column at the right is left out: write 0 for a dead cell".into());
    }
    Ok(Some(Draft {
        remarks,
        ..Draft::of_stack(stack)
    }))
}

/// Whether an empty line lies between two lines of `text`.
fn has_gap(upper: &str, lower: &str, text: &str) -> bool {
    let between = before(lower, after(upper, text));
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
