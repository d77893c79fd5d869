//! What an input asks to have stepped: boards, which have edges, or sets of cells, which have none.

use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;

use super::decision::decision;
use super::sets::Sets;
use super::{Stepper, Times};
use crate::board::counts::Counts;
use crate::board::{Edges, Stack};
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::geometry::{Point, Rect};
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::record::Form;
use crate::support::engine_name::Engine;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;

/// Boards of one size, or sets of cells, as `lifeplane step` runs them. A set lies on the plane and comes
/// back whole, unless the input gives it a size or a grid, or it is given edges.
///
/// ```
/// use std::ops::ControlFlow;
/// use lifeplane::{Form, Format, Input, Problem, Times};
///
/// let input = Input::read("{(0, 1), (1, 1), (2, 1)}".as_bytes(), None)?;
/// let blinker = &Problem::all_of(input, None)?[0];
/// let mut frames = blinker.frames(Times::After(1), Form::Cells(Format::Set), |_| ControlFlow::Continue(()))?;
/// assert!(frames.next().unwrap()?.pattern().cells().all(|cell| cell.x() == 1));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone)]
pub struct Problem {
    cases: Cases,
    lists_cells: bool,
}

#[derive(Clone)]
enum Cases {
    Boards(Box<Stepper>),
    Sets(Sets),
}

/// The frames of a run, board after board.
type Frames<'a> = Box<dyn Iterator<Item = Result<Document>> + 'a>;

impl From<Stepper> for Problem {
    fn from(stepper: Stepper) -> Self {
        Self {
            cases: Cases::Boards(stepper.into()),
            lists_cells: false,
        }
    }
}

impl Problem {
    /// Splits an input into problems. Most inputs give one. A new problem begins wherever the boards change size, or
    /// the input changes between sets and boards.
    ///
    /// # Errors
    ///
    /// Those of [`Stepper::from_input`].
    pub fn all_of(input: Input, edges: Option<Edges>) -> Result<Vec<Self>> {
        let mut problems: Vec<Self> = Vec::new();
        for part in input.into_parts() {
            let is_set = part.lists_cells() && !part.states_size();
            let is_on_plane = match edges {
                Some(edges) => part.lists_cells() && edges == Edges::Infinite,
                None => is_set && part.rule().grid.is_none(),
            };
            if !is_on_plane {
                problems.push(Self {
                    lists_cells: is_set,
                    ..Stepper::from_input(part, edges)?.into()
                });
                continue;
            }
            let rule = part.rule().without_grid();
            let set = part.into_document()?.pattern().clone().with_rule(rule);
            match problems.last_mut().map(|last| &mut last.cases) {
                Some(Cases::Sets(sets)) => {
                    sets.starts.push(set);
                    sets.is_many = true;
                }
                _ => problems.push(Self::of_set(set)),
            }
        }
        Ok(problems)
    }

    pub(crate) fn of_set(set: Pattern) -> Self {
        Self {
            cases: Cases::Sets(Sets::new(vec![set], false)),
            lists_cells: true,
        }
    }

    /// The stepper of the boards. Sets on the plane have none.
    pub fn stepper(&self) -> Option<&Stepper> {
        match &self.cases {
            Cases::Boards(stepper) => Some(stepper),
            Cases::Sets(_) => None,
        }
    }

    /// Whether the cells came as a list, so that a set is the natural way to write them.
    #[doc(hidden)]
    pub fn lists_cells(&self) -> bool {
        self.lists_cells
    }

    /// The number of boards or sets.
    pub fn count(&self) -> usize {
        match &self.cases {
            Cases::Boards(stepper) => stepper.boards.len(),
            Cases::Sets(sets) => sets.starts.len(),
        }
    }

    /// Whether it is a stack, or several sets.
    #[doc(hidden)]
    pub fn is_many(&self) -> bool {
        match &self.cases {
            Cases::Boards(stepper) => !stepper.boards.is_lone(),
            Cases::Sets(sets) => sets.is_many,
        }
    }

    /// Sets the engine and the threads, as [`Stepper::set_engine`] and [`Stepper::set_threads`] do.
    #[doc(hidden)]
    pub fn tune(&mut self, engine: Engine, threads: usize) {
        let tuning = (engine, Threads::new(threads));
        match &mut self.cases {
            Cases::Boards(stepper) => (stepper.engine, stepper.threads) = tuning,
            Cases::Sets(sets) => (sets.engine, sets.threads) = tuning,
        }
    }

    /// Makes frames show only this window of the plane.
    ///
    /// # Errors
    ///
    /// For boards, those of [`Stepper::set_window`].
    pub fn set_window(&mut self, window: Rect) -> Result<()> {
        match &mut self.cases {
            Cases::Boards(stepper) => return stepper.set_window(window),
            // Under B0 the background comes alive, which a set of cells cannot hold. So run the set as a board.
            Cases::Sets(sets) if !sets.is_many && sets.starts[0].rule.has_b0() => {
                let input = Input::of_pattern(sets.starts[0].clone());
                let mut stepper = Stepper::from_input(input, Some(Edges::Infinite))?;
                stepper.set_window(window)?;
                self.cases = Cases::Boards(stepper.into());
            }
            Cases::Sets(sets) => sets.window = Some(window),
        }
        Ok(())
    }

    /// Like [`Stepper::frames`]. Sets are shown in their window, or in the box around all their frames.
    ///
    /// # Errors
    ///
    /// Those of `Stepper::frames`, and for a set if a B0 rule fills the plane.
    pub fn arrays(
        &self,
        times: Times,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Stack> {
        match &self.cases {
            Cases::Boards(stepper) => stepper.frames(times, poll),
            Cases::Sets(sets) => sets.arrays(times, &mut poll),
        }
    }

    /// Like [`Stepper::populations`]. For sets, each count takes 8 bytes.
    ///
    /// # Errors
    ///
    /// Those of `Stepper::populations`, and if only one of the two problems has sets.
    pub fn populations(
        &self,
        times: Times,
        against: Option<&Self>,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Counts> {
        match (&self.cases, against.map(|other| &other.cases)) {
            (Cases::Boards(ours), None) => ours.populations(times, None, poll),
            (Cases::Boards(ours), Some(Cases::Boards(theirs))) => {
                ours.populations(times, Some(&theirs.boards), poll)
            }
            (Cases::Sets(ours), None) => ours.populations(times, None, &mut poll),
            (Cases::Sets(ours), Some(Cases::Sets(theirs))) => {
                ours.populations(times, Some(theirs), &mut poll)
            }
            _ => Err(Error::invalid(
                "a set is compared with a set, and a board with a board",
            )),
        }
    }

    /// Like [`Stepper::write_stats`].
    ///
    /// # Errors
    ///
    /// Those of `Stepper::write_stats`.
    #[doc(hidden)]
    pub fn write_stats(
        &self,
        times: Times,
        form: Form,
        out: impl Write,
        poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        match &self.cases {
            Cases::Boards(stepper) => stepper.write_stats(times, form, out, poll),
            Cases::Sets(sets) => sets.write_stats(times, form, out, poll),
        }
    }

    /// The frames as documents, ready to be written in `form`. Under infinite edges, a form that records positions gets
    /// the whole plane, unless there is a window. For any other form all frames have one size.
    ///
    /// # Errors
    ///
    /// Those of [`arrays`](Self::arrays), returned either by this call or by the iterator.
    pub fn frames<'a>(
        &'a self,
        times: Times<'a>,
        form: Form,
        mut poll: impl FnMut(Progress) -> ControlFlow<()> + 'a,
    ) -> Result<Frames<'a>> {
        let (sets, least) = match &self.cases {
            Cases::Sets(sets) if form.holds_position() => (sets.clone(), sets.window),
            Cases::Sets(sets) => (sets.clone(), Some(sets.common_window(times, &mut poll)?)),
            Cases::Boards(stepper) if form.holds_position() && stepper.shows_part_of_plane() => {
                (stepper.as_sets()?, Some(stepper.frame))
            }
            Cases::Boards(stepper) => {
                let (arrays, frames) = (stepper.frames(times, poll)?, times.frames()?);
                return Ok(Box::new((0..arrays.len()).map(move |index| {
                    let generations = times.generations_to(index / frames, index % frames);
                    stepper.to_document(&arrays, index, generations)
                })));
            }
        };
        let framed = move |pattern: Pattern| match least {
            Some(least) => Document::new(
                &pattern,
                pattern.bounds().map_or(least, |it| it.hull(least)),
            ),
            None => pattern.into(),
        };
        let mut cursor = sets.cursor(times)?;
        let patterns = std::iter::from_fn(move || cursor.next_pattern(&mut poll).transpose());
        Ok(Box::new(patterns.map(move |pattern| pattern.map(framed))))
    }

    /// For each of the first `generations` steps of one set, why each cell lives or dies. For a board
    /// there is [`Stepper::explain`].
    ///
    /// # Errors
    ///
    /// Unless it is one set on the plane, and for more than 2^20 cells in all.
    #[doc(hidden)]
    pub fn explain_set(&self, generations: u64) -> Result<String> {
        match &self.cases {
            Cases::Sets(sets) if !sets.is_many => sets.explain(generations),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                "a step is explained for one set, not for several",
            )),
        }
    }

    /// Where the boards lie on the plane, and whether the input said so. A set lies in its box.
    pub(crate) fn place(&self, index: usize) -> (Rect, bool) {
        match &self.cases {
            Cases::Boards(stepper) => (stepper.frame, stepper.is_placed),
            Cases::Sets(sets) => (sets.starts[index].bounds().unwrap_or(Rect::ONE_CELL), true),
        }
    }

    /// The live cells of one board or set, `generations` later. Under infinite edges they include the cells that have
    /// left the board.
    pub(crate) fn cells_after(
        &self,
        index: usize,
        generations: u64,
        poll: Poll,
    ) -> Result<Pattern> {
        let lone = Self {
            cases: match &self.cases {
                Cases::Boards(stepper) => {
                    Cases::Boards(stepper.with_boards(stepper.boards.lone(index)?).into())
                }
                Cases::Sets(sets) => Cases::Sets(Sets {
                    starts: vec![sets.starts[index].clone()],
                    threads: sets.threads.clone(),
                    ..*sets
                }),
            },
            ..*self
        };
        let mut frames = lone.frames(Times::After(generations), Form::Cells(Format::Set), poll)?;
        let frame = frames.next().transpose()?;
        Ok(frame.map(|it| it.pattern().clone()).unwrap_or_default())
    }

    /// Why `cell` lives or dies in the step from `before`. `None` where its neighbours are not all
    /// known: on a twisted grid, and where a B0 rule fills the plane.
    pub(crate) fn decision(&self, before: &Pattern, cell: Point) -> Option<String> {
        let (frame, edges) = match &self.cases {
            Cases::Boards(stepper) => (stepper.frame, stepper.plain_edges()?),
            Cases::Sets(_) => (Rect::PLANE, Edges::Infinite),
        };
        let wrapped = |at: i64, first: i64, end: i64| first + (at - first).rem_euclid(end - first);
        let is_alive = |Point { x, y }| match edges {
            Edges::Wrap => before.get((
                wrapped(x, frame.left, frame.right),
                wrapped(y, frame.top, frame.bottom),
            )),
            _ => before.get((x, y)),
        };
        let is_known = match edges {
            Edges::Infinite => !before.rule.has_b0(),
            _ => frame.contains(cell),
        };
        is_known.then(|| decision(&before.rule, cell, is_alive))
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("count", &self.count())
            .field("stepper", &self.stepper())
            .finish_non_exhaustive()
    }
}

impl Stepper {
    /// The boards as sets on the plane.
    fn as_sets(&self) -> Result<Sets> {
        let sets = (0..self.boards.len()).map(|board| self.pattern(board));
        Ok(Sets {
            engine: self.engine,
            threads: self.threads.clone(),
            ..Sets::new(sets.collect::<Result<_>>()?, !self.boards.is_lone())
        })
    }
}
