//! Decides whether the empty lines in a picture are dead rows, or separate the frames of a series.

use super::marks::{Marks, is_dead};
use crate::board::{Board, Stack};
use crate::error::Result;
use crate::format::source::Source;

/// A line of the picture.
#[derive(Clone, Copy)]
pub(super) enum PictureLine<'a> {
    Comment(&'a str),
    Empty,
    Row(&'a str),
}

impl<'a> PictureLine<'a> {
    pub(super) fn row(self) -> Option<&'a str> {
        match self {
            Self::Row(row) => Some(row),
            _ => None,
        }
    }
}

/// Two or more rectangles of one size, with empty lines or comments between them.
pub(super) struct Blocks {
    pub(super) count: usize,
    height: usize,
    /// Whether the blocks are surely the frames of a series. If false, they might still be.
    pub(super) are_frames: bool,
}

impl Blocks {
    pub(super) fn of<'a>(lines: impl Iterator<Item = PictureLine<'a>> + Clone) -> Option<Self> {
        let mut heights = heights(lines.clone());
        let height = heights.next()?;
        let count = heights.try_fold(1, |count, next| (next == height).then_some(count + 1))?;
        let mut rows = lines
            .clone()
            .filter_map(PictureLine::row)
            .map(str::trim_end);
        let mut widths = rows.clone().map(|row| row.chars().count());
        let width = widths.next()?;
        if count == 1 || widths.any(|next| next != width) {
            return None;
        }

        // If there are comments, a series has them above every frame. Without comments, look for dead cells at the ends
        // of rows: whoever writes those out would also write out a dead row, so the empty lines separate frames.
        let mut comments = (lines.clone()).filter(|line| matches!(line, PictureLine::Comment(_)));
        let from_first_row = lines.skip_while(|line| line.row().is_none());
        let mut between = from_first_row.filter(|line| !matches!(line, PictureLine::Empty));
        let are_frames = match comments.next() {
            Some(_) => matches!(between.nth(height), Some(PictureLine::Comment(_))),
            None => height > 1 && rows.any(|row| row.ends_with(is_dead)),
        };
        Some(Self {
            count,
            height,
            are_frames,
        })
    }

    pub(super) fn stack<'a>(
        &self,
        rows: impl Iterator<Item = &'a str> + Clone,
        marks: &Marks,
        source: &Source,
    ) -> Result<Stack> {
        let width = marks.read(rows.clone().next().unwrap_or_default(), source, drop)?;
        let (mut rows, mut stack) = (rows, Stack::default());
        for _ in 0..self.count {
            let mut board = Board::new(width, self.height)?;
            for (y, row) in rows.by_ref().take(self.height).enumerate() {
                marks.read(row, source, |x| board.paint(x, y, 1))?;
            }
            stack.push(&board)?;
        }
        Ok(stack)
    }
}

/// The lengths of the unbroken runs of rows.
fn heights<'a>(lines: impl Iterator<Item = PictureLine<'a>>) -> impl Iterator<Item = usize> {
    let mut is_row = lines.map(|line| line.row().is_some());
    std::iter::from_fn(move || {
        is_row.find(|&is_row| is_row)?;
        Some(1 + is_row.by_ref().take_while(|&is_row| is_row).count())
    })
}
