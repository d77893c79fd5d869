//! Plaintext (`.cells`): `!` comments, and a picture of `.` and `O`.

use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::value;
use nom::{IResult, Parser};

use super::source::{Draft, Source, is_prose, split_tag};
use crate::error::Result;
use crate::geometry::Span;
use crate::quadtree::RowBuilder;

const DEAD: &str = ".·□";
const ALIVE: &str = "Oo*Xx#@█■";

/// One cell of a picture: whether it is alive.
pub(super) fn cell(input: &str) -> IResult<&str, bool> {
    alt((value(false, one_of(DEAD)), value(true, one_of(ALIVE)))).parse(input)
}

/// Most of the line is cells, so a stray character in it is a fault and not a title.
pub(super) fn looks_like_row(line: &str) -> bool {
    let marks = line.chars().take(1024).filter(|c| !c.is_whitespace());
    let (cells, others): (Vec<char>, Vec<char>) =
        marks.partition(|&c| DEAD.contains(c) || ALIVE.contains(c));
    cells.len() > others.len()
        && !is_prose(line)
        && !others.iter().any(|&c| c.is_ascii_digit() || c == ',')
}

/// A row of Life 1.05 that lacks its signature: a `#P` above it places it.
pub(super) fn is_placed_row(line: &str, text: &str) -> bool {
    let above = text.lines().take_while(|it| it.as_ptr() < line.as_ptr());
    let mut tags = above.filter_map(split_tag);
    looks_like_row(line) && tags.any(|(tag, _)| tag.eq_ignore_ascii_case("p"))
}

/// `#` marks a live cell, and not a comment, if the whole text is `#` and `.`.
pub(super) fn is_drawn_with_hashes(line: &str, text: &str) -> bool {
    let is_picture = |text: &str| {
        text.chars()
            .all(|c| matches!(c, '#' | '.') || c.is_whitespace())
    };
    let is_first = || text.trim_start().as_ptr() == line.as_ptr();
    is_first() && is_picture(text)
}

pub(super) fn parse(source: &Source) -> Result<Draft> {
    let mut draft = Draft::default();
    let hashes = source
        .text
        .lines()
        .any(|line| !line.trim_start().starts_with(['#', '!']) && line.contains('#'))
        || is_drawn_with_hashes(source.text.trim_start(), source.text);
    let is_comment = |line: &str| match line.trim_start().chars().next() {
        Some('#') => !hashes || is_prose(line),
        first => first == Some('!'),
    };
    // Empty lines are dead rows only once the comments or the picture have begun.
    let lines = source.text.trim_end().lines();
    let titles = lines
        .clone()
        .take_while(|line| line.trim().is_empty() || (is_prose(line) && !is_comment(line)));
    let lines = lines.skip(titles.inspect(|line| draft.read_note(line)).count());
    lines
        .clone()
        .filter(|line| is_comment(line))
        .for_each(|line| read_comment(line.trim_start(), &mut draft));
    let rows = lines.filter(|line| !is_comment(line));

    let spacing = Spacing::of(rows.clone(), source)?;
    let mut builder = RowBuilder::new();
    let (mut width, mut height): (i64, i64) = (0, 0);
    for row in rows {
        let (mut rest, mut x): (&str, i64) =
            (row.get(spacing.indent..).unwrap_or_default().trim_end(), 0);
        while !rest.is_empty() {
            let alive;
            (rest, alive) = match (rest.as_bytes()[0], rest.get(1..)) {
                (b'.', Some(rest)) => (rest, false),
                (b'O', Some(rest)) => (rest, true),
                (b' ', Some(rest)) if spacing.spaces_are_dead => (rest, false),
                _ => cell(rest).map_err(|_| {
                    source.unexpected(rest, "`.` for a dead cell or `O` for a live one")
                })?,
            };
            builder.span(Span {
                x,
                y: height,
                bits: alive.into(),
            });
            x += 1;
            if spacing.spaces_separate {
                rest = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
            }
        }
        (width, height) = (width.max(x), height + 1);
    }
    draft.size = Some((width as u64, height as u64));
    Ok(draft.with_tree(builder.finish()))
}

fn read_comment(line: &str, draft: &mut Draft) {
    let Some(text) = line.strip_prefix('!') else {
        return draft.read_note(line);
    };
    let notes = &mut draft.pattern.notes;
    match text.split_once(':') {
        Some((key, name)) if key.eq_ignore_ascii_case("name") && notes.name.is_none() => {
            notes.set_name(name)
        }
        Some((key, name)) if key.eq_ignore_ascii_case("author") && notes.author.is_none() => {
            notes.set_author(name)
        }
        _ => notes.add_comment(text.strip_prefix(' ').unwrap_or(text)),
    }
}

/// What the spaces in a picture mean.
struct Spacing {
    indent: usize,
    spaces_are_dead: bool,
    spaces_separate: bool,
}

impl Spacing {
    fn of<'a>(rows: impl Iterator<Item = &'a str> + Clone, source: &Source) -> Result<Self> {
        let rows = rows.map(str::trim_end).filter(|row| !row.is_empty());
        let indent = |row: &str| row.len() - row.trim_start_matches([' ', '\t']).len();
        let least_indent = rows.clone().map(indent).min().unwrap_or(0);
        let has_dots = rows.clone().any(|row| row.contains(|c| DEAD.contains(c)));
        let alternates = |row: &str| {
            row[least_indent..]
                .chars()
                .enumerate()
                .all(|(i, c)| matches!(c, ' ' | '\t') == (i % 2 == 1))
        };
        let spaced = rows
            .clone()
            .find(|row| row.trim_start().contains([' ', '\t']));
        let spaces_separate = spaced.is_some() && rows.clone().all(alternates);
        match spaced {
            Some(row) if spaces_separate && !has_dots => Err(source.fault(
                row,
                "the spaces could be dead cells or could only separate the cells: draw dead cells as `.`",
            )),
            _ => Ok(Self { indent: least_indent, spaces_are_dead: !has_dots, spaces_separate }),
        }
    }
}
