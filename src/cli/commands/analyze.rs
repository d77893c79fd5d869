//! `lifeplane analyze`.

use std::cell::RefCell;
use std::io::{self, Write};

use lifeplane::{Analysis, Analyzer, Edges, Input, Pattern, Rule, Stepper};

use crate::cli::args::input::{self, RULE_HELP, SceneArgs};
use crate::cli::args::tuning::MEMORY_HELP;
use crate::cli::args::{boards, numbers};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{self, Output};
use crate::cli::print::progress::RunProgress;

const EXAMPLES: &str = "\
Examples:
  lifeplane analyze r-pentomino
  lifeplane analyze glider 'glider@12,1,flip-x,+2'
  lifeplane analyze xq7_3nw17862z6952 --json
  lifeplane analyze soup.rle --max-generations 1e7
  lifeplane analyze boards.npy --edges wrap --json";

/// Tell what a pattern is or becomes: its period, speed, lifespan and final objects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    parts: SceneArgs,
    /// What lies beyond the border of a board, or of each in a stack [default: infinite, or the grid that the rule names]
    #[arg(long, ignore_case = true, value_parser = boards::edges())]
    edges: Option<Edges>,
    /// Write one JSON object, or one for each board of a stack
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
        let rule = self.rule.as_deref();
        if self.edges.is_some_and(|edges| edges != Edges::Infinite) {
            let [boards] = &self.parts.arguments[..] else {
                return Err(Failure::usage("--edges is for one board or one stack"));
            };
            return self.of_boards(Stepper::from_input(
                input::open(boards, rule, None)?,
                self.edges,
            )?);
        }
        match self.parts.read_or_stack(rule)? {
            Ok(document) => {
                let (pattern, rule) = (document.pattern().clone(), document.pattern().rule());
                let rule = self.edges.map_or(rule, |_| rule.without_grid());
                self.of_pattern(&pattern.with_rule(rule))
            }
            Err(stack) => {
                let rule: Rule = rule.map(str::parse).transpose()?.unwrap_or_default();
                let edges = (self.edges).or(rule.grid().is_none().then_some(Edges::Infinite));
                self.of_boards(Stepper::from_input(Input::from_stack(stack, rule), edges)?)
            }
        }
    }

    fn analyzer(&self) -> Analyzer {
        let mut analyzer = Analyzer::new();
        analyzer.set_max_generations(self.max_generations);
        if let Some(bytes) = self.memory {
            analyzer.set_memory_limit(bytes);
        }
        analyzer
    }

    fn of_pattern(&self, pattern: &Pattern) -> Outcome {
        let mut bar = RunProgress::new(0, self.max_generations, false);
        let analysis = (self.analyzer()).analyze_with(pattern, move |now| bar.poll(now))?;
        output::print(|out| self.write(&analysis, false, out))
    }

    fn of_boards(&self, mut stepper: Stepper) -> Outcome {
        stepper.set_true_cells(false);
        let (boards, mut out) = (stepper.boards(), Output::stdout());
        let bar = RefCell::new(RunProgress::of_boards(boards.len()));
        let write = |analysis: Analysis| {
            bar.borrow_mut().clear();
            Ok(self.write(&analysis, input::is_many(boards), &mut out)?)
        };
        stepper.analyze(&self.analyzer(), write, |now| bar.borrow_mut().poll(now))?;
        out.finish()
    }

    fn write(&self, analysis: &Analysis, is_brief: bool, out: &mut Output) -> io::Result<()> {
        match (self.json, is_brief) {
            (true, _) => writeln!(out, "{}", serde_json::to_string(analysis)?),
            (false, true) => writeln!(out, "{analysis}"),
            (false, false) => writeln!(out, "{}", analysis.describe("--max-generations")),
        }
    }
}
