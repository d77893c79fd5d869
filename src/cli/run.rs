//! `lifeplane run`.

use std::fmt::Write as _;
use std::path::PathBuf;

use lifeplane::{Counts, Engine, ErrorKind, Film, Point, Rect, Universe};

use super::failure::{Failure, Outcome};
use super::frames::{Frames, Plan, one_cell};
use super::input::{self, PATTERN_HELP, RULE_HELP};
use super::output::{Destination, Output, To};
use super::progress::{self, Pacer};
use super::tuning::Tuning;
use super::{numbers, rescue};

/// Without `--every`, an animation has about this many frames at most.
const USUAL_GIF_FRAMES: u64 = 300;

const EXAMPLES: &str = "\
Examples:
  lifeplane run gosper-glider-gun -g 1e18
  lifeplane run glider -g 1e6 --window 250000,250000,3,3 --to json
  lifeplane run acorn -g 5000 --every 10 --to stats -o curve.csv
  lifeplane run pulsar -g 2 -o pulsar.gif
  lifeplane run r-pentomino -g 1103 --every 1 --sum -o heat.png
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
    /// Move the window along with the middle of the bounding box
    #[arg(long)]
    follow: bool,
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
    /// Pixels for each cell, or each square of --zoom, in png and gif [default: what fits]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scale: Option<u32>,
    #[command(flatten)]
    tuning: Tuning,
    /// The most memory to use, such as 512M or 8G [default: 4G, or half of a smaller machine]
    #[arg(long, value_name = "SIZE", value_parser = numbers::size)]
    memory: Option<u64>,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let to = self.destination.form(To::Summary)?;
        self.check_options(to)?;
        let every = self.stride(to)?;
        let mut film = Film::new(self.generations, every.unwrap_or(u64::MAX))?;
        let plan = Plan {
            to,
            window: self.window,
            scale: self.scale,
            series: every.map(|_| film.frames()),
        };
        if let Some(window) = self.window {
            self.check_size(plan, window).map_err(with_hint)?;
            film = film.with_window(window);
        }
        let out = self.destination.open()?;
        let mut universe = self.start()?;
        let start = universe.generation();
        let target = start.checked_add(self.generations).ok_or_else(|| {
            Failure::new(
                ErrorKind::OutOfRange,
                format!("from {start} the generation would pass 2^64 - 1"),
            )
        })?;

        if self.follow {
            film = film.following(&universe);
        }

        if self.destination.path().is_some() {
            progress::defer_interrupts();
        }
        let outcome = match every {
            Some(_) => self.write_series(&mut universe, film, plan, out),
            None => self.write_last(&mut universe, film, plan, out),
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
                    let window = film.window_on(&universe).unwrap_or(self.window);
                    let options = self.options_to_repeat(to, window, &failure);
                    rescue::save_state(failure, &universe, target, path, &options)
                }
                _ => failure,
            }
        })
    }

    /// Refuses options that would have no effect on the form.
    fn check_options(&self, to: To) -> Outcome {
        let is_series = self.every.is_some() || to == To::Gif;
        let has_window_to_move = self.window.is_some() || (is_series && to.needs_window());
        let fault = if self.scale.is_some() && !matches!(to, To::Png | To::Gif) {
            "--scale is for png and gif, not for"
        } else if self.zoom.is_some() && !to.needs_window() {
            "--zoom is for json, csv, npy, png and gif, not for"
        } else if self.sum && !matches!(to, To::Json | To::Csv | To::Npy | To::Png) {
            "--sum makes one array, so it is for json, csv, npy and png, not for"
        } else if self.follow && !has_window_to_move {
            match to.needs_window() {
                true => "--follow moves a window, so it needs --window or --every with",
                false => "--follow moves a window, so it needs --window with",
            }
        } else {
            return Ok(());
        };
        Err(Failure::usage(format!("{fault} {}", to.name())))
    }

    /// Fails if frames of this window would be too large to write.
    fn check_size(&self, mut plan: Plan, window: Rect) -> Outcome {
        if let (true, Some(frames)) = (self.sum, plan.series) {
            return Ok(Counts::check_size(
                window,
                self.zoom_of_sum(plan, window)?,
                frames,
            )?);
        }
        plan.window = Some(window);
        plan.check(self.zoom)
    }

    fn zoom_of_sum(&self, plan: Plan, window: Rect) -> Outcome<u64> {
        Ok(match plan.to {
            To::Png => plan.picture(window, self.zoom)?.zoom(),
            _ => self.zoom.unwrap_or(1),
        })
    }

    /// The generations between frames, if there is to be a series.
    fn stride(&self, to: To) -> Outcome<Option<u64>> {
        match (self.every, to) {
            (every, _) if self.sum => Ok(every),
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
        let document = input::read_frame(&self.pattern, self.rule.as_deref(), self.frame)?;
        let mut pattern = document.pattern().clone();
        if let Some((at, frame)) = self.at.zip(document.frame()) {
            let corner = frame.top_left();
            pattern = pattern.translated(
                at.x().saturating_sub(corner.x()),
                at.y().saturating_sub(corner.y()),
            )?;
        }
        let mut universe = Universe::new(&pattern)?;
        universe.set_engine(self.tuning.engine)?;
        universe.set_threads(self.tuning.threads.unwrap_or(0));
        self.memory
            .inspect(|&bytes| universe.set_memory_limit(bytes));
        Ok(universe)
    }

    fn write_last(
        &self,
        universe: &mut Universe,
        film: Film,
        mut plan: Plan,
        out: Output,
    ) -> Outcome {
        Pacer::new(universe.generation(), self.generations, false)
            .advance(universe, self.generations)?;
        plan.window = film.window_on(universe)?;
        if self.zoom.is_none() {
            return Frames::write_one(plan, universe, out);
        }
        plan.window = plan.window.or_else(|| universe.bounds());
        let mut frames = Frames::zoomed(plan, self.zoom, out)?;
        frames.push(universe)?;
        frames.finish()
    }

    fn write_series(
        &self,
        universe: &mut Universe,
        mut film: Film,
        mut plan: Plan,
        mut out: Output,
    ) -> Outcome {
        if plan.to.needs_window() {
            let check = |window| self.check_size(plan, window);
            film = film.fitted(universe, self.paced(universe), check)?;
            plan.window = film.window_on(universe)?;
        }
        let advance = self.paced(universe);
        if !self.sum {
            let mut frames = Frames::zoomed(plan, self.zoom, out)?;
            film.play(universe, advance, |state, window| {
                frames.push_through(state, window)
            })?;
            return frames.finish();
        }
        let window = plan.window.map_or_else(one_cell, Ok)?;
        let sum = film.sum(universe, self.zoom_of_sum(plan, window)?, advance)?;
        match plan.to.format() {
            Some(format) => sum.write(format, &mut out)?,
            None => plan
                .picture(window, self.zoom)?
                .write_heat_map(&sum, &mut out)?,
        }
        out.finish()
    }

    /// Advances through one run from the state `start`, with a progress bar and an ear for Ctrl-C.
    fn paced(&self, start: &Universe) -> impl FnMut(&mut Universe, u64) -> Outcome + use<> {
        let prints = self.destination.path().is_none() && !self.sum;
        let mut pacer = Pacer::new(start.generation(), self.generations, prints);
        move |universe, generations| pacer.advance(universe, generations)
    }

    /// The options that a saved state does not carry. `window` is where it stands by then.
    fn options_to_repeat(&self, to: To, window: Option<Rect>, failure: &Failure) -> String {
        let memory = match failure.kind {
            Some(ErrorKind::OutOfMemory) => {
                Some(self.memory.map_or(8 << 30, |bytes| bytes.saturating_mul(2)))
            }
            _ => self.memory,
        };
        let options = [
            ("window", window.map(|window| window.to_string())),
            ("every", self.every.map(|every| every.to_string())),
            ("zoom", self.zoom.map(|zoom| zoom.to_string())),
            ("scale", self.scale.map(|scale| scale.to_string())),
            (
                "engine",
                (self.tuning.engine != Engine::Auto).then(|| self.tuning.engine.to_string()),
            ),
            (
                "threads",
                self.tuning.threads.map(|threads| threads.to_string()),
            ),
            ("memory", memory.map(numbers::with_unit)),
            (
                "to",
                (self.destination.path().and_then(To::of_path) != Some(to)).then(|| to.name()),
            ),
        ];
        let mut text = String::new();
        for (name, value) in options {
            value.inspect(|value| _ = write!(text, " --{name} {value}"));
        }
        for (flag, is_set) in [(" --follow", self.follow), (" --sum", self.sum)] {
            text += if is_set { flag } else { "" };
        }
        text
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
