//! `lifeplane run`.

mod checkpoint;
mod part_file;
mod recording;

use std::io;
use std::path::PathBuf;

use lifeplane::{Engine, ErrorKind, FilmOptions, Pattern, Point, Rect, Universe};

use crate::cli::args::input::{HISTORY_HELP, RULE_HELP, Reading, SceneArgs};
use crate::cli::args::numbers;
use crate::cli::args::pictures::PictureArgs;
use crate::cli::args::tuning::{MEMORY_HELP, Tuning};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{Destination, To};
use crate::cli::print::progress::RunProgress;
use recording::Recording;

const EXAMPLES: &str = "\
Examples:
  lifeplane run gosper-glider-gun -g 1e18
  lifeplane run glider -g 1e6 --window 250000,250000,3,3 --to json
  lifeplane run acorn -g 5000 --every 10 --to stats -o curve.csv
  lifeplane run gosper-glider-gun --loop -o gun.gif
  lifeplane run space-rake -g 200 --track --theme light -o rake.gif
  lifeplane run conduit.rle eater@30,12 -g 100 --to rle
  lifeplane run synthesis.rle -g -40 --to rle
  lifeplane run r-pentomino -g 1103 --every 1 --sum -o heat.png
  lifeplane run gosper-glider-gun glider@60,40,rot180 -g 300 -o crash.gif
  lifeplane run forum-post.rle -g 2^30 -o later.mc.gz";

/// Run a pattern on the infinite plane, and write what it becomes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    parts: SceneArgs,
    /// How many more generations to run: 1000, 1,000,000, 1e6, 10^6, 2^20. -N moves objects back
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = numbers::signed_count, allow_hyphen_values = true)]
    generations: i128,
    #[arg(long, help = HISTORY_HELP)]
    history: bool,
    /// Write only this rectangle: left, top, width, height. All of the plane still runs
    #[arg(long, value_name = "X,Y,W,H", value_parser = numbers::window, allow_hyphen_values = true)]
    window: Option<Rect>,
    /// Write a frame after 0, K, 2K, ... generations, and the last
    #[arg(long, value_name = "K", value_parser = numbers::positive_count)]
    every: Option<u64>,
    /// Move the window along with the middle of the bounding box
    #[arg(long)]
    follow: bool,
    /// Move the window at the velocity of a spaceship, puffer or rake
    #[arg(long, conflicts_with = "follow")]
    track: bool,
    /// Write frames that repeat without a seam: one period, once any streams have filled the window
    #[arg(long = "loop", conflicts_with_all = ["follow", "resume"])]
    loops: bool,
    /// Add N cells on each side of the window [default: 0, or 2 with --loop]
    #[arg(long, value_name = "N", value_parser = numbers::count, allow_negative_numbers = true)]
    margin: Option<u64>,
    /// Count the live cells in each Z×Z square. Pictures shade the counts
    #[arg(long, value_name = "Z", value_parser = numbers::positive_count)]
    zoom: Option<u64>,
    /// Add the frames of --every into one array or picture: a heat map
    #[arg(long, requires = "every")]
    sum: bool,
    /// Take this board of a stack: from 0, or from the end if negative
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    frame: Option<i64>,
    /// Put the pattern's top-left here
    #[arg(long, value_name = "X,Y", value_parser = numbers::point, allow_hyphen_values = true)]
    at: Option<Point>,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    picture: PictureArgs,
    /// Let the first and the last frame of a gif stand for so many seconds
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    hold: Option<f64>,
    #[command(flatten)]
    tuning: Tuning,
    #[arg(long, value_name = "SIZE", help = MEMORY_HELP, value_parser = numbers::size)]
    memory: Option<u64>,
    /// Go on after the frames in PART. A run that is stopped prints the whole command
    #[arg(long, value_name = "PART", requires = "output", conflicts_with_all = ["frame", "at", "rule"])]
    resume: Option<PathBuf>,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let to = self.destination.to(To::Summary)?;
        self.check_options(to)?;
        self.check_holds_series(to)?;
        let options = self.film_options();
        let unused = options.recorder(io::sink(), to.form(), options.film(to.form())?);
        unused.check().map_err(|error| with_hint(error.into()))?;
        Recording::execute(&self, to, self.destination.open()?)
    }

    fn film_options(&self) -> FilmOptions {
        FilmOptions {
            generations: self.generations.max(0) as u64,
            every: self.every,
            window: self.window,
            margin: self.margin,
            follow: self.follow,
            // A resumed run takes the velocity from its `.part` file, since the grown pattern may no longer show it.
            track: self.track && self.resume.is_none(),
            loops: self.loops,
            sum: self.sum,
            zoom: self.zoom,
            scale: self.picture.scale,
            theme: self.picture.theme,
            fps: self.picture.fps,
            hold: self.hold,
        }
    }

    /// Refuses options that would have no effect on the form.
    fn check_options(&self, to: To) -> Outcome {
        self.picture.check(to, to == To::Gif)?;
        let is_series = self.every.is_some() || self.loops || to == To::Gif;
        let mover = if self.track { "--track" } else { "--follow" };
        let has_window_to_move = self.window.is_some() || (is_series && to.form().needs_window());
        let fault = if self.generations < 0 && self.every.is_some() && !self.loops {
            "-g -N gives one state and no series, so leave out --every with"
        } else if self.margin.is_some()
            && self.window.is_none()
            && !self.loops
            && !to.form().needs_window()
        {
            "--margin adds to a window, so it needs --window with"
        } else if self.hold.is_some() && to != To::Gif {
            "--hold is for gif, not for"
        } else if self.zoom.is_some() && !to.form().needs_window() {
            "--zoom is for json, csv, npy, png and gif, not for"
        } else if self.sum && !matches!(to, To::Json | To::Csv | To::Npy | To::Png) {
            "--sum makes one array, so it is for json, csv, npy and png, not for"
        } else if (self.follow || self.track) && !has_window_to_move && !self.loops {
            &match to.form().needs_window() {
                true => format!("{mover} moves a window, so it needs --window or --every with"),
                false => format!("{mover} moves a window, so it needs --window with"),
            }
        } else {
            return Ok(());
        };
        Err(Failure::usage(format!("{fault} {}", to.name())))
    }

    fn check_holds_series(&self, to: To) -> Outcome {
        let holds_series = matches!(
            to,
            To::Summary | To::Stats | To::StatsJson | To::Json | To::Npy | To::Gif
        );
        if holds_series || self.sum || (self.every.is_none() && !self.loops) {
            return Ok(());
        }
        let series = if self.loops { "--loop" } else { "--every" };
        Err(Failure::usage(format!(
            "{} holds one state, so {series} needs another form: --to stats (a population curve as CSV), \
             stats-json, json, npy, gif or summary",
            to.name()
        )))
    }

    fn start(&self) -> Outcome<Pattern> {
        let tune = |universe: &mut Universe| self.tune(universe);
        let reading = Reading {
            history: self.history,
            frame: self.frame,
            output: self.destination.path(),
        };
        let document = self.parts.read_with(self.rule.as_deref(), reading, tune)?;
        let mut pattern = document.pattern().clone();
        if self.history {
            pattern = pattern.with_history();
        }
        if let Some((at, frame)) = self.at.zip(document.frame()) {
            let corner = frame.top_left();
            pattern = pattern.translated(
                at.x().saturating_sub(corner.x()),
                at.y().saturating_sub(corner.y()),
            )?;
        }
        if self.generations < 0 {
            let mut bar = RunProgress::without_end();
            let earlier =
                pattern.rewound(self.generations.unsigned_abs() as u64, |now| bar.poll(now));
            pattern = earlier.map_err(with_reverse)?;
        }
        Ok(pattern)
    }

    fn universe(&self, pattern: &Pattern) -> Outcome<Universe> {
        let mut universe = Universe::new(pattern)?;
        self.tune(&mut universe)?;
        Ok(universe)
    }

    fn tune(&self, universe: &mut Universe) -> lifeplane::Result<()> {
        universe.set_threads(self.tuning.threads.unwrap_or(0));
        self.memory
            .inspect(|&bytes| universe.set_memory_limit(bytes));
        universe.set_engine(self.tuning.engine)
    }

    /// The options that decide what is written, with the window and the stride that the run has found.
    fn view_options(&self, to: To, window: Option<Rect>, every: Option<u64>) -> String {
        let is_implied = self.destination.path().and_then(To::of_path) == Some(to);
        let options = FilmOptions {
            window,
            every,
            margin: self.margin.filter(|_| window.is_none()),
            // A loop that has already begun is resumed as a plain film with `--track`.
            track: self.track || self.loops,
            loops: false,
            ..self.film_options()
        };
        let to = spelled(&[("to", (!is_implied).then(|| to.name()))]);
        let history = if self.history { " --history" } else { "" };
        options.values() + &to + &options.flags() + history
    }

    /// The options that decide how the run goes, with more memory if `failure` calls for it.
    fn tuning_options(&self, failure: &Failure) -> String {
        let memory = match failure.kind {
            Some(ErrorKind::OutOfMemory) => {
                Some(self.memory.map_or(8 << 30, |bytes| bytes.saturating_mul(2)))
            }
            _ => self.memory,
        };
        let Tuning { engine, threads } = self.tuning;
        spelled(&[
            (
                "engine",
                (engine != Engine::Auto).then(|| engine.to_string()),
            ),
            ("threads", threads.map(|threads| threads.to_string())),
            ("memory", memory.map(numbers::with_unit)),
        ])
    }
}

/// ` --name value` for each option that has a value.
fn spelled(options: &[(&str, Option<String>)]) -> String {
    options
        .iter()
        .filter_map(|(name, value)| Some(format!(" --{name} {}", value.as_ref()?)))
        .collect()
}

/// Adds a hint about `lifeplane reverse` to the error for a pattern that cannot be moved back.
fn with_reverse(error: lifeplane::Error) -> Failure {
    let mut failure = Failure::from(error);
    if matches!(
        failure.kind,
        Some(ErrorKind::InvalidInput | ErrorKind::Unsupported)
    ) {
        failure.message += "\n`lifeplane reverse` searches for any start that becomes the pattern.";
    }
    failure
}

/// Adds a hint about `-g` and `--follow` to the error for a pattern that cannot be tracked or looped.
fn with_other_way(error: lifeplane::Error) -> Failure {
    let mut failure = Failure::from(error);
    if failure.kind == Some(ErrorKind::Unsupported) {
        failure.message +=
            "\n-g N alone shows N generations of any pattern, and --follow keeps it in the middle.";
    }
    failure
}

/// Names the options that help where the output is too large.
fn with_hint(mut failure: Failure) -> Failure {
    if failure.kind == Some(ErrorKind::TooLarge) {
        failure.message +=
            "\n--window X,Y,W,H writes a part of the plane, and -o FILE.mc a pattern of any size.";
    }
    failure
}
