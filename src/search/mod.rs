//! Runs random soups, and counts what they leave.
//!
//! Each `worker` takes tasks from the `scheduler` and gives the soups to the analysis. The scheduler
//! adds the results up to a `haul`.

// Each group imports only from those above it.
mod ids;
mod tally;

mod haul;

mod scheduler;
mod wording;
mod worker;

mod plan;

#[cfg(feature = "haul-files")]
mod file;
#[cfg(feature = "haul-files")]
mod json;

#[cfg(feature = "haul-files")]
pub use file::Saver;
pub use haul::{Find, Haul};
pub use plan::{Search, SearchProgress};
