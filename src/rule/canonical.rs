//! A rule's one canonical spelling, worked out from its table.

use std::fmt;

use base64::Engine as _;

use super::notation::{BASE64, SHAPES};
use super::table::{CENTRE, FULL, Neighbourhood, Table, neighbours};
use super::{Rule, letters};

/// Spells the birth or the survival half of the rule, as `centre` is dead or alive. `None` if counts and letters over
/// the neighbourhood `shape` cannot express it.
fn spell(table: &Table, centre: Neighbourhood, shape: Neighbourhood) -> Option<String> {
    let mut text = String::new();
    for count in 0..=neighbours(shape) {
        let blocks = (0..=FULL)
            .filter(|block| block & CENTRE == centre && neighbours(block & shape) == count);
        let (living, dying): (Vec<Neighbourhood>, Vec<Neighbourhood>) =
            blocks.partition(|&b| table.lives(b));
        let letters = |blocks: &[Neighbourhood]| -> String {
            letters::of_count(count, shape)
                .into_iter()
                .filter(|&l| {
                    blocks
                        .iter()
                        .any(|&b| letters::of_block(b, shape) == Some(l))
                })
                .collect()
        };
        if dying.is_empty() {
            text += &count.to_string();
        } else if !living.is_empty() {
            let (plain, negated) = (letters(&living), letters(&dying));
            if plain.is_empty() || plain.chars().any(|letter| negated.contains(letter)) {
                return None;
            }
            // Use the negated form where it is shorter. Two hexagonal letters are always written as the third one
            // negated, so their order never matters.
            let letters = if negated.len() + usize::from(shape == FULL) < plain.len() {
                format!("-{negated}")
            } else {
                plain
            };
            text += &format!("{count}{letters}");
        }
    }
    Some(text)
}

impl Rule {
    /// The births and survivals with their suffix, and the cells of the block that they count.
    fn spelling(&self) -> Option<(String, Neighbourhood)> {
        // Prefer plain counts, which are shortest. Try Hensel's letters last, since they could spell every V rule too.
        let order = if self.table.counts().is_some() {
            [0, 1, 2]
        } else {
            [1, 2, 0]
        };
        order
            .map(|i| SHAPES[i])
            .into_iter()
            .find_map(|(suffix, shape, _)| {
                let (birth, survival) = (
                    spell(&self.table, 0, shape)?,
                    spell(&self.table, CENTRE, shape)?,
                );
                Some((format!("B{birth}/S{survival}{suffix}"), shape))
            })
    }

    /// The cells of the block that are a cell and its neighbours.
    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.spelling().map_or(FULL, |(_, shape)| shape)
    }

    /// The spelling for pattern files. Golly does not read hexagonal letters, so such a rule is written as MAP.
    pub(crate) fn for_files(&self) -> String {
        let has_letters = |text: &str| text.contains(['o', 'm', 'p']);
        self.spelt_as(
            self.spelling()
                .filter(|(text, shape)| *shape == FULL || !has_letters(text)),
        )
    }

    /// The spelling for a pattern file that has the states of LifeHistory.
    pub(crate) fn for_history_files(&self) -> String {
        let plain = self.for_files();
        let (body, grid) = plain.split_at(plain.find(':').unwrap_or(plain.len()));
        let body = if body == "B3/S23" { "Life" } else { body };
        format!("{body}History{grid}")
    }

    /// The rule's full text: `spelling`, or the MAP form if there is none, followed by any grid.
    fn spelt_as(&self, spelling: Option<(String, Neighbourhood)>) -> String {
        // Always write MAP over all nine cells, since programs disagree on the order of cells in its hexagonal form.
        let map = || {
            let byte = |i: Neighbourhood| {
                (0..8).fold(0, |byte, bit| {
                    byte << 1 | u8::from(self.table.lives(8 * i + bit))
                })
            };
            format!(
                "MAP{}",
                BASE64.encode((0..64).map(byte).collect::<Vec<u8>>())
            )
        };
        let grid = self.grid.map(|grid| format!(":{grid}")).unwrap_or_default();
        spelling.map_or_else(map, |(text, _)| text) + &grid
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelt_as(self.spelling()))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
