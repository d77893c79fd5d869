//! `lifeplane patterns`.

use std::io::Write;

use lifeplane::Pattern;

use super::failure::Outcome;
use super::output;

pub fn execute() -> Outcome {
    let width = Pattern::names().map(str::len).max().unwrap_or(0);
    let mut text = String::new();
    for name in Pattern::names() {
        let pattern = Pattern::named(name)?;
        let author = pattern
            .author()
            .map(|author| format!(" ({author})"))
            .unwrap_or_default();
        text += &format!(
            "{name:width$}  {}{author}\n",
            pattern.comments().next().unwrap_or_default()
        );
    }
    output::print(|out| out.write_all(text.as_bytes()))
}
