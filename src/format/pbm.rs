//! Plain PBM, the picture format of Netpbm.

use super::source::{Draft, Source};
use super::text::from;
use crate::board::{Board, Stack};
use crate::error::Result;
use crate::support::allocate::reserve;

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(|line| line.split('#').next().unwrap_or(line).split_whitespace())
}

pub(super) fn is_signature(line: &str) -> bool {
    let mut words = words_of(line);
    words.next() == Some("P1") && words.all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// `P1`, the width, the height, and then digits with line ends anywhere.
pub(super) fn parse(source: &Source, line: &str) -> Result<Draft> {
    let mut words = words_of(from(line, source.text)).skip(1);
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
