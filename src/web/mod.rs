//! The page in the browser, and the messages between it and a [`Viewer`](crate::viewer::Viewer). They
//! are no stable API.
//!
//! `page/` draws and takes input. A [`Session`] answers it, and knows nothing of how messages travel.

mod frame;
mod message;
mod patterns;
mod session;
mod task;
#[cfg(test)]
mod tests;

pub use session::{Output, Session};
pub use task::Task;
