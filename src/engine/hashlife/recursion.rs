//! The recursion at the heart of HashLife, as one thread runs it.
//!
//! A node's future takes ten look-ups, most of which wait for the one before and miss the cache. So
//! the recursion takes a whole batch of nodes through each stage together, and their misses overlap.
//! It allocates nothing: each call cuts its lists from a `stack` of ids, and passes the rest down.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use bytemuck::Zeroable;

use super::jump::{Access, Interrupt, Jump};
use super::store::{SHORT, Store, short_key};
use super::table::{
    CLAIMED, IN_FLIGHT, JOINED, Node, ReservedIds, SharedTable, UNKNOWN, WANTED, is_known,
};
use super::{BASE_LEVEL, LEAF_LEVEL};
use crate::engine::kernel::{Leaf, Stride};
use crate::quadtree::{EMPTY, Id, Quarters};
use crate::rule::table::Neighbourhood;

/// The most nodes in a batch. What a larger one touches would not stay in the cache.
const BATCH: usize = 128;

/// The stack space that each level needs: for a batch, its futures, its nines, and the list of unknown nines.
const STACK_PER_LEVEL: usize = (1 + 1 + 9 + 9) * BATCH;

/// How many futures are worked out between two checks of the clock and the memory.
const FUTURES_PER_CHECK: usize = 256;

/// A resumed jump first retraces its way to where it was interrupted. It then runs at least this many times as long as
/// the retracing took, so that it makes progress.
const WORK_PER_RETURN: u32 = 24;

/// One thread's scratch space and reserved ids.
#[derive(Default)]
pub(super) struct Workspace {
    stack: Vec<Id>,
    /// The nodes and the leaves whose ids are about to be looked up.
    keys: Vec<Quarters>,
    leaves: Vec<Leaf>,
    /// This thread's reserved ids for each table, indexed by level.
    pub(super) reserved_ids: Vec<ReservedIds>,
}

pub(super) struct JumpWorker<'a, 'b> {
    jump: &'a Jump<'b>,
    number: usize,
    /// `None` only while a table grows.
    access: Option<Access<'a, 'b>>,
    keys: &'a mut Vec<Quarters>,
    leaves: &'a mut Vec<Leaf>,
    reserved_ids: &'a mut [ReservedIds],
    hashes: [u64; IN_FLIGHT],
    deadline: Duration,
    /// When this worker started or resumed the jump. `None` once it has done new work.
    started: Option<Duration>,
    unchecked: usize,
}

/// The futures that are asked for: those of nodes at `level`, after `generations`.
#[derive(Clone, Copy)]
struct Goal {
    level: u32,
    generations: u64,
}

impl Goal {
    /// The table that holds these futures.
    #[inline(always)]
    fn table(self) -> u32 {
        let is_short = self.generations < 1 << (self.level - 2);
        if is_short { SHORT } else { self.level }
    }

    #[inline(always)]
    fn below(self, generations: u64) -> Self {
        Self {
            level: self.level - 1,
            generations,
        }
    }
}

#[inline(always)]
fn store<'a>(access: &'a Option<Access>) -> &'a Store {
    access.as_ref().expect("a working thread has access")
}

/// The first `len` elements of `list`, which grows if need be, for use as scratch space.
#[inline(always)]
fn scratch<T: Zeroable + Clone>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if list.len() < len {
        list.resize(len, T::zeroed());
    }
    &mut list[..len]
}

impl<'a, 'b> JumpWorker<'a, 'b> {
    pub(super) fn run(
        jump: &'a Jump<'b>,
        number: usize,
        workspace: &'a mut Workspace,
    ) -> Result<Id, Interrupt> {
        let (request, levels) = (&jump.request, jump.request.level as usize + 1);
        let stack = (levels - BASE_LEVEL as usize) * STACK_PER_LEVEL;
        if workspace.stack.len() < stack {
            workspace.stack = vec![0; stack];
        }
        let tables = levels.max(workspace.reserved_ids.len());
        workspace
            .reserved_ids
            .resize_with(tables, ReservedIds::default);
        let mut worker = Self {
            jump,
            number,
            access: Some(jump.access()),
            keys: &mut workspace.keys,
            leaves: &mut workspace.leaves,
            reserved_ids: &mut workspace.reserved_ids,
            hashes: [0; IN_FLIGHT],
            deadline: request.deadline,
            started: Some(request.clock.now()),
            unchecked: FUTURES_PER_CHECK,
        };
        let (mut root, stack) = ([request.root], &mut workspace.stack);
        let goal = Goal {
            level: request.level,
            generations: request.generations,
        };
        worker.advance(goal, &mut root, true, stack)?;
        Ok(root[0])
    }

    #[inline(always)]
    fn nodes(&self, level: u32) -> SharedTable<'_, Node> {
        store(&self.access).nodes(level).shared()
    }

    /// Replaces each node in `ids` with its middle half, `goal.generations` later (at most a quarter of its side).
    /// `contended` says that other threads want the same futures.
    #[inline(always)]
    fn advance(
        &mut self,
        goal: Goal,
        ids: &mut [Id],
        contended: bool,
        stack: &mut [Id],
    ) -> Result<(), Interrupt> {
        let table = goal.table();
        if table == SHORT {
            for (key, &id) in scratch(self.keys, ids.len()).iter_mut().zip(&*ids) {
                *key = short_key(id, goal.level, goal.generations, self.jump.request.from_odd);
            }
            self.look_up(SHORT, ids);
        }
        if self.jump.request.marking {
            self.mark(table, ids);
        }

        // Whether a future is known is hard to predict, so these loops do not branch on it.
        let (nodes, mut count) = (self.nodes(table), 0);
        for (id, index) in ids.iter_mut().zip(0..) {
            stack[count] = index;
            count += usize::from(!recall(nodes, id));
        }
        while count > 0 {
            let (waiting, stack) = stack.split_at_mut(count);
            self.work_through(goal, ids, waiting, contended, stack)?;
            let nodes = self.nodes(table);
            count = 0;
            for at in 0..waiting.len() {
                waiting[count] = waiting[at];
                count += usize::from(!recall(nodes, &mut ids[waiting[at] as usize]));
            }
        }
        Ok(())
    }

    /// Claims and works out, batch by batch, the futures of the `ids` whose indices are in `waiting`. If other threads
    /// have claimed them all, this thread joins in on their work.
    #[inline(always)]
    fn work_through(
        &mut self,
        goal: Goal,
        ids: &[Id],
        waiting: &mut [u32],
        contended: bool,
        stack: &mut [Id],
    ) -> Result<(), Interrupt> {
        let (table, mut batch_size) = (goal.table(), BATCH.min(waiting.len()));
        let (batch, stack) = stack.split_at_mut(batch_size);
        if contended && self.jump.threads > 1 {
            // Each thread starts at a different place, since neighbouring nodes need the same futures.
            waiting.rotate_left(waiting.len() * self.number / self.jump.threads);
            batch_size = batch_size.min(waiting.len().div_ceil(self.jump.threads));
        }
        let mut unseen = waiting.iter().map(|&index| ids[index as usize]);
        let mut has_claimed = false;
        while unseen.len() > 0 {
            let (nodes, mut count) = (self.nodes(table), 0);
            while let Some(id) = (count < batch_size).then(|| unseen.next()).flatten() {
                // The load and the store are not one atomic step. So two threads may both claim a node, or one may
                // overwrite a future that the other has just stored. Either only repeats work.
                let future = nodes.future(id).load(Acquire);
                let claim = select_unpredictable(future == UNKNOWN, CLAIMED, future);
                nodes.future(id).store(claim, Release);
                batch[count] = id;
                count += usize::from(future == UNKNOWN);
            }
            if count > 0 {
                self.work_out_and_store(goal, &batch[..count], stack)?;
                has_claimed = true;
            }
        }
        if has_claimed {
            return Ok(());
        }

        let (nodes, mut count) = (self.nodes(table), 0);
        for id in waiting.iter().map(|&index| ids[index as usize]) {
            let future = nodes.future(id).load(Relaxed);
            if !is_known(future) && count < batch.len() && !batch[..count].contains(&id) {
                _ = nodes
                    .future(id)
                    .compare_exchange(future, JOINED, Relaxed, Relaxed);
                batch[count] = id;
                count += 1;
            }
        }
        self.work_out_and_store(goal, &batch[..count], stack)
    }

    /// Works out the futures of `batch`, whose ids are those of the goal's table, and stores them. If
    /// it is interrupted, it gives up the claims.
    #[inline(never)]
    fn work_out_and_store(
        &mut self,
        goal: Goal,
        batch: &[Id],
        stack: &mut [Id],
    ) -> Result<(), Interrupt> {
        let (futures, stack) = stack.split_at_mut(batch.len());
        futures.copy_from_slice(batch);
        if goal.table() == SHORT {
            let short = self.nodes(SHORT);
            futures.iter_mut().for_each(|id| *id = short.key(*id)[0]);
        }
        let outcome = self.work_out(goal, batch, futures, stack);
        let nodes = self.nodes(goal.table());
        if outcome.is_err() {
            for future in batch.iter().map(|&id| nodes.future(id)) {
                let give_up = |future: Id| (!is_known(future)).then_some(UNKNOWN);
                _ = future.fetch_update(Relaxed, Relaxed, give_up);
            }
            return outcome;
        }
        let mark = if self.jump.request.marking { WANTED } else { 0 };
        for (&id, &future) in batch.iter().zip(&*futures) {
            nodes.future(id).store(future | mark, Release);
        }
        self.check(batch.len())
    }

    /// Replaces the nodes of `batch`, which `ids` holds, with their futures: the nine, then the four.
    #[inline(always)]
    fn work_out(
        &mut self,
        goal: Goal,
        batch: &[Id],
        ids: &mut [Id],
        stack: &mut [Id],
    ) -> Result<(), Interrupt> {
        let Goal { level, generations } = goal;
        let (count, store) = (ids.len(), store(&self.access));
        let wholes = store.nodes(level).shared();
        if level == BASE_LEVEL {
            for (key, &id) in scratch(self.keys, count).iter_mut().zip(&*ids) {
                *key = *wholes.key(id);
            }
            self.step_leaves(ids, generations);
            return Ok(());
        }
        let (lower, halfway): (u32, u64) = (level - 1, 1 << (level - 3));
        let quarters = store.nodes(lower).shared();
        let parts = |id: Id| {
            let &[nw, ne, sw, se] = wholes.key(id);
            [
                *quarters.key(nw),
                *quarters.key(ne),
                *quarters.key(sw),
                *quarters.key(se),
            ]
        };
        let (nines, stack) = stack.split_at_mut(9 * count);

        let rest = if generations > halfway {
            let keys = scratch(self.keys, 5 * count).as_chunks_mut().0;
            for (keys, &id) in keys.iter_mut().zip(&*ids) {
                *keys = between(parts(id));
            }
            let betweens = &mut stack[..5 * count];
            self.look_up(lower, betweens);
            let (wholes, betweens) = (self.nodes(level), betweens.as_chunks().0);
            for ((all, &id), &between) in
                nines.as_chunks_mut().0.iter_mut().zip(&*ids).zip(betweens)
            {
                *all = nine(*wholes.key(id), between);
            }
            let contended = self.is_contended(goal, batch);
            self.advance(goal.below(halfway), nines, contended, stack)?;
            generations - halfway
        } else {
            let keys = scratch(self.keys, 9 * count).as_chunks_mut().0;
            for (keys, &id) in keys.iter_mut().zip(&*ids) {
                *keys = nine(parts(id), between(parts(id)));
            }
            self.middles(lower, nines);
            generations
        };

        let keys = scratch(self.keys, 4 * count).as_chunks_mut().0;
        for (keys, nine) in keys.iter_mut().zip(nines.as_chunks().0) {
            *keys = four(nine);
        }
        let fours = &mut nines[..4 * count];
        self.look_up(lower, fours);
        let contended = self.is_contended(goal, batch);
        self.advance(goal.below(rest), fours, contended, stack)?;
        self.keys[..count].copy_from_slice(fours.as_chunks().0);
        self.look_up(lower, ids);
        Ok(())
    }

    /// The middle halves, as they are now, of the nodes whose quarters are in `keys`.
    fn middles(&mut self, level: u32, ids: &mut [Id]) {
        if level == BASE_LEVEL {
            return self.step_leaves(ids, 0);
        }
        let quarters = store(&self.access).nodes(level - 1).shared();
        for key in &mut self.keys[..ids.len()] {
            *key = std::array::from_fn(|q| quarters.key(key[q])[3 - q]);
        }
        self.look_up(level - 1, ids);
    }

    /// The ids of the nodes whose quarters are in `keys`.
    #[inline(never)]
    #[allow(unsafe_code)]
    fn look_up(&mut self, level: u32, ids: &mut [Id]) {
        loop {
            let nodes = store(&self.access).nodes(level).shared();
            let (keys, reserved) = (
                &self.keys[..ids.len()],
                &mut self.reserved_ids[level as usize],
            );
            // SAFETY: the jump has the store to itself, and its threads read only ids that came from the tables. Each
            // thread has reserved ids for each table, and a collection drops them all when it truncates the tables.
            match unsafe { nodes.ids(keys, ids, &mut self.hashes, reserved) } {
                Ok(()) => return,
                Err(_) => self.pause(Some(level)),
            }
        }
    }

    /// The futures of the nodes whose leaves are in `keys`.
    #[inline(never)]
    fn step_leaves(&mut self, ids: &mut [Id], generations: u64) {
        if let Some(reach) = store(&self.access).walls_reach {
            return self.step_stacks(ids, generations as u8, reach);
        }
        let (leaves, wholes) = (store(&self.access).leaves.shared(), &self.keys[..ids.len()]);
        let stride = Stride {
            generations: generations as u8,
            from_odd: self.jump.request.from_odd,
        };
        let prefetch = |whole: &Quarters| whole.iter().for_each(|&id| leaves.prefetch(id));
        wholes.iter().take(2).for_each(prefetch);
        for (index, stepped) in scratch(self.leaves, ids.len()).iter_mut().enumerate() {
            wholes.get(index + 2).inspect(|whole| prefetch(whole));
            let quarters = wholes[index].map(|id| leaves.key(id));
            *stepped = self.jump.kernel.step_leaves(quarters, stride);
        }
        self.look_up_leaves(ids);
    }

    /// Like `step_leaves`, for leaves that are stacks of LifeHistory planes.
    #[inline(never)]
    fn step_stacks(&mut self, ids: &mut [Id], generations: u8, walls_reach: Neighbourhood) {
        let (store, count) = (store(&self.access), ids.len());
        let (stacks, leaves) = (store.nodes(LEAF_LEVEL).shared(), store.leaves.shared());
        let all = scratch(self.leaves, 4 * count).as_chunks_mut().0;
        for (stepped, whole) in all.iter_mut().zip(&self.keys[..count]) {
            let quarters = whole.map(|id| stacks.key(id));
            let planes = std::array::from_fn(|plane| {
                let ids = quarters.map(|stack| stack[plane]);
                (ids != [EMPTY; 4]).then(|| ids.map(|id| leaves.key(id)))
            });
            *stepped = (self.jump.kernel).step_planes(planes, generations, walls_reach);
        }
        let mut keys = std::mem::take(self.keys);
        self.look_up_leaves(keys[..count].as_flattened_mut());
        *self.keys = keys;
        self.look_up(LEAF_LEVEL, ids);
    }

    /// Fills `ids` with the ids of the leaves in `self.leaves`, adding any new ones to the table.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn look_up_leaves(&mut self, ids: &mut [Id]) {
        loop {
            let (leaves, table) = (
                store(&self.access).leaves.shared(),
                store(&self.access).leaf_table,
            );
            let reserved = &mut self.reserved_ids[table as usize];
            // SAFETY: as in `look_up`.
            match unsafe { leaves.ids(&self.leaves[..ids.len()], ids, &mut self.hashes, reserved) }
            {
                Ok(()) => return,
                Err(_) => self.pause(Some(table)),
            }
        }
    }

    /// Whether another thread is working on this batch too.
    #[inline(always)]
    fn is_contended(&self, goal: Goal, batch: &[Id]) -> bool {
        let nodes = self.nodes(goal.table());
        let is_joined = |&id: &Id| nodes.future(id).load(Relaxed) == JOINED;
        self.jump.threads > 1 && batch.iter().any(is_joined)
    }

    /// Marks the known futures of `ids`, so that the next collection keeps them.
    #[inline(never)]
    fn mark(&self, table: u32, ids: &[Id]) {
        let nodes = self.nodes(table);
        for &id in ids {
            let future = nodes.future(id).load(Acquire);
            if is_known(future) && future & WANTED == 0 {
                nodes.future(id).store(future | WANTED, Release);
            }
        }
    }

    /// Lets go of the tables, to grow the one at `level` or to let another thread grow one.
    #[cold]
    fn pause(&mut self, level: Option<u32>) {
        self.access = None;
        level.inspect(|&level| self.jump.grow(level));
        self.access = Some(self.jump.access());
    }

    /// Counts `done` new futures, lets a table grow if one must, and fails if the jump is interrupted.
    #[inline(always)]
    fn check(&mut self, done: usize) -> Result<(), Interrupt> {
        if self.jump.is_pausing() {
            self.pause(None);
        }
        self.unchecked += done;
        if self.unchecked >= FUTURES_PER_CHECK {
            self.unchecked = 0;
            self.check_limits();
        }
        self.jump.interrupt.get().copied().map_or(Ok(()), Err)
    }

    #[cold]
    fn check_limits(&mut self) {
        let now = self.jump.request.clock.now();
        if let Some(started) = self.started.take() {
            let earliest = now + (now - started) * WORK_PER_RETURN;
            self.deadline = self.deadline.max(earliest);
        }
        if store(&self.access).is_full(self.jump.request.memory) {
            _ = self.jump.interrupt.set(Interrupt::Full);
        } else if now >= self.deadline {
            _ = self.jump.interrupt.set(Interrupt::Late);
        }
    }
}

/// Replaces the node with its future, if that is known.
#[inline(always)]
fn recall(nodes: SharedTable<Node>, id: &mut Id) -> bool {
    let future = nodes.future(*id).load(Acquire);
    *id = select_unpredictable(is_known(future), future & !WANTED, *id);
    is_known(future)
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

/// The four overlapping squares of two by two among the nine.
#[inline(always)]
fn four(&[nw, n, ne, w, c, e, sw, s, se]: &[Id; 9]) -> [Quarters; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}
