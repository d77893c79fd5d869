//! The options that change how a run goes, and never its cells.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::Engine;

pub const MEMORY_HELP: &str =
    "The most memory to use, such as 512M or 8G [default: 4G, or half of a smaller machine]";

#[derive(clap::Args)]
pub struct Tuning {
    /// How to run. All give the same cells
    #[arg(long, default_value = "auto", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "sparse", "tiles", "hashlife"]).try_map(|name| name.parse::<Engine>()))]
    pub engine: Engine,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}
