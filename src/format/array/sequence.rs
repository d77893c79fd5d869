//! Boards and sets in brackets: one alone, or one after another.

use super::cell_list::{self, Pairs};
use super::metadata::Beside;
use super::{brackets, leetcode};
use crate::error::{Error, ErrorKind, Result};
use crate::format::source::{Draft, Item, Source};
use crate::format::text::before;
use crate::limits::MAX_ITEMS;

const MAY_BE_PLACES: &str = "for the places of live cells, write a set such as {(0, 1), (1, 1)}";

/// Where the first board or set begins.
pub(super) fn find_start(text: &str) -> Option<&str> {
    let start = text.trim_start();
    (cell_list::after_empty_set(start).map(|_| start)).or_else(|| brackets::find_start(text))
}

/// Reads all the boards and sets from `start` on, with any name, size and rule that stand beside them.
pub(super) fn parse(start: &str, source: &Source) -> Result<Draft> {
    let above = before(start, source.text);
    let beside = Beside([above, Pairs::survey(start).after]);
    let mut reader = Reader {
        source,
        name: beside.name(),
        size: beside.size(),
        items: Vec::new(),
        is_doubtful: false,
    };
    let mut rest = reader.read(start)?;
    while let Some(next) = next_item(rest) {
        rest = reader.read(next)?;
    }
    brackets::check_ending(rest, source)?;

    let mut draft = match <[Item; 1]>::try_from(reader.items) {
        Ok([item]) => Draft::of_item(item),
        Err(items) => Draft {
            items,
            ..Draft::default()
        },
    };
    if let Some(stack) = &draft.stack {
        (draft.remarks).extend(leetcode::check_output(stack, rest, source));
        draft.remarks.extend(leetcode::count_others(rest));
    } else if draft.lists_cells {
        draft.size = reader.size;
    }
    if reader.is_doubtful {
        let doubt = format!("these pairs are read as the rows of a board: {MAY_BE_PLACES}");
        draft.remarks.push(doubt);
    }
    Beside([above, rest]).read_rule(source, &mut draft)?;
    Ok(draft)
}

fn next_item(rest: &str) -> Option<&str> {
    let next = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    let is_empty = next.starts_with("[]") || cell_list::after_empty_set(next).is_some();
    (is_empty || brackets::depth(next) >= 2).then_some(next)
}

struct Reader<'a> {
    source: &'a Source<'a>,
    /// What the first item is called, and the size beside it.
    name: &'a str,
    size: Option<(u64, u64)>,
    items: Vec<Item>,
    /// Whether pairs that were read as a board's rows might have been meant as coordinates.
    is_doubtful: bool,
}

impl Reader<'_> {
    /// Reads one board, nest of boards or set, and returns the text that follows.
    fn read<'a>(&mut self, start: &'a str) -> Result<&'a str> {
        let source = self.source;
        if self.items.len() >= MAX_ITEMS {
            let message = format!(
                "more than 2^{} sets or sizes are too many",
                MAX_ITEMS.ilog2()
            );
            return Err(source.locate(Error::new(ErrorKind::TooLarge, message), start));
        } else if let Some(rest) = cell_list::after_empty_set(start) {
            self.items.push(Item::Set(Default::default()));
            return Ok(rest);
        }
        let pairs = Pairs::survey(start);
        let is_expected = source.expects_places && (pairs.are_any() || start.starts_with("[]"));
        if is_expected || pairs.are_places(self.size, self.name) {
            let (set, rest) = cell_list::parse(start, source)?;
            self.items.push(set);
            return Ok(rest);
        }
        self.is_doubtful |= pairs.are_any()
            && self.size.is_none()
            && (pairs.are_tuples || self.name.contains("cells"));
        let (stacks, rest) = brackets::parse(start, source).map_err(|error| {
            match pairs.has_coordinates && pairs.after.starts_with([']', '}']) {
                true => error.with_hint(MAY_BE_PLACES),
                false => error,
            }
        })?;
        for stack in stacks {
            match self.items.last_mut() {
                Some(Item::Boards(earlier)) if earlier.can_append(&stack) => {
                    earlier.append(stack)?
                }
                _ => self.items.push(Item::Boards(stack)),
            }
        }
        Ok(rest)
    }
}
