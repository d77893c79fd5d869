//! The quadtree that formats and engines exchange.
//!
//! A node of level `k` is a square of side 2^k. Level 3 is an 8×8 leaf in a `u64`, row `y` in byte
//! `y` and column `x` in bit `x` of it. A higher node is the ids of its four quarters. Each level
//! numbers its own nodes, equal nodes are stored once, and id 0 is the empty square.
//!
//! The root is centred so that its south-east quarter starts at (0, 1), as in macrocell files,
//! which thus load and save without realigning their nodes.
//!
//! A small tree can hold 10^30 cells, so every walk either stays inside a window or remembers its
//! answer for each node.

pub(crate) mod zoom;

mod builder;
mod populations;
mod reshape;
mod rows;
mod spans;
mod walk;

pub(crate) use builder::Builder;
pub(crate) use populations::Populations;
pub(crate) use reshape::Mirror;
pub(crate) use rows::RowBuilder;
pub(crate) use walk::{Quadtree, Square};

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

use crate::geometry::Point;
use crate::support::hash::HashSet;

/// A node's number within its level.
pub(crate) type Id = u32;

/// The quarters of a node: north-west, north-east, south-west, south-east.
pub(crate) type Quarters = [Id; 4];

/// The square with no live cell, at every level.
pub(crate) const EMPTY: Id = 0;

pub(crate) const LEAF_LEVEL: u32 = 3;

/// The level of a root that covers the whole plane.
pub(crate) const PLANE_LEVEL: u32 = 63;

/// The y of the first row of the root's southern half.
pub(crate) const CENTRE_ROW: i64 = 1;

/// The quarters of a node's middle half, or `None` if a cell lives outside it. `parts` is the quarters of its quarters.
pub(crate) fn lone_middle(parts: [Quarters; 4]) -> Option<Quarters> {
    let is_outer = |i: usize| i % 4 != 3 - i / 4;
    let alone = (0..16).all(|i| !is_outer(i) || parts[i / 4][i % 4] == EMPTY);
    alone.then(|| std::array::from_fn(|q| parts[q][3 - q]))
}

/// An immutable set of live cells. Every node in it is part of the root, and the root is the
/// smallest one above the leaves that holds the cells.
#[derive(Clone)]
pub(crate) struct Tree {
    leaves: Vec<u64>,
    /// The nodes of level 4, 5 and so on. The last level holds the root, last.
    levels: Vec<Vec<Quarters>>,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            leaves: vec![0],
            levels: vec![vec![[EMPTY; 4]]],
        }
    }
}

impl Tree {
    /// The leaves by id.
    pub(crate) fn leaves(&self) -> &[u64] {
        &self.leaves
    }

    /// The nodes of a level above the leaves, by id.
    pub(crate) fn nodes(&self, level: u32) -> &[Quarters] {
        &self.levels[(level - LEAF_LEVEL - 1) as usize]
    }

    /// Visits each leaf that is not empty with its top-left cell, a quarter of the tree at a time.
    pub(crate) fn try_for_each_leaf<E>(
        &self,
        visit: &mut impl FnMut(Point, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let (level, root) = self.root();
        let radius: i64 = 1 << (level - 1);
        self.visit_leaves(level, root, Point::new(-radius, CENTRE_ROW - radius), visit)
    }

    fn visit_leaves<E>(
        &self,
        level: u32,
        id: Id,
        corner: Point,
        visit: &mut impl FnMut(Point, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let half: i64 = 1 << (level - 1);
        for (quarter, n) in self.quarters(level, id).into_iter().zip(0..) {
            let corner = corner.offset(n % 2 * half, n / 2 * half);
            match quarter {
                EMPTY => {}
                leaf if level == LEAF_LEVEL + 1 => visit(corner, self.leaves[leaf as usize])?,
                node => self.visit_leaves(level - 1, node, corner, visit)?,
            }
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root().1 == EMPTY
    }

    /// How many distinct nodes and leaves there are.
    pub(crate) fn len(&self) -> usize {
        self.leaves.len() + self.levels.iter().map(Vec::len).sum::<usize>()
    }

    /// A hash of the cells. Equal trees may number their nodes differently, so no id goes into it.
    pub(crate) fn digest(&self) -> u64 {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let mut digests = self.leaves.clone();
        for nodes in &self.levels {
            let digest = |node: &Quarters| hasher.hash_one(node.map(|id| digests[id as usize]));
            digests = nodes.iter().map(digest).collect();
        }
        digests[self.root().1 as usize]
    }
}

impl Quadtree for Tree {
    const LEAF_LEVEL: u32 = LEAF_LEVEL;

    fn root(&self) -> (u32, Id) {
        let level = LEAF_LEVEL + self.levels.len() as u32;
        (level, self.nodes(level).len() as Id - 1)
    }

    fn quarters(&self, level: u32, id: Id) -> Quarters {
        self.nodes(level)[id as usize]
    }

    /// Every node is in use, so going up level by level needs no hashing.
    fn sum(&self, lowest: u32, value: impl Fn(Id) -> u128) -> u128 {
        let (top, root) = self.root();
        let mut sums: Vec<u128> = Vec::new();
        let sum_of = |level: u32, id: Id, sums: &[u128]| match id {
            EMPTY => 0,
            _ if level == lowest => value(id),
            _ => sums[id as usize],
        };
        for level in lowest + 1..=top {
            let add = |node: &Quarters| node.iter().map(|&id| sum_of(level - 1, id, &sums)).sum();
            sums = self.nodes(level).iter().map(add).collect();
        }
        sum_of(top, root, &sums)
    }

    fn leaf_row(&self, id: Id, y: u32) -> u64 {
        self.leaves[id as usize] >> (8 * y) & 0xff
    }

    fn leaf_population(&self, id: Id) -> u64 {
        self.leaves[id as usize].count_ones().into()
    }

    fn population(&self) -> u128 {
        self.sum(LEAF_LEVEL, |leaf| self.leaf_population(leaf).into())
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        let ((top, ours), (their_top, theirs)) = (self.root(), other.root());
        if top != their_top {
            return false;
        }
        // Equal nodes are stored once, so if the trees are equal, each node of one pairs with exactly one node of the
        // other.
        let mut pairs: HashSet<(Id, Id)> = HashSet::from_iter([(ours, theirs)]);
        for level in (LEAF_LEVEL + 1..=top).rev() {
            if pairs.len() > self.nodes(level).len() {
                return false;
            }
            let below = |&(a, b): &(Id, Id)| {
                std::iter::zip(self.quarters(level, a), other.quarters(level, b))
            };
            pairs = pairs.iter().flat_map(below).collect();
        }
        (pairs.iter()).all(|&(a, b)| self.leaves[a as usize] == other.leaves[b as usize])
    }
}

impl Eq for Tree {}

impl Hash for Tree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest());
    }
}
