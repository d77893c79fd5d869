//! From the PATTERN argument to a document.

use std::io::{self, IsTerminal};
use std::path::Path;

use lifeplane::{Document, ErrorKind, Input, Rule};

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
    let input = find(pattern, rule)?;
    input.remarks().for_each(|remark| tell("note", remark));
    Ok(input)
}

/// A file wins over a built-in pattern of the same name.
fn find(pattern: &Path, rule: Option<&str>) -> Outcome<Input> {
    let rule: Option<Rule> = rule.map(str::parse).transpose()?;
    if pattern == Path::new("-") {
        if io::stdin().is_terminal() {
            tell(
                "note",
                "reading from the keyboard: paste a board or a pattern, then press Ctrl-D",
            );
        }
        return Ok(Input::read(io::stdin().lock(), rule)?);
    }
    let name = pattern.to_string_lossy();
    if pattern.exists() && !pattern.is_dir() {
        return Ok(Input::load(pattern, rule)?);
    }
    // The text of a board or of RLE itself.
    if name.trim_start().starts_with("[[") || name.trim_end().ends_with('!') {
        return Ok(Input::read(name.as_bytes(), rule)?);
    }
    if name.contains(['/', '\\', '.']) {
        return Ok(Input::load(pattern, rule)?);
    }
    Input::named(&name, rule).map_err(|error| match error.line() {
        Some(_) => error.into(),
        None => Failure::new(
            ErrorKind::InvalidInput,
            format!("{error}\nNor is there such a file. `lifeplane patterns` lists the names."),
        ),
    })
}
