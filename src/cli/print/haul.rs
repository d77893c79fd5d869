//! A haul for people, and the options that `search` and `merge` share.

use std::io::Write;
use std::path::{Path, PathBuf};

use lifeplane::{Haul, Rule};

use super::shell;
use crate::cli::failure::Outcome;
use crate::cli::output;

#[derive(clap::Args)]
pub struct HaulOutput {
    /// Print the whole haul as JSON
    #[arg(long)]
    json: bool,
    /// Save the haul in FILE. A search saves every minute, and goes on from what is there. No file is
    /// replaced unless all its soups are kept
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl HaulOutput {
    pub fn path(&self) -> Option<&Path> {
        (self.output.as_deref()).filter(|path| *path != Path::new("-"))
    }

    pub fn print(&self, haul: &Haul) -> Outcome {
        let is_saved_here = self.output.is_some() && self.path().is_none();
        output::print(|out| match self.json || is_saved_here {
            true => writeln!(out, "{haul}"),
            false => write!(out, "{}", haul.describe(|id| command(haul, id))),
        })
    }
}

/// The command that tells what a soup becomes.
fn command(haul: &Haul, id: &str) -> String {
    let soup = shell::word(haul.symmetry().soup_name(id).as_ref());
    match haul.rule() == Rule::default() {
        true => format!("lifeplane analyze {soup}"),
        false => format!(
            "lifeplane analyze {soup} --rule {}",
            shell::word(haul.rule().to_string().as_ref())
        ),
    }
}
