//! The library from outside. Expected values come from published facts, from the naive versions in
//! `support`, or from laws. Random tests are seeded.

mod analysis;
mod api;
mod boards;
mod builtin;
mod engines;
mod finding;
mod flights;
mod growth;
mod hashlife;
mod hauls;
mod history;
mod judge;
mod layers;
mod limits;
mod loops;
mod measures;
mod naive_census;
mod objects;
mod patterns;
mod pictures;
mod reading;
mod reading_arrays;
mod reading_patterns;
mod recording;
#[cfg(feature = "reverse")]
mod reverse;
mod rules;
mod scenes;
mod search;
mod shares;
mod soups;
mod stacks;
mod support;
mod syntheses;
mod timing;
mod views;
mod writing;
