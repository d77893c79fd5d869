//! Work that may take long, and so runs in the background on a copy of the viewer's cells.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::export::Export;
use crate::analysis::wording::Line;
use crate::analysis::{Analyzer, Kind};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::reverse::Reverser;
use crate::support::poll::Poll;
use crate::support::text::{counted, grouped};
use crate::universe::Universe;

/// The number by which the answer to a command is known.
pub(crate) type Ticket = u64;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Job {
    /// Holds the limit on generations, and what is being analysed.
    Analyze(u64, Subject),
    Export(Export),
    Find {
        needle: Pattern,
    },
    Replace {
        needle: Pattern,
        with: Pattern,
    },
    /// Moves the task's cells back in time, while `rest` stays as it is. With `searches`, any predecessor will do;
    /// without it, the cells must be periodic objects.
    Rewind {
        generations: u64,
        rest: Pattern,
        searches: bool,
    },
}

/// What was analysed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub(crate) is_selection: bool,
    /// The viewer's count of edits.
    pub(crate) edits: u64,
}

/// The work that one command has asked for.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    pub(crate) ticket: Ticket,
    job: Job,
    pattern: Pattern,
}

/// What a task gives to whoever asked.
#[derive(Debug)]
pub(crate) enum Outcome {
    Verdict {
        lines: Vec<Line>,
        can_look_further: bool,
        generation: u64,
        subject: Subject,
    },
    File {
        name: String,
        bytes: Vec<u8>,
    },
    Finding(Box<Finding>),
}

/// What a task gives to the viewer, whose queue waits for it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Finding {
    /// The bounding box and placement of each match.
    Matches(Vec<(Rect, String)>),
    /// The new present, and a notice.
    Replaced(Pattern, String),
    /// The new present, and the box of the cells that have moved.
    Rewound(Pattern, Option<Rect>),
}

impl Task {
    pub(super) fn new(job: Job, pattern: Pattern) -> Box<Self> {
        Box::new(Self {
            ticket: 0,
            job,
            pattern,
        })
    }

    /// A description of the task, or `None` if the viewer need not wait for it.
    pub(crate) fn activity(&self) -> Option<&'static str> {
        match self.job {
            Job::Analyze(..) | Job::Export(_) => None,
            Job::Find { .. } => Some("finding"),
            Job::Replace { .. } => Some("replacing"),
            Job::Rewind { .. } => Some("going back"),
        }
    }

    pub(crate) fn work(&self, is_stopped: impl Fn() -> bool) -> Result<Outcome> {
        let poll = &mut |_| match is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let pattern = &self.pattern;
        let finding = match &self.job {
            &Job::Analyze(generations, subject) => {
                let mut analyzer = Analyzer::new();
                analyzer.set_max_generations(generations);
                let analysis = analyzer.analyze_with(pattern, poll)?;
                return Ok(Outcome::Verdict {
                    lines: analysis.lines("A higher limit"),
                    can_look_further: analysis.kind() == Kind::Undecided
                        && analysis.needs_more_generations(),
                    generation: pattern.generation,
                    subject,
                });
            }
            Job::Export(export) => {
                let (name, bytes) = (export.file_name(pattern), export.write(pattern, poll)?);
                return Ok(Outcome::File { name, bytes });
            }
            Job::Find { needle } => {
                let matches = pattern.find(needle, poll)?;
                Finding::Matches(
                    matches
                        .iter()
                        .map(|it| (it.bounds(), it.placement()))
                        .collect(),
                )
            }
            Job::Replace { needle, with } => {
                let matches = pattern.find(needle, &mut *poll)?;
                let notice = format!("replaced in {}", counted(matches.len() as u64, "place"));
                Finding::Replaced(pattern.replaced(&matches, with, poll)?, notice)
            }
            &Job::Rewind {
                generations,
                ref rest,
                searches,
            } => {
                let earlier = match searches {
                    true => Reverser::new().predecessor(pattern, generations, &mut *poll)?,
                    false => pattern.rewound(generations, &mut *poll)?,
                };
                beside(rest, (earlier.cells_only(), pattern), generations, poll)?
            }
        };
        Ok(Outcome::Finding(finding.into()))
    }
}

/// Puts the rewound cells `earlier` beside `rest`, and leaves the marks of `now` where they are. Fails if the cells
/// would touch `rest` on their way from `earlier` to `now`.
fn beside(
    rest: &Pattern,
    (earlier, now): (Pattern, &Pattern),
    generations: u64,
    poll: Poll,
) -> Result<Finding> {
    let moved = rest.union(&now.difference(now)?)?.union(&earlier)?;
    let mut later = |pattern: &Pattern| {
        let walled = pattern.two_state().unwrap_or_else(|_| pattern.clone());
        let mut universe = Universe::new(&walled.with_generation(now.generation % 2))?;
        universe.advance_with(generations, &mut *poll)?;
        Ok::<_, Error>(universe.to_pattern().cells_only())
    };
    let is_free = rest.extent().is_none()
        || (moved.population() == rest.population() + earlier.population()
            && later(&moved)? == later(rest)?.union(&now.cells_only())?);
    match is_free {
        true => Ok(Finding::Rewound(moved, earlier.bounds())),
        false => Err(Error::invalid(format!(
            "cannot go back {} generations: other cells are in the way of the selection",
            grouped(generations)
        ))),
    }
}
