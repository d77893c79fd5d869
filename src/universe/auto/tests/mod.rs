//! The selector on made-up engines, on recorded runs, and on real engines under a made-up clock.

mod live;
mod model;
mod replay;
mod start;
