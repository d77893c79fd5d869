//! A haul in words, for people.

use std::fmt::{self, Write};

use super::haul::{Find, Haul};
use crate::support::text::{counted, grouped};

/// The most rows of the table, and of each list after it.
const TABLE_ROWS: usize = 20;
const RARE_ROWS: usize = 15;
const LIST_ROWS: usize = 10;

/// The most characters of an apgcode that are shown in the table, and in the list of rare finds.
const TABLE_WIDTH: usize = 48;
const RARE_WIDTH: usize = 28;

type Soup<'a> = &'a dyn Fn(&str) -> String;

impl Haul {
    /// The commonest objects, the rare finds, and the soups that live longest or are undecided, as `lifeplane search`
    /// prints them. `soup` is given the id of a soup, and returns what to print for it.
    pub fn describe(&self, soup: impl Fn(&str) -> String) -> String {
        let mut text = String::new();
        let _ = describe(self, &soup, &mut text);
        text
    }
}

fn describe(haul: &Haul, soup: Soup, out: &mut String) -> fmt::Result {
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
    // A rare find shows its name or its code, not both, to leave room for the soup.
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
    list(out, "Rare finds:", rows, soup)?;
    rest(out, (rare.len() - shown.len()) as u64)?;

    let longest = (haul.longest()).map(|(id, life)| (format!("{:>width$}", grouped(life)), id));
    list(out, "Longest-lived, in generations:", longest, soup)?;

    let title = format!("{} undecided:", counted(haul.undecided_count(), "soup"));
    let undecided = haul.undecided().map(|id| (String::new(), id));
    list(out, &title, undecided.take(LIST_ROWS), soup)?;
    rest(out, haul.undecided_count().saturating_sub(LIST_ROWS as u64))
}

/// Each row is text and an id, which `soup` puts into words.
fn list(
    out: &mut String,
    title: &str,
    rows: impl Iterator<Item = (String, String)>,
    soup: Soup,
) -> fmt::Result {
    for (index, (text, id)) in rows.enumerate() {
        if index == 0 {
            writeln!(out, "\n{title}")?;
        }
        writeln!(out, "{text}  {}", soup(&id))?;
    }
    Ok(())
}

fn rest(out: &mut String, count: u64) -> fmt::Result {
    match count {
        0 => Ok(()),
        _ => writeln!(out, "  and {} more", grouped(count)),
    }
}
