//! Writing plaintext.

use std::io::{self, Read, Write};

use crate::format::notes;
use crate::geometry::Rect;
use crate::pattern::Pattern;

/// `frame` holds all live cells, and every row is written at its full width.
pub(crate) fn write(pattern: &Pattern, frame: Rect, out: &mut dyn Write) -> io::Result<()> {
    notes::write(&pattern.notes, ["!Name: ", "!Author: ", "! "], out)?;
    let mut at = frame.top_left();
    let mut skip_to = |x: i64, y: i64, then: &[u8], out: &mut dyn Write| -> io::Result<()> {
        let dots = |count: i64, out: &mut dyn Write| match count {
            ..=16 => out.write_all(&[b'.'; 16][..count as usize]),
            _ => io::copy(&mut io::repeat(b'.').take(count as u64), out).map(drop),
        };
        while at.y < y {
            dots(frame.right - at.x, out)?;
            writeln!(out)?;
            at = (frame.left, at.y + 1).into();
        }
        dots(x - at.x, out)?;
        at.x = x + then.len() as i64;
        out.write_all(then)
    };
    pattern.tree.try_for_each_span(|span| {
        let cells: [u8; 8] = std::array::from_fn(|i| b".O"[(span.bits >> i & 1) as usize]);
        let first = span.bits.trailing_zeros();
        skip_to(
            span.x + i64::from(first),
            span.y,
            &cells[first as usize..=span.bits.ilog2() as usize],
            out,
        )
    })?;
    skip_to(frame.left, frame.bottom, b"", out)
}
