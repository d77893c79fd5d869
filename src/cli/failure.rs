//! How a command ends when it cannot do its job.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use lifeplane::ErrorKind;

pub const INTERRUPTED: u8 = 130;

/// The exit status that a shell reports for a program killed by SIGPIPE.
pub const CLOSED_PIPE: u8 = 141;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// `None` for wrong usage.
    pub kind: Option<ErrorKind>,
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            kind: None,
        }
    }

    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            kind: Some(kind),
        }
    }

    pub fn interrupted(generation: u64) -> Self {
        Self::new(
            ErrorKind::Cancelled,
            format!("stopped at generation {generation}"),
        )
    }

    pub fn report(self) -> ExitCode {
        let (label, status) = match self.kind {
            None => ("error", 2),
            Some(ErrorKind::Cancelled) => ("interrupted", INTERRUPTED),
            Some(_) => ("error", 1),
        };
        tell(label, self.message);
        status.into()
    }
}

impl From<lifeplane::Error> for Failure {
    fn from(error: lifeplane::Error) -> Self {
        Self::new(error.kind(), error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        lifeplane::Error::from(error).into()
    }
}

pub fn note(message: impl Display) {
    tell("note", message);
}

/// Writes a line to standard error. Unlike `eprintln!` it does not panic if that is closed.
fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}
