//! The runs of RLE.

use nom::bytes::complete::take_while;
use nom::character::complete::{anychar, one_of, satisfy};
use nom::combinator::{opt, recognize};
use nom::{IResult, Parser};

use crate::error::{Error, Result};
use crate::format::source::{Draft, Source, too_many_cells};
use crate::geometry::{Point, Span, off_the_plane};
use crate::limits::{MAX_LISTED_CELLS, PLANE_RADIUS};
use crate::quadtree::{RowBuilder, Tree};
use crate::rule::States;

/// A longer run of live cells makes the reader count all cells before it stores any more.
const LONG_RUN: u64 = 1 << 16;

/// Whether `text` holds only what two-state runs are made of.
pub(super) fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| matches!(c, '0'..='9' | 'b' | 'o' | 'B' | 'O' | '$' | ' ' | '\t'))
}

enum Item<'a> {
    Cells {
        count: u64,
        alive: bool,
    },
    Rows(u64),
    Comment(&'a str),
    /// The `!`, or the end of the text.
    End {
        marked: bool,
    },
}

/// The digits of a count, which may be broken across lines.
fn count(input: &str) -> IResult<&str, &str> {
    let more = |mut rest: &'_ str| -> usize {
        let length = rest.len();
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            match rest.trim_start_matches([' ', '\t']).strip_prefix('\n') {
                Some(next_line) => rest = next_line.trim_start(),
                None => return length - rest.len(),
            }
        }
    };
    satisfy(|c| c.is_ascii_digit())
        .parse(input)
        .map(|_| (&input[more(input)..], &input[..more(input)]))
}

/// A state above 24, such as `pA`.
fn high_state(input: &str) -> IResult<&str, u32> {
    (
        satisfy(|c| matches!(c, 'p'..='y')),
        satisfy(|c| matches!(c, 'A'..='X')),
    )
        .map(|(high, low)| 24 * (high as u32 - 'o' as u32) + (low as u32 - '@' as u32))
        .parse(input)
}

/// The item at the start of `text`, and what follows it.
fn item<'a>(text: &'a str, states: States, source: &Source) -> Result<(&'a str, Item<'a>)> {
    let comment: IResult<&str, &str> =
        recognize((one_of("#"), take_while(|c| c != '\n'))).parse(text);
    if let Ok((rest, line)) = comment {
        let before = &source.whole[..source.whole.len() - super::from(text, source.whole).len()];
        if before.trim_end_matches([' ', '\t']).ends_with('\n') {
            return Ok((rest, Item::Comment(line)));
        }
    }
    let (at_letter, digits) = opt(count).parse(text).unwrap_or((text, None));
    let count = match digits {
        None => 1,
        Some(digits) => (digits.chars().filter_map(|c| c.to_digit(10)))
            .try_fold(0, |count: u64, digit| {
                count.checked_mul(10)?.checked_add(digit.into())
            })
            .ok_or_else(|| source.fault(text, "the run count is too large"))?,
    };
    let cells = |rest: &'a str, state: u32| match states.is_alive(state) {
        Ok(alive) => Ok((rest, Item::Cells { count, alive })),
        Err(error) => Err(source.locate(error, at_letter)),
    };
    if let (Ok((rest, state)), false) = (high_state(at_letter), states == States::Two) {
        return cells(rest, state);
    }
    let next: IResult<&str, char> = anychar(at_letter);
    match (next.ok(), digits) {
        (None, None) => Ok((text, Item::End { marked: false })),
        (None, Some(_)) => Err(source.fault(text, "the file is truncated: it ends inside a count")),
        (Some((rest, '!')), None) => Ok((rest, Item::End { marked: true })),
        (Some((_, '$')), _) if count == 0 => {
            Err(source.fault(text, "a count of 0 before `$` could mean no new row or one"))
        }
        (Some((rest, '$')), _) => Ok((rest, Item::Rows(count))),
        (Some((rest, 'b' | '.')), _) => cells(rest, 0),
        (Some((rest, 'o' | 'p'..='z')), _) if is_live_letter(at_letter) => cells(rest, 1),
        (Some((rest, 'B')), _) if states == States::Two => cells(rest, 0),
        (Some((rest, 'O')), _) if states == States::Two => cells(rest, 1),
        (Some((rest, letter @ 'A'..='X')), _) => cells(rest, letter as u32 - '@' as u32),
        (_, Some(_)) => Err(source.unexpected(at_letter, "b, o or $ after the count")),
        (_, None) => Err(source.unexpected(at_letter, "b, o, $ or !")),
    }
}

/// Besides `o`, some collections mark live cells with `x`, `y` and `z`, and Golly takes `p` to `w`.
fn is_live_letter(text: &str) -> bool {
    high_state(text).is_err()
}

/// Where the next cell goes.
struct Pen {
    builder: RowBuilder,
    left: i128,
    x: i128,
    y: i128,
    live_cells: u64,
}

impl Pen {
    /// Draws up to 64 cells, and moves on by `length`.
    #[inline]
    fn draw(&mut self, bits: u64, length: u64) -> Result<()> {
        if bits != 0 {
            let radius = i128::from(PLANE_RADIUS);
            if self.y >= radius || self.x + i128::from(bits.ilog2()) >= radius {
                return Err(off_the_plane("this run"));
            }
            self.live_cells += u64::from(bits.count_ones());
            if self.live_cells > MAX_LISTED_CELLS {
                return Err(too_many_cells());
            }
            self.builder.span(Span {
                x: self.x as i64,
                y: self.y as i64,
                bits,
            });
        }
        self.x += i128::from(length);
        Ok(())
    }

    fn draw_run(&mut self, count: u64) -> Result<()> {
        (0..count).step_by(64).try_for_each(|done| {
            let length = (count - done).min(64);
            self.draw(u64::MAX >> (64 - length), length)
        })
    }

    /// Draws the plain runs of `b` and `o` that `text` starts with, and returns the rest. Files
    /// are little else, and this takes them many times faster than [`item`], as only a full word
    /// of cells makes it branch.
    fn draw_plain_runs<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let (mut bits, mut length): (u64, u64) = (0, 0);
        // The count that is being read, and its digits.
        let (mut count, mut digits): (u64, usize) = (0, 0);
        let mut end = text.len();
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            let Class {
                longest_count,
                is_digit,
                is_cell,
                is_alive,
            } = CLASSES[usize::from(byte)];
            let mut run = (count + u64::from(digits == 0)) * u64::from(is_cell);
            if (digits as isize > longest_count.into()) | (length + run >= 64) {
                if digits as isize > longest_count.into() || (run >= 64 && is_alive) {
                    end = at;
                    break;
                }
                self.draw(std::mem::take(&mut bits), std::mem::take(&mut length))?;
                if !is_alive {
                    self.x += i128::from(std::mem::take(&mut run));
                }
            }
            bits |= ((u64::from(is_alive) << run) - u64::from(is_alive)) << length;
            length += run;
            let keep = usize::from(is_digit).wrapping_neg();
            (count, digits) = (
                (10 * count + u64::from(byte % 16)) & keep as u64,
                (digits + 1) & keep,
            );
        }
        self.draw(bits, length)?;
        Ok(&text[end - digits..])
    }
}

/// What a byte is to `draw_plain_runs`.
#[derive(Clone, Copy)]
struct Class {
    /// The most digits that may stand before it: -1 if it is left to `item` in any case.
    longest_count: i8,
    is_digit: bool,
    is_cell: bool,
    is_alive: bool,
}

const CLASSES: [Class; 256] = {
    let other = Class {
        longest_count: -1,
        is_digit: false,
        is_cell: false,
        is_alive: false,
    };
    let (mut classes, mut digit) = ([other; 256], b'0');
    while digit <= b'9' {
        classes[digit as usize] = Class {
            longest_count: 16,
            is_digit: true,
            ..other
        };
        digit += 1;
    }
    classes[b'\n' as usize] = Class {
        longest_count: 0,
        ..other
    };
    classes[b'b' as usize] = Class {
        longest_count: 17,
        is_cell: true,
        ..other
    };
    classes[b'o' as usize] = Class {
        is_alive: true,
        ..classes[b'b' as usize]
    };
    classes
};

pub(super) fn read(mut text: &str, source: &Source, draft: &mut Draft) -> Result<Tree> {
    let Point { x, y } = draft.position.unwrap_or_default();
    let mut pen = Pen {
        builder: RowBuilder::new(),
        left: x.into(),
        x: x.into(),
        y: y.into(),
        live_cells: 0,
    };
    let (mut counted, mut in_long_runs): (bool, u64) = (false, 0);
    loop {
        let locate = |at: &str, error: Error| source.locate(error, at);
        let here = pen
            .draw_plain_runs(text)
            .map_err(|error| locate(text, error))?
            .trim_start();
        let item;
        (text, item) = self::item(here, draft.states, source)?;
        match item {
            Item::Cells {
                count,
                alive: false,
            } => pen.x += i128::from(count),
            Item::Cells { count, alive: true } => {
                in_long_runs = in_long_runs.saturating_add(count);
                if (count > LONG_RUN || in_long_runs > MAX_LISTED_CELLS / 16)
                    && !std::mem::replace(&mut counted, true)
                {
                    check_count(here, pen.live_cells, draft.states, source)?;
                }
                pen.draw_run(count).map_err(|error| locate(here, error))?;
            }
            Item::Rows(count) => {
                (pen.x, pen.y) = (pen.left, pen.y + i128::from(count));
                pen.builder.check_size()?;
            }
            Item::Comment(line) => draft.read_note(line),
            Item::End { marked } => {
                let (columns, rows) = (
                    pen.x - pen.left,
                    pen.y - i128::from(y) + i128::from(pen.x > pen.left),
                );
                let end = &source.text[source
                    .text
                    .trim_end()
                    .len()
                    .min(source.text.len() - here.len())..];
                return match draft
                    .size
                    .and_then(|size| damage(size, columns, rows, marked))
                {
                    Some(cause) => Err(source.fault(end, cause)),
                    None => Ok(pen.builder.finish()),
                };
            }
        }
    }
}

/// The header's size never clips, but it can show that the runs are not what their author wrote.
/// `columns` are those of the last row.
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
            Item::Cells { count, alive: true } => live_cells = live_cells.saturating_add(count),
            Item::End { .. } => return Ok(()),
            _ => {}
        }
        if live_cells > MAX_LISTED_CELLS {
            return Err(source.locate(too_many_cells(), here));
        }
    }
}
