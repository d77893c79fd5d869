//! Frames of a run: a `film` says when they are taken, the `recorder` runs to each, and the
//! `encoder` writes it in some `form`.

#[cfg(feature = "pictures")]
mod animation;
mod checkpoint;
mod encoder;
mod film;
mod form;
#[cfg(feature = "pictures")]
mod picture;
mod recorder;
mod series;
mod stats;

#[cfg(feature = "pictures")]
pub use animation::Animation;
pub use checkpoint::Checkpoint;
pub use film::Film;
pub use form::Form;
#[cfg(feature = "pictures")]
pub use picture::Picture;
pub use recorder::Recorder;
pub use series::Series;
