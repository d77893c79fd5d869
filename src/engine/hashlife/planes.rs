//! The states of LifeHistory into and out of HashLife's tree.

use bytemuck::Zeroable;

use super::store::Store;
use super::{BASE_LEVEL, HashLife, LEAF_LEVEL};
use crate::engine::kernel::{EVER, LIVE, Leaf, START, WALLS};
use crate::engine::run::Stop;
use crate::quadtree::{EMPTY, Id, Quadtree, Quarters, Tree};
use crate::rule::Rule;
use crate::support::hash::HashMap;

impl HashLife {
    /// An engine for LifeHistory, whose leaves have a plane for each kind of mark that a run reads or changes.
    pub(crate) fn with_marks(rule: &Rule) -> Self {
        Self {
            store: Store::new(Some(rule.touching())),
            ..Self::new(rule)
        }
    }

    pub(crate) fn has_marks(&self) -> bool {
        self.store.walls_reach.is_some()
    }

    /// Like [`load`](Self::load), with the live cells, the envelope, the cells of the start and the walls.
    pub(crate) fn load_planes(&mut self, trees: [&Tree; 4], memory: usize) -> Result<(), Stop> {
        self.restart();
        // Load the four trees into one engine without marks first, to give them the same leaf format and root level.
        let (mut plain, mut roots) = (Self::new(&Rule::default()), [(BASE_LEVEL, EMPTY); 4]);
        for (root, tree) in roots.iter_mut().zip(trees) {
            // Load with no memory limit, so that no garbage collection frees the roots that are already loaded.
            plain.load(tree, usize::MAX)?;
            *root = plain.root();
            if plain.store.is_full(memory) {
                return Err(Stop::OutOfMemory);
            }
        }
        let top = roots.iter().fold(0, |top, &(level, _)| top.max(level));
        let roots =
            roots.map(|(level, root)| (level..top).fold(root, |id, level| plain.padded(level, id)));
        self.root = self.stacked(&plain, top, roots, memory, &mut HashMap::default())?;
        self.level = top;
        Ok(())
    }

    /// The node whose planes are these nodes of `plain`.
    fn stacked(
        &mut self,
        plain: &Self,
        level: u32,
        ids: [Id; 4],
        memory: usize,
        known: &mut HashMap<(u32, [Id; 4]), Id>,
    ) -> Result<Id, Stop> {
        if let Some(&id) = known.get(&(level, ids)) {
            return Ok(id);
        } else if known.len() % 1024 == 1023 && self.store.is_full(memory) {
            return Err(Stop::OutOfMemory);
        }
        let mut parts: Quarters = [EMPTY; 4];
        if level == LEAF_LEVEL {
            let mut planes = ids.map(|id| *plain.leaf(id));
            planes[EVER] = (planes.iter()).fold(Leaf::zeroed(), |all, plane| all.with(plane));
            parts = planes.map(|plane| self.store.leaves.id(&plane));
        } else if ids != [EMPTY; 4] {
            let quarters = ids.map(|id| plain.quarters(level, id));
            for (place, part) in parts.iter_mut().enumerate() {
                let ids = quarters.map(|quarters| quarters[place]);
                *part = self.stacked(plain, level - 1, ids, memory, known)?;
            }
        }
        let id = self.node(level, parts);
        known.insert((level, ids), id);
        Ok(id)
    }

    pub(crate) fn live_cells(&self) -> Tree {
        self.tree_of(|id| *self.plane(id, LIVE))
    }

    /// The cells that have lived and are dead now.
    pub(crate) fn envelope(&self) -> Tree {
        self.tree_of(|id| {
            let taken = self.plane(id, LIVE).with(self.plane(id, WALLS));
            self.plane(id, EVER).without(&taken)
        })
    }

    /// The cells of the start that have never died.
    pub(crate) fn start_cells(&self) -> Tree {
        self.tree_of(|id| *self.plane(id, START))
    }

    fn plane(&self, id: Id, plane: usize) -> &Leaf {
        (self.store.leaves.shared()).key(self.quarters(LEAF_LEVEL, id)[plane])
    }
}
