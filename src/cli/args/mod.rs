//! The arguments and options that several commands share.

pub mod boards;
pub mod input;
pub mod numbers;
pub mod pictures;
pub mod tuning;
