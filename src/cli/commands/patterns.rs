//! `lifeplane patterns`.

use std::io::{self, IsTerminal, Write};

use lifeplane::{ErrorKind, Pattern};

use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::output;
use crate::cli::print::shell;

const EXAMPLES: &str = "\
Examples:
  lifeplane patterns
  lifeplane patterns eater
  lifeplane patterns period 5
  lifeplane patterns xq4";

/// List the best-known built-in patterns, or search all of them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Patterns {
    /// A part of a name, words of a description, or the start of an apgcode
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

impl Patterns {
    pub fn execute(self) -> Outcome {
        if self.words.is_empty() {
            list(&Pattern::names().collect::<Vec<_>>())?;
            if io::stdout().is_terminal() {
                let all = Pattern::search_names("").count();
                note(format!(
                    "`lifeplane patterns WORD` searches all {all} names"
                ));
            }
            return Ok(());
        }
        let text = self.words.join(" ");
        let names: Vec<&str> = Pattern::search_names(&text).collect();
        if names.is_empty() {
            let message = format!("no built-in pattern matches {}", shell::word(text.as_ref()));
            return Err(Failure::new(ErrorKind::InvalidInput, message));
        }
        list(&names)
    }
}

fn list(names: &[&str]) -> Outcome {
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for name in names {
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
