//! The populations of nodes, remembered so that each is counted once.

use super::{EMPTY, Id, Quadtree};
use crate::support::hash::HashMap;

/// A cache for one quadtree, valid while its ids stay the same. If it is kept from one generation to
/// the next, only the new nodes are counted.
#[derive(Default)]
pub(crate) struct Populations(HashMap<(u32, Id), u128>);

impl Populations {
    pub(crate) fn of<T: Quadtree>(&mut self, tree: &T, level: u32, id: Id) -> u128 {
        if id == EMPTY {
            return 0;
        }
        if level == T::LEAF_LEVEL {
            return tree.leaf_population(id).into();
        }
        if let Some(&known) = self.0.get(&(level, id)) {
            return known;
        }
        let quarters = tree.quarters(level, id).into_iter();
        let sum = quarters.map(|id| self.of(tree, level - 1, id)).sum();
        self.0.insert((level, id), sum);
        sum
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.allocation_size()
    }
}
