//! Rotations and reflections, and their names.

use std::fmt;
use std::str::FromStr;

use super::Point;
use crate::error::{Error, Result};
use crate::support::text::quoted;

/// A rotation or a reflection that leaves the cell 0,0 where it is. It prints and parses as its name on the
/// command line, such as `rot90` or `flip-x`.
///
/// ```
/// use lifeplane::{Pattern, Turn};
///
/// let block = Pattern::named("block")?;
/// for turn in Turn::OF_SQUARE {
///     assert_eq!(block.turned_by(turn)?.population(), 4);
/// }
/// assert_eq!("flip-x".parse::<Turn>()?, Turn::FlipX);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// No change.
    #[default]
    Identity,
    /// A quarter turn clockwise: (x, y) becomes (-y, x).
    Rot90,
    /// A half turn.
    Rot180,
    /// A quarter turn anticlockwise.
    Rot270,
    /// x becomes -x.
    FlipX,
    /// (x, y) becomes (y, x).
    SwapXy,
    /// y becomes -y.
    FlipY,
    /// (x, y) becomes (-y, -x).
    SwapXyFlip,
    /// (x, y) becomes (x - y, x). This turn and all that follow are for hexagonal rules.
    Rot60,
    /// (x, y) becomes (-y, x - y).
    Rot120,
    /// (x, y) becomes (y - x, -x).
    Rot240,
    /// (x, y) becomes (y, y - x).
    Rot300,
    /// (x, y) becomes (x - y, -y). Each hexagonal flip is named for the angle of its axis.
    Flip0,
    /// (x, y) becomes (x, x - y).
    Flip30,
    /// (x, y) becomes (y - x, y).
    Flip90,
    /// (x, y) becomes (-x, y - x).
    Flip120,
}

impl Turn {
    /// The eight turns of the square grid.
    pub const OF_SQUARE: [Self; 8] = [
        Self::Identity,
        Self::Rot90,
        Self::Rot180,
        Self::Rot270,
        Self::FlipX,
        Self::SwapXy,
        Self::FlipY,
        Self::SwapXyFlip,
    ];

    /// The eight more that only a hexagonal grid has.
    pub(crate) const HEXAGONAL: [Self; 8] = [
        Self::Rot60,
        Self::Rot120,
        Self::Rot240,
        Self::Rot300,
        Self::Flip0,
        Self::Flip30,
        Self::Flip90,
        Self::Flip120,
    ];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::OF_SQUARE.into_iter().chain(Self::HEXAGONAL)
    }

    pub(crate) fn is_hexagonal(self) -> bool {
        self >= Self::Rot60
    }

    /// The place to which this turn moves a cell.
    #[inline]
    pub(crate) fn apply(self, Point { x, y }: Point) -> Point {
        let (x_less_y, y_less_x) = (x.saturating_sub(y), y.saturating_sub(x));
        Point::from(match self {
            Self::Identity => (x, y),
            Self::Rot90 => (-y, x),
            Self::Rot180 => (-x, -y),
            Self::Rot270 => (y, -x),
            Self::FlipX => (-x, y),
            Self::SwapXy => (y, x),
            Self::FlipY => (x, -y),
            Self::SwapXyFlip => (-y, -x),
            Self::Rot60 => (x_less_y, x),
            Self::Rot120 => (-y, x_less_y),
            Self::Rot240 => (y_less_x, -x),
            Self::Rot300 => (y, y_less_x),
            Self::Flip0 => (x_less_y, -y),
            Self::Flip30 => (x, x_less_y),
            Self::Flip90 => (y_less_x, y),
            Self::Flip120 => (-x, y_less_x),
        })
    }

    /// The turn that takes this one back.
    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::Rot90 => Self::Rot270,
            Self::Rot270 => Self::Rot90,
            Self::Rot60 => Self::Rot300,
            Self::Rot300 => Self::Rot60,
            Self::Rot120 => Self::Rot240,
            Self::Rot240 => Self::Rot120,
            its_own_inverse => its_own_inverse,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Rot90 => "rot90",
            Self::Rot180 => "rot180",
            Self::Rot270 => "rot270",
            Self::FlipX => "flip-x",
            Self::SwapXy => "swap-xy",
            Self::FlipY => "flip-y",
            Self::SwapXyFlip => "swap-xy-flip",
            Self::Rot60 => "rot60",
            Self::Rot120 => "rot120",
            Self::Rot240 => "rot240",
            Self::Rot300 => "rot300",
            Self::Flip0 => "flip-0",
            Self::Flip30 => "flip-30",
            Self::Flip90 => "flip-90",
            Self::Flip120 => "flip-120",
        }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Turn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = Self::all().find(|turn| turn.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| {
            Error::invalid(format!(
                "{} is no turn: use rot90, rot180, rot270, flip-x, flip-y, swap-xy or swap-xy-flip",
                quoted(text)
            ))
        })
    }
}
