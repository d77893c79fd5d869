//! Garbage collection: mark from the top down, then close the gaps from the leaves up.

use super::HashLife;
use super::store::{SHORT, short_level};
use super::table::{Entry, IdTable, Node, UNKNOWN, WANTED, is_known};
use crate::quadtree::{EMPTY, Id};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// Keep only the nodes under the root, and forget all futures.
    Cells,
    /// Keep the root, the nodes whose futures are marked as wanted, and the future of every node that is kept.
    WantedFutures,
}

impl HashLife {
    pub(super) fn collect(&mut self, keep: Keep) {
        let store = &mut self.store;
        let leaves = store.leaf_table;
        store.populations = Default::default();
        if keep == Keep::Cells {
            store.levels.truncate((self.level - leaves) as usize);
        }
        let is_wanted = |node: &Node| keep == Keep::WantedFutures && node.future & WANTED != 0;

        // The survivors of each table, indexed by level.
        let mut kept: Vec<Survivors> = (0..=store.top())
            .map(|level| match level {
                _ if level == leaves => Survivors::among(store.leaves.len()),
                _ if level == SHORT || level > leaves => Survivors::among(store.nodes(level).len()),
                _ => Survivors::default(),
            })
            .collect();
        kept[self.level as usize].add(self.root);
        for (node, id) in store.short.entries().iter_mut().zip(0..).skip(1) {
            if is_wanted(node) {
                node.future &= !WANTED;
                let level = short_level(node.quarters) as usize;
                kept[SHORT as usize].add(id);
                kept[level].add(node.quarters[0]);
                kept[level - 1].add(node.future);
            }
        }
        for level in (leaves + 1..=store.top()).rev() {
            let (lower, upper) = kept.split_at_mut(level as usize);
            let (below, here) = (&mut lower[level as usize - 1], &mut upper[0]);
            for (node, id) in store.nodes_mut(level).entries().iter_mut().zip(0..).skip(1) {
                if is_wanted(node) || here.has(id) {
                    here.add(id);
                    node.quarters.into_iter().for_each(|id| below.add(id));
                    if keep == Keep::WantedFutures && is_known(node.future) {
                        node.future &= !WANTED;
                        below.add(node.future);
                    } else {
                        node.future = UNKNOWN;
                    }
                }
            }
        }

        kept.iter_mut().for_each(Survivors::number);
        kept[leaves as usize].compact(&mut store.leaves, |_| {});
        for level in leaves + 1..=store.top() {
            let below = &kept[level as usize - 1];
            kept[level as usize].compact(store.nodes_mut(level), |node| {
                node.quarters = node.quarters.map(|id| below.new_id(id));
                if is_known(node.future) {
                    node.future = below.new_id(node.future);
                }
            });
        }
        kept[SHORT as usize].compact(&mut store.short, |node| {
            let level = short_level(node.quarters) as usize;
            node.quarters[0] = kept[level].new_id(node.quarters[0]);
            node.future = kept[level - 1].new_id(node.future);
        });
        self.root = kept[self.level as usize].new_id(self.root);
        self.workspaces.clear_reserved_ids();
        (self.kept, self.marking) = (store.bytes(), false);
    }
}

/// The ids in a table that survive a collection. `bits` has a bit for each id, and `before` counts the survivors before
/// each word of `bits`.
#[derive(Default)]
struct Survivors {
    bits: Vec<u32>,
    before: Vec<Id>,
}

impl Survivors {
    fn among(count: usize) -> Self {
        let mut survivors = Self {
            bits: vec![0; count.div_ceil(32)],
            before: Vec::new(),
        };
        survivors.add(EMPTY);
        survivors
    }

    fn add(&mut self, id: Id) {
        self.bits[id as usize / 32] |= 1 << (id % 32);
    }

    fn has(&self, id: Id) -> bool {
        self.bits[id as usize / 32] & 1 << (id % 32) != 0
    }

    /// Works out the survivors' new ids. Call this once all survivors are added.
    fn number(&mut self) {
        let mut count: Id = 0;
        for word in &self.bits {
            self.before.push(count);
            count += word.count_ones();
        }
    }

    fn new_id(&self, id: Id) -> Id {
        let word = id as usize / 32;
        self.before[word] + (self.bits[word] & !(u32::MAX << (id % 32))).count_ones()
    }

    /// Moves the survivors to their new ids, each changed by `renumber`.
    fn compact<T: Entry>(&self, table: &mut IdTable<T>, renumber: impl Fn(&mut T)) {
        let (entries, mut count) = (table.entries(), 1);
        for old in (1..entries.len()).filter(|&old| self.has(old as Id)) {
            entries[count] = entries[old];
            renumber(&mut entries[count]);
            count += 1;
        }
        table.truncate(count);
    }
}
