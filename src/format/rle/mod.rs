//! RLE: `#` lines, a header such as `x = 3, y = 3, rule = B3/S23`, and runs such as `bo$2bo$3o!`.

mod body;
mod fast;
mod grammar;
mod header;
pub(super) mod ship_list;
mod write;

pub(crate) use write::write;

use super::source::{Draft, Source, rule_in};
use super::text::{before, from};
use crate::error::Result;

/// The first line that is an RLE header, unless another kind of pattern starts before it.
pub(super) fn find_header(text: &str) -> Option<&str> {
    let (mut has_rows, mut after_prose) = (false, None);
    for line in text.lines().map(str::trim) {
        if header::is_header(line) {
            return Some(line);
        }
        after_prose = after_prose.or_else(|| header_after_prose(line));
        let is_body = grammar::is_plain(line.split('!').next().unwrap_or_default());
        has_rows |= is_body && line.contains('$');
        if (has_rows && is_body && line.contains('!')) || super::macrocell::is_signature(line) {
            break;
        }
    }
    after_prose
}

/// A header in the middle of a line, as in `Try this: x = 3, y = 1, rule = B3/S23 3o!`.
fn header_after_prose(line: &str) -> Option<&str> {
    let start = line.find('=').filter(|_| !line.starts_with(['#', '!']))?;
    let (prose, header) = line.split_at(line[..start].trim_end().strip_suffix(['x', 'X'])?.len());
    let is_complete = header.contains(['$', '!']) || header.to_ascii_lowercase().contains("rule");
    (!prose.contains(['$', '!']) && header::is_header(header) && is_complete).then_some(header)
}

/// Whether `line`, the first of `text` that is no comment, starts runs that have no header.
pub(super) fn looks_like_body(line: &str, text: &str) -> bool {
    let runs = line.split('!').next().unwrap_or_default();
    let has_cells = runs.contains(['b', 'o', 'B', 'O']);
    let goes_on = || {
        from(line, text)
            .split('!')
            .next()
            .is_some_and(|runs| runs.contains('$'))
    };
    let is_marked = line.contains('!')
        || (runs.contains(|c: char| c.is_ascii_digit()) && runs.contains(['b', 'o']));
    match grammar::is_plain(runs) {
        true => (has_cells && is_marked) || (runs.contains(['b', 'o', '$']) && goes_on()),
        // The runs are damaged. Accept them, so that the parser can say where.
        false => runs.contains('$') && has_cells && !runs.contains(' '),
    }
}

/// `first` is the header's line, or the first line of runs if there is no header.
pub(super) fn parse(source: &Source, first: &str) -> Result<Draft> {
    let rest = from(first, source.text);
    let mut draft = Draft::default();
    let mut runs = match header::is_header(first) {
        true => header::read(rest, source, &mut draft)?,
        false => rest,
    };
    for line in before(first, source.text).lines() {
        header::read_line_above(line, source, &mut draft)?;
    }
    while runs.starts_with('#') {
        let (line, below) = runs.split_at(runs.find('\n').unwrap_or(runs.len()));
        header::read_line_above(line, source, &mut draft)?;
        runs = below.trim_start();
    }
    let (tree, after) = body::read(runs, source, &mut draft)?;
    remark_on_the_rest(after, source, &mut draft);
    Ok(draft.with_tree(tree))
}

/// Text after the `!` is ignored. This adds a remark if that text looks like another pattern or a rule.
fn remark_on_the_rest(rest: &str, source: &Source, draft: &mut Draft) {
    let is_rle = |line: &&str| {
        let ends_runs = line.split_once('!').is_some_and(|(runs, _)| {
            grammar::is_plain(runs)
                && runs.contains('o')
                && runs.contains(|c: char| c == '$' || c.is_ascii_digit())
        });
        ends_runs || header::is_header(line) || header_after_prose(line).is_some()
    };
    let mut lines = rest.lines().map(str::trim);
    if let Some(line) = lines.clone().find(is_rle) {
        draft.remark(
            source,
            line,
            "the input has more than one pattern, and only the first is read",
        );
    } else if let Some(line) = lines.find(|line| rule_in(line).is_some()) {
        draft.remark(source, line, "a rule after the `!` is ignored");
    }
}
