//! What the characters of a picture mean.

use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::value;
use nom::{IResult, Parser};

use crate::error::Result;
use crate::format::source::Source;

pub(super) const DOTS: &str = ".·□";
pub(super) const ALIVE: &str = "Oo*Xx#@█■";
/// Marks for a dead cell that also underline titles. So they count only in a picture without dots, and only one kind in
/// each picture.
pub(super) const DASHES: [char; 2] = ['-', '_'];
/// Marks for a live cell that also occur in tables, so a line of them does not prove that the text is a picture.
pub(super) const ALSO_ALIVE: &str = "+1";
const SPACES: [char; 2] = [' ', '\t'];

/// One cell in the usual marks: whether it is alive.
pub(in crate::format) fn cell(input: &str) -> IResult<&str, bool> {
    alt((value(false, one_of(DOTS)), value(true, one_of(ALIVE)))).parse(input)
}

pub(super) fn is_dead(mark: char) -> bool {
    DOTS.contains(mark) || DASHES.contains(&mark)
}

pub(super) fn is_alive(mark: char) -> bool {
    ALIVE.contains(mark) || ALSO_ALIVE.contains(mark)
}

/// How one picture is drawn.
pub(super) struct Marks {
    /// Whether the spaces at both ends of a row are cells.
    is_boxed: bool,
    indent: usize,
    /// What is dead in a picture without dots: a dash or a space.
    dead: Option<char>,
    spaces_separate: bool,
}

impl Marks {
    pub(super) fn of<'a>(
        rows: impl Iterator<Item = &'a str> + Clone,
        is_boxed: bool,
        source: &Source,
    ) -> Result<Self> {
        let rows = rows.map(str::trim_end).filter(|row| !row.is_empty());
        let indent_of = |row: &str| row.len() - row.trim_start_matches(SPACES).len();
        let indent = rows.clone().map(indent_of).min();
        let indent = indent.filter(|_| !is_boxed).unwrap_or(0);
        let rows = rows.map(move |row| &row[indent..]);
        let chars = rows.clone().flat_map(str::chars);
        let dead = match chars.clone().any(|c| DOTS.contains(c)) {
            true => None,
            false => chars.clone().find(|c| DASHES.contains(c)).or(Some(' ')),
        };

        let spaced = rows.clone().find(|row| row.trim_start().contains(SPACES));
        let gap = spaced.map_or(0, |row| {
            let after_first = row.chars().skip(1);
            after_first.take_while(|c| SPACES.contains(c)).count()
        });
        let is_even = |row: &str| {
            let mut chars = row.chars().enumerate();
            chars.all(|(i, c)| SPACES.contains(&c) == (i % (gap + 1) > 0))
        };
        let spaces_separate = gap > 0 && rows.clone().all(is_even);
        if dead == Some(' ') {
            if let Some(row) = spaced.filter(|_| spaces_separate && gap == 1) {
                return Err(source.fault(
                    row,
                    "the spaces could be dead cells or could only separate the cells: draw dead cells as `.`",
                ));
            } else if spaces_separate || !chars.clone().any(|c| c == ' ') {
                check_one_live_mark(rows, source)?;
            }
        }
        Ok(Self {
            is_boxed,
            indent,
            dead,
            spaces_separate: spaces_separate && dead != Some(' '),
        })
    }

    /// Gives `put` the column of each live cell. Returns the row's width.
    pub(super) fn read(
        &self,
        row: &str,
        source: &Source,
        mut put: impl FnMut(usize),
    ) -> Result<usize> {
        let row = row.get(self.indent..).unwrap_or_default();
        let row = if self.is_boxed { row } else { row.trim_end() };
        let mut width: usize = 0;
        for (at, mark) in row.char_indices() {
            match mark {
                '.' => {}
                'O' => put(width),
                ' ' | '\t' if self.spaces_separate => continue,
                _ if Some(mark) == self.dead || DOTS.contains(mark) => {}
                _ if is_alive(mark) => put(width),
                _ => {
                    let expected = "`.` for a dead cell or `O` for a live one";
                    return Err(source.unexpected(&row[at..], expected));
                }
            }
            width += 1;
        }
        Ok(width)
    }
}

/// Fails if a picture with no dead mark has two live marks. One of them must mean dead, but people disagree on which.
fn check_one_live_mark<'a>(rows: impl Iterator<Item = &'a str>, source: &Source) -> Result<()> {
    let mut marks = rows.flat_map(|row| row.matches(is_alive));
    let first = marks.next().unwrap_or_default();
    match marks.find(|&mark| mark != first) {
        Some(second) => Err(source.fault(
            second,
            format!(
                "the picture has only `{first}` and `{second}`, and either could be the dead one: draw dead cells as `.`"
            ),
        )),
        None => Ok(()),
    }
}
