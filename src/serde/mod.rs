//! The library's types for `serde`.

mod values;
mod verdicts;
