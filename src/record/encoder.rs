//! Hands each frame to the writer of its form, and counts the bytes for a checkpoint.

use std::io::{Read, Write};
use std::sync::Arc;

use flate2::CrcWriter;

#[cfg(feature = "pictures")]
use super::{Animation, Picture, Theme};
use super::{Form, Series, stats};
use crate::board::Board;
use crate::board::counts::Counts;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::geometry::Rect;
use crate::io::{Document, write_array};
use crate::universe::Universe;

/// How frames look, and how many there are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub(super) form: Form,
    /// With a zoom, arrays hold counts.
    pub(super) zoom: Option<u64>,
    pub(super) scale: Option<u32>,
    #[cfg(feature = "pictures")]
    pub(super) theme: Theme,
    #[cfg(feature = "pictures")]
    pub(super) fps: Option<f64>,
    /// How many seconds the first and the last frame of a GIF are shown.
    #[cfg(feature = "pictures")]
    pub(super) hold: Option<f64>,
    pub(super) is_sum: bool,
    /// `None` for a single state.
    pub(super) series: Option<u64>,
}

impl Style {
    /// Fails if the options do not go together, or frames of `window` would be too large.
    pub(super) fn check(&self, window: Rect) -> Result<()> {
        let holds_one = match self.form {
            Form::Cells(Format::Csv) => true,
            #[cfg(feature = "pictures")]
            Form::Png => true,
            _ => false,
        };
        if self.is_sum && !(holds_one || self.form.is_array()) {
            return Err(Error::invalid("a sum is written as json, csv, npy or png"));
        } else if self.is_sum {
            return Counts::check_size(window, self.zoom_for(window)?, self.frames());
        } else if holds_one && self.series.is_some() {
            return Err(Error::invalid("csv and png hold one state, and no series"));
        }
        match self.zoom {
            _ if self.form.is_picture() => self.zoom_for(window).map(drop),
            Some(zoom) if self.form.is_array() => Counts::check_size(window, zoom, 1),
            Some(_) => Err(Error::invalid("only arrays and pictures can be zoomed")),
            None if self.form.is_array() => Board::check_size(window.width(), window.height()),
            None => Ok(()),
        }
    }

    fn frames(&self) -> u64 {
        self.series.unwrap_or(1)
    }

    /// The zoom for frames of `window`. A picture that was given none may choose its own.
    #[cfg_attr(not(feature = "pictures"), expect(unused_variables))]
    fn zoom_for(&self, window: Rect) -> Result<u64> {
        #[cfg(feature = "pictures")]
        if self.form.is_picture() {
            return Ok(self.picture(window)?.zoom());
        }
        Ok(self.zoom.unwrap_or(1))
    }

    #[cfg(feature = "pictures")]
    fn picture(&self, window: Rect) -> Result<Picture> {
        let picture = match (self.zoom, self.scale) {
            (None, None) => Picture::fit(window),
            _ => Picture::zoomed(window, self.zoom.unwrap_or(1), self.scale)?,
        };
        if let Some(seconds) = self
            .hold
            .filter(|seconds| !(0.02..=600.0).contains(seconds))
        {
            let message = format!("a frame is held for 0.02 to 600 seconds, and not for {seconds}");
            return Err(Error::invalid(message));
        }
        let picture = picture.with_theme(self.theme);
        self.fps.map_or(Ok(picture), |fps| picture.with_fps(fps))
    }
}

/// A writer that knows the length and the checksum of what has gone through it.
struct Counted<W> {
    out: CrcWriter<W>,
    length: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.length += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush()
    }
}

/// What an encoder keeps from frame to frame.
enum State {
    /// The board is only a buffer, reused for each frame.
    Plain(Board),
    /// The sum so far, and its zoom. The `Arc` lets a checkpoint share the counts without a copy.
    Sum(Arc<Counts>, u64),
    #[cfg(feature = "pictures")]
    Gif(Box<Animation<Vec<u8>>>),
}

pub(super) struct Encoder<W> {
    out: Counted<W>,
    /// The first frame's window, and all else that depends on it. `None` until it is opened.
    opened: Option<(Rect, State)>,
    /// The whole frames so far.
    pub(super) frames: u64,
}

impl<W: Write> Encoder<W> {
    pub(super) fn new(out: W) -> Self {
        Self {
            out: Counted {
                out: CrcWriter::new(out),
                length: 0,
            },
            opened: None,
            frames: 0,
        }
    }

    /// `window` is that of the first frame. Nothing is written yet.
    fn open(&mut self, style: &Style, window: Rect) -> Result<(&mut State, &mut Counted<W>)> {
        let (_, state) = match &mut self.opened {
            Some(opened) => opened,
            unopened => unopened.insert((window, State::new(style, window)?)),
        };
        Ok((state, &mut self.out))
    }

    /// Continues after `frames` frames that an earlier encoder made. `earlier` gives all their bytes.
    pub(super) fn restore(
        &mut self,
        style: &Style,
        window: Rect,
        frames: u64,
        mut earlier: impl Read,
    ) -> Result<()> {
        match self.open(style, window)? {
            (State::Sum(sum, _), _) => earlier.read_exact(Arc::make_mut(sum).as_bytes_mut())?,
            (State::Plain(_), out) => _ = std::io::copy(&mut earlier, out)?,
            #[cfg(feature = "pictures")]
            (State::Gif(animation), out) => {
                // The bytes of the earlier run begin with the GIF's header, so drop the header that was just made.
                animation.buffer().clear();
                std::io::copy(&mut earlier, out)?;
            }
        }
        self.frames = frames;
        Ok(())
    }

    /// The length and the checksum of the bytes that have been written.
    pub(super) fn written(&self) -> (u64, u32) {
        (self.out.length, self.out.out.crc().sum())
    }

    pub(super) fn sum(&self) -> Option<&Arc<Counts>> {
        match &self.opened {
            Some((_, State::Sum(sum, _))) => Some(sum),
            _ => None,
        }
    }

    pub(super) fn push(
        &mut self,
        style: &Style,
        universe: &Universe,
        window: Option<Rect>,
    ) -> Result<()> {
        let (index, shown) = (self.frames, window.unwrap_or(Rect::ONE_CELL));
        match self.open(style, shown)? {
            (State::Sum(sum, zoom), _) => universe.add_counts(shown, *zoom, Arc::make_mut(sum))?,
            (State::Plain(board), out) => write_frame(style, universe, window, index, board, out)?,
            #[cfg(feature = "pictures")]
            (State::Gif(animation), out) => {
                let hold = style
                    .hold
                    .filter(|_| index == 0 || index + 1 == style.frames());
                animation.push_for(universe, shown.top_left(), hold)?;
                out.write_all(&std::mem::take(animation.buffer()))?;
            }
        }
        self.frames += 1;
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }

    pub(super) fn finish(mut self, style: &Style) -> Result<W> {
        match (self.opened, style.form) {
            (Some((_, State::Sum(sum, _))), Form::Cells(format)) => {
                sum.write(format, &mut self.out)?
            }
            #[cfg(feature = "pictures")]
            (Some((window, State::Sum(sum, _))), _) => {
                style.picture(window)?.write_heat_map(&sum, &mut self.out)?;
            }
            #[cfg(feature = "pictures")]
            (Some((_, State::Gif(animation))), _) => self.out.write_all(&animation.finish()?)?,
            _ => {}
        }
        self.out.flush()?;
        Ok(self.out.out.into_inner())
    }
}

impl State {
    fn new(style: &Style, window: Rect) -> Result<Self> {
        style.check(window)?;
        Ok(match style.form {
            _ if style.is_sum => {
                let zoom = style.zoom_for(window)?;
                Self::Sum(Counts::zeros(window, zoom, style.frames())?.into(), zoom)
            }
            #[cfg(feature = "pictures")]
            Form::Gif => Self::Gif(Animation::new(Vec::new(), style.picture(window)?)?.into()),
            _ => Self::Plain(Board::default()),
        })
    }
}

/// Writes the frame of this `index` in a form that keeps nothing from one frame to the next.
fn write_frame(
    style: &Style,
    universe: &Universe,
    window: Option<Rect>,
    index: u64,
    board: &mut Board,
    out: &mut impl Write,
) -> Result<()> {
    let shown = window.unwrap_or(Rect::ONE_CELL);
    let is_one_line = matches!(style.form, Form::Cells(Format::Set));
    let gap = if index == 0 || is_one_line { "" } else { "\n" };
    match (style.form, style.series, style.zoom) {
        (Form::Cells(format), Some(frames), zoom) if style.form.is_array() => {
            let mut series = Series::new(out, format, frames)?.after(index);
            match zoom {
                Some(zoom) => series.push_counts(&universe.counts(shown, zoom)?),
                None => (universe.snapshot_into(shown, 1, board)).and_then(|()| series.push(board)),
            }
        }
        (Form::Cells(format), _, Some(zoom)) => universe.counts(shown, zoom)?.write(format, out),
        // A board needs no quadtree, which would take more time and memory than the board itself.
        (Form::Cells(format), ..) if style.form.is_array() => {
            universe.snapshot_into(shown, 1, board)?;
            write_array(board, format, out)
        }
        (Form::Cells(format), ..) => {
            let document = match window {
                Some(window) => Document::new(&universe.to_pattern_in(window), window),
                None => universe.to_pattern().into(),
            };
            out.write_all(gap.as_bytes())?;
            document.write(format, out)
        }
        // A line is written in one piece, so that a run which is killed has written whole lines.
        (Form::Stats | Form::StatsJson, ..) => {
            let (row, mut line) = (stats::Row::of(universe, window), Vec::with_capacity(128));
            match style.form {
                Form::Stats => {
                    line.extend(if index == 0 { stats::CSV_HEADER } else { "" }.bytes());
                    row.push_csv(&mut line);
                }
                _ => row.push_json(&universe.rule().to_string(), universe.engine(), &mut line),
            }
            Ok(out.write_all(&line)?)
        }
        (Form::Text(write), ..) => {
            out.write_all(gap.as_bytes())?;
            write(universe, window, out)
        }
        #[cfg(feature = "pictures")]
        (Form::Png | Form::Gif, ..) => style.picture(shown)?.write_png(universe, out),
    }
}
