//! `lifeplane step`: the bounded problem.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lifeplane::{
    Animation, Edges, ErrorKind, Film, Form, Format, Input, Picture, Recorder, Rect, Stack,
    Stepper, Times, Universe,
};

use crate::cli::args::boards::{self, TimesArgs};
use crate::cli::args::input::{self, PATTERN_HELP, RULE_HELP};
use crate::cli::args::numbers::{self, grouped};
use crate::cli::args::pictures::PictureArgs;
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
  lifeplane step board.json -g 8 -o board.gif
  lifeplane step boards.npy -g 100 --edges wrap -o later.npy
  lifeplane step boards.npy -g 1000 --every 1 --populations -o curves.npy";

/// The note on the border may take as long as the run did, or this long.
const BORDER_PATIENCE: Duration = Duration::from_millis(100);

/// Step an m×n board or a stack of them, and write boards of the same shape
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Step {
    #[arg(default_value = "-", help = PATTERN_HELP)]
    boards: PathBuf,
    #[command(flatten)]
    when: TimesArgs,
    /// What lies beyond the border [default: dead, or the grid that the rule names]
    #[arg(long, ignore_case = true, value_parser = boards::edges())]
    edges: Option<Edges>,
    /// With infinite edges, write this rectangle of the plane: left, top, width, height
    #[arg(long, value_name = "X,Y,W,H", value_parser = numbers::window, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["explain", "check"])]
    window: Option<Rect>,
    /// Write the number of live cells in place of each board
    #[arg(long, conflicts_with = "check")]
    populations: bool,
    /// Step these boards too, under the same rule and edges, and count the cells that differ
    #[arg(long, value_name = "BOARDS", requires = "populations")]
    against: Option<PathBuf>,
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
    picture: PictureArgs,
    #[command(flatten)]
    tuning: tuning::Tuning,
}

fn read_answer(argument: &Path, stepper: &Stepper) -> Outcome<Input> {
    let answer = input::open(argument, None).map_err(|failure| Failure {
        message: format!("cannot read the answer: {}", failure.message),
        ..failure
    })?;
    if input::is_many(stepper.boards()) || answer.stack().is_some_and(input::is_many) {
        return Err(Failure::usage(
            "--check compares one board with one, and no stacks",
        ));
    }
    Ok(answer)
}

impl Step {
    pub fn execute(self) -> Outcome {
        let is_for_people =
            self.when.is_series() && !self.populations && io::stdout().is_terminal();
        let to = self
            .destination
            .to(if is_for_people { To::Summary } else { To::Json })?;
        if self.populations && !matches!(to, To::Json | To::Csv | To::Npy) {
            let fault = "--populations makes an array, so it is for json, csv and npy, not for";
            return Err(Failure::usage(format!("{fault} {}", to.name())));
        }
        let (out, deltas) = (self.destination.open()?, self.when.read_deltas()?);
        let mut stepper =
            Stepper::from_input(input::open(&self.boards, self.rule.as_deref())?, self.edges)?;
        let is_many = input::is_many(stepper.boards());
        let times = match self.when.times(deltas.as_deref()) {
            Times::After(last) if to == To::Gif && !is_many => {
                Times::with_stride(last, Film::for_animation(last).every())
            }
            times => times,
        };
        (self.picture).check(to, to == To::Gif || is_many || self.when.is_series())?;
        stepper.set_true_cells(self.true_cells);
        stepper.set_engine(self.tuning.engine);
        stepper.set_threads(self.tuning.threads.unwrap_or(0));
        if let Some(window) = self.window {
            stepper.set_window(window)?;
        }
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
        self.run(&stepper, times, to, out)?;
        note_inversion(&stepper, times)?;
        note_border(
            &stepper,
            times.last(),
            started.elapsed().max(BORDER_PATIENCE),
        )
    }

    fn run(&self, stepper: &Stepper, times: Times, to: To, mut out: Output) -> Outcome {
        let is_stats = matches!(to, To::Stats | To::StatsJson);
        let prints_meanwhile = is_stats && self.destination.path().is_none();
        let mut bar = RunProgress::new(0, times.last(), prints_meanwhile);
        let poll = move |progress| bar.poll(progress);
        match to.form() {
            Form::Cells(format) if self.populations => {
                let read = |argument: &Path| -> Outcome<Stepper> {
                    let input = input::open(argument, self.rule.as_deref())?;
                    Ok(Stepper::from_input(input, self.edges)?)
                };
                let other = self.against.as_deref().map(read).transpose()?;
                let against = other.as_ref().map(Stepper::boards);
                (stepper.populations(times, against, poll)?).write(format, &mut out)?;
            }
            form if is_stats => stepper.write_stats(times, form, &mut out, poll)?,
            _ => {
                return write(
                    stepper,
                    &stepper.frames(times, poll)?,
                    times,
                    (to, &self.picture),
                    out,
                );
            }
        }
        out.finish()
    }

    fn judge(&self, answer: Input, stepper: &Stepper) -> Outcome {
        let mut bar = RunProgress::new(0, self.when.generations, false);
        let mistakes = stepper.mistakes(answer, self.when.generations, move |progress| {
            bar.poll(progress)
        })?;
        note_inversion(stepper, self.when.times(None))?;
        let Some(how) = mistakes else {
            return output::print(|out| writeln!(out, "The answer is right."));
        };
        note_border(stepper, self.when.generations, BORDER_PATIENCE)?;
        let message = format!("the answer is wrong: {how}");
        Err(Failure::new(ErrorKind::InvalidInput, message))
    }

    /// The explanation gives way where standard output was asked to hold data.
    fn explain(&self, stepper: &Stepper) -> Outcome {
        let text = explain::text(&stepper.explain(self.when.generations)?);
        match self.destination.asks_for_data_on_stdout() {
            true => Ok(io::stderr().write_all(text.as_bytes())?),
            false => output::print(|out| out.write_all(text.as_bytes())),
        }
    }
}

fn write(
    stepper: &Stepper,
    result: &Stack,
    times: Times,
    (to, look): (To, &PictureArgs),
    mut out: Output,
) -> Outcome {
    if let Form::Cells(format @ (Format::Json | Format::Csv | Format::Npy)) = to.form() {
        result.write(format, &mut out)?;
        return out.finish();
    }
    let is_series = input::is_many(result);
    let frames = result.len() / stepper.boards().len().max(1);
    let document = |index: usize| {
        let generations = times.generations_to(index / frames, index % frames);
        stepper.to_document(result, index, generations)
    };
    if is_series && to == To::Summary {
        let documents = (0..result.len()).map(document);
        panels::write_frames(documents, frames, &mut out)?;
        return out.finish();
    }
    if result.is_empty() {
        let message = format!("the stack has no board to write as {}", to.name());
        return Err(Failure::new(ErrorKind::InvalidInput, message));
    }
    let window = document(0)?.frame();
    let mut states = (0..result.len()).map(|index| Universe::new(document(index)?.pattern()));
    if let (To::Png | To::Gif, Some(window)) = (to, window) {
        let mut picture = match (look.scale, to) {
            (scale, To::Gif) => Picture::for_board(window, result.len() as u64, scale)?,
            (Some(scale), _) => Picture::with_scale(window, scale)?,
            (None, _) => Picture::fit(window),
        };
        picture = picture.with_theme(look.theme.unwrap_or_default());
        picture = look.fps.map_or(Ok(picture), |fps| picture.with_fps(fps))?;
        if to == To::Gif {
            let mut animation = Animation::new(out, picture)?;
            states.try_for_each(|state| animation.push(&state?))?;
            return animation.finish()?.finish();
        }
        match is_series {
            true => picture.write_animated_png(states, &mut out)?,
            false => states.try_for_each(|state| picture.write_png(&state?, &mut out))?,
        }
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

fn note_inversion(stepper: &Stepper, times: Times) -> Outcome {
    let shown: Vec<u64> = match times {
        Times::At(listed) | Times::PerBoard(listed) => listed.to_vec(),
        // The background repeats after two generations, so the first two frames and the last tell.
        _ => vec![
            times.generations_to(0, 0),
            times.generations_to(0, 1),
            times.last(),
        ],
    };
    let is_inverted = |&generations: &u64| stepper.is_inverted_after(generations);
    let which = match (shown.iter().any(is_inverted), shown.iter().all(is_inverted)) {
        (false, _) => return Ok(()),
        (true, true) => "the output",
        (true, false) => "each odd generation",
    };
    note(format!(
        "under this B0 rule the background is alive, and as in Golly {which} is inverted: \
             1 is a dead cell. With --true-cells 1 is always a live one."
    ));
    Ok(())
}

fn note_border(stepper: &Stepper, generations: u64, patience: Duration) -> Outcome {
    let (started, mut reached, mut looks): (Instant, u64, u64) = (Instant::now(), 0, 0);
    let found = stepper.first_suppressed_birth(generations, |progress| {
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
