//! Writing RLE.

use std::io::{self, Write};

use crate::format::notes;
use crate::geometry::{Point, Rect, Span};
use crate::pattern::Pattern;
use crate::pattern::marks::state_of;
use crate::quadtree::Quadtree;

const LINE_LENGTH: usize = 70;

/// `frame` holds all live cells and marks, and becomes the header's box as far as it lies on the grid.
pub(crate) fn write(pattern: &Pattern, frame: Option<Rect>, out: &mut dyn Write) -> io::Result<()> {
    // Golly counts a grid's columns and rows from the box's corner, and drops the cells past them.
    let frame = match pattern.rule.grid() {
        Some(grid) if pattern.extent().is_none_or(|cells| grid.encloses(cells)) => {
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
        pattern.rule_for_files()
    )?;

    let mut line = LineBuffer {
        out,
        text: Vec::new(),
    };
    match pattern.has_history() {
        true => write_states(pattern, corner, &mut line)?,
        false => write_cells(pattern, corner, &mut line)?,
    }
    line.item(1, b'!')?;
    line.end(line.text.len())
}

fn write_cells(pattern: &Pattern, corner: Point, line: &mut LineBuffer) -> io::Result<()> {
    // `live` counts the live cells just before `next`. They are not written yet, since their run may go on.
    let (mut next, mut live): (Point, u64) = (corner, 0);
    pattern.tree.try_for_each_span(|span| {
        let mut bits = span.bits;
        while bits != 0 {
            let start = bits.trailing_zeros();
            let (x, length) = (span.x + i64::from(start), (bits >> start).trailing_ones());
            if Point::new(x, span.y) != next {
                line.item(std::mem::take(&mut live), b'o')?;
                line.gap(next, Point::new(x, span.y), corner.x, b'b')?;
            }
            (next, live) = (
                Point::new(x + i64::from(length), span.y),
                live + u64::from(length),
            );
            bits &= u64::MAX << (start + length);
        }
        io::Result::Ok(())
    })?;
    line.item(live, b'o')
}

/// `.` is state 0, and `A` to `F` are the others.
fn write_states(pattern: &Pattern, corner: Point, line: &mut LineBuffer) -> io::Result<()> {
    let mut entries: Vec<(Point, usize)> = Vec::new();
    for (layer, tree) in pattern.layers().iter().enumerate() {
        let cells = tree.spans(Rect::PLANE).flat_map(Span::cells);
        entries.extend(cells.map(|cell| (cell, layer)));
    }
    entries.sort_unstable();
    let (mut next, mut letter, mut length): (Point, u8, u64) = (corner, b'.', 0);
    for same in entries.chunk_by(|a, b| a.0 == b.0) {
        let is_in = std::array::from_fn(|layer| same.iter().any(|entry| entry.1 == layer));
        let (cell, own) = (same[0].0, b'A' - 1 + state_of(is_in));
        if (cell, own) != (next, letter) {
            line.item(std::mem::take(&mut length), letter)?;
            line.gap(next, cell, corner.x, b'.')?;
        }
        (next, letter, length) = (cell.offset(1, 0), own, length + 1);
    }
    line.item(length, letter)
}

struct LineBuffer<'a> {
    out: &'a mut dyn Write,
    text: Vec<u8>,
}

impl LineBuffer<'_> {
    /// The ends of rows and the `dead` cells between two places. A row starts at `left`.
    #[inline]
    fn gap(&mut self, from: Point, to: Point, left: i64, dead: u8) -> io::Result<()> {
        self.item(to.y.abs_diff(from.y), b'$')?;
        self.item(
            to.x.abs_diff(if to.y == from.y { from.x } else { left }),
            dead,
        )
    }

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
