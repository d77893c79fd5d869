//! What an engine is told when it runs, and how it says that it had to stop.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Clock, Sharing};
use crate::address_space;

/// More threads than cores are started only up to this number, for each costs memory.
const MOST_THREADS: usize = 64;

/// Under `ulimit -v`, for the 64 MiB that the allocator sets aside, and for the thread's work.
const SPACE_PER_THREAD: u64 = 256 << 20;

/// One slice of a run. The engine adds to `generation` as it completes steps, and returns at
/// `target` or soon after `deadline`.
pub(crate) struct Run<'a> {
    pub(crate) generation: u64,
    pub(crate) target: u64,
    /// The generations that are expected to come with no edit, here and after `target`.
    pub(crate) ahead: u64,
    pub(crate) clock: Clock,
    /// A reading of `clock`.
    pub(crate) deadline: Duration,
    /// The bytes that the engine may hold.
    pub(crate) memory: usize,
    pub(crate) threads: &'a Threads,
    pub(crate) sharing: &'a mut Sharing,
    /// The processor time of a thread that led the work while the caller's waited.
    pub(crate) delegated: Duration,
}

impl Run<'_> {
    /// Does `work`, which says how much it did. It gets the threads if it `is_large` and they pay.
    pub(super) fn share<T>(
        &mut self,
        is_large: bool,
        work: impl FnOnce(Option<&ThreadPool>, &mut Self) -> (T, usize),
    ) -> T {
        let Some(pool) = is_large.then(|| self.threads.pool()).flatten() else {
            return work(None, self).0;
        };
        let started = self.clock.now();
        let (outcome, amount) = work(self.sharing.uses_threads().then_some(pool), self);
        self.sharing.note(amount as u64, self.clock.since(started));
        outcome
    }

    pub(super) fn remaining(&self) -> u64 {
        self.target - self.generation
    }

    pub(super) fn is_late(&self) -> bool {
        self.clock.now() >= self.deadline
    }
}

/// Why a step was not taken. The cells are as they were before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OffPlane,
    OutOfMemory,
    Cancelled,
}

/// Threads that start only once there is work enough for them.
#[derive(Clone, Default)]
pub(crate) struct Threads {
    /// 0 for one on each core.
    count: usize,
    pool: Arc<OnceLock<Option<Pool>>>,
}

/// A fork copies a pool without its threads. So only the process that started them may wait for
/// them, or tell them to end.
struct Pool {
    threads: Option<ThreadPool>,
    process: u32,
}

impl Pool {
    fn start(count: usize) -> Option<Self> {
        Some(Self {
            threads: Some(ThreadPoolBuilder::new().num_threads(count).build().ok()?),
            process: std::process::id(),
        })
    }

    fn threads(&self) -> Option<&ThreadPool> {
        (self.threads.as_ref()).filter(|_| self.process == std::process::id())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.threads().is_none() {
            std::mem::forget(self.threads.take());
        }
    }
}

impl Threads {
    pub(crate) fn new(count: usize) -> Self {
        Self {
            count,
            ..Self::default()
        }
    }

    /// `None` if the work is to stay on the calling thread.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let count = if self.count == 0 {
                cores
            } else {
                self.count.min(MOST_THREADS.max(cores))
            };
            let count = address_space::free()
                .map_or(count, |free| count.min((free / SPACE_PER_THREAD) as usize));
            (count > 1).then(|| Pool::start(count))?
        };
        self.pool.get_or_init(start).as_ref()?.threads()
    }
}
