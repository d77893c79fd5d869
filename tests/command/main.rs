//! The binary from outside.

mod building;
mod interruptions;
mod judge;
mod manual;
mod outputs;
mod reverse;
mod safety;
mod saved;
mod scenes;
mod search;
mod sets;
mod step;
mod terminal;
mod waiting;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_lifeplane");

#[derive(Debug)]
struct Done {
    status: Option<i32>,
    out: String,
    err: String,
}

/// `arguments` are split at spaces.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(arguments.split(' '));
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn finish(mut child: std::process::Child) -> Done {
    fn read(pipe: Option<impl Read + Send + 'static>) -> std::thread::JoinHandle<String> {
        std::thread::spawn(|| {
            let mut bytes = Vec::new();
            if let Some(mut pipe) = pipe {
                pipe.read_to_end(&mut bytes).unwrap();
            }
            String::from_utf8_lossy(&bytes).into_owned()
        })
    }
    drop(child.stdin.take());
    let (out, err) = (read(child.stdout.take()), read(child.stderr.take()));
    Done {
        status: waiting::wait_for_end(&mut child),
        out: out.join().unwrap(),
        err: err.join().unwrap(),
    }
}

/// Like `Command::output`, with a deadline.
#[cfg(unix)]
fn run_to_end(command: &mut Command) -> Done {
    let command = (command.stdin(Stdio::null()))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    finish(command.spawn().unwrap())
}

fn lifeplane_in(folder: &Path, arguments: &str, input: &str) -> Done {
    let mut child = command(folder, arguments).spawn().unwrap();
    // A command that fails early reads no input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    finish(child)
}

fn lifeplane(arguments: &str, input: &str) -> Done {
    lifeplane_in(tempfile::tempdir().unwrap().path(), arguments, input)
}

/// The standard output of a command that must succeed.
fn output(arguments: &str, input: &str) -> String {
    let done = lifeplane(arguments, input);
    assert_eq!(done.status, Some(0), "{arguments}: {done:?}");
    done.out
}
