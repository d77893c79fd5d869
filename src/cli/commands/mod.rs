//! A file or a folder for each command.

pub mod analyze;
pub mod find;
pub mod judge;
pub mod merge;
pub mod objects;
pub mod open;
pub mod patterns;
pub mod reverse;
pub mod run;
pub mod search;
pub mod step;
pub mod watch;
