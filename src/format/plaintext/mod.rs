//! Plaintext (`.cells`): `!` comments, and a picture of `.` and `O`.

mod frames;
mod marks;
mod write;

pub(crate) use write::write;

pub(super) use marks::cell;

use self::frames::{Blocks, PictureLine};
use self::marks::{ALIVE, DOTS, Marks, is_alive, is_dead};
use super::source::{Draft, Source, is_prose, split_tag};
use super::text::from;
use crate::error::Result;
use crate::geometry::Span;
use crate::quadtree::RowBuilder;

/// Whether most of the line is cells. A stray character in such a line is then an error, and does not make it a title.
pub(super) fn looks_like_row(line: &str) -> bool {
    let marks = line.chars().take(1024).filter(|c| !c.is_whitespace());
    let (cells, others): (Vec<char>, Vec<char>) =
        marks.partition(|&c| DOTS.contains(c) || ALIVE.contains(c));
    cells.len() > others.len()
        && !is_prose(line)
        && !others.iter().any(|&c| c.is_ascii_digit() || c == ',')
}

/// Whether `line` is a row of a Life 1.05 file that lacks its signature, as shown by a `#P` line above it.
pub(super) fn is_placed_row(line: &str, text: &str) -> bool {
    let above = text.lines().take_while(|it| it.as_ptr() < line.as_ptr());
    let mut tags = above.filter_map(split_tag);
    looks_like_row(line) && tags.any(|(tag, _)| tag.eq_ignore_ascii_case("p"))
}

/// Whether `line` starts a picture in marks that tables have too, such as `-` and `1`. The rest of the text must not
/// look like a table.
pub(super) fn starts_other_marks(line: &str, text: &str) -> bool {
    let is_mark = |c: char| is_dead(c) || is_alive(c) || c.is_whitespace();
    line.chars().all(is_mark) && is_only_marks(from(line, text))
}

/// Whether the text has nothing that only an array would have, and is not just the number 1.
pub(super) fn is_only_marks(text: &str) -> bool {
    let mut rows = text.lines().filter(|line| {
        let line = line.trim_start();
        !(line.starts_with('!') || (line.starts_with('#') && is_prose(line)))
    });
    let is_ones = |word: &str| word == "1." || word.bytes().all(|byte| byte == b'1');
    let has_marks = |row: &str| !is_prose(row) && !row.split_whitespace().all(is_ones);
    rows.clone().any(has_marks) && !rows.any(|row| row.contains(|c| "023456789,;|[{(".contains(c)))
}

fn is_hashes_and_dead(line: &str) -> bool {
    line.chars()
        .all(|c| c == '#' || is_dead(c) || c.is_whitespace())
}

/// `#` marks a live cell, and not a comment, if the whole text is `#` and dead cells.
pub(super) fn is_drawn_with_hashes(line: &str, text: &str) -> bool {
    text.as_ptr() == line.as_ptr() && is_hashes_and_dead(text)
}

/// Whether the dead cells are spaces and all rows have one length. The margins are then part of the board.
fn is_box_of_spaces(text: &str) -> bool {
    let is_row = |line: &&str| !line.is_empty() && !line.starts_with('!') && !is_prose(line);
    let mut rows = text.lines().filter(is_row);
    let width = rows.clone().next().map(|row| row.chars().count());
    let fits = |row: &str| {
        Some(row.chars().count()) == width && row.chars().all(|c| c == ' ' || is_alive(c))
    };
    rows.clone().all(fits) && rows.any(|row| row.contains(' '))
}

pub(super) fn parse(source: &Source) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut drawn = (source.text.lines().map(str::trim_start))
        .filter(|line| !line.starts_with('!') && !is_prose(line));
    let hashes = (drawn.clone()).any(|line| !line.starts_with('#') && line.contains('#'))
        || drawn.all(is_hashes_and_dead);
    let is_boxed = is_box_of_spaces(source.text);
    let classify = |line| match str::trim_start(line).chars().next() {
        None if is_boxed && !str::is_empty(line) => PictureLine::Row(line),
        None => PictureLine::Empty,
        Some('!') => PictureLine::Comment(line),
        Some('#') if !hashes || is_prose(line) => PictureLine::Comment(line),
        Some(_) => PictureLine::Row(line),
    };
    // Empty lines are dead rows only once the comments or the picture have begun.
    let text = match is_boxed {
        true => source.text.trim_end_matches('\n'),
        false => source.text.trim_end(),
    };
    let mut lines = text.lines().map(classify).peekable();
    let is_title =
        |line: &PictureLine| matches!(line, PictureLine::Empty) || line.row().is_some_and(is_prose);
    while let Some(title) = lines.next_if(is_title) {
        draft.read_note(title.row().unwrap_or_default());
    }
    let rows = lines.clone().filter_map(PictureLine::row);
    let marks = Marks::of(rows.clone(), is_boxed, source)?;
    let blocks = Blocks::of(lines.clone());
    check_names(lines.clone(), blocks.is_some(), source)?;
    match blocks {
        Some(blocks) if blocks.are_frames => {
            return blocks.stack(rows, &marks, source).map(Draft::of_stack);
        }
        Some(Blocks { count, .. }) => draft.remarks.push(format!(
            "the empty lines are read as dead rows of one pattern, though they part it into {count} equal pictures"
        )),
        None => {}
    }

    let mut builder = RowBuilder::new();
    let (mut width, mut height): (usize, i64) = (0, 0);
    for line in lines {
        if let PictureLine::Comment(comment) = line {
            read_comment(comment.trim_start(), &mut draft);
            continue;
        }
        let length = marks.read(line.row().unwrap_or_default(), source, |x| {
            builder.span(Span::of_cell((x as i64, height).into()));
        })?;
        builder.check_size()?;
        (width, height) = (width.max(length), height + 1);
    }
    draft.size = Some((width as u64, height as u64));
    Ok(draft.with_tree(builder.finish()))
}

/// Fails if a `!Name:` line between rows starts a second pattern. Equal blocks may repeat the first name.
fn check_names<'a>(
    lines: impl Iterator<Item = PictureLine<'a>>,
    has_equal_blocks: bool,
    source: &Source,
) -> Result<()> {
    let is_name = |line: &str| (line.get(..6)).is_some_and(|it| it.eq_ignore_ascii_case("!name:"));
    let (mut first, mut second, mut has_rows) = (None, None, false);
    for line in lines {
        match (line, second) {
            (PictureLine::Row(_), Some(name)) => {
                return Err(source.fault(name, "a second pattern starts here: give one"));
            }
            (PictureLine::Row(_), None) => has_rows = true,
            (PictureLine::Comment(comment), None) if is_name(comment.trim()) => {
                let name = Some(comment.trim());
                if !has_rows {
                    first = first.or(name);
                } else if !has_equal_blocks || name != first {
                    second = name;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn read_comment(line: &str, draft: &mut Draft) {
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
