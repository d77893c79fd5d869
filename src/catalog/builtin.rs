//! The patterns that have a name: the files of patterns/, the objects of its table of names, and the
//! diagrams of the Lexicon. Where they share a name, they win in that order.

use super::lexicon::{self, Entry};
use super::names::{self, Row};
use crate::error::Error;
use crate::support::hash::HashMap;
use crate::support::text::quoted;

macro_rules! patterns {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

/// Names and RLE, from the simplest kind to the wildest.
const PATTERNS: &[(&str, &str)] = patterns![
    "block",
    "beehive",
    "loaf",
    "boat",
    "tub",
    "eater",
    "blinker",
    "toad",
    "beacon",
    "pulsar",
    "figure-eight",
    "pentadecathlon",
    "queen-bee-shuttle",
    "glider",
    "lwss",
    "mwss",
    "hwss",
    "loafer",
    "copperhead",
    "gosper-glider-gun",
    "simkin-glider-gun",
    "herschel",
    "b-heptomino",
    "pi-heptomino",
    "queen-bee",
    "r-pentomino",
    "diehard",
    "acorn",
    "rabbits",
    "switch-engine",
    "puffer-train",
    "space-rake",
    "infinite-growth",
];

/// Pairs of an object's second name and the name under which a search lists it.
const SECOND_NAMES: [(&str, &str); 11] = [
    ("eater 1", "eater"),
    ("figure-8", "figure-eight"),
    ("colour of a glider", "glider"),
    ("lightweight spaceship", "lwss"),
    ("middleweight spaceship", "mwss"),
    ("heavyweight spaceship", "hwss"),
    ("bi-loaf", "half-bakery"),
    ("ship tie boat", "boat tie ship"),
    ("long long ship", "very long ship"),
    ("long long boat", "very long boat"),
    ("bi-loaf diagram 2", "bi-loaf 2"),
];

pub(crate) enum Builtin {
    /// The RLE of a file in patterns/.
    File(&'static str),
    Object(Row),
    /// A Lexicon diagram's name, and its RLE without a header.
    Diagram(&'static str, &'static str),
}

/// The names of the files.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|&(name, _)| name)
}

fn all_names() -> impl Iterator<Item = &'static str> {
    let objects = names::rows().map(|row| row.name);
    names()
        .chain(objects)
        .chain(lexicon::entries().map(|(name, _)| name))
}

/// A name in the form in which it is compared. That leaves out the marks that a shell would want
/// quoted.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| !" -_'’$".contains(*c))
        .take(64)
        .flat_map(char::to_lowercase)
}

fn is_same(name: &str, other: &str) -> bool {
    plain(name).eq(plain(other))
}

pub(crate) fn get(name: &str) -> Option<Builtin> {
    let file = PATTERNS.iter().find(|(known, _)| is_same(known, name));
    file.map(|&(_, text)| Builtin::File(text))
        .or_else(|| object(name).map(Builtin::Object))
        .or_else(|| diagram(name))
}

/// Finds a diagram of the Lexicon. `NAME diagram 1` finds one whose name a file or an object has taken.
fn diagram(name: &str) -> Option<Builtin> {
    let wanted: String = plain(name).collect();
    let wanted = wanted.strip_suffix("diagram1").unwrap_or(&wanted);
    match lexicon::entries().find(|(known, _)| is_same(known, wanted))? {
        (known, Entry::Cells(rle)) => Some(Builtin::Diagram(known, rle)),
        (_, Entry::Synonym(other)) => get(other),
    }
}

fn object(name: &str) -> Option<Row> {
    names::rows().find(|row| is_same(row.name, name))
}

/// The error for a name that [`get`] does not know, with the nearest that it does.
pub(crate) fn unknown(name: &str) -> Error {
    let wanted: String = plain(name).collect();
    let likeness = |known: &str| {
        let known: String = plain(known).collect();
        let is_part = wanted.len() >= 3 && known.contains(&wanted);
        let least = if is_part { 0.7 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&known, &wanted).max(least)
    };
    let nearest = all_names()
        .map(|known| (likeness(known), known))
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    let suggestion = nearest
        .filter(|&(likeness, _)| likeness >= 0.6)
        .map(|(_, known)| format!("; did you mean `{known}`?"));
    Error::invalid(format!(
        "no built-in pattern is called {}{}",
        quoted(name),
        suggestion.unwrap_or_default()
    ))
}

/// See [`Pattern::search_names`](crate::Pattern::search_names).
pub(crate) fn search(text: &str) -> Vec<&'static str> {
    let (part, phrase): (String, String) = (plain(text).collect(), words(text));
    let code = text.trim().to_lowercase();
    let fits = |name: &str, notes: &str, object: Option<Row>| {
        plain(name).collect::<String>().contains(&part)
            || words(notes).contains(&phrase)
            || object.is_some_and(|row| row.code_starts_with(&code))
    };
    let files = PATTERNS.iter().filter(|(name, rle)| {
        let notes = rle.lines().filter(|line| line.starts_with('#'));
        let notes: String = notes.map(|line| &line["#C".len()..]).collect();
        fits(name, &notes, object(name))
    });
    let objects = names::rows().filter(|&row| fits(row.name, &row.description(), Some(row)));
    let diagrams = lexicon::entries().filter(|(name, _)| fits(name, "Life Lexicon", None));
    // Replace each synonym in the Lexicon with the name of the entry that it points to.
    let diagrams = diagrams.map(|(name, entry)| match entry {
        Entry::Cells(_) => name,
        Entry::Synonym(other) => other,
    });
    let found = (files
        .map(|&(name, _)| name)
        .chain(objects.map(|row| row.name)))
    .chain(diagrams);
    // List each pattern once. Of names that differ only in spelling, the first in `all_names` is used.
    let mut winners: HashMap<String, Option<&str>> = HashMap::default();
    for name in all_names() {
        winners.entry(plain(name).collect()).or_insert(Some(name));
    }
    let take = |name| winners.get_mut(&plain(name).collect::<String>())?.take();
    let first_name = |name| {
        let pair = SECOND_NAMES
            .iter()
            .find(|(second, _)| is_same(second, name));
        pair.map_or(name, |&(_, first)| first)
    };
    found.map(first_name).filter_map(take).collect()
}

/// In lower case, with one space before and after each word.
fn words(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    format!(" {} ", words.join(" ").to_lowercase())
}
