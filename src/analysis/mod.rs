//! What a pattern becomes, and when.
//!
//! A small pattern is first run as a `stabilize`, where most settle at once. Otherwise it runs in a
//! universe, and at generations that double the `classifier` asks three questions. Is it
//! objects that each run alone (`separate`) and never meet again (`motion`)? Is it guns, puffers or
//! rakes (`growth`)? Does the whole state come back (`repeat`)? A yes is always a proof, and the
//! `conclusion` then finds the generation from which it holds.

// Each group imports only from those above it. Within one, `motion` and `objects` need each other.
mod arithmetic;
mod bitmap;
mod runner;
mod trend;

mod motion;
mod names;
mod object;
mod objects;

mod context;

mod census;
mod repeat;
mod separate;
mod traits;

mod growth;
mod part;
mod stabilize;
mod verdict;

mod classify;
mod lifespan;
mod make_verdict;
mod wording;

mod analyzer;

mod census_soup;

pub use analyzer::Analyzer;
pub(crate) use census_soup::Fate;
pub(crate) use names::common_name;
pub use object::Object;
pub use part::Part;
pub use traits::Traits;
pub use trend::{Growth, Trend};
pub use verdict::{Analysis, Kind};
