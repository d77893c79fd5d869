//! Verdicts and objects in words, for people.

use std::fmt;

use super::escape::Escape;
use super::named_object::Object;
use super::part::Part;
use super::statistics::Traits;
use super::verdict::{Analysis, Kind};
use crate::support::text::{counted, grouped, shortened};

/// An apgcode is shown whole up to this length. A longer one would fill the screen.
const WHOLE_CODE: usize = 400;

/// The most escaping ships that are listed one by one.
const MOST_ESCAPES: usize = 40;

/// One line of a verdict. A terminal lines these up with spaces, and the page puts them in tables.
#[derive(Debug)]
#[cfg_attr(feature = "viewer", derive(serde::Serialize), serde(untagged))]
pub(crate) enum Line {
    Sentence {
        text: String,
        /// An explanation of a term in the sentence.
        #[cfg_attr(not(feature = "viewer"), allow(dead_code))]
        note: Option<&'static str>,
    },
    Fact {
        label: &'static str,
        value: String,
        #[cfg_attr(not(feature = "viewer"), allow(dead_code))]
        note: Option<&'static str>,
    },
    /// An object, after a count or a generation.
    Object {
        number: String,
        name: Option<String>,
        apgcode: String,
        course: Option<String>,
    },
    /// The rows that are left out.
    More { more: String },
}

impl Line {
    fn sentence(text: impl Into<String>) -> Self {
        Self::Sentence {
            text: text.into(),
            note: None,
        }
    }

    fn fact(label: &'static str, value: impl Into<String>) -> Self {
        let note = TERMS.iter().find(|term| term.0 == label).map(|term| term.1);
        Self::Fact {
            label,
            value: value.into(),
            note,
        }
    }

    fn object(number: u64, object: &Object, course: Option<String>) -> Self {
        Self::Object {
            number: grouped(number),
            name: object.name().map(String::from),
            apgcode: shortened(object.apgcode(), WHOLE_CODE),
            course,
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sentence { text, .. } => f.write_str(text),
            Self::Fact { label, value, .. } => write!(f, "{label:11} {value}"),
            Self::Object {
                number,
                name,
                apgcode,
                course,
            } => {
                write!(
                    f,
                    "{number:>7}  {:22}  {apgcode}",
                    name.as_deref().unwrap_or("-")
                )?;
                course.iter().try_for_each(|course| write!(f, "  {course}"))
            }
            Self::More { more } => write!(f, "{:>7}  {more}", ""),
        }
    }
}

/// Explanations of the labels that a newcomer may not know.
const TERMS: [(&str, &str); 6] = [
    (
        "apgcode",
        "Catagolue's name for this shape, in any turn and phase.",
    ),
    ("stream", "The generations from one ship to the next."),
    ("heat", "How many cells change in a generation, on average."),
    (
        "mod",
        "The generations after which it has the same shape again, perhaps turned or flipped.",
    ),
    (
        "volatility",
        "The share of its cells that change. The strict one counts only cells with the full period.",
    ),
    (
        "rules",
        "It runs alike under the first of these rules, the second, and every rule between them.",
    ),
];

const LANE: &str =
    "A lane is the line along which a ship flies. Parallel lanes have different numbers.";

impl Analysis {
    /// The verdict in a few lines, as `lifeplane analyze` prints it. `limit` is the name by which the reader knows the
    /// limit on the generations, such as `--max-generations`.
    pub fn describe(&self, limit: &str) -> String {
        Vec::from_iter(self.lines(limit).iter().map(Line::to_string)).join("\n")
    }

    pub(crate) fn lines(&self, limit: &str) -> Vec<Line> {
        let row = |(object, count): &(Object, u64)| Line::object(*count, object, None);
        let row_with_course =
            |(object, count): &(Object, u64)| Line::object(*count, object, course(object));
        let mut lines = vec![Line::sentence(match self.kind() {
            Kind::Gun | Kind::Rake => format!("{self} In each period it sends:"),
            Kind::Puffer => format!("{self} In each period it leaves:"),
            _ => self.to_string(),
        })];
        lines.extend(outlook(self, limit).map(Line::sentence));
        lines.extend(self.leaves().iter().map(row));
        lines.extend(self.emissions().iter().map(row_with_course));
        lines.extend(
            facts(self)
                .into_iter()
                .map(|(label, value)| Line::fact(label, value)),
        );

        let fronts: u64 = self.fronts().iter().map(|(_, count)| count).sum();
        if fronts > 1 {
            lines.push(Line::sentence("It has several fronts:"));
            lines.extend(self.fronts().iter().map(row_with_course));
        }
        let is_one_object = self.object().is_some() && matches!(self.census(), [(_, 1)]);
        if !is_one_object && !self.census().is_empty() {
            let heading = match self.kind() {
                Kind::Undecided => Some("What has settled so far:"),
                _ if self.lifespan().is_none() => Some("Besides, there are:"),
                _ => None,
            };
            lines.extend(heading.map(Line::sentence));
            lines.extend(self.census().iter().map(row));
        }
        if !self.escapes().is_empty() {
            lines.push(Line::Sentence {
                text: "Ships that escape, by the generation at which they left:".into(),
                note: Some(LANE),
            });
            lines.extend(self.escapes().iter().take(MOST_ESCAPES).map(escape_row));
            let more = self.escapes().len().saturating_sub(MOST_ESCAPES) as u64;
            lines.extend((more > 0).then(|| Line::More {
                more: format!("and {} more", grouped(more)),
            }));
        }
        lines
    }
}

/// Prints the verdict in one sentence.
impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&headline(self))
    }
}

/// Prints its name, its code, and for a ship its direction and speed.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name_and_code(self))?;
        course(self).map_or(Ok(()), |course| write!(f, "  {course}"))
    }
}

/// Prints as its object does, with the placement after the code. Left-over cells print as their number and extent.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(object) = self.object() else {
            let (cells, bounds) = (counted(self.population(), "cell"), self.bounds());
            return write!(
                f,
                "left over: {cells} in {} by {}",
                bounds.width(),
                bounds.height()
            );
        };
        write!(
            f,
            "{}{}",
            name_and_code(object),
            self.placement().unwrap_or_default()
        )?;
        course(object).map_or(Ok(()), |course| write!(f, "  {course}"))
    }
}

fn name_and_code(object: &Object) -> String {
    let name = object.name().unwrap_or("-");
    format!("{name:22}  {}", shortened(object.apgcode(), WHOLE_CODE))
}

/// Which way and how fast it goes, if it moves.
fn course(object: &Object) -> Option<String> {
    Some(format!("{}, {}", object.direction()?, object.speed()?))
}

fn escape_row(escape: &Escape) -> Line {
    let course = course(escape.object()).map(|course| format!("{course}, lane {}", escape.lane()));
    Line::object(escape.generation(), escape.object(), course)
}

fn headline(analysis: &Analysis) -> String {
    let generation = grouped(analysis.generation());
    let cells = counted(analysis.population(), "cell");
    let period = grouped(analysis.period().unwrap_or(0));
    match analysis.kind() {
        Kind::StillLife => format!("A still life of {cells}."),
        Kind::Oscillator => format!("An oscillator with period {period}."),
        Kind::Spaceship => format!("A spaceship with period {period}."),
        Kind::Gun => format!("A gun with period {period}."),
        Kind::Rake => format!("A rake with period {period}."),
        Kind::Puffer => format!("A puffer with period {period}."),
        Kind::Dies => format!("Dies at generation {generation}."),
        Kind::Stabilizes if analysis.period().is_some() => {
            format!("Stabilizes at generation {generation}, with {cells} and period {period}.")
        }
        Kind::Stabilizes => format!("Stabilizes at generation {generation}, with {cells}."),
        Kind::Undecided => format!("Undecided at generation {generation}, with {cells}."),
    }
}

/// Where an undecided pattern is heading, and what might decide it.
fn outlook(analysis: &Analysis, limit: &str) -> Option<String> {
    let trend = match (analysis.growth(), analysis.trend()) {
        (Some(growth), _) => format!("The population is growing, and that looks {growth}. "),
        (None, Some(trend)) => format!("The population is {trend}. "),
        (None, None) => String::new(),
    };
    let advice = match (analysis.needs_more_generations(), analysis.growth()) {
        (true, _) => &format!("{limit} looks further."),
        (false, Some(_)) => "It was not shown to be a gun, a puffer or a rake.",
        (false, None) => "It is past the limits of the analysis.",
    };
    (analysis.kind() == Kind::Undecided).then(|| trend + advice)
}

/// Labels and their values.
fn facts(analysis: &Analysis) -> Vec<(&'static str, String)> {
    let front_name = match analysis.fronts() {
        [(front, 1)] => front.name(),
        _ => None,
    };
    let mut facts: Vec<(&str, String)> = Vec::new();
    facts.extend(analysis.name().map(|name| ("name", name.into())));
    facts.extend(front_name.map(|name| ("front", name.into())));
    if let (Some(speed), Some((dx, dy))) = (analysis.speed(), analysis.displacement()) {
        let mover = (analysis.fronts().first()).map_or(analysis.object(), |(front, _)| Some(front));
        let direction = mover.and_then(Object::direction).unwrap_or_default();
        let motion = format!("{speed}: {dx},{dy} in each period, {direction}");
        facts.push(("speed", motion));
    }
    let stream = analysis.stream_period();
    facts.extend(stream.map(|period| ("stream", format!("period {}", grouped(period)))));
    facts.extend(
        (analysis.object()).map(|object| ("apgcode", shortened(object.apgcode(), WHOLE_CODE))),
    );
    if analysis.kind() != Kind::StillLife {
        facts.extend(analysis.traits().into_iter().flat_map(statistics));
    }
    let rules = analysis.traits().and_then(Traits::rule_range);
    facts.extend(rules.map(|(least, most)| ("rules", format!("{least} to {most}"))));
    facts
}

fn statistics(traits: &Traits) -> Vec<(&'static str, String)> {
    let population = match (traits.min_population(), traits.max_population()) {
        (least, most) if least == most => grouped(least),
        (least, most) => format!("{} to {}", grouped(least), grouped(most)),
    };
    let mut facts = vec![
        ("population", population),
        ("heat", format!("{:.1}", traits.heat())),
    ];
    facts.extend(traits.mod_period().map(|time| ("mod", grouped(time))));
    if let (Some(plain), Some(strict)) = (traits.volatility(), traits.strict_volatility()) {
        facts.push(("volatility", format!("{plain:.2}, strict {strict:.2}")));
    }
    facts
}
