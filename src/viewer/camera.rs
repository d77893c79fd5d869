//! Which part of the plane is on the screen, and how large.
//!
//! The screen is measured in *pixels*. A *dot* is the smallest square that is drawn: one cell, or
//! when zoomed out 2^k by 2^k of them. Dots keep to multiples of their size on the plane, so that
//! they do not flicker as the view moves.

use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Rect};
use crate::limits::PLANE_RADIUS;
use crate::quadtree::CENTRE_ROW;

/// Places on the plane are fixed-point numbers with this unit for a cell. A float could not tell
/// far cells apart.
const CELL: i128 = 1 << 16;

/// Scales are in pixels per cell. At the smallest scale the whole plane is two pixels wide.
const SMALLEST_SCALE: f64 = 1.0 / PLANE_RADIUS as f64;
const LARGEST_SCALE: f64 = 96.0;
const LARGEST_TERMINAL_SCALE: f64 = 4.0;

/// The share of the screen's width or height that a fitted pattern takes.
const FITTED_SHARE: f64 = 0.8;

/// At most this many pixels are drawn along each side of the screen, so that a frame stays small.
const LONGEST_SIDE: u32 = 8192;

/// The pixel coordinates of a rectangle's edges are clamped to this distance from the screen's corner.
const FAR_OFF: f64 = 1e6;

/// What the viewer draws on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Screen {
    /// The width in pixels. A terminal's pixels are braille dots, 2 by 4 to a character.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// A terminal shows only whole dots, at scales that are powers of two.
    #[serde(skip)]
    pub is_terminal: bool,
}

/// A place on the screen: x and y, from its top-left corner.
pub type Pixel = [f64; 2];

/// A rectangle in pixels, which may reach off the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Area {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// From the left edge to the right.
    pub width: f64,
    /// From the top edge to the bottom.
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Camera {
    screen: Screen,
    /// The place in the middle of the screen.
    centre: [i128; 2],
    scale: f64,
    /// The arguments of the last `fit`, kept until the view moves so that a resize can fit the same cells again.
    fitted: Option<(Rect, f64)>,
}

impl Camera {
    pub(super) fn screen(&self) -> Screen {
        self.screen
    }

    /// The side of a cell, in pixels.
    pub(super) fn scale(&self) -> f64 {
        self.scale
    }

    /// The side of a dot, in cells: the smallest power of two that makes a dot at least a pixel wide.
    pub(super) fn zoom(&self) -> u64 {
        (self.scale.recip().ceil() as u64).next_power_of_two()
    }

    fn size(&self) -> [f64; 2] {
        [self.screen.width, self.screen.height].map(|side| side.min(LONGEST_SIDE).into())
    }

    pub(super) fn middle(&self) -> Pixel {
        self.size().map(|side| side / 2.0)
    }

    /// The cell in the middle of the screen.
    pub(super) fn centre(&self) -> Point {
        cell_of(self.centre)
    }

    fn length(&self, pixels: f64) -> i128 {
        // This bound is far wider than the plane, yet small enough that adding such lengths cannot overflow.
        let longest = 1e5 * (PLANE_RADIUS as f64 * CELL as f64);
        (pixels / self.scale * CELL as f64).clamp(-longest, longest) as i128
    }

    /// Where the dot that holds `place` begins along `axis`. Dots line up with the quadtree's nodes.
    fn dot_start(&self, place: i128, axis: usize) -> i128 {
        let origin = [0, i128::from(CENTRE_ROW) * CELL][axis];
        place - (place - origin).rem_euclid(i128::from(self.zoom()) * CELL)
    }

    /// The place at the screen's top-left corner.
    fn corner(&self) -> [i128; 2] {
        [0, 1].map(|axis| {
            let (centre, half) = (self.centre[axis], self.length(self.middle()[axis]));
            let dot = i128::from(self.zoom()) * CELL;
            match self.screen.is_terminal {
                true => self.dot_start(centre, axis) - half / dot * dot,
                false => centre - half,
            }
        })
    }

    /// The cell under `pixel`, or the nearest to it on the plane.
    pub(super) fn cell_at(&self, pixel: Pixel) -> Point {
        cell_of([0, 1].map(|axis| self.corner()[axis] + self.length(pixel[axis])))
    }

    pub(super) fn area_of(&self, cells: Rect) -> Area {
        let pixel = |cell: i64, axis: usize| {
            let distance = i128::from(cell) * CELL - self.corner()[axis];
            (distance as f64 / CELL as f64 * self.scale).clamp(-FAR_OFF, FAR_OFF)
        };
        let (x, y) = (pixel(cells.left, 0), pixel(cells.top, 1));
        Area {
            x,
            y,
            width: pixel(cells.right, 0) - x,
            height: pixel(cells.bottom, 1) - y,
        }
    }

    /// The cells covered by the visible dots. The outermost dots may reach one cell beyond the plane.
    pub(super) fn window(&self) -> Rect {
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let radius = i128::from(PLANE_RADIUS) * CELL;
            let dot_at = |place: i128| {
                let on_plane = place.clamp(CELL - radius, radius - CELL);
                (self.dot_start(on_plane, axis) / CELL) as i64
            };
            let first = self.corner()[axis];
            let last = first + (self.length(self.size()[axis]) - 1).max(0);
            (dot_at(first), dot_at(last) + self.zoom() as i64)
        });
        Rect {
            left,
            top,
            right,
            bottom,
        }
    }

    pub(super) fn shows(&self, cells: Rect) -> bool {
        let (area, [width, height]) = (self.area_of(cells), self.size());
        area.x.min(area.y) >= 0.0 && area.x + area.width <= width && area.y + area.height <= height
    }

    pub(super) fn resize(&mut self, screen: Screen) {
        self.screen = screen;
        if let Some((cells, largest_scale)) = self.fitted {
            self.fit(cells, largest_scale);
        }
    }

    /// Moves the view right and down by `pixels`.
    pub(super) fn pan(&mut self, pixels: Pixel) {
        self.move_by(pixels.map(|pixels| self.length(pixels)));
    }

    /// Moves the view with a ship that travels `shift` cells per `period`, from the first of `generations` to the
    /// second. Rounding errors do not add up: a whole period is exact, however it is split into calls.
    pub(super) fn travel(&mut self, shift: (i64, i64), period: u64, generations: [u64; 2]) {
        self.move_by([shift.0, shift.1].map(|cells| {
            let [from, to] = generations.map(|generation| {
                (i128::from(cells) * CELL).saturating_mul(generation.into()) / i128::from(period)
            });
            to - from
        }));
    }

    fn move_by(&mut self, distance: [i128; 2]) {
        let limit = i128::from(PLANE_RADIUS - 1) * CELL;
        self.centre = [0, 1].map(|axis| (self.centre[axis] + distance[axis]).clamp(-limit, limit));
        self.fitted = None;
    }

    /// Makes cells `factor` times as large. What is under `pixel` stays there.
    pub(super) fn magnify(&mut self, factor: f64, pixel: Pixel) {
        let from_middle = [0, 1].map(|axis| pixel[axis] - self.middle()[axis]);
        let before = from_middle.map(|pixels| self.length(pixels));
        self.set_scale(self.scale * factor);
        self.move_by([0, 1].map(|axis| before[axis] - self.length(from_middle[axis])));
    }

    fn set_scale(&mut self, scale: f64) {
        let scale = match self.screen.is_terminal {
            true => scale.log2().floor().exp2().min(LARGEST_TERMINAL_SCALE),
            false => scale.min(LARGEST_SCALE),
        };
        self.scale = scale.max(SMALLEST_SCALE);
    }

    /// Puts the middle of `cells` in the middle of the screen.
    pub(super) fn look_at(&mut self, cells: Rect) {
        let middle = |start: i64, end: i64| (i128::from(start) + i128::from(end)) * CELL / 2;
        self.centre = [
            middle(cells.left, cells.right),
            middle(cells.top, cells.bottom),
        ];
        self.fitted = None;
    }

    /// Shows all of `cells`, as large as they fit.
    pub(super) fn fit(&mut self, cells: Rect, largest_scale: f64) {
        let [width, height] = self.size();
        let filling = (width / cells.width() as f64).min(height / cells.height() as f64);
        self.look_at(cells);
        self.set_scale(largest_scale.min(FITTED_SHARE * filling));
        self.fitted = Some((cells, largest_scale));
    }
}

fn cell_of(place: [i128; 2]) -> Point {
    let limit = i128::from(PLANE_RADIUS - 1);
    let [x, y] = place.map(|at| at.div_euclid(CELL).clamp(-limit, limit) as i64);
    Point::new(x, y)
}
