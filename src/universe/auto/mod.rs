//! The `auto` engine: which engine runs next. This decides how long a run takes, never its cells.
//!
//! `sparse` and `tiles` *step* one generation at a time, so a generation has a measurable *price*:
//! the processor time of stepping it, and of the frames that the caller reads. Running HashLife is a
//! *bet*: it is slow until it has seen the pattern's repeats, and then faster by any factor. Its
//! *debt* is how much longer it has taken than stepping would have. So:
//!
//! 1. Step until stepping no longer gets cheaper by itself.
//! 2. Run HashLife while its debt is under the *stake*, a share of the time that the whole job is
//!    expected to take. The stake is larger if the population has settled while the tiles stay awake.
//! 3. Each time that HashLife has added a third to the time spent, go back to 1 to measure the price again.
//!
//! A repetitive tree starts at 2, with no measured price. Stepping is then tried early, if in the best case it would
//! save much time.
//!
//! The job is all that is to come, and not one call. A series of frames announces its length. Any
//! other caller is expected to ask for as many generations again as it has run since the last edit.
//!
//! ```text
//!   universe --Event--> EngineSelector --Situation--> policy --Order--> universe
//! ```
//!
//! The [`EngineSelector`] adds up the events, and `policy` is a pure function of the sums. Neither
//! sees a cell or a clock, so the log of a run, which lists its events, is enough to replay it.

mod event;
mod policy;
mod selector;
pub(super) mod tuning;

pub(super) use event::{Event, Survey};
pub(super) use policy::Order;
pub(super) use selector::EngineSelector;

#[cfg(test)]
mod tests;
