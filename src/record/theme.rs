//! The colours of pictures.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::support::text::quoted;

/// Indices into the palette. The shades lie between `DEAD` and `ALIVE`, and LifeHistory's states 2 to 6 follow `LINE`.
pub(super) const DEAD: u8 = 0;
pub(super) const ALIVE: u8 = 14;
pub(super) const LINE: u8 = 15;

/// The colours of a [`Picture`](crate::Picture). It parses from and prints as `dark` and `light`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Pale green on dark blue.
    #[default]
    Dark,
    /// Black on white, for print and slides.
    Light,
}

impl Theme {
    /// The red, green and blue bytes of each palette entry.
    pub(super) fn palette(self) -> Vec<u8> {
        // The line, the envelope, a marked cell alive and dead, a cell of the start, and a wall.
        let (dead, alive, others): ([f32; 3], [f32; 3], [u32; 6]) = match self {
            Self::Dark => (
                [15., 23., 42.],
                [167., 243., 208.],
                [0x1c273d, 0x1e3a8a, 0xffffff, 0xdc2626, 0xfacc15, 0x7c8594],
            ),
            Self::Light => (
                [255., 255., 255.],
                [17., 24., 39.],
                [0xe2e5ea, 0xbfdbfe, 0x7e22ce, 0xf87171, 0xca8a04, 0x9ca3af],
            ),
        };
        let shade = |index: u8| {
            // Even the faintest shade must show, since it may be a lone glider.
            let share = if index == DEAD {
                0.0
            } else {
                0.4 + 0.6 * f32::from(index) / f32::from(ALIVE)
            };
            [0, 1, 2].map(|c| (dead[c] + share * (alive[c] - dead[c])) as u8)
        };
        let channels = |colour: u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
        ((DEAD..=ALIVE).map(shade).chain(others.map(channels)))
            .flatten()
            .collect()
    }
}

/// The shade for a share from 0 to 1. The root spreads out the low densities that Life mostly has.
pub(super) fn shade(share: f32) -> u8 {
    if share == 0.0 {
        return DEAD;
    }
    ((share.sqrt() * f32::from(ALIVE)) as u8 + 1).min(ALIVE)
}

/// The palette index for a square in which `share` of the cells live, and which shows as LifeHistory's `state`.
pub(super) fn colour(share: f32, state: u8) -> u8 {
    match state {
        0 | 1 => shade(share),
        _ => LINE + state - 1,
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "dark" => Ok(Self::Dark),
            "light" => Ok(Self::Light),
            _ => Err(Error::invalid(format!(
                "{} is no theme: use dark or light",
                quoted(text)
            ))),
        }
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dark => "dark",
            Self::Light => "light",
        })
    }
}
