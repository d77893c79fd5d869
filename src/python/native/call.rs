//! What all calls share: errors become exceptions, and long work lets go of the GIL.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SendError};
use std::thread;
use std::time::{Duration, Instant};

use lifeplane::{ErrorKind, Rect, Universe};
use pyo3::exceptions::{PyMemoryError, PyOverflowError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How often to check for signals. A check needs the GIL, and may wait some milliseconds for it.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

pub type Outcome<T = ()> = Result<T, Failure>;

/// A Python exception. The wrapper lets `?` convert the library's errors too.
pub struct Failure(PyErr);

impl From<lifeplane::Error> for Failure {
    fn from(error: lifeplane::Error) -> Self {
        let message = error.to_string();
        Self(match (error.io_kind(), error.kind()) {
            (Some(kind), _) => io::Error::new(kind, message).into(),
            (_, ErrorKind::OutOfRange) => PyOverflowError::new_err(message),
            (_, ErrorKind::OutOfMemory) => PyMemoryError::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self(PyValueError::new_err(error.to_string()))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// Runs `work` without the GIL. If a signal's handler raises meanwhile, that is the outcome.
pub fn detached<T: Send>(
    py: Python,
    work: impl FnOnce(&mut Signals) -> Outcome<T> + Send,
) -> Outcome<T> {
    let mut signals = Signals {
        due: Instant::now() + SIGNAL_INTERVAL,
        raised: None,
    };
    let outcome = py.detach(|| work(&mut signals));
    signals.raised.map_or(outcome, |error| Err(error.into()))
}

/// Says whether the outcome of some work is still wanted.
pub type Poll<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

/// Like [`detached`], for work that changes nothing and may be slow to stop. The work runs on its own thread if one can
/// be started, and after a signal the call returns without waiting for that thread.
pub fn abandonable<T: Send + 'static, Work>(py: Python, work: Work) -> Outcome<T>
where
    Work: FnOnce(Poll) -> Outcome<T> + Send + 'static,
{
    detached(py, |signals| {
        let (hand_over, handed) = mpsc::channel::<Work>();
        let ((sender, outcome), waiting) = (mpsc::channel(), Arc::new(()));
        let waiter = Arc::downgrade(&waiting);
        let mut poll = move || match waiter.strong_count() {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let run = move || _ = handed.recv().map(|work| sender.send(work(&mut poll)));
        let _ = thread::Builder::new().spawn(run);
        if let Err(SendError(work)) = hand_over.send(work) {
            return work(&mut || signals.poll());
        }
        loop {
            match outcome.recv_timeout(SIGNAL_INTERVAL) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) if signals.poll().is_continue() => {}
                Err(_) => return Err(PyRuntimeError::new_err("the call ended early").into()),
            }
        }
    })
}

/// Lets Python's signal handlers, such as the one for Ctrl-C, run during long work.
pub struct Signals {
    due: Instant,
    raised: Option<PyErr>,
}

impl Signals {
    /// Breaks once a handler has raised.
    pub fn poll(&mut self) -> ControlFlow<()> {
        self.poll_and(|_| Ok(()))
    }

    /// Like `poll`, but also calls `work` with the GIL each time that signals are checked.
    pub fn poll_and(&mut self, work: impl FnOnce(Python) -> PyResult<()>) -> ControlFlow<()> {
        if self.raised.is_none() && Instant::now() >= self.due {
            let turn = |py: Python| py.check_signals().and_then(|()| work(py)).err();
            self.raised = Python::try_attach(turn).flatten();
            self.due = Instant::now() + SIGNAL_INTERVAL;
        }
        match self.raised {
            None => ControlFlow::Continue(()),
            Some(_) => ControlFlow::Break(()),
        }
    }

    pub fn advance(&mut self, universe: &mut Universe, generations: u64) -> Outcome {
        Ok(universe.advance_with(generations, |_| self.poll())?)
    }
}

/// A writer that fails once a signal's handler has raised.
pub struct Interruptible<'a, W>(pub W, pub &'a mut Signals);

impl<W: Write> Write for Interruptible<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        /// The most bytes written between checks for a signal. Even compressing this many takes only a moment.
        const PIECE: usize = 1 << 20;

        match self.1.poll() {
            ControlFlow::Continue(()) => self.0.write(&bytes[..bytes.len().min(PIECE)]),
            ControlFlow::Break(()) => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// x, y, width and height.
pub type Window = (i64, i64, u64, u64);

pub fn to_rect((x, y, width, height): Window) -> Outcome<Rect> {
    Ok(Rect::new((x, y), width, height)?)
}

pub fn to_window(rect: Rect) -> Window {
    let corner = rect.top_left();
    (corner.x(), corner.y(), rect.width(), rect.height())
}

/// An empty vector with room for `count` values. If the system has none, that is a `MemoryError`.
pub fn room_for<T>(count: u128, what: &str) -> Outcome<Vec<T>> {
    let mut values = Vec::new();
    match values.try_reserve_exact(count.try_into().unwrap_or(usize::MAX)) {
        Ok(()) => Ok(values),
        Err(_) => Err(PyMemoryError::new_err(format!("the system has no room for {what}")).into()),
    }
}
