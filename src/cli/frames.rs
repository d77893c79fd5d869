//! Writes states in the form that `--to` names, one or a series.

use std::io::Write;

use lifeplane::{
    Animation, Board, Document, ErrorKind, Format, Picture, Point, Rect, Rule, Series, Universe,
};
use serde_json::json;

use super::failure::{Failure, Outcome, tell};
use super::numbers::grouped;
use super::output::{Output, To};
use super::summary;

/// A series of arrays with more cells is announced, as it may fill the disk.
const VAST_SERIES: u128 = 1 << 30;

/// What to write of each state.
#[derive(Clone, Copy)]
pub struct Plan {
    pub to: To,
    pub window: Option<Rect>,
    pub scale: Option<u32>,
    /// How many states there are, if they make a series.
    pub series: Option<u64>,
}

impl Plan {
    /// Fails if the window is too large for the form, which is known before any state is.
    pub fn check(&self) -> Outcome {
        match (self.to, self.window) {
            (To::Json | To::Csv | To::Npy, Some(window)) => {
                Board::check_size(window.width(), window.height())?
            }
            (To::Png | To::Gif, Some(window)) => _ = self.picture(window)?,
            _ => {}
        }
        Ok(())
    }

    fn picture(&self, window: Rect) -> Outcome<Picture> {
        Ok(self.scale.map_or(Ok(Picture::fit(window)), |scale| {
            Picture::with_scale(window, scale)
        })?)
    }
}

/// The window of an empty plane.
pub fn one_cell() -> Outcome<Rect> {
    Ok(Rect::new(Point::default(), 1, 1)?)
}

enum Sink {
    Direct(Output),
    Arrays(Series<Output>, Rect, Board),
    Animation(Animation<Output>),
}

pub struct Frames {
    plan: Plan,
    sink: Sink,
    written: u64,
}

impl Frames {
    /// Writes a single state, and finishes the output.
    pub fn write_one(plan: Plan, universe: &Universe, out: Output) -> Outcome {
        let window = plan
            .window
            .or_else(|| universe.bounds().filter(|_| plan.to.needs_window()));
        let mut frames = Self::new(
            Plan {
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
    pub fn new(plan: Plan, out: Output) -> Outcome<Self> {
        plan.check()?;
        let window = plan.window.map_or_else(one_cell, Ok)?;
        let frames = plan.series.unwrap_or(1);
        let cells = u128::from(frames) * u128::from(window.width().saturating_mul(window.height()));
        if frames > 1 && matches!(plan.to, To::Json | To::Npy) && cells > VAST_SERIES {
            let (width, height, cells) = (window.width(), window.height(), grouped(cells));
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
            (To::Gif, _) => Sink::Animation(Animation::new(out, plan.picture(window)?)?),
            (_, Some((format, frames))) => {
                Sink::Arrays(Series::new(out, format, frames)?, window, Board::default())
            }
            _ => Sink::Direct(out),
        };
        Ok(Self {
            plan,
            sink,
            written: 0,
        })
    }

    pub fn push(&mut self, universe: &Universe) -> Outcome {
        match &mut self.sink {
            Sink::Direct(out) => write_state(&self.plan, universe, self.written == 0, out)?,
            Sink::Arrays(series, window, board) => {
                universe.snapshot_into(*window, 1, board)?;
                series.push(board)?;
            }
            Sink::Animation(animation) => animation.push(universe)?,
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

fn write_state(plan: &Plan, universe: &Universe, is_first: bool, out: &mut Output) -> Outcome {
    match (plan.to, plan.to.format()) {
        (_, Some(format)) => {
            let pattern = universe.to_pattern();
            let document = plan.window.map_or_else(
                || pattern.clone().into(),
                |window| Document::new(&pattern, window),
            );
            document.write(format, &mut *out)?;
            if format == Format::Cells && universe.rule() != Rule::default() {
                tell(
                    "note",
                    format_args!(
                        "plaintext does not record the rule {}, as rle and mc do",
                        universe.rule()
                    ),
                );
            }
        }
        (To::Png, _) => plan
            .picture(plan.window.map_or_else(one_cell, Ok)?)?
            .write_png(universe, &mut *out)?,
        (To::Stats | To::StatsJson, _) => write_stats(plan, universe, is_first, out)?,
        (To::Summary, _) => {
            out.write_all(if is_first { b"" } else { b"\n" })?;
            summary::write(universe, plan.window, out)?;
        }
        (to, None) => {
            return Err(Failure::new(
                ErrorKind::Unsupported,
                format!("{} is written frame by frame", to.name()),
            ));
        }
    }
    Ok(out.flush()?)
}

fn write_stats(plan: &Plan, universe: &Universe, is_first: bool, out: &mut Output) -> Outcome {
    let (population, bounds) = match plan
        .window
        .map(|window| universe.to_pattern().cropped(window))
    {
        Some(part) => (part.population(), part.bounds()),
        None => (universe.population(), universe.bounds()),
    };
    let (generation, corner) = (universe.generation(), bounds.map(Rect::top_left));
    if plan.to == To::StatsJson {
        let object = json!({
            "generation": generation,
            "population": population,
            "x": corner.map(Point::x),
            "y": corner.map(Point::y),
            "width": bounds.map(Rect::width),
            "height": bounds.map(Rect::height),
            "rule": universe.rule().to_string(),
            "engine": universe.engine().to_string(),
        });
        return Ok(writeln!(out, "{object}")?);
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
    Ok(writeln!(
        out,
        "{generation},{population},{}",
        bounds.zip(corner).map_or(",,,".to_owned(), fields)
    )?)
}
