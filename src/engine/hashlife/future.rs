//! The recursion at the heart of HashLife.

use bytemuck::Zeroable;

use super::table::{Node, UNKNOWN};
use super::{BASE_LEVEL, HashLife};
use crate::engine::kernel::{Leaf, Stride, prefetch};
use crate::engine::run::Run;
use crate::quadtree::{EMPTY, Id, Quadtree, Quarters};

/// How many futures are worked out between two looks at the clock and the memory.
const FUTURES_PER_CHECK: u32 = 128;

/// Why a jump was dropped.
#[derive(Clone, Copy)]
pub(super) enum Interrupt {
    Late,
    Full,
    OffPlane,
}

pub(super) struct Jump<'a> {
    life: &'a mut HashLife,
    from_odd: bool,
    run: &'a Run<'a>,
    until_check: u32,
}

impl<'a> Jump<'a> {
    pub(super) fn new(life: &'a mut HashLife, from_odd: bool, run: &'a Run) -> Self {
        Self {
            life,
            from_odd,
            run,
            until_check: 1,
        }
    }

    /// The middle half of a node, up to a quarter of its side in generations later.
    pub(super) fn future(&mut self, level: u32, id: Id, generations: u64) -> Result<Id, Interrupt> {
        self.futures(level, [id], generations)
            .map(|[future]| future)
    }

    #[inline(always)]
    fn futures<const N: usize>(
        &mut self,
        level: u32,
        mut ids: [Id; N],
        generations: u64,
    ) -> Result<[Id; N], Interrupt> {
        if generations < 1 << (level - 2) {
            for id in ids.iter_mut().filter(|id| **id != EMPTY) {
                *id = self.short_future(level, *id, generations)?;
            }
            return Ok(ids);
        }
        if level == BASE_LEVEL {
            return Ok(self.base_futures(ids));
        }
        for id in &mut ids {
            let node = self.life.table(level).entries[*id as usize];
            let mut future = node.future;
            if future == UNKNOWN {
                future = self.work_out(level, node.quarters, generations)?;
                self.life.table(level).entries[*id as usize].future = future;
            }
            *id = future;
        }
        Ok(ids)
    }

    fn short_future(&mut self, level: u32, id: Id, generations: u64) -> Result<Id, Interrupt> {
        let key = (level as u8, self.from_odd, id, generations);
        if let Some(&future) = self.life.short_futures.get(&key) {
            return Ok(future);
        }
        let quarters = self.life.quarters(level, id);
        let future = if level == BASE_LEVEL {
            let leaf = self.step_leaves(quarters, generations);
            self.life.leaves.id(&leaf)
        } else {
            self.work_out(level, quarters, generations)?
        };
        self.life.short_futures.insert(key, future);
        Ok(future)
    }

    /// Nine overlapping nodes of half the size go up to half of the way. Their futures tile the
    /// middle of the node, and make four nodes that go the rest.
    fn work_out(
        &mut self,
        level: u32,
        quarters: Quarters,
        generations: u64,
    ) -> Result<Id, Interrupt> {
        let (lower, halfway) = (level - 1, 1 << (level - 3));
        let [nw, ne, sw, se] = quarters.map(|id| self.life.quarters(lower, id));
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];

        let (r, rest) = if generations > halfway {
            let [n, w, c, e, s] = self.nodes(lower, between);
            let [nw, ne, sw, se] = quarters;
            (
                self.futures(lower, [nw, n, ne, w, c, e, sw, s, se], halfway)?,
                generations - halfway,
            )
        } else {
            let [n, w, c, e, s] = between;
            (
                [nw, n, ne, w, c, e, sw, s, se].map(|node| self.middle(lower, node)),
                generations,
            )
        };

        let four = self.nodes(
            lower,
            [0, 1, 3, 4].map(|i| [r[i], r[i + 1], r[i + 3], r[i + 4]]),
        );
        let future = Node::new(self.futures(lower, four, rest)?);
        self.check()?;
        Ok(self.life.table(lower).id(&future))
    }

    /// Finds several nodes together, so that their cache misses overlap.
    #[inline(always)]
    fn nodes<const N: usize>(&mut self, level: u32, nodes: [Quarters; N]) -> [Id; N] {
        let table = self.life.table(level);
        let mut hashes = [0; N];
        for i in 0..N {
            hashes[i] = table.announce(&Node::new(nodes[i]));
        }
        for hash in hashes {
            table.approach(hash);
        }
        let mut ids = [EMPTY; N];
        for i in 0..N {
            ids[i] = table.id_by_hash(&Node::new(nodes[i]), hashes[i]);
        }
        ids
    }

    /// The futures of nodes of four leaves. The kernel runs while the next leaves load.
    #[inline(always)]
    fn base_futures<const N: usize>(&mut self, ids: [Id; N]) -> [Id; N] {
        let (mut unknown, mut count) = ([EMPTY; N], 0);
        for id in ids {
            unknown[count] = id;
            count += usize::from(self.life.levels[0].entries[id as usize].future == UNKNOWN);
        }
        if count > 0 {
            self.step_base(&unknown[..count]);
        }
        ids.map(|id| self.life.levels[0].entries[id as usize].future)
    }

    fn step_base(&mut self, ids: &[Id]) {
        for &id in ids {
            for leaf in self.life.quarters(BASE_LEVEL, id) {
                let rows = &self.life.leaves.entries[leaf as usize].0;
                prefetch(&rows[0]);
                prefetch(&rows[4]);
            }
        }
        let mut last: (Id, Leaf, u64) = (EMPTY, Leaf::zeroed(), 0);
        for &id in ids {
            let leaf = self.step_leaves(self.life.quarters(BASE_LEVEL, id), 1 << (BASE_LEVEL - 2));
            let hash = self.life.leaves.announce(&leaf);
            self.life.levels[0].entries[last.0 as usize].future =
                self.life.leaves.id_by_hash(&last.1, last.2);
            last = (id, leaf, hash);
        }
        self.life.levels[0].entries[last.0 as usize].future =
            self.life.leaves.id_by_hash(&last.1, last.2);
    }

    /// The middle half of the node with these quarters, as it is now.
    fn middle(&mut self, level: u32, quarters: Quarters) -> Id {
        if quarters == [EMPTY; 4] {
            EMPTY
        } else if level == BASE_LEVEL {
            let leaf = self.step_leaves(quarters, 0);
            self.life.leaves.id(&leaf)
        } else {
            let inner = std::array::from_fn(|q| self.life.quarters(level - 1, quarters[q])[3 - q]);
            self.life.table(level - 1).id(&Node::new(inner))
        }
    }

    #[inline(always)]
    fn step_leaves(&self, quarters: Quarters, generations: u64) -> Leaf {
        let leaves = quarters.map(|id| &self.life.leaves.entries[id as usize]);
        let stride = Stride {
            generations: generations as u8,
            from_odd: self.from_odd,
        };
        self.life.kernel.step_leaves(leaves, stride)
    }

    #[inline(always)]
    fn check(&mut self) -> Result<(), Interrupt> {
        self.until_check -= 1;
        if self.until_check > 0 {
            return Ok(());
        }
        self.until_check = FUTURES_PER_CHECK;
        match (self.life.is_full(self.run.memory), self.run.is_late()) {
            (true, _) => Err(Interrupt::Full),
            (_, true) => Err(Interrupt::Late),
            _ => Ok(()),
        }
    }
}
