//! From the PATTERN argument to a document.

use std::io::{self, IsTerminal};
use std::path::Path;

use lifeplane::{Document, ErrorKind, Rule};

use super::failure::{Failure, Outcome, tell};

pub const PATTERN_HELP: &str = "A file, - for standard input, a built-in name or an apgcode";
pub const RULE_HELP: &str =
    "Run under this rule and not the pattern's own: B36/S23, HighLife, B3/S23:T64,64";

/// A file wins over a built-in pattern of the same name.
pub fn read(pattern: &Path, rule: Option<&str>) -> Outcome<Document> {
    let rule: Option<Rule> = rule.map(str::parse).transpose()?;
    if pattern == Path::new("-") {
        if io::stdin().is_terminal() {
            tell(
                "note",
                "reading from the keyboard: paste a board or a pattern, then press Ctrl-D",
            );
        }
        return Ok(Document::read(io::stdin().lock(), rule)?);
    }
    let name = pattern.to_string_lossy();
    if pattern.exists() && !pattern.is_dir() {
        return Ok(Document::load(pattern, rule)?);
    }
    // The text of a board or of RLE itself.
    if name.trim_start().starts_with("[[") || name.trim_end().ends_with('!') {
        return Ok(Document::read(name.as_bytes(), rule)?);
    }
    if name.contains(['/', '\\', '.']) {
        return Ok(Document::load(pattern, rule)?);
    }
    Document::named(&name, rule).map_err(|error| match error.line() {
        Some(_) => error.into(),
        None => Failure::new(
            ErrorKind::InvalidInput,
            format!("{error}\nNor is there such a file. `lifeplane patterns` lists the names."),
        ),
    })
}
