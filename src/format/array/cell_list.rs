//! Live cells as pairs of coordinates: all in one pair of brackets, or one pair on each line.

use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, multispace0, one_of, space0};
use nom::combinator::{all_consuming, opt, peek};
use nom::sequence::{delimited, separated_pair, terminated};
use nom::{IResult, Parser};

use super::header::is_label;
use super::{brackets, number};
use crate::error::Result;
use crate::format::source::{Draft, Item, Source, tree_of};
use crate::format::text::{before, from, written_lines};
use crate::geometry::{Point, Rect, off_the_plane};
use crate::support::allocate::reserve;
use crate::support::number::parse_count;

/// How people and Python write a set with no cells.
pub(crate) const EMPTY_SETS: [&str; 3] = ["set()", "frozenset()", "{}"];

/// The text of x and of y.
type Pair<'a> = (&'a str, &'a str);

/// A pair in brackets, with any comma after it.
fn pair(input: &str) -> IResult<&str, Pair<'_>> {
    let value = || delimited(multispace0, brackets::field, multispace0);
    let inside = separated_pair(value(), char(','), value());
    let comma = (multispace0, opt(char(',')));
    terminated(delimited(one_of("([{"), inside, one_of(")]}")), comma).parse(brackets::skip(input))
}

/// A line that is one pair, with brackets or without.
fn lone_pair(line: &str) -> Option<Pair<'_>> {
    let value = || take_while1(|c: char| c.is_ascii_digit() || "+-.eE".contains(c));
    let gap = (peek(one_of(" \t,;")), space0, opt(one_of(",;")), space0);
    let bare = terminated(separated_pair(value(), gap, value()), opt(one_of(",;")));
    let (_, (x, y)) = all_consuming(alt((pair, bare))).parse(line).ok()?;
    number(x).and(number(y)).map(|_| (x, y))
}

/// Whether a value could only be a coordinate: it is a number, and neither 0 nor 1.
fn is_coordinate(value: &str) -> bool {
    !matches!(value, "0" | "1") && !matches!(number(value), Some(0.0 | 1.0) | None)
}

/// A list that begins with pairs, which may be the coordinates of live cells or the rows of a board of two columns.
pub(super) struct Pairs<'a> {
    count: u64,
    is_set: bool,
    pub(super) are_tuples: bool,
    pub(super) has_coordinates: bool,
    pub(super) after: &'a str,
}

impl<'a> Pairs<'a> {
    pub(super) fn survey(start: &'a str) -> Self {
        let inside = start.get(1..).unwrap_or_default();
        let mut pairs = Self {
            count: 0,
            is_set: start.starts_with('{'),
            are_tuples: brackets::skip(inside).starts_with('('),
            has_coordinates: false,
            after: inside,
        };
        while let Ok((after, (x, y))) = pair(pairs.after) {
            (pairs.count, pairs.after) = (pairs.count + 1, after);
            pairs.has_coordinates |= is_coordinate(x) || is_coordinate(y);
        }
        pairs
    }

    pub(super) fn are_any(&self) -> bool {
        self.count > 0
    }

    /// Whether the pairs are coordinates of live cells. `size` is any width and height given beside the list, and
    /// `name` is the key or variable that holds it.
    pub(super) fn are_places(&self, size: Option<(u64, u64)>, name: &str) -> bool {
        let fill = |size: (u64, u64)| size == (2, self.count) || size == (self.count, 2);
        let name = name.to_ascii_lowercase();
        let is_called_places = ["live", "living", "coord", "points", "positions"]
            .iter()
            .any(|word| name.contains(word))
            || (name.contains("cells") && self.has_coordinates);
        let are_written_so = self.are_tuples && (self.is_set || self.has_coordinates);
        self.are_any() && (are_written_so || size.map_or(is_called_places, |size| !fill(size)))
    }
}

/// What follows an empty set at the start of `text`.
pub(super) fn after_empty_set(text: &str) -> Option<&str> {
    EMPTY_SETS.iter().find_map(|empty| text.strip_prefix(empty))
}

/// The places in the brackets at `start`, and the text that follows.
pub(super) fn parse<'a>(start: &'a str, source: &Source) -> Result<(Item, &'a str)> {
    let (mut rest, mut cells): (&str, Vec<Point>) = (&start[1..], Vec::new());
    while let Ok((after, (x, y))) = pair(rest) {
        push(&mut cells, x, y, source)?;
        rest = after;
    }
    let rest = brackets::skip(rest);
    let Some(rest) = rest.strip_prefix([']', '}', ')']) else {
        return Err(source.unexpected(rest, "a pair (x, y) or the closing bracket"));
    };
    Ok((set_of(cells)?, rest))
}

fn lines_of_pairs(text: &str) -> impl Iterator<Item = &str> + Clone {
    (text.lines().map(str::trim)).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Whether the text starts with lines of pairs that cannot be a board of two columns.
pub(in crate::format) fn are_lines_of_places(text: &str) -> bool {
    let mut pairs = lines_of_pairs(text).map_while(|line| Some((line, lone_pair(line)?)));
    pairs.any(|(line, (x, y))| line.starts_with('(') || is_coordinate(x) || is_coordinate(y))
}

/// Whether lines of coordinates start at `line`, unless a header above says that the first column holds labels.
pub(in crate::format) fn starts_lines(line: &str, text: &str) -> bool {
    let has_labels = |header: &str| {
        header
            .split([' ', '\t', ',', ';'])
            .next()
            .is_some_and(is_label)
    };
    are_lines_of_places(from(line, text)) && !written_lines(before(line, text)).any(has_labels)
}

/// A pair on each line, from `first` on.
pub(in crate::format) fn parse_lines(source: &Source, first: &str) -> Result<Draft> {
    let (mut cells, mut coordinates): (Vec<Point>, usize) = (Vec::new(), 0);
    for line in lines_of_pairs(from(first, source.text)) {
        let (x, y) = lone_pair(line)
            .ok_or_else(|| source.fault(line, "expected the x and y of a live cell, as above"))?;
        push(&mut cells, x, y, source)?;
        coordinates += usize::from(is_coordinate(x)) + usize::from(is_coordinate(y));
    }
    let may_be_board = coordinates < cells.len() && !first.trim_start().starts_with('(');
    let mut draft = Draft::of_item(set_of(cells)?);
    if may_be_board {
        let doubt = "each line is read as the x and y of a live cell: a board has only 0 and 1";
        draft.remarks.push(doubt.into());
    }
    Ok(draft)
}

pub(super) fn set_of(cells: Vec<Point>) -> Result<Item> {
    Ok(Item::Set(tree_of(cells)?.into()))
}

/// A whole number, also as programs that know only floats write it: `7.0` or `7E+00`.
fn coordinate(field: &str) -> Option<i64> {
    if !field.contains(['e', 'E']) {
        return field.strip_suffix(".0").unwrap_or(field).parse().ok();
    }
    let magnitude = parse_count(
        &field
            .strip_prefix(['-', '+'])
            .unwrap_or(field)
            .replace(',', "."),
    );
    let sign = if field.starts_with('-') { -1 } else { 1 };
    Some(sign * i64::try_from(magnitude.ok()?).ok()?)
}

pub(super) fn push(cells: &mut Vec<Point>, x: &str, y: &str, source: &Source) -> Result<()> {
    let read = |field: &str| {
        coordinate(field)
            .ok_or_else(|| source.fault(field, "a coordinate is a whole number within ±2^62"))
    };
    let cell = Point::new(read(x)?, read(y)?);
    if !Rect::PLANE.contains(cell) {
        return Err(source.locate(off_the_plane("this cell"), x));
    }
    reserve(cells, 1)?;
    cells.push(cell);
    Ok(())
}
