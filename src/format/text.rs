//! From bytes to text, and the ways to cut it, once for all parsers.

use std::borrow::Cow;

use crate::support::text::plain;

/// What to tell people whose text is not what they saved.
pub(crate) const NOT_UTF8: &str =
    "the text is not UTF-8, so some of it could not be read: save it as UTF-8";

/// The text with `\n` line ends and plain spaces, and whether it is [`NOT_UTF8`]. A byte order mark, if present,
/// chooses the encoding.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (mut text, _, has_replacements) = encoding_rs::UTF_8.decode(bytes);
    if !text.is_ascii() {
        text = text.chars().filter_map(plain).collect();
    }
    if text.contains('\r') {
        // `\r\r\n` comes from a CRLF file that was converted to CRLF a second time.
        let lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        text = lines.replace('\r', "\n").into();
    }
    // DOS ends a file with Ctrl-Z.
    let length = text.trim_end_matches(['\x1a', '\0']).len();
    if length < text.len() {
        text.to_mut().truncate(length);
    }
    // UTF-16 without a byte order mark is full of zeros.
    let is_misread = has_replacements || text.contains('\0');
    (text, is_misread)
}

/// The lines that are not empty, each trimmed.
pub(super) fn written_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// `text` up to `part`, which is a slice of it.
pub(super) fn before<'a>(part: &str, text: &'a str) -> &'a str {
    &text[..part.as_ptr().addr() - text.as_ptr().addr()]
}

/// `text` from the start of `part` on.
pub(super) fn from<'a>(part: &str, text: &'a str) -> &'a str {
    &text[before(part, text).len()..]
}

/// `text` from the end of `part` on.
pub(super) fn after<'a>(part: &str, text: &'a str) -> &'a str {
    &from(part, text)[part.len()..]
}
