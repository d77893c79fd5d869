//! Garbage collection: mark from the root down, then close the gaps from the leaves up.

use super::table::{Entry, Table, UNKNOWN};
use super::{BASE_LEVEL, HashLife};
use crate::hash::HashMap;
use crate::quadtree::{EMPTY, Id};

impl HashLife {
    /// Drops every node that is not part of the root, or of the future of a node that stays.
    pub(super) fn collect(&mut self, keep_futures: bool) {
        self.short_futures = HashMap::default();
        self.levels.truncate((self.level - BASE_LEVEL) as usize + 1);

        let mut used: Vec<bool> = vec![false; self.table(self.level).entries.len()];
        used[self.root as usize] = true;
        let mut used_by_level: Vec<Vec<bool>> = Vec::new();
        for index in (0..self.levels.len()).rev() {
            let count = match index {
                0 => self.leaves.entries.len(),
                _ => self.levels[index - 1].entries.len(),
            };
            let mut used_below: Vec<bool> = vec![false; count];
            let nodes = self.levels[index].entries.iter_mut().zip(&used).skip(1);
            for (node, _) in nodes.filter(|(_, used)| **used) {
                if !keep_futures {
                    node.future = UNKNOWN;
                }
                for id in node
                    .quarters
                    .into_iter()
                    .chain((node.future != UNKNOWN).then_some(node.future))
                {
                    used_below[id as usize] = true;
                }
            }
            used_by_level.push(std::mem::replace(&mut used, used_below));
        }

        let mut new_ids: Vec<Id> = compact(&mut self.leaves, &used, |_| {});
        for (table, used) in self.levels.iter_mut().zip(used_by_level.iter().rev()) {
            new_ids = compact(table, used, |node| {
                node.quarters = node.quarters.map(|id| new_ids[id as usize]);
                if node.future != UNKNOWN {
                    node.future = new_ids[node.future as usize];
                }
            });
        }
        self.root = new_ids[self.root as usize];
    }
}

/// Keeps the entries that are `used`, each changed by `renumber`, and returns their new ids.
fn compact<T: Entry>(table: &mut Table<T>, used: &[bool], renumber: impl Fn(&mut T)) -> Vec<Id> {
    let mut new_ids: Vec<Id> = vec![EMPTY; used.len()];
    let mut kept: usize = 1;
    for old in (1..used.len()).filter(|&old| used[old]) {
        table.entries[kept] = table.entries[old];
        renumber(&mut table.entries[kept]);
        new_ids[old] = kept as Id;
        kept += 1;
    }
    table.entries.truncate(kept);
    table.reindex();
    new_ids
}
