//! Ctrl-C, and the other signals that would end the process.
//!
//! A signal only raises a flag. A watchdog thread sees it, removes the temporary files and ends the
//! process, whatever the command is doing. A command with something to save or to clean up asks for a
//! moment in which to stop by itself, and once it is saving it has as long as that takes.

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

        // Where ignored signals cannot be seen, `nohup` shows by standard error being no terminal.
        if cfg!(target_os = "linux") || io::stderr().is_terminal() {
            register(SIGHUP, &RAISED);
        }
        register(SIGXCPU, &RAISED);
        // With this one caught, a write past `ulimit -f` fails like any other.
        register(SIGXFSZ, &Arc::default());
    }
}

fn register(signal: i32, flag: &Arc<AtomicBool>) {
    if ignored_signals() >> (signal - 1) & 1 == 0 {
        let _ = signal_hook::flag::register(signal, Arc::clone(flag));
    }
}

/// A bit for each signal that the parent wants ignored, as a script does for a job in the
/// background. Only Linux tells this to safe code.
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

/// From now on the command has a moment to stop by itself. If it does not, the watchdog does
/// `last_act` before it ends the process.
pub fn defer(last_act: impl Fn() + Send + Sync + 'static) {
    let _ = LAST_ACT.set(Box::new(last_act));
}

/// While this is set, the watchdog waits.
pub fn set_saving(is_saving: bool) {
    SAVING.store(is_saving, Relaxed);
}

/// Does what a signal does.
pub fn raise() {
    RAISED.store(true, Relaxed);
}

/// For a command that has stopped its work at the signal, and still has its output to write.
pub fn lower() {
    RAISED.store(false, Relaxed);
}

pub fn is_raised() -> bool {
    RAISED.load(Relaxed)
}

/// Does `work`, which cannot be stopped. If a signal comes meanwhile, another thread does `answer`.
pub fn during<T>(work: impl FnOnce() -> T, answer: impl FnOnce() + Send) -> T {
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        // Without this thread the watchdog still answers.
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
