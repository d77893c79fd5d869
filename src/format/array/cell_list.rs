//! Live cells as pairs of coordinates in brackets.

use nom::character::complete::{char, multispace0, one_of};
use nom::combinator::opt;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::{brackets, number};
use crate::allocate::reserve;
use crate::error::Result;
use crate::format::source::{Draft, Source};
use crate::geometry::{Point, Rect, off_the_plane};

/// How Python prints a set with no cells.
pub(in crate::format) const EMPTY_SET: &str = "set()";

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

pub(super) fn push(cells: &mut Vec<Point>, x: &str, y: &str, source: &Source) -> Result<()> {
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
