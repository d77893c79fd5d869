//! `lifeplane step`: the bounded problem.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lifeplane::{
    Edges, ErrorKind, Film, Form, Format, Input, Picture, Recorder, Stack, Stepper, Universe,
};

use crate::cli::args::input::{self, PATTERN_HELP, RULE_HELP};
use crate::cli::args::numbers::{self, grouped};
use crate::cli::args::tuning;
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::output::{self, Destination, Output, To};
use crate::cli::print::progress::RunProgress;
use crate::cli::print::{explain, hints, panels};

const EXAMPLES: &str = "\
Examples:
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane step
  lifeplane step board.json --explain
  lifeplane step board.json --check mine.json
  lifeplane step board.json -g 8 --every 1
  lifeplane step boards.npy -g 100 --edges wrap -o later.npy";

/// The note on the border may take as long as the run did, or this long.
const BORDER_PATIENCE: Duration = Duration::from_millis(100);

/// Step an m×n board or a stack of them, and write boards of the same shape
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Step {
    #[arg(default_value = "-", help = PATTERN_HELP)]
    boards: PathBuf,
    /// How many generations to run: 1000, 1,000,000, 1e6, 10^6, 2^20
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::count, allow_negative_numbers = true)]
    generations: u64,
    /// What lies beyond the border [default: dead, or the grid that the rule names]
    #[arg(long, ignore_case = true, value_parser = edges())]
    edges: Option<Edges>,
    /// Write a frame after 0, K, 2K, ... generations, and the last
    #[arg(long, value_name = "K", value_parser = numbers::positive_count)]
    every: Option<u64>,
    /// Show each cell's neighbours and fate, and the marks of the in-place method
    #[arg(long)]
    explain: bool,
    /// Say whether this array or set of cells is the result, in place of writing that. Fails if it is not
    #[arg(long, value_name = "ANSWER", conflicts_with_all = ["every", "output", "to"])]
    check: Option<PathBuf>,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    /// Under a B0 rule, let 1 be a live cell, and not one that differs from the background
    #[arg(long)]
    true_cells: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    tuning: tuning::Tuning,
}

fn edges() -> impl TypedValueParser<Value = Edges> {
    let names = [
        PossibleValue::new("dead").help("Cells that are always dead"),
        PossibleValue::new("wrap")
            .aliases(["torus", "toroidal", "periodic"])
            .help("The other side of the board, as on a torus"),
        PossibleValue::new("infinite")
            .help("The rest of the plane, of which the board is a window"),
    ];
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Edges>())
}

fn read_answer(argument: &Path, stepper: &Stepper) -> Outcome<Input> {
    let answer = input::open(argument, None).map_err(|failure| Failure {
        message: format!("cannot read the answer: {}", failure.message),
        ..failure
    })?;
    let is_stack = |stack: &Stack| stack.shape().len() > 2;
    if is_stack(stepper.boards()) || answer.stack().is_some_and(is_stack) {
        return Err(Failure::usage(
            "--check compares one board with one, and no stacks",
        ));
    }
    Ok(answer)
}

impl Step {
    pub fn execute(self) -> Outcome {
        let is_for_people = self.every.is_some() && io::stdout().is_terminal();
        let to = self
            .destination
            .to(if is_for_people { To::Summary } else { To::Json })?;
        let out = self.destination.open()?;
        let mut stepper =
            Stepper::from_input(input::open(&self.boards, self.rule.as_deref())?, self.edges)?;
        stepper.set_true_cells(self.true_cells);
        stepper.set_engine(self.tuning.engine);
        stepper.set_threads(self.tuning.threads.unwrap_or(0));
        let answer = self
            .check
            .as_deref()
            .map(|answer| read_answer(answer, &stepper))
            .transpose()?;
        if self.explain {
            self.explain(&stepper)?;
        }

        if let Some(answer) = answer {
            return self.judge(answer, &stepper);
        }

        let started = Instant::now();
        let mut bar = RunProgress::new(0, self.generations, false);
        let result =
            stepper.run_with(self.generations, self.every, |progress| bar.poll(progress))?;
        drop(bar);
        let patience = started.elapsed().max(BORDER_PATIENCE);
        self.write(&stepper, &result, to, out)?;

        self.note_inversion(&stepper)?;
        self.note_border(&stepper, patience)
    }

    fn judge(&self, answer: Input, stepper: &Stepper) -> Outcome {
        let mut bar = RunProgress::new(0, self.generations, false);
        let mistakes =
            stepper.mistakes(answer, self.generations, move |progress| bar.poll(progress))?;
        self.note_inversion(stepper)?;
        let Some(how) = mistakes else {
            return output::print(|out| writeln!(out, "The answer is right."));
        };
        self.note_border(stepper, BORDER_PATIENCE)?;
        let message = format!("the answer is wrong: {how}");
        Err(Failure::new(ErrorKind::InvalidInput, message))
    }

    /// The explanation gives way where standard output was asked to hold data.
    fn explain(&self, stepper: &Stepper) -> Outcome {
        let text = explain::text(&stepper.explain(self.generations)?);
        match self.destination.asks_for_data_on_stdout() {
            true => Ok(io::stderr().write_all(text.as_bytes())?),
            false => output::print(|out| out.write_all(text.as_bytes())),
        }
    }

    fn write(&self, stepper: &Stepper, result: &Stack, to: To, mut out: Output) -> Outcome {
        if let Form::Cells(format @ (Format::Json | Format::Csv | Format::Npy)) = to.form() {
            result.write(format, &mut out)?;
            return out.finish();
        }
        let is_series = result.shape().len() > 2;
        let film = Film::with_stride(self.generations, self.every)?;
        let document = |index: usize| {
            let generations = film.generations_to(index as u64 % film.frames());
            stepper.to_document(result, index, generations)
        };
        if is_series && to == To::Summary {
            let documents = (0..result.len()).map(document);
            panels::write_frames(
                documents,
                result.len() / stepper.boards().len().max(1),
                &mut out,
            )?;
            return out.finish();
        }
        if result.is_empty() {
            let message = format!("the stack has no board to write as {}", to.name());
            return Err(Failure::new(ErrorKind::InvalidInput, message));
        }
        let window = document(0)?.frame();
        let states = (0..result.len()).map(|index| Universe::new(document(index)?.pattern()));
        if let (To::Png, Some(window), true) = (to, window, is_series) {
            Picture::fit(window).write_animated_png(states, &mut out)?;
            return out.finish();
        }
        let film = Film::with_stride(result.len() as u64 - 1, is_series.then_some(1))?;
        let film = window.map_or(film, |window| film.with_window(window));
        let mut recorder = Recorder::new(out, to.form(), film);
        for (index, state) in states.enumerate() {
            let state = state?;
            recorder.write(&state)?;
            if index == 0 {
                hints::on_state(to, &state, window);
            }
        }
        recorder.finish()?.finish()
    }

    fn note_inversion(&self, stepper: &Stepper) -> Outcome {
        // The background repeats after two generations, so the first two frames and the last tell.
        let film = Film::with_stride(self.generations, self.every)?;
        let shown = [0, 1, u64::MAX].map(|frame| film.generations_to(frame));
        let which = match shown.map(|generations| stepper.is_inverted_after(generations)) {
            [false, false, false] => return Ok(()),
            [true, true, true] => "the output",
            _ => "each odd generation",
        };
        note(format!(
            "under this B0 rule the background is alive, and as in Golly {which} is inverted: \
             1 is a dead cell. With --true-cells 1 is always a live one."
        ));
        Ok(())
    }

    fn note_border(&self, stepper: &Stepper, patience: Duration) -> Outcome {
        let (started, mut reached, mut looks): (Instant, u64, u64) = (Instant::now(), 0, 0);
        let found = stepper.first_suppressed_birth(self.generations, |progress| {
            (reached, looks) = (progress.generation(), looks + 1);
            // The first steps are never cut short, however long a vast board takes to set up.
            match looks <= 2 || started.elapsed() < patience {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        let message = match found {
            Ok(None) => return Ok(()),
            Ok(Some(generation)) => {
                format!("at generation {generation} the border first suppressed a birth.")
            }
            Err(_) => format!(
                "the border may have suppressed a birth, though none up to generation {}.",
                grouped(reached)
            ),
        };
        note(format_args!(
            "{message} To run without a border, add --edges infinite or use `lifeplane run`."
        ));
        Ok(())
    }
}
