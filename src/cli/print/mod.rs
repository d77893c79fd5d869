//! Output for people.

pub mod explain;
pub mod glyphs;
pub mod haul;
pub mod hints;
pub mod panels;
pub mod progress;
pub mod report;
pub mod shell;
pub mod summary;
