//! Work that all threads share, while the calling one stays free to be asked to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::Threads;
use crate::error::Result;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Says whether to go on.
pub(crate) type MayGoOn<'a> = &'a mut dyn FnMut() -> bool;

impl Threads {
    /// Runs `work` once on each thread, and returns the first error. `work` should often ask its
    /// argument whether to go on, which it may not once `poll` has said so or another has failed.
    pub(crate) fn run_on_each(
        &self,
        work: impl Fn(MayGoOn) -> Result<()> + Sync,
        poll: MayGoOn,
    ) -> Result<()> {
        let Some(pool) = self.pool() else {
            return work(poll);
        };
        let stopped = AtomicBool::new(false);
        let (work, is_stopped) = (&work, || stopped.load(Ordering::Relaxed));
        pool.in_place_scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for sender in vec![sender; pool.current_num_threads()] {
                scope.spawn(move |_| _ = sender.send(work(&mut || !is_stopped())));
            }
            let mut first: Result<()> = Ok(());
            loop {
                match outcomes.recv_timeout(POLL_INTERVAL) {
                    Ok(outcome) => first = first.and(outcome),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return first,
                }
                if !is_stopped() && (first.is_err() || !poll()) {
                    stopped.store(true, Ordering::Relaxed);
                }
            }
        })
    }
}
