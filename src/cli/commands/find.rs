//! `lifeplane find`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifeplane::{Film, Match, Pattern, Recorder, Universe};

use crate::cli::args::input::{PATTERN_HELP, RULE_HELP, Reading, SceneArgs};
use crate::cli::args::numbers::grouped;
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::output::{self, Destination, To};
use crate::cli::print::hints;
use crate::cli::print::progress::RunProgress;

const EXAMPLES: &str = "\
Examples:
  lifeplane find block gosper-glider-gun
  lifeplane find glider synthesis.rle --json
  lifeplane find eater conduit.rle --replace other-eater.rle -o new.rle
  lifeplane find glider ash.rle --replace 'b!' --to rle";

/// List where a pattern occurs in another, in any orientation and phase, or replace it there
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Find {
    #[arg(help = format!("What to find, with only dead cells touching it. {PATTERN_HELP}"))]
    needle: PathBuf,
    #[command(flatten)]
    parts: SceneArgs,
    /// Write a line of JSON for each match
    #[arg(long, conflicts_with = "replace")]
    json: bool,
    /// Write the pattern with this in the place of each match. It is drawn in NEEDLE's coordinates
    #[arg(long, value_name = "WITH")]
    replace: Option<PathBuf>,
    /// Keep the marks of LifeHistory even under a two-state --rule
    #[arg(long)]
    history: bool,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl Find {
    pub fn execute(self) -> Outcome {
        if self.replace.is_none() && self.destination.is_given() {
            return Err(Failure::usage(
                "--to and -o are for the pattern that --replace makes",
            ));
        }
        let (to, mut out) = (self.destination.to(To::Rle)?, self.destination.open()?);
        let needle = self.read(&self.needle)?;
        let with = self.replace.as_deref().map(|with| self.read(with));
        let (with, rule) = (with.transpose()?, self.rule.as_deref());
        let document = self.parts.read_with(rule, self.reading(), |_| Ok(()))?;

        let mut bar = RunProgress::without_end();
        let matches = document.pattern().find(&needle, |now| bar.poll(now))?;
        let Some(with) = with else {
            bar.clear();
            return output::print(|out| self.list(&matches, out));
        };
        let result = (document.pattern()).replaced(&matches, &with, |now| bar.poll(now))?;
        bar.clear();
        let universe = Universe::new(&result)?;
        let mut recorder = Recorder::new(&mut out, to.form(), Film::with_stride(0, None)?);
        recorder.write(&universe)?;
        recorder.finish()?;
        hints::on_state(to, &universe, None);
        hints::on_marks(to, &result);
        note(format!("replaced {}", count(&matches)));
        out.finish()
    }

    fn reading(&self) -> Reading<'_> {
        Reading {
            history: self.history,
            output: self.destination.path(),
            ..Reading::default()
        }
    }

    /// One argument, which may have a placement.
    fn read(&self, argument: &Path) -> Outcome<Pattern> {
        let (arguments, rule) = (vec![argument.to_owned()], self.rule.as_deref());
        let read = SceneArgs { arguments }.read_with(rule, self.reading(), |_| Ok(()));
        Ok(read?.pattern().clone())
    }

    fn list(&self, matches: &[Match], out: &mut impl Write) -> io::Result<()> {
        for found in matches {
            match self.json {
                true => writeln!(out, "{}", serde_json::to_string(found)?)?,
                false => writeln!(out, "{}", found.placement())?,
            }
        }
        match self.json {
            true => Ok(()),
            false => writeln!(out, "{}.", count(matches)),
        }
    }
}

fn count(matches: &[Match]) -> String {
    match matches.len() as u64 {
        1 => "1 match".into(),
        count => format!("{} matches", grouped(count)),
    }
}
