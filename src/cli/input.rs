//! From the PATTERN argument to a document.

use std::io::{self, IsTerminal};
use std::path::Path;

use lifeplane::{Document, Input};

use super::failure::{Failure, Outcome, tell};

pub const PATTERN_HELP: &str = "A file, - for standard input, a built-in name or an apgcode";
pub const RULE_HELP: &str =
    "Run under this rule and not the pattern's own: B36/S23, HighLife, B3/S23:T64,64";

/// The one pattern that the argument names.
pub fn read(pattern: &Path, rule: Option<&str>) -> Outcome<Document> {
    read_frame(pattern, rule, None)
}

/// The same, or with `frame` that board of a stack.
pub fn read_frame(pattern: &Path, rule: Option<&str>, frame: Option<i64>) -> Outcome<Document> {
    let input = match (open(pattern, rule)?, frame) {
        (input, Some(frame)) => input.frame(frame)?,
        (input, None) => input,
    };
    let is_stack = input.stack().is_some_and(|stack| stack.shape().len() > 2);
    input.into_document().map_err(|error| {
        let mut failure = Failure::from(error);
        if is_stack {
            failure.message +=
                "\n`lifeplane run --frame K` takes one board, and `lifeplane step` takes them all.";
        }
        failure
    })
}

/// Reads the argument, and passes on any remarks about it.
pub fn open(pattern: &Path, rule: Option<&str>) -> Outcome<Input> {
    if pattern == Path::new("-") && io::stdin().is_terminal() {
        tell(
            "note",
            "reading from the keyboard: paste a board or a pattern, then press Ctrl-D",
        );
    }
    let input = Input::from_argument(pattern, rule).map_err(|error| {
        let may_be_name =
            error.io_kind() == Some(io::ErrorKind::NotFound) && pattern.extension().is_none();
        let mut failure = Failure::from(error);
        if may_be_name {
            failure.message += "\n`lifeplane patterns` lists the built-in names.";
        }
        failure
    })?;
    input.remarks().for_each(|remark| tell("note", remark));
    Ok(input)
}
