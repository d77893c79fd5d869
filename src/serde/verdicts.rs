//! `Serialize` for the results of an analysis, in the form that `--json` prints.
//!
//! There is no `Deserialize`: a verdict cannot be checked without its pattern.

use serde::{Serialize, Serializer};

use crate::{Analysis, Escape, Growth, Kind, Match, Object, Part, Rule, Traits, Trend};

/// Fields that do not apply are left out.
#[derive(Serialize)]
struct Verdict<'a> {
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trend: Option<Trend>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<Growth>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream_period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", rename = "mod")]
    mod_period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strict_volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_rule: Option<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rule: Option<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Vec<Kinds<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leaves: Option<Vec<Kinds<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Vec<Movers<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fronts: Option<Vec<Movers<'a>>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    escapes: &'a [Escape],
}

/// A kind of object, and its count.
#[derive(Serialize)]
struct Kinds<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    count: u64,
}

/// A kind of object with one direction of travel, and its count.
#[derive(Serialize)]
struct Movers<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    count: u64,
    direction: Option<&'a str>,
    displacement: (i64, i64),
    period: u64,
    speed: Option<String>,
}

fn kinds(counts: &[(Object, u64)]) -> Vec<Kinds<'_>> {
    let entries = counts.iter().map(|(object, count)| Kinds {
        apgcode: object.apgcode(),
        name: object.name(),
        count: *count,
    });
    entries.collect()
}

fn movers(counts: &[(Object, u64)]) -> Vec<Movers<'_>> {
    let entries = counts.iter().map(|(object, count)| Movers {
        apgcode: object.apgcode(),
        name: object.name(),
        count: *count,
        direction: object.direction(),
        displacement: object.displacement(),
        period: object.period(),
        speed: object.speed(),
    });
    entries.collect()
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, traits, grows) = (self.kind(), self.traits(), !self.fronts().is_empty());
        let has_census = kind == Kind::Dies || !self.census().is_empty();
        let (min_rule, max_rule) = traits.and_then(Traits::rule_range).unzip();
        let verdict = Verdict {
            kind,
            lifespan: self.lifespan(),
            generation: (kind == Kind::Undecided).then(|| self.generation()),
            population: (!grows).then(|| self.population()),
            trend: self.trend(),
            growth: self.growth(),
            period: self.period(),
            stream_period: self.stream_period(),
            displacement: self.displacement(),
            speed: self.speed(),
            apgcode: self.object().map(Object::apgcode),
            name: self.name(),
            min_population: traits.map(Traits::min_population),
            max_population: traits.map(Traits::max_population),
            heat: traits.map(Traits::heat),
            mod_period: traits.and_then(Traits::mod_period),
            volatility: traits.and_then(Traits::volatility),
            strict_volatility: traits.and_then(Traits::strict_volatility),
            min_rule,
            max_rule,
            census: has_census.then(|| kinds(self.census())),
            leaves: matches!(kind, Kind::Puffer | Kind::Rake).then(|| kinds(self.leaves())),
            emits: grows.then(|| movers(self.emissions())),
            fronts: grows.then(|| movers(self.fronts())),
            escapes: self.escapes(),
        };
        verdict.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Described<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    period: u64,
    displacement: (i64, i64),
    speed: Option<String>,
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let described = Described {
            apgcode: self.apgcode(),
            name: self.name(),
            period: self.period(),
            displacement: self.displacement(),
            speed: self.speed(),
        };
        described.serialize(serializer)
    }
}

/// The form of a `Part`. Cells that are left over have no apgcode.
#[derive(Serialize)]
struct Standing<'a> {
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    x: i64,
    y: i64,
    width: u64,
    height: u64,
    population: u64,
    placement: Option<String>,
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (object, bounds) = (self.object(), self.bounds());
        let standing = Standing {
            apgcode: object.map(Object::apgcode),
            name: object.and_then(Object::name),
            period: object.map(Object::period),
            displacement: object.map(Object::displacement),
            x: bounds.top_left().x(),
            y: bounds.top_left().y(),
            width: bounds.width(),
            height: bounds.height(),
            population: self.population(),
            placement: self.placement(),
        };
        standing.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Leaving<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    direction: Option<&'a str>,
    lane: i128,
    generation: u64,
}

impl Serialize for Escape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let leaving = Leaving {
            apgcode: self.object().apgcode(),
            name: self.object().name(),
            direction: self.object().direction(),
            lane: self.lane(),
            generation: self.generation(),
        };
        leaving.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Found {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
    placement: String,
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bounds = self.bounds();
        let found = Found {
            x: bounds.top_left().x(),
            y: bounds.top_left().y(),
            width: bounds.width(),
            height: bounds.height(),
            placement: self.placement(),
        };
        found.serialize(serializer)
    }
}
