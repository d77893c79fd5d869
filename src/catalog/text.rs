//! Words as cells, in a font of 8×8.

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};

use crate::error::{Error, Result};
use crate::format::source::{Draft, tree_of};
use crate::geometry::{Point, Span};
use crate::support::text::quoted;

/// What a pattern's argument starts with if it is words.
pub(crate) const PREFIX: &str = "text:";

/// The cells from one letter to the next, and from one line to the next.
const LETTER_WIDTH: usize = 8;
const LINE_HEIGHT: usize = 10;

pub(crate) fn parse(words: &str) -> Result<Draft> {
    let mut cells: Vec<Point> = Vec::new();
    for (line, top) in words.lines().zip((0..).step_by(LINE_HEIGHT)) {
        for (letter, x) in line.chars().zip((0..).step_by(LETTER_WIDTH)) {
            for (row, y) in glyph(letter)?.into_iter().zip(top..) {
                let bits = row.into();
                cells.extend(Span { x, y, bits }.cells());
            }
        }
    }
    if cells.is_empty() {
        return Err(Error::invalid("a text needs letters, as in text:HELLO"));
    }
    let mut draft = Draft::absolute().with_tree(tree_of(cells)?);
    draft.pattern.notes.set_name(words);
    Ok(draft)
}

/// The letter's rows from the top, each with its left cell in the lowest bit.
fn glyph(letter: char) -> Result<[u8; 8]> {
    match letter {
        ' '..='~' => Ok(BASIC_LEGACY[letter as usize]),
        '\u{a0}'..='ÿ' => Ok(LATIN_LEGACY[letter as usize - 0xa0]),
        _ => Err(Error::invalid(format!(
            "the font has no {}: it has the letters of Western Europe, digits and punctuation",
            quoted(&letter.to_string())
        ))),
    }
}
