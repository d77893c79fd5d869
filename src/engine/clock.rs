//! The one source of time in the library.

use std::sync::LazyLock;
use std::time::Duration;

// The standard library's clock panics in WebAssembly. Everywhere else this is that clock.
use web_time::Instant;

/// Tells the time since some fixed moment. Tests bring their own.
#[derive(Clone, Copy)]
pub(crate) struct Clock(pub(crate) fn() -> Duration);

impl Clock {
    pub(crate) fn now(self) -> Duration {
        self.0()
    }

    pub(crate) fn since(self, then: Duration) -> Duration {
        self.now().saturating_sub(then)
    }
}

/// The system's clock.
impl Default for Clock {
    fn default() -> Self {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self(|| START.elapsed())
    }
}
