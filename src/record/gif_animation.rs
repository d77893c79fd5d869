//! GIF and animated PNG.

use std::fmt;
use std::io::{self, Write};

use super::Form;
use super::picture::Picture;
use super::theme::LINE;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::support::allocate::reserve;
use crate::universe::Universe;

/// A looping GIF that is written frame by frame.
///
/// ```
/// use lifeplane::{Animation, Pattern, Picture, Rect, Universe};
///
/// let mut universe = Universe::new(&Pattern::named("blinker")?)?;
/// let mut animation = Animation::new(Vec::new(), Picture::fit(Rect::new((-1, -2), 5, 5)?))?;
/// for _ in 0..2 {
///     animation.push(&universe)?;
///     universe.advance(1)?;
/// }
/// assert!(animation.finish()?.starts_with(b"GIF89a"));
/// # Ok::<(), lifeplane::Error>(())
/// ```
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    picture: Picture,
}

impl<W: Write> Animation<W> {
    /// Starts an animation of the picture's window.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn new(out: W, picture: Picture) -> Result<Self> {
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        // The global palette leaves out the colours of marks. A frame with marks has a palette of its own.
        let palette = &picture.theme.palette()[..3 * usize::from(LINE + 1)];
        let mut encoder =
            gif::Encoder::new(out, width, height, palette).map_err(io::Error::other)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(io::Error::other)?;
        Ok(Self { encoder, picture })
    }

    /// Writes the universe's present generation as the next frame.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn push(&mut self, universe: &Universe) -> Result<()> {
        self.push_at(universe, self.picture.window.top_left())
    }

    /// Like [`push`](Self::push), with the window moved to `top_left` for this frame.
    pub(crate) fn push_at(
        &mut self,
        universe: &Universe,
        top_left: impl Into<Point>,
    ) -> Result<()> {
        self.push_for(universe, top_left.into(), None)
    }

    /// Like `push_at`, but shows the frame for `seconds`, if given, instead of the usual time.
    pub(super) fn push_for(
        &mut self,
        universe: &Universe,
        top_left: Point,
        seconds: Option<f64>,
    ) -> Result<()> {
        let mut picture = self.picture;
        picture.window = Rect::new(top_left, picture.window.width(), picture.window.height())?;
        let frame = gif::Frame {
            width: self.picture.width() as u16,
            height: self.picture.height() as u16,
            delay: seconds.map_or(picture.frame_time, |seconds| {
                (100.0 * seconds).round() as u16
            }),
            palette: universe.marks().map(|_| picture.theme.palette()),
            buffer: picture.pixels(universe)?.into(),
            ..gif::Frame::default()
        };
        Ok(self.encoder.write_frame(&frame).map_err(io::Error::other)?)
    }

    /// The writer that the GIF's bytes go to.
    pub(super) fn buffer(&mut self) -> &mut W {
        self.encoder.get_mut()
    }

    /// Ends the GIF, and returns the writer.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(self) -> Result<W> {
        Ok(self.encoder.into_inner().map_err(io::Error::other)?)
    }
}

impl Picture {
    /// Writes `count` states as a GIF if `form` says so, and otherwise as a PNG. The PNG is animated if there are
    /// several states.
    #[doc(hidden)]
    pub fn write_states(
        self,
        (form, count): (Form, usize),
        mut states: impl Iterator<Item = Result<Universe>>,
        mut out: impl Write,
    ) -> Result<()> {
        match form {
            Form::Gif => {
                let mut animation = Animation::new(out, self)?;
                states.try_for_each(|state| animation.push(&state?))?;
                animation.finish().map(drop)
            }
            _ if count == 1 => states.try_for_each(|state| self.write_png(&state?, &mut out)),
            _ => self.write_animated_png(count, states, out),
        }
    }

    fn write_animated_png(
        &self,
        count: usize,
        states: impl Iterator<Item = Result<Universe>>,
        out: impl Write,
    ) -> Result<()> {
        let frames = u32::try_from(count).map_err(io::Error::other)?;
        let mut encoder = self.png_encoder(out);
        encoder.set_animated(frames, 0).map_err(io::Error::other)?;
        encoder
            .set_frame_delay(self.frame_time, 100)
            .map_err(io::Error::other)?;
        let mut writer = encoder.write_header().map_err(io::Error::other)?;
        for state in states {
            writer
                .write_image_data(&self.pixels(&state?)?)
                .map_err(io::Error::other)?;
        }
        Ok(writer.finish().map_err(io::Error::other)?)
    }

    fn pixels(&self, universe: &Universe) -> Result<Vec<u8>> {
        let mut pixels: Vec<u8> = Vec::new();
        reserve(&mut pixels, self.width() as usize * self.height() as usize)?;
        self.draw(universe, &mut pixels)?;
        Ok(pixels)
    }
}

impl<W: Write> fmt::Debug for Animation<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation")
            .field("picture", &self.picture)
            .finish_non_exhaustive()
    }
}
