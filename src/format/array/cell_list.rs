//! Live cells by their coordinates: a table under `x,y` or `row,col`, and Python's pairs.

use nom::character::complete::{char, multispace0, one_of};
use nom::combinator::opt;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::header::{is_label, is_rule};
use super::table::is_blank;
use super::{brackets, number};
use crate::allocate::reserve;
use crate::error::Result;
use crate::format::source::{Draft, Source};
use crate::geometry::{Point, Rect, off_the_plane};

/// How Python prints a set with no cells.
pub(in crate::format) const EMPTY_SET: &str = "set()";

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '|', '\t', ' '])
        .map(|field| field.trim_matches(['"', '\'']))
        .filter(|field| !field.is_empty())
}

/// What a header says of the last columns. Any before them label the rows.
struct Columns {
    is_y_first: bool,
    /// Whether a third says if the cell is alive.
    has_state: bool,
}

impl Columns {
    fn of(header: &str) -> Option<Self> {
        let header = header.to_ascii_lowercase().replace("unnamed: 0", "");
        let names = fields(&header).skip_while(|&name| name != "row" && is_label(name));
        let names: Vec<&str> = names.take(4).collect();
        let (pair, has_state) = match &names[..] {
            [pair @ .., "alive" | "live" | "state" | "value"] => (pair, true),
            pair => (pair, false),
        };
        let is_y_first = match pair {
            ["x", "y"] | ["col" | "column", "row"] => false,
            ["y", "x"] | ["row", "col" | "column"] => true,
            _ => return None,
        };
        Some(Self {
            is_y_first,
            has_state,
        })
    }
}

pub(in crate::format) fn is_header(line: &str) -> bool {
    Columns::of(line).is_some()
}

/// The table below `header`.
pub(in crate::format) fn parse_table(source: &Source, header: &str) -> Result<Draft> {
    let columns = Columns::of(header).ok_or_else(|| source.fault(header, "expected `x,y`"))?;
    let wanted = 2 + usize::from(columns.has_state);
    let mut rows = (source.text.lines())
        .skip_while(|line| line.as_ptr() <= header.as_ptr())
        .filter(|line| !is_blank(line) && !is_rule(line) && !line.starts_with("# "))
        .peekable();
    let count = rows.peek().map_or(0, |first| fields(first).count());
    // A header may leave out the name of one column of labels.
    let allowed = wanted..=fields(header).count() + 1;
    let mut cells: Vec<Point> = Vec::new();
    for row in rows {
        let values: Vec<&str> = fields(row).take(allowed.end() + 1).collect();
        if values.len() != count || !allowed.contains(&count) {
            return Err(source.fault(row, "expected a value for each column of the header"));
        }
        let values = &values[count - wanted..];
        match values.get(2).map(|state| (state, number(state))) {
            Some((_, Some(0.0))) => {}
            Some((_, Some(1.0))) | None if columns.is_y_first => {
                push(&mut cells, values[1], values[0], source)?
            }
            Some((_, Some(1.0))) | None => push(&mut cells, values[0], values[1], source)?,
            Some((state, _)) => return Err(source.fault(state, "a cell's state is 0 or 1")),
        }
    }
    Draft::absolute().with_cells(cells)
}

fn pair(input: &str) -> IResult<&str, (&str, &str)> {
    let value = || delimited(multispace0, brackets::field, multispace0);
    let comma = (multispace0, opt(char(',')));
    (char('('), value(), char(','), value(), char(')'), comma)
        .map(|(_, x, _, y, _, _)| (x, y))
        .parse(input)
}

/// `None` unless `start` is a set of pairs, or a list of pairs that cannot be a board of two columns.
pub(super) fn parse_pairs(start: &str, source: &Source) -> Result<Option<Draft>> {
    let mut pairs = nom::combinator::iterator(&start[1..], |text| pair(brackets::skip(text)));
    let is_cell = |value: &str| matches!(number(value), Some(0.0 | 1.0) | None);
    let is_set = start.starts_with('{');
    if !pairs.any(|(x, y)| is_set || !is_cell(x) || !is_cell(y)) {
        return Ok(None);
    }
    let (mut rest, mut cells): (&str, Vec<Point>) = (brackets::skip(&start[1..]), Vec::new());
    while let Ok((after, (x, y))) = pair(rest) {
        push(&mut cells, x, y, source)?;
        rest = brackets::skip(after);
    }
    let closed: IResult<&str, char> = one_of("]})").parse(rest);
    let (rest, _) =
        closed.map_err(|_| source.unexpected(rest, "a pair (x, y) or the closing bracket"))?;
    brackets::check_ending(rest, source)?;
    Draft::absolute().with_cells(cells).map(Some)
}

fn push(cells: &mut Vec<Point>, x: &str, y: &str, source: &Source) -> Result<()> {
    let coordinate = |field: &str| -> Result<i64> {
        let whole = field.strip_suffix(".0").unwrap_or(field);
        (whole.parse())
            .map_err(|_| source.fault(field, "a coordinate is a whole number within ±2^62"))
    };
    let cell = Point::new(coordinate(x)?, coordinate(y)?);
    if !Rect::PLANE.contains(cell) {
        return Err(source.locate(off_the_plane("this cell"), x));
    }
    reserve(cells, 1)?;
    cells.push(cell);
    Ok(())
}
