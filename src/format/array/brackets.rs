//! Rows in brackets: JSON, Python, numpy's printed forms, and Java, C or Rust literals.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_until};
use nom::character::complete::{char, multispace1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{Rows, a_series};
use crate::board::Board;
use crate::error::Result;
use crate::format::source::Source;

/// Skips white space and comments.
#[inline]
fn skip(text: &str) -> &str {
    if text.starts_with(['0', '1', ',']) {
        return text;
    }
    let to_line_end = recognize((alt((tag("//"), tag("#"))), take_till(|c| c == '\n')));
    let enclosed = recognize((tag("/*"), take_until("*/"), tag("*/")));
    let skipped: IResult<&str, usize> =
        many0_count(alt((multispace1, to_line_end, enclosed))).parse(text);
    skipped.map_or(text, |(rest, _)| rest)
}

/// An opening bracket. Returns the one that closes it.
fn open(input: &str) -> IResult<&str, char> {
    let closing = |bracket| match bracket {
        '[' => ']',
        '{' => '}',
        _ => ')',
    };
    preceded(opt(tag("vec!")), one_of("[{("))
        .map(closing)
        .parse(input)
}

fn field(input: &str) -> IResult<&str, &str> {
    take_till1(|c: char| {
        c.is_whitespace() || matches!(c, ',' | '[' | ']' | '{' | '}' | '(' | ')' | '/' | '#')
    })
    .parse(input)
}

/// The text from the board's outer bracket on: past a declaration such as `int[][] board =`, or a
/// call such as `np.array(`.
pub(super) fn find_start(text: &str) -> Option<&str> {
    let mut rest = text;
    loop {
        rest = &rest[rest.find(['[', '{', '(', '#', '!'])?..];
        let before = &text[..text.len() - rest.len()];
        let starts_line = || {
            before
                .trim_end_matches([' ', '\t'])
                .chars()
                .next_back()
                .is_none_or(|c| c == '\n')
        };
        let Ok((inside, closing)) = open(rest) else {
            rest = if starts_line() {
                &rest[rest.find('\n')?..]
            } else {
                &rest[1..]
            };
            continue;
        };
        let inside = skip(inside);
        let is_call = closing == ')' && before.ends_with(|c: char| c.is_alphanumeric());
        let holds_rows = open(inside).is_ok_and(|(_, inner)| closing != ')' || inner == ')');
        if (holds_rows && !is_call) || (starts_line() && is_bare_list(inside, closing)) {
            return Some(rest);
        }
        rest = inside;
    }
}

/// An empty board, or what is meant as one and lacks its inner brackets.
fn is_bare_list(inside: &str, closing: char) -> bool {
    closing == ']' && (inside.is_empty() || inside.starts_with([']', '0', '1']))
}

pub(super) fn parse(start: &str, source: &Source) -> Result<Board> {
    let mut rows = Rows::new(source);
    let rest = list(start, "the outer bracket", source, |row| {
        if open(row).is_err() {
            return match field(row) {
                Ok((_, dots @ ("..." | "…"))) => rows.push(dots).map(|()| row),
                _ => Err(source.unexpected(
                    row,
                    "a row in brackets, and one more pair around all rows: [[0,1],[1,0]]",
                )),
            };
        }
        let rest = list(row, "this row's bracket", source, |text| {
            match field(text) {
                _ if open(text).is_ok() => Err(source.locate(a_series(), text)),
                Ok((rest, value)) => rows.push(value).map(|()| rest),
                Err(_) => Err(source.unexpected(text, "0, 1 or the row's closing bracket")),
            }
        })?;
        rows.end_row(row).map(|()| rest)
    })?;
    check_ending(rest, source)?;
    Ok(rows.finish())
}

/// Reads a bracket, items with or without commas, and the closing bracket. Returns what follows.
fn list<'a>(
    text: &'a str,
    name: &str,
    source: &Source,
    mut item: impl FnMut(&'a str) -> Result<&'a str>,
) -> Result<&'a str> {
    let (mut rest, closing) = open(text).map_err(|_| source.unexpected(text, "a bracket"))?;
    loop {
        rest = skip(rest);
        if let Some(after) = rest.strip_prefix(closing) {
            return Ok(after);
        } else if rest.is_empty() {
            return Err(source.fault(
                text,
                format!("{name} is never closed, so rows may be missing"),
            ));
        }
        rest = skip(item(rest)?);
        let comma: IResult<&str, Option<char>> = opt(char(',')).parse(rest);
        rest = comma.map_or(rest, |(after, _)| after);
    }
}

/// After the board may come the end of a statement and prose, but nothing that could be cells.
fn check_ending(rest: &str, source: &Source) -> Result<()> {
    // LeetCode's examples are pasted whole, and the input is the board.
    if rest.trim_start().starts_with("Output") {
        return Ok(());
    }
    if let Some(second) = find_start(rest).filter(|second| !second.starts_with("[]")) {
        return Err(source.locate(a_series(), second));
    }
    let stray = skip(rest.trim_start_matches([',', ';', ')', ' ', '\t']));
    match stray.starts_with(|c: char| c.is_ascii_digit() || "[]{".contains(c)) {
        true => Err(source.unexpected(stray, "nothing more after the board's closing bracket")),
        false => Ok(()),
    }
}
