//! A haul as JSON. Reading rejects any haul that no search could have written.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::haul::Haul;
use super::ids::{IdRange, IdRanges, SoupId};
use super::plan::check_rule;
use super::tally::{LONGEST, Longest, Sightings, SoupTally, UNDECIDED};
use crate::error::{Error, ErrorKind, Result};
use crate::support::text::quoted;

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(expecting = "an object with a version")]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    version: u64,
    rule: String,
    symmetry: String,
    ranges: Vec<RangeFields>,
    soups: u64,
    census: Vec<FindFields>,
    longest: Vec<LifeFields>,
    undecided: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_undecided: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a range")]
struct RangeFields {
    seed: String,
    first: u64,
    count: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry of the census")]
struct FindFields {
    apgcode: String,
    /// The name follows from the apgcode, and a later release may know more names. So it is not
    /// checked.
    name: Option<String>,
    count: u64,
    samples: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an id and a lifespan")]
struct LifeFields {
    id: String,
    lifespan: u64,
}

/// Prints as one line of JSON.
impl fmt::Display for Haul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.ranges().map(|(seed, numbers)| RangeFields {
            seed: seed.into(),
            first: numbers.start,
            count: numbers.end - numbers.start,
        });
        let census = self.census().into_iter().map(|find| FindFields {
            apgcode: find.apgcode().into(),
            name: find.name().map(String::from),
            count: find.count(),
            samples: find.samples().collect(),
        });
        let longest = (self.longest()).map(|(id, lifespan)| LifeFields { id, lifespan });
        let unlisted = self.undecided_count().saturating_sub(UNDECIDED as u64);
        let fields = Fields {
            version: VERSION,
            rule: self.rule.to_string(),
            symmetry: self.symmetry.to_string(),
            ranges: ranges.collect(),
            soups: self.soups(),
            census: census.collect(),
            longest: longest.collect(),
            undecided: self.undecided().collect(),
            more_undecided: (unlisted > 0).then_some(unlisted),
        };
        f.write_str(&serde_json::to_string(&fields).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for Haul {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Versioned { version } =
            parse(text).map_err(|error| error.about("this is no haul, or a damaged one"))?;
        if version != VERSION {
            let message =
                format!("the haul has version {version}, and this lifeplane reads {VERSION}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        (parse(text).and_then(Fields::into_haul))
            .map_err(|error| error.about("the haul is damaged"))
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text)
        .map_err(|error| Error::invalid(error.to_string()).at(error.line(), error.column().max(1)))
}

fn ensure(is_so: bool, message: impl fmt::Display) -> Result<()> {
    (is_so.then_some(())).ok_or_else(|| Error::invalid(message.to_string()))
}

/// Reads each item of the list `field`, and says which is at fault.
fn each<T, U>(field: &str, list: &[T], mut read: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    let placed =
        |(index, item)| read(item).map_err(|error| error.about(format!("{field}[{index}]")));
    list.iter().enumerate().map(placed).collect()
}

impl Fields {
    fn into_haul(self) -> Result<Haul> {
        let rule = (self.rule.parse()).and_then(|rule| check_rule(rule).map(|()| rule));
        let mut haul = Haul {
            rule: rule.map_err(|error| error.about("rule"))?,
            symmetry: (self.symmetry.parse()).map_err(|error: Error| error.about("symmetry"))?,
            ranges: self.ranges()?,
            ..Haul::default()
        };
        haul.tally.undecided = self.undecided(&haul.ranges)?;
        haul.longest = self.longest(&haul)?;
        haul.tally = self.tally(&haul)?;
        Ok(haul)
    }

    fn ranges(&self) -> Result<IdRanges> {
        let listed = each("ranges", &self.ranges, |range| {
            IdRange::new(&range.seed, range.first, range.count)
        })?;
        let mut ranges = IdRanges::default();
        ranges.add(&listed)?;
        let (said, held) = (self.soups, ranges.soups());
        ensure(
            said == held,
            format_args!("soups: it says {said}, but the ranges hold {held}"),
        )?;
        Ok(ranges)
    }

    fn undecided(&self, ranges: &IdRanges) -> Result<Sightings<UNDECIDED>> {
        let ids = each("undecided", &self.undecided, |id| soup(id, ranges))?;
        let more = self.more_undecided.unwrap_or(0);
        ensure(
            more == 0
                || (ids.len() == UNDECIDED && more <= self.soups.saturating_sub(UNDECIDED as u64)),
            "more_undecided: it does not fit the list and the number of soups",
        )?;
        sightings(ids.len() as u64 + more, ids).map_err(|error| error.about("undecided"))
    }

    fn longest(&self, haul: &Haul) -> Result<Longest> {
        ensure(
            self.longest.len() <= LONGEST,
            format_args!("longest: there are more than {LONGEST}"),
        )?;
        let mut longest = Longest::default();
        each("longest", &self.longest, |life| {
            let life = (Reverse(life.lifespan), decided_soup(&life.id, haul)?);
            let follows = (longest.0.iter()).all(|before| *before < life && before.1 != life.1);
            longest.0.push(life);
            ensure(follows, "it is out of order, or there twice")
        })?;
        Ok(longest)
    }

    fn tally(&self, haul: &Haul) -> Result<SoupTally> {
        let (mut tally, mut objects) = (haul.tally.clone(), 0u64);
        each("census", &self.census, |find| {
            let code = &find.apgcode;
            ensure(
                is_code(code),
                format_args!("{} is no apgcode", quoted(code)),
            )?;
            objects = (objects.checked_add(find.count))
                .ok_or_else(|| Error::invalid("a haul holds fewer than 2^64 objects"))?;
            let samples = each("samples", &find.samples, |id| decided_soup(id, haul))?;
            ensure(!samples.is_empty(), "it has no sample")?;
            let earlier = (tally.census).insert(code.clone(), sightings(find.count, samples)?);
            ensure(
                earlier.is_none(),
                format_args!("{} is there twice", quoted(code)),
            )
        })?;
        let is_sorted = self.census.is_sorted_by_key(|find| Reverse(find.count));
        ensure(is_sorted, "census: the counts are out of order")?;
        Ok(tally)
    }
}

fn is_code(text: &str) -> bool {
    let prefixes = ["xs", "xp", "xq", "yl", "ov_"];
    prefixes.iter().any(|prefix| text.starts_with(prefix))
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn soup(id: &str, ranges: &IdRanges) -> Result<SoupId> {
    let missing = || Error::invalid(format!("the soup {} is in no range", quoted(id)));
    ranges.find(id).ok_or_else(missing)
}

fn decided_soup(text: &str, haul: &Haul) -> Result<SoupId> {
    let id = soup(text, &haul.ranges)?;
    let is_decided = haul.tally.undecided.ids.binary_search(&id).is_err();
    ensure(
        is_decided,
        format_args!("the soup {} is undecided", quoted(text)),
    )?;
    Ok(id)
}

fn sightings<const MOST: usize>(count: u64, ids: Vec<SoupId>) -> Result<Sightings<MOST>> {
    ensure(
        ids.len() <= MOST,
        format_args!("it lists more than {MOST} soups"),
    )?;
    ensure(
        ids.len() as u64 <= count,
        "it lists more soups than its count",
    )?;
    ensure(
        ids.is_sorted_by(|a, b| a < b),
        "its soups are out of order, or there twice",
    )?;
    Ok(Sightings { count, ids })
}
