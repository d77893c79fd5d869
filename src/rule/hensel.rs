//! Hensel's letters, which name the arrangements of live neighbours up to rotation and reflection.

use super::table::{CENTRE, FULL, Neighbourhood, turned};
use crate::geometry::Turn;
use crate::support::lazy::Lazy;

/// One arrangement for each letter of 1 to 4 neighbours, a row to each octal digit. Those of 5 to 7
/// are the complements of 3 to 1.
const SHAPES: [&[(char, Neighbourhood)]; 4] = [
    &[('c', 0o400), ('e', 0o200)],
    &[
        ('a', 0o600),
        ('c', 0o500),
        ('e', 0o240),
        ('i', 0o202),
        ('k', 0o410),
        ('n', 0o401),
    ],
    &[
        ('a', 0o640),
        ('c', 0o504),
        ('e', 0o250),
        ('i', 0o700),
        ('j', 0o610),
        ('k', 0o412),
        ('n', 0o604),
        ('q', 0o601),
        ('r', 0o602),
        ('y', 0o502),
    ],
    &[
        ('a', 0o740),
        ('c', 0o505),
        ('e', 0o252),
        ('i', 0o606),
        ('j', 0o612),
        ('k', 0o614),
        ('n', 0o704),
        ('q', 0o641),
        ('r', 0o650),
        ('t', 0o702),
        ('w', 0o611),
        ('y', 0o605),
        ('z', 0o603),
    ],
];

/// The letters that `count` neighbours may have, in order.
pub(super) fn letters(count: u32) -> impl Iterator<Item = char> {
    let shapes = count
        .min(8 - count)
        .checked_sub(1)
        .map_or(&[][..], |n| SHAPES[n as usize]);
    shapes.iter().map(|&(letter, _)| letter)
}

/// The letter of a block's neighbours. With 0 or 8 of them there is none.
pub(crate) fn letter(block: Neighbourhood) -> Option<char> {
    static LETTERS: Lazy<[Option<char>; 512]> = Lazy::new(|| {
        let mut letters = [None; 512];
        for &(letter, shape) in SHAPES.iter().copied().flatten() {
            for block in Turn::OF_SQUARE.map(|turn| turned(shape, turn)) {
                letters[usize::from(block)] = Some(letter);
                if block.count_ones() < 4 {
                    letters[usize::from(FULL ^ CENTRE ^ block)] = Some(letter);
                }
            }
        }
        letters
    });
    LETTERS[usize::from(block & !CENTRE)]
}
