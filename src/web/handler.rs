//! The viewer's side of the conversation with a page.

use std::time::Duration;

use serde_json::{Value, json};

use super::message::{Reply, Request, decode, encode, reply};
use super::tasks::{Errand, read_finding};
use super::{frame, patterns};
use crate::error::{Error, Result};
use crate::io::Document;
use crate::rule::Rule;
use crate::support::hash::HashMap;
use crate::support::text::grouped;
use crate::viewer::{Answer, Command, Event, Header, Screen, Ticket, Viewer};

/// The most frames that may be sent but not yet drawn. With more, a slow page would lag behind the viewer.
const FRAMES_IN_FLIGHT: u32 = 2;

/// What the server or worker that carries the messages must do.
#[derive(Debug)]
pub enum Output {
    /// Pass this to the page.
    Send(Vec<u8>),
    /// Run this elsewhere, and pass on its result.
    Start(Errand),
    /// Stop the errand of this ticket.
    Stop(u64),
    /// Read the record with this key from the store, or without a key the first line of every record, and
    /// [answer](Handler::reply) the request of this number.
    Read(u64, Option<String>),
}

/// A viewer that takes and gives the page's messages. It outlives any page.
#[derive(Debug)]
pub struct Handler {
    viewer: Viewer,
    /// The id of the connected page. `seen` is the number of its latest request that has been received.
    page: String,
    seen: u64,
    /// The requests of that page which the viewer has yet to answer, and its latest errands.
    requests: HashMap<Ticket, u64>,
    errands: HashMap<u64, Ticket>,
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
            requests: HashMap::default(),
            errands: HashMap::default(),
            frames_in_flight: FRAMES_IN_FLIGHT,
            is_new_page: false,
        }
    }

    /// A handler that shows a running glider gun, for a user who named no pattern. `seed` is as for [`Viewer::new`].
    ///
    /// # Errors
    ///
    /// If the gun does not fit the grid of `rule`.
    pub fn with_first_pattern(rule: Option<Rule>, seed: u64) -> Result<Self> {
        let gun = Document::named("gosper-glider-gun", rule)?;
        let mut viewer = Viewer::new(&gun, false, Screen::default(), seed)?;
        viewer.send(Command::Run)?;
        Ok(Self::new(viewer))
    }

    /// The viewer.
    pub fn viewer(&mut self) -> &mut Viewer {
        &mut self.viewer
    }

    /// The message that answers an [`Output::Read`].
    pub fn reply(request: u64, bytes: Result<Vec<u8>>) -> Vec<u8> {
        reply(request, bytes.map(|bytes| (Value::Null, bytes)))
    }

    /// Carries out a message from the page. A malformed message causes nothing worse than an error reply.
    pub fn receive(&mut self, message: &[u8]) -> Vec<Output> {
        let (number, request) = decode(message);
        let mut outputs = Vec::new();
        let answer = request.and_then(|request| self.answer(number, request, &mut outputs));
        self.seen = self.seen.max(number);
        if let Some(answer) = answer.transpose().filter(|_| number > 0) {
            outputs.push(Output::Send(reply(number, answer)));
        }
        self.pass_on_events(&mut outputs);
        outputs
    }

    /// Takes a [result for the handler](super::Return::ToHandler).
    pub fn finish(&mut self, ticket: u64, result: &[u8]) {
        self.viewer.finish(ticket, read_finding(result));
    }

    /// `None` if the reply comes later.
    fn answer(
        &mut self,
        number: u64,
        request: Request,
        outputs: &mut Vec<Output>,
    ) -> Result<Option<Reply>> {
        let value = match request {
            Request::Hello { id } => {
                if std::mem::replace(&mut self.page, id) != self.page {
                    (self.seen, self.requests, self.errands) = Default::default();
                }
                (self.frames_in_flight, self.is_new_page) = (0, true);
                Value::Null
            }
            Request::Drawn => {
                self.frames_in_flight = self.frames_in_flight.saturating_sub(1);
                Value::Null
            }
            Request::Command(command) => return self.command(number, command),
            Request::Notes => {
                let notes = self.viewer.notes();
                json!({"author": notes.author, "comments": notes.comments})
            }
            Request::Curve => return Ok(Some((Value::Null, self.viewer.curve.to_csv().into()))),
            Request::Name { at } => {
                json!(
                    (self.viewer.name_at(at))
                        .map(|(area, text)| json!({"area": area, "text": text}))
                )
            }
            Request::Search { text } => patterns::search(&text)?,
            Request::ListDrawings => {
                outputs.push(Output::Read(number, None));
                return Ok(None);
            }
            Request::ReadDrawing { key } => {
                Header::check_key(&key)?;
                outputs.push(Output::Read(number, Some(key)));
                return Ok(None);
            }
            Request::Stop { request } => {
                let waiting = self
                    .requests
                    .extract_if(|_, own| *own == request)
                    .map(|it| it.0)
                    .next();
                (waiting.or(self.errands.remove(&request)))
                    .inspect(|&ticket| self.viewer.withdraw(ticket));
                Value::Null
            }
        };
        Ok(Some((value, Vec::new())))
    }

    /// After a lost connection, the page resends every request that had no reply. A request that was already received
    /// is not carried out again unless it only reads, so no edit is made twice.
    fn command(&mut self, number: u64, command: Command) -> Result<Option<Reply>> {
        use Command::{Analyze, Copy, Cut, Describe, Export, Link};
        let only_reads = matches!(
            command,
            Analyze { .. } | Copy | Describe(_) | Export(_) | Link
        );
        match command {
            _ if number <= self.seen && self.requests.values().any(|&own| own == number) => {
                Ok(None)
            }
            Cut if number <= self.seen => Err(Error::invalid(
                "the cells that were cut did not reach the clipboard: undo brings them back",
            )),
            _ if number <= self.seen && !only_reads => Ok(Some((Value::Null, Vec::new()))),
            command => {
                self.requests.insert(self.viewer.ask(command), number);
                Ok(None)
            }
        }
    }

    fn pass_on_events(&mut self, outputs: &mut Vec<Output>) {
        let notice = |text: String| Output::Send(encode(&json!({"notice": text}), &[]));
        for event in self.viewer.take_events() {
            outputs.extend(match event {
                Event::Notice(text) => Some(notice(text)),
                Event::Stop(ticket) => Some(Output::Stop(ticket)),
                Event::Answer(ticket, Ok(Answer::Task(task))) => {
                    let request = self.requests.get(&ticket).copied();
                    let errand = Errand {
                        request: request.unwrap_or(0),
                        task,
                    };
                    if !errand.is_for_handler() {
                        self.requests.remove(&ticket);
                        self.errands
                            .extend(request.map(|request| (request, ticket)));
                    }
                    (errand.is_for_handler() || request.is_some()).then_some(Output::Start(errand))
                }
                Event::Answer(ticket, answer) => match self.requests.remove(&ticket) {
                    Some(number) => Some(Output::Send(reply(number, answer.map(to_reply)))),
                    None => answer.err().map(|error| notice(error.to_string())),
                },
            });
        }
    }

    /// How long the caller may wait for a message before the handler has work to do.
    pub fn idle_time(&self) -> Duration {
        match self.is_frame_due() {
            true => Duration::ZERO,
            false => self.viewer.idle_time(),
        }
    }

    fn is_frame_due(&self) -> bool {
        self.frames_in_flight < FRAMES_IN_FLIGHT && (self.is_new_page || self.viewer.is_frame_due())
    }

    /// Runs as [`Viewer::work`] does.
    pub fn work(&mut self, has_input: impl FnMut() -> bool) -> Vec<Output> {
        let mut outputs = Vec::new();
        self.viewer.work(has_input);
        self.pass_on_events(&mut outputs);
        if self.is_frame_due() {
            (self.frames_in_flight, self.is_new_page) = (self.frames_in_flight + 1, false);
            let frame = self.viewer.frame();
            outputs.push(Output::Send(frame::message(
                &frame,
                self.seen,
                self.viewer.edits(),
            )));
        }
        outputs
    }
}

fn to_reply(answer: Answer) -> Reply {
    let value = match answer {
        Answer::Text(bytes) => return (Value::Null, bytes),
        Answer::Links { whole, embedded } => json!({"whole": whole, "embedded": embedded}),
        Answer::Description {
            name,
            command,
            needs,
            frames,
        } => {
            json!({"name": name, "command": command, "needs": needs, "frames": frames.map(grouped)})
        }
        Answer::Done | Answer::Task(_) => Value::Null,
    };
    (value, Vec::new())
}
