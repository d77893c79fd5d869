//! The grammar of the runs of RLE. It says what the text is, and `body` what it means.
//!
//! ```text
//! item    = comment | count? symbol
//! comment = "#", to the end of the line
//! count   = digit (digit | line break)*
//! symbol  = "$" | "!" | dead | state | alive | the end of the text
//! ```

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while};
use nom::character::complete::{char, digit0, digit1, satisfy, space0};
use nom::combinator::{eof, opt, recognize, value};
use nom::error::ErrorKind;
use nom::multi::many0_count;
use nom::{IResult, Parser};

use crate::rule::States;

#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Comment(&'a str),
    Run(Option<u64>, Symbol),
}

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    /// A cell in this state.
    Cell(u32),
    NextRow,
    End,
    EndOfText,
}

/// Why some text is no item.
pub(super) enum Fault<'a> {
    CountTooLarge,
    /// The text from where a symbol should be.
    NoSymbol(&'a str),
}

impl<'a> nom::error::ParseError<&'a str> for Fault<'a> {
    fn from_error_kind(input: &'a str, _: ErrorKind) -> Self {
        Self::NoSymbol(input)
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'a, T> = IResult<&'a str, T, Fault<'a>>;

pub(super) fn item(input: &str, states: States) -> Parsed<'_, Item<'_>> {
    let comment = recognize((char('#'), take_till(|c| c == '\n')));
    let run = (opt(count), |input| symbol(input, states));
    alt((
        comment.map(Item::Comment),
        run.map(|(count, symbol)| Item::Run(count, symbol)),
    ))
    .parse(input)
}

/// A run's count. It may contain line breaks, because mail and narrow pages wrap long lines.
fn count(input: &str) -> Parsed<'_, u64> {
    let line_break = (space0, char('\n'), take_while(char::is_whitespace));
    let (rest, text) = recognize((digit1, many0_count((line_break, digit0)))).parse(input)?;
    let mut digits = text.bytes().filter(u8::is_ascii_digit);
    let count = digits.try_fold(0, |count: u64, digit| {
        count.checked_mul(10)?.checked_add((digit - b'0').into())
    });
    Ok((rest, count.ok_or(nom::Err::Failure(Fault::CountTooLarge))?))
}

fn symbol(input: &str, states: States) -> Parsed<'_, Symbol> {
    // Under a two-state rule, `B` and `O` are not states but `b` and `o` in text that was put in upper case.
    let is_folded = states == States::Two;
    let dead = satisfy(|c| c == 'b' || c == '.' || (c == 'B' && is_folded));
    // Some collections mark live cells with `x`, `y` and `z`, and Golly takes `p` to `w`.
    let alive = satisfy(|c| matches!(c, 'o'..='z') || (c == 'O' && is_folded));
    alt((
        value(Symbol::NextRow, char('$')),
        value(Symbol::Cell(0), dead),
        high_state.map(Symbol::Cell),
        value(Symbol::Cell(1), alive),
        low_state.map(Symbol::Cell),
        value(Symbol::End, char('!')),
        value(Symbol::EndOfText, eof),
    ))
    .parse(input)
}

/// `A` to `X` are 1 to 24.
fn low_state(input: &str) -> Parsed<'_, u32> {
    satisfy(|c| matches!(c, 'A'..='X'))
        .map(|letter| letter as u32 - 'A' as u32 + 1)
        .parse(input)
}

/// A prefix from `p` to `y` adds 24, 48 and so on to a state from `A` to `X`.
fn high_state(input: &str) -> Parsed<'_, u32> {
    (satisfy(|c| matches!(c, 'p'..='y')), low_state)
        .map(|(prefix, low)| 24 * (prefix as u32 - 'p' as u32 + 1) + low)
        .parse(input)
}

/// Whether `text` holds only what two-state runs are made of.
pub(super) fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| matches!(c, '0'..='9' | 'b' | 'o' | 'B' | 'O' | '$' | ' ' | '\t'))
}
