//! The command line: a file for each command, and beside them what they share.

mod analyze;
mod patterns;
mod run;
mod step;
mod watch;

mod explain;
mod failure;
mod frames;
mod glyphs;
mod input;
mod numbers;
mod output;
mod panels;
mod progress;
mod rescue;
mod summary;
mod tuning;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  lifeplane run gosper-glider-gun -g 1e18
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane step
  lifeplane run acorn -g 5000 --window -50,-50,100,100 -o acorn.npy
  lifeplane analyze r-pentomino
  lifeplane watch puffer-train";

/// Conway's Game of Life on the infinite plane
#[derive(Parser)]
#[command(name = "lifeplane", version, after_help = EXAMPLES, max_term_width = 100)]
enum Command {
    Step(step::Step),
    Run(run::Run),
    Analyze(analyze::Analyze),
    Watch(watch::Watch),
    /// List the built-in patterns
    Patterns,
    /// Print the completion script for a shell
    #[command(
        after_help = "Example:\n  lifeplane completions bash > ~/.local/share/bash-completion/completions/lifeplane"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let command = Command::parse();
    progress::catch_interrupts();
    let outcome = match command {
        Command::Step(step) => step.execute(),
        Command::Run(run) => run.execute(),
        Command::Analyze(analyze) => analyze.execute(),
        Command::Watch(watch) => watch.execute(),
        Command::Patterns => patterns::execute(),
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "lifeplane", &mut script);
    output::print(|out| out.write_all(&script))
}
