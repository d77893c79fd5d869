//! Pictures of a window: PNG for one generation, GIF for many.

mod animation;

pub use animation::Animation;

use std::io::{self, Write};

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::limits::MAX_PICTURE_SIDE;
use crate::universe::Universe;

/// A picture that chooses its own scale is about this large, and never larger than the second.
const USUAL_SIDE: u64 = 800;
const LARGEST_FITTED_SIDE: u64 = 1600;
const LARGEST_FITTED_SCALE: u64 = 24;

/// Cells at least this large are drawn with a line between them.
const SMALLEST_LINED_SCALE: usize = 6;

/// A zoomed-out pixel is shaded by how many of up to 4×4 samples in it hold a live cell.
const MOST_SAMPLES: u64 = 4;

const DEAD: u8 = 0;
const ALIVE: u8 = 14;
const LINE: u8 = 15;

/// Dead, then the shades up to alive, then the lines.
fn palette() -> Vec<u8> {
    let (dead, alive, line): ([f32; 3], [f32; 3], [u8; 3]) =
        ([15., 23., 42.], [167., 243., 208.], [28, 39, 61]);
    let shade = |index: u8| {
        // Even the faintest shade must show, since it may be a lone glider.
        let share = if index == DEAD {
            0.0
        } else {
            0.4 + 0.6 * f32::from(index) / f32::from(ALIVE)
        };
        [0, 1, 2].map(|c| (dead[c] + share * (alive[c] - dead[c])) as u8)
    };
    (DEAD..=ALIVE).flat_map(shade).chain(line).collect()
}

/// A window of the plane, and the scale at which it becomes an image.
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
    window: Rect,
    /// The pixels along a cell's side.
    scale: u64,
    /// The samples along a pixel's side, and the cells along a sample's.
    samples: u64,
    zoom: u64,
}

impl Picture {
    /// Enlarges a small window and zooms out of a large one, to at most 1,600 pixels a side.
    pub fn fit(window: Rect) -> Self {
        let side = window.width().max(window.height()).max(1);
        let cells_per_pixel = side.div_ceil(LARGEST_FITTED_SIDE);
        let samples = cells_per_pixel.min(MOST_SAMPLES);
        Self {
            window,
            scale: (USUAL_SIDE / side).clamp(1, LARGEST_FITTED_SCALE),
            samples,
            zoom: cells_per_pixel.div_ceil(samples),
        }
    }

    /// Draws each cell `scale` pixels wide. Fails if that is 0, or a side would be over 32,768
    /// pixels.
    pub fn with_scale(window: Rect, scale: u32) -> Result<Self> {
        let (width, height, scale) = (window.width(), window.height(), u64::from(scale));
        if scale == 0 {
            return Err(Error::invalid(
                "the scale must be at least 1 pixel for each cell",
            ));
        }
        if width.max(height).max(1).saturating_mul(scale) > MAX_PICTURE_SIDE {
            let message = format!(
                "{width} by {height} cells at scale {scale} are over the limit of {MAX_PICTURE_SIDE} pixels a side: \
                 use a smaller scale or window, or no scale to zoom out"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(Self {
            window,
            scale,
            samples: 1,
            zoom: 1,
        })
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
        (cells.div_ceil(self.samples * self.zoom).max(1) * self.scale) as u32
    }

    /// Writes the universe's present generation as a PNG.
    pub fn write_png(&self, universe: &Universe, out: impl Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.width(), self.height());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(io::Error::other)?;
        let mut stream = writer.stream_writer().map_err(io::Error::other)?;
        self.draw(universe, |row| stream.write_all(row))?;
        stream.finish().map_err(io::Error::other)?;
        Ok(writer.finish().map_err(io::Error::other)?)
    }

    /// Gives each row of pixels to `take`, as indices into the palette.
    fn draw(
        &self,
        universe: &Universe,
        mut take: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> Result<()> {
        let board = universe.snapshot_zoomed(self.window, self.zoom)?;
        let (scale, samples) = (self.scale as usize, self.samples as usize);
        let is_lined = scale >= SMALLEST_LINED_SCALE;
        let (mut row, line): (Vec<u8>, Vec<u8>) = (Vec::new(), vec![LINE; self.width() as usize]);
        for y in 0..self.height() as usize / scale {
            row.clear();
            for x in 0..line.len() / scale {
                let is_alive =
                    |n: &usize| board.get(x * samples + n % samples, y * samples + n / samples);
                let alive = (0..samples * samples).filter(is_alive).count();
                let shade = (alive * usize::from(ALIVE)).div_ceil(samples * samples) as u8;
                row.extend(std::iter::repeat_n(shade, scale - usize::from(is_lined)));
                row.extend(is_lined.then_some(LINE));
            }
            (1..=scale)
                .try_for_each(|n| take(if is_lined && n == scale { &line } else { &row }))?;
        }
        Ok(())
    }
}
