//! The table of patterns/names.tsv: the common names of still lifes, oscillators and spaceships.

use crate::support::hash::HashMap;
use crate::support::lazy::Lazy;

const TABLE: &str = include_str!("../../patterns/names.tsv");

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) apgcode: &'static str,
    pub(crate) name: &'static str,
}

impl Row {
    /// What the apgcode's prefix says, as a sentence.
    pub(crate) fn description(self) -> String {
        let prefix = self.apgcode.split('_').next().unwrap_or_default();
        match prefix.split_at(2) {
            ("xs", population) => format!("A still life of {population} cells."),
            ("xp", period) => format!("An oscillator with period {period}."),
            (_, period) => format!("A spaceship with period {period}."),
        }
    }

    /// Whether `text` is the apgcode's prefix, such as `xp3`, or a longer start of it.
    pub(crate) fn code_starts_with(self, text: &str) -> bool {
        self.apgcode
            .strip_prefix(text)
            .is_some_and(|rest| text.contains('_') || rest.starts_with('_'))
    }
}

pub(crate) fn rows() -> impl Iterator<Item = Row> {
    let lines = TABLE.lines().filter(|line| !line.starts_with('#'));
    lines
        .filter_map(|line| line.split_once('\t'))
        .map(|(apgcode, name)| Row { apgcode, name })
}

pub(crate) fn name_of(apgcode: &str) -> Option<&'static str> {
    static NAMES: Lazy<HashMap<&str, &str>> =
        Lazy::new(|| rows().map(|row| (row.apgcode, row.name)).collect());
    NAMES.get(apgcode).copied()
}
