//! The bounded problem. Cells are bytes in C order.

use lifeplane::{
    Edges, Explanation, Film, Form, Input, Kind, Picture, Progress, Rule, Stack, Stepper, Times,
    Universe,
};
use numpy::{PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::call::{Interruptible, Outcome, Window, detached, to_rect};

pub fn parse_rule(rule: Option<&str>) -> Outcome<Rule> {
    Ok(rule.map(str::parse).transpose()?.unwrap_or_default())
}

fn stepper(boards: Stack, edges: Option<&str>, rule: Option<&str>) -> Outcome<Stepper> {
    let edges: Option<Edges> = edges.map(str::parse).transpose()?;
    let rule = parse_rule(rule)?;
    // `from_input` would handle both cases, but its overhead is noticeable for a small board.
    Ok(match rule.grid() {
        None => Stepper::new(boards, rule, edges.unwrap_or_default()),
        Some(_) => Stepper::from_input(Input::from_stack(boards, rule), edges)?,
    })
}

/// The edges, the rule, the engine, the threads and the window.
#[derive(FromPyObject)]
pub struct Options(
    Option<PyBackedStr>,
    Option<PyBackedStr>,
    PyBackedStr,
    usize,
    Option<Window>,
);

impl Options {
    fn stepper(&self, boards: Stack) -> Outcome<Stepper> {
        let Self(edges, rule, engine, threads, window) = self;
        let mut stepper = stepper(boards, edges.as_deref(), rule.as_deref())?;
        stepper.set_engine(engine.parse()?);
        // 0 means all cores, which is the default. Setting it again would slow the step of a small board.
        if *threads != 0 {
            stepper.set_threads(*threads);
        }
        if let Some(window) = *window {
            stepper.set_window(to_rect(window)?)?;
        }
        Ok(stepper)
    }

    /// The boards as a stack of shape (N, H, W).
    fn pack(&self, (shape, cells): Cells) -> Outcome<Stack> {
        Ok(Stack::pack(&shape, cells, self.3)?)
    }
}

/// The generations, the stride, a list of times, and a time for each board.
#[derive(FromPyObject)]
pub struct When<'py>(
    u64,
    Option<u64>,
    Option<PyReadonlyArrayDyn<'py, u64>>,
    Option<PyReadonlyArrayDyn<'py, u64>>,
);

impl When<'_> {
    fn times(&self) -> PyResult<Times<'_>> {
        Ok(match self {
            Self(.., Some(at), _) => Times::At(at.as_slice()?),
            Self(.., Some(each)) => Times::PerBoard(each.as_slice()?),
            &Self(generations, every, ..) => Times::with_stride(generations, every),
        })
    }
}

/// The number of boards, their height and their width, and their cells.
type Cells<'a> = ([usize; 3], &'a [u8]);

pub fn cells<'a>(boards: &'a PyReadonlyArrayDyn<u8>) -> PyResult<Cells<'a>> {
    let (&[ref leading @ .., height, width], true) = (boards.shape(), boards.is_c_contiguous())
    else {
        return Err(PyValueError::new_err("these are no boards in C order"));
    };
    Ok((
        [leading.iter().product(), height, width],
        boards.as_slice()?,
    ))
}

/// Fills `later` with the boards, or their frames, after the run.
#[pyfunction]
pub fn step(
    boards: PyReadonlyArrayDyn<u8>,
    mut later: PyReadwriteArrayDyn<u8>,
    when: When,
    options: Options,
) -> Outcome {
    let (([_, height, width], cells), times) = (cells(&boards)?, when.times()?);
    let later = later.as_slice_mut().map_err(PyErr::from)?;
    detached(boards.py(), |signals| {
        let stepper = options.stepper(Stack::from_bytes(&[0, height, width], &[])?)?;
        Ok(stepper.frames_of_bytes(cells, later, times, |_| signals.poll())?)
    })
}

/// Fills `counts` with the little-endian population of each frame.
#[pyfunction]
pub fn populations(
    boards: PyReadonlyArrayDyn<u8>,
    against: Option<PyReadonlyArrayDyn<u8>>,
    mut counts: PyReadwriteArrayDyn<u8>,
    when: When,
    options: Options,
) -> Outcome {
    let (ours, theirs) = (cells(&boards)?, against.as_ref().map(cells).transpose()?);
    let (times, counts) = (when.times()?, counts.as_slice_mut().map_err(PyErr::from)?);
    detached(boards.py(), |signals| {
        let stepper = options.stepper(options.pack(ours)?)?;
        let against = theirs.map(|cells| options.pack(cells)).transpose()?;
        Ok(stepper.populations_into(times, against.as_ref(), counts, |_| signals.poll())?)
    })
}

/// The kinds that occur, and the census by apgcode.
type Summary = (Vec<String>, Vec<(String, u64)>);

/// Fills a row of `table` for each board: its lifespan, its period, its population, and the index of
/// its kind. `report` is told now and then how many boards are done.
#[pyfunction]
pub fn fates(
    boards: PyReadonlyArrayDyn<u8>,
    mut table: PyReadwriteArrayDyn<i64>,
    max_generations: u64,
    options: Options,
    report: Py<PyAny>,
) -> Outcome<Summary> {
    let (cells, table) = (cells(&boards)?, table.as_slice_mut().map_err(PyErr::from)?);
    detached(boards.py(), |signals| {
        let poll =
            |now: Progress| signals.poll_and(|py| report.call1(py, (now.generation(),)).map(drop));
        let fates = (options.stepper(options.pack(cells)?)?).fates(max_generations, poll)?;
        let mut kinds: Vec<Kind> = Vec::new();
        for (fate, row) in fates.boards().iter().zip(table.as_chunks_mut().0) {
            let known = kinds.iter().position(|&kind| kind == fate.kind);
            let kind = known.unwrap_or(kinds.len());
            kinds.extend(known.is_none().then_some(fate.kind));
            let signed = |number: u128| i64::try_from(number).unwrap_or(i64::MAX);
            *row = [
                fate.lifespan.map_or(-1, |lifespan| signed(lifespan.into())),
                fate.period.map_or(0, |period| signed(period.into())),
                signed(fate.population),
                kind as i64,
            ];
        }
        let census = fates.census().into_iter();
        let census = census.map(|(object, count)| (object.apgcode().to_owned(), count));
        Ok((
            kinds.iter().map(Kind::to_string).collect(),
            census.collect(),
        ))
    })
}

/// A PNG of one board, or a GIF of several.
#[pyfunction]
pub fn draw(
    boards: PyReadonlyArrayDyn<u8>,
    scale: Option<u32>,
    theme: &str,
    fps: Option<f64>,
) -> Outcome<Vec<u8>> {
    let ((shape, cells), is_film) = (cells(&boards)?, boards.ndim() > 2);
    detached(boards.py(), |signals| {
        let window = to_rect((0, 0, shape[2] as u64, shape[1] as u64))?;
        let mut picture = Picture::for_board(window, shape[0] as u64, scale)?;
        picture = fps
            .map_or(Ok(picture), |fps| picture.with_fps(fps))?
            .with_theme(theme.parse()?);
        let (stack, mut out) = (
            Stack::from_bytes(&shape, cells)?,
            Interruptible(Vec::new(), signals),
        );
        let states = (stack.boards()).map(|board| Universe::from_board(&board, (0, 0)));
        let form = if is_film { Form::Gif } else { Form::Png };
        picture.write_states((form, shape[0]), states, &mut out)?;
        Ok(out.0)
    })
}

#[pyfunction]
pub fn rule_from_counts(birth: Vec<u8>, survival: Vec<u8>) -> Outcome<String> {
    Ok(Rule::from_counts(&birth, &survival)?.to_string())
}

#[pyfunction]
pub fn rule_counts(rule: &str) -> Outcome<Option<(Vec<u8>, Vec<u8>)>> {
    Ok(rule.parse::<Rule>()?.counts())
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
