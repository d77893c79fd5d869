//! Conway's Game of Life on the infinite plane.

mod hash;
mod text;

mod error;

mod geometry;
mod limits;
mod rule;

mod board;
mod quadtree;

mod pattern;

mod engine;
mod format;

mod universe;

mod analysis;
#[cfg(feature = "pictures")]
mod render;

pub use analysis::{Analysis, Kind, Object, Trend};
pub use board::{Board, game_of_life};
pub use error::{Error, ErrorKind, Result};
pub use format::{Document, Format, OutputFile, Series};
pub use geometry::{Point, Rect};
pub use pattern::Pattern;
#[cfg(feature = "pictures")]
pub use render::{Animation, Picture};
pub use rule::Rule;
pub use universe::{Engine, Progress, Universe};
