//! A window of the plane as a picture, and as a PNG.

use std::io::{self, Write};

use super::theme::{LINE, Theme, colour, shade};
use crate::board::counts::{Counts, zoomed_size};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::limits::MAX_PICTURE_SIDE;
use crate::pattern::marks::shown_state;
use crate::support::allocate::zeroed;
use crate::universe::Universe;

/// A picture that chooses its own scale has sides of about `USUAL_SIDE` pixels, and at most
/// `LARGEST_FITTED_SIDE`.
const USUAL_SIDE: u64 = 800;
const LARGEST_FITTED_SIDE: u64 = 1600;
const LARGEST_FITTED_SCALE: u64 = 24;

/// Cells at least this large are drawn with a line between them.
const SMALLEST_LINED_SCALE: usize = 6;

/// A picture is counted a few rows at a time, in parts of about this many squares, so that a vast one
/// takes little memory.
const SQUARES_PER_PASS: usize = 1 << 22;

/// The default time for which a frame of an animation is shown, in hundredths of a second.
const USUAL_FRAME_TIME: u16 = 7;

/// A small board is enlarged to about `BOARD_SIDE` pixels. Its frames show for half a second each, or
/// more briefly if all together would take over `BOARD_TIME`.
const BOARD_SIDE: u64 = 480;
const BOARD_FRAME_TIME: u64 = 50;
const BOARD_TIME: u64 = 2000;

/// A window of the plane, and the scale at which it becomes an image. Zoomed out, a square of cells
/// is shaded by the share of them that live, and shows if any does. The states of a
/// [history](crate::Pattern::has_history) have colours of their own.
///
/// ```
/// use lifeplane::{Pattern, Picture, Rect, Universe};
///
/// let universe = Universe::new(&Pattern::named("pulsar")?)?;
/// let picture = Picture::with_scale(Rect::new((-1, -1), 15, 15)?, 10)?;
/// assert_eq!((picture.width(), picture.height()), (150, 150));
/// let mut png = Vec::new();
/// picture.write_png(&universe, &mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) window: Rect,
    /// The cells along the side of a square, which has one colour.
    zoom: u64,
    /// The pixels along the side of a square.
    scale: u64,
    pub(super) theme: Theme,
    /// In hundredths of a second, as GIF counts.
    pub(super) frame_time: u16,
}

impl Picture {
    /// Enlarges a small window and zooms out of a large one, to at most 1,600 pixels a side.
    pub fn fit(window: Rect) -> Self {
        let side = window.width().max(window.height()).max(1);
        Self {
            window,
            // A power of two lines up with the quadtree's nodes, which makes the squares quickest to count.
            zoom: side.div_ceil(LARGEST_FITTED_SIDE).next_power_of_two(),
            scale: fitting_scale(side),
            theme: Theme::default(),
            frame_time: USUAL_FRAME_TIME,
        }
    }

    /// A picture for an animation of a board with this many `frames`, meant for teaching. Without a `scale`, a small
    /// board is drawn large. A short animation plays slowly, at two frames a second.
    ///
    /// # Errors
    ///
    /// Those of [`with_scale`](Self::with_scale).
    #[doc(hidden)]
    pub fn for_board(window: Rect, frames: u64, scale: Option<u32>) -> Result<Self> {
        let (mut picture, side) = (Self::fit(window), window.width().max(window.height()));
        match scale {
            Some(scale) => picture = Self::with_scale(window, scale)?,
            None => picture.scale = picture.scale.max(BOARD_SIDE / side.max(1)),
        }
        let time = (BOARD_TIME / frames.max(1)).clamp(USUAL_FRAME_TIME.into(), BOARD_FRAME_TIME);
        picture.frame_time = time as u16;
        Ok(picture)
    }

    /// Draws each cell `scale` pixels wide.
    ///
    /// # Errors
    ///
    /// If `scale` is 0, or a side would be over 32,768 pixels.
    pub fn with_scale(window: Rect, scale: u32) -> Result<Self> {
        Self::zoomed(window, 1, Some(scale))
    }

    /// Draws each `zoom` by `zoom` square of cells `scale` pixels wide, or with `None` as wide as
    /// fits.
    ///
    /// # Errors
    ///
    /// If `zoom` or `scale` is 0, or a side would be over 32,768 pixels.
    pub fn zoomed(window: Rect, zoom: u64, scale: Option<u32>) -> Result<Self> {
        let (width, height) = zoomed_size(window, zoom)?;
        let side = width.max(height).max(1);
        let scale = scale.map_or(fitting_scale(side), u64::from);
        if scale == 0 {
            return Err(Error::invalid(
                "the scale must be at least 1 pixel for each cell",
            ));
        }
        if side.saturating_mul(scale) > MAX_PICTURE_SIDE {
            let (squares, advice) = match zoom {
                1 => ("cells", "no scale to zoom out"),
                _ => ("squares", "a larger zoom"),
            };
            let message = format!(
                "{width} by {height} {squares} at scale {scale} are over the limit of {MAX_PICTURE_SIDE} pixels a side: \
                 use a smaller scale or window, or {advice}"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(Self {
            zoom,
            scale,
            ..Self::fit(window)
        })
    }

    /// The same picture in other colours.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// The same picture for an animation of `fps` frames a second, instead of the default 14. The time of a frame is
    /// rounded to hundredths of a second.
    ///
    /// # Errors
    ///
    /// Unless `fps` is from 0.01 to 50. Browsers slow down any GIF that is faster.
    pub fn with_fps(self, fps: f64) -> Result<Self> {
        if !(0.01..=50.0).contains(&fps) {
            let message =
                format!("an animation has from 0.01 to 50 frames a second, and not {fps}");
            return Err(Error::invalid(message));
        }
        let frame_time = (100.0 / fps).round() as u16;
        Ok(Self { frame_time, ..self })
    }

    /// The side of the squares of cells that get one colour each.
    pub fn zoom(&self) -> u64 {
        self.zoom
    }

    /// The image's width in pixels.
    pub fn width(&self) -> u32 {
        self.pixels_for(self.window.width())
    }

    /// The image's height in pixels.
    pub fn height(&self) -> u32 {
        self.pixels_for(self.window.height())
    }

    fn pixels_for(&self, cells: u64) -> u32 {
        (self.squares_for(cells) as u64 * self.scale) as u32
    }

    fn squares_for(&self, cells: u64) -> usize {
        cells.div_ceil(self.zoom).max(1) as usize
    }

    /// Writes the universe's present generation as a PNG.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_png(&self, universe: &Universe, out: impl Write) -> Result<()> {
        Ok(self.encode_png(out, |pixels| self.draw(universe, pixels))?)
    }

    /// Writes `counts` as a PNG in which the largest is brightest.
    #[doc(hidden)]
    pub fn write_heat_map(&self, counts: &Counts, out: impl Write) -> Result<()> {
        if (counts.width() as u64, counts.height() as u64) != zoomed_size(self.window, self.zoom)? {
            return Err(Error::invalid(
                "the counts are of another window or zoom than the picture",
            ));
        }
        let columns = self.squares_for(self.window.width());
        let rows = 0..self.squares_for(self.window.height());
        let row = |y: usize| (0..columns).map(move |x| counts.get(x, y));
        let largest = rows.clone().flat_map(row).max().unwrap_or(0).max(1) as f32;
        Ok(self.encode_png(out, |pixels| {
            let shades = |y| row(y).map(|count| shade(count as f32 / largest));
            (rows.into_iter()).try_for_each(|y| self.draw_row(shades(y), pixels))
        })?)
    }

    pub(super) fn png_encoder<W: Write>(&self, out: W) -> png::Encoder<'static, W> {
        let mut encoder = png::Encoder::new(out, self.width(), self.height());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.theme.palette());
        encoder.set_filter(png::Filter::NoFilter);
        encoder
    }

    fn encode_png(
        &self,
        out: impl Write,
        draw: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut writer = self.png_encoder(out).write_header()?;
        let mut stream = writer.stream_writer()?;
        draw(&mut stream)?;
        stream.finish()?;
        Ok(writer.finish()?)
    }

    /// Writes all pixels, row after row, as indices into the palette.
    pub(super) fn draw(&self, universe: &Universe, pixels: &mut dyn Write) -> io::Result<()> {
        let (window, zoom) = (self.window, self.zoom);
        let columns = self.squares_for(window.width());
        let rows = self.squares_for(window.height());
        // The last square of a row or a column may be cut short.
        let side = |cells: u64, n: usize| (cells - n as u64 * zoom).clamp(1, zoom) as f32;
        let widths: Vec<f32> = (0..columns).map(|x| side(window.width(), x)).collect();
        let row_top = |y: usize| {
            let above = (y as u64).saturating_mul(zoom).min(window.height());
            window.top.saturating_add_unsigned(above)
        };
        let band_rows = SQUARES_PER_PASS / columns;
        for first in (0..rows).step_by(band_rows) {
            let end = rows.min(first + band_rows);
            let part = Rect {
                top: row_top(first),
                bottom: row_top(end),
                ..window
            };
            // A count may need 126 bits, but a shade needs little precision, so floats will do.
            let mut counts: Vec<f64> = zeroed((end - first) * columns).map_err(io::Error::other)?;
            universe.count(part, zoom, &mut |x, y, count| {
                counts[y * columns + x] +=
                    u32::try_from(count).map_or_else(|_| count as f64, f64::from);
            });
            let mut marks: Vec<u8> = zeroed(counts.len()).map_err(io::Error::other)?;
            if let Some(all) = universe.marks() {
                all.paint(part, zoom, |x, y, state| marks[y * columns + x] = state);
            }
            for ((counts, marks), y) in
                (counts.chunks(columns).zip(marks.chunks(columns))).zip(first..)
            {
                let height = side(window.height(), y);
                let colours =
                    (counts.iter().zip(marks).zip(&widths)).map(|((&count, &mark), width)| {
                        colour(
                            count as f32 / (width * height),
                            shown_state(count > 0.0, mark),
                        )
                    });
                self.draw_row(colours, pixels)?;
            }
        }
        Ok(())
    }

    /// Writes the pixels for one row of squares, given their places in the palette.
    fn draw_row(
        &self,
        colours: impl Iterator<Item = u8>,
        pixels: &mut dyn Write,
    ) -> io::Result<()> {
        let scale = self.scale as usize;
        let is_lined = scale >= SMALLEST_LINED_SCALE;
        let inside = scale - usize::from(is_lined);
        let mut row = vec![LINE; self.width() as usize];
        for (square, colour) in row.chunks_mut(scale).zip(colours) {
            square[..inside].fill(colour);
        }
        (0..inside).try_for_each(|_| pixels.write_all(&row))?;
        if is_lined {
            row.fill(LINE);
            pixels.write_all(&row)?;
        }
        Ok(())
    }
}

/// The pixels for each square, if there are `side` of them across.
fn fitting_scale(side: u64) -> u64 {
    (USUAL_SIDE / side).clamp(1, LARGEST_FITTED_SCALE)
}
