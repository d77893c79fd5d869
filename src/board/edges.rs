//! What lies beyond a board's border.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::rule::grid::{Grid, Surface};
use crate::support::text::quoted;

/// What lies beyond a board's border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Cells that are always dead, as in the original problem.
    #[default]
    Dead,
    /// The other side of the board, as on a torus.
    Wrap,
    /// The rest of the plane, of which the board is a window. It starts dead.
    Infinite,
}

impl Edges {
    /// The bounded grid that gives a board of this size these edges. Infinite edges need none.
    pub(crate) fn grid(self, width: u64, height: u64) -> Option<Grid> {
        let surface = match self {
            Self::Dead => Surface::Plane,
            Self::Wrap => Surface::TORUS,
            Self::Infinite => return None,
        };
        Some(Grid {
            width: width as i64,
            height: height as i64,
            surface,
        })
    }

    /// The inverse of [`grid`](Self::grid). `None` if the grid is twisted, shifted or unbounded one way.
    pub(crate) fn of_grid(grid: Grid) -> Option<Self> {
        let gives_it =
            |edges: &Self| edges.grid(grid.width as u64, grid.height as u64) == Some(grid);
        let edges = [Self::Dead, Self::Wrap].into_iter().find(gives_it);
        edges.filter(|_| grid.width.min(grid.height) > 0)
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dead => "dead",
            Self::Wrap => "wrap",
            Self::Infinite => "infinite",
        })
    }
}

impl FromStr for Edges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "dead" => Ok(Self::Dead),
            "wrap" | "torus" | "toroidal" | "periodic" => Ok(Self::Wrap),
            "infinite" => Ok(Self::Infinite),
            _ => Err(Error::invalid(format!(
                "{} is no kind of edge: use dead, wrap or infinite",
                quoted(text)
            ))),
        }
    }
}
