//! The engines: one idea at three scales. Store only what is alive, and find it by hashing.

pub(crate) mod sparse;
mod view;

pub(crate) use view::View;
