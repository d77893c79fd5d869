//! `lifeplane objects`.

use std::io::{self, Write};

use lifeplane::{Analyzer, Part};

use crate::cli::args::input::{RULE_HELP, SceneArgs};
use crate::cli::args::numbers::{counted, grouped};
use crate::cli::failure::Outcome;
use crate::cli::output;
use crate::cli::print::progress::RunProgress;

const EXAMPLES: &str = "\
Examples:
  lifeplane objects collection.rle
  lifeplane objects glider eater@20,20 --json
  lifeplane run r-pentomino -g 1103 --to rle | lifeplane objects -";

/// List the still lifes, oscillators and spaceships that a pattern holds, each with its placement
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Objects {
    #[command(flatten)]
    parts: SceneArgs,
    /// Write a line of JSON for each object. Cells that are left over have no apgcode
    #[arg(long)]
    json: bool,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
}

impl Objects {
    pub fn execute(self) -> Outcome {
        let document = self.parts.read(self.rule.as_deref())?;
        let found = {
            let mut bar = RunProgress::without_end();
            Analyzer::new().objects_with(document.pattern(), |progress| bar.poll(progress))?
        };
        output::print(|out| match self.json {
            true => write_lines(&found, out),
            false => write_table(&found, out),
        })
    }
}

fn write_lines(found: &[Part], out: &mut impl Write) -> io::Result<()> {
    for part in found {
        writeln!(out, "{}", serde_json::to_string(part)?)?;
    }
    Ok(())
}

fn write_table(found: &[Part], out: &mut impl Write) -> io::Result<()> {
    let place = |part: &Part| part.bounds().top_left().to_string();
    let width = found
        .iter()
        .map(|part| place(part).len())
        .max()
        .unwrap_or(0);
    for part in found {
        writeln!(out, "{:>width$}  {part}", place(part))?;
    }
    let totals = Part::totals(found);
    if found.len() > 1 && !totals.is_empty() {
        writeln!(out, "In all:")?;
        for (object, count) in &totals {
            let kind = object.name().unwrap_or(object.apgcode());
            writeln!(out, "{:>7}  {kind}", grouped(*count))?;
        }
    }
    let rest = found.iter().filter(|part| part.object().is_none());
    let left_over: u64 = rest.map(Part::population).sum();
    let objects = counted(totals.iter().map(|(_, count)| count).sum::<u64>(), "object");
    match left_over {
        0 => writeln!(out, "{objects}."),
        _ => writeln!(
            out,
            "{objects}, and {} left over.",
            counted(left_over, "cell")
        ),
    }
}
