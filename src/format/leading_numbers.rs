//! Numbers above a board or a list of cells, as courses and take-home tests put them: the size, on one
//! line or two, the number of cells, or the generations to run.

use super::array::{self, cell_list};
use super::plaintext;
use super::source::{Draft, Source};
use super::text::{before, from, written_lines};
use crate::error::Result;

/// The most numbers above the cells: two for the size, a count of cells, and the generations.
const MOST_NUMBERS: usize = 4;

/// The numbers in the lines above `body`.
struct Leading<'a> {
    numbers: Vec<(&'a str, u64)>,
    last_line: &'a str,
    body: &'a str,
}

/// The numbers of a line that has nothing else. Digits with a leading zero are cells, not a number.
fn numbers_of(line: &str) -> Option<Vec<(&str, u64)>> {
    let words = line.split([' ', '\t', ',', ';', 'x']);
    let words = words.filter(|word| !word.is_empty());
    let number = |word| match word {
        _ if str::starts_with(word, ['0', '+']) && word != "0" => None,
        _ => Some((word, word.parse().ok()?)),
    };
    words.take(MOST_NUMBERS + 1).map(number).collect()
}

/// How many values a row has, or if nothing separates them how many characters.
fn width_of(row: &str) -> usize {
    let fields = row.split([' ', '\t', ',', ';']);
    match fields.filter(|field| !field.is_empty()).count() {
        1 => row.chars().count(),
        count => count,
    }
}

impl<'a> Leading<'a> {
    /// The leading numbers that start at `line` of `text`. Numbers such as `10 1` could be cells too, so lines that
    /// correctly describe the body below them are preferred.
    fn find(line: &str, text: &'a str) -> Option<Self> {
        let (text, mut numbers, mut choices) = (from(line, text), Vec::new(), Vec::new());
        for last_line in written_lines(text) {
            let (more, below) = (
                numbers_of(last_line),
                from(last_line, text).split_once('\n'),
            );
            let Some((more, (_, body))) = more.zip(below) else {
                break;
            };
            // Only a size has two numbers on a line. Several such lines are a list of cells.
            if more.len() > 1 && numbers.len() > choices.len() {
                break;
            }
            numbers.extend(more);
            if !(1..=MOST_NUMBERS).contains(&numbers.len()) || body.trim().is_empty() {
                break;
            }
            choices.push(Self {
                numbers: numbers.clone(),
                last_line,
                body,
            });
        }
        let fitting = choices.iter().rposition(Self::describe_body);
        let chosen = fitting.or_else(|| choices.iter().rposition(Self::cannot_be_cells))?;
        Some(choices.swap_remove(chosen))
    }

    fn first_row(&self) -> &'a str {
        written_lines(self.body).next().unwrap_or_default()
    }

    fn describe_body(&self) -> bool {
        let rows = self.body.trim().lines().count() as u64;
        match cell_list::are_lines_of_places(self.body) {
            true => width_of(self.first_row()) > 1 && self.last_line.parse() == Ok(rows),
            false => (self.size_at((width_of(self.first_row()) as u64, rows)))
                .is_some_and(|at| self.numbers[at].1.max(self.numbers[at + 1].1) > 1),
        }
    }

    /// Whether the lines of numbers look unlike the rows below, and so cannot be rows with a bad value.
    fn cannot_be_cells(&self) -> bool {
        let has_digit_rows = self.first_row().bytes().all(|byte| byte.is_ascii_digit());
        let is_no_cell = |&(word, value): &(&str, u64)| {
            word.contains(|c| matches!(c, '2'..='9')) || (value > 1 && !has_digit_rows)
        };
        let is_like_a_row = match self.last_line.parse::<u64>() {
            Ok(_) => has_digit_rows && self.last_line.len() == self.first_row().len(),
            Err(_) => {
                array::is_row(self.first_row())
                    && width_of(self.last_line) == width_of(self.first_row())
            }
        };
        let is_size = matches!(self.numbers[..], [a, b] if a.1.min(b.1) > 0 && (is_no_cell(&a) || is_no_cell(&b)));
        !is_like_a_row && (is_size || self.numbers.iter().all(is_no_cell))
    }

    /// The index of two neighbouring numbers that are this width and height, in either order.
    fn size_at(&self, (width, height): (u64, u64)) -> Option<usize> {
        let mut pairs = self.numbers.windows(2).map(|pair| (pair[0].1, pair[1].1));
        pairs.position(|pair| pair == (width, height) || pair == (height, width))
    }

    /// Removes the numbers that give the size or the cell count of `draft`, and fails if a size is wrong.
    fn match_with(&mut self, draft: &Draft, source: &Source) -> Result<()> {
        let board = (draft.stack.as_ref()).map(|it| (it.width() as u64, it.height() as u64));
        let count = match board.or(draft.size) {
            None => Some(written_lines(self.body).count() as u64),
            Some(size) if self.numbers.len() == 1 => Some(size.0).filter(|_| size.0 == size.1),
            Some((width, height)) => {
                let Some(at) = self.size_at((width, height)) else {
                    let message = format!(
                        "this line is neither cells nor the size of the board below it, which has {height} rows of {width} cells"
                    );
                    return Err(source.fault(self.numbers[0].0, message));
                };
                self.numbers.drain(at..at + 2);
                None
            }
        };
        self.numbers.pop_if(|(_, last)| Some(*last) == count);
        Ok(())
    }
}

pub(super) fn starts(line: &str, text: &str) -> bool {
    Leading::find(line, text).is_some()
}

/// The picture, table or list below the numbers that start at `line`.
pub(super) fn parse(source: &Source, line: &str) -> Result<Draft> {
    let mut leading =
        Leading::find(line, source.text).ok_or_else(|| source.fault(line, "expected a number"))?;
    let text = leading.body;
    let body = Source { text, ..*source };
    let mut draft = if cell_list::are_lines_of_places(text) {
        cell_list::parse_lines(&body, text)?
    } else if plaintext::is_only_marks(text) {
        plaintext::parse(&body)?
    } else {
        array::parse(&body)?.map_or_else(|| plaintext::parse(&body), Ok)?
    };
    leading.match_with(&draft, source)?;
    for (word, _) in leading.numbers {
        let message = format!(
            "the number {word} above the cells is not used: if it counts generations, give it as -g {word}"
        );
        draft.remark(source, word, &message);
    }
    let above = before(line, source.text).lines();
    above.for_each(|note| plaintext::read_comment(note, &mut draft));
    Ok(draft)
}
