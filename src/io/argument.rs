//! Tells what a word on a command line stands for.

use std::path::Path;

use crate::catalog::{builtin, soup, text};
use crate::format::array::cell_list::EMPTY_SETS;
use crate::format::{Format, apgcode};

pub(super) enum Argument {
    StandardInput,
    /// The path of a file, which need not exist.
    File,
    /// The pattern or the board itself.
    Text,
    /// The name of a built-in pattern.
    Name,
    /// A pattern that is generated: `soup:ID` or `text:WORDS`.
    Made,
}

impl Argument {
    pub(super) fn of(path: &Path) -> Self {
        let text = path.to_string_lossy();
        if text == "-" {
            Self::StandardInput
        } else if path.exists() && !path.is_dir() {
            Self::File
        } else if text.starts_with(soup::PREFIX) || text.starts_with(text::PREFIX) {
            Self::Made
        } else if Format::from_path(path).is_some() {
            Self::File
        } else if is_pattern(text.trim()) {
            Self::Text
        } else if text.contains(['/', '\\', '.']) && builtin::get(&text).is_none() {
            Self::File
        } else {
            Self::Name
        }
    }
}

fn is_pattern(text: &str) -> bool {
    let has_brackets =
        text.contains(['[', '{', '(']) && text.trim_end_matches(';').ends_with([']', '}', ')']);
    let is_code = (apgcode::is_one(text) || apgcode::has_no_cells(text)) && !text.contains('.');
    let is_board = text.starts_with("[[") || (has_brackets && text.contains([',', '=', ';']));
    is_board || is_code || EMPTY_SETS.contains(&text) || text.ends_with('!') || text.contains('\n')
}
