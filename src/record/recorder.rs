//! Runs a universe through a film and writes its frames. It can be stopped, and go on later.

use std::fmt;
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use flate2::Crc;

#[cfg(feature = "pictures")]
use super::Theme;
use super::encoder::{Encoder, Style};
use super::film::Track;
use super::{Checkpoint, Film, Form};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::support::clock::Clock;
use crate::support::poll::Progress;
use crate::universe::Universe;

/// The output is flushed at most once in this interval, since waking the reader takes longer than a quick frame.
const FLUSH_INTERVAL: Duration = Duration::from_millis(10);

/// Writes the frames of a [`Film`] in any [`Form`] to any writer.
///
/// ```
/// use std::ops::ControlFlow;
/// use lifeplane::{Film, Form, Pattern, Recorder, Universe};
///
/// let mut universe = Universe::new(&Pattern::named("glider")?)?;
/// let recorder = Recorder::new(Vec::new(), Form::Stats, Film::new(400, 400)?);
/// let csv = recorder.record(&mut universe, |_| ControlFlow::Continue(()))?;
/// assert!(csv.ends_with(b"0,5,0,0,3,3\n400,5,100,100,3,3\n"));
/// # Ok::<(), lifeplane::Error>(())
/// ```
///
/// A caller that wants to go on after a stop calls [`advance`](Self::advance) and
/// [`write`](Self::write) in turn, and so still has the recorder to ask for a
/// [`checkpoint`](Self::checkpoint).
pub struct Recorder<W> {
    film: Film,
    style: Style,
    encoder: Encoder<W>,
    /// The generation of the film's start, once the run has begun.
    start: Option<u64>,
    /// The length and the checksum of the whole frames.
    whole: (u64, u32),
    next_flush: Duration,
}

impl<W: Write> Recorder<W> {
    /// An array or a picture shows the film's window. If that has none, it shows the smallest that
    /// holds every frame.
    pub fn new(out: W, form: Form, film: Film) -> Self {
        Self {
            film,
            style: Style {
                form,
                zoom: None,
                scale: None,
                #[cfg(feature = "pictures")]
                theme: Theme::default(),
                #[cfg(feature = "pictures")]
                fps: None,
                #[cfg(feature = "pictures")]
                hold: None,
                is_sum: false,
                series: film.every().map(|_| film.frames()),
            },
            encoder: Encoder::new(out),
            start: None,
            whole: (0, 0),
            next_flush: Duration::ZERO,
        }
    }

    /// Counts the live cells in squares of side `zoom`, and draws each `scale` pixels wide. Where
    /// they are not given, an array holds single cells and a picture chooses what fits.
    #[must_use]
    pub fn zoomed(mut self, zoom: Option<u64>, scale: Option<u32>) -> Self {
        (self.style.zoom, self.style.scale) = (zoom, scale);
        self
    }

    /// Gives pictures a [theme](crate::Picture::with_theme), and an animation its
    /// [frames a second](crate::Picture::with_fps).
    #[cfg(feature = "pictures")]
    #[must_use]
    pub fn styled(mut self, theme: Theme, fps: Option<f64>) -> Self {
        (self.style.theme, self.style.fps) = (theme, fps);
        self
    }

    /// Shows the first and the last frame of a GIF for `seconds`, which may be from 0.02 to 600.
    #[cfg(feature = "pictures")]
    #[must_use]
    pub fn holding(mut self, seconds: Option<f64>) -> Self {
        self.style.hold = seconds;
        self
    }

    /// Adds the frames up, and at the end writes one array or PNG: a heat map.
    #[must_use]
    pub fn summed(mut self) -> Self {
        self.style.is_sum = true;
        self
    }

    /// Tells before any run whether the frames can be written.
    ///
    /// # Errors
    ///
    /// If the form holds no such series, sum or zoom, or the window is too large for it.
    pub fn check(&self) -> Result<()> {
        self.style.check(self.window().unwrap_or(Rect::ONE_CELL))
    }

    /// The window of the first frame, if the film has one or a run has found one.
    pub fn window(&self) -> Option<Rect> {
        self.film.window
    }

    /// Runs the whole film, and returns the writer. `poll` is as for [`Universe::advance_with`].
    ///
    /// # Errors
    ///
    /// Those of [`advance`](Self::advance), [`write`](Self::write) and [`finish`](Self::finish).
    pub fn record(
        mut self,
        universe: &mut Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<W> {
        while self.advance(universe, &mut poll)? {
            self.write(universe)?;
        }
        self.finish()
    }

    /// Runs `universe` to the next frame, and returns whether there is one. The first call may make
    /// a whole run to find the window, and then puts the universe back.
    ///
    /// # Errors
    ///
    /// Those of [`Universe::advance_with`] and of [`check`](Self::check), and if the universe is past
    /// that frame.
    pub fn advance(
        &mut self,
        universe: &mut Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<bool> {
        let start = match self.start {
            Some(start) => start,
            None => self.begin(universe, &mut poll)?,
        };
        if self.encoder.frames == self.film.frames() {
            return Ok(false);
        }
        let next = start + self.film.generations_to(self.encoder.frames);
        let generations = (next.checked_sub(universe.generation()))
            .ok_or_else(|| Error::invalid("the universe is past the next frame"))?;
        if self.encoder.frames > 0 || self.style.series.is_none() {
            (universe.advance_with(generations, poll)).inspect_err(|_| universe.announce(0))?;
        }
        Ok(true)
    }

    /// Finds the window if need be, and returns the generation of the start.
    fn begin(
        &mut self,
        universe: &mut Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<u64> {
        let (start, generations) = (universe.generation(), self.film.generations());
        if start.checked_add(generations).is_none() {
            let message = format!("from {start} the generation would pass 2^64 - 1");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        self.check()?;
        if self.style.series.is_some() && self.style.form.needs_window() {
            let check = |window: Rect| self.style.check(window);
            self.film = (self.film).fitted_around(
                |state| self.style.form.shown(state),
                universe,
                &mut poll,
                check,
            )?;
        }
        if self.style.series.is_some() {
            universe.announce(generations);
        }
        Ok(*self.start.insert(start))
    }

    /// Writes `universe` as the next frame, or adds it to the sum. It need not have come from
    /// [`advance`](Self::advance).
    ///
    /// # Errors
    ///
    /// If the film has all its frames, the frame is too large for the form, or writing fails.
    pub fn write(&mut self, universe: &Universe) -> Result<()> {
        if self.encoder.frames == self.film.frames() {
            return Err(Error::invalid("the film has all its frames"));
        }
        let mut window = self.film.window_on(universe)?;
        if window.is_none() && self.style.form.needs_window() {
            window = Some(
                self.film
                    .around(self.style.form.shown(universe).unwrap_or(Rect::ONE_CELL))?,
            );
        }
        self.encoder.push(&self.style, universe, window)?;
        self.whole = self.encoder.written();
        let now = Clock::default().now();
        if now >= self.next_flush {
            self.next_flush = now + FLUSH_INTERVAL;
            self.encoder.flush()?;
        }
        Ok(())
    }

    /// Writes what ends the output, or the sum, and returns the writer.
    ///
    /// # Errors
    ///
    /// If frames are missing, or writing fails.
    pub fn finish(self) -> Result<W> {
        let (made, frames) = (self.encoder.frames, self.film.frames());
        if made != frames {
            return Err(Error::invalid(format!(
                "the film has {made} of its {frames} frames"
            )));
        }
        self.encoder.finish(&self.style)
    }

    /// How far the recording has come. `None` if no checkpoint is needed: a series has no complete frame yet, or a film
    /// of only the last state can be resumed from the cells alone.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let (start, followed) = (self.start?, self.film.followed);
        let mut checkpoint = Checkpoint {
            start,
            target: start + self.film.generations(),
            followed: followed.map(|it| (it.left, it.top, it.width(), it.height())),
            track: (self.film.track)
                .and_then(|it| Some((it.shift.0, it.shift.1, it.period.try_into().ok()?))),
            ..Checkpoint::default()
        };
        if self.style.series.is_none() {
            return (followed.is_some() || checkpoint.track.is_some()).then_some(checkpoint);
        }
        (checkpoint.frames, checkpoint.sum) = (self.encoder.frames, self.encoder.sum().cloned());
        (checkpoint.length, checkpoint.checksum) = checkpoint.sum().map_or(self.whole, |sum| {
            let mut crc = Crc::new();
            crc.update(sum.as_bytes());
            (sum.as_bytes().len() as u64, crc.sum())
        });
        (checkpoint.frames > 0).then_some(checkpoint)
    }

    /// Makes this new recorder go on from a stopped one. It must have the same form, zoom, stride
    /// and [window](Self::window); the film's length and what it follows or tracks come from `checkpoint`.
    ///
    /// `universe` has the cells at the stop. `earlier` has the bytes that the stopped recorder wrote,
    /// which are written again, or those of its [sum](Checkpoint::sum).
    ///
    /// # Errors
    ///
    /// If the universe or the bytes do not belong to the checkpoint, or reading or writing fails.
    pub fn resume(
        &mut self,
        checkpoint: &Checkpoint,
        universe: &mut Universe,
        earlier: impl Read,
    ) -> Result<()> {
        let since_start = |generation: u64| {
            (generation.checked_sub(checkpoint.start))
                .ok_or_else(|| Error::invalid("it was saved with another state"))
        };
        let followed = (checkpoint.followed).map(|(x, y, w, h)| Rect::new((x, y), w, h));
        let mut film = Film::with_stride(since_start(checkpoint.target)?, self.film.every())?;
        (film.window, film.followed) = (self.window(), followed.transpose()?);
        film.track = checkpoint.track.map(|(dx, dy, period)| Track {
            shift: (dx, dy),
            period: period.get(),
            since: checkpoint.start,
        });
        self.film = film.resumed(checkpoint.frames, since_start(universe.generation())?)?;
        self.start = Some(checkpoint.start);
        if film.every().is_none() {
            return Ok(());
        }
        self.style.series = Some(film.frames());
        let window = self.window().unwrap_or(Rect::ONE_CELL);
        let earlier = earlier.take(checkpoint.length);
        (self.encoder).restore(&self.style, window, checkpoint.frames, earlier)?;
        self.whole = self.encoder.written();
        let made = |checkpoint: &Checkpoint| (checkpoint.length, checkpoint.checksum);
        if self.checkpoint().as_ref().map(made) != Some(made(checkpoint)) {
            return Err(Error::invalid("it has changed since it was saved"));
        }
        universe.announce(checkpoint.target - universe.generation());
        Ok(())
    }
}

impl<W> fmt::Debug for Recorder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("film", &self.film)
            .field("style", &self.style)
            .finish_non_exhaustive()
    }
}
