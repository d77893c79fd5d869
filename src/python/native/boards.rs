//! The bounded problem. Cells are bytes in C order.

use lifeplane::{Edges, Explanation, Film, Input, Rule, Stack, Stepper};
use numpy::{PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::{Outcome, detached};

pub fn parse_rule(rule: Option<&str>) -> Outcome<Rule> {
    Ok(rule.map(str::parse).transpose()?.unwrap_or_default())
}

fn stepper(boards: Stack, edges: Option<&str>, rule: Option<&str>) -> Outcome<Stepper> {
    let edges: Option<Edges> = edges.map(str::parse).transpose()?;
    let rule = parse_rule(rule)?;
    // The general way would serve both, but shows in the time of a small board.
    Ok(match rule.grid() {
        None => Stepper::new(boards, rule, edges.unwrap_or_default()),
        Some(_) => Stepper::from_input(Input::from_stack(boards, rule), edges)?,
    })
}

/// Fills `later` with the boards, or their frames, after the run.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
pub fn step(
    boards: PyReadonlyArrayDyn<u8>,
    mut later: PyReadwriteArrayDyn<u8>,
    generations: u64,
    every: Option<u64>,
    edges: Option<&str>,
    rule: Option<&str>,
    engine: &str,
    threads: usize,
) -> Outcome {
    let (&[.., height, width], true) = (boards.shape(), boards.is_c_contiguous()) else {
        return Err(PyValueError::new_err("these are no boards in C order").into());
    };
    let cells = boards.as_slice().map_err(PyErr::from)?;
    let later = later.as_slice_mut().map_err(PyErr::from)?;
    detached(boards.py(), |signals| {
        let mut stepper = stepper(Stack::from_bytes(&[0, height, width], &[])?, edges, rule)?;
        stepper.set_engine(engine.parse()?);
        // All cores are the default, and setting them again costs a small board time.
        if threads != 0 {
            stepper.set_threads(threads);
        }
        Ok(stepper.run_bytes(cells, later, generations, every, |_| signals.poll())?)
    })
}

/// How many frames `step` takes of each board.
#[pyfunction]
pub fn frames(generations: u64, every: u64) -> Outcome<u64> {
    Ok(Film::new(generations, every)?.frames())
}

/// For each cell its state, its neighbours, its mark and its next state; and the tables of those.
type ExplainedStep = (Vec<[i32; 4]>, [Vec<String>; 5]);

#[pyfunction]
pub fn explain(
    board: PyReadonlyArrayDyn<u8>,
    generations: u64,
    edges: &str,
    rule: Option<&str>,
) -> Outcome<Vec<ExplainedStep>> {
    let stack = Stack::from_bytes(board.shape(), board.as_slice().map_err(PyErr::from)?)?;
    let (width, area) = (stack.width(), board.len());
    let cell = |step: &Explanation, x: usize, y: usize| {
        let [before, after] = [step.before(), step.after()].map(|board| board.get(x, y).into());
        [before, step.neighbours(x, y).into(), step.mark(x, y), after]
    };
    let cells = |step| (0..area).map(move |n| cell(step, n % width, n / width));
    let steps = stepper(stack, Some(edges), rule)?.explain(generations)?;
    let numbered = steps.iter().zip(1..);
    Ok(numbered
        .map(|(step, number)| (cells(step).collect(), step.tables(number)))
        .collect())
}
