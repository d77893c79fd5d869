//! Compares answers that exist already with the right ones.

use std::ffi::OsStr;
use std::ops::ControlFlow;

use super::report::Mistake;
use super::{Cells, Report};
use crate::board::{Board, Stack};
use crate::error::{Error, Result};
use crate::format::detect::Wishes;
use crate::geometry::Rect;
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::stepper::{Problem, Times};
use crate::support::poll::Progress;
use crate::support::text::counted;

impl Input {
    /// Like [`from_argument`](Self::from_argument), for the answers to `problems`. If all the problems are sets,
    /// `[[0,1],[1,1]]` is read as two cells and not as a board.
    ///
    /// # Errors
    ///
    /// Those of `from_argument`.
    #[doc(hidden)]
    pub fn answers_to(problems: &[Problem], argument: impl AsRef<OsStr>) -> Result<Self> {
        let wishes = Wishes {
            expects_places: problems.iter().all(|problem| problem.stepper().is_none()),
            ..Wishes::default()
        };
        Self::of_argument(argument.as_ref(), None, wishes)
    }

    /// Each board or set by itself.
    fn into_answers(self) -> impl Iterator<Item = Result<Answer>> {
        self.into_parts()
            .flat_map(|part| -> Box<dyn Iterator<Item = _>> {
                match part.into_stack_if(|_| true) {
                    Ok(stack) => Box::new(
                        (0..stack.len()).map(move |n| stack.try_board(n).map(Answer::Array)),
                    ),
                    Err(file) => Box::new(std::iter::once(Answer::of_file(file))),
                }
            })
    }
}

enum Answer {
    Array(Board),
    /// Cells from a file that gives their position, and whether the file also gives a size.
    Placed(Box<Document>, bool),
}

impl Answer {
    fn of_file(input: Input) -> Result<Self> {
        let (is_placed, has_size) = (input.states_place(), input.states_size());
        let document = input.into_document()?;
        match is_placed {
            true => Ok(Self::Placed(document.into(), has_size)),
            false => document.to_board().map(Self::Array),
        }
    }

    /// The answer as a board if it stands for the board of this case, and otherwise as a set.
    fn into_cells(self, problem: &Problem, index: usize) -> Result<Cells> {
        let (frame, is_placed) = problem.place(index);
        let size = |frame: Rect| (frame.width(), frame.height());
        let is_board = problem.stepper().is_some();
        let fits = |own: Rect| own == frame || (!is_placed && size(own) == size(frame));
        Ok(match self {
            Self::Placed(file, true) if is_board && file.frame().is_some_and(fits) => {
                Cells::Board(file.to_board()?)
            }
            Self::Placed(file, _) => Cells::set(file.pattern()),
            // `[]` is a board with no rows, and also a list with no cells.
            Self::Array(board) if is_board && (board.height() > 0 || frame.height() == 0) => {
                Cells::Board(board)
            }
            Self::Array(board) => {
                let cells = Pattern::from_board(&board);
                Cells::set(&cells.translated(frame.left, frame.top)?)
            }
        })
    }
}

impl Report {
    /// Compares each board or set of `problems`, after its `times`, with its answer.
    ///
    /// An array is compared with the board. Cells that state their place are compared at that place, and
    /// under infinite edges with all the plane. `poll` is called often.
    ///
    /// # Errors
    ///
    /// If the answers are more or fewer than the cases, `times` are a series, or a run fails.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifeplane::{Input, Problem, Report, Times};
    ///
    /// let read = |text: &str| Input::read(text.as_bytes(), None);
    /// let problems = Problem::all_of(read("[[1,1],[1,0]]\n[[1,1,1]]")?, None)?;
    /// let answers = read("[[1,1],[1,1]]\n[[0,0,0]]")?;
    /// let report = Report::of_answers(&problems, answers, Times::After(1), |_| ControlFlow::Continue(()))?;
    /// assert_eq!(report.wrong(), [1]);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn of_answers(
        problems: &[Problem],
        answers: Input,
        times: Times,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        let count: usize = problems.iter().map(Problem::count).sum();
        times.check(count)?;
        if answers.count() != count {
            let (answers, cases) = (answers.count() as u64, count as u64);
            let message = format!(
                "{} for {}",
                counted(answers, "answer"),
                counted(cases, "case")
            );
            return Err(Error::invalid(format!(
                "each case needs one answer, but this is {message}"
            )));
        } else if times.is_series() {
            return Err(Error::invalid("an answer is one frame, and no series"));
        }
        let mut report = Self {
            has_numbers: true,
            ..Self::default()
        };
        let (mut answers, mut smallest) = (answers.into_answers(), None);
        for problem in problems {
            let times = times.of_boards(report.cases..report.cases + problem.count());
            // Boards are stepped all at once, when the first of them is needed.
            let mut boards: Option<Stack> = None;
            for (index, answer) in (0..problem.count()).zip(&mut answers) {
                let (got, generations) = (
                    answer?.into_cells(problem, index)?,
                    times.generations_to(index, 0),
                );
                let expected = match (&got, &mut boards) {
                    (Cells::Set(_), _) => {
                        Cells::set(&problem.cells_after(index, generations, &mut poll)?)
                    }
                    (_, Some(boards)) => Cells::Board(boards.try_board(index)?),
                    (_, none) => Cells::Board(
                        none.insert(problem.arrays(times, &mut poll)?)
                            .try_board(index)?,
                    ),
                };
                if !report.count(&expected, Some(&got))? {
                    continue;
                }
                let case = match problem.stepper().filter(|_| !problem.lists_cells()) {
                    Some(stepper) => Cells::Board(stepper.boards().try_board(index)?),
                    None => Cells::set(&problem.cells_after(index, 0, &mut poll)?),
                };
                if (report.smallest.as_ref()).is_none_or(|other| case.size() < other.case.size()) {
                    smallest = Some((problem, index, generations));
                    report.smallest = Some(Mistake {
                        number: report.cases - 1,
                        case,
                        expected,
                        got: Ok(got),
                        reasons: Vec::new(),
                    });
                }
            }
        }
        if let Some((mistake, (problem, index, generations))) =
            report.smallest.as_mut().zip(smallest)
        {
            mistake.explain(problem, index, generations)?;
        }
        Ok(report)
    }
}
