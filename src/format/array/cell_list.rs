//! Live cells as pairs of coordinates in brackets.

use nom::character::complete::{char, multispace0, one_of};
use nom::combinator::opt;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::{brackets, number};
use crate::error::Result;
use crate::format::source::{Draft, Source};
use crate::geometry::{Point, Rect, off_the_plane};
use crate::support::allocate::reserve;

/// How Python prints a set with no cells.
pub(crate) const EMPTY_SET: &str = "set()";

/// A pair in round or square brackets, with any comma after it.
fn pair(input: &str) -> IResult<&str, (&str, &str)> {
    let value = || delimited(multispace0, brackets::field, multispace0);
    let comma = (multispace0, opt(char(',')));
    (
        one_of("(["),
        value(),
        char(','),
        value(),
        one_of(")]"),
        comma,
    )
        .map(|(_, x, _, y, _, _)| (x, y))
        .parse(brackets::skip(input))
}

/// A list that begins with pairs, which may be places or the rows of a board of two columns.
pub(super) struct Pairs<'a> {
    count: u64,
    is_set: bool,
    pub(super) are_tuples: bool,
    /// Whether some number is neither 0 nor 1.
    has_coordinates: bool,
    pub(super) after: &'a str,
}

impl<'a> Pairs<'a> {
    pub(super) fn survey(start: &'a str) -> Option<Self> {
        let is_cell = |value: &str| {
            matches!(value, "0" | "1") || matches!(number(value), Some(0.0 | 1.0) | None)
        };
        let mut pairs = Self {
            count: 0,
            is_set: start.starts_with('{'),
            are_tuples: brackets::skip(&start[1..]).starts_with('('),
            has_coordinates: false,
            after: &start[1..],
        };
        while let Ok((after, (x, y))) = pair(pairs.after) {
            (pairs.count, pairs.after) = (pairs.count + 1, after);
            pairs.has_coordinates |= !is_cell(x) || !is_cell(y);
        }
        (pairs.count > 0).then_some(pairs)
    }

    /// `size` is the width and the height that stand beside them.
    pub(super) fn are_places(&self, size: Option<(u64, u64)>) -> bool {
        let fill = |size: (u64, u64)| size == (2, self.count) || size == (self.count, 2);
        (self.are_tuples && (self.is_set || self.has_coordinates))
            || size.is_some_and(|size| !fill(size))
    }
}

/// The places in the brackets at `start`, and the text that follows.
pub(super) fn parse<'a>(start: &'a str, source: &Source) -> Result<(Draft, &'a str)> {
    let (mut rest, mut cells): (&str, Vec<Point>) = (&start[1..], Vec::new());
    while let Ok((after, (x, y))) = pair(rest) {
        push(&mut cells, x, y, source)?;
        rest = after;
    }
    let rest = brackets::skip(rest);
    let Some(rest) = rest.strip_prefix([']', '}', ')']) else {
        return Err(source.unexpected(rest, "a pair (x, y) or the closing bracket"));
    };
    brackets::check_ending(rest, source)?;
    Ok((Draft::absolute().with_cells(cells)?, rest))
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
