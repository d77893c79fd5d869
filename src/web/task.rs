//! Work that may take long, and so is done beside the viewer, on a copy of its cells.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::message::{Answer, encode, reply, split};
use crate::analysis::{Analyzer, Kind};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::support::poll::Poll;
use crate::viewer::Export;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Job {
    /// With the most generations.
    Analyze(u64),
    /// With the viewer's count of edits.
    Export(Export, u64),
}

/// An analysis or an export, which answers one request.
#[derive(Debug)]
pub struct Task {
    pub(super) request: u64,
    pub(super) job: Job,
    pub(super) pattern: Box<Pattern>,
}

impl Task {
    /// The number by which [`Output::Stop`](super::Output::Stop) names it.
    pub fn request(&self) -> u64 {
        self.request
    }

    /// Does the work until `is_stopped`, and returns the message for the page.
    pub fn run(&self, is_stopped: impl Fn() -> bool) -> Vec<u8> {
        let mut poll = |_| match is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        reply(self.request, self.job.run(&self.pattern, &mut poll))
    }

    /// The task for a worker that shares no memory.
    ///
    /// # Errors
    ///
    /// The message for the page, if the cells are too many for a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Vec<u8>> {
        let mut bytes = encode(&json!([self.request, self.job]), &[]);
        let written = Document::from(*self.pattern.clone()).write(Format::Macrocell, &mut bytes);
        written
            .map(|()| bytes)
            .map_err(|error| reply(self.request, Err(error)))
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If the bytes are not from there.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (line, cells) = split(bytes);
        let (request, job) =
            serde_json::from_value(line).map_err(|_| Error::invalid("this is no task"))?;
        let pattern = Box::new(
            Input::marked(cells, None)?
                .into_document()?
                .pattern()
                .clone(),
        );
        Ok(Self {
            request,
            job,
            pattern,
        })
    }
}

impl Job {
    fn run(&self, pattern: &Pattern, poll: Poll) -> Result<Answer> {
        match *self {
            Self::Analyze(generations) => {
                let mut analyzer = Analyzer::new();
                analyzer.set_max_generations(generations);
                let analysis = analyzer.analyze_with(pattern, poll)?;
                let is_cut_short =
                    analysis.kind() == Kind::Undecided && analysis.needs_more_generations();
                let text = analysis.describe("A higher limit");
                Ok((
                    json!({"text": text, "canLookFurther": is_cut_short}),
                    Vec::new(),
                ))
            }
            Self::Export(ref export, edits) => {
                let edits = export.keeps_all(pattern).then_some(edits);
                let file = json!({"name": export.file_name(pattern), "edits": edits});
                Ok((file, export.write(pattern, poll)?))
            }
        }
    }
}
