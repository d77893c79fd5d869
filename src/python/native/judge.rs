//! Judging a Python function.

use lifeplane::{Judge, Reply};
use pyo3::prelude::*;

use crate::boards::parse_rule;
use crate::call::Outcome;

/// The report as text and as JSON. `solve` is given cases as lines, and returns what happened
/// ("output", "crash" or "hang") and the text of that.
#[pyfunction]
pub fn judge(
    solve: &Bound<PyAny>,
    edges: &str,
    rule: Option<&str>,
    seed: u64,
) -> Outcome<(String, String)> {
    let judge = Judge::new(parse_rule(rule)?, edges.parse()?, seed)?;
    let mut raised: Option<PyErr> = None;
    let report = judge.run(|cases| {
        let replied = solve.call1((cases,)).and_then(|reply| reply.extract());
        let (kind, text): (String, String) = replied.map_err(|error| {
            raised = Some(error);
            std::io::Error::other("interrupted")
        })?;
        Ok(match kind.as_str() {
            "crash" => Reply::Crash(text),
            "hang" => Reply::Hang(text),
            _ => Reply::Output(text),
        })
    });
    raised.map_or(Ok(()), Err)?;
    let report = report?;
    Ok((report.to_string(), serde_json::to_string(&report)?))
}
