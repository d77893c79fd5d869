//! `lifeplane run`.

use std::fmt::Write as _;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::{Engine, ErrorKind, Point, Rect, Universe};

use super::failure::{Failure, Outcome};
use super::frames::{Frames, Plan};
use super::input::{self, PATTERN_HELP, RULE_HELP};
use super::output::{Destination, Output, To};
use super::progress::{self, Pacer};
use super::{numbers, rescue};

/// Without `--every`, an animation has about this many frames at most.
const USUAL_GIF_FRAMES: u64 = 300;

const EXAMPLES: &str = "\
Examples:
  lifeplane run gosper-glider-gun -g 1e18
  lifeplane run glider -g 1e6 --window 250000,250000,3,3 --to json
  lifeplane run acorn -g 5000 --every 10 --to stats -o curve.csv
  lifeplane run pulsar -g 2 -o pulsar.gif
  lifeplane run forum-post.rle -g 2^30 -o later.mc.gz";

/// Run a pattern on the infinite plane, and write what it becomes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// How many more generations to run: 1000, 1,000,000, 1e6, 10^6, 2^20
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = numbers::count, allow_negative_numbers = true)]
    generations: u64,
    /// Write only this rectangle: left, top, width, height. All of the plane still runs
    #[arg(long, value_name = "X,Y,W,H", value_parser = numbers::window, allow_hyphen_values = true)]
    window: Option<Rect>,
    /// Write a frame after 0, K, 2K, ... generations, and the last
    #[arg(long, value_name = "K", value_parser = numbers::positive_count)]
    every: Option<u64>,
    /// Put the pattern's top-left here
    #[arg(long, value_name = "X,Y", value_parser = numbers::point, allow_hyphen_values = true)]
    at: Option<Point>,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    #[command(flatten)]
    destination: Destination,
    /// Pixels for each cell in png and gif [default: what fits]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scale: Option<u32>,
    /// How to run. All give the same cells
    #[arg(long, default_value = "auto", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "sparse", "tiles", "hashlife"]).try_map(|name| name.parse::<Engine>()))]
    engine: Engine,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The most memory to use, such as 512M or 8G [default: 4G, or half of a smaller machine]
    #[arg(long, value_name = "SIZE", value_parser = numbers::size)]
    memory: Option<u64>,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let to = self.destination.form(To::Summary)?;
        let every = self.stride(to)?;
        let frames = |every: u64| self.generations.div_ceil(every).saturating_add(1);
        let plan = Plan {
            to,
            window: self.window,
            scale: self.scale,
            series: every.map(frames),
        };
        plan.check().map_err(with_hint)?;
        let out = self.destination.open()?;
        let mut universe = self.start()?;
        let start = universe.generation();
        let target = start.checked_add(self.generations).ok_or_else(|| {
            Failure::new(
                ErrorKind::OutOfRange,
                format!("from {start} the generation would pass 2^64 - 1"),
            )
        })?;

        if self.destination.path().is_some() {
            progress::defer_interrupts();
        }
        let outcome = match every {
            Some(every) => self.write_series(&mut universe, every, plan, out),
            None => {
                let ran = Pacer::new(&universe, self.generations, false)
                    .advance(&mut universe, self.generations);
                ran.and_then(|()| Frames::write_one(plan, &universe, out))
            }
        };
        outcome.map_err(with_hint).map_err(|mut failure| {
            if progress::is_interrupted() {
                failure = Failure::new(
                    ErrorKind::Cancelled,
                    format!("stopped at generation {}", universe.generation()),
                );
            }
            let has_work = universe.generation() > start
                || progress::is_interrupted()
                || failure.kind == Some(ErrorKind::OutOfMemory);
            match self.destination.path() {
                Some(path) if has_work && failure.kind != Some(ErrorKind::Io) => {
                    let options = self.options_to_repeat(to, &failure);
                    rescue::save_state(failure, &universe, target, path, &options)
                }
                _ => failure,
            }
        })
    }

    /// The generations between frames, if there is to be a series.
    fn stride(&self, to: To) -> Outcome<Option<u64>> {
        if self.scale.is_some() && !matches!(to, To::Png | To::Gif) {
            return Err(Failure::usage(format!(
                "--scale is for png and gif, not for {}",
                to.name()
            )));
        }
        match (self.every, to) {
            (None, To::Gif) => Ok(Some(self.generations.div_ceil(USUAL_GIF_FRAMES).max(1))),
            (every @ None, _)
            | (every, To::Summary | To::Stats | To::StatsJson | To::Json | To::Npy | To::Gif) => {
                Ok(every)
            }
            _ => Err(Failure::usage(format!(
                "{} holds one state, so --every needs another form: --to stats (a population curve as CSV), \
                 stats-json, json, npy, gif or summary",
                to.name()
            ))),
        }
    }

    fn start(&self) -> Outcome<Universe> {
        let document = input::read(&self.pattern, self.rule.as_deref())?;
        let mut pattern = document.pattern().clone();
        if let Some((at, frame)) = self.at.zip(document.frame()) {
            let corner = frame.top_left();
            pattern = pattern.translated(
                at.x().saturating_sub(corner.x()),
                at.y().saturating_sub(corner.y()),
            )?;
        }
        let mut universe = Universe::new(&pattern)?;
        universe.set_engine(self.engine)?;
        universe.set_threads(self.threads.unwrap_or(0));
        self.memory
            .inspect(|&bytes| universe.set_memory_limit(bytes));
        Ok(universe)
    }

    fn write_series(
        &self,
        universe: &mut Universe,
        every: u64,
        mut plan: Plan,
        out: Output,
    ) -> Outcome {
        if plan.window.is_none() && plan.to.needs_window() {
            // One box must hold every frame, and only a first run can tell its size.
            let start = universe.clone();
            self.each_frame(universe, every, |state| {
                plan.window = plan
                    .window
                    .into_iter()
                    .chain(state.bounds())
                    .reduce(Rect::union);
                plan.check()
            })?;
            *universe = start;
        }
        let mut frames = Frames::new(plan, out)?;
        self.each_frame(universe, every, |state| frames.push(state))?;
        frames.finish()
    }

    fn each_frame(
        &self,
        universe: &mut Universe,
        every: u64,
        mut take: impl FnMut(&Universe) -> Outcome,
    ) -> Outcome {
        let mut pacer = Pacer::new(
            universe,
            self.generations,
            self.destination.path().is_none(),
        );
        let mut left = self.generations;
        take(universe)?;
        while left > 0 {
            pacer.advance(universe, every.min(left))?;
            left = left.saturating_sub(every);
            take(universe)?;
        }
        Ok(())
    }

    /// The options that a saved state does not carry.
    fn options_to_repeat(&self, to: To, failure: &Failure) -> String {
        let memory = match failure.kind {
            Some(ErrorKind::OutOfMemory) => {
                Some(self.memory.map_or(8 << 30, |bytes| bytes.saturating_mul(2)))
            }
            _ => self.memory,
        };
        let window = |rect: Rect| {
            format!(
                "{},{},{},{}",
                rect.top_left().x(),
                rect.top_left().y(),
                rect.width(),
                rect.height()
            )
        };
        let options = [
            ("window", self.window.map(window)),
            ("every", self.every.map(|every| every.to_string())),
            ("scale", self.scale.map(|scale| scale.to_string())),
            (
                "engine",
                (self.engine != Engine::Auto).then(|| self.engine.to_string()),
            ),
            ("threads", self.threads.map(|threads| threads.to_string())),
            ("memory", memory.map(numbers::with_unit)),
            (
                "to",
                (self.destination.path().and_then(To::of_path) != Some(to)).then(|| to.name()),
            ),
        ];
        options
            .into_iter()
            .fold(String::new(), |mut text, (name, value)| {
                value.inspect(|value| _ = write!(text, " --{name} {value}"));
                text
            })
    }
}

/// Names the options that help where the output is too large.
fn with_hint(mut failure: Failure) -> Failure {
    if failure.kind == Some(ErrorKind::TooLarge) {
        failure.message +=
            "\n--window X,Y,W,H writes a part of the plane, and -o FILE.mc a pattern of any size.";
    }
    failure
}
