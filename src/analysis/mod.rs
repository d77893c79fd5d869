//! What a pattern becomes, and when.
//!
//! A small pattern is first run in the soup grid (`stabilize`), where most settle at once. Any other runs in a
//! universe, and `classify` checks its state each time its age has doubled. Such a check, called a *look* in the code,
//! asks three questions. Is the state made of objects that each run alone (`separate`) and never meet again (`motion`)?
//! Is it guns, puffers or rakes (`growth`)? Does the whole state come back (`repeat`)? A yes is always a proof. Then
//! `lifespan` finds the generation from which the answer holds, and `decide_kind` builds the result.
//!
//! The same tools serve three other jobs: `take_apart` splits a pattern as it stands, `rewind` takes a pattern that is
//! made of objects back in time, and `find` finds one pattern in another.

// Each group imports only from those above it. Within one, modules may need each other.
mod divisors;
mod runner;
mod trend;

mod motion;
mod named_object;
mod names;
mod objects;

mod context;

mod census;
mod escape;
mod repeat;
mod separate;
mod statistics;

mod growth;
mod part;
mod stabilize;

mod recurrence;

mod verdict;

mod classify;
mod decide_kind;
mod fate;
mod lifespan;
mod long_gun;
mod take_apart;
pub(crate) mod wording;

mod analyzer;

mod census_soup;
mod find;
mod rewind;

pub use analyzer::Analyzer;
pub(crate) use census_soup::SoupEnd;
pub(crate) use divisors::gcd;
pub use escape::Escape;
pub use fate::{Fate, Fates};
pub use find::Match;
pub use named_object::Object;
pub(crate) use names::common_name;
#[cfg(feature = "viewer")]
pub(crate) use names::recognise;
pub use part::Part;
pub(crate) use recurrence::Recurrence;
pub use statistics::Traits;
pub use trend::{Growth, Trend};
pub use verdict::{Analysis, Kind};
