//! Trees from rows of cells, top row first.

use std::ops::BitOrAssign;

use super::{Builder, CENTRE_ROW, Id, LEAF_LEVEL, PLANE_LEVEL, Tree};
use crate::error::Result;
use crate::geometry::{Point, Rect, Span};

/// One row of squares, counted from the root's top-left corner. Each square is `N` parts.
#[derive(Default)]
struct SquareRow<T, const N: usize> {
    row: u64,
    /// Each square's column and contents. The first pass from left to right adds them in order. A square that a later
    /// pass does not find is added at the end, and `drain` sorts and merges them.
    squares: Vec<(u64, [T; N])>,
    /// Where the present pass has got to, in `squares` and as a column.
    cursor: usize,
    column: u64,
}

impl<T: Copy + Default + BitOrAssign, const N: usize> SquareRow<T, N> {
    #[inline(always)]
    fn add(&mut self, column: u64, part: usize, contents: T) {
        if column < std::mem::replace(&mut self.column, column) {
            self.cursor = 0;
        }
        while self
            .squares
            .get(self.cursor)
            .is_some_and(|square| square.0 < column)
        {
            self.cursor += 1;
        }
        let mut at = self.cursor;
        if self.squares.get(at).is_none_or(|square| square.0 != column) {
            if self.squares.last().is_none_or(|square| square.0 != column) {
                self.squares.push((column, [T::default(); N]));
            }
            at = self.squares.len() - 1;
        }
        self.squares[at].1[part] |= contents;
    }

    /// Takes out the whole squares, from left to right.
    fn drain(&mut self) -> impl Iterator<Item = (u64, [T; N])> {
        self.squares.sort_by_key(|&(column, _)| column);
        self.squares.dedup_by(|more, whole| {
            let same = more.0 == whole.0;
            if same {
                whole
                    .1
                    .iter_mut()
                    .zip(more.1)
                    .for_each(|(part, more)| *part |= more);
            }
            same
        });
        self.cursor = 0;
        self.squares.drain(..)
    }
}

/// Builds a tree from cells that come in reading order, holding one row of squares per level.
pub(crate) struct RowBuilder {
    builder: Builder,
    /// Half the side of the root.
    radius: i64,
    /// The present band of 8 rows. Each "square" here is eight leaves, as 8 rows of 64 cells.
    leaves: SquareRow<u64, 8>,
    /// Level 4 and up.
    levels: Vec<SquareRow<Id, 4>>,
}

impl RowBuilder {
    pub(crate) fn new() -> Self {
        Self::up_to(PLANE_LEVEL)
    }

    /// A builder for cells within `bounds`. A small pattern near 0,0 then needs fewer levels than the whole plane.
    pub(crate) fn within(bounds: Option<Rect>) -> Self {
        let reach = bounds.map_or(
            0,
            |Rect {
                 left,
                 top,
                 right,
                 bottom,
             }| {
                [left, top, right, bottom]
                    .map(i64::unsigned_abs)
                    .into_iter()
                    .fold(0, u64::max)
            },
        );
        Self::up_to(((reach + 1).ilog2() + 2).clamp(LEAF_LEVEL + 1, PLANE_LEVEL))
    }

    fn up_to(top: u32) -> Self {
        Self {
            radius: 1 << (top - 1),
            builder: Builder::new(),
            leaves: SquareRow::default(),
            levels: (LEAF_LEVEL..top).map(|_| SquareRow::default()).collect(),
        }
    }

    /// Adds cells that lie on the plane, in a row no higher than any so far.
    #[inline]
    pub(crate) fn span(&mut self, span: Span) {
        if span.bits == 0 {
            return;
        }
        // Start at the first live cell, since the dead cells before it may lie off the plane.
        let start = span.bits.trailing_zeros();
        let u = (span.x + i64::from(start) + self.radius) as u64;
        let v = (span.y - CENTRE_ROW + self.radius) as u64;
        if v / 8 != self.leaves.row {
            debug_assert!(v / 8 > self.leaves.row, "rows come from the top down");
            self.close_leaves();
            self.leaves.row = v / 8;
        }
        let bits = u128::from(span.bits >> start) << (u % 64);
        self.leaves.add(u / 64, v as usize % 8, bits as u64);
        if bits >> 64 != 0 {
            self.leaves
                .add(u / 64 + 1, v as usize % 8, (bits >> 64) as u64);
        }
    }

    /// Fails once the tree has more nodes than the limit allows, or than the system has room for.
    pub(crate) fn check_size(&self) -> Result<()> {
        self.builder.check_size(0)
    }

    pub(crate) fn finish(mut self) -> Tree {
        self.close_leaves();
        let top = LEAF_LEVEL + self.levels.len() as u32;
        (LEAF_LEVEL + 1..top).for_each(|level| self.close(level));
        let (_, quarters) = self.squares_at(top).drain().next().unwrap_or_default();
        let root = self.builder.node(top, quarters);
        self.builder.finish(top, root)
    }

    fn squares_at(&mut self, level: u32) -> &mut SquareRow<Id, 4> {
        &mut self.levels[(level - LEAF_LEVEL - 1) as usize]
    }

    fn close_leaves(&mut self) {
        let mut squares = std::mem::take(&mut self.leaves);
        let row = squares.row;
        for (column, rows) in squares.drain() {
            let mut alive = rows.iter().fold(0, |all, row| all | row);
            while alive != 0 {
                let byte = alive.trailing_zeros() / 8;
                let id = self.builder.leaf(u64::from_le_bytes(
                    rows.map(|row| (row >> (8 * byte)) as u8),
                ));
                self.add_quarter(LEAF_LEVEL + 1, 8 * column + u64::from(byte), row, id);
                alive &= !(0xff << (8 * byte));
            }
        }
        self.leaves = squares;
    }

    fn close(&mut self, level: u32) {
        let mut squares = std::mem::take(self.squares_at(level));
        let row = squares.row;
        for (column, quarters) in squares.drain() {
            let id = self.builder.node(level, quarters);
            self.add_quarter(level + 1, column, row, id);
        }
        *self.squares_at(level) = squares;
    }

    /// Puts the node at `column`, `row` of the level below into its parent of `level`.
    fn add_quarter(&mut self, level: u32, column: u64, row: u64, id: Id) {
        if self.squares_at(level).row != row / 2 {
            self.close(level);
            self.squares_at(level).row = row / 2;
        }
        self.squares_at(level)
            .add(column / 2, (row % 2 * 2 + column % 2) as usize, id);
    }
}

impl Tree {
    /// The tree of spans that lie on the plane and come top row first.
    pub(crate) fn from_spans(spans: impl IntoIterator<Item = Span>) -> Self {
        let mut builder = RowBuilder::new();
        spans.into_iter().for_each(|span| builder.span(span));
        builder.finish()
    }

    /// Like `from_spans`, for input of any size. Fails if the tree is over the node limit or the system has no room for
    /// it.
    pub(crate) fn try_from_spans(spans: impl IntoIterator<Item = Span>) -> Result<Self> {
        let mut builder = RowBuilder::new();
        for span in spans {
            builder.span(span);
            builder.check_size()?;
        }
        Ok(builder.finish())
    }

    /// The tree of cells that lie on the plane, in any order.
    pub(crate) fn from_cells(mut cells: Vec<Point>) -> Self {
        cells.sort_unstable();
        let mut builder =
            RowBuilder::within(cells.iter().copied().map(Rect::of_cell).reduce(Rect::hull));
        (cells.into_iter()).for_each(|cell| builder.span(Span::of_cell(cell)));
        builder.finish()
    }
}
