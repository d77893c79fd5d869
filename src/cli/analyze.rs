//! `lifeplane analyze`.

use std::io::Write;

use lifeplane::{Analysis, Kind, Object};
use serde::Serialize;

use super::failure::Outcome;
use super::input::{Parts, RULE_HELP};
use super::numbers::{self, counted, grouped};
use super::output;

const EXAMPLES: &str = "\
Examples:
  lifeplane analyze r-pentomino
  lifeplane analyze xq7_3nw17862z6952 --json
  lifeplane analyze soup.rle --max-generations 1e7";

/// Tell what a pattern is or becomes: its period, speed, lifespan and final objects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    parts: Parts,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    /// Give up after this many generations
    #[arg(long, value_name = "N", default_value = "1,000,000", value_parser = numbers::count)]
    max_generations: u64,
}

impl Analyze {
    pub fn execute(self) -> Outcome {
        let document = self.parts.read(self.rule.as_deref())?;
        let analysis = document.pattern().analyze(self.max_generations)?;
        let text = if self.json {
            serde_json::to_string(&Verdict::of(&analysis)).map_err(std::io::Error::from)?
        } else {
            report(&analysis, self.max_generations).join("\n")
        };
        output::print(|out| writeln!(out, "{text}"))
    }
}

/// The compass direction in which a ship flies, with north up.
fn direction(ship: &Object) -> String {
    let (dx, dy) = ship.displacement();
    let word = |distance: i64, words: [&'static str; 2]| {
        (distance != 0).then_some(words[usize::from(distance > 0)])
    };
    let words: Vec<&str> = [word(dy, ["north", "south"]), word(dx, ["west", "east"])]
        .into_iter()
        .flatten()
        .collect();
    words.join("-")
}

/// What `--json` writes.
#[derive(Serialize)]
struct Verdict<'a> {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trend: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Vec<Entry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Vec<Emission<'a>>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    count: u64,
}

#[derive(Serialize)]
struct Emission<'a> {
    #[serde(flatten)]
    entry: Entry<'a>,
    direction: String,
    displacement: (i64, i64),
    period: u64,
    speed: Option<String>,
}

impl<'a> Verdict<'a> {
    fn of(analysis: &'a Analysis) -> Self {
        let entry = |(object, count): &'a (Object, u64)| Entry {
            apgcode: object.apgcode(),
            name: object.name(),
            count: *count,
        };
        let emission = |pair @ (ship, _): &'a (Object, u64)| Emission {
            entry: entry(pair),
            direction: direction(ship),
            displacement: ship.displacement(),
            period: ship.period(),
            speed: ship.speed(),
        };
        let (kind, object) = (analysis.kind(), analysis.object());
        let has_census = kind == Kind::Dies || !analysis.census().is_empty();
        Self {
            kind: kind.to_string(),
            lifespan: analysis.lifespan(),
            generation: (kind == Kind::Undecided).then(|| analysis.generation()),
            population: (kind != Kind::Gun).then(|| analysis.population()),
            trend: analysis.trend().map(|trend| trend.to_string()),
            period: analysis.period(),
            displacement: matches!(kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship)
                .then(|| object.map_or((0, 0), Object::displacement)),
            speed: object.and_then(Object::speed),
            apgcode: object.map(Object::apgcode),
            name: object.and_then(Object::name),
            census: has_census.then(|| analysis.census().iter().map(entry).collect()),
            emits: (kind == Kind::Gun).then(|| analysis.emissions().iter().map(emission).collect()),
        }
    }
}

fn report(analysis: &Analysis, max_generations: u64) -> Vec<String> {
    let (generation, cells) = (
        grouped(analysis.generation()),
        counted(analysis.population(), "cell"),
    );
    let period = grouped(analysis.period().unwrap_or(0));
    let mut lines = vec![match analysis.kind() {
        Kind::StillLife => format!("A still life of {cells}."),
        Kind::Oscillator => format!("An oscillator with period {period}."),
        Kind::Spaceship => format!("A spaceship with period {period}."),
        Kind::Gun => format!("A gun with period {period}. In each period it sends:"),
        Kind::Dies => format!("Dies at generation {generation}."),
        Kind::Stabilizes if analysis.period().is_some() => {
            format!("Stabilizes at generation {generation}, with {cells} and period {period}.")
        }
        Kind::Stabilizes => format!("Stabilizes at generation {generation}, with {cells}."),
        _ => format!("Undecided at generation {generation}, with {cells}."),
    }];
    if let Some(trend) = analysis.trend() {
        let advice = match analysis.generation() < max_generations {
            true => "It is past the limits of the analysis.",
            false => "--max-generations looks further.",
        };
        lines.push(format!("The population is {trend}. {advice}"));
    }
    if let Some(object) = analysis.object() {
        let (dx, dy) = object.displacement();
        lines.extend(object.name().map(|name| format!("name     {name}")));
        lines.extend(object.speed().map(|speed| {
            format!(
                "speed    {speed}: {dx},{dy} in each period, {}",
                direction(object)
            )
        }));
        lines.push(format!("apgcode  {}", object.apgcode()));
    }

    let row = |(object, count): &(Object, u64)| {
        format!(
            "{:>7}  {:22}  {}",
            grouped(*count),
            object.name().unwrap_or("-"),
            object.apgcode()
        )
    };
    if analysis.object().is_none() || !matches!(analysis.census(), [(_, 1)]) {
        lines.extend(analysis.census().iter().map(row));
    }
    for entry @ (ship, _) in analysis.emissions() {
        lines.push(format!(
            "{}  {}, {}",
            row(entry),
            direction(ship),
            ship.speed().unwrap_or_default()
        ));
    }
    lines
}
