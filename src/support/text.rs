//! Other people's text, made safe to show and to write.

/// What stands for `c` in plain text, where word processors and web pages put look-alikes.
pub(crate) fn plain(c: char) -> Option<char> {
    match c {
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' => None,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2212}' => Some('-'),
        _ => Some(c),
    }
}

/// Plain text with a space for each character that could end a line, steer a terminal or reorder
/// what follows.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .filter_map(plain)
        .map(|c| if is_unsafe(c) { ' ' } else { c })
        .collect()
}

/// For a message: in backticks, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    let start: String = text.chars().take(LONGEST).map(shown).collect();
    format!(
        "`{start}{}`",
        if text.chars().nth(LONGEST).is_some() {
            "…"
        } else {
            ""
        }
    )
}
