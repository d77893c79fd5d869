//! What a pattern becomes, and when.
//!
//! A small pattern is first run in the soup grid (`stabilize`), where most settle at once. Any other
//! runs in a universe, and `classify` takes a *look* at it each time its age has doubled. A look asks
//! three questions. Is it objects that each run alone (`separate`) and never meet again (`motion`)?
//! Is it guns, puffers or rakes (`growth`)? Does the whole state come back (`repeat`)? A yes is
//! always a proof. Then `lifespan` finds the generation from which it holds, and `make_verdict`
//! builds the result.

// Each group imports only from those above it. Within one, modules may need each other.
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
