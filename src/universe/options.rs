//! The choices that change how a run goes, and never its cells.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorKind, Result};
use crate::rule::Rule;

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

    pub(super) fn check_runs(self, rule: &Rule) -> Result<()> {
        if self == Self::HashLife && rule.grid.is_some() {
            let message = "the hashlife engine runs no bounded grid: use auto, tiles or sparse";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(())
    }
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
            Error::new(ErrorKind::InvalidInput, message)
        })
    }
}

/// How far a run has come. See [`Universe::advance_with`](crate::Universe::advance_with).
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) generation: u64,
    pub(crate) target: u64,
    pub(crate) engine: Engine,
}

impl Progress {
    /// The generation reached.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The generation at which the run ends.
    pub fn target(&self) -> u64 {
        self.target
    }

    /// The engine at work.
    pub fn engine(&self) -> Engine {
        self.engine
    }
}
