//! Runs the program that is judged: within a time, and so that none of its processes is left behind.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use lifeplane::Reply;

use crate::cli::interrupt;
use crate::cli::print::progress::RunProgress;

/// How long the program may print nothing, until its start-up has been timed. A program that is only slow then gets
/// smaller batches, and still passes.
const FIRST_PATIENCE: Duration = Duration::from_secs(5);

/// How long a program may take to start and end with no case. It may have to be compiled first.
const LONGEST_START: Duration = Duration::from_secs(60);

/// How long a later run may print nothing, on top of three times the measured start-up.
const PATIENCE: Duration = Duration::from_secs(2);

/// A program is stopped once its output is about this many times as long as its input.
const MOST_OUTPUT_PER_BYTE: usize = 100;

/// After a crash, this many lines from each end of standard error are shown: Java names the cause first, and Python
/// last.
const SHOWN_LINES: usize = 5;
const KEPT_ERROR_BYTES: usize = 1 << 14;

pub struct Program {
    command: Vec<OsString>,
    /// `None` until a run has been too slow.
    patience: Option<Duration>,
    bar: RunProgress,
}

enum Event {
    Output(Vec<u8>),
    Error(Vec<u8>),
}

/// A process in a process group of its own. Dropping it kills the process and all that it has started.
struct Group(Child);

impl Group {
    fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(Self)
    }

    fn kill(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        #[cfg(windows)]
        if let Ok(None) = self.0.try_wait() {
            let id = self.0.id().to_string();
            let _ = Command::new("taskkill")
                .args(["/F", "/T", "/PID", &id])
                .output();
        }
        let _ = self.0.kill();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.wait();
    }
}

impl Program {
    pub fn new(command: Vec<OsString>) -> Self {
        // On Ctrl-C the program must be killed before lifeplane ends.
        interrupt::defer(|| {});
        Self {
            command,
            patience: None,
            bar: RunProgress::without_end(),
        }
    }

    pub fn answer(&mut self, cases: &[String]) -> io::Result<Reply> {
        let reply = self.run(cases, self.patience.unwrap_or(FIRST_PATIENCE))?;
        if matches!(reply, Reply::Hang(_)) && self.patience.is_none() {
            let started = Instant::now();
            if let Reply::Hang(_) = self.run(&[], LONGEST_START)? {
                let fault = "the program does not end, even with no case: it must stop at the end of its input";
                return Err(io::Error::other(fault));
            }
            self.patience = Some(PATIENCE + 3 * started.elapsed());
        }
        Ok(reply)
    }

    fn run(&mut self, cases: &[String], patience: Duration) -> io::Result<Reply> {
        let input: String = cases.iter().flat_map(|case| [case, "\n"]).collect();
        let most_output = MOST_OUTPUT_PER_BYTE * (input.len() + 1000);
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(Stdio::piped());
        let mut group = Group::start(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
            .map_err(|error| cannot_start(Path::new(&self.command[0]), &error))?;

        let (sender, events) = mpsc::sync_channel(16);
        if let Some(mut pipe) = group.0.stdin.take() {
            // A failed write is ignored: if the program stops reading, its missing answers will show that.
            thread::Builder::new().spawn(move || pipe.write_all(input.as_bytes()))?;
        }
        forward(group.0.stdout.take(), Event::Output, sender.clone())?;
        forward(group.0.stderr.take(), Event::Error, sender)?;

        let (mut output, mut errors): (Vec<u8>, Vec<u8>) = Default::default();
        let (mut deadline, mut status) = (Instant::now() + patience, None);
        loop {
            let event = events.recv_timeout(interrupt::TICK);
            if self.bar.tick().is_break() {
                return Err(io::Error::other("interrupted"));
            } else if status.is_none() {
                status = group.0.try_wait()?;
                // Once the program has ended, kill any children, which would hold the pipes open.
                status.inspect(|_| group.kill());
            }
            let is_late = Instant::now() > deadline;
            match (event, status) {
                (Ok(Event::Output(bytes)), _) if output.len() < most_output => {
                    deadline = Instant::now() + patience;
                    output.extend(bytes);
                }
                (Ok(Event::Output(_)), _) => {
                    return Ok(Reply::Crash(
                        "It printed far more than any answer, and was stopped.".into(),
                    ));
                }
                (Ok(Event::Error(bytes)), _) if !is_late => {
                    errors.extend(bytes);
                    errors.drain(..errors.len().saturating_sub(KEPT_ERROR_BYTES));
                }
                (event, Some(status))
                    if is_late || matches!(event, Err(RecvTimeoutError::Disconnected)) =>
                {
                    return Ok(reply(status, &output, &errors));
                }
                _ if is_late => {
                    let seconds = patience.as_secs();
                    return Ok(Reply::Hang(format!(
                        "It printed nothing for {seconds} seconds, and was stopped."
                    )));
                }
                (Err(RecvTimeoutError::Disconnected), None) => {
                    thread::sleep(Duration::from_millis(1))
                }
                _ => {}
            }
        }
    }
}

/// Forwards a pipe's bytes to `sender` on a new thread, until the pipe closes or the receiver is dropped.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    event: fn(Vec<u8>) -> Event,
    sender: mpsc::SyncSender<Event>,
) -> io::Result<()> {
    let work = move || {
        let (mut pipe, mut buffer) = (pipe?, [0; 1 << 14]);
        loop {
            let length = pipe.read(&mut buffer).ok().filter(|&length| length > 0)?;
            sender.send(event(buffer[..length].to_vec())).ok()?;
        }
    };
    thread::Builder::new()
        .spawn::<_, Option<()>>(work)
        .map(drop)
}

fn reply(status: ExitStatus, output: &[u8], errors: &[u8]) -> Reply {
    if status.success() {
        return Reply::Output(String::from_utf8_lossy(output).into());
    }
    let errors = String::from_utf8_lossy(errors);
    let mut lines: Vec<&str> = errors.trim_end().lines().collect();
    if lines.len() > 2 * SHOWN_LINES {
        lines.splice(SHOWN_LINES..lines.len() - SHOWN_LINES, ["…"]);
    }
    let words: String = lines.iter().flat_map(|line| ["\n    ", line]).collect();
    Reply::Crash(format!("It failed ({status}).{words}"))
}

fn cannot_start(program: &Path, error: &io::Error) -> io::Error {
    // For a source file in this folder, the system's "No such file" would mislead.
    let cause = match program.is_file() {
        true => {
            "give the command that runs this file, as in `lifeplane judge -- python3 solution.py`"
                .into()
        }
        false => error.to_string(),
    };
    io::Error::new(error.kind(), format!("cannot start {program:?}: {cause}"))
}
