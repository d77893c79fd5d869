//! Gets answers out of a solution, and finds the case to blame when it breaks down.
//!
//! Starting a program is slow, so it gets many cases at once. If it then crashes, hangs or prints too much,
//! its output does not tell which case was the cause: answers may have been lost in its buffer, or have
//! slipped by a line. So the cases are given again in smaller batches, until one fails alone.

use super::Cells;
use crate::error::Result;
use crate::support::text::{counted, printable, quoted};

/// In the search for the case to blame, each batch is this many times as large as the last.
const GROWTH: usize = 8;

/// What a solution has made of some cases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reply {
    /// It ended well, with this text. That should be a line for each case.
    Output(String),
    /// It failed, and this sentence says how.
    Crash(String),
    /// It was stopped for taking too long, and this sentence says so.
    Hang(String),
}

/// Gives a solution some cases, each as a line of JSON.
pub(super) type Solution<'a> = &'a mut dyn FnMut(&[String]) -> Result<Reply>;

/// An answer, or what happened in place of one.
pub(super) type Answer = Result<Cells, String>;

/// The answers to `cases`, up to and including the first case at which the solution breaks down.
pub(super) fn ask(solution: Solution, cases: &[Cells]) -> Result<Vec<Answer>> {
    let lines: Vec<String> = cases.iter().map(Cells::to_json).collect();
    let (fault, may_be_slow) = match solution(&lines)? {
        Reply::Output(text) => match read(&text, cases) {
            Ok(answers) => return Ok(answers),
            Err(fault) => (fault, false),
        },
        Reply::Crash(how) => (how, false),
        Reply::Hang(how) => (how, true),
    };
    let fault = Vec::from_iter(fault.lines().map(printable)).join("\n");
    if cases.len() <= 1 {
        return Ok(vec![Err(fault)]);
    }
    let (mut answers, mut size): (Vec<Answer>, usize) = (Vec::new(), 1);
    while answers.len() < cases.len() && answers.last().is_none_or(Result::is_ok) {
        let rest = &cases[answers.len()..];
        answers.extend(ask(solution, &rest[..size.min(rest.len())])?);
        size = size.saturating_mul(GROWTH);
    }
    if let Some(last) = answers
        .last_mut()
        .filter(|last| last.is_ok() && !may_be_slow)
    {
        *last = Err(fault);
    }
    Ok(answers)
}

fn read(text: &str, cases: &[Cells]) -> Result<Vec<Answer>, String> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    let read = |(line, case): (&&str, &Cells)| {
        case.read_answer(line).map(Ok).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default();
            format!("It printed {}, which is no answer: {cause}.", quoted(line))
        })
    };
    let answers = lines
        .iter()
        .zip(cases)
        .map(read)
        .collect::<Result<_, _>>()?;
    let count = format!(
        "It printed {} for {}",
        counted(lines.len() as u64, "line"),
        counted(cases.len() as u64, "case")
    );
    match lines.get(cases.len()) {
        Some(stray) => Err(format!(
            "{count}, among them {}. Print anything but the answers to standard error.",
            quoted(stray)
        )),
        None if lines.len() < cases.len() => {
            Err(format!("{count}. It must answer each line of its input."))
        }
        None => Ok(answers),
    }
}
