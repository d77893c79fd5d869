//! Work that may take long, and so is done beside the viewer, on a copy of its cells.

use std::ops::ControlFlow;

use serde_json::json;

use super::message::{Answer, reply};
use crate::analysis::{Analyzer, Kind};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::support::poll::Poll;
use crate::viewer::Export;

#[derive(Debug)]
pub(super) enum Job {
    /// With the most generations.
    Analyze(Pattern, u64),
    /// With the viewer's count of edits.
    Export(Export, u64),
}

/// An analysis or an export, which answers one request.
#[derive(Debug)]
pub struct Task {
    pub(super) request: u64,
    pub(super) job: Box<Job>,
}

impl Task {
    /// The number by which [`Output::Stop`](super::Output::Stop) names it.
    pub fn request(&self) -> u64 {
        self.request
    }

    /// Does the work until `is_stopped`, and returns the message for the page.
    pub fn run(self, is_stopped: impl Fn() -> bool) -> Vec<u8> {
        let mut poll = |_| match is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        reply(self.request, self.job.run(&mut poll))
    }
}

impl Job {
    fn run(self, poll: Poll) -> Result<Answer> {
        match self {
            Self::Analyze(pattern, generations) => {
                let mut analyzer = Analyzer::new();
                analyzer.set_max_generations(generations);
                let analysis = analyzer.analyze_with(&pattern, poll)?;
                let verdict = json!({
                    "text": analysis.describe("A higher limit"),
                    "canLookFurther": analysis.kind() == Kind::Undecided && analysis.needs_more_generations(),
                });
                Ok((verdict, Vec::new()))
            }
            Self::Export(export, edits) => {
                let file = json!({"name": export.file_name(), "edits": export.keeps_all().then_some(edits)});
                Ok((file, export.write(poll)?))
            }
        }
    }
}
