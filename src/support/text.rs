//! Text for people, and other people's text made safe to show and to write.

use thousands::Separable;

/// The plain equivalent of `c`, or `None` if `c` is invisible. Word processors and web pages put such look-alikes in
/// text.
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
    match text.chars().nth(LONGEST) {
        Some(_) => format!("`{start}…`"),
        None => format!("`{start}`"),
    }
}

/// Shortens an apgcode of more than `most` characters by replacing its middle with dots.
pub(crate) fn shortened(apgcode: &str, most: usize) -> String {
    const KEPT_END: usize = 8;
    let most = most.max(KEPT_END + 3);
    if apgcode.chars().count() <= most {
        return apgcode.into();
    }
    let start: String = apgcode.chars().take(most - KEPT_END - 3).collect();
    let end: String = (apgcode.chars().skip(apgcode.chars().count() - KEPT_END)).collect();
    format!("{start}...{end}")
}

/// With commas between the thousands: `1,234,567`.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    number.into().separate_with_commas()
}

/// `1 cell`, `1,024 cells`.
pub(crate) fn counted(number: impl Into<u128> + Copy, noun: &str) -> String {
    let plural = if number.into() == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number))
}
