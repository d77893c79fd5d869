//! Conway's Game of Life on the infinite plane.
//!
//! - [`game_of_life`] and [`Board`] step a bounded m×n array, and a [`Stepper`] steps a whole
//!   [`Stack`] of them.
//! - A [`Pattern`] is cells at rest: read, saved, turned and analysed.
//! - A [`Universe`] runs them, for any time and with no edge in the way, and gives windows back as
//!   boards, or zoomed out as [`Counts`].
//! - A [`Scene`] puts several patterns together, each run, turned and placed.
//! - A [`Film`] takes a frame every few generations of a run.
//! - A [`Search`] runs random soups, and counts what they leave in a [`Haul`].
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

#![warn(clippy::missing_errors_doc)]

// Each group imports only from those above it.
mod limits;

mod error;

mod geometry;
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
mod record;
mod scene;

mod search;
mod stepper;

#[cfg(feature = "serde")]
mod serde;

pub use analysis::{Analysis, Analyzer, Growth, Kind, Object, Part, Traits, Trend};
pub use board::counts::Counts;
pub use board::{Board, Edges, Stack, game_of_life};
pub use catalog::Symmetry;
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use geometry::{Point, Rect};
pub use io::{Document, Input, OutputFile};
pub use pattern::Pattern;
#[cfg(feature = "pictures")]
pub use record::{Animation, Picture};
pub use record::{Checkpoint, Film, Form, Recorder, Series};
pub use rule::Rule;
pub use scene::Scene;
pub use search::{Find, Haul, Search, SearchProgress};
pub use stepper::{Explanation, Stepper};
pub use support::engine_choice::Engine;
pub use support::number::parse_count;
pub use support::poll::Progress;
pub use universe::Universe;

/// The Rust examples of the README and the manual run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/board-to-plane.md")]
#[doc = include_str!("../docs/boards.md")]
#[doc = include_str!("../docs/library.md")]
struct Manual;
