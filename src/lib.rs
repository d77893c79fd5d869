//! Conway's Game of Life on the infinite plane.
//!
//! Most programs need only these:
//!
//! - A [`Pattern`] is a set of live cells with a rule. It can be read, saved, turned and analysed.
//! - A [`Universe`] runs a pattern, for any number of generations and with no edge in the way.
//! - A [`Board`] is a bounded m×n array, such as a window of a universe. [`game_of_life`] steps
//!   plain rows of 0 and 1 in place.
//!
//! ```
//! use lifeplane::{Pattern, Rect, Universe};
//!
//! let glider: Pattern = "bo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(&glider)?;
//! universe.advance(4_000_000_000)?;
//! let window = Rect::new((1_000_000_000, 1_000_000_000), 3, 3)?;
//! assert_eq!(universe.snapshot(window)?.to_rows(), [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
//! # Ok::<(), lifeplane::Error>(())
//! ```
//!
//! x grows rightward and y downward. Coordinates are `i64` with a magnitude below 2^62, generations
//! are `u64`, and populations `u128`. Passing a limit is an [`Error`], never a wrap or a panic.
//!
//! # Other jobs
//!
//! - **Step many boards:** a [`Stepper`] steps a whole [`Stack`] of them, under any rule and edges. It
//!   also counts their cells at chosen [`Times`], and finds their [`Fates`].
//! - **Test a solution:** a [`Judge`] finds the smallest case that somebody's own step gets wrong.
//! - **Combine patterns:** a [`Scene`] puts several together, each run, turned and placed.
//! - **Record a run:** a [`Film`] says when frames are taken, and a [`Recorder`] writes them in some
//!   [`Form`].
//! - **Find out what patterns become:** an [`Analyzer`] gives their kind, period and final objects.
//! - **Search random soups:** a [`Search`] runs them, and counts what they leave in a [`Haul`].
//! - **Read and write with more control:** a [`Document`] keeps a pattern's dead margins, and an
//!   [`Input`] is whatever a file holds, be it one pattern or a stack.

#![warn(clippy::missing_errors_doc)]

// The layers, lowest first. No module imports from a group below its own in this list.
mod error;
mod geometry;
mod limits;
mod support;

mod rule;

mod board;
mod quadtree;

mod pattern;

mod engine;
mod format;

mod catalog;

mod io;
mod universe;

mod analysis;
mod scene;

mod record;

mod search;
mod stepper;

mod judge;
#[cfg(feature = "reverse")]
mod reverse;

#[cfg(feature = "serde")]
mod serde;

// These two serve the binary and the page, and are no stable API.
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod viewer;

#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod web;

pub use analysis::{
    Analysis, Analyzer, Escape, Fate, Fates, Growth, Kind, Match, Object, Part, Traits, Trend,
};
pub use board::counts::Counts;
pub use board::{Board, Edges, Stack, game_of_life};
pub use catalog::Symmetry;
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use geometry::{Point, Rect, Turn};
pub use io::{Document, Input, OutputFile};
pub use judge::{Judge, Reply, Report};
pub use pattern::Pattern;
#[cfg(feature = "pictures")]
pub use record::{Animation, FilmOptions, Picture, Theme};
pub use record::{Checkpoint, Film, Form, Recorder, Series};
#[cfg(feature = "reverse")]
pub use reverse::{Reversal, Reverser, Start, Target};
pub use rule::Rule;
pub use scene::Scene;
#[cfg(feature = "haul-files")]
pub use search::Saver;
pub use search::{Find, Haul, Search, SearchProgress};
pub use stepper::{Explanation, Problem, Stepper, Times};
pub use support::engine_name::Engine;
pub use support::number::parse_count;
pub use support::poll::Progress;
pub use universe::Universe;
pub use universe::changes::Changes;

/// The Rust examples of the README and the manual run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/board-to-plane.md")]
#[doc = include_str!("../docs/boards.md")]
#[doc = include_str!("../docs/library.md")]
struct Manual;
