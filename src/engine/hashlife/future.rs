//! The recursion at the heart of HashLife.
//!
//! A node's future takes ten look-ups, most of which wait for the one before and miss the cache. So
//! the recursion takes a whole batch of nodes through each stage together, and their misses overlap.

use std::time::Duration;

use super::table::{Node, UNKNOWN};
use super::{BASE_LEVEL, HashLife};
use crate::engine::Clock;
use crate::engine::kernel::{Leaf, Stride, prefetch};
use crate::quadtree::{EMPTY, Id, Quadtree, Quarters};

/// The most nodes in a batch. What a larger one touches would not stay in the cache.
const BATCH: usize = 128;

/// A future that a batch under way will work out.
const PENDING: Id = UNKNOWN - 1;

/// How many futures are worked out between two looks at the clock and the memory.
const FUTURES_PER_CHECK: usize = 256;

/// A jump runs at least this many times as long as it took to get back to where it was dropped.
const WORK_PER_RETURN: u32 = 24;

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
    memory: usize,
    clock: Clock,
    deadline: Option<Duration>,
    /// When the jump was taken up, until it has done new work.
    started: Option<Duration>,
    unchecked: usize,
}

impl<'a> Jump<'a> {
    pub(super) fn new(
        life: &'a mut HashLife,
        from_odd: bool,
        memory: usize,
        clock: Clock,
        deadline: Option<Duration>,
    ) -> Self {
        let started = Some(clock.now());
        Self {
            life,
            from_odd,
            memory,
            clock,
            deadline,
            started,
            unchecked: FUTURES_PER_CHECK,
        }
    }

    /// Replaces each node with its middle half, up to a quarter of its side in generations later.
    pub(super) fn advance(
        &mut self,
        level: u32,
        ids: &mut [Id],
        generations: u64,
    ) -> Result<(), Interrupt> {
        if generations < 1 << (level - 2) {
            return self.advance_short(level, ids, generations);
        }
        // Whether a future is known is hard to predict, so this loop does not branch on it.
        let nodes = &mut *self.life.table(level).entries;
        let (mut unknown, mut count): (Vec<Id>, usize) = (vec![EMPTY; ids.len()], 0);
        for &id in &*ids {
            let future = &mut nodes[id as usize].future;
            unknown[count] = id;
            count += usize::from(*future == UNKNOWN);
            *future = PENDING.min(*future);
        }

        let mut outcome: Result<(), Interrupt> = Ok(());
        for batch in unknown[..count].chunks(BATCH) {
            let futures = outcome.and_then(|()| self.work_out(level, batch, generations));
            let nodes = &mut *self.life.table(level).entries;
            for (index, &id) in batch.iter().enumerate() {
                nodes[id as usize].future =
                    futures.as_ref().map_or(UNKNOWN, |futures| futures[index]);
            }
            outcome = futures.and_then(|_| self.check(batch.len()));
        }
        let nodes = &*self.life.table(level).entries;
        ids.iter_mut()
            .for_each(|id| *id = nodes[*id as usize].future);
        outcome
    }

    fn advance_short(
        &mut self,
        level: u32,
        ids: &mut [Id],
        generations: u64,
    ) -> Result<(), Interrupt> {
        let from_odd = self.from_odd;
        let key = |id: Id| (level as u8, from_odd, id, generations);
        let is_unknown = |&id: &Id| id != EMPTY && !self.life.short_futures.contains_key(&key(id));
        let mut unknown: Vec<Id> = ids.iter().copied().filter(is_unknown).collect();
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(BATCH) {
            let futures = self.work_out(level, batch, generations)?;
            self.life
                .short_futures
                .extend(batch.iter().map(|&id| key(id)).zip(futures));
            self.check(batch.len())?;
        }
        for id in ids.iter_mut().filter(|id| **id != EMPTY) {
            *id = self.life.short_futures[&key(*id)];
        }
        Ok(())
    }

    /// In each node, nine overlapping ones of half the size go up to half of the way. Their futures
    /// tile the middle of the node, and make four nodes that go the rest.
    fn work_out(
        &mut self,
        level: u32,
        batch: &[Id],
        generations: u64,
    ) -> Result<Vec<Id>, Interrupt> {
        let wholes: Vec<Quarters> = batch
            .iter()
            .map(|&id| self.life.quarters(level, id))
            .collect();
        if level == BASE_LEVEL {
            return Ok(self.step_leaves(&wholes, generations));
        }
        let (lower, halfway): (u32, u64) = (level - 1, 1 << (level - 3));
        let nodes = &*self.life.table(lower).entries;
        let parts = wholes
            .iter()
            .map(|whole| whole.map(|id| nodes[id as usize].quarters));

        let (nines, rest): (Vec<Id>, u64) = if generations > halfway {
            let betweens: Vec<[Quarters; 5]> = parts.map(between).collect();
            let betweens = self
                .life
                .table(lower)
                .ids(betweens.as_flattened(), Node::new);
            let pairs = wholes.iter().zip(betweens.as_chunks().0);
            let mut nines = pairs
                .map(|(&whole, &between)| nine(whole, between))
                .collect::<Vec<_>>()
                .into_flattened();
            self.advance(lower, &mut nines, halfway)?;
            (nines, generations - halfway)
        } else {
            let nines: Vec<[Quarters; 9]> =
                parts.map(|parts| nine(parts, between(parts))).collect();
            (self.middles(lower, nines.as_flattened()), generations)
        };

        let four = |r: &[Id; 9]| [0, 1, 3, 4].map(|i| [r[i], r[i + 1], r[i + 3], r[i + 4]]);
        let fours: Vec<[Quarters; 4]> = nines.as_chunks().0.iter().map(four).collect();
        let mut fours = self.life.table(lower).ids(fours.as_flattened(), Node::new);
        self.advance(lower, &mut fours, rest)?;
        Ok(self.life.table(lower).ids(fours.as_chunks().0, Node::new))
    }

    /// The middle halves of the nodes with these quarters, as they are now.
    fn middles(&mut self, level: u32, wholes: &[Quarters]) -> Vec<Id> {
        if level == BASE_LEVEL {
            return self.step_leaves(wholes, 0);
        }
        let inner = |whole: &Quarters| {
            std::array::from_fn(|q| self.life.quarters(level - 1, whole[q])[3 - q])
        };
        let inners: Vec<Quarters> = wholes.iter().map(inner).collect();
        self.life.table(level - 1).ids(&inners, Node::new)
    }

    /// The futures of the nodes made of these leaves.
    fn step_leaves(&mut self, wholes: &[Quarters], generations: u64) -> Vec<Id> {
        let (leaves, kernel) = (&mut self.life.leaves, &self.life.kernel);
        let stride = Stride {
            generations: generations as u8,
            from_odd: self.from_odd,
        };
        let step = |(index, whole): (usize, &Quarters)| {
            for &id in wholes.get(index + 2).into_iter().flatten() {
                prefetch(&leaves.entries[id as usize]);
            }
            kernel.step_leaves(whole.map(|id| &leaves.entries[id as usize]), stride)
        };
        let stepped: Vec<Leaf> = wholes.iter().enumerate().map(step).collect();
        leaves.ids(&stepped, |leaf| leaf)
    }

    /// `done` futures were just worked out.
    fn check(&mut self, done: usize) -> Result<(), Interrupt> {
        self.unchecked += done;
        if self.unchecked < FUTURES_PER_CHECK {
            return Ok(());
        }
        self.unchecked = 0;
        let now = self.clock.now();
        if let Some(started) = self.started.take() {
            self.deadline = self
                .deadline
                .map(|deadline| deadline.max(now + (now - started) * WORK_PER_RETURN));
        }
        match (
            self.life.is_full(self.memory),
            self.deadline.is_some_and(|deadline| now >= deadline),
        ) {
            (true, _) => Err(Interrupt::Full),
            (_, true) => Err(Interrupt::Late),
            _ => Ok(()),
        }
    }
}

/// The nodes that straddle a node's quarters: north, west, centre, east and south.
#[inline(always)]
fn between([nw, ne, sw, se]: [Quarters; 4]) -> [Quarters; 5] {
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        [nw[3], ne[2], sw[1], se[0]],
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}

/// The quarters and what lies between them, in reading order.
#[inline(always)]
fn nine<T>([nw, ne, sw, se]: [T; 4], [n, w, c, e, s]: [T; 5]) -> [T; 9] {
    [nw, n, ne, w, c, e, sw, s, se]
}
