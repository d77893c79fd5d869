//! A set of cells that is quick to fill from a universe and to combine with another.

use super::Universe;
use crate::error::Result;
use crate::geometry::{Point, Rect, Span, set_bits};
use crate::quadtree::{Quadtree, Tree};
use crate::rule::table::Neighbourhood;
use crate::support::hash::HashMap;

/// Each word is 64 cells of a row, and its key is the place of the first of them.
#[derive(Clone, Default)]
pub(crate) struct Bitmap(HashMap<Point, u64>);

impl Bitmap {
    pub(crate) fn of(universe: &Universe) -> Self {
        let mut bitmap = Self::default();
        bitmap.add(universe);
        bitmap
    }

    pub(crate) fn of_tree(tree: &Tree) -> Self {
        let mut bitmap = Self::default();
        tree.spans(Rect::PLANE)
            .for_each(|span| bitmap.add_span(span));
        bitmap
    }

    pub(crate) fn of_cells(cells: impl IntoIterator<Item = Point>) -> Self {
        let mut bitmap = Self::default();
        (cells.into_iter()).for_each(|cell| bitmap.add_span(Span::of_cell(cell)));
        bitmap
    }

    pub(crate) fn to_tree(&self) -> Result<Tree> {
        Tree::try_from_spans(self.spans())
    }

    pub(crate) fn add(&mut self, universe: &Universe) {
        (universe.spans(Rect::PLANE)).for_each(|span| self.add_span(span));
    }

    fn add_span(&mut self, span: Span) {
        let first = Point::new(span.x & !63, span.y);
        let bits = u128::from(span.bits) << (span.x - first.x);
        self.add_word(first, bits as u64);
        self.add_word(first.offset(64, 0), (bits >> 64) as u64);
    }

    pub(super) fn add_word(&mut self, first: Point, bits: u64) {
        if bits != 0 {
            *self.0.entry(first).or_default() |= bits;
        }
    }

    pub(super) fn word(&self, first: Point) -> u64 {
        self.0.get(&first).copied().unwrap_or(0)
    }

    #[cfg(feature = "reverse")]
    pub(crate) fn get(&self, cell: Point) -> bool {
        self.word(Point::new(cell.x & !63, cell.y)) >> (cell.x & 63) & 1 == 1
    }

    /// The 64 cells of a row that start at `cell`, which need not begin a word.
    pub(crate) fn bits_from(&self, cell: Point) -> u64 {
        let first = Point::new(cell.x & !63, cell.y);
        let both = u128::from(self.word(first.offset(64, 0))) << 64 | u128::from(self.word(first));
        (both >> (cell.x & 63)) as u64
    }

    pub(super) fn words(&self) -> impl ExactSizeIterator<Item = (Point, u64)> {
        self.0.iter().map(|(&first, &bits)| (first, bits))
    }

    /// Removes all cells, and keeps the allocation.
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Masks each word with the bits that `kept` returns, given the word's place and its cells.
    pub(super) fn retain(&mut self, mut kept: impl FnMut(Point, u64) -> u64) {
        self.0.retain(|&first, bits| {
            *bits &= kept(first, *bits);
            *bits != 0
        });
    }

    /// The cells that are in just one of the two, a word at a time.
    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Point, u64)> {
        let only_in = |ours: &'a Self, theirs: &'a Self| {
            (ours.words()).map(|(first, bits)| (first, bits & !theirs.word(first)))
        };
        only_in(self, other).chain(only_in(other, self))
    }

    /// Adds the cells in which `a` and `b` differ, and returns how many those are.
    pub(crate) fn add_differences(&mut self, a: &Self, b: &Self) -> u64 {
        let mut count: u64 = 0;
        for (first, bits) in a.differences(b) {
            self.add_word(first, bits);
            count += u64::from(bits.count_ones());
        }
        count
    }

    /// Keeps only the cells that are also in `other`.
    pub(crate) fn intersect(&mut self, other: &Self) {
        self.retain(|first, _| other.word(first));
    }

    pub(crate) fn population(&self) -> u64 {
        (self.0.values().map(|bits| u64::from(bits.count_ones()))).sum()
    }

    /// These cells and all that touch them.
    pub(crate) fn grown(&self) -> Self {
        let mut grown = Self::default();
        for (first, bits) in self.words() {
            for dy in -1..=1 {
                grown.add_word(first.offset(-64, dy), bits << 63);
                grown.add_word(first.offset(0, dy), bits | bits << 1 | bits >> 1);
                grown.add_word(first.offset(64, dy), bits >> 63);
            }
        }
        grown
    }

    /// The 3×3 block of this set around a cell.
    pub(crate) fn block(&self, cell: Point) -> Neighbourhood {
        let (first, column) = (Point::new(cell.x & !63, cell.y), (cell.x & 63) as u32);
        block_at(&self.rows_around(first, 1 << column), column)
    }

    /// Each of `cells` with the 3×3 block of this set around it, in no promised order.
    pub(crate) fn blocks(&self, cells: &Self) -> impl Iterator<Item = (Point, Neighbourhood)> {
        cells.words().flat_map(|(first, bits)| {
            let rows = self.rows_around(first, bits);
            set_bits(bits).map(move |x| (first.offset(x.into(), 0), block_at(&rows, x)))
        })
    }

    /// The word at `first` and the words above and below it, each widened by a column on both sides. A side column is
    /// read only if a cell of `bits` is next to it.
    fn rows_around(&self, first: Point, bits: u64) -> [u128; 3] {
        let beside = |dx: i64, dy: i64, is_touched: bool| match is_touched {
            true => u128::from(self.word(first.offset(dx, dy))),
            false => 0,
        };
        [-1, 0, 1].map(|dy| {
            beside(-64, dy, bits & 1 == 1) >> 63
                | beside(0, dy, true) << 1
                | beside(64, dy, bits >> 63 == 1) << 65
        })
    }

    /// In reading order.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let mut words: Vec<(Point, u64)> = self.words().collect();
        words.sort_unstable();
        (words.into_iter()).map(|(Point { x, y }, bits)| Span { x, y, bits })
    }

    /// In reading order.
    pub(crate) fn cells(&self) -> Vec<Point> {
        self.spans().flat_map(Span::cells).collect()
    }
}

/// The 3×3 block at `column`. The bits are reversed, since a block has its north-west cell in its highest bit, while a
/// row has its west cell in its lowest.
fn block_at(rows: &[u128; 3], column: u32) -> Neighbourhood {
    let [above, own, below] = rows.map(|row| (row >> column) as Neighbourhood & 7);
    (above | own << 3 | below << 6).reverse_bits() >> (Neighbourhood::BITS - 9)
}
