//! What soups left, and which lived longest. Both come out the same in whatever order they are
//! added up.

use std::cmp::Reverse;

use super::ids::SoupId;
use crate::support::hash::HashMap;

/// How many ids are kept: for each kind of object, of undecided soups, and of long-lived ones.
pub(super) const SAMPLES: usize = 5;
pub(super) const UNDECIDED: usize = 1000;
pub(super) const LONGEST: usize = 10;

/// How often something was seen, and the first `MOST` soups that it was seen in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sightings<const MOST: usize> {
    pub(super) count: u64,
    pub(super) ids: Vec<SoupId>,
}

impl<const MOST: usize> Sightings<MOST> {
    /// Counts a sighting in the soup `id`. Soups must be noted in the order of their numbers.
    pub(super) fn note(&mut self, id: &SoupId) {
        self.count += 1;
        if self.ids.len() < MOST && self.ids.last().is_none_or(|last| last.number < id.number) {
            self.ids.push(id.clone());
        }
    }

    fn add(&mut self, other: &Self) {
        self.count += other.count;
        if self.ids.len() < MOST || other.ids.first() < self.ids.last() {
            self.ids.extend_from_slice(&other.ids);
            self.ids.sort();
            self.ids.truncate(MOST);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct SoupTally {
    /// By apgcode.
    pub(super) census: HashMap<String, Sightings<SAMPLES>>,
    pub(super) undecided: Sightings<UNDECIDED>,
}

impl SoupTally {
    pub(super) fn of(&mut self, apgcode: &str) -> &mut Sightings<SAMPLES> {
        self.census.entry_ref(apgcode).or_default()
    }

    pub(super) fn objects(&self) -> u64 {
        self.census.values().map(|seen| seen.count).sum()
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (apgcode, seen) in &other.census {
            self.of(apgcode).add(seen);
        }
        self.undecided.add(&other.undecided);
    }
}

/// A soup's lifespan and id. The longer life sorts first, and ties go to the earlier id.
pub(super) type Longevity = (Reverse<u64>, SoupId);

/// The [`LONGEST`] lives, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Longest(pub(super) Vec<Longevity>);

impl Longest {
    /// The last entry of a full list, which a new life must beat to get in.
    pub(super) fn to_beat(&self) -> Option<&Longevity> {
        self.0.get(LONGEST - 1)
    }

    pub(super) fn add(&mut self, lives: &[Longevity]) {
        self.0.extend_from_slice(lives);
        self.0.sort();
        self.0.truncate(LONGEST);
    }
}
