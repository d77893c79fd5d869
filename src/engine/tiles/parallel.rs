//! Visiting the tiles of one sweep, on one thread or on several.
//!
//! Each thread has a *queue* of awake tiles, much the same from sweep to sweep, so they stay in its
//! cache. It takes ever smaller *batches* from one end, and then steals work from the far ends of the
//! other queues. That evens out dense tiles, slow cores and threads that start late.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::tile_set::TileSet;
use super::{Phase, TileId, Tiles, VOID, border};
use crate::engine::kernel::{Changes, Clip, Kernel, Memo, Squares, Stride, TILE_RIM, Tile, Visits};
use crate::engine::run::Stop;
use crate::geometry::Point;
use crate::rule::grid::Grid;

/// The least work per thread and sweep, in visits under Life. Handing less to another thread costs
/// more than it saves.
const VISITS_PER_THREAD: usize = 192;

/// Waking the threads, and the caller again afterwards, pays only in a run of this many visits.
const VISITS_PER_WAKING: u64 = 1024;

/// A batch is this fraction of what is left in its queue, so the last ones are the smallest.
const BATCHES_PER_QUEUE: usize = 4;

/// The least work in a batch, in visits under Life. It is enough to outweigh the cost of taking a batch from a queue.
const SMALLEST_BATCH: usize = 24;

/// The tiles of more visits than this do not stay in the cache from one sweep to the next.
const CACHED_VISITS: usize = 400;

/// Under a costly rule each thread has a memo. It has room for this many patches of each tile that is awake, and
/// all memos together take at most this share of the memory.
const MEMO_PATCHES: usize = 256;
const MEMO_SHARE: usize = 32;

/// One thread's private state during sweeps.
#[derive(Clone, Default)]
#[repr(align(128))] // Threads write to neighbouring ones.
pub(super) struct Workspace {
    outbox: Outbox,
    memo: Memo,
}

/// The tiles that one thread has woken for the next sweep.
#[derive(Clone, Default)]
struct Outbox {
    awake: TileSet,
    /// Readers that must wake but do not exist yet, each given as a tile and the side that it lies on.
    missing: Vec<(TileId, usize)>,
}

impl Outbox {
    /// Wakes those of a tile's `neighbours` that its changes have `reached`.
    #[inline(always)]
    fn post(&mut self, neighbours: [TileId; 4], reached: u8) {
        self.awake.insert_some(neighbours, reached);
        if self.awake.contains(VOID) {
            self.awake.remove(VOID);
            let sides = (1..4).filter(|&side| reached >> side & 1 == 1 && neighbours[side] == VOID);
            self.missing.extend(sides.map(|side| (neighbours[0], side)));
        }
    }
}

impl Tiles {
    /// Whether other threads should be woken for a run of `generations`.
    pub(super) fn is_worth_sharing(&self, generations: u64) -> bool {
        let sweeps = generations.div_ceil(TILE_RIM as u64);
        let visits = sweeps.saturating_mul((self.activity() * self.kernel.cost()) as u64);
        self.useful_threads() > 1 && visits >= VISITS_PER_WAKING
    }

    fn useful_threads(&self) -> usize {
        self.activity() * self.kernel.cost() / VISITS_PER_THREAD
    }

    /// Steps the tiles in `visited`, turns to the other phase, and wakes the readers of all changes.
    pub(super) fn visit_awake(
        &mut self,
        stride: Stride,
        is_same_stride: bool,
        memory: usize,
        threads: usize,
    ) -> Result<(), Stop> {
        let threads = self.useful_threads().clamp(1, threads);
        self.visit_in_batches(stride, is_same_stride, threads, memory);
        self.phase = 1 - self.phase;

        // The first thread's list collects those of the others, and keeps its allocation for the next sweep.
        let mut missing = std::mem::take(&mut self.workspaces[0].outbox.missing);
        for Workspace { outbox, .. } in &mut self.workspaces[..threads] {
            outbox.awake.move_into(&mut self.phases[self.phase].awake);
            missing.append(&mut outbox.missing);
        }
        // Sort, so that new tiles get the same ids whichever thread asked for them.
        missing.sort_unstable();
        let outcome =
            (missing.drain(..)).try_for_each(|(id, side)| self.wake_reader(id, side, memory));
        self.workspaces[0].outbox.missing = missing;
        outcome
    }

    fn visit_in_batches(
        &mut self,
        stride: Stride,
        is_same_stride: bool,
        threads: usize,
        memory: usize,
    ) {
        (self.workspaces).resize_with(threads.max(self.workspaces.len()), Workspace::default);
        for Workspace { outbox, memo } in &mut self.workspaces[..threads] {
            outbox.awake.grow(self.places.len());
            if self.kernel.prefers_patches() {
                let affordable = memory / MEMO_SHARE / Memo::BYTES_PER_ENTRY;
                // Limit the memo by the visits so far, since a short run has no time to fill a large memo.
                let wanted = (MEMO_PATCHES * self.visited.len()).min(self.visits);
                memo.reserve(affordable.min(wanted) / threads);
            }
        }
        let (from, to) = match &mut self.phases {
            [from, to] if self.phase == 0 => (from, to),
            [to, from] => (from, to),
        };
        let sweep = Sweep {
            kernel: &self.kernel,
            grid: self.grid.as_ref(),
            places: &self.places,
            from,
            south_east: self.phase == 0,
            stride,
            is_same_stride,
            is_cached: self.visited.len() <= CACHED_VISITS,
        };
        let all = TileBatch {
            ids: &self.visited,
            tiles: &mut to.tiles,
            changes: &mut to.changes,
            first: 0,
        };
        match &mut self.workspaces[..threads] {
            [workspace] => sweep.visit(all, workspace),
            workspaces => sweep.visit_in_parallel(all, workspaces),
        }
    }
}

/// Tiles to visit. Their ids are in order, so each batch writes to its own part of the arena.
#[derive(Default)]
struct TileBatch<'a> {
    ids: &'a [TileId],
    /// `tiles` and `changes` both start at the tile whose id is `first`.
    tiles: &'a mut [Tile],
    changes: &'a mut [Squares],
    first: TileId,
}

impl TileBatch<'_> {
    /// Splits off the first or the last `count` visits, or all if there are no more.
    fn take(&mut self, count: usize, from_start: bool) -> Self {
        let all = std::mem::take(self);
        if count >= all.ids.len() {
            return all;
        }
        let (low_ids, high_ids) = all.ids.split_at(if from_start {
            count
        } else {
            all.ids.len() - count
        });
        let middle = (high_ids[0] - all.first) as usize;
        let (low_tiles, high_tiles) = all.tiles.split_at_mut(middle);
        let (low_changes, high_changes) = all.changes.split_at_mut(middle);
        let low = Self {
            ids: low_ids,
            tiles: low_tiles,
            changes: low_changes,
            first: all.first,
        };
        let high = Self {
            ids: high_ids,
            tiles: high_tiles,
            changes: high_changes,
            first: high_ids[0],
        };
        let (taken, left) = if from_start { (low, high) } else { (high, low) };
        *self = left;
        taken
    }
}

/// What is left of one thread's part of a sweep.
#[repr(align(128))] // Threads lock neighbouring queues.
struct WorkQueue<'a>(Mutex<TileBatch<'a>>);

impl<'a> WorkQueue<'a> {
    fn next_batch(&self, smallest: usize, from_start: bool) -> Option<TileBatch<'a>> {
        let mut left = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = smallest.max(left.ids.len() / BATCHES_PER_QUEUE);
        (!left.ids.is_empty()).then(|| left.take(count, from_start))
    }
}

/// What all batches of a sweep read.
struct Sweep<'a> {
    kernel: &'a Kernel,
    grid: Option<&'a Grid>,
    places: &'a [Point],
    from: &'a Phase,
    south_east: bool,
    stride: Stride,
    is_same_stride: bool,
    is_cached: bool,
}

impl Sweep<'_> {
    /// Visits the tiles of `all`, with one thread for each workspace.
    fn visit_in_parallel(&self, mut all: TileBatch, workspaces: &mut [Workspace]) {
        let threads = workspaces.len();
        let length = all.ids.len().div_ceil(threads);
        let queues: Vec<WorkQueue> = (0..threads)
            .map(|_| WorkQueue(Mutex::new(all.take(length, true))))
            .collect();
        let smallest = SMALLEST_BATCH.div_ceil(self.kernel.cost());
        let jobs = workspaces.par_iter_mut().with_max_len(1).enumerate();
        jobs.for_each(|(job, workspace)| {
            // Rayon gives jobs to threads in any order. If all threads take part, pick the queue by
            // thread, so that its tiles are still in that thread's cache.
            let home = rayon::current_thread_index()
                .filter(|_| threads == rayon::current_num_threads())
                .unwrap_or(job);
            for away in 0..threads {
                // Sweeps go forwards and backwards in turn. A queue's owner follows that direction,
                // and other threads take from the opposite end.
                let from_start = self.south_east == (away == 0);
                while let Some(batch) =
                    queues[(home + away) % threads].next_batch(smallest, from_start)
                {
                    self.visit(batch, workspace);
                }
            }
        });
    }

    fn visit(&self, batch: TileBatch, workspace: &mut Workspace) {
        let TileBatch {
            ids,
            tiles,
            changes,
            first,
        } = batch;
        let Workspace { outbox, memo } = workspace;
        let mut step = |ids: &[TileId], clip: Option<&Clip>| {
            let Self {
                from,
                south_east,
                stride,
                ..
            } = *self;
            let (neighbours, from, to) = (&from.neighbours, &from.tiles, &mut *tiles);
            let visits = Visits {
                ids,
                neighbours,
                south_east,
                from,
                to,
                first,
                stride,
                clip,
                is_cached: self.is_cached,
            };
            if self.kernel.prefers_patches() {
                let changes = Changes {
                    from: &self.from.changes,
                    to: changes,
                    is_same_stride: self.is_same_stride,
                    memo,
                };
                return (self.kernel).step_patches(visits, changes, |visit, reached| {
                    outbox.post(visit, reached)
                });
            }
            self.kernel.step_tiles(
                visits,
                #[inline(always)]
                |visit, reached| outbox.post(visit, reached),
            );
        };
        let Some(grid) = self.grid else {
            return step(ids, None);
        };
        let mut inner: Vec<TileId> = Vec::with_capacity(ids.len());
        for &id in ids {
            match border::clip(grid, self.places[id as usize], self.south_east.into()) {
                Some(clip) => step(&[id], Some(&clip)),
                None => inner.push(id),
            }
        }
        step(&inner, None);
    }
}
