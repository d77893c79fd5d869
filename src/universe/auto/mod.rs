//! The `auto` engine: which engine runs next. This decides how long a run takes, never its cells.
//!
//! `sparse` and `tiles` *step*: their cost for each generation is steady and can be measured.
//! HashLife is a bet, slow until it has seen the pattern's repeats and then faster by any factor.
//! So `auto` measures stepping, and stakes a fixed share of the expected time on HashLife.
//!
//! ```text
//!   universe --Event--> Pilot --Situation--> policy --Order--> universe
//! ```
//!
//! The [`Pilot`] adds up the events, and `policy` is a pure function of the sums. Neither sees a
//! cell or a clock, so the log of a run, which lists its events, is enough to replay it.

mod event;
mod pilot;
mod policy;
pub(super) mod tuning;

pub(super) use event::{Event, Log, Survey};
pub(super) use pilot::Pilot;
pub(super) use policy::Order;

#[cfg(test)]
mod tests;
