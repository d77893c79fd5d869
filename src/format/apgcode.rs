//! apgcodes such as `xq4_153`: a kind and a number, then the cells in strips five rows high, a
//! character to each column. A rule may follow a slash, as in Catagolue's addresses.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, one_of, satisfy, u64 as whole};
use nom::combinator::recognize;
use nom::{IResult, Parser};

use super::source::{Draft, Source, is_prose, tree_of};
use super::text::written_lines;
use crate::error::Result;
use crate::geometry::{Point, set_bits};

const STRIP: i64 = 5;

/// The kind's letter, and the population or the period.
fn prefix(input: &str) -> IResult<&str, (char, u64)> {
    (one_of("xX"), one_of("spqSPQ"), whole, char('_'))
        .map(|(_, kind, number, _)| (kind.to_ascii_lowercase(), number))
        .parse(input)
}

pub(crate) fn is_one(text: &str) -> bool {
    prefix(text).is_ok()
}

/// Whether `text` is one of Catagolue's codes that only describe an object: `ov_` for an oversized
/// one, `yl` for linear growth and `zz_` for other growth.
pub(crate) fn has_no_cells(text: &str) -> bool {
    let start: IResult<&str, &str> = alt((
        recognize((tag("ov_"), one_of("spq"), digit1)),
        recognize((tag("yl"), digit1, char('_'))),
        recognize((tag("zz_"), satisfy(|c| c.is_ascii_uppercase()))),
    ))
    .parse(text);
    start.is_ok()
}

/// Parses the apgcode `code`, which is one line of the source. All other lines must be comments.
pub(crate) fn parse(source: &Source, code: &str) -> Result<Draft> {
    let mut draft = Draft::default();
    for line in written_lines(source.text).filter(|line| line.as_ptr() != code.as_ptr()) {
        if is_one(line)
            || !(is_prose(line) && line.as_ptr() < code.as_ptr() || line.starts_with(['#', '!']))
        {
            return Err(source.fault(line, "more follows the apgcode: give one pattern"));
        }
        draft.read_line(line, source)?;
    }
    let code = match code.split_once('/') {
        Some((code, rule)) => draft.read_rule(rule, source).map(|()| code)?,
        None => code,
    };

    let (columns, (kind, number)) =
        prefix(code).map_err(|_| source.unexpected(code, "an apgcode"))?;
    let mut digits = columns.char_indices().map(|(at, c)| {
        c.to_digit(36)
            .ok_or_else(|| source.unexpected(&columns[at..], "0-9 or a-z in a two-state apgcode"))
    });
    let (mut cells, mut at): (Vec<Point>, Point) = Default::default();
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            32 => at.x += 2,
            33 => at.x += 3,
            34 => {
                let gap = digits.next().unwrap_or_else(|| {
                    Err(source.fault(code, "the apgcode is truncated after `y`"))
                })?;
                at.x += 4 + i64::from(gap);
            }
            35 => at = Point::new(0, at.y + STRIP),
            column => {
                cells.extend(set_bits(column.into()).map(|row| at.offset(0, row.into())));
                at.x += 1;
            }
        }
    }
    if (kind == 's' && number != cells.len() as u64) || (kind != 's' && cells.is_empty()) {
        return Err(source.fault(
            code,
            format!(
                "the apgcode's {} cells do not match its prefix",
                cells.len()
            ),
        ));
    }
    Ok(draft.with_tree(tree_of(cells)?))
}

/// The part of an apgcode after the underscore, for these cells as they lie.
pub(crate) fn encode(cells: &[Point]) -> String {
    let left = cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.y).min().unwrap_or(0);
    let place = |cell: &Point| {
        (
            (cell.y - top) / STRIP,
            cell.x - left,
            (cell.y - top) % STRIP,
        )
    };
    let mut places: Vec<(i64, i64, i64)> = cells.iter().map(place).collect();
    places.sort_unstable();

    let digit = |value: i64| char::from(b"0123456789abcdefghijklmnopqrstuvwxyz"[value as usize]);
    let mut code = String::from(if cells.is_empty() { "0" } else { "" });
    let (mut strip, mut next): (i64, i64) = (0, 0);
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            code.push('z');
            (strip, next) = (strip + 1, 0);
        }
        let mut gap = column[0].1 - next;
        while gap >= 4 {
            code.extend(['y', digit(gap.min(39) - 4)]);
            gap -= gap.min(39);
        }
        code.push_str(["", "0", "w", "x"][gap as usize]);
        code.push(digit(column.iter().map(|place| 1 << place.2).sum()));
        next = column[0].1 + 1;
    }
    code
}
