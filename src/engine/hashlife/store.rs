//! All the tables together.

use std::sync::Mutex;

use super::table::{CAPACITY, IdTable, Node};
use super::{BASE_LEVEL, LEAF_LEVEL};
use crate::engine::kernel::Leaf;
use crate::quadtree::{EMPTY, Id, Populations, Quarters};
use crate::rule::table::Neighbourhood;

/// A pseudo-level that names the table of short futures.
pub(super) const SHORT: u32 = 0;

pub(super) struct Store {
    pub(super) leaves: IdTable<Leaf>,
    /// The neighbourhood in which a wall kills cells, or `None` if the store keeps no LifeHistory marks.
    pub(super) walls_reach: Option<Neighbourhood>,
    /// The pseudo-level that names `leaves`. With marks it is one lower, to leave a level for the stacks of planes.
    pub(super) leaf_table: u32,
    /// The node tables, one for each level from `leaf_table + 1` up.
    pub(super) levels: Vec<IdTable<Node>>,
    /// Futures of fewer generations than a node's full one, each in a node whose "quarters" are a
    /// [`short_key`].
    pub(super) short: IdTable<Node>,
    /// The populations of the nodes that have been counted since ids last changed.
    pub(super) populations: Mutex<Populations>,
}

impl Clone for Store {
    fn clone(&self) -> Self {
        Self {
            leaves: self.leaves.clone(),
            walls_reach: self.walls_reach,
            leaf_table: self.leaf_table,
            levels: self.levels.clone(),
            short: self.short.clone(),
            populations: Mutex::default(),
        }
    }
}

/// The key of a short future. It packs the node, its level, the generations to go, and whether they start from an odd
/// generation (under rules where that matters). The empty node gets the empty key, whose future is known.
#[inline(always)]
pub(super) fn short_key(id: Id, level: u32, generations: u64, from_odd: bool) -> Quarters {
    let (low, high) = (generations as u32, (generations >> 32) as u32);
    match id {
        EMPTY => [EMPTY; 4],
        _ => [id, 2 * level + u32::from(from_odd), low, high],
    }
}

/// The level in a [`short_key`].
pub(super) fn short_level(key: Quarters) -> u32 {
    key[1] / 2
}

impl Store {
    pub(super) fn new(walls_reach: Option<Neighbourhood>) -> Self {
        let leaf_table = LEAF_LEVEL - u32::from(walls_reach.is_some());
        Self {
            leaves: IdTable::new(),
            walls_reach,
            leaf_table,
            levels: (leaf_table..BASE_LEVEL).map(|_| IdTable::new()).collect(),
            short: IdTable::new(),
            populations: Mutex::default(),
        }
    }

    /// The highest level that has a table.
    pub(super) fn top(&self) -> u32 {
        self.leaf_table + self.levels.len() as u32
    }

    #[inline(always)]
    pub(super) fn nodes(&self, level: u32) -> &IdTable<Node> {
        match level {
            SHORT => &self.short,
            _ => &self.levels[(level - self.leaf_table - 1) as usize],
        }
    }

    pub(super) fn nodes_mut(&mut self, level: u32) -> &mut IdTable<Node> {
        while self.top() < level {
            self.levels.push(IdTable::new());
        }
        match level {
            SHORT => &mut self.short,
            _ => &mut self.levels[(level - self.leaf_table - 1) as usize],
        }
    }

    pub(super) fn grow(&mut self, level: u32) {
        match level == self.leaf_table {
            true => self.leaves.grow(),
            false => self.nodes_mut(level).grow(),
        }
    }

    /// The entries in all tables.
    pub(super) fn len(&self) -> usize {
        let nodes = self.levels.iter().chain([&self.short]);
        self.leaves.len() + nodes.map(IdTable::len).sum::<usize>()
    }

    pub(super) fn bytes(&self) -> usize {
        let nodes = self.levels.iter().chain([&self.short]);
        let populations = self.populations.try_lock().map_or(0, |known| known.bytes());
        self.leaves.bytes() + nodes.map(IdTable::bytes).sum::<usize>() + populations
    }

    pub(super) fn is_full(&self, memory: usize) -> bool {
        let mut lengths = self.levels.iter().chain([&self.short]).map(IdTable::len);
        self.bytes() > memory || self.leaves.len() > CAPACITY || lengths.any(|len| len > CAPACITY)
    }
}
