//! The page in the browser, and the messages between it and a [`Viewer`](crate::viewer::Viewer). They
//! are no stable API.
//!
//! `page/` draws and takes input. A [`Handler`] answers it, and knows nothing of how messages travel.

mod frame;
mod handler;
mod message;
mod patterns;
mod tasks;
#[cfg(test)]
mod tests;

pub use handler::{Handler, Output};
pub use tasks::{Errand, Return};
