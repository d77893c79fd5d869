//! Words of a command that we print for the user to run.

use std::ffi::OsStr;
use std::path::Path;

/// Whether a terminal would obey `c`, or reorder what follows it.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A path as a [`word`] that cannot be taken for an option.
pub fn path(path: &Path) -> String {
    match path.as_os_str().as_encoded_bytes() {
        [b'-', ..] => word(Path::new(".").join(path).as_os_str()),
        _ => word(path.as_os_str()),
    }
}

/// Quotes `text` as one word for any POSIX shell, with no raw characters that could control a terminal.
pub fn word(text: &OsStr) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+,:".contains(c);
    match text.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if !text.contains(steers_terminal) => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => {
            let escaped = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/._".contains(&byte)
            {
                true => char::from(byte).to_string(),
                false => format!("\\{byte:03o}"),
            };
            let bytes = text.as_encoded_bytes();
            let format: String = bytes.iter().map(escaped).collect();
            // The shell drops newlines at the end of `$(…)`, so they are written literally after it.
            let newlines = bytes.iter().rev().take_while(|&&byte| byte == b'\n');
            format!("\"$(printf '{format}'){}\"", "\n".repeat(newlines.count()))
        }
    }
}
