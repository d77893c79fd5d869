//! `lifeplane step`: boards, and sets of cells.

mod notes;
mod write;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lifeplane::{Edges, ErrorKind, Film, Form, Input, Problem, Rect, Report, Times};

use crate::cli::args::boards::{self, TimesArgs};
use crate::cli::args::input::{self, PATTERN_HELP, RULE_HELP};
use crate::cli::args::numbers;
use crate::cli::args::pictures::PictureArgs;
use crate::cli::args::tuning;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{self, Destination, Output, To};
use crate::cli::print::progress::RunProgress;
use crate::cli::print::{explain, report};

const EXAMPLES: &str = "\
Examples:
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane step
  lifeplane step board.json --explain
  lifeplane step '{(0,1), (1,1), (2,1)}'
  lifeplane step boards.jsonl --check answers.jsonl
  lifeplane step board.json -g 8 --every 1
  lifeplane step board.json -g 8 -o board.gif
  lifeplane step boards.npy -g 100 --edges wrap -o later.npy
  lifeplane step boards.npy -g 1000 --every 1 --populations -o curves.npy";

/// Step an m×n board, a stack of them, or a set of cells on the plane
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Step {
    #[arg(default_value = "-", help = PATTERN_HELP)]
    boards: PathBuf,
    #[command(flatten)]
    when: TimesArgs,
    /// What lies beyond the border [default: dead for a board, infinite for a set, or the rule's grid]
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
    /// Compare the results with these boards or sets, in place of writing them. Fails if any differs
    #[arg(long, value_name = "ANSWERS", conflicts_with_all = ["every", "output", "to"])]
    check: Option<PathBuf>,
    /// Print the outcome of --check as JSON
    #[arg(long, requires = "check", conflicts_with = "explain")]
    json: bool,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    tuning: tuning::Tuning,
}

impl Step {
    pub fn execute(self) -> Outcome {
        let asked = self
            .destination
            .names_form()
            .then(|| self.destination.to(To::Json));
        let asked = asked.transpose()?;
        if let Some(to) =
            asked.filter(|to| self.populations && !matches!(to, To::Json | To::Csv | To::Npy))
        {
            let fault = "--populations makes an array, so it is for json, csv and npy, not for";
            return Err(Failure::usage(format!("{fault} {}", to.name())));
        }
        let (mut out, deltas) = (self.destination.open()?, self.when.read_deltas()?);
        let problems = self.read(&self.boards)?;
        let is_many = !matches!(&problems[..], [one] if !one.is_many());
        let times = match self.when.times(deltas.as_deref()) {
            Times::After(last) if asked == Some(To::Gif) && !is_many => {
                Times::with_stride(last, Film::for_animation(last).every())
            }
            times => times,
        };
        times.check(problems.iter().map(Problem::count).sum())?;
        let is_animated = asked == Some(To::Gif) || is_many || times.is_series();
        self.picture.check(asked.unwrap_or(To::Json), is_animated)?;
        if let Some(answers) = &self.check {
            return self.check(answers, &problems, times);
        } else if self.explain {
            self.explain(&problems)?;
        }
        if problems.len() > 1
            && (self.against.is_some() || !matches!(asked, None | Some(To::Json | To::Set)))
        {
            let fault = "the boards differ in size, or sets are among them, so they are written only as json or set";
            return Err(Failure::new(ErrorKind::InvalidInput, fault));
        }

        let (started, mut first) = (Instant::now(), 0);
        for problem in &problems {
            let times = times.of_boards(first..first + problem.count());
            self.run(
                problem,
                times,
                asked.unwrap_or_else(|| self.usual(problem)),
                &mut out,
            )?;
            first += problem.count();
        }
        out.finish()?;
        let form = asked.unwrap_or_else(|| self.usual(&problems[0])).form();
        notes::on_border(&problems, times, form, started.elapsed());
        Ok(())
    }

    fn read(&self, argument: &Path) -> Outcome<Vec<Problem>> {
        let input = input::open(argument, self.rule.as_deref(), self.destination.path())?;
        let mut problems = Problem::all_of(input, self.edges)?;
        for problem in &mut problems {
            problem.tune(self.tuning.engine, self.tuning.threads.unwrap_or(0));
            (self.window).map_or(Ok(()), |window| problem.set_window(window))?;
        }
        Ok(problems)
    }

    /// What is written if nothing was asked for.
    fn usual(&self, problem: &Problem) -> To {
        match problem.lists_cells() {
            _ if self.populations => To::Json,
            true => To::Set,
            false if self.when.is_series() && io::stdout().is_terminal() => To::Summary,
            false => To::Json,
        }
    }

    fn run(&self, problem: &Problem, times: Times, to: To, out: &mut Output) -> Outcome {
        let prints_meanwhile = !to.form().needs_window() && self.destination.path().is_none();
        let mut bar = RunProgress::new(0, times.last(), prints_meanwhile && times.is_series());
        let poll = move |progress| bar.poll(progress);
        match (to, to.form()) {
            (_, Form::Cells(format)) if self.populations => {
                let others = self
                    .against
                    .as_deref()
                    .map(|it| self.read(it))
                    .transpose()?;
                if others.as_ref().is_some_and(|others| others.len() > 1) {
                    return Err(Failure::usage(
                        "--against takes boards of one size, or sets",
                    ));
                }
                let against = others.as_ref().map(|others| &others[0]);
                (problem.populations(times, against, poll)?).write(format, out)?;
            }
            (To::Json | To::Csv | To::Npy, Form::Cells(format)) => {
                problem.arrays(times, poll)?.write(format, out)?
            }
            (To::Stats | To::StatsJson, form) => problem.write_stats(times, form, out, poll)?,
            (_, form) => {
                let frames = problem.frames(times, form, poll)?;
                let shape = write::Shape {
                    boards: problem.count(),
                    frames_each: times.frames()?,
                    is_series: problem.is_many() || times.is_series(),
                };
                write::frames(frames, shape, to, &self.picture, out)?;
            }
        }
        Ok(())
    }

    fn check(&self, answers: &Path, problems: &[Problem], times: Times) -> Outcome {
        let answers = input::open_with(answers, |answers| Input::answers_to(problems, answers));
        let answers = answers.map_err(|failure| Failure {
            message: format!("cannot read the answer: {}", failure.message),
            ..failure
        })?;
        if self.explain {
            self.explain(problems)?;
        }
        let mut bar = RunProgress::new(0, times.last(), false);
        let outcome = Report::of_answers(problems, answers, times, move |now| bar.poll(now))?;
        if !outcome.wrong().is_empty() {
            notes::on_suppressed_birth(problems, times, Duration::ZERO);
        }
        report::print(&outcome, self.json)
    }

    /// Prints the explanation. It goes to standard error if `--to` asks for data on standard output.
    fn explain(&self, problems: &[Problem]) -> Outcome {
        let [problem] = problems else {
            return Err(Failure::new(
                ErrorKind::Unsupported,
                "a step is explained for one board or one set",
            ));
        };
        let text = match problem.stepper() {
            Some(stepper) => explain::text(&stepper.explain(self.when.generations)?),
            None => problem.explain_set(self.when.generations)?,
        };
        match self.destination.asks_for_data_on_stdout() {
            true => Ok(io::stderr().write_all(text.as_bytes())?),
            false => output::print(|out| out.write_all(text.as_bytes())),
        }
    }
}
