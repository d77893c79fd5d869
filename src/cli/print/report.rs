//! The report on a solution, for `judge` and `step --check`.

use std::io::{self, Write};

use lifeplane::{ErrorKind, Report};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::output;

/// Fails if any answer is wrong.
pub fn print(report: &Report, as_json: bool) -> Outcome {
    let (text, is_right) = (report.to_string(), report.wrong().is_empty());
    if as_json {
        output::print(|out| {
            writeln!(
                out,
                "{}",
                serde_json::to_string(report).map_err(io::Error::from)?
            )
        })?;
    } else if is_right {
        output::print(|out| writeln!(out, "{text}"))?;
    }
    let shown = if as_json { text.lines().next() } else { None };
    match is_right {
        true => Ok(()),
        false => Err(Failure::new(
            ErrorKind::InvalidInput,
            shown.unwrap_or(&text),
        )),
    }
}
