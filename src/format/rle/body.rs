//! The runs of RLE, drawn as cells.

use nom::Finish;

use super::fast;
use super::grammar::{self, Fault, Item, Symbol};
use crate::error::{Error, Result};
use crate::format::cell_writer::CellWriter;
use crate::format::source::{Draft, Source, too_many_cells};
use crate::format::text::before;
use crate::limits::MAX_LISTED_CELLS;
use crate::quadtree::Tree;
use crate::rule::States;

/// A longer run of live cells makes the reader count all cells before it stores any more.
const LONG_RUN: u64 = 1 << 16;

/// Returns the cells, and the text after the `!`.
pub(super) fn read<'a>(
    mut text: &'a str,
    source: &Source,
    draft: &mut Draft,
) -> Result<(Tree, &'a str)> {
    let mut cell_writer = CellWriter::new(draft.position.unwrap_or_default());
    let (mut counted, mut in_long_runs): (bool, u64) = (false, 0);
    loop {
        if source.layer.is_none() {
            text =
                fast::draw(&mut cell_writer, text).map_err(|error| source.locate(error, text))?;
        }
        let here = text.trim_start();
        let locate = |error: Error| source.locate(error, here);
        let item;
        (text, item) = self::item(here, draft.states, source)?;
        match item {
            Item::Comment(line) => super::header::read_comment(line, source, draft)?,
            Item::Run(count, Symbol::Cell(state)) => {
                let count = count.unwrap_or(1);
                let letter = || here.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
                if !draft.is_alive(state, source, |error| source.locate(error, letter()))? {
                    cell_writer.skip(count);
                    continue;
                }
                in_long_runs = in_long_runs.saturating_add(count);
                if !counted && (count > LONG_RUN || in_long_runs > MAX_LISTED_CELLS / 16) {
                    check_count(here, cell_writer.live_cells(), draft.states, source)?;
                    counted = true;
                }
                cell_writer.draw_run(count).map_err(locate)?;
            }
            Item::Run(Some(0), Symbol::NextRow) => {
                return Err(
                    source.fault(here, "a count of 0 before `$` could mean no new row or one")
                );
            }
            Item::Run(count, Symbol::NextRow) => cell_writer.next_row(count.unwrap_or(1))?,
            Item::Run(Some(_), Symbol::EndOfText) => {
                return Err(source.fault(here, "the file is truncated: it ends inside a count"));
            }
            Item::Run(count, end @ (Symbol::End | Symbol::EndOfText)) => {
                let ((columns, rows), marked) = (cell_writer.extent(), matches!(end, Symbol::End));
                if let Some(cause) = draft
                    .size
                    .and_then(|size| damage(size, columns, rows, marked))
                {
                    let after_last_line = &source.text[source.text.trim_end().len()..];
                    return Err(source.fault(if marked { here } else { after_last_line }, cause));
                }
                if count.is_some() && draft.size.is_none_or(|(_, height)| rows < height.into()) {
                    draft.remark(
                        source,
                        here,
                        "the count before `!` has no letter, and is ignored",
                    );
                }
                return Ok((cell_writer.finish(), text));
            }
        }
    }
}

/// The grammar's next item, or its fault in words.
fn item<'a>(text: &'a str, states: States, source: &Source) -> Result<(&'a str, Item<'a>)> {
    match grammar::item(text, states).finish() {
        Ok((_, Item::Comment(_)))
            if !before(text, source.whole)
                .trim_end_matches([' ', '\t'])
                .ends_with('\n') =>
        {
            Err(source.unexpected(text, "b, o, $ or !"))
        }
        Ok(parsed) => Ok(parsed),
        Err(Fault::CountTooLarge) => Err(source.fault(text, "the run count is too large")),
        Err(Fault::NoSymbol(rest)) if rest.len() < text.len() => {
            Err(source.unexpected(rest, "b, o or $ after the count"))
        }
        Err(Fault::NoSymbol(rest)) => Err(source.unexpected(rest, "b, o, $ or !")),
    }
}

/// Describes the damage, if the header's size shows that the runs are not what their author wrote. The size never clips
/// the pattern. `columns` is the length of the last row, and `marked` says whether the runs ended with `!`.
fn damage((width, height): (u64, u64), columns: i128, rows: i128, marked: bool) -> Option<String> {
    let (is_short, is_wide) = (rows < height.into(), width > 0 && columns > width.into());
    match (marked, is_short, is_wide) {
        (true, true, true) if rows == 1 => Some(format!(
            "the header promises {height} rows of {width} cells, but there is one of {columns}: \
             a shell may have eaten each `$`, so put the pattern in single quotes"
        )),
        (false, true, _) => Some(format!(
            "the file is truncated: it has no `!`, and only {rows} of {height} rows"
        )),
        (false, _, true) => Some(format!(
            "there is no `!`, and the last row runs past the header's {width} columns"
        )),
        _ => None,
    }
}

/// Fails if the runs in `text` would take `live_cells` over the limit.
fn check_count(mut text: &str, mut live_cells: u64, states: States, source: &Source) -> Result<()> {
    loop {
        let (here, item);
        here = text.trim_start();
        (text, item) = self::item(here, states, source)?;
        match item {
            Item::Run(count, Symbol::Cell(state)) if state % 2 == 1 => {
                live_cells = live_cells.saturating_add(count.unwrap_or(1));
            }
            Item::Run(_, Symbol::End | Symbol::EndOfText) => return Ok(()),
            _ => {}
        }
        if live_cells > MAX_LISTED_CELLS {
            return Err(source.locate(too_many_cells(), here));
        }
    }
}
