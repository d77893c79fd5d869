//! The engines: one idea at three scales. Store only what is alive, and find it by hashing.

pub(crate) mod cost;
pub(crate) mod dense;
pub(crate) mod hashlife;
pub(crate) mod soup_grid;
pub(crate) mod sparse;
pub(crate) mod tiles;

mod backend;
mod kernel;
mod run;
mod slab;
mod thread_choice;
mod view;

pub(crate) use backend::{Backend, Workload};
pub(crate) use run::{Run, Stop};
pub(crate) use thread_choice::ThreadChoice;
pub(crate) use view::{View, bounds_of};
