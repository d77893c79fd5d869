//! Makes a [`Tree`] node by node, merging duplicates.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;

use super::{EMPTY, Id, LEAF_LEVEL, Quadtree, Quarters, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::off_the_plane;
use crate::limits::MAX_TREE_NODES;
use crate::support::allocate::check_room;
use crate::support::hash::FxBuildHasher;

/// A tree of up to this many nodes is made without asking whether the system has room.
const UNCHECKED_NODES: usize = 1 << 12;

/// While the tables double, each node takes at most this many bytes more.
const BYTES_TO_GROW: usize = 64;

/// A level with fewer values than this is searched linearly, and needs no hash table.
const FEW_VALUES: usize = 24;

/// Distinct values, numbered as they come. Number 0 is the default value.
struct Numbered<T> {
    values: Vec<T>,
    ids: HashTable<Id>,
}

impl<T: Copy + Default + Eq + Hash> Numbered<T> {
    fn new() -> Self {
        let mut values = Vec::with_capacity(FEW_VALUES);
        values.push(T::default());
        Self {
            values,
            ids: HashTable::new(),
        }
    }

    fn id(&mut self, value: T, count: &mut usize) -> Id {
        if value == T::default() {
            return EMPTY;
        }
        if self.values.len() < FEW_VALUES {
            let known = self.values.iter().position(|known| *known == value);
            return known.unwrap_or_else(|| {
                *count += 1;
                self.values.push(value);
                self.values.len() - 1
            }) as Id;
        }
        if self.ids.len() == self.ids.capacity() {
            self.grow();
        }
        let values = &mut self.values;
        let entry = self.ids.entry(
            FxBuildHasher.hash_one(value),
            |&id| values[id as usize] == value,
            |&id| FxBuildHasher.hash_one(values[id as usize]),
        );
        let add = || {
            *count += 1;
            values.push(value);
            values.len() as Id - 1
        };
        *entry.or_insert_with(add).get()
    }

    /// Rehashes in order of id. The table's own growth would read the values in hash order, and miss
    /// the cache on each.
    #[cold]
    fn grow(&mut self) {
        self.ids = HashTable::with_capacity(2 * self.values.len());
        let hash = |&id: &Id| FxBuildHasher.hash_one(self.values[id as usize]);
        for id in 1..self.values.len() as Id {
            self.ids.insert_unique(hash(&id), id, hash);
        }
    }
}

pub(crate) struct Builder {
    leaves: Numbered<u64>,
    levels: Vec<Numbered<Quarters>>,
    count: usize,
    /// The number of nodes for which the system is known to have memory.
    assured: Cell<usize>,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self {
            leaves: Numbered::new(),
            levels: Vec::with_capacity(8),
            count: 0,
            assured: Cell::new(UNCHECKED_NODES),
        }
    }

    pub(crate) fn leaf(&mut self, cells: u64) -> Id {
        self.leaves.id(cells, &mut self.count)
    }

    /// The node of `level`, above the leaves, with these quarters from the level below.
    pub(crate) fn node(&mut self, level: u32, quarters: Quarters) -> Id {
        let index = (level - LEAF_LEVEL - 1) as usize;
        if index >= self.levels.len() {
            self.levels.resize_with(index + 1, Numbered::new);
        }
        self.levels[index].id(quarters, &mut self.count)
    }

    pub(crate) fn quarters(&self, level: u32, id: Id) -> Quarters {
        match id {
            EMPTY => [EMPTY; 4],
            _ => self.levels[(level - LEAF_LEVEL - 1) as usize].values[id as usize],
        }
    }

    pub(crate) fn cells(&self, leaf: Id) -> u64 {
        self.leaves.values[leaf as usize]
    }

    /// Fails once the nodes, with `pending` more that the caller holds, are over the limit, or the
    /// system has no room for the tables to grow.
    pub(crate) fn check_size(&self, pending: usize) -> Result<()> {
        let count = self.count + pending;
        if count <= self.assured.get() {
            return Ok(());
        } else if count <= MAX_TREE_NODES {
            // Making a node cannot return an error, so ask for the room beforehand.
            self.assured.set(MAX_TREE_NODES.min(count + count / 2));
            return check_room::<[u8; BYTES_TO_GROW]>(count);
        }
        let message = "the pattern needs more than 2^26 distinct quadtree nodes: use a part of it";
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// Like [`finish`](Self::finish), for a root of any level whose cells may lie off the plane.
    pub(crate) fn finish_on_plane(self, level: u32, root: Id) -> Result<Tree> {
        let tree = self.finish(level, root);
        match tree.is_on_plane() {
            true => Ok(tree),
            false => Err(off_the_plane("the pattern")),
        }
    }

    /// The tree with this root, which is above the leaves. Nodes that it does not use are dropped.
    pub(crate) fn finish(mut self, mut level: u32, mut root: Id) -> Tree {
        if root == EMPTY {
            return Tree::default();
        }
        while level > LEAF_LEVEL + 1 {
            let quarters = self
                .quarters(level, root)
                .map(|id| self.quarters(level - 1, id));
            let Some(middle) = super::lone_middle(quarters) else {
                break;
            };
            level -= 1;
            root = self.node(level, middle);
        }

        self.levels.truncate((level - LEAF_LEVEL) as usize);
        let mut levels: Vec<Vec<Quarters>> = self.levels.into_iter().map(|l| l.values).collect();
        let mut leaves = self.leaves.values;
        let mut parents: &mut [Quarters] = &mut [[root, EMPTY, EMPTY, EMPTY]];
        for nodes in levels.iter_mut().rev() {
            keep_used(nodes, parents);
            parents = nodes;
        }
        keep_used(&mut leaves, parents);
        Tree { leaves, levels }
    }
}

/// Drops the `nodes` that no parent names, and renumbers the rest in the parents.
fn keep_used<T>(nodes: &mut Vec<T>, parents: &mut [Quarters]) {
    let mut new_ids: Vec<Id> = vec![EMPTY; nodes.len()];
    for &id in parents.as_flattened() {
        new_ids[id as usize] = id;
    }
    let mut kept: usize = 1;
    for (old, id) in new_ids
        .iter_mut()
        .enumerate()
        .filter(|(_, id)| **id != EMPTY)
    {
        nodes.swap(kept, old);
        *id = kept as Id;
        kept += 1;
    }
    nodes.truncate(kept);
    nodes.shrink_to_fit();
    for id in parents.as_flattened_mut() {
        *id = new_ids[*id as usize];
    }
}
