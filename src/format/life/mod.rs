//! Life 1.05 (blocks of `.` and `*`, each placed by `#P x y`) and Life 1.06 (an `x y` pair a line).
//! XLife's lists are the latter under a bare `#R` or `#A`.

mod write;

pub(crate) use write::write;

use super::plaintext;
use super::source::{Draft, Source, is_prose, pair, split_tag, tree_of};
use super::text::written_lines;
use crate::error::Result;
use crate::geometry::{Point, Rect, off_the_plane};
use crate::support::allocate::reserve;

pub(super) fn is_signature(line: &str) -> bool {
    split_tag(line).is_some_and(|(tag, version)| {
        tag.eq_ignore_ascii_case("life") && version.trim_start().starts_with("1.0")
    })
}

/// Whether `line`, the first of `text` that is no comment, starts an XLife list.
pub(super) fn starts_xlife_list(line: &str, text: &str) -> bool {
    let mut above = written_lines(text).take_while(|above| above.as_ptr() < line.as_ptr());
    pair(line).is_ok_and(|(rest, _)| rest.is_empty())
        && above.any(|above| matches!(above, "#R" | "#A"))
}

pub(super) fn parse(source: &Source) -> Result<Draft> {
    let mut draft = Draft::absolute();
    let mut cells: Vec<Point> = Vec::new();
    let (mut next_row, mut begun): (Point, bool) = (Point::default(), false);
    for line in written_lines(source.text) {
        match split_tag(line) {
            _ if is_signature(line) && begun && !cells.is_empty() => {
                return Err(source.fault(line, "a second pattern starts here: give one"));
            }
            _ if is_signature(line) => begun = true,
            Some(("N" | "n", "")) => draft.read_rule("B3/S23", source)?,
            Some(("R" | "A", "")) => {}
            Some(("R" | "r", rule)) => draft.read_rule(rule, source)?,
            Some(("P" | "p", "")) if cells.is_empty() => next_row = Point::default(),
            Some(("P" | "p", "")) => {}
            Some(("P" | "p", corner)) => next_row = source.point(corner)?,
            Some(("G", number)) => match number.trim().parse() {
                Ok(generation) => draft.pattern.generation = generation,
                Err(_) => draft.read_line(line, source)?,
            },
            Some(_) => draft.read_line(line, source)?,
            None if !begun && cells.is_empty() && is_prose(line) => draft.read_note(line),
            None if line.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') => {
                reserve(&mut cells, 1)?;
                cells.push(source.point(line)?);
                draft.lists_cells = true;
            }
            None => {
                read_row(line, next_row, source, &mut cells)?;
                next_row.y += 1;
            }
        }
    }
    let is_version_106 = |line: &str| is_signature(line) && line.contains("1.06");
    draft.lists_cells |= cells.is_empty() && written_lines(source.text).any(is_version_106);
    Ok(draft.with_tree(tree_of(cells)?))
}

fn read_row(mut row: &str, mut at: Point, source: &Source, cells: &mut Vec<Point>) -> Result<()> {
    reserve(cells, row.matches(|c| c != '.').count())?;
    while !row.is_empty() {
        let (rest, alive) = plaintext::cell(row)
            .map_err(|_| source.unexpected(row, "`.`, `*` or a pair of coordinates"))?;
        if alive && !Rect::PLANE.contains(at) {
            return Err(source.locate(off_the_plane("this cell"), row));
        }
        cells.extend(alive.then_some(at));
        (row, at) = (rest, at.offset(1, 0));
    }
    Ok(())
}
