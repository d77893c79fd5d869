//! `lifeplane judge`: tests somebody's program.

mod program;

use std::ffi::OsString;

use lifeplane::{Edges, Rule};

use crate::cli::args::{boards, numbers};
use crate::cli::failure::Outcome;
use crate::cli::print::report;
use program::Program;

const ABOUT: &str = "\
PROGRAM gets one case on each line of its standard input, and prints the next generation of each on
a line. A case is a board such as [[0,1],[1,1]]. With infinite edges it is a list of the live cells
such as [[0,-1],[5,2]], each as x and y, and the answer may have them in any order.

Examples:
  lifeplane judge -- python3 solution.py
  lifeplane judge --edges infinite -- java Solution.java";

/// Test your own solution, in any language, and show the smallest case that it gets wrong
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Judge {
    /// What lies beyond the border
    #[arg(long, ignore_case = true, default_value = "dead", value_parser = boards::edges())]
    edges: Edges,
    /// The rule that the solution follows: B36/S23, HighLife [default: Life]
    #[arg(long)]
    rule: Option<String>,
    /// Chooses the random cases
    #[arg(long, value_name = "N", default_value = "0", value_parser = numbers::count)]
    seed: u64,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
    /// The command that starts the solution
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Judge {
    pub fn execute(self) -> Outcome {
        let rule: Option<Rule> = self.rule.as_deref().map(str::parse).transpose()?;
        let judge = lifeplane::Judge::new(rule.unwrap_or_default(), self.edges, self.seed)?;
        let mut program = Program::new(self.command);
        let outcome = judge.run(move |cases| Ok(program.answer(cases)?))?;
        report::print(&outcome, self.json)
    }
}
