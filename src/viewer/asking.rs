//! The commands that become tasks: exporting, analysing, finding and replacing, and moving objects back.

use super::Viewer;
use super::export::ExportOptions;
use super::opening::Incoming;
use super::queue::Answer;
use super::task::{Finding, Job, Subject, Task};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The bounding box and placement of each match, then the generation and edit count at which they were found.
pub(super) type Found = (Vec<(Rect, String)>, (u64, u64));

impl Viewer {
    /// The latest matches, unless the cells have changed since.
    pub(super) fn matches(&self) -> Option<&[(Rect, String)]> {
        let (matches, when) = self.found.as_ref()?;
        (*when == (self.timeline.generation(), self.edits())).then_some(matches)
    }

    pub(super) fn describe(&mut self, options: ExportOptions) -> Result<Answer> {
        let (export, pattern) = self.export(options)?;
        let (name, (command, needs)) =
            (export.file_name(&pattern), export.command(&pattern).unzip());
        Ok(Answer::Description {
            name,
            command,
            needs: needs.flatten(),
            frames: export.frames(),
        })
    }

    pub(super) fn start_export(&mut self, options: ExportOptions) -> Result<Answer> {
        let (export, pattern) = self.export(options)?;
        Ok(Answer::Task(Task::new(Job::Export(export), pattern)))
    }

    pub(super) fn analyze(&mut self, generations: u64) -> Answer {
        let subject = Subject {
            is_selection: self.tool.selection().is_some(),
            edits: self.edits(),
        };
        Answer::Task(Task::new(
            Job::Analyze(generations, subject),
            self.selected(),
        ))
    }

    /// If `needle` is empty, the selected cells are searched for, with the selection's top-left corner as their 0,0.
    pub(super) fn find(&mut self, needle: &str, with: Option<&str>) -> Result<Answer> {
        let needle = match (needle.trim(), self.tool.selected_area()) {
            ("", Some(area)) => self.selected().translated(-area.left, -area.top)?,
            ("", None) => return Err(Error::invalid("name a pattern to find, or select one")),
            (text, _) => read(text)?,
        };
        let job = match with.map(str::trim) {
            None => Job::Find { needle },
            Some("") => Job::Replace {
                needle,
                with: Pattern::default(),
            },
            Some(text) => {
                let with = read(text).map_err(|error| error.about("the replacement"))?;
                Job::Replace { needle, with }
            }
        };
        self.pause();
        Ok(Answer::Task(Task::new(
            job,
            Pattern::clone(&self.timeline.present()),
        )))
    }

    /// Moves the selected cells, or all cells, back in time. This counts as an edit, so the generation stays. With
    /// `searches`, any predecessor will do; without it, the cells must be periodic objects.
    pub(super) fn rewind(&mut self, generations: u64, searches: bool) -> Result<Answer> {
        if searches && self.universe().rule().alternates() && generations % 2 == 1 {
            let message =
                "this rule flips the background, so go back an even number of generations";
            return Err(Error::invalid(message));
        }
        self.pause();
        let rest = self.unselected()?;
        Ok(Answer::Task(Task::new(
            Job::Rewind {
                generations,
                rest,
                searches,
            },
            self.selected(),
        )))
    }

    pub(super) fn take_in(&mut self, finding: Finding) -> Result<()> {
        match finding {
            Finding::Matches(matches) => {
                self.found = Some((matches, (self.timeline.generation(), self.edits())))
            }
            Finding::Replaced(pattern, notice) => {
                self.change_to(pattern)?;
                self.notify(notice);
            }
            Finding::Rewound(pattern, moved) => {
                self.change_to(pattern)?;
                if self.tool.selection().is_some() {
                    self.tool.select(moved);
                }
            }
        }
        Ok(())
    }
}

/// Reads a pattern and moves its top-left corner to 0,0, wherever it was copied from. Text that does not look like a
/// pattern is taken as a name, so that a misspelt name gets a suggestion.
fn read(text: &str) -> Result<Pattern> {
    let document = match Incoming::read(text.as_bytes(), Rule::default()) {
        Err(_) if !text.contains(['!', '[', '\n']) => return Pattern::named(text),
        incoming => incoming?.document,
    };
    let corner = document.frame().unwrap_or(Rect::ONE_CELL);
    (document.pattern().states_only()).translated(-corner.left, -corner.top)
}
