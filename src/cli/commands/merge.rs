//! `lifeplane merge`: the sum of hauls.

use std::path::PathBuf;

use lifeplane::Haul;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::print::haul::HaulOutput;
use crate::cli::print::shell;

/// Show the haul of a search, or add up several
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplane merge haul.json\n  lifeplane merge shard*.json -o all.json"
)]
pub struct Merge {
    /// Hauls of one rule and symmetry, with no soup in common
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: HaulOutput,
}

impl Merge {
    pub fn execute(self) -> Outcome {
        let mut sum = Haul::default();
        for file in &self.files {
            sum.add(&Haul::load(file)?).map_err(|error| {
                let file = shell::path(file);
                let message = format!("cannot add {file} to the hauls before it: {error}");
                Failure::new(error.kind(), message)
            })?;
        }
        if let Some(path) = self.report.path() {
            sum.save(path)?;
        }
        self.report.print(&sum)
    }
}
