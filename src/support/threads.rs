//! The pool of threads, and work that all of them share.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::address_space;
use super::poll::{Poll, Progress};
use crate::error::Result;

/// The most threads that are started, unless the machine has more cores. Each thread costs memory.
const MOST_THREADS: usize = 64;

/// The address space that a thread needs under `ulimit -v`: for the 64 MiB that the allocator sets
/// aside, and for the thread's work.
const SPACE_PER_THREAD: u64 = 256 << 20;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A pool of threads that starts only when there is enough work for it.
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
    /// Does `work` for each of `shares`, on all threads if there are several shares.
    pub(crate) fn share_out<Share: Send>(
        &self,
        shares: impl Iterator<Item = Share>,
        work: impl Fn(Share) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut shares = Vec::from_iter(shares).into_iter();
        if shares.len() < 2 {
            return shares.try_for_each(work);
        }
        let shares = Mutex::new(shares);
        let take_all = |_: Poll| std::iter::from_fn(|| lock(&shares).next()).try_for_each(&work);
        self.run_on_each(take_all, &mut |_| ControlFlow::Continue(()))
    }

    pub(crate) fn new(count: usize) -> Self {
        Self {
            count,
            ..Self::default()
        }
    }

    /// `None` if the work is to stay on the calling thread.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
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

    /// Runs `work` once on each thread, and returns the first error. `work` should often call its argument, which
    /// breaks once `poll` has broken or another thread has failed. Only the calling thread calls `poll`, and the
    /// workers' progress is not passed on to it.
    pub(crate) fn run_on_each(
        &self,
        work: impl Fn(Poll) -> Result<()> + Sync,
        poll: Poll,
    ) -> Result<()> {
        let Some(pool) = self.pool() else {
            return work(poll);
        };
        let stopped = AtomicBool::new(false);
        let (work, is_stopped) = (&work, || stopped.load(Ordering::Relaxed));
        let answer = move |_| match is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        pool.in_place_scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for sender in vec![sender; pool.current_num_threads()] {
                scope.spawn(move |_| _ = sender.send(work(&mut { answer })));
            }
            let mut first: Result<()> = Ok(());
            loop {
                match outcomes.recv_timeout(POLL_INTERVAL) {
                    Ok(outcome) => first = first.and(outcome),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return first,
                }
                if !is_stopped() && (first.is_err() || poll(Progress::UNKNOWN).is_break()) {
                    stopped.store(true, Ordering::Relaxed);
                }
            }
        })
    }
}

/// Locks `mutex`, ignoring poison: the data behind our locks stays sound even if a thread has panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
