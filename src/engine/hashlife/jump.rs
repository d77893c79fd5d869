//! What the threads of a jump share: the tables, and when to pause or stop.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use rayon::ThreadPool;

use super::future::{Worker, Workspace};
use super::store::Store;
use crate::engine::kernel::Kernel;
use crate::quadtree::Id;
use crate::support::clock::Clock;

/// Why a jump was dropped.
#[derive(Clone, Copy)]
pub(super) enum Interrupt {
    Late,
    Full,
    OffPlane,
}

/// What a jump is to do, and within which limits.
pub(super) struct Orders {
    pub(super) level: u32,
    pub(super) root: Id,
    pub(super) generations: u64,
    pub(super) from_odd: bool,
    pub(super) memory: usize,
    /// Whether to mark the futures that are asked for.
    pub(super) marking: bool,
    pub(super) clock: Clock,
    pub(super) deadline: Duration,
}

/// Every thread holds this while it works, and lets go only so that a table can grow.
pub(super) type Access<'a, 'b> = RwLockReadGuard<'a, &'b mut Store>;

pub(super) struct Jump<'a> {
    pub(super) orders: Orders,
    pub(super) kernel: &'a Kernel,
    pub(super) threads: usize,
    pub(super) interrupt: OnceLock<Interrupt>,
    store: RwLock<&'a mut Store>,
    /// How many threads want a table to grow.
    growers: AtomicUsize,
}

/// A workspace for each thread, kept from one jump to the next.
#[derive(Default)]
pub(super) struct Workspaces(Vec<Workspace>);

/// A stock of ids must not be copied, and the rest is scratch.
impl Clone for Workspaces {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Workspaces {
    /// A table has been swept, so its ids in the stocks are no longer free.
    pub(super) fn void_stocks(&mut self) {
        self.0
            .iter_mut()
            .for_each(|workspace| workspace.stocks.clear());
    }
}

impl<'a> Jump<'a> {
    /// The future that `orders` ask for. The calling thread works too.
    pub(super) fn run(
        orders: Orders,
        kernel: &'a Kernel,
        store: &'a mut Store,
        Workspaces(workspaces): &mut Workspaces,
        pool: Option<&ThreadPool>,
    ) -> Result<Id, Interrupt> {
        let threads = pool.map_or(1, ThreadPool::current_num_threads);
        workspaces.resize_with(threads.max(workspaces.len()), Workspace::default);
        let jump = &Self {
            orders,
            kernel,
            threads,
            interrupt: OnceLock::new(),
            store: RwLock::new(store),
            growers: AtomicUsize::new(0),
        };
        let (own, others) = workspaces[..threads].split_at_mut(1);
        let mut work = || Worker::run(jump, 0, &mut own[0]);
        let Some(pool) = pool else {
            return work();
        };
        pool.in_place_scope(|scope| {
            for (workspace, number) in others.iter_mut().zip(1..) {
                scope.spawn(move |_| _ = Worker::run(jump, number, workspace));
            }
            work()
        })
    }

    pub(super) fn is_pausing(&self) -> bool {
        self.growers.load(Relaxed) > 0
    }

    /// Waits until no table is about to grow.
    pub(super) fn access(&self) -> Access<'_, 'a> {
        while self.is_pausing() {
            std::thread::yield_now();
        }
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The caller has given up its access, and the others do at the end of their batches.
    pub(super) fn grow(&self, level: u32) {
        self.growers.fetch_add(1, Relaxed);
        let mut store = self.store.write().unwrap_or_else(PoisonError::into_inner);
        self.growers.fetch_sub(1, Relaxed);
        store.grow(level);
    }
}
