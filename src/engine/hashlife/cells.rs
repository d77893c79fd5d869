//! Cells into and out of HashLife's tree.

use std::time::Duration;

use bytemuck::Zeroable;

use super::collect::Keep;
use super::{BASE_LEVEL, FIRST_JUMP, HashLife, LEAF_LEVEL};
use crate::engine::kernel::{EVER, Leaf};
use crate::engine::run::Stop;
use crate::geometry::{Point, Rect, Span};
use crate::quadtree::{self, Builder, EMPTY, Id, Populations, Quadtree, Quarters, Square, Tree};
use crate::support::hash::HashMap;

impl Quadtree for HashLife {
    const LEAF_LEVEL: u32 = LEAF_LEVEL;

    fn root(&self) -> (u32, Id) {
        (self.level, self.root)
    }

    #[inline(always)]
    fn quarters(&self, level: u32, id: Id) -> Quarters {
        *self.store.nodes(level).shared().key(id)
    }

    fn leaf_row(&self, id: Id, y: u32) -> u64 {
        self.leaf(id).row(y as usize).into()
    }

    fn leaf_population(&self, id: Id) -> u64 {
        self.kernel.count(std::slice::from_ref(self.leaf(id)))
    }

    /// Never waits for the lock: after a `fork`, the thread that holds it may no longer exist.
    fn with_populations<T>(&self, count: impl FnOnce(&mut Populations) -> T) -> T {
        match self.store.populations.try_lock() {
            Ok(mut known) => count(&mut known),
            Err(_) => count(&mut Populations::default()),
        }
    }
}

/// Where the 8×8 quarter `inner` of quarter `outer` lies in a leaf: its band, and its byte of each row.
fn small_leaf_place(outer: usize, inner: usize) -> (usize, usize) {
    (outer / 2 * 2 + inner / 2, outer % 2 * 2 + inner % 2)
}

impl HashLife {
    /// The cells of a leaf. With LifeHistory marks, these are all cells whose state is not 0.
    pub(super) fn leaf(&self, id: Id) -> &Leaf {
        self.store
            .leaves
            .shared()
            .key(match self.store.walls_reach {
                None => id,
                Some(_) => self.quarters(LEAF_LEVEL, id)[EVER],
            })
    }

    /// Empties the plane, and begins with short jumps again.
    pub(super) fn restart(&mut self) {
        (self.level, self.root) = (BASE_LEVEL, EMPTY);
        (self.jump, self.jump_time, self.unfinished) = (FIRST_JUMP, Duration::ZERO, 0);
    }

    /// Replaces the cells, and keeps what is known of futures.
    pub(crate) fn load(&mut self, tree: &Tree, memory: usize) -> Result<(), Stop> {
        self.restart();
        let (top, root) = tree.root();
        if top < BASE_LEVEL {
            // A root this small is not made of whole leaves, so it is loaded cell by cell.
            let mut cells = tree.spans(Rect::PLANE).flat_map(Span::cells);
            return cells.try_for_each(|cell| self.set(cell, true, memory));
        }
        let mut ids: Vec<Id> = Vec::new();
        for level in LEAF_LEVEL..=top {
            let below = std::mem::take(&mut ids);
            for (count, node) in tree.nodes(level).iter().enumerate() {
                ids.push(match level {
                    LEAF_LEVEL => self.store.leaves.id(&leaf_of(tree, node)),
                    _ => self.node(level, node.map(|id| below[id as usize])),
                });
                if count % 1024 == 1023 && self.store.is_full(memory) {
                    return Err(Stop::OutOfMemory);
                }
            }
        }
        (self.level, self.root) = (top, ids[root as usize]);
        Ok(())
    }

    pub(crate) fn to_tree(&self) -> Tree {
        self.tree_of(|id| *self.leaf(id))
    }

    /// Exports the tree, with `cells` supplying the contents of each leaf.
    pub(super) fn tree_of(&self, cells: impl Fn(Id) -> Leaf) -> Tree {
        let (mut builder, mut known) = (Builder::new(), HashMap::default());
        let root = self.export(self.level, self.root, &cells, &mut builder, &mut known);
        builder.finish(self.level, root)
    }

    fn export(
        &self,
        level: u32,
        id: Id,
        cells: &dyn Fn(Id) -> Leaf,
        builder: &mut Builder,
        known: &mut HashMap<(u32, Id), Id>,
    ) -> Id {
        if id == EMPTY {
            return EMPTY;
        }
        if let Some(&copy) = known.get(&(level, id)) {
            return copy;
        }
        let quarters = match level {
            LEAF_LEVEL => quarters_of(&cells(id), builder),
            _ => self
                .quarters(level, id)
                .map(|id| self.export(level - 1, id, cells, builder, known)),
        };
        let copy = builder.node(level, quarters);
        known.insert((level, id), copy);
        copy
    }

    pub(crate) fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop> {
        if self.store.is_full(memory) {
            self.collect(Keep::Cells);
            if self.store.is_full(memory / 16 * 15) {
                return Err(Stop::OutOfMemory);
            }
        }
        while self.root_square().place_of(cell).is_none() {
            self.root = self.padded(self.level, self.root);
            self.level += 1;
        }
        self.root = self.with_cell(self.root_square(), cell, alive);
        Ok(())
    }

    fn with_cell(&mut self, square: Square, cell: Point, alive: bool) -> Id {
        let Some((x, y)) = square.place_of(cell) else {
            return square.id;
        };
        if square.level > LEAF_LEVEL {
            let quarters = self
                .split(square)
                .map(|part| self.with_cell(part, cell, alive));
            return self.node(square.level, quarters);
        }
        let (x, y) = (x as u32, y as usize);
        let mut leaf = *self.leaf(square.id);
        leaf.flip(y, leaf.row(y) & 1 << x ^ u32::from(alive) << x);
        self.store.leaves.id(&leaf)
    }
}

/// A leaf as four nodes of the exchange tree.
fn quarters_of(leaf: &Leaf, builder: &mut Builder) -> Quarters {
    std::array::from_fn(|outer| {
        let small_leaves = std::array::from_fn(|inner| {
            let (band, byte) = small_leaf_place(outer, inner);
            let row = |y: usize| leaf.row(8 * band + y).to_le_bytes()[byte];
            builder.leaf(u64::from_le_bytes(std::array::from_fn(row)))
        });
        builder.node(quadtree::LEAF_LEVEL + 1, small_leaves)
    })
}

/// A level-5 node of the exchange tree as one leaf.
fn leaf_of(tree: &Tree, node: &Quarters) -> Leaf {
    let mut leaf = Leaf::zeroed();
    for (outer, &id) in node.iter().enumerate().filter(|(_, id)| **id != EMPTY) {
        for (inner, id) in tree
            .quarters(quadtree::LEAF_LEVEL + 1, id)
            .into_iter()
            .enumerate()
        {
            let (band, byte) = small_leaf_place(outer, inner);
            for (y, row) in tree.leaf_rows(id).enumerate() {
                leaf.flip(8 * band + y, (row as u32) << (8 * byte));
            }
        }
    }
    leaf
}
