//! The library's types for `serde`.

mod reports;
mod values;
mod verdicts;
