//! A glider as a formula for its cells at any time.
//!
//! It moves one cell along each axis in every four generations, so its coordinate on an axis is a
//! quarter of the time since it crossed 0. Those two times, its *crossings*, and its heading describe
//! it completely, and are the same in whichever generation it is found.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use crate::geometry::{Point, Span};
use crate::rule::table::{Table, bit_at};

/// A generation, counted from when flights began. It needs 128 bits, because a distant glider may
/// have crossed an axis 2^64 generations ago.
pub(super) type Time = i128;

pub(super) const ACROSS: usize = 0;
pub(super) const DOWN: usize = 1;

/// Bit `ACROSS` says that it flies west, and bit `DOWN` that it flies north.
pub(super) type Heading = usize;
pub(super) const HEADINGS: usize = 4;

/// The cells of a 3×3 box: column `x` of row `y` is bit `3 * y + x`.
pub(super) type Shape = u16;

/// The glider that flies south-east, by the generations since its box last moved across. It moves
/// down two generations later.
const SOUTH_EAST: [[&[u8; 3]; 3]; 4] = [
    [b"O..", b".OO", b"OO."],
    [b".O.", b"..O", b"OOO"],
    [b"O.O", b".OO", b".O."],
    [b"..O", b"O.O", b".OO"],
];

/// The glider's shapes, indexed by heading and phase.
const SHAPES: [[Shape; 4]; HEADINGS] = {
    let (mut shapes, mut n) = ([[0; 4]; HEADINGS], 0);
    while n < HEADINGS * 4 * 9 {
        let (heading, phase, x, y) = (n / 36, n / 9 % 4, n % 3, n / 3 % 3);
        let column = if goes_back(heading, ACROSS) { 2 - x } else { x };
        let row = if goes_back(heading, DOWN) { 2 - y } else { y };
        if SOUTH_EAST[phase][row][column] == b'O' {
            shapes[heading][phase] |= 1 << (3 * y + x);
        }
        n += 1;
    }
    shapes
};

const fn goes_back(heading: Heading, axis: usize) -> bool {
    heading >> axis & 1 == 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Glider {
    pub(super) heading: Heading,
    /// When the corner of its box came to column 0, and to row 0.
    pub(super) crossings: [Time; 2],
}

impl Hash for Glider {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Point::new(self.crossings[ACROSS] as i64, self.crossings[DOWN] as i64).hash(state);
    }
}

impl Glider {
    /// The glider that has `shape` at `time`, with its box at `corner`.
    pub(super) fn with_shape(shape: Shape, corner: Point, time: Time) -> Option<Self> {
        let index = SHAPES
            .as_flattened()
            .iter()
            .position(|&known| known == shape)?;
        Some(Self::in_phase(index / 4, index % 4, corner, time))
    }

    pub(super) fn in_phase(heading: Heading, phase: usize, corner: Point, time: Time) -> Self {
        let crossing = |axis: usize, place: i64, phase: usize| {
            let cells = if goes_back(heading, axis) {
                -place
            } else {
                place
            };
            time - 4 * Time::from(cells) - phase as Time
        };
        Self {
            heading,
            crossings: [
                crossing(ACROSS, corner.x, phase),
                crossing(DOWN, corner.y, (phase + 2) % 4),
            ],
        }
    }

    /// The column or row of its box's top-left at `time`.
    pub(super) fn place(&self, axis: usize, time: Time) -> i128 {
        let cells = (time - self.crossings[axis]) >> 2;
        if goes_back(self.heading, axis) {
            -cells
        } else {
            cells
        }
    }

    /// The top-left of its box at `time`, when it is on the plane.
    pub(super) fn corner(&self, time: Time) -> Point {
        Point::new(
            self.place(ACROSS, time) as i64,
            self.place(DOWN, time) as i64,
        )
    }

    /// Its three rows at `time`. None is empty.
    pub(super) fn spans(&self, time: Time) -> [Span; 3] {
        let Point { x, y } = self.corner(time);
        let shape = SHAPES[self.heading][(time - self.crossings[ACROSS]) as usize % 4];
        [0, 1, 2].map(|row: i64| Span {
            x,
            y: y + row,
            bits: u64::from(shape >> (3 * row) & 7),
        })
    }

    fn cells(&self, time: Time) -> impl Iterator<Item = Point> + use<> {
        self.spans(time).into_iter().flat_map(Span::cells)
    }
}

/// The crossings of the gliders whose place along `axis` is in `places` at `time`.
pub(super) fn crossings_for(
    heading: Heading,
    axis: usize,
    places: RangeInclusive<i64>,
    time: Time,
) -> RangeInclusive<Time> {
    let (first, last) = (Time::from(*places.start()), Time::from(*places.end()));
    let (least, most) = if goes_back(heading, axis) {
        (-last, -first)
    } else {
        (first, last)
    };
    time - 4 * most - 3..=time - 4 * least
}

/// Whether `table` takes a glider of this heading through all its phases.
pub(super) fn flies(heading: Heading, table: &Table) -> bool {
    let glider = Glider::in_phase(heading, 0, Point::default(), 0);
    (0..4).all(|time: Time| {
        let corner = glider.corner(time);
        let mut reach = (0..25).map(|n| corner.offset(n % 5 - 1, n / 5 - 1));
        reach.all(|Point { x, y }| {
            let offsets = glider.cells(time).map(|cell| (cell.x - x, cell.y - y));
            let near = offsets.filter(|(dx, dy)| dx.abs() <= 1 && dy.abs() <= 1);
            let lives = table.lives(near.map(|(dx, dy)| bit_at(dx, dy)).sum());
            lives == glider.cells(time + 1).any(|cell| cell == Point::new(x, y))
        })
    })
}
