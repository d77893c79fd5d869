//! Takes a pattern out of the forum post or Markdown that it was pasted with.

use std::borrow::Cow;
use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_till};
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{opt, recognize};
use nom::{IResult, Parser};

/// Text without markup. Every line keeps its number.
pub(super) struct Unwrapped<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where the code blocks were.
    pub(super) blocks: Vec<Range<usize>>,
}

pub(super) fn is_html_page(text: &str) -> bool {
    let mut start: String = text.trim_start().chars().take(1024).collect();
    start.make_ascii_lowercase();
    start.starts_with('<')
        && [
            "<!doctype",
            "<html",
            "<head",
            "<body",
            "<title",
            "<?xml",
            "<h1",
            "<div",
        ]
        .iter()
        .any(|tag| start.contains(tag))
}

/// `[code]`, `</pre>` and the like. Returns whether it opens a block.
fn code_tag(input: &str) -> IResult<&str, bool> {
    let name = alt((tag_no_case("code"), tag_no_case("pre")));
    let attributes = opt((one_of("= "), take_till(|c| "]>[<".contains(c))));
    (one_of("[<"), opt(char('/')), name, attributes, one_of("]>"))
        .map(|parts| parts.1.is_none())
        .parse(input)
}

/// The caption that phpBB puts above a code block.
fn caption(input: &str) -> IResult<&str, &str> {
    let link = opt(tag_no_case("select all"));
    recognize((space0, tag_no_case("code:"), space0, link, space0)).parse(input)
}

fn is_fence(line: &str) -> bool {
    let fence: IResult<&str, _> =
        (space0, alt((tag("```"), tag("~~~"))), opt(is_a("`~"))).parse(line);
    fence.is_ok_and(|(language, _)| {
        language
            .trim()
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-#".contains(c))
    })
}

/// The line without any leading `>` quotation marks and code caption.
fn bare(mut line: &str) -> &str {
    while let Some(quoted) = line.trim_start().strip_prefix('>') {
        line = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    caption(line).map_or(line, |(rest, _)| rest)
}

pub(super) fn unwrap(text: &str) -> Unwrapped<'_> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let has_markup = ['`', '~', '>', ':', '[']
        .iter()
        .any(|&mark| text.contains(mark));
    if !has_markup || text.starts_with("[M2]") {
        return Unwrapped {
            text: text.into(),
            blocks,
        };
    }

    let mut plain = String::with_capacity(text.len());
    let mut open: Option<usize> = None;
    let mut mark = |opens: Option<bool>, at: usize| match (opens.unwrap_or(open.is_none()), open) {
        (true, _) => open = Some(at),
        (false, Some(start)) => (open, _) = (None, blocks.push(start..at)),
        (false, None) => {}
    };
    for line in text.lines().map(bare) {
        if is_fence(line) {
            mark(None, plain.len());
        } else if line.trim_start().starts_with(['#', '!']) {
            plain.push_str(line);
        } else {
            let mut rest = if line.contains('`') {
                line.trim().trim_matches('`')
            } else {
                line
            };
            while let Some(at) = rest.find(['[', '<']) {
                plain.push_str(&rest[..at]);
                if let Ok((after, opens)) = code_tag(&rest[at..]) {
                    mark(Some(opens), plain.len());
                    rest = after;
                } else {
                    plain.push_str(&rest[at..=at]);
                    rest = &rest[at + 1..];
                }
            }
            plain.push_str(rest);
        }
        plain.push('\n');
    }
    mark(Some(false), plain.len());
    blocks.retain(|block| !plain[block.clone()].trim().is_empty());
    Unwrapped {
        text: plain.into(),
        blocks,
    }
}
