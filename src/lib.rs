//! Conway's Game of Life on the infinite plane.

mod error;
mod hash;

mod geometry;
mod limits;
mod rule;

mod board;
mod quadtree;

mod pattern;

mod engine;

mod universe;

pub use board::{Board, game_of_life};
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Point, Rect};
pub use pattern::Pattern;
pub use rule::Rule;
pub use universe::{Engine, Progress, Universe};
