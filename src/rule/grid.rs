//! Bounded grids: which cells exist, and what lies beyond each edge.
//!
//! Engines run a grid on the plane. Before a step they copy the live cells near an edge to the
//! places outside where the grid repeats them (their *images*), and after it they keep only what
//! lies inside.

use crate::geometry::{Point, Rect};

/// A grid centred on the origin. A side of 0 is unbounded, which only a plane or an unshifted
/// torus may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub(crate) width: i64,
    pub(crate) height: i64,
    pub(crate) surface: Surface,
}

/// How the edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Surface {
    /// The edges are not joined, and cells beyond them are dead.
    Plane,
    /// Crossing the bottom adds `shift_x` to x; crossing the right side adds `shift_y` to y. At
    /// most one is not 0.
    Torus { shift_x: i64, shift_y: i64 },
    /// Crossing the top or bottom mirrors x if `mirrors_x`; otherwise crossing a side mirrors y.
    /// `shift` is 0 or 1.
    Klein { mirrors_x: bool, shift: i64 },
    /// Both pairs of edges are joined with a twist.
    Cross,
    /// The top is joined to the left side, and the bottom to the right side.
    Sphere,
}

impl Surface {
    /// A torus with no shift.
    pub(crate) const TORUS: Self = Self::Torus {
        shift_x: 0,
        shift_y: 0,
    };
}

impl Grid {
    /// The cells that exist.
    pub(crate) fn area(&self) -> Rect {
        let mut area = Rect::PLANE;
        if self.width > 0 {
            (area.left, area.right) = (-(self.width / 2), self.width - self.width / 2);
        }
        if self.height > 0 {
            (area.top, area.bottom) = (-(self.height / 2), self.height - self.height / 2);
        }
        area
    }

    /// Whether a join mirrors or turns the cells, so that images hold for one generation only.
    pub(crate) fn is_twisted(&self) -> bool {
        !matches!(self.surface, Surface::Plane | Surface::Torus { .. })
    }

    /// Whether `cell` lies inside every bounded side.
    pub(crate) fn contains(&self, cell: Point) -> bool {
        let within = |at: i64, side: i64| side == 0 || (0..side).contains(&(at + side / 2));
        within(cell.x, self.width) && within(cell.y, self.height)
    }

    /// Calls `found`, perhaps more than once, with each place up to `depth` cells outside the grid
    /// that repeats `cell`. Only a torus has images deeper than 1.
    pub(crate) fn images(&self, cell: Point, depth: i64, mut found: impl FnMut(Point)) {
        let area = self.area();
        let (i, j) = (cell.x - area.left, cell.y - area.top);
        let mut found = |i: i64, j: i64| found(area.top_left().offset(i, j));
        let (w, h) = (self.width, self.height);
        match self.surface {
            Surface::Plane => {}
            Surface::Torus {
                shift_x,
                shift_y: 0,
            } => {
                lattice((i, j), (w, h), shift_x, depth, found);
            }
            Surface::Torus { shift_y, .. } => {
                lattice((j, i), (h, w), shift_y, depth, |j, i| found(i, j));
            }
            _ if (1..w - 1).contains(&i) && (1..h - 1).contains(&j) => {}
            // Joins work both ways, so each image of this cell lies next to a cell that this cell neighbours across an
            // edge.
            _ => self
                .outside_neighbours((i, j))
                .flat_map(|outside| self.outside_neighbours(self.twisted_source(outside)))
                .filter(|&image| self.twisted_source(image) == (i, j))
                .for_each(|(i, j)| found(i, j)),
        }
    }

    fn outside_neighbours(&self, (i, j): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
        (0..9)
            .map(move |n| (i + n % 3 - 1, j + n / 3 - 1))
            .filter(|(i, j)| !(0..self.width).contains(i) || !(0..self.height).contains(j))
    }

    /// The cell that a place just outside a Klein bottle, cross-surface or sphere repeats.
    fn twisted_source(&self, (i, j): (i64, i64)) -> (i64, i64) {
        let (w, h) = (self.width, self.height);
        let (i_outside, j_outside) = (!(0..w).contains(&i), !(0..h).contains(&j));
        let (i, j) = match self.surface {
            Surface::Klein {
                mirrors_x: true,
                shift,
            } if j_outside => (w - 1 - shift - i, j),
            Surface::Klein {
                mirrors_x: false,
                shift,
            } if i_outside => (i, h - 1 - shift - j),
            Surface::Cross | Surface::Sphere if i_outside && j_outside => {
                (i.clamp(0, w - 1), j.clamp(0, h - 1))
            }
            Surface::Cross if j_outside => (w - 1 - i, j),
            Surface::Cross => (i, h - 1 - j),
            Surface::Sphere => (j.clamp(0, w - 1), i.clamp(0, h - 1)),
            _ => (i, j),
        };
        (i.rem_euclid(w), j.rem_euclid(h))
    }
}

/// The images of `(i, j)` on a `w` by `h` torus whose rows slide by `shift` at each lap.
fn lattice(
    (i, j): (i64, i64),
    (w, h): (i64, i64),
    shift: i64,
    depth: i64,
    mut found: impl FnMut(i64, i64),
) {
    let laps = |at: i64, side: i64| match side {
        0 => 0..=0,
        _ => -(at + depth).div_euclid(side)..=(side - 1 + depth - at).div_euclid(side),
    };
    for down in laps(j, h) {
        let i = i - down * shift;
        for across in laps(i, w).filter(|&across| (across, down) != (0, 0)) {
            found(i + across * w, j + down * h);
        }
    }
}
