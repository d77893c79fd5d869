//! Boards that state their size first: a line such as `5 6` above the rows, and plain PBM.

use super::source::{Draft, Source};
use super::text::{before, from};
use super::{array, plaintext};
use crate::board::{Board, Stack};
use crate::error::Result;
use crate::support::allocate::reserve;

/// Two numbers that are not both cells.
fn size(line: &str) -> Option<(u64, u64)> {
    let (first, second) = line.split_once([' ', '\t', ',', ';', 'x'])?;
    let second = second.trim_matches([' ', '\t', ',', ';', 'x']);
    let (first, second): (u64, u64) = (first.parse().ok()?, second.parse().ok()?);
    (first.min(second) > 0 && first.max(second) > 1).then_some((first, second))
}

/// Rows such as `1x1` and `01 10` are cells, unless there are more or fewer rows below than that.
pub(super) fn is_size_line(line: &str, text: &str) -> bool {
    let could_be_cells = !line.contains(|c| matches!(c, '2'..='9'));
    size(line).is_some_and(|(first, second)| {
        let rows = below(line, text).trim().lines().count() as u64;
        !could_be_cells || rows == first || rows == second
    })
}

/// What follows `line`, a slice of `text`.
fn below<'a>(line: &str, text: &'a str) -> &'a str {
    from(line, text)
        .split_once('\n')
        .map_or("", |(_, below)| below)
}

/// The picture or table below `line`, which gives its rows and columns in either order.
pub(super) fn parse(source: &Source, line: &str) -> Result<Draft> {
    let text = below(line, source.text);
    let rows = Source { text, ..*source };
    let table = match plaintext::is_only_marks(text) {
        true => None,
        false => array::parse(&rows)?,
    };
    let mut draft = table.map_or_else(|| plaintext::parse(&rows), Ok)?;
    let (width, height) = match &draft.stack {
        Some(stack) => (stack.width() as u64, stack.height() as u64),
        None => draft.size.unwrap_or_default(),
    };
    if size(line) != Some((width, height)) && size(line) != Some((height, width)) {
        let message = format!(
            "this line is neither cells nor the size of the board below it, which has {height} rows of {width} cells"
        );
        return Err(source.fault(line, message));
    }
    let above = before(line, source.text).lines();
    above.for_each(|note| plaintext::read_comment(note, &mut draft));
    Ok(draft)
}

fn pbm_words(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(|line| line.split('#').next().unwrap_or(line).split_whitespace())
}

pub(super) fn is_pbm(line: &str) -> bool {
    let mut words = pbm_words(line);
    words.next() == Some("P1") && words.all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// `P1`, the width, the height, and then digits with line ends anywhere.
pub(super) fn parse_pbm(source: &Source, line: &str) -> Result<Draft> {
    let mut words = pbm_words(from(line, source.text)).skip(1);
    let mut side = || -> Result<usize> {
        let word = words.next().unwrap_or(line);
        word.parse()
            .map_err(|_| source.fault(word, "expected the width and the height after `P1`"))
    };
    let (width, height) = (side()?, side()?);
    Board::check_size(width as u64, height as u64)?;
    let mut cells: Vec<u8> = Vec::new();
    for word in words {
        if let Some(at) = word.find(|c| c != '0' && c != '1') {
            return Err(source.unexpected(&word[at..], "0 or 1"));
        }
        reserve(&mut cells, word.len())?;
        cells.extend(word.bytes().map(|digit| digit - b'0'));
    }
    if cells.len() != width * height {
        let count = cells.len();
        let message = format!("the PBM is {width} by {height}, but has {count} cells");
        return Err(source.fault(line, message));
    }
    Stack::from_bytes(&[height, width], &cells).map(Draft::of_stack)
}
