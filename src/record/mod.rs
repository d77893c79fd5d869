//! Frames of a run: a `film` says when they are taken, the `recorder` runs to each, and the
//! `encoder` writes it in some `form`.

mod checkpoint;
mod encoder;
mod film;
mod form;
#[cfg(feature = "pictures")]
mod gif_animation;
mod looping;
#[cfg(feature = "pictures")]
mod options;
#[cfg(feature = "pictures")]
mod picture;
mod recorder;
mod series;
pub(crate) mod stats;
#[cfg(feature = "pictures")]
mod theme;

pub use checkpoint::Checkpoint;
pub use film::Film;
pub use form::Form;
#[cfg(feature = "pictures")]
pub use gif_animation::Animation;
#[cfg(feature = "pictures")]
pub use options::FilmOptions;
#[cfg(feature = "pictures")]
pub use picture::Picture;
pub use recorder::Recorder;
pub use series::Series;
#[cfg(feature = "pictures")]
pub use theme::Theme;
