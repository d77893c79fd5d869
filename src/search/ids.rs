//! The ids of soups, alone and in ranges.
//!
//! An id is a seed and a number, written together. So soup 0 of the seed `a1` is soup 10 of `a`,
//! and ranges of different seeds can overlap.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::support::hash::HashSet;
use crate::support::text::{printable, quoted};

/// Ordered by seed, and then by number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SoupId {
    pub(super) seed: Arc<str>,
    pub(super) number: u64,
}

impl fmt::Display for SoupId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.seed, self.number)
    }
}

/// Soups of one seed with numbers in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct IdRange {
    pub(super) seed: Arc<str>,
    pub(super) numbers: Range<u64>,
}

impl IdRange {
    pub(super) fn new(seed: &str, first: u64, count: u64) -> Result<Self> {
        if printable(seed) != seed {
            return Err(Error::invalid(format!(
                "the seed {seed:?} has a control character or an invisible one"
            )));
        }
        let end = first.checked_add(count).ok_or_else(|| {
            Error::invalid(format!(
                "{count} soups from number {first} are too many: the numbers stay below 2^64 - 1"
            ))
        })?;
        Ok(Self {
            seed: seed.into(),
            numbers: first..end,
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }

    pub(super) fn id(&self, number: u64) -> SoupId {
        let seed = self.seed.clone();
        SoupId { seed, number }
    }

    fn start(&self) -> (&str, u64) {
        (&self.seed, self.numbers.start)
    }

    /// The seed without the digits at its end.
    fn stem(&self) -> &str {
        self.seed.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    /// Splits the range by the length of its ids, so that they compare as text. Each item is the
    /// stem, the length, and the first and the last id.
    fn stretches(&self) -> impl Iterator<Item = (&str, usize, String, String)> {
        let Range { start, end } = self.numbers;
        let next_power = |&number: &u64| 10u64.checked_pow(number.max(1).ilog10() + 1);
        let firsts = std::iter::successors(Some(start), next_power);
        firsts.take_while(move |&n| n < end).map(move |first| {
            let last = next_power(&first).unwrap_or(end).min(end) - 1;
            let [first, last] = [first, last].map(|number| self.id(number).to_string());
            (self.stem(), first.len(), first, last)
        })
    }
}

impl fmt::Display for IdRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, seed) = (self.numbers.start, quoted(&self.seed));
        let last = self.numbers.end.saturating_sub(1);
        write!(f, "soups {first} to {last} of the seed {seed}")
    }
}

/// Ranges that share no id: sorted, none empty, and neighbours joined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct IdRanges(Vec<IdRange>);

impl IdRanges {
    pub(super) fn as_slice(&self) -> &[IdRange] {
        &self.0
    }

    pub(super) fn soups(&self) -> u64 {
        self.0.iter().map(IdRange::len).sum()
    }

    /// Adds the `new` ranges. Fails, and changes nothing, if a soup would be there twice.
    pub(super) fn add(&mut self, new: &[IdRange]) -> Result<()> {
        let stems: HashSet<&str> = new.iter().map(IdRange::stem).collect();
        let related = self.0.iter().filter(|old| stems.contains(old.stem()));
        if let Some(id) = shared_id(related.chain(new)) {
            return Err(Error::invalid(format!(
                "the ranges overlap, so the soup {} would be counted twice",
                quoted(&id)
            )));
        }
        (new.iter())
            .try_fold(self.soups(), |sum, range| sum.checked_add(range.len()))
            .ok_or_else(|| Error::invalid("a haul holds fewer than 2^64 soups"))?;

        (self.0).extend(new.iter().filter(|range| range.len() > 0).cloned());
        self.0.sort_by(|a, b| a.start().cmp(&b.start()));
        self.0.dedup_by(|next, range| {
            let goes_on = next.start() == (&range.seed, range.numbers.end);
            if goes_on {
                range.numbers.end = next.numbers.end;
            }
            goes_on
        });
        Ok(())
    }
}

#[cfg(feature = "haul-files")]
impl IdRanges {
    /// The soup among these whose id is `text`.
    pub(super) fn find(&self, text: &str) -> Option<SoupId> {
        let digits = text.bytes().rev().take(20).take_while(u8::is_ascii_digit);
        (1..=digits.count()).find_map(|digits| {
            let (seed, number) = text.split_at(text.len() - digits);
            let number = number.parse().ok()?;
            let id = self.around(seed, number)?.id(number);
            (id.to_string() == text).then_some(id)
        })
    }

    pub(super) fn contains(&self, range: &IdRange) -> bool {
        let around = self.around(&range.seed, range.numbers.start);
        around.is_some_and(|around| range.numbers.end <= around.numbers.end)
    }

    fn around(&self, seed: &str, number: u64) -> Option<&IdRange> {
        let after = (self.0).partition_point(|range| range.start() <= (seed, number));
        let last = self.0[..after].last()?;
        (*last.seed == *seed && last.numbers.contains(&number)).then_some(last)
    }
}

fn shared_id<'a>(ranges: impl Iterator<Item = &'a IdRange>) -> Option<String> {
    let mut stretches: Vec<_> = ranges.flat_map(IdRange::stretches).collect();
    stretches.sort_unstable();
    stretches.windows(2).find_map(|pair| {
        let ((stem, length, _, last), (next_stem, next_length, first, _)) = (&pair[0], &pair[1]);
        ((stem, length) == (next_stem, next_length) && first <= last).then(|| first.clone())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_overlap_exactly_if_their_listed_ids_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut overlaps = 0;
        for _ in 0..3000 {
            let ranges = [(); 2].map(|()| {
                let seed = rng.choice(["", "1", "a", "a0", "a1", "a10", "a1b", "a2"]);
                let first = rng.choice([0, 0, 90, 990]).unwrap() + rng.u64(..20);
                IdRange::new(seed.unwrap(), first, rng.u64(..120)).unwrap()
            });
            let ids = ranges.iter().flat_map(|range| {
                (range.numbers.clone()).map(|number| format!("{}{number}", range.seed))
            });
            let overlap = ids.clone().collect::<HashSet<_>>().len() < ids.count();
            let mut sum = IdRanges::default();
            sum.add(&ranges[..1]).unwrap();
            assert_eq!(sum.add(&ranges[1..]).is_err(), overlap, "{ranges:?}");
            overlaps += usize::from(overlap);
        }
        assert!(overlaps > 100);
    }
}
