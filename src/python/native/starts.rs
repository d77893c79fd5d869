//! Finds predecessors of boards and of patterns.

use lifeplane::{Input, Progress, Reversal, Reverser, Stack, Start, Target, Times};
use numpy::{PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::boards::{cells, parse_rule};
use crate::call::{Outcome, detached};
use crate::pattern::Pattern;

/// The effort, the margin and the threads.
type Limits = (Option<u64>, Option<u64>, usize);

fn reverser((effort, margin, threads): Limits) -> Reverser {
    let reverser = Reverser::new().with_threads(threads);
    let reverser = effort.map_or(reverser, |effort| reverser.with_effort(effort));
    margin.map_or(reverser, |margin| reverser.with_margin(margin))
}

/// Fills the two arrays of `filled`, even if it is stopped early. The first gets the starts, and the second gets 1 for
/// each board whose start was found and -1 for each that has none.
#[pyfunction]
pub fn reverse(
    boards: PyReadonlyArrayDyn<u8>,
    generations: PyReadonlyArrayDyn<u64>,
    mut filled: (PyReadwriteArrayDyn<u8>, PyReadwriteArrayDyn<i8>),
    how: (Option<String>, Option<String>),
    limits: Limits,
    report: Py<PyAny>,
) -> Outcome {
    let ((shape, cells), generations) = (
        cells(&boards)?,
        generations.as_slice().map_err(PyErr::from)?,
    );
    let (edges, rule) = how;
    let earlier = filled.0.as_slice_mut().map_err(PyErr::from)?;
    let results = filled.1.as_slice_mut().map_err(PyErr::from)?;
    detached(boards.py(), |signals| {
        let input = Input::from_stack(
            Stack::from_bytes(&shape, cells)?,
            parse_rule(rule.as_deref())?,
        );
        let edges = edges.as_deref().map(str::parse).transpose()?;
        let targets = Target::all_of(input, edges, Times::PerBoard(generations))?;
        let poll =
            |now: Progress| signals.poll_and(|py| report.call1(py, (now.generation(),)).map(drop));
        let starts: Vec<Start> = reverser(limits).run(&targets, poll)?;
        let boards = earlier.chunks_mut((shape[1] * shape[2]).max(1));
        for ((start, cells), result) in starts.iter().zip(boards).zip(results) {
            start
                .board()
                .inspect(|board| cells.copy_from_slice(board.as_bytes()));
            *result = match start.result() {
                Reversal::Found => 1,
                Reversal::None | Reversal::GardenOfEden => -1,
                _ => 0,
            };
        }
        Ok(())
    })
}

#[pyfunction]
pub fn predecessor(
    py: Python,
    pattern: &Pattern,
    generations: u64,
    limits: Limits,
) -> Outcome<Pattern> {
    detached(py, |signals| {
        let start = reverser(limits).predecessor(&pattern.0, generations, |_| signals.poll());
        Ok(Pattern(start?))
    })
}
