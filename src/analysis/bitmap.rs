//! A set of cells that is quick to fill from a universe and to combine with another.

use crate::geometry::{Point, Rect, Span};
use crate::support::hash::HashMap;
use crate::universe::Universe;

/// Each word is 64 cells of a row, and its key is the place of the first of them.
#[derive(Clone, Default)]
pub(super) struct Bitmap(HashMap<Point, u64>);

impl Bitmap {
    pub(super) fn of(universe: &Universe) -> Self {
        let mut bitmap = Self::default();
        bitmap.add(universe);
        bitmap
    }

    pub(super) fn add(&mut self, universe: &Universe) {
        for span in universe.spans(Rect::PLANE) {
            let first = Point::new(span.x & !63, span.y);
            let bits = u128::from(span.bits) << (span.x - first.x);
            self.add_word(first, bits as u64);
            self.add_word(first.offset(64, 0), (bits >> 64) as u64);
        }
    }

    fn add_word(&mut self, first: Point, bits: u64) {
        if bits != 0 {
            *self.0.entry(first).or_default() |= bits;
        }
    }

    fn word(&self, first: &Point) -> u64 {
        self.0.get(first).copied().unwrap_or(0)
    }

    /// The cells that are in just one of the two, a word at a time.
    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Point, u64)> {
        let only_in = |ours: &'a Self, theirs: &'a Self| {
            (ours.0.iter()).map(|(first, bits)| (*first, bits & !theirs.word(first)))
        };
        only_in(self, other).chain(only_in(other, self))
    }

    /// Adds the cells in which `a` and `b` differ, and returns how many those are.
    pub(super) fn add_differences(&mut self, a: &Self, b: &Self) -> u64 {
        let mut count: u64 = 0;
        for (first, bits) in a.differences(b) {
            self.add_word(first, bits);
            count += u64::from(bits.count_ones());
        }
        count
    }

    /// Keeps only the cells that are also in `other`.
    pub(super) fn intersect(&mut self, other: &Self) {
        for (first, bits) in &mut self.0 {
            *bits &= other.word(first);
        }
    }

    pub(super) fn population(&self) -> u64 {
        (self.0.values().map(|bits| u64::from(bits.count_ones()))).sum()
    }

    /// In reading order.
    pub(super) fn cells(&self) -> Vec<Point> {
        let mut words: Vec<(Point, u64)> = self.0.iter().map(|(&at, &bits)| (at, bits)).collect();
        words.sort_unstable();
        let spans = (words.into_iter()).map(|(Point { x, y }, bits)| Span { x, y, bits });
        spans.flat_map(Span::cells).collect()
    }
}
