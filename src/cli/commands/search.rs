//! `lifeplane search`: random soups, and what they leave.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lifeplane::{ErrorKind, Haul, Rule, SearchProgress, Symmetry};

use crate::cli::args::numbers::{count, counted, grouped};
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::interrupt;
use crate::cli::print::haul::HaulOutput;
use crate::cli::print::shell;

const EXAMPLES: &str = "\
Examples:
  lifeplane search --count 1e5
  lifeplane search --symmetry D8_1 -o d8.json
  lifeplane search --seed k_abc --first 1e9 --count 1e9 -o shard1.json

`lifeplane merge FILE` shows a haul, also while its search runs.";

const LINE_INTERVAL: Duration = Duration::from_millis(250);

/// Run random soups, and count what they leave
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Search {
    /// A soup's id is this text and its number [default: that of FILE, with its rule and
    /// symmetry, or a random one]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// The number of the first soup
    #[arg(long, value_name = "K", default_value = "0", value_parser = count)]
    first: u64,
    /// How many soups [default: until Ctrl-C]
    #[arg(long, value_name = "N", value_parser = count)]
    count: Option<u64>,
    /// End after so many seconds, with the soups so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    seconds: Option<Duration>,
    #[arg(long, value_name = "S", help = symmetries())]
    symmetry: Option<Symmetry>,
    /// Any rule without B0, on the unbounded plane [default: B3/S23, or see --seed]
    #[arg(long)]
    rule: Option<Rule>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    report: HaulOutput,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().map(Duration::try_from_secs_f64);
    (time.and_then(Result::ok)).ok_or("give a number of seconds, such as 10 or 0.5")
}

fn symmetries() -> String {
    let names: Vec<String> = Symmetry::all().map(|each| each.to_string()).collect();
    format!(
        "The symmetry of the soups: {} [default: C1, or see --seed]",
        names.join(", ")
    )
}

impl Search {
    pub fn execute(self) -> Outcome {
        let mut haul = self.report.path().map_or(Ok(Haul::default()), Haul::open)?;
        let search = self.plan(&haul)?;
        let mut line = ProgressLine::new(haul.soups(), self.count);
        let poll = move |progress: SearchProgress| {
            line.show(progress.soups());
            interrupt::set_saving(interrupt::is_raised());
            match interrupt::is_raised() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        interrupt::defer(|| ());
        let outcome = match self.report.path() {
            Some(path) => search.run_saving(&mut haul, path, poll),
            None => search.run_with(&mut haul, poll),
        };
        interrupt::set_saving(false);
        // Print the haul even after a failure: if its file could not be saved, this is the only copy.
        self.report.print(&haul)?;
        outcome.map_err(|error| match error.kind() {
            ErrorKind::Cancelled => self.interrupted(&haul),
            _ => error.into(),
        })
    }

    /// The search that goes on from `haul`. Prints a note if it resumes, and the seed if none was
    /// given.
    fn plan(&self, haul: &Haul) -> Outcome<lifeplane::Search> {
        // With `--seed`, the rule and the symmetry are not taken from the file either.
        let mut search = match &self.seed {
            Some(seed) => lifeplane::Search::new(seed),
            None => lifeplane::Search::resuming(haul),
        };
        search = (search.with_first(self.first)).with_threads(self.threads.unwrap_or(0));
        if let Some(symmetry) = self.symmetry {
            search = search.with_symmetry(symmetry);
        }
        if let Some(rule) = self.rule {
            search = search.with_rule(rule);
        }
        if let Some(count) = self.count {
            search = search.with_count(count);
        }
        if let Some(time) = self.seconds {
            search = search.with_time(time);
        }
        search.check(&Haul::default())?;
        if let Some(path) = self.report.path().filter(|_| haul.soups() > 0) {
            let (path, soups) = (shell::path(path), counted(haul.soups(), "soup"));
            search.check(haul).map_err(|error| {
                Failure::new(error.kind(), format!("will not replace {path}: {error}"))
            })?;
            note(format!("going on from the {soups} in {path}"));
        }
        if self.seed.is_none() {
            let seed = shell::word(search.seed().as_ref());
            note(format!("the seed is {seed}"));
        }
        Ok(search)
    }

    fn interrupted(&self, haul: &Haul) -> Failure {
        let mut message = format!("stopped after {}", counted(haul.soups(), "soup"));
        if let Some(path) = self.report.path() {
            message += &format!(", saved in {}. The same command goes on", shell::path(path));
        }
        Failure::new(ErrorKind::Cancelled, message)
    }
}

/// The soups so far and their speed, on a terminal. Dropping it clears the line.
struct ProgressLine {
    earlier: u64,
    count: Option<u64>,
    started: Instant,
    due: Duration,
    bar: ProgressBar,
}

impl ProgressLine {
    fn new(earlier: u64, count: Option<u64>) -> Self {
        let style = ProgressStyle::with_template("{elapsed_precise}  {wide_msg}");
        Self {
            earlier,
            count,
            started: Instant::now(),
            due: LINE_INTERVAL,
            bar: match (io::stderr().is_terminal(), style) {
                (true, Ok(style)) => ProgressBar::no_length().with_style(style),
                _ => ProgressBar::hidden(),
            },
        }
    }

    fn show(&mut self, soups: u64) {
        let elapsed = self.started.elapsed();
        if elapsed < self.due {
            return;
        }
        self.due = elapsed + LINE_INTERVAL;
        let speed = (soups - self.earlier) as f64 / elapsed.as_secs_f64();
        let speed = match speed < 10.0 {
            true => format!("{speed:.1}"),
            false => grouped(speed as u64),
        };
        let done = match self.count {
            Some(count) => format!("{} of {}", grouped(soups), counted(count, "soup")),
            None => counted(soups, "soup"),
        };
        (self.bar).set_message(format!("{done}, {speed} soups a second. Ctrl-C stops"));
    }
}
