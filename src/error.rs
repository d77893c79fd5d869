//! The one error type.

use std::fmt;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A pattern, board, rule or argument is malformed.
    InvalidInput,
    /// The input is well formed but outside what lifeplane runs, such as a multi-state rule.
    Unsupported,
    /// A cell would leave the plane or the grid, or the generation would pass 2^64 - 1.
    OutOfRange,
    /// An input, window or output is larger than its limit.
    TooLarge,
    /// The run does not fit in the memory limit.
    OutOfMemory,
    /// The progress callback stopped the run.
    Cancelled,
    /// Reading or writing failed.
    Io,
}

/// Anything that can go wrong in lifeplane. Its `Display` names the cause and the place.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<(usize, usize)>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            place: None,
        }))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input, or the row of the board, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.map(|(line, _)| line)
    }

    /// The column of the input or the board, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.map(|(_, column)| column)
    }

    /// Records the place for [`line`](Self::line) and [`column`](Self::column).
    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        self.0.place = Some((line, column));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
