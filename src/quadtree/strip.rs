//! The cells of a tree in reading order.
//!
//! The tree is cut into a top and a bottom strip, each of those again, and so on down to strips one
//! leaf high. A strip of a small tree can cross 2^60 squares, so it is no list of them. Like the
//! tree it stores what repeats once: as squares, and pairs of things that lie side by side.

use super::{CENTRE_ROW, EMPTY, Id, LEAF_LEVEL, Quadtree, Tree};
use crate::geometry::Span;
use crate::hash::HashMap;

/// A part of a strip, by its index, and how far right it lies.
#[derive(Clone, Copy)]
struct Placed {
    index: usize,
    x: i64,
}

#[derive(Clone, Copy)]
enum Part {
    Square(Id),
    /// The left and the right one.
    Pair(Placed, Placed),
}

/// Squares of one level, side by side. None is empty.
struct Strip {
    level: u32,
    top: i64,
    /// Each comes after those that it is made of.
    parts: Vec<Part>,
    whole: Placed,
}

impl Tree {
    /// Visits all live cells in reading order, as spans of up to 8. Its memory follows the tree's
    /// size, and its time the population.
    pub(crate) fn try_for_each_span<E>(
        &self,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let (level, root) = self.root();
        let radius: i64 = 1 << (level - 1);
        let mut pending: Vec<Strip> = vec![Strip {
            level,
            top: CENTRE_ROW - radius,
            parts: vec![Part::Square(root)],
            whole: Placed {
                index: 0,
                x: -radius,
            },
        }];
        while let Some(strip) = pending.pop() {
            if strip.level > LEAF_LEVEL {
                pending.extend(
                    [true, false]
                        .into_iter()
                        .filter_map(|bottom| strip.half(self, bottom)),
                );
                continue;
            }
            let cells = strip.cells(self);
            (0..8).try_for_each(|row| strip.visit_row(&cells, strip.whole, row, &mut visit))?;
        }
        Ok(())
    }
}

impl Strip {
    /// The top or the bottom half, unless it is empty.
    fn half(&self, tree: &Tree, bottom: bool) -> Option<Self> {
        let side: i64 = 1 << (self.level - 1);
        let mut parts: Vec<Part> = Vec::with_capacity(2 * self.parts.len());
        let mut squares: HashMap<Id, usize> =
            HashMap::with_capacity_and_hasher(self.parts.len(), Default::default());
        // What has become of each old part.
        let mut halves: Vec<Option<Placed>> = Vec::with_capacity(self.parts.len());
        let half_of = |old: Placed, halves: &[Option<Placed>]| {
            halves[old.index].map(|new| Placed {
                x: old.x + new.x,
                ..new
            })
        };
        for &part in &self.parts {
            let mut add = |part: Part| {
                parts.push(part);
                parts.len() - 1
            };
            let sides = match part {
                Part::Pair(left, right) => [half_of(left, &halves), half_of(right, &halves)],
                Part::Square(id) => [0, 1].map(|east: usize| {
                    let id = tree.quarters(self.level, id)[2 * usize::from(bottom) + east];
                    (id != EMPTY).then(|| Placed {
                        index: *squares.entry(id).or_insert_with(|| add(Part::Square(id))),
                        x: side * east as i64,
                    })
                }),
            };
            halves.push(match sides {
                [Some(left), Some(right)] => Some(Placed {
                    index: add(Part::Pair(left, right)),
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

    /// For each part of a strip of leaves, its leaves laid over each other.
    fn cells(&self, tree: &Tree) -> Vec<u64> {
        let mut cells: Vec<u64> = Vec::with_capacity(self.parts.len());
        for part in &self.parts {
            cells.push(match *part {
                Part::Square(id) => tree.leaves()[id as usize],
                Part::Pair(left, right) => cells[left.index] | cells[right.index],
            });
        }
        cells
    }

    fn visit_row<E>(
        &self,
        cells: &[u64],
        Placed { index, x }: Placed,
        row: u32,
        visit: &mut impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let bits = cells[index] >> (8 * row) & 0xff;
        match self.parts[index] {
            _ if bits == 0 => Ok(()),
            Part::Square(_) => visit(Span {
                x,
                y: self.top + i64::from(row),
                bits,
            }),
            Part::Pair(left, right) => {
                self.visit_row(
                    cells,
                    Placed {
                        x: x + left.x,
                        ..left
                    },
                    row,
                    visit,
                )?;
                self.visit_row(
                    cells,
                    Placed {
                        x: x + right.x,
                        ..right
                    },
                    row,
                    visit,
                )
            }
        }
    }
}
