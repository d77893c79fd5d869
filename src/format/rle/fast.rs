//! A short cut for plain runs of `b` and `o`, which make up most of any file. It reads them many times faster than the
//! grammar, because it branches only when a 64-bit word of cells is full.
//!
//! It adds nothing to the language, and stops before whatever it is not sure of. A property test
//! and the fuzz target `runs` compare it with the grammar. They respell the runs with `.` and `A`, which
//! this short cut does not read.

use crate::error::Result;
use crate::format::cell_writer::CellWriter;

/// Draws the plain runs that `text` starts with, and returns the rest.
pub(super) fn draw<'a>(cell_writer: &mut CellWriter, text: &'a str) -> Result<&'a str> {
    let (mut bits, mut length): (u64, u64) = (0, 0);
    // The count that is being read, and its digits.
    let (mut count, mut digits): (u64, usize) = (0, 0);
    let mut end = text.len();
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        let Class {
            longest_count,
            is_digit,
            is_cell,
            is_alive,
        } = CLASSES[usize::from(byte)];
        let mut run = (count + u64::from(digits == 0)) * u64::from(is_cell);
        if (digits as isize > longest_count.into()) | (length + run >= 64) {
            if digits as isize > longest_count.into() || (run >= 64 && is_alive) {
                end = at;
                break;
            }
            cell_writer.draw(std::mem::take(&mut bits), std::mem::take(&mut length))?;
            if !is_alive {
                cell_writer.skip(std::mem::take(&mut run));
            }
        }
        bits |= ((u64::from(is_alive) << run) - u64::from(is_alive)) << length;
        length += run;
        let keep = usize::from(is_digit).wrapping_neg();
        (count, digits) = (
            (10 * count + u64::from(byte % 16)) & keep as u64,
            (digits + 1) & keep,
        );
    }
    cell_writer.draw(bits, length)?;
    Ok(&text[end - digits..])
}

/// What a byte is to `draw`.
#[derive(Clone, Copy)]
struct Class {
    /// The most digits that may come before this byte, or -1 if the byte is always left to the grammar.
    longest_count: i8,
    is_digit: bool,
    is_cell: bool,
    is_alive: bool,
}

const CLASSES: [Class; 256] = {
    let other = Class {
        longest_count: -1,
        is_digit: false,
        is_cell: false,
        is_alive: false,
    };
    let (mut classes, mut digit) = ([other; 256], b'0');
    while digit <= b'9' {
        classes[digit as usize] = Class {
            longest_count: 16,
            is_digit: true,
            ..other
        };
        digit += 1;
    }
    classes[b'\n' as usize] = Class {
        longest_count: 0,
        ..other
    };
    classes[b'b' as usize] = Class {
        longest_count: 17,
        is_cell: true,
        ..other
    };
    classes[b'o' as usize] = Class {
        is_alive: true,
        ..classes[b'b' as usize]
    };
    classes
};
