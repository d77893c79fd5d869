//! Writing RLE.

use std::io::{self, Write};

use crate::format::notes;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

const LINE_LENGTH: usize = 70;

/// `frame` holds all live cells, and becomes the header's box as far as it lies on the grid.
pub(crate) fn write(pattern: &Pattern, frame: Option<Rect>, out: &mut dyn Write) -> io::Result<()> {
    // Golly counts a grid's columns and rows from the box's corner, and drops the cells past them.
    let frame = match pattern.rule.grid() {
        Some(grid) if pattern.bounds().is_none_or(|cells| grid.encloses(cells)) => {
            frame.and_then(|frame| frame.intersection(grid))
        }
        _ => frame,
    };
    let corner = frame.map_or(Point::default(), Rect::top_left);
    write!(out, "#CXRLE Pos={},{}", corner.x, corner.y)?;
    if pattern.generation > 0 {
        write!(out, " Gen={}", pattern.generation)?;
    }
    writeln!(out)?;
    notes::write(&pattern.notes, ["#N ", "#O ", "#C "], out)?;
    let (width, height) = frame.map_or((0, 0), |frame| (frame.width(), frame.height()));
    writeln!(
        out,
        "x = {width}, y = {height}, rule = {}",
        pattern.rule.for_files()
    )?;

    let mut line = LineBuffer {
        out,
        text: Vec::new(),
    };
    // The live cells before `next` are not written yet, since their run may go on.
    let (mut next, mut live): (Point, u64) = (corner, 0);
    pattern.tree.try_for_each_span(|span| {
        let mut bits = span.bits;
        while bits != 0 {
            let start = bits.trailing_zeros();
            let (x, length) = (span.x + i64::from(start), (bits >> start).trailing_ones());
            if Point::new(x, span.y) != next {
                line.item(std::mem::take(&mut live), b'o')?;
                line.item(span.y.abs_diff(next.y), b'$')?;
                line.item(
                    x.abs_diff(if span.y == next.y { next.x } else { corner.x }),
                    b'b',
                )?;
            }
            (next, live) = (
                Point::new(x + i64::from(length), span.y),
                live + u64::from(length),
            );
            bits &= u64::MAX << (start + length);
        }
        io::Result::Ok(())
    })?;
    line.item(live, b'o')?;
    line.item(1, b'!')?;
    line.end(line.text.len())
}

struct LineBuffer<'a> {
    out: &'a mut dyn Write,
    text: Vec<u8>,
}

impl LineBuffer<'_> {
    fn item(&mut self, count: u64, letter: u8) -> io::Result<()> {
        let start = self.text.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.text.push(b'0' + count as u8),
            _ => write!(self.text, "{count}")?,
        }
        self.text.push(letter);
        if self.text.len() > LINE_LENGTH {
            self.end(start)
        } else {
            Ok(())
        }
    }

    /// Writes the first `length` bytes as a line.
    fn end(&mut self, length: usize) -> io::Result<()> {
        self.text.insert(length, b'\n');
        self.out.write_all(&self.text[..=length])?;
        self.text.drain(..=length);
        Ok(())
    }
}
