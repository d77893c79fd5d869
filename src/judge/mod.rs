//! Judges other people's solutions.
//!
//! `check` compares answers that exist already with the right ones. A [`Judge`] gets the answers itself:
//! it gives a solution the `samples`, finds a case that it gets wrong, and lets `shrink` make that case as
//! small as it can be. Both ways end in a `Report`.

mod ask;
mod cells;
mod check;
mod report;
mod samples;
mod shrink;
mod trial;

pub use ask::Reply;
pub(crate) use cells::Cells;
pub use report::Report;
pub use trial::Judge;
