//! The cells of a tree in reading order.
//!
//! The tree is cut into a top and a bottom *layer*, each of those again, and so on down to layers one
//! leaf high. Even in a small tree a layer can cross 2^60 squares, too many to list. So like the tree
//! it stores what repeats only once: each *part* is a square, or a pair of parts that lie side by side.

use super::{CENTRE_ROW, EMPTY, Id, LEAF_LEVEL, Quadtree, Tree};
use crate::geometry::Span;
use crate::support::hash::HashMap;

/// A part of a layer, by its index, and how far right it lies.
#[derive(Clone, Copy)]
struct PartAt {
    index: usize,
    x: i64,
}

impl PartAt {
    fn moved(self, dx: i64) -> Self {
        let x = self.x + dx;
        Self { x, ..self }
    }
}

#[derive(Clone, Copy)]
enum LayerPart {
    Square(Id),
    /// The left and the right one.
    Pair(PartAt, PartAt),
}

/// Squares of one level, side by side. None is empty.
struct Layer {
    level: u32,
    top: i64,
    /// The layer's distinct parts. A pair comes after the two parts that it is made of.
    parts: Vec<LayerPart>,
    whole: PartAt,
}

impl Tree {
    /// Visits all live cells in reading order, as spans of up to 8. Memory is proportional to the
    /// tree's size, and time to the population.
    pub(crate) fn try_for_each_span<E>(
        &self,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let (level, root) = self.root();
        let radius: i64 = 1 << (level - 1);
        let mut pending: Vec<Layer> = vec![Layer {
            level,
            top: CENTRE_ROW - radius,
            parts: vec![LayerPart::Square(root)],
            whole: PartAt {
                index: 0,
                x: -radius,
            },
        }];
        while let Some(layer) = pending.pop() {
            if layer.level > LEAF_LEVEL {
                pending.extend(layer.half(self, true));
                pending.extend(layer.half(self, false));
                continue;
            }
            let cells = layer.cells(self);
            (0..8).try_for_each(|row| layer.visit_row(&cells, layer.whole, row, &mut visit))?;
        }
        Ok(())
    }
}

impl Layer {
    /// The top or the bottom half, unless it is empty.
    fn half(&self, tree: &Tree, bottom: bool) -> Option<Self> {
        let side: i64 = 1 << (self.level - 1);
        let mut parts: Vec<LayerPart> = Vec::with_capacity(2 * self.parts.len());
        let mut squares: HashMap<Id, usize> =
            HashMap::with_capacity_and_hasher(self.parts.len(), Default::default());
        // For each old part, its half in the new layer, or `None` if that half is empty.
        let mut halves: Vec<Option<PartAt>> = Vec::with_capacity(self.parts.len());
        let half_of =
            |old: PartAt, halves: &[Option<PartAt>]| halves[old.index].map(|new| new.moved(old.x));
        for &part in &self.parts {
            let mut add = |part: LayerPart| {
                parts.push(part);
                parts.len() - 1
            };
            let sides = match part {
                LayerPart::Pair(left, right) => [half_of(left, &halves), half_of(right, &halves)],
                LayerPart::Square(id) => [0, 1].map(|east: usize| {
                    let id = tree.quarters(self.level, id)[2 * usize::from(bottom) + east];
                    (id != EMPTY).then(|| PartAt {
                        index: *squares
                            .entry(id)
                            .or_insert_with(|| add(LayerPart::Square(id))),
                        x: side * east as i64,
                    })
                }),
            };
            halves.push(match sides {
                [Some(left), Some(right)] => Some(PartAt {
                    index: add(LayerPart::Pair(left, right)),
                    x: 0,
                }),
                [left, right] => left.or(right),
            });
        }
        Some(Self {
            level: self.level - 1,
            top: self.top + side * i64::from(bottom),
            parts,
            whole: half_of(self.whole, &halves)?,
        })
    }

    /// For each part of a layer of leaves, the bitwise or of its leaves. This shows which rows of the part are empty.
    fn cells(&self, tree: &Tree) -> Vec<u64> {
        let mut cells: Vec<u64> = Vec::with_capacity(self.parts.len());
        for part in &self.parts {
            cells.push(match *part {
                LayerPart::Square(id) => tree.leaves()[id as usize],
                LayerPart::Pair(left, right) => cells[left.index] | cells[right.index],
            });
        }
        cells
    }

    fn visit_row<E>(
        &self,
        cells: &[u64],
        PartAt { index, x }: PartAt,
        row: u32,
        visit: &mut impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let bits = cells[index] >> (8 * row) & 0xff;
        match self.parts[index] {
            _ if bits == 0 => Ok(()),
            LayerPart::Square(_) => visit(Span {
                x,
                y: self.top + i64::from(row),
                bits,
            }),
            LayerPart::Pair(left, right) => {
                self.visit_row(cells, left.moved(x), row, visit)?;
                self.visit_row(cells, right.moved(x), row, visit)
            }
        }
    }
}
