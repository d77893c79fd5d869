//! Which part of the plane the terminal shows.

use lifeplane::{Point, Rect};

use crate::cli::print::glyphs::Glyphs;

/// The largest coordinate that a cell may have.
const EDGE: i128 = Rect::PLANE.width() as i128 / 2;

const WIDEST_ZOOM: u64 = 1 << 62;

pub struct Camera {
    /// The cell in the middle, which is also the cursor.
    pub centre: Point,
    pub glyphs: Glyphs,
    /// The cells along the side of a dot. Above 1 only for braille.
    pub zoom: u64,
    /// The columns and rows of characters.
    pub size: (u16, u16),
}

impl Camera {
    pub fn new(size: (u16, u16)) -> Self {
        Self {
            centre: Point::default(),
            glyphs: Glyphs::Wide,
            zoom: 1,
            size,
        }
    }

    /// The dots across and down.
    pub fn dots(&self) -> (u64, u64) {
        self.glyphs.cells_in(self.size.0, self.size.1)
    }

    /// The cells on the screen. At the plane's limit the view stops and the cursor goes on.
    pub fn window(&self) -> Option<Rect> {
        let zoom = i128::from(self.zoom);
        let span = |centre: i64, dots: u64| {
            let length = (i128::from(dots) * zoom).min(2 * EDGE + 1);
            // Dots keep to multiples of the zoom, so that they do not flicker as the view moves.
            let start = (i128::from(centre).div_euclid(zoom) - i128::from(dots / 2)) * zoom;
            (start.clamp(-EDGE, EDGE + 1 - length) as i64, length as u64)
        };
        let ((x, width), (y, height)) = (
            span(self.centre.x(), self.dots().0),
            span(self.centre.y(), self.dots().1),
        );
        Rect::new((x, y), width, height).ok()
    }

    /// The first cell of the character in this column and row.
    pub fn cell_at(&self, column: u16, row: u16) -> Option<Point> {
        let (across, down) = self.glyphs.cells_in(column, row);
        Some(self.moved(self.window()?.top_left(), across.into(), down.into()))
    }

    /// The column and row of the character that holds the cursor.
    pub fn cursor(&self) -> Option<(u16, u16)> {
        let (corner, (across, down)) = (self.window()?.top_left(), self.glyphs.cells_in(2, 1));
        let dots = |at: i64, start: i64| at.abs_diff(start) / self.zoom;
        let (column, row) = (
            2 * dots(self.centre.x(), corner.x()) / across,
            dots(self.centre.y(), corner.y()) / down,
        );
        Some((column.try_into().ok()?, row.try_into().ok()?))
    }

    /// Moves by this many dots.
    pub fn pan(&mut self, dx: i64, dy: i64) {
        self.centre = self.moved(self.centre, dx.into(), dy.into());
    }

    /// The cell so many dots away, or the nearest to it on the plane.
    fn moved(&self, from: Point, dx: i128, dy: i128) -> Point {
        let along = |at: i64, dots: i128| {
            (i128::from(at) + dots * i128::from(self.zoom)).clamp(-EDGE, EDGE) as i64
        };
        Point::new(along(from.x(), dx), along(from.y(), dy))
    }

    pub fn zoom_in(&mut self) {
        match self.glyphs {
            Glyphs::Braille if self.zoom > 1 => self.zoom /= 2,
            Glyphs::Braille => self.glyphs = Glyphs::Halves,
            _ => self.glyphs = Glyphs::Wide,
        }
    }

    pub fn zoom_out(&mut self) {
        match self.glyphs {
            Glyphs::Wide => self.glyphs = Glyphs::Halves,
            Glyphs::Halves => self.glyphs = Glyphs::Braille,
            Glyphs::Braille => self.zoom = WIDEST_ZOOM.min(2 * self.zoom),
        }
    }

    /// Centres `bounds`, as large as it fits.
    pub fn fit(&mut self, bounds: Rect) {
        (self.glyphs, self.zoom) = (Glyphs::Wide, 1);
        self.centre_on(bounds);
    }

    /// Keeps `bounds` in view, and moves no more often than that takes.
    pub fn follow(&mut self, bounds: Rect) {
        if !self.shows(bounds) {
            self.centre_on(bounds);
        }
    }

    fn centre_on(&mut self, bounds: Rect) {
        self.centre = bounds.centre();
        while !self.shows(bounds) && self.zoom < WIDEST_ZOOM && self.size.0.min(self.size.1) > 0 {
            self.zoom_out();
        }
    }

    fn shows(&self, bounds: Rect) -> bool {
        self.window().is_some_and(|window| window.encloses(bounds))
    }
}
