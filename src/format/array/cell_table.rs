//! Live cells as a table under `x,y` or `row,col`, perhaps among other columns.

use super::cell_list::{push, set_of};
use super::csv::{FieldSplit, is_blank, is_row};
use super::header::{is_label, is_rule};
use super::number;
use crate::error::Result;
use crate::format::source::{Draft, Source};
use crate::format::text::{after, from};
use crate::geometry::Point;
use crate::support::text::quoted;

/// The header must lie within `MOST_TITLE_LINES` lines of a title, and be at most `LONGEST_HEADER` bytes long.
const MOST_TITLE_LINES: usize = 6;
const LONGEST_HEADER: usize = 200;

/// The fields of a line. `Unnamed: 0`, which is pandas' name for a column of labels, counts as one field.
fn fields(line: &str) -> Vec<&str> {
    let mut fields: Vec<&str> = FieldSplit::of(line)
        .fields(line)
        .map(|it| it.trim_matches(['"', '\'']))
        .collect();
    fields.dedup_by(|number, name| *name == "Unnamed:" && number.parse::<u8>().is_ok());
    fields
}

fn is_written(line: &&str) -> bool {
    !is_blank(line) && !is_rule(line) && !line.starts_with("# ")
}

/// A header, and where its columns stand in the rows.
struct CellTable<'a> {
    header: &'a str,
    rows: &'a str,
    x: usize,
    y: usize,
    /// The column that says whether the cell is alive, if there is one.
    state: Option<usize>,
    /// The names of the columns that are not read.
    others: Vec<&'a str>,
    width: usize,
}

impl<'a> CellTable<'a> {
    /// The table whose header is at `line` of `text`, or just below a title there.
    fn find(line: &str, text: &'a str) -> Option<Self> {
        if line.len() > LONGEST_HEADER {
            return None;
        }
        let lines = from(line, text).lines().take(MOST_TITLE_LINES);
        let mut titles = lines.take_while(|line| line.len() <= LONGEST_HEADER && !is_row(line));
        titles.find_map(|header| Self::under(header, after(header, text)))
    }

    fn under(header: &'a str, rows: &'a str) -> Option<Self> {
        let mut names = fields(header);
        let column = |names: &[&str], wanted: &[&str]| {
            let is_wanted = |name: &&str| wanted.iter().any(|it| name.eq_ignore_ascii_case(it));
            names.iter().rposition(is_wanted)
        };
        let place = |names: &[&str]| {
            let plain = column(names, &["x"]).zip(column(names, &["y"]));
            plain.or(column(names, &["col", "column"]).zip(column(names, &["row"])))
        };
        // In lifeplane's own statistics, `x,y` is the corner of the bounding box and no cell.
        if place(&names).is_none()
            || header.starts_with(['#', '!'])
            || header.contains("population")
        {
            return None;
        }
        // A header may leave out the name of one column of labels.
        let first = rows.lines().find(is_written).map_or(Vec::new(), fields);
        if first.len() == names.len() + 1 {
            names.insert(0, "");
        }
        let ((x, y), state) = (
            place(&names)?,
            column(&names, &["alive", "live", "state", "value"]),
        );
        let is_other = |&(at, name): &(usize, &str)| {
            at != x && at != y && Some(at) != state && !name.is_empty() && !is_label(name)
        };
        let others: Vec<&str> = (names.iter().copied().enumerate())
            .filter(is_other)
            .map(|(_, name)| name)
            .collect();

        // If the header has other words too, its x and y may be part of a title, or name columns of a board.
        let has_place = || {
            [x, y]
                .iter()
                .all(|&at| first.get(at).is_some_and(|it| number(it).is_some()))
        };
        let is_cell = |field: &&str| matches!(number(field), Some(0.0 | 1.0));
        let is_board = || {
            rows.lines()
                .filter(is_written)
                .all(|row| fields(row).iter().skip(x.min(y).min(1)).all(is_cell))
        };
        (others.is_empty() || (has_place() && !is_board())).then_some(Self {
            header,
            rows,
            x,
            y,
            state,
            others,
            width: names.len(),
        })
    }
}

pub(in crate::format) fn starts(line: &str, text: &str) -> bool {
    CellTable::find(line, text).is_some()
}

pub(in crate::format) fn parse(source: &Source, line: &str) -> Result<Draft> {
    let table =
        CellTable::find(line, source.text).ok_or_else(|| source.fault(line, "expected `x,y`"))?;
    let allowed = table.x.max(table.y).max(table.state.unwrap_or(0)) + 1..=table.width;
    let mut cells: Vec<Point> = Vec::new();
    for row in table.rows.lines().filter(is_written) {
        let values = fields(row);
        if !allowed.contains(&values.len()) {
            return Err(source.fault(row, "expected a value for each column of the header"));
        }
        match table.state.map(|at| (values[at], number(values[at]))) {
            Some((_, Some(0.0))) => {}
            Some((_, Some(1.0))) | None => {
                push(&mut cells, values[table.x], values[table.y], source)?
            }
            Some((state, _)) => return Err(source.fault(state, "a cell's state is 0 or 1")),
        }
    }
    let mut draft = Draft::of_item(set_of(cells)?);
    if !table.others.is_empty() {
        let names: Vec<String> = table.others.iter().map(|name| quoted(name)).collect();
        let message = format!(
            "all rows are read as one state, without {}",
            names.join(" and ")
        );
        draft.remark(source, table.header, &message);
    }
    Ok(draft)
}
