//! The result of a search, as a value.

use std::cmp::Reverse;
use std::ops::Range;

use super::ids::IdRanges;
use super::tally::{Longest, SAMPLES, Sightings, SoupTally};
use crate::analysis::common_name;
use crate::catalog::Symmetry;
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::support::hash::HashMap;
use crate::support::text::shortened;

/// A find is rare if it occurs at most once in this many soups.
const RARITY: u64 = 1000;

/// The objects that some soups leave. A haul depends only on the rule, the symmetry and the soups, and not on how the
/// work was divided. The default haul has no soups, and takes the rule and symmetry of the first soups that are added.
///
/// With the feature `haul-files` it prints as JSON, parses from that, and can be saved.
///
/// ```
/// use lifeplane::Search;
///
/// let search = Search::new("k_abc").with_count(10);
/// let mut haul = search.run()?;
/// haul.add(&search.clone().with_first(10).run()?)?;
/// assert_eq!(haul, search.with_count(20).run()?);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Haul {
    pub(super) rule: Rule,
    pub(super) symmetry: Symmetry,
    pub(super) ranges: IdRanges,
    pub(super) tally: SoupTally,
    pub(super) longest: Longest,
}

/// One kind of object in a [`Haul`].
#[derive(Clone, Copy, Debug)]
pub struct Find<'a> {
    apgcode: &'a str,
    seen: &'a Sightings<SAMPLES>,
}

impl Haul {
    /// The rule that the soups ran under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The seeds and numbers of the soups: sorted, with neighbours joined.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        (self.ranges.as_slice().iter()).map(|range| (&*range.seed, range.numbers.clone()))
    }

    /// How many soups there are.
    pub fn soups(&self) -> u64 {
        self.ranges.soups()
    }

    /// How many objects they leave.
    pub fn objects(&self) -> u64 {
        self.tally.objects()
    }

    /// The kinds of object, commonest first. Ties are ordered by apgcode.
    pub fn census(&self) -> Vec<Find<'_>> {
        let finds = self.tally.census.iter();
        let mut finds: Vec<_> = finds
            .map(|(apgcode, seen)| Find { apgcode, seen })
            .collect();
        finds.sort_unstable_by_key(|find| (Reverse(find.count()), find.apgcode));
        finds
    }

    /// The kinds that occur once, or at most once in 1,000 soups, the most remarkable first. The rarest kind of each
    /// family, such as `xp14` or `xq4`, comes first, then the second rarest of each, and so on. All still lifes are one
    /// family, in which the larger of two equally rare kinds comes first.
    pub fn rare_finds(&self) -> Vec<Find<'_>> {
        let (mut finds, most) = (self.census(), (self.soups() / RARITY).max(1));
        finds.retain(|find| find.count() <= most);
        finds.sort_by_key(|find| (find.count(), Reverse(find.family().1)));
        let mut earlier: HashMap<&str, usize> = HashMap::default();
        let mut ranked: Vec<(usize, Find)> = Vec::new();
        for find in finds {
            let rank = earlier.entry(find.family().0).or_default();
            ranked.push((*rank, find));
            *rank += 1;
        }
        ranked.sort_by_key(|(rank, find)| (*rank, find.family().0 == "xs"));
        ranked.into_iter().map(|(_, find)| find).collect()
    }

    /// The ids and exact lifespans of the ten soups that take longest to settle. Ties go to the earlier soup.
    pub fn longest(&self) -> impl Iterator<Item = (String, u64)> {
        (self.longest.0.iter()).map(|(Reverse(lifespan), id)| (id.to_string(), *lifespan))
    }

    /// The ids of the first 1,000 soups that explode or outlast their budget. They add nothing to
    /// the census.
    pub fn undecided(&self) -> impl Iterator<Item = String> {
        self.tally.undecided.ids.iter().map(ToString::to_string)
    }

    /// How many soups are undecided, listed or not.
    pub fn undecided_count(&self) -> u64 {
        self.tally.undecided.count
    }

    /// Adds the soups of `other`.
    ///
    /// # Errors
    ///
    /// If `other` has another rule or symmetry or a soup that is here already, or the soups or
    /// objects would number 2^64. Nothing is changed then.
    pub fn add(&mut self, other: &Self) -> Result<()> {
        if self.soups() == 0 {
            self.clone_from(other);
            return Ok(());
        } else if other.soups() == 0 {
            return Ok(());
        }
        self.check_is_like(other.rule, other.symmetry)?;
        if self.objects().checked_add(other.objects()).is_none() {
            return Err(Error::invalid("a haul holds fewer than 2^64 objects"));
        }
        self.ranges.add(other.ranges.as_slice())?;
        self.tally.add(&other.tally);
        self.longest.add(&other.longest.0);
        Ok(())
    }

    pub(super) fn check_is_like(&self, rule: Rule, symmetry: Symmetry) -> Result<()> {
        let difference = if self.rule != rule {
            format!("the rules differ: {} and {rule}", self.rule)
        } else if self.symmetry != symmetry {
            format!("the symmetries differ: {} and {symmetry}", self.symmetry)
        } else {
            return Ok(());
        };
        Err(Error::invalid(difference))
    }
}

impl<'a> Find<'a> {
    /// Its code, as [`Object::apgcode`](crate::Object::apgcode) gives it.
    pub fn apgcode(&self) -> &'a str {
        self.apgcode
    }

    /// The apgcode for a table: if it has more than `most` characters, it loses its middle.
    pub(crate) fn short_apgcode(&self, most: usize) -> String {
        shortened(self.apgcode(), most)
    }

    /// Its common name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        common_name(self.apgcode)
    }

    /// How many objects of this kind the soups leave.
    pub fn count(&self) -> u64 {
        self.seen.count
    }

    /// The ids of the first five soups that leave it. There is at least one.
    pub fn samples(&self) -> impl Iterator<Item = String> + use<'a> {
        self.seen.ids.iter().map(ToString::to_string)
    }

    /// Its family, and the number in its code: a population or a period.
    fn family(&self) -> (&'a str, u64) {
        let prefix = self.apgcode.split('_').next().unwrap_or_default();
        let number = prefix.trim_start_matches(char::is_alphabetic).parse();
        let is_still = prefix.starts_with("xs");
        (if is_still { "xs" } else { prefix }, number.unwrap_or(0))
    }
}
