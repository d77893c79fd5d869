//! `lifeplane analyze`.

use std::io::{self, Write};

use lifeplane::Analyzer;

use crate::cli::args::input::{RULE_HELP, SceneArgs};
use crate::cli::args::numbers;
use crate::cli::args::tuning::MEMORY_HELP;
use crate::cli::failure::Outcome;
use crate::cli::output;
use crate::cli::print::progress::RunProgress;

const EXAMPLES: &str = "\
Examples:
  lifeplane analyze r-pentomino
  lifeplane analyze glider 'glider@12,1,flip-x,+2'
  lifeplane analyze xq7_3nw17862z6952 --json
  lifeplane analyze soup.rle --max-generations 1e7";

/// Tell what a pattern is or becomes: its period, speed, lifespan and final objects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    parts: SceneArgs,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    /// Give up after this many generations
    #[arg(long, value_name = "N", default_value = "1,000,000", value_parser = numbers::count)]
    max_generations: u64,
    #[arg(long, value_name = "SIZE", help = MEMORY_HELP, value_parser = numbers::size)]
    memory: Option<u64>,
}

impl Analyze {
    pub fn execute(self) -> Outcome {
        let document = self.parts.read(self.rule.as_deref())?;
        let mut analyzer = Analyzer::new();
        analyzer.set_max_generations(self.max_generations);
        if let Some(bytes) = self.memory {
            analyzer.set_memory_limit(bytes);
        }
        let analysis = {
            let mut bar = RunProgress::new(0, self.max_generations, false);
            analyzer.analyze_with(document.pattern(), |progress| bar.poll(progress))?
        };
        let text = match self.json {
            true => serde_json::to_string(&analysis).map_err(io::Error::from)?,
            false => analysis.describe("--max-generations"),
        };
        output::print(|out| writeln!(out, "{text}"))
    }
}
