//! What the threads of a jump share: the tables, and when to pause or stop.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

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
pub(super) struct JumpRequest {
    pub(super) level: u32,
    pub(super) root: Id,
    pub(super) generations: u64,
    pub(super) from_odd: bool,
    pub(super) memory: usize,
    /// Whether to mark each future that is used, so that the next garbage collection keeps it.
    pub(super) marking: bool,
    pub(super) clock: Clock,
    pub(super) deadline: Duration,
}

/// Every thread holds this while it works, and lets go only so that a table can grow.
pub(super) type Access<'a, 'b> = RwLockReadGuard<'a, &'b mut Store>;

pub(super) struct Jump<'a> {
    pub(super) request: JumpRequest,
    pub(super) kernel: &'a Kernel,
    pub(super) threads: usize,
    pub(super) interrupt: OnceLock<Interrupt>,
    store: RwLock<&'a mut Store>,
    /// How many threads want a table to grow.
    growers: AtomicUsize,
}

impl<'a> Jump<'a> {
    pub(super) fn new(
        request: JumpRequest,
        kernel: &'a Kernel,
        store: &'a mut Store,
        threads: usize,
    ) -> Self {
        Self {
            request,
            kernel,
            threads,
            interrupt: OnceLock::new(),
            store: RwLock::new(store),
            growers: AtomicUsize::new(0),
        }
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

    /// Grows the table of `level`. The caller must have released its access; the other threads release theirs when they
    /// finish their batches.
    pub(super) fn grow(&self, level: u32) {
        self.growers.fetch_add(1, Relaxed);
        let mut store = self.store.write().unwrap_or_else(PoisonError::into_inner);
        self.growers.fetch_sub(1, Relaxed);
        store.grow(level);
    }
}
