//! `lifeplane reverse`: a start that becomes the input.

use std::io::Write;
use std::path::PathBuf;

use lifeplane::{
    Edges, ErrorKind, Film, Form, Format, Recorder, Reversal, Reverser, Stack, Start, Target,
    Times, Universe,
};
use serde_json::json;

use crate::cli::args::boards;
use crate::cli::args::input::{self, RULE_HELP, SceneArgs};
use crate::cli::args::numbers::{self, grouped};
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::interrupt;
use crate::cli::output::{Destination, Output, To};
use crate::cli::print::progress::RunProgress;

const EXAMPLES: &str = "\
Examples:
  lifeplane reverse text:HELLO -g 2 -o start.rle
  lifeplane reverse '[[0,1,0],[0,1,0],[0,1,0]]'
  lifeplane reverse stops.npy --deltas deltas.txt --edges wrap -o starts.npy
  lifeplane reverse orphan.rle --json";

/// Find a start that becomes the input, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Reverse {
    #[command(flatten)]
    parts: SceneArgs,
    /// How many generations earlier
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::count, allow_negative_numbers = true)]
    generations: u64,
    /// Go back from each board by its own number of generations. FILE has one on each line
    #[arg(long, value_name = "FILE", conflicts_with = "generations")]
    deltas: Option<PathBuf>,
    /// What lies beyond the border [default: dead for an array, and infinite for anything else]
    #[arg(long, ignore_case = true, value_parser = boards::edges())]
    edges: Option<Edges>,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    /// On the plane, keep the start within N cells of the input's box [default: as many as it needs]
    #[arg(long, value_name = "N", value_parser = numbers::count, allow_negative_numbers = true)]
    margin: Option<u64>,
    /// Give up on an input after this much work. The default takes about 20 seconds
    #[arg(long, value_name = "N", default_value_t = Reverser::DEFAULT_EFFORT, value_parser = numbers::positive_count)]
    effort: u64,
    /// The most threads to use, each with a board of its own [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print a line of JSON for each input, with its result and any start
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    destination: Destination,
}

impl Reverse {
    pub fn execute(self) -> Outcome {
        if self.json && self.destination.names_form() && self.destination.path().is_none() {
            return Err(Failure::usage(
                "--json and --to both print: give one, or write the starts with -o",
            ));
        }
        let mut out = self.destination.open()?;
        let (targets, stack) = self.read()?;
        let are_boards = targets.iter().all(Target::is_board);
        let to = self
            .destination
            .to(if are_boards { To::Json } else { To::Rle })?;
        let stack = stack.filter(|_| are_boards && matches!(to, To::Json | To::Csv | To::Npy));
        if are_boards && self.margin.is_some() {
            return Err(Failure::usage(
                "--margin is for the plane, so a board needs --edges infinite with it",
            ));
        } else if targets.len() > 1
            && stack.is_none()
            && !matches!(to, To::Json | To::Rle | To::Set | To::Summary)
        {
            return Err(Failure::usage(format!(
                "{} holds one start: write many as json, rle or set",
                to.name()
            )));
        }

        let mut reverser =
            (Reverser::new().with_effort(self.effort)).with_threads(self.threads.unwrap_or(0));
        reverser = self
            .margin
            .map_or(reverser, |margin| reverser.with_margin(margin));
        let mut bar = match targets.len() {
            1 => RunProgress::without_end(),
            count => RunProgress::of_boards(count),
        };
        interrupt::defer(|| ());
        let starts = reverser.run(&targets, move |now| bar.poll(now))?;
        interrupt::set_saving(true);
        interrupt::lower();
        if self.json {
            let mut lines = Output::stdout();
            starts
                .iter()
                .try_for_each(|start| write_json(start, &mut lines))?;
            lines.finish()?;
        }
        let has_start = starts.iter().any(|start| start.result() == Reversal::Found);
        if (has_start || targets.is_empty()) && (!self.json || self.destination.path().is_some()) {
            write(&starts, stack.as_ref(), to, &mut out)?;
            out.finish()?;
        }
        interrupt::set_saving(false);
        verdict(&targets, &starts)
    }

    /// The targets, and their stack if they are one.
    fn read(&self) -> Outcome<(Vec<Target>, Option<Stack>)> {
        let deltas = self
            .deltas
            .as_deref()
            .map(boards::read_counts)
            .transpose()?;
        let times = (deltas.as_deref()).map_or(Times::After(self.generations), Times::PerBoard);
        match &self.parts.arguments[..] {
            [one] if one.exists() || !one.to_string_lossy().contains('@') => {
                let input = input::open(one, self.rule.as_deref(), self.destination.path())?;
                let stack = input
                    .stack()
                    .filter(|stack| stack.len() == input.count())
                    .cloned();
                Ok((Target::all_of(input, self.edges, times)?, stack))
            }
            _ if self.edges.is_some_and(|edges| edges != Edges::Infinite) => Err(Failure::usage(
                "placed patterns lie on the plane: for edges, give a --rule with a grid",
            )),
            _ => {
                times.check(1)?;
                let document = self.parts.read(self.rule.as_deref())?;
                Ok((
                    vec![Target::of_pattern(document.pattern(), times.last())?],
                    None,
                ))
            }
        }
    }
}

fn write_json(start: &Start, out: &mut Output) -> Outcome {
    let mut line = json!({ "result": start.result().to_string() });
    match (start.board(), start.pattern()) {
        (Some(board), _) => line["board"] = json!(board.to_rows()),
        (_, Some(pattern)) => line["rle"] = json!(pattern.to_string()),
        _ => {}
    }
    Ok(writeln!(out, "{line}")?)
}

/// Writes the starts. A target without a start is written as a dead board in a stack, and is otherwise left out.
fn write(starts: &[Start], stack: Option<&Stack>, to: To, out: &mut Output) -> Outcome {
    if let (Some(stack), Form::Cells(format)) = (stack, to.form()) {
        return Ok(Start::stack(starts, stack)?.write(format, out)?);
    }
    for start in starts {
        match (start.board(), start.pattern(), to.form()) {
            (Some(board), _, Form::Cells(format @ (Format::Json | Format::Csv | Format::Npy))) => {
                Stack::from(board).write(format, &mut *out)?
            }
            (_, Some(pattern), form) => {
                let mut recorder = Recorder::new(&mut *out, form, Film::with_stride(0, None)?);
                recorder.write(&Universe::new(pattern)?)?;
                recorder.finish()?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Fails, with the reason, unless a start was found for every target.
fn verdict(targets: &[Target], starts: &[Start]) -> Outcome {
    let count = |result: Reversal| {
        starts
            .iter()
            .filter(|start| start.result() == result)
            .count() as u64
    };
    let kind = match count(Reversal::Stopped) {
        0 => ErrorKind::InvalidInput,
        _ => ErrorKind::Cancelled,
    };
    let Some(first) = starts
        .iter()
        .position(|start| start.result() != Reversal::Found)
    else {
        return Ok(());
    };
    let reason = targets[first].explain(starts[first].result());
    if starts.len() == 1 {
        return Err(Failure::new(kind, reason));
    }
    note(format!("for input {}, {reason}", first + 1));
    let message = format!(
        "of {} inputs, {} have a start, {} are proved to have none, and {} are undecided. In a stack, \
         a board without a start is written dead, and --json says which they are",
        grouped(starts.len() as u64),
        grouped(count(Reversal::Found)),
        grouped(count(Reversal::None) + count(Reversal::GardenOfEden)),
        grouped(count(Reversal::Undecided) + count(Reversal::Stopped)),
    );
    Err(Failure::new(kind, message))
}
