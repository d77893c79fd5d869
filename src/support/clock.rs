//! The one source of time in the library.

use std::cell::Cell;
use std::time::Duration;

// The standard library's clock panics in WebAssembly. Everywhere else this is that clock.
use web_time::Instant;

use super::lazy::Lazy;

/// Asking for a thread's processor time is a system call. So it is asked at most this often, and
/// the thread is taken to have run in between.
const BETWEEN_SYSTEM_CALLS: Duration = Duration::from_micros(100);

/// Two functions that tell the time, so that tests can replace them.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// The time since some fixed moment.
    pub(crate) wall: fn() -> Duration,
    /// The processor time of the calling thread, given the present wall time. Other programs do not add to it, so it
    /// measures the cost of work even on a busy machine.
    pub(crate) processor: fn(Duration) -> Duration,
}

impl Clock {
    pub(crate) fn now(self) -> Duration {
        (self.wall)()
    }

    pub(crate) fn since(self, then: Duration) -> Duration {
        self.now().saturating_sub(then)
    }

    pub(crate) fn stopwatch(self) -> Stopwatch {
        let wall = self.now();
        Stopwatch {
            clock: self,
            started: wall,
            processor: (self.processor)(wall),
        }
    }
}

/// Times work on one thread.
pub(crate) struct Stopwatch {
    clock: Clock,
    /// The wall time at the start.
    pub(crate) started: Duration,
    processor: Duration,
}

impl Stopwatch {
    pub(crate) fn processor_time(&self) -> Duration {
        self.clock
            .stopwatch()
            .processor
            .saturating_sub(self.processor)
    }
}

/// The system's clock.
impl Default for Clock {
    fn default() -> Self {
        static START: Lazy<Instant> = Lazy::new(Instant::now);
        Self {
            wall: || START.elapsed(),
            processor: processor_time,
        }
    }
}

fn processor_time(now: Duration) -> Duration {
    thread_local! {
        /// The wall time at which the system was last asked, and its answer.
        static ASKED: Cell<Option<(Duration, Duration)>> = const { Cell::new(None) };
    }
    match ASKED.get() {
        Some((then, answer)) if now < then + BETWEEN_SYSTEM_CALLS => {
            answer + now.saturating_sub(then)
        }
        _ => {
            let answer = ask_system().unwrap_or(now);
            ASKED.set(Some((now, answer)));
            answer
        }
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn ask_system() -> Option<Duration> {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().ok()
}

/// Windows counts processor time in ticks of 16 ms, and WebAssembly not at all.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn ask_system() -> Option<Duration> {
    None
}

#[cfg(all(test, any(target_os = "linux", target_os = "macos")))]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_waits_spends_no_processor_time() {
        let (stopwatch, wait) = (Clock::default().stopwatch(), Duration::from_millis(200));
        std::thread::sleep(wait);
        assert!(stopwatch.processor_time() < wait / 2);
    }
}
