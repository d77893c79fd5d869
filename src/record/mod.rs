//! Frames of a run: when they are taken (`film`), and how they are written.

#[cfg(feature = "pictures")]
mod animation;
mod film;
#[cfg(feature = "pictures")]
mod picture;
mod series;

#[cfg(feature = "pictures")]
pub use animation::Animation;
pub use film::Film;
#[cfg(feature = "pictures")]
pub use picture::Picture;
pub use series::Series;
