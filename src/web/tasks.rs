//! A viewer's task on its way to another thread or worker, and its result on the way back.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::message::reply;
use crate::error::{Error, Result};
use crate::support::text::grouped;
use crate::viewer::{Finding, Outcome, Task, Ticket};

/// A task, with the request of the page that waits for it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Errand {
    pub(super) request: u64,
    pub(super) task: Box<Task>,
}

/// The result of a task.
#[derive(Debug, PartialEq, Eq)]
pub enum Return {
    /// A message for the page that has asked.
    ToPage(Vec<u8>),
    /// A result for [`Handler::finish`](super::Handler::finish). It applies even if another page has connected since.
    ToHandler(Vec<u8>),
}

impl Errand {
    /// The number by which [`Output::Stop`](super::Output::Stop) names it.
    pub fn ticket(&self) -> Ticket {
        self.task.ticket
    }

    /// The number of the page's request.
    pub fn request(&self) -> u64 {
        self.request
    }

    /// Whether its result is [for the handler](Return::ToHandler).
    pub fn is_for_handler(&self) -> bool {
        self.task.activity().is_some()
    }

    /// Serialises the errand, for a worker that shares no memory with the viewer.
    ///
    /// # Errors
    ///
    /// If the cells are too many for a file. The error is the failed errand's result, ready to pass on.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Return> {
        serde_json::to_vec(self).map_err(|error| self.failure(&error.to_string()))
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If the bytes did not come from `to_bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(bytes).map_err(|error| Error::invalid(error.to_string()))
    }

    /// Runs the task, and gives up early if `is_stopped` returns true.
    pub fn run(&self, is_stopped: impl Fn() -> bool) -> Return {
        let answer = match self.task.work(is_stopped) {
            Ok(Outcome::Finding(finding)) => match serde_json::to_vec(&Ok::<_, ()>(finding)) {
                Ok(bytes) => return Return::ToHandler(bytes),
                Err(error) => return self.failure(&error.to_string()),
            },
            Ok(Outcome::File { name, bytes }) => (json!({"name": name}), bytes),
            Ok(Outcome::Verdict {
                lines,
                can_look_further,
                generation,
                subject,
            }) => {
                let verdict = json!({
                    "lines": lines,
                    "canLookFurther": can_look_further,
                    "generation": grouped(generation),
                    "isSelection": subject.is_selection,
                    "edits": subject.edits,
                });
                (verdict, Vec::new())
            }
            Err(error) => return self.failure(&error.to_string()),
        };
        Return::ToPage(reply(self.request, Ok(answer)))
    }

    /// The result of a task that has failed for this reason.
    pub fn failure(&self, cause: &str) -> Return {
        match self.is_for_handler() {
            true => Return::ToHandler(json!({"Err": cause}).to_string().into_bytes()),
            false => Return::ToPage(reply(self.request, Err(Error::invalid(cause)))),
        }
    }
}

pub(super) fn read_finding(bytes: &[u8]) -> Result<Finding> {
    let read = serde_json::from_slice::<Result<Finding, String>>(bytes);
    let outcome = read.unwrap_or_else(|error| Err(error.to_string()));
    outcome.map_err(Error::invalid)
}
