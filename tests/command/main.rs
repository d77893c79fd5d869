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

use std::io::Write;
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

fn finish(child: std::process::Child) -> Done {
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Done {
        status: output.status.code(),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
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
