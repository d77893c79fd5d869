//! The table of patterns/lexicon.tsv: the diagrams of the Life Lexicon, and its other names for them.

const TABLE: &str = include_str!("../../patterns/lexicon.tsv");

pub(crate) const CREDIT: &str = "A diagram of the Life Lexicon, by Stephen A. Silver, Dave Greene and David Bell \
     (CC BY-SA 3.0, https://creativecommons.org/licenses/by-sa/3.0/).";

pub(super) enum Entry {
    /// RLE without a header.
    Cells(&'static str),
    /// The name of an entry that has cells.
    Synonym(&'static str),
}

pub(super) fn entries() -> impl Iterator<Item = (&'static str, Entry)> {
    let lines = TABLE.lines().filter(|line| !line.starts_with('#'));
    let rows = lines.filter_map(|line| line.split_once('\t'));
    rows.map(|(name, text)| match text.strip_prefix('=') {
        Some(other) => (name, Entry::Synonym(other)),
        None => (name, Entry::Cells(text)),
    })
}
