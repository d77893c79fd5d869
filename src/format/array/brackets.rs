//! Rows in brackets: JSON, Python, numpy's printed forms, and Java, C or Rust literals.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_until};
use nom::character::complete::{alphanumeric1, char, multispace1, one_of};
use nom::combinator::{opt, recognize, rest};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::{Rows, matrix};
use crate::board::{Board, Stack};
use crate::error::Result;
use crate::format::source::Source;
use crate::format::text::before;

/// Skips white space and comments. A comment that is never closed takes the rest of the text.
#[inline]
pub(super) fn skip(text: &str) -> &str {
    if text.starts_with(['0', '1', ',']) {
        return text;
    }
    let to_line_end = recognize((alt((tag("//"), tag("#"))), take_till(|c| c == '\n')));
    let enclosed = recognize((
        tag("/*"),
        alt((terminated(take_until("*/"), tag("*/")), rest)),
    ));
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

/// A value, without the type that numpy prints around it: `np.int64(1)`.
pub(super) fn field(input: &str) -> IResult<&str, &str> {
    let scalar = (tag("np."), alphanumeric1, opt(char('_')), char('('));
    alt((delimited(scalar, word, char(')')), word)).parse(input)
}

fn word(input: &str) -> IResult<&str, &str> {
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
        let is_assigned = before.trim_end().ends_with('=');
        let is_matrix = rest.starts_with('[') && matrix::starts(inside, is_assigned);
        if (holds_rows && !is_call) || is_matrix || (starts_line() && is_bare_list(inside, closing))
        {
            return Some(rest);
        }
        rest = inside;
    }
}

/// Whether a bracket holds an empty board, or cells that are meant as a board but lack the brackets of their rows.
fn is_bare_list(inside: &str, closing: char) -> bool {
    closing == ']' && (inside.is_empty() || inside.starts_with([']', '0', '1']))
}

/// Reads a board, or boards in further brackets: a stack for each run of one size. Returns the text
/// that follows too.
pub(super) fn parse<'a>(start: &'a str, source: &Source) -> Result<(Vec<Stack>, &'a str)> {
    let is_assigned = before(start, source.text).trim_end().ends_with('=');
    if (start.strip_prefix('[')).is_some_and(|inside| matrix::starts(skip(inside), is_assigned)) {
        let (board, rest) = matrix::parse(start, source)?;
        return Ok((vec![Stack::from_boards([&board])?.arranged(&[])], rest));
    }
    let mut nest = Nest {
        stacks: Vec::new(),
        counts: vec![None; depth(start).saturating_sub(2)],
        source,
    };
    let rest = nest.read(start, 0)?;
    let counts: Vec<usize> = nest.counts.into_iter().flatten().collect();
    let stacks = match <[Stack; 1]>::try_from(nest.stacks) {
        Ok([stack]) => vec![stack.arranged(&counts)],
        Err(stacks) => stacks,
    };
    Ok((stacks, rest))
}

/// How many brackets open at the start of `text`, up to the most sides that an array may have.
pub(super) fn depth(mut text: &str) -> usize {
    const DEEPEST: usize = 32;
    let mut depth: usize = 0;
    while let (Ok((inside, _)), true) = (open(text), depth < DEEPEST) {
        (text, depth) = (skip(inside), depth + 1);
    }
    depth
}

/// The boards inside brackets that are deeper than a board's own two.
struct Nest<'a> {
    stacks: Vec<Stack>,
    /// The number of items in a list at each level of those brackets, known once the first such list has been read.
    counts: Vec<Option<usize>>,
    source: &'a Source<'a>,
}

impl Nest<'_> {
    fn read<'a>(&mut self, text: &'a str, level: usize) -> Result<&'a str> {
        let source = self.source;
        if level == self.counts.len() {
            let (board, rest) = board(text, source)?;
            let size = (board.width(), board.height());
            let last = self
                .stacks
                .pop_if(|last| (last.width(), last.height()) == size);
            let mut stack = last.unwrap_or_default();
            (stack.push(&board)).map_err(|error| source.locate(error, text))?;
            self.stacks.push(stack);
            return Ok(rest);
        }
        let mut count: usize = 0;
        let rest = list(text, "this bracket", source, |item| {
            count += 1;
            self.read(item, level + 1)
        })?;
        match *self.counts[level].get_or_insert(count) {
            first if first == count => Ok(rest),
            first => Err(source.fault(
                text,
                format!("this list has {count} items, but the first has {first}"),
            )),
        }
    }
}

/// One board, and the text that follows it.
pub(super) fn board<'a>(start: &'a str, source: &Source) -> Result<(Board, &'a str)> {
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
                Ok((rest, value)) => rows.push(value).map(|()| rest),
                Err(_) => Err(source.unexpected(text, "0, 1 or the row's closing bracket")),
            }
        })?;
        rows.end_row(row).map(|()| rest)
    })?;
    Ok((rows.finish(), rest))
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
pub(super) fn check_ending(rest: &str, source: &Source) -> Result<()> {
    // People paste LeetCode's examples whole. The board is then the one after `Input`, and `Output` is no second
    // board.
    if rest.trim_start().starts_with("Output") {
        return Ok(());
    }
    if let Some(second) = find_start(rest).filter(|second| !second.starts_with("[]")) {
        return Err(source.fault(
            second,
            "a second array: give one board, or a series with a board on each line",
        ));
    }
    let stray = skip(rest.trim_start_matches([',', ';', ')', ' ', '\t']));
    match stray.starts_with(|c: char| c.is_ascii_digit() || "[]{".contains(c)) {
        true => Err(source.unexpected(stray, "nothing more after the board's closing bracket")),
        false => Ok(()),
    }
}
