//! The engines: one idea at three scales. Store only what is alive, and find it by hashing.

pub(crate) mod hashlife;
pub(crate) mod sparse;
pub(crate) mod tiles;

mod kernel;
mod run;
mod slab;
mod view;

pub(crate) use run::{Run, Stop, Threads};
pub(crate) use view::View;
