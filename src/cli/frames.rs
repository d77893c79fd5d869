//! Writes states in the form that `--to` names, one or a series.

use std::io::Write;
use std::time::{Duration, Instant};

use lifeplane::{
    Animation, Board, Counts, Document, ErrorKind, Format, Picture, Point, Rect, Rule, Series,
    Universe,
};
use serde::Serialize;

use super::args::numbers::grouped;
use super::failure::{Failure, Outcome, tell};
use super::output::{Output, To};
use super::print::summary;

/// A series of arrays with more cells is announced, as it may fill the disk.
const VAST_SERIES: u128 = 1 << 30;

/// Frames that follow each other sooner are sent on together, for waking the reader takes longer
/// than a quick frame.
const FLUSH_INTERVAL: Duration = Duration::from_millis(10);

/// What to write of each state.
#[derive(Clone, Copy)]
pub struct FramePlan {
    pub to: To,
    pub window: Option<Rect>,
    pub scale: Option<u32>,
    /// How many states there are, if they make a series.
    pub series: Option<u64>,
}

impl FramePlan {
    /// Fails if the window is too large for the form, which is known before any state is.
    pub fn check(&self, zoom: Option<u64>) -> Outcome {
        match (self.to, self.window, zoom) {
            (To::Json | To::Csv | To::Npy, Some(window), None) => {
                Board::check_size(window.width(), window.height())?
            }
            (To::Json | To::Csv | To::Npy, Some(window), Some(zoom)) => {
                Counts::check_size(window, zoom, 1)?
            }
            (To::Png | To::Gif, Some(window), _) => _ = self.picture(window, zoom)?,
            _ => {}
        }
        Ok(())
    }

    pub fn picture(&self, window: Rect, zoom: Option<u64>) -> Outcome<Picture> {
        Ok(match (zoom, self.scale) {
            (None, None) => Picture::fit(window),
            _ => Picture::zoomed(window, zoom.unwrap_or(1), self.scale)?,
        })
    }
}

/// The window of an empty plane.
pub fn one_cell() -> Outcome<Rect> {
    Ok(Rect::new(Point::default(), 1, 1)?)
}

enum Sink {
    Direct(Output),
    Arrays(Series<Output>, Board),
    Animation(Animation<Output>),
}

pub struct Frames {
    plan: FramePlan,
    /// With a zoom, arrays hold counts.
    zoom: Option<u64>,
    sink: Sink,
    written: u64,
    flushed: Option<Instant>,
}

impl Frames {
    /// Writes a single state, and finishes the output.
    pub fn write_one(plan: FramePlan, universe: &Universe, out: Output) -> Outcome {
        // The library's formats find the bounding box themselves.
        let is_picture = matches!(plan.to, To::Png | To::Gif);
        let window = plan
            .window
            .or_else(|| is_picture.then(|| universe.bounds())?);
        let mut frames = Self::new(
            FramePlan {
                window,
                series: None,
                ..plan
            },
            out,
        )?;
        frames.push(universe)?;
        frames.finish()
    }

    /// The plan has its window, if its form needs one and anything lives.
    pub fn new(plan: FramePlan, out: Output) -> Outcome<Self> {
        Self::zoomed(plan, None, out)
    }

    pub fn zoomed(plan: FramePlan, zoom: Option<u64>, out: Output) -> Outcome<Self> {
        plan.check(zoom)?;
        let window = plan.window.map_or_else(one_cell, Ok)?;
        let frames = plan.series.unwrap_or(1);
        let [width, height] =
            [window.width(), window.height()].map(|side| side.div_ceil(zoom.unwrap_or(1)));
        let cells = u128::from(frames) * u128::from(width.saturating_mul(height));
        if frames > 1 && matches!(plan.to, To::Json | To::Npy) && cells > VAST_SERIES {
            let cells = grouped(cells);
            tell(
                "note",
                format_args!(
                    "{frames} frames of {width} by {height} are {cells} cells; --window or a larger --every makes fewer"
                ),
            );
        } else if frames == 1 && plan.series.is_some() && plan.to == To::Gif {
            tell("note", "the animation has one frame: add -g N");
        }
        let sink = match (plan.to, plan.to.format().zip(plan.series)) {
            (To::Gif, _) => Sink::Animation(Animation::new(out, plan.picture(window, zoom)?)?),
            (To::Json | To::Npy, Some((format, frames))) => {
                Sink::Arrays(Series::new(out, format, frames)?, Board::default())
            }
            _ => Sink::Direct(out),
        };
        Ok(Self {
            plan,
            zoom,
            sink,
            written: 0,
            flushed: None,
        })
    }

    pub fn push(&mut self, universe: &Universe) -> Outcome {
        self.push_through(universe, self.plan.window)
    }

    /// `window` is the plan's, perhaps moved.
    pub fn push_through(&mut self, universe: &Universe, window: Option<Rect>) -> Outcome {
        let shown = window.map_or_else(one_cell, Ok)?;
        match (&mut self.sink, self.zoom) {
            (Sink::Direct(out), zoom) => {
                let plan = FramePlan {
                    window,
                    ..self.plan
                };
                write_state(&plan, zoom, universe, self.written == 0, out)?;
                if self
                    .flushed
                    .is_none_or(|then| then.elapsed() >= FLUSH_INTERVAL)
                {
                    out.flush()?;
                    self.flushed = Some(Instant::now());
                }
            }
            (Sink::Arrays(series, board), None) => {
                universe.snapshot_into(shown, 1, board)?;
                series.push(board)?;
            }
            (Sink::Arrays(series, _), Some(zoom)) => {
                series.push_counts(&universe.counts(shown, zoom)?)?
            }
            (Sink::Animation(animation), _) => animation.push_at(universe, shown.top_left())?,
        }
        self.written += 1;
        Ok(())
    }

    pub fn finish(self) -> Outcome {
        match self.sink {
            Sink::Direct(out) => out.finish(),
            Sink::Arrays(series, ..) => series.finish()?.finish(),
            Sink::Animation(animation) => animation.finish()?.finish(),
        }
    }
}

fn write_state(
    plan: &FramePlan,
    zoom: Option<u64>,
    universe: &Universe,
    is_first: bool,
    out: &mut Output,
) -> Outcome {
    let shown = plan.window.map_or_else(one_cell, Ok)?;
    match (plan.to, plan.to.format(), zoom) {
        (_, Some(format), Some(zoom)) => universe.counts(shown, zoom)?.write(format, &mut *out)?,
        (_, Some(format), None) => {
            let document = match plan.window {
                Some(window) => Document::new(&universe.to_pattern_in(window), window),
                None => universe.to_pattern().into(),
            };
            out.write_all(if is_first { b"" } else { b"\n" })?;
            document.write(format, &mut *out)?;
            if is_first && format == Format::Rle && !document.frame().is_none_or(fits_32_bits) {
                // Golly reads macrocell only into its HashLife, which refuses B0.
                let advice = match universe.rule().has_b0() {
                    true => "for Golly, write a --window within that",
                    false => "for Golly, write .mc",
                };
                tell(
                    "note",
                    format_args!(
                        "Golly misreads RLE with a coordinate or a size beyond 2^31: {advice}"
                    ),
                );
            }
            if is_first && format == Format::Cells && universe.rule() != Rule::default() {
                tell(
                    "note",
                    format_args!(
                        "plaintext does not record the rule {}, as rle and mc do",
                        universe.rule()
                    ),
                );
            }
        }
        (To::Png, ..) => plan.picture(shown, zoom)?.write_png(universe, &mut *out)?,
        (To::Stats | To::StatsJson, ..) => write_stats(plan, universe, is_first, out)?,
        (To::Summary, ..) => {
            out.write_all(if is_first { b"" } else { b"\n" })?;
            summary::write(universe, plan.window, out)?;
        }
        (to, None, _) => {
            return Err(Failure::new(
                ErrorKind::Unsupported,
                format!("{} is written frame by frame", to.name()),
            ));
        }
    }
    Ok(())
}

/// Whether coordinates and sizes all fit in an `i32`.
fn fits_32_bits(frame: Rect) -> bool {
    let fits = |first: i64, size: u64| {
        let size = i128::from(size);
        [first.into(), size, i128::from(first) + size - 1]
            .iter()
            .all(|&number| i32::try_from(number).is_ok())
    };
    fits(frame.top_left().x(), frame.width()) && fits(frame.top_left().y(), frame.height())
}

/// A line of `stats-json`.
#[derive(Serialize)]
struct Stats {
    generation: u64,
    population: u128,
    x: Option<i64>,
    y: Option<i64>,
    width: Option<u64>,
    height: Option<u64>,
    rule: String,
    engine: String,
}

fn write_stats(plan: &FramePlan, universe: &Universe, is_first: bool, out: &mut Output) -> Outcome {
    let (population, bounds) = match plan.window {
        Some(window) => (universe.population_in(window), universe.bounds_in(window)),
        None => (universe.population(), universe.bounds()),
    };
    let (generation, corner) = (universe.generation(), bounds.map(Rect::top_left));
    if plan.to == To::StatsJson {
        let stats = Stats {
            generation,
            population,
            x: corner.map(Point::x),
            y: corner.map(Point::y),
            width: bounds.map(Rect::width),
            height: bounds.map(Rect::height),
            rule: universe.rule().to_string(),
            engine: universe.engine().to_string(),
        };
        let line = serde_json::to_string(&stats).map_err(std::io::Error::from)?;
        return Ok(out.write_all((line + "\n").as_bytes())?);
    }
    if is_first {
        writeln!(out, "generation,population,x,y,width,height")?;
    }
    let fields = |(rect, corner): (Rect, Point)| {
        format!(
            "{},{},{},{}",
            corner.x(),
            corner.y(),
            rect.width(),
            rect.height()
        )
    };
    let fields = bounds.zip(corner).map_or(",,,".to_owned(), fields);
    // In one piece, so that a run which is killed has written whole lines.
    Ok(out.write_all(format!("{generation},{population},{fields}\n").as_bytes())?)
}
