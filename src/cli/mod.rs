//! The command line: `commands`, and beside them what they share.

mod args;
mod commands;
mod drawings;
mod failure;
mod interrupt;
mod output;
mod print;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use lifeplane::ErrorKind;

use args::input;
use commands::{
    analyze, find, judge, merge, objects, open, patterns, reverse, run, search, step, watch,
};
use failure::Outcome;
use print::shell;

const EXAMPLES: &str = "\
Examples:
  lifeplane open
  lifeplane run gosper-glider-gun --loop -o gun.gif
  lifeplane run gosper-glider-gun -g 1e18
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane step
  lifeplane judge -- python3 solution.py
  lifeplane run acorn -g 5000 --window -50,-50,100,100 -o acorn.npy
  lifeplane reverse text:HELLO -g 2 -o start.rle
  lifeplane analyze r-pentomino
  lifeplane analyze glider glider@12,1,flip-x,+2
  lifeplane search --count 1e5
  lifeplane watch puffer-train";

/// Conway's Game of Life on the infinite plane
#[derive(Parser)]
#[command(name = "lifeplane", version, after_help = EXAMPLES, max_term_width = 100)]
enum Command {
    Open(open::Open),
    Step(step::Step),
    Judge(judge::Judge),
    Run(run::Run),
    Reverse(reverse::Reverse),
    Analyze(analyze::Analyze),
    Objects(objects::Objects),
    Find(find::Find),
    Search(search::Search),
    Merge(merge::Merge),
    Watch(watch::Watch),
    Patterns(patterns::Patterns),
    /// Print the completion script for a shell
    #[command(
        after_help = "Example:\n  lifeplane completions bash > ~/.local/share/bash-completion/completions/lifeplane"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write a manual page for each command, as a release's archive has them
    #[command(hide = true)]
    ManPages {
        /// An existing folder
        folder: PathBuf,
    },
}

pub fn main() -> ExitCode {
    let command = Command::try_parse_from(input::masked(std::env::args_os()))
        .unwrap_or_else(|error| with_controls_escaped(&error).exit());
    interrupt::catch();
    let outcome = match command {
        Command::Open(open) => open.execute(),
        Command::Step(step) => step.execute(),
        Command::Judge(judge) => judge.execute(),
        Command::Run(run) => run.execute(),
        Command::Reverse(reverse) => reverse.execute(),
        Command::Analyze(analyze) => analyze.execute(),
        Command::Objects(objects) => objects.execute(),
        Command::Find(find) => find.execute(),
        Command::Search(search) => search.execute(),
        Command::Merge(merge) => merge.execute(),
        Command::Watch(watch) => watch.execute(),
        Command::Patterns(patterns) => patterns.execute(),
        Command::Completions { shell } => completions(shell),
        Command::ManPages { folder } => {
            clap_mangen::generate_to(Command::command(), folder).map_err(Into::into)
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // An I/O error after a signal is taken for a write that was cut short, so exit as interrupted and report no
        // error.
        Err(failure) if interrupt::is_raised() && failure.kind == Some(ErrorKind::Io) => {
            interrupt::exit()
        }
        Err(failure) => failure.report(),
    }
}

/// The same error without the control characters of the arguments. Once clap has put them among its
/// own colours they cannot be told apart, so it parses the arguments again with those escaped.
fn with_controls_escaped(error: &clap::Error) -> clap::Error {
    let escaped = |argument: OsString| match argument.to_string_lossy() {
        text if text.contains(shell::steers_terminal) => text.escape_debug().to_string().into(),
        _ => argument.clone(),
    };
    let again = Command::try_parse_from(input::masked(std::env::args_os().map(escaped)));
    again
        .err()
        .unwrap_or_else(|| clap::Error::new(error.kind()))
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "lifeplane", &mut script);
    output::print(|out| out.write_all(&script))
}
