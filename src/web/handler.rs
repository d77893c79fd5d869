//! The viewer's side of the conversation with a page.

use std::time::Duration;

use serde_json::{Value, json};

use super::message::{Answer, Request, decode, encode, reply};
use super::task::{Job, Task};
use super::{frame, patterns};
use crate::error::Result;
use crate::io::Document;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::number::parse_count;
use crate::viewer::{Command, Screen, Viewer};

/// The frames that may be on their way. With more, a slow page would show the past.
const FRAMES_IN_FLIGHT: u32 = 2;

/// What the carrier of the messages must do.
#[derive(Debug)]
pub enum Output {
    /// Pass this to the page.
    Send(Vec<u8>),
    /// Run this elsewhere, and pass its result to the page.
    Start(Task),
    /// Stop the task of this request.
    Stop(u64),
}

/// A viewer that takes and gives the page's messages. It outlives any page.
#[derive(Debug)]
pub struct Handler {
    viewer: Viewer,
    /// The page that is connected, and its last request that has been carried out.
    page: String,
    seen: u64,
    frames_in_flight: u32,
    /// Whether the page needs a frame even if nothing has changed.
    is_new_page: bool,
}

impl Handler {
    /// No frame is sent until a page says hello.
    pub fn new(viewer: Viewer) -> Self {
        Self {
            viewer,
            page: String::new(),
            seen: 0,
            frames_in_flight: FRAMES_IN_FLIGHT,
            is_new_page: false,
        }
    }

    /// With a gun running, for those who have named no pattern.
    ///
    /// # Errors
    ///
    /// If the gun does not fit the grid of `rule`.
    pub fn with_first_pattern(rule: Option<Rule>) -> Result<Self> {
        let gun = Document::named("gosper-glider-gun", rule)?;
        let mut viewer = Viewer::new(&gun, false, Screen::default())?;
        viewer.send(Command::Run)?;
        Ok(Self::new(viewer))
    }

    /// The viewer.
    pub fn viewer(&mut self) -> &mut Viewer {
        &mut self.viewer
    }

    /// Carries out a message of the page. Whatever its bytes are, it gets a reply at worst.
    pub fn receive(&mut self, message: &[u8]) -> Vec<Output> {
        let (number, request) = decode(message);
        let mut outputs = Vec::new();
        let answer = request.and_then(|request| self.answer(number, request, &mut outputs));
        self.seen = self.seen.max(number);
        if let Some(answer) = answer.transpose().filter(|_| number > 0) {
            outputs.push(Output::Send(reply(number, answer)));
        }
        outputs
    }

    /// `None` if a task will answer.
    fn answer(
        &mut self,
        number: u64,
        request: Request,
        outputs: &mut Vec<Output>,
    ) -> Result<Option<Answer>> {
        let viewer = &mut self.viewer;
        let mut start = |job: Job, pattern: Pattern| {
            outputs.push(Output::Start(Task {
                request: number,
                job,
                pattern: Box::new(pattern),
            }));
            Ok(None)
        };
        let mut value = Value::Null;
        match request {
            Request::Hello { id } => {
                if std::mem::replace(&mut self.page, id) != self.page {
                    self.seen = 0;
                }
                (self.frames_in_flight, self.is_new_page) = (0, true);
            }
            Request::Drawn => self.frames_in_flight = self.frames_in_flight.saturating_sub(1),
            // After a lost connection the page sends again all that has had no reply.
            Request::Command(_) if number <= self.seen => {}
            Request::Command(command) => viewer.send(command)?,
            Request::Notes => {
                let notes = viewer.notes();
                value =
                    json!({"name": notes.name, "author": notes.author, "comments": notes.comments});
            }
            Request::Name { at } => {
                value = json!(
                    viewer
                        .name_at(at)
                        .map(|(area, text)| json!({"area": area, "text": text}))
                );
            }
            Request::Copy => return Ok(Some((value, viewer.copy()?))),
            Request::Search { text } => value = patterns::search(&text)?,
            Request::Analyze { generations } => {
                return start(
                    Job::Analyze(parse_count(generations.trim())?),
                    viewer.selected(),
                );
            }
            Request::Describe(options) => {
                let (export, pattern) = viewer.export(options)?;
                let (command, needs) = export.command(&pattern).unzip();
                value =
                    json!({"name": export.file_name(&pattern), "command": command, "needs": needs});
            }
            Request::Export(options) => {
                let (export, pattern) = viewer.export(options)?;
                return start(Job::Export(export, viewer.edits()), pattern);
            }
            Request::Link => value = viewer.link()?.into(),
            Request::Saved { edits } if edits == viewer.edits() => viewer.mark_saved(),
            Request::Saved { .. } => {}
            Request::Stop { request } => outputs.push(Output::Stop(request)),
        }
        Ok(Some((value, Vec::new())))
    }

    /// How long nothing needs doing, unless a message comes.
    pub fn idle_time(&self) -> Duration {
        match self.is_frame_due() {
            true => Duration::ZERO,
            false => self.viewer.idle_time(),
        }
    }

    fn is_frame_due(&self) -> bool {
        self.frames_in_flight < FRAMES_IN_FLIGHT && (self.is_new_page || self.viewer.is_frame_due())
    }

    /// Runs as [`Viewer::work`] does, and returns the messages for the page.
    pub fn work(&mut self, has_input: impl FnMut() -> bool) -> Vec<Vec<u8>> {
        self.viewer.work(has_input);
        let notices = self.viewer.take_notices().into_iter();
        let mut messages =
            Vec::from_iter(notices.map(|text| encode(&json!({"notice": text}), &[])));
        if self.is_frame_due() {
            (self.frames_in_flight, self.is_new_page) = (self.frames_in_flight + 1, false);
            messages.push(frame::message(
                &self.viewer.frame(),
                self.seen,
                self.viewer.edits(),
            ));
        }
        messages
    }
}
