//! A message in either direction: a line of JSON, and after it any bytes.
//!
//! The page numbers its requests, and each gets one reply: `{"reply": NUMBER, "value": …}` or
//! `{"reply": NUMBER, "error": …}`. Frames and notices come unasked.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::viewer::{Command, Pixel};

/// A request from the page. If a command takes a file, pasted text or a record, those bytes follow its JSON.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub(super) enum Request {
    /// The first message of each connection. A page that comes back has the same `id`.
    Hello {
        id: String,
    },
    /// A frame is on the screen, so another may be sent.
    Drawn,
    /// The pattern's author and comments.
    Notes,
    /// The populations of the run so far, as CSV.
    Curve,
    Name {
        at: Pixel,
    },
    Search {
        text: String,
    },
    /// The first line of each record of a drawing.
    ListDrawings,
    /// One record.
    ReadDrawing {
        key: String,
    },
    /// Withdraws this request, and ends any task that it has begun.
    Stop {
        request: u64,
    },
    #[serde(untagged)]
    Command(Command),
}

/// Splits a message into its first line as JSON (null if it does not parse) and the bytes after that line.
pub(super) fn split(message: &[u8]) -> (Value, &[u8]) {
    let mut parts = message.splitn(2, |&byte| byte == b'\n');
    let line = serde_json::from_slice(parts.next().unwrap_or_default());
    (line.unwrap_or_default(), parts.next().unwrap_or_default())
}

/// A request's number, or 0 if it has none, and the request with its bytes put in.
pub(super) fn decode(message: &[u8]) -> (u64, Result<Request>) {
    let (line, bytes) = split(message);
    let mut request = (Request::deserialize(&line)
        .ok()
        .filter(|_| line["do"].is_string()))
    .ok_or_else(|| {
        Error::invalid("the page has sent what this lifeplane does not know: reload it")
    });
    if let Ok(Request::Command(command)) = &mut request
        && let Some(input) = command.input_mut()
    {
        *input = bytes.to_vec();
    }
    (line["number"].as_u64().unwrap_or(0), request)
}

pub(super) fn encode(line: &Value, parts: &[&[u8]]) -> Vec<u8> {
    let line = format!("{line}\n");
    [&[line.as_bytes()], parts].concat().concat()
}

/// What a request gives: a value and bytes.
pub(super) type Reply = (Value, Vec<u8>);

pub(super) fn reply(number: u64, answer: Result<Reply>) -> Vec<u8> {
    match answer {
        Ok((value, bytes)) => encode(&json!({"reply": number, "value": value}), &[&bytes]),
        Err(error) => encode(&json!({"reply": number, "error": error.to_string()}), &[]),
    }
}
