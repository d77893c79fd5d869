//! A haul for people, and the options that `search` and `merge` share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifeplane::{Find, Haul, Rule};

use super::shell;
use crate::cli::args::numbers::{counted, grouped};
use crate::cli::failure::Outcome;
use crate::cli::output;

/// The most rows of the table, and of each list after it.
const TABLE_ROWS: usize = 20;
const RARE_ROWS: usize = 15;
const LIST_ROWS: usize = 10;

/// The longest code in the table, and beside a command.
const TABLE_WIDTH: usize = 48;
const RARE_WIDTH: usize = 28;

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
            false => describe(haul, out),
        })
    }
}

fn describe(haul: &Haul, out: &mut impl Write) -> io::Result<()> {
    let (census, objects) = (haul.census(), haul.objects());
    writeln!(
        out,
        "{} of {} under {} left {} of {}.",
        counted(haul.soups(), "soup"),
        haul.symmetry(),
        haul.rule(),
        counted(objects, "object"),
        counted(census.len() as u64, "kind"),
    )?;
    let width = grouped(objects).len().max(7);
    let name = |find: &Find| find.name().unwrap_or("-");
    let table = census.iter().take(TABLE_ROWS);
    let name_width = table
        .clone()
        .map(|find| name(find).len())
        .max()
        .unwrap_or(0);
    for find in table {
        let (count, code) = (grouped(find.count()), find.short_apgcode(TABLE_WIDTH));
        let share = 100.0 * find.count() as f64 / objects as f64;
        writeln!(
            out,
            "{count:>width$}  {share:7.3}%  {:name_width$}  {code}",
            name(find)
        )?;
    }
    rest(out, census.len().saturating_sub(TABLE_ROWS) as u64)?;

    let rare = haul.rare_finds();
    // One column for what it is leaves room for the command.
    let title = |find: &Find| {
        find.name()
            .map_or_else(|| find.short_apgcode(RARE_WIDTH), Into::into)
    };
    let shown = &rare[..rare.len().min(RARE_ROWS)];
    let title_width = shown
        .iter()
        .map(|find| title(find).len())
        .max()
        .unwrap_or(0);
    let rows = shown.iter().filter_map(|find| {
        let row = format!(
            "{:>width$}  {:title_width$}",
            grouped(find.count()),
            title(find)
        );
        Some((row, find.samples().next()?))
    });
    list(out, "Rare finds:", rows, haul)?;
    rest(out, (rare.len() - shown.len()) as u64)?;

    let longest = (haul.longest()).map(|(id, life)| (format!("{:>width$}", grouped(life)), id));
    list(out, "Longest-lived, in generations:", longest, haul)?;

    let title = format!("{} undecided:", counted(haul.undecided_count(), "soup"));
    let undecided = haul.undecided().map(|id| (String::new(), id));
    list(out, &title, undecided.take(LIST_ROWS), haul)?;
    rest(out, haul.undecided_count().saturating_sub(LIST_ROWS as u64))
}

/// Each row is text and an id, which becomes a command that shows its soup.
fn list(
    out: &mut impl Write,
    title: &str,
    rows: impl Iterator<Item = (String, String)>,
    haul: &Haul,
) -> io::Result<()> {
    let rule = match haul.rule() == Rule::default() {
        true => String::new(),
        false => format!(" --rule {}", shell::word(haul.rule().to_string().as_ref())),
    };
    for (index, (text, id)) in rows.enumerate() {
        if index == 0 {
            writeln!(out, "\n{title}")?;
        }
        let soup = shell::word(haul.symmetry().soup_name(&id).as_ref());
        writeln!(out, "{text}  lifeplane analyze {soup}{rule}")?;
    }
    Ok(())
}

fn rest(out: &mut impl Write, count: u64) -> io::Result<()> {
    match count {
        0 => Ok(()),
        _ => writeln!(out, "  and {} more: see --json", grouped(count)),
    }
}
