//! Ctrl-C, and the other signals that would end the process.
//!
//! A signal only raises a flag. A watchdog thread sees the flag, removes the temporary files and ends the process,
//! whatever the command is doing. A command that has something to save or clean up calls `defer` to get a moment in
//! which to stop by itself. Once it is saving, it gets as long as it needs.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use lifeplane::OutputFile;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::failure::{INTERRUPTED, note};

/// How often the flag is looked at.
pub const TICK: Duration = Duration::from_millis(20);

/// How long a command has to stop by itself.
const PATIENCE: Duration = Duration::from_millis(700);

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SAVING: AtomicBool = AtomicBool::new(false);
static LAST_ACT: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Starts the watchdog. If that fails, the signals end the process in their usual way.
pub fn catch() {
    if thread::Builder::new().spawn(watchdog).is_err() {
        return;
    }
    register(SIGINT, &CTRL_C);
    register(SIGINT, &RAISED);
    register(SIGTERM, &RAISED);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGXCPU, SIGXFSZ};

        // SIGHUP must stay ignored under `nohup`. Only Linux lets us see ignored signals, so elsewhere assume `nohup`
        // if standard error is not a terminal.
        if cfg!(target_os = "linux") || io::stderr().is_terminal() {
            register(SIGHUP, &RAISED);
        }
        register(SIGXCPU, &RAISED);
        // With SIGXFSZ caught, a write past `ulimit -f` returns an error instead of killing the process.
        register(SIGXFSZ, &Arc::default());
    }
}

fn register(signal: i32, flag: &Arc<AtomicBool>) {
    if ignored_signals() >> (signal - 1) & 1 == 0 {
        let _ = signal_hook::flag::register(signal, Arc::clone(flag));
    }
}

/// A bit for each signal that the parent process has set to be ignored, as a script does for a background job. Only
/// Linux shows this without unsafe code.
fn ignored_signals() -> u128 {
    static IGNORED: LazyLock<Option<u128>> = LazyLock::new(|| {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status
            .lines()
            .find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    });
    IGNORED.unwrap_or(0)
}

fn watchdog() {
    while !is_raised() {
        thread::sleep(TICK);
    }
    if let Some(last_act) = LAST_ACT.get() {
        wait_for_command();
        last_act();
    } else if io::stderr().is_terminal() {
        let _ = writeln!(io::stderr());
    }
    exit();
}

fn wait_for_command() {
    thread::sleep(PATIENCE);
    if !SAVING.load(Relaxed) {
        return;
    }
    CTRL_C.store(false, Relaxed);
    note("saving the state reached; press Ctrl-C again to give that up");
    let mut last_seen_saving = Instant::now();
    while last_seen_saving.elapsed() < PATIENCE && !CTRL_C.load(Relaxed) {
        thread::sleep(TICK);
        if SAVING.load(Relaxed) {
            last_seen_saving = Instant::now();
        }
    }
}

/// Ends the process from any thread, and leaves no temporary file.
pub fn exit() -> ! {
    OutputFile::discard_all();
    std::process::exit(INTERRUPTED.into())
}

/// After this call, a signal gives the command a moment to stop by itself. If it does not stop, the watchdog calls
/// `last_act` and ends the process.
pub fn defer(last_act: impl Fn() + Send + Sync + 'static) {
    let _ = LAST_ACT.set(Box::new(last_act));
}

/// Marks the command as saving. The watchdog does not end the process until saving is over or Ctrl-C comes again.
pub fn set_saving(is_saving: bool) {
    SAVING.store(is_saving, Relaxed);
}

/// Raises the flag, as a signal does.
pub fn raise() {
    RAISED.store(true, Relaxed);
}

/// Clears the flag, so that a command which has stopped its work for a signal can still write its output.
pub fn lower() {
    RAISED.store(false, Relaxed);
}

pub fn is_raised() -> bool {
    RAISED.load(Relaxed)
}

/// Runs `work`, which cannot be stopped. If a signal comes meanwhile, another thread calls `answer`.
pub fn during<T>(work: impl FnOnce() -> T, answer: impl FnOnce() + Send) -> T {
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        // If this thread cannot start, the watchdog still handles the signal.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if is_raised() {
                    return answer();
                }
            }
        });
        work()
    })
}
