//! A shade for each dot on the screen: its cells by their density, marks, trails, and the preview.

use super::Viewer;
use super::camera::{Area, Pixel};
use super::tool::Source;
use crate::geometry::Rect;
use crate::pattern::marks::{Marks, shown_state};
use crate::quadtree::zoom::count_tree;
use crate::universe::Universe;

/// A partly live dot gets one of `DENSITIES` shades, starting at `FAINTEST` for the fewest live cells.
const FAINTEST: u8 = 4;
const DENSITIES: u8 = 12;

/// The shade of LifeHistory's state 2. The shades of states 3 to 6 follow it.
const FIRST_MARK: u8 = FAINTEST + DENSITIES;

/// Up to this zoom, live cells are counted eight at a time, from one byte of a row.
const LARGEST_SMALL_ZOOM: u64 = 8;

/// The dots that cover the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Dots {
    /// Where the dots lie on the screen.
    pub area: Area,
    /// The number of dots in a row.
    pub columns: usize,
    /// The side of a dot, in cells.
    pub zoom: u64,
    /// The shade of each dot, row after row. 0 is dead, 1 to 3 are the constants of this type, 4 to 15 are rising
    /// densities, and 16 to 20 are the states 2 to 6 of LifeHistory.
    pub shades: Vec<u8>,
}

impl Dots {
    /// The shade of a dot whose cells are all alive.
    pub const ALIVE: u8 = 1;
    /// The shade of a dot that has no live cell, but had one earlier.
    pub const TRAIL: u8 = 2;
    /// The shade of a dot that holds a cell of the preview.
    pub const PREVIEW: u8 = 3;

    /// The shade under `pixel`, or `None` off the plane.
    pub fn at(&self, [x, y]: Pixel) -> Option<u8> {
        let size = self.area.width / self.columns as f64;
        let [column, row] = [x - self.area.x, y - self.area.y].map(|at| (at / size).floor() as i64);
        let column = usize::try_from(column)
            .ok()
            .filter(|&it| it < self.columns)?;
        let row = self.shades.chunks(self.columns).nth(row.try_into().ok()?)?;
        Some(row[column])
    }

    /// Lets `draw` set the shades of the part of `cells` that lies in `window`. `draw` gets that part, widened to start
    /// at a dot's corner, and a function that sets a shade by column and row within the part.
    fn paint(
        &mut self,
        window: Rect,
        cells: Rect,
        draw: impl FnOnce(Rect, &mut dyn FnMut(usize, usize, u8)),
    ) {
        let Some(mut shown) = cells.intersection(window) else {
            return;
        };
        let corner = [
            shown.left.abs_diff(window.left),
            shown.top.abs_diff(window.top),
        ];
        shown.left -= (corner[0] % self.zoom) as i64;
        shown.top -= (corner[1] % self.zoom) as i64;
        let [column, row] = corner.map(|cells| (cells / self.zoom) as usize);
        draw(shown, &mut |x, y, shade| {
            self.shades[(row + y) * self.columns + column + x] = shade
        });
    }

    /// Adds the marks of LifeHistory. Call it while the dots show only live cells, before trails or a preview.
    fn add_marks(&mut self, window: Rect, marks: &Marks) {
        let mut painted: Vec<u8> = vec![0; self.shades.len()];
        marks.paint(window, self.zoom, |x, y, state| {
            painted[y * self.columns + x] = state
        });
        for (shade, painted) in self.shades.iter_mut().zip(painted) {
            if let state @ 2.. = shown_state(*shade > 0, painted) {
                *shade = shade_of(state);
            }
        }
    }
}

fn shade_of(state: u8) -> u8 {
    FIRST_MARK + state - 2
}

impl Viewer {
    pub(super) fn dots(&self) -> Dots {
        let (universe, window, zoom) = (
            self.universe(),
            self.view.camera.window(),
            self.view.camera.zoom(),
        );
        let mut dots = Dots {
            area: self.view.camera.area_of(window),
            columns: (window.width() / zoom) as usize,
            zoom,
            shades: shades(universe, window, zoom),
        };
        // A terminal has no colours for marks.
        let has_colours = !self.view.camera.screen().is_terminal;
        if let Some(marks) = universe.marks().filter(|_| has_colours) {
            dots.add_marks(window, marks);
        }
        if let Some(trails) = &self.view.trails {
            for (dot, lived) in dots
                .shades
                .iter_mut()
                .zip(shades(&trails.cells, window, zoom))
            {
                *dot = if *dot == 0 && lived > 0 {
                    Dots::TRAIL
                } else {
                    *dot
                };
            }
        }
        if let Some(preview) = self.tool.preview() {
            if let Source::Lifted { area, rest, .. } = &preview.source {
                dots.paint(window, *area, |shown, set| {
                    universe.count(shown, zoom, &mut |x, y, _| set(x, y, 0));
                    (universe.marks().iter())
                        .for_each(|marks| marks.paint(shown, zoom, |x, y, _| set(x, y, 0)));
                    count_tree(&*rest.tree, shown, zoom, &mut |x, y, _| {
                        set(x, y, Dots::ALIVE)
                    });
                });
            }
            dots.paint(window, preview.frame, |shown, set| {
                let own = shown.offset(-preview.frame.left, -preview.frame.top);
                if let Some(marks) = preview.cells.marks.as_ref().filter(|_| has_colours) {
                    marks.paint(own, zoom, |x, y, state| set(x, y, shade_of(state)));
                }
                count_tree(&*preview.cells.tree, own, zoom, &mut |x, y, _| {
                    set(x, y, Dots::PREVIEW)
                });
            });
        }
        dots
    }
}

/// The shade for each count of live cells in a dot of `all` cells. The square root spreads out the low densities that
/// are usual in Life. Even one live cell is visible, since it may belong to a lone glider.
fn shade_table(all: u32) -> Vec<u8> {
    let shade = |live: u32| match live {
        0 => 0,
        _ if live == all => Dots::ALIVE,
        _ => FAINTEST + ((live as f32 / all as f32).sqrt() * f32::from(DENSITIES)) as u8,
    };
    (0..=all).map(shade).collect()
}

fn shades(universe: &Universe, window: Rect, zoom: u64) -> Vec<u8> {
    match zoom {
        ..=LARGEST_SMALL_ZOOM => shades_of_small_dots(universe, window, zoom as usize),
        _ => shades_of_large_dots(universe, window, zoom),
    }
}

fn shades_of_small_dots(universe: &Universe, window: Rect, zoom: usize) -> Vec<u8> {
    let (columns, rows) = (
        window.width() as usize / zoom,
        window.height() as usize / zoom,
    );
    let level = zoom.ilog2();
    // For each row of 8 cells, what it adds to the counts of the dots that it covers, a byte each.
    let additions: [u64; 256] = std::array::from_fn(|cells| {
        (0..8)
            .map(|x| (cells as u64 >> x & 1) << (8 * (x >> level)))
            .sum()
    });
    // Each addition writes 8 bytes, so the last one needs padding after the last dot.
    let mut counts: Vec<u8> = vec![0; columns * rows + 8];
    universe.for_each_span(window, |span| {
        let (x, y) = (
            (span.x - window.left) as usize,
            (span.y - window.top) as usize,
        );
        let mut cells = u128::from(span.bits) << (x % zoom);
        let mut at = (y >> level) * columns + (x >> level);
        while cells != 0 {
            if let Some(dots) = counts[at..].first_chunk_mut() {
                *dots =
                    (u64::from_le_bytes(*dots) + additions[cells as usize & 0xff]).to_le_bytes();
            }
            (cells, at) = (cells >> 8, at + (8 >> level));
        }
    });
    counts.truncate(columns * rows);
    if zoom > 1 {
        let table = shade_table((zoom * zoom) as u32);
        counts
            .iter_mut()
            .for_each(|count| *count = table[usize::from(*count)]);
    }
    counts
}

fn shades_of_large_dots(universe: &Universe, window: Rect, zoom: u64) -> Vec<u8> {
    /// A dot's density is a fixed-point fraction of this many bits. The top `SHADED_BITS` choose its shade.
    const BITS: u32 = 30;
    const SHADED_BITS: u32 = 10;

    let (columns, rows) = (window.width() / zoom, window.height() / zoom);
    let mut shares: Vec<u32> = vec![0; (columns * rows) as usize];
    let area_bits = 2 * zoom.ilog2();
    let (up, down) = (
        BITS.saturating_sub(area_bits),
        area_bits.saturating_sub(BITS),
    );
    universe.count(window, zoom, &mut |x, y, count| {
        shares[y * columns as usize + x] += (((count >> down) as u32) << up).max(1);
    });
    let table = shade_table(1 << SHADED_BITS);
    let rounded_up = |share: u32| {
        share
            .div_ceil(1 << (BITS - SHADED_BITS))
            .min(1 << SHADED_BITS)
    };
    shares
        .into_iter()
        .map(|share| table[rounded_up(share) as usize])
        .collect()
}
