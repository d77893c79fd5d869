//! The names of the engines, by which a caller chooses one.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A way to store and step cells. All give the same cells. Only at the plane's limit can they
/// differ in whether they fail: HashLife lets a spark pass that leaves and dies within one jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Watches the run, and moves between the others as it goes.
    #[default]
    Auto,
    /// A hash set of cells: the definition of a step, and quickest for a few scattered cells.
    Sparse,
    /// A hash map of bit tiles, stepped with SIMD on all cores: for chaos.
    Tiles,
    /// A quadtree that remembers futures: for regular patterns and vast times. It runs no bounded
    /// grid.
    HashLife,
}

impl Engine {
    const NAMES: [(Self, &str); 4] = [
        (Self::Auto, "auto"),
        (Self::Sparse, "sparse"),
        (Self::Tiles, "tiles"),
        (Self::HashLife, "hashlife"),
    ];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMES
            .iter()
            .find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|&(engine, _)| engine).ok_or_else(|| {
            let message = format!("{text:?} is no engine: use auto, sparse, tiles or hashlife");
            Error::invalid(message)
        })
    }
}
