//! The outcome of judging: how many answers are wrong, and the smallest of them, explained.

use std::fmt;
use std::ops::ControlFlow;

use super::Cells;
use crate::board::mistakes::{NAMED_CELLS, other_size};
use crate::error::Result;
use crate::geometry::{Point, Turn};
use crate::stepper::Problem;
use crate::support::text::{counted, grouped};

/// The most wrong cases that are named by number.
const NAMED_CASES: usize = 10;

/// How a solution has done. `Display` prints the full report for people, and with `serde` it serialises as `--json`
/// prints it.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) cases: usize,
    /// Counted from 0.
    pub(crate) wrong: Vec<usize>,
    /// The number of cells compared. For a set, these are the cells that are alive in the answer or should be.
    pub(crate) cells: u128,
    pub(crate) wrong_cells: u128,
    pub(crate) smallest: Option<Mistake>,
    /// Whether the user has the cases, so that their numbers mean something.
    pub(crate) has_numbers: bool,
}

/// One wrong answer.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    pub(crate) number: usize,
    pub(crate) case: Cells,
    pub(crate) expected: Cells,
    /// An answer, or what happened in place of one.
    pub(crate) got: Result<Cells, String>,
    /// What is wrong and why, a line each.
    pub(crate) reasons: Vec<String>,
}

impl Report {
    /// The number of cases that were compared.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// The cases with a wrong answer, counted from 0.
    pub fn wrong(&self) -> &[usize] {
        &self.wrong
    }

    /// The wrong cells as a share of all, which is Kaggle's score.
    pub fn share_of_wrong_cells(&self) -> f64 {
        self.wrong_cells as f64 / self.cells.max(1) as f64
    }

    /// Counts the next case, and returns whether its answer is wrong.
    pub(super) fn count(&mut self, expected: &Cells, got: Option<&Cells>) -> Result<bool> {
        let (cells, wrong_cells) = match (expected, got) {
            (Cells::Board(right), Some(Cells::Board(given)))
                if other_size(given, right).is_none() =>
            {
                let pairs = std::iter::zip(right.as_bytes(), given.as_bytes());
                (
                    pairs.len() as u128,
                    pairs.filter(|(a, b)| a != b).count() as u128,
                )
            }
            (Cells::Set(right), Some(Cells::Set(given))) => {
                let either = right.union(given)?.population();
                (either, either - right.intersection(given)?.population())
            }
            _ => (expected.size().0, expected.size().0),
        };
        let is_wrong = got != Some(expected);
        self.wrong.extend(is_wrong.then_some(self.cases));
        self.cases += 1;
        self.cells = self.cells.saturating_add(cells);
        self.wrong_cells = self.wrong_cells.saturating_add(wrong_cells);
        Ok(is_wrong)
    }
}

impl Mistake {
    /// Fills in the reasons. The case is number `index` of `problem`, and was to run for `generations`.
    pub(super) fn explain(
        &mut self,
        problem: &Problem,
        index: usize,
        generations: u64,
    ) -> Result<()> {
        let go_on = &mut |_| ControlFlow::Continue(());
        let before = (generations.checked_sub(1))
            .and_then(|last| problem.cells_after(index, last, go_on).ok());
        let with_reason = |(what, cell): (String, Point)| {
            let why = before
                .as_ref()
                .and_then(|before| problem.decision(before, cell));
            why.map_or(format!("{what}."), |why| format!("{what}: {why}."))
        };
        let (wrong, count): (Vec<(String, Point)>, u128) = match (&self.expected, &self.got) {
            (_, Err(what_happened)) => {
                self.reasons.push(what_happened.clone());
                return Ok(());
            }
            (Cells::Board(right), Ok(Cells::Board(given))) => {
                if let Some(sizes) = other_size(given, right) {
                    self.reasons
                        .push(format!("The answer has the wrong size: {sizes}."));
                    return Ok(());
                }
                let (corner, wrong) = (problem.place(index).0.top_left(), given.wrong_cells(right));
                let placed = |(what, x, y)| (what, corner.offset(x as i64, y as i64));
                (
                    wrong.clone().take(NAMED_CELLS).map(placed).collect(),
                    wrong.count() as u128,
                )
            }
            (Cells::Set(right), Ok(Cells::Set(given))) => {
                let (missing, extra) = (right.difference(given)?, given.difference(right)?);
                if given.turned_by(Turn::SwapXy)?.same_cells(right) {
                    let hint = "With the two numbers of each pair swapped it is right: here a cell is (column, row).";
                    self.reasons.push(hint.into());
                }
                let wrong = (missing.cells().map(|cell| (cell, "alive")))
                    .chain(extra.cells().map(|cell| (cell, "dead")))
                    .map(|(cell, state)| {
                        (format!("({}, {}) should be {state}", cell.x, cell.y), cell)
                    });
                (
                    wrong.take(NAMED_CELLS).collect(),
                    missing.population() + extra.population(),
                )
            }
            _ => (Vec::new(), 0),
        };
        let more = count - wrong.len() as u128;
        self.reasons.extend(wrong.into_iter().map(with_reason));
        (self.reasons).extend((more > 0).then(|| format!("And {} more.", grouped(more))));
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cases, wrong) = (grouped(self.cases as u64), self.wrong.len());
        let Some(mistake) = &self.smallest else {
            return match self.cases {
                1 => write!(f, "The answer is right."),
                _ => write!(f, "All {cases} answers are right."),
            };
        };
        let verb = if wrong == 1 { "is" } else { "are" };
        if !self.has_numbers {
            let wrong = grouped(wrong as u64);
            match self.cases {
                1 => write!(f, "the first answer is wrong.")?,
                _ => write!(f, "{wrong} of {cases} answers {verb} wrong.")?,
            }
            writeln!(f, "\nThe smallest case that shows it:")?;
        } else if self.cases == 1 {
            writeln!(f, "the answer is wrong.")?;
        } else {
            let named = self.wrong.iter().take(NAMED_CASES);
            let named: Vec<String> = named.map(|number| (number + 1).to_string()).collect();
            let more = if wrong > NAMED_CASES { ", …" } else { "" };
            let (wrong, named) = (grouped(wrong as u64), named.join(", "));
            writeln!(
                f,
                "{wrong} of {cases} answers {verb} wrong. Counted from 1: {named}{more}"
            )?;
            let (wrong_cells, cells) = (grouped(self.wrong_cells), counted(self.cells, "cell"));
            let share = self.share_of_wrong_cells();
            writeln!(
                f,
                "Wrong cells: {wrong_cells} of {cells}, a share of {share:.5}"
            )?;
            writeln!(
                f,
                "The smallest wrong case is number {}:",
                mistake.number + 1
            )?;
        }
        writeln!(f, "case      {}", mistake.case.to_text())?;
        write!(f, "expected  {}", mistake.expected.to_text())?;
        if let Ok(got) = &mistake.got {
            write!(f, "\ngot       {}", got.to_text())?;
        }
        (mistake.reasons.iter()).try_for_each(|reason| write!(f, "\n{reason}"))
    }
}
