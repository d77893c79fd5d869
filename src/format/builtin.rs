//! The files of patterns/, built into the library.

use crate::error::{Error, Result};
use crate::text::quoted;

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

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|&(name, _)| name)
}

pub(super) fn find(name: &str) -> Result<&'static str> {
    let plain = |name: &str| -> String {
        name.chars()
            .filter(|c| !" -_".contains(*c))
            .take(64)
            .flat_map(char::to_lowercase)
            .collect()
    };
    let wanted = plain(name);
    if let Some((_, text)) = PATTERNS.iter().find(|(known, _)| plain(known) == wanted) {
        return Ok(text);
    }
    let likeness = |known: &str| {
        let is_part = wanted.len() >= 3 && plain(known).contains(&wanted);
        strsim::normalized_damerau_levenshtein(&plain(known), &wanted).max(if is_part {
            0.7
        } else {
            0.0
        })
    };
    let nearest = names()
        .map(|known| (likeness(known), known))
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    let suggestion = nearest
        .filter(|&(likeness, _)| likeness >= 0.6)
        .map(|(_, known)| format!("; did you mean `{known}`?"));
    Err(Error::invalid(format!(
        "no built-in pattern is called {}{}",
        quoted(name),
        suggestion.unwrap_or_default()
    )))
}
