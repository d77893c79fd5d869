//! Tries a solution on many cases, and shrinks the first that it gets wrong.

use std::ops::ControlFlow;

use super::ask::{Answer, Reply, Solution, ask};
use super::report::Mistake;
use super::{Cells, Report, samples, shrink};
use crate::board::Edges;
use crate::error::{Error, ErrorKind, Result};
use crate::rule::Rule;
use crate::stepper::{Problem, Stepper};

const ONLY_AMONG_OTHERS: &str = "It answers this case rightly when it gets no other. Does it keep something from one case to the next?";

/// Tests a solution to one step of Life, and finds the smallest case that it gets wrong.
///
/// ```
/// use lifeplane::{Edges, Judge, Reply, Rule};
///
/// // This solution leaves each board as it is.
/// let report = Judge::new(Rule::default(), Edges::Dead, 0)?.run(|cases| Ok(Reply::Output(cases.join("\n"))))?;
/// assert!(report.to_string().contains("case      [[1]]"));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Judge {
    rule: Rule,
    edges: Edges,
    seed: u64,
}

impl Judge {
    /// A judge for this rule and these edges. `seed` chooses the random cases, which are added to the fixed ones.
    ///
    /// # Errors
    ///
    /// If the rule names a grid, or has B0 and the edges are infinite.
    pub fn new(rule: Rule, edges: Edges, seed: u64) -> Result<Self> {
        let fault = match edges {
            _ if rule.grid.is_some() => {
                "the cases have many sizes, so choose their edges and a rule without a grid"
            }
            Edges::Infinite if rule.has_b0() => {
                "under a B0 rule almost all the plane comes alive, and no answer can list that"
            }
            _ => return Ok(Self { rule, edges, seed }),
        };
        Err(Error::new(ErrorKind::Unsupported, fault))
    }

    /// Tests `solution`, calling it once if it is right and some dozens of times if not. It gets cases as lines of
    /// JSON: boards, or under infinite edges lists of `[x, y]`. It must answer each with the next generation, in the
    /// same form.
    ///
    /// # Errors
    ///
    /// Those of `solution`, which end the trial. A fault of the solution itself is a [`Reply`].
    pub fn run(&self, mut solution: impl FnMut(&[String]) -> Result<Reply>) -> Result<Report> {
        let mut cases = match self.edges {
            Edges::Infinite => samples::sets(self.seed)?,
            _ => samples::boards(self.seed)?,
        };
        cases.sort_by_cached_key(Cells::size);
        let (mut report, first) = self.try_cases(&mut solution, &cases)?;
        if let Some(first) = first {
            let mut smallest = self.shrunk(&mut solution, first)?;
            let hints = std::mem::take(&mut smallest.reasons);
            smallest.explain(&self.problem(&smallest.case), 0, 1)?;
            smallest.reasons.extend(hints);
            report.smallest = Some(smallest);
        }
        Ok(report)
    }

    /// Gives `cases` to the solution, and returns the counts and the first mistake.
    fn try_cases(&self, solution: Solution, cases: &[Cells]) -> Result<(Report, Option<Mistake>)> {
        let (mut report, mut first) = (Report::default(), None);
        let answers: Vec<Answer> = if cases.is_empty() {
            Vec::new()
        } else {
            ask(solution, cases)?
        };
        for (case, got) in cases.iter().zip(answers) {
            let expected = self.next_generation(case)?;
            if report.count(&expected, got.as_ref().ok())? && first.is_none() {
                first = Some(Mistake {
                    number: report.cases - 1,
                    case: case.clone(),
                    expected,
                    got,
                    reasons: Vec::new(),
                });
            }
        }
        Ok((report, first))
    }

    /// Shrinks the mistake `first`. Each smaller case must also fail when given alone, so that the user can reproduce
    /// it.
    fn shrunk(&self, solution: Solution, mut first: Mistake) -> Result<Mistake> {
        let mut smallest: Option<Mistake> = None;
        let mut suspect = Some(first.case.clone());
        while let Some(case) = suspect {
            let (_, Some(mistake)) = self.try_cases(solution, &[case])? else {
                break;
            };
            let (_, next) = self.try_cases(solution, &shrink::smaller_than(&mistake.case))?;
            (smallest, suspect) = (Some(mistake), next.map(|next| next.case));
        }
        Ok(smallest.unwrap_or_else(|| {
            first.reasons.push(ONLY_AMONG_OTHERS.into());
            first
        }))
    }

    fn problem(&self, case: &Cells) -> Problem {
        match case {
            Cells::Board(board) => Stepper::new(board.into(), self.rule, self.edges).into(),
            Cells::Set(set) => Problem::of_set(set.clone().with_rule(self.rule)),
        }
    }

    fn next_generation(&self, case: &Cells) -> Result<Cells> {
        let go_on = &mut |_| ControlFlow::Continue(());
        Ok(match case {
            Cells::Board(board) => Cells::Board(board.advanced(1, self.rule, self.edges)?),
            Cells::Set(_) => Cells::set(&self.problem(case).cells_after(0, 1, go_on)?),
        })
    }
}
