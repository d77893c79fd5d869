//! The patterns that have a name: the files of patterns/, and the objects of its table of names.

use super::names::{self, Row};
use crate::error::Error;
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
    "r-pentomino",
    "diehard",
    "acorn",
    "rabbits",
    "switch-engine",
    "puffer-train",
    "space-rake",
    "infinite-growth",
];

pub(crate) enum Builtin {
    /// Its RLE.
    File(&'static str),
    Object(Row),
}

/// The names of the files.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|&(name, _)| name)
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

/// A file wins over the object of the same name.
pub(crate) fn get(name: &str) -> Option<Builtin> {
    let file = PATTERNS.iter().find(|(known, _)| is_same(known, name));
    file.map(|&(_, text)| Builtin::File(text))
        .or_else(|| object(name).map(Builtin::Object))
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
    let nearest = names()
        .chain(names::rows().map(|row| row.name))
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
    let objects = names::rows()
        .filter(|row| !names().any(|file| is_same(file, row.name)))
        .filter(|&row| fits(row.name, &row.description(), Some(row)));
    files
        .map(|&(name, _)| name)
        .chain(objects.map(|row| row.name))
        .collect()
}

/// In lower case, with one space before and after each word.
fn words(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    format!(" {} ", words.join(" ").to_lowercase())
}
