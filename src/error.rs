//! The one error type.

use std::{fmt, io};

use crate::support::text::printable;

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
///
/// ```
/// let error = "x = 3, y = 1\n2o?!".parse::<lifeplane::Pattern>().unwrap_err();
/// assert_eq!(error.kind(), lifeplane::ErrorKind::InvalidInput);
/// assert_eq!((error.line(), error.column()), (Some(2), Some(3)));
/// ```
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<(usize, usize)>,
    /// The faulty line, and a caret under the fault.
    excerpt: Option<String>,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: printable(&message.into()),
            place: None,
            excerpt: None,
            io_kind: None,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// For [`ErrorKind::Io`], what the system said: a missing file or a full disk, for instance.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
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

    /// Points at the start of `part`, which is a slice of `text`.
    pub(crate) fn pointing_at(self, part: &str, text: &str) -> Self {
        const SHOWN: usize = 36;
        let offset = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        let Some((before, after)) = text.split_at_checked(offset) else {
            return self;
        };
        let start = before.rsplit('\n').next().unwrap_or_default();
        let (line, column) = (before.matches('\n').count() + 1, start.chars().count() + 1);

        let hidden = (column - 1).saturating_sub(SHOWN);
        let rest = after.chars().take_while(|&c| c != '\n').take(SHOWN);
        let shown = printable(&start.chars().skip(hidden).chain(rest).collect::<String>());
        let (gutter, caret) = (line.to_string().len(), column - hidden);
        let mut error = self
            .about(format_args!("line {line}, column {column}"))
            .at(line, column);
        error.0.excerpt = Some(format!(
            " {line} | {shown}\n {:gutter$} | {:>caret$}",
            "", "^"
        ));
        error
    }

    /// Puts advice after the message.
    pub(crate) fn with_hint(mut self, hint: &str) -> Self {
        self.0.message = format!("{}; {hint}", self.0.message);
        self
    }

    /// Puts `subject` in front of the message.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = printable(&format!("{subject}: {}", self.0.message));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.excerpt {
            Some(excerpt) => write!(f, "{}\n{excerpt}", self.0.message),
            None => f.write_str(&self.0.message),
        }
    }
}

/// The same as `Display`, for this is what `?` in `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        // A lifeplane error may have been wrapped in an `io::Error`, to pass through a reader or a writer. If so,
        // unwrap it.
        let cause = match cause.downcast::<Self>() {
            Ok(error) => return error,
            Err(cause) => cause,
        };
        let mut error = Self::new(ErrorKind::Io, cause.to_string());
        error.0.io_kind = Some(cause.kind());
        error
    }
}
