//! Points, rectangles and turns. x grows rightward and y downward.

mod turn;

pub use turn::Turn;

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::error::{Error, ErrorKind, Result};
use crate::limits::PLANE_RADIUS;

/// The place of a cell. x grows rightward and y downward.
///
/// Cells lie where both coordinates have a magnitude below 2^62. Points sort in reading order: by
/// row, then by column. They print as `x,y`.
///
/// ```
/// use lifeplane::Point;
///
/// assert_eq!(Point::from((3, -1)), Point::new(3, -1));
/// assert!(Point::new(9, 0) < Point::new(0, 1));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub(crate) y: i64,
    pub(crate) x: i64,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The column.
    pub const fn x(self) -> i64 {
        self.x
    }

    /// The row.
    pub const fn y(self) -> i64 {
        self.y
    }

    /// Moved `dx` to the right and `dy` down.
    ///
    /// # Errors
    ///
    /// If it then lies off the plane.
    pub fn translated(self, dx: i64, dy: i64) -> Result<Self> {
        let moved = Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy));
        match Rect::PLANE.contains(moved) {
            true => Ok(moved),
            false => Err(off_the_plane(&format!(
                "the cell at {self}, moved by {dx},{dy},"
            ))),
        }
    }

    /// The column and row of the square of side 2^`level` that holds this cell.
    pub(crate) const fn coarse(self, level: u32) -> Self {
        Self::new(self.x >> level, self.y >> level)
    }

    pub(crate) const fn offset(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }
}

impl From<(i64, i64)> for Point {
    fn from((x, y): (i64, i64)) -> Self {
        Self::new(x, y)
    }
}

impl From<Point> for (i64, i64) {
    fn from(Point { x, y }: Point) -> Self {
        (x, y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{},{}", self.x, self.y))
    }
}

// Written by hand, because a derived `Debug` would print y first.
impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point {{ x: {}, y: {} }}", self.x, self.y)
    }
}

impl Hash for Point {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The Fx hash multiplies, so high bits never affect lower ones. Fold the high bits down, or cells that lie a
        // large power of two apart would all collide.
        state.write_i64(self.x ^ (self.x >> 32));
        state.write_i64(self.y ^ (self.y >> 32));
    }
}

/// A rectangle of cells that lies on the plane. It prints as `x,y,width,height`.
///
/// ```
/// use lifeplane::{Point, Rect};
///
/// let window = Rect::new(Point::new(-5, -5), 20, 10)?;
/// assert!(window.contains((14, 4)));
/// assert!(!window.contains((15, 4)));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub(crate) left: i64,
    pub(crate) top: i64,
    /// One past the last column.
    pub(crate) right: i64,
    /// One past the last row.
    pub(crate) bottom: i64,
}

impl Rect {
    /// Every place that a cell may have.
    pub const PLANE: Self = Self {
        left: 1 - PLANE_RADIUS,
        top: 1 - PLANE_RADIUS,
        right: PLANE_RADIUS,
        bottom: PLANE_RADIUS,
    };

    /// The window that is shown when nothing lives on the plane.
    pub(crate) const ONE_CELL: Self = Self::of_cell(Point::new(0, 0));

    /// The rectangle with this top-left cell and size.
    ///
    /// # Errors
    ///
    /// If it reaches off the plane.
    pub fn new(top_left: impl Into<Point>, width: u64, height: u64) -> Result<Self> {
        let Point { x, y } = top_left.into();
        let (left, top): (i128, i128) = (x.into(), y.into());
        let (right, bottom) = (left + i128::from(width), top + i128::from(height));
        Self::from_edges(left, top, right, bottom)
            .ok_or_else(|| off_the_plane(&format!("the {width} by {height} rectangle at {x},{y}")))
    }

    /// `None` if an edge is off the plane. `right` and `bottom` are one past the last cell.
    pub(crate) fn from_edges(left: i128, top: i128, right: i128, bottom: i128) -> Option<Self> {
        let radius = i128::from(PLANE_RADIUS);
        (left.min(top) > -radius && right.max(bottom) <= radius).then_some(Self {
            left: left as i64,
            top: top as i64,
            right: right as i64,
            bottom: bottom as i64,
        })
    }

    pub(crate) const fn of_cell(cell: Point) -> Self {
        Self {
            left: cell.x,
            top: cell.y,
            right: cell.x + 1,
            bottom: cell.y + 1,
        }
    }

    /// The top-left cell.
    pub const fn top_left(self) -> Point {
        Point::new(self.left, self.top)
    }

    /// The number of columns.
    pub const fn width(self) -> u64 {
        self.right.abs_diff(self.left)
    }

    /// The number of rows.
    pub const fn height(self) -> u64 {
        self.bottom.abs_diff(self.top)
    }

    /// Whether it has no columns or no rows, and so no cell.
    pub const fn is_empty(self) -> bool {
        self.left == self.right || self.top == self.bottom
    }

    /// The middle cell. Where two share the middle, it is the right or the lower one.
    pub const fn centre(self) -> Point {
        self.top_left()
            .offset((self.width() / 2) as i64, (self.height() / 2) as i64)
    }

    /// Whether the cell lies inside.
    pub fn contains(self, cell: impl Into<Point>) -> bool {
        let Point { x, y } = cell.into();
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// Whether every cell of `other` lies inside. An empty rectangle lies inside any.
    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The smallest rectangle that holds the cells of both. If one is empty, that is the other.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        if other.is_empty() {
            return self;
        }
        if self.is_empty() {
            return other;
        }
        self.hull(other)
    }

    /// The smallest rectangle that reaches the edges of both, even of an empty one.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The cells that lie in both, or `None` if there is none.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.left < shared.right && shared.top < shared.bottom).then_some(shared)
    }

    /// Moved `dx` to the right and `dy` down.
    ///
    /// # Errors
    ///
    /// If it then reaches off the plane.
    pub fn translated(self, dx: i64, dy: i64) -> Result<Self> {
        self.with_edges_moved([dx, dy, dx, dy].map(i128::from))
            .ok_or_else(|| off_the_plane(&format!("the rectangle {self}, moved by {dx},{dy},")))
    }

    /// Larger by `margin` cells on each side.
    ///
    /// # Errors
    ///
    /// If it then reaches off the plane.
    pub fn with_margin(self, margin: u64) -> Result<Self> {
        let by = i128::from(margin);
        self.with_edges_moved([-by, -by, by, by])
            .ok_or_else(|| off_the_plane(&format!("a margin of {margin} around {self}")))
    }

    fn with_edges_moved(self, [left, top, right, bottom]: [i128; 4]) -> Option<Self> {
        Self::from_edges(
            i128::from(self.left) + left,
            i128::from(self.top) + top,
            i128::from(self.right) + right,
            i128::from(self.bottom) + bottom,
        )
    }

    /// Moved `dx` to the right and `dy` down, also beyond the plane.
    pub(crate) const fn offset(self, dx: i64, dy: i64) -> Self {
        Self {
            left: self.left + dx,
            top: self.top + dy,
            right: self.right + dx,
            bottom: self.bottom + dy,
        }
    }

    /// Larger by `margin` on each side, also beyond the plane.
    pub(crate) const fn grown(self, margin: i64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!(
            "{},{},{}",
            self.top_left(),
            self.width(),
            self.height()
        ))
    }
}

/// The error for `what` lying beyond the coordinates that cells may have.
pub(crate) fn off_the_plane(what: &str) -> Error {
    let message = format!("{what} reaches off the plane, whose coordinates stay within ±2^62");
    Error::new(ErrorKind::OutOfRange, message)
}

/// Up to 64 neighbouring cells of one row: bit `i` of `bits` is the cell at `(x + i, y)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) bits: u64,
}

impl Span {
    pub(crate) const fn of_cell(cell: Point) -> Self {
        Self {
            x: cell.x,
            y: cell.y,
            bits: 1,
        }
    }

    /// The part inside `window`, starting inside it, or `None` if nothing lives there.
    pub(crate) fn within(self, window: Rect) -> Option<Self> {
        let x = self.x.max(window.left);
        if !window.contains((x, self.y)) || x.abs_diff(self.x) >= 64 {
            return None;
        }
        let room = window.right.abs_diff(x).min(64);
        let bits = (self.bits >> (x - self.x)) & (u64::MAX >> (64 - room));
        (bits != 0).then_some(Self { x, bits, ..self })
    }

    /// The live cells, left to right.
    pub(crate) fn cells(self) -> impl Iterator<Item = Point> {
        set_bits(self.bits).map(move |i| Point::new(self.x + i64::from(i), self.y))
    }
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}
