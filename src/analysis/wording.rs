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

/// No more ships are listed one by one.
const MOST_ESCAPES: usize = 40;

impl Analysis {
    /// The verdict in a few lines, as `lifeplane analyze` prints it. `limit` is what the reader knows
    /// the limit on the generations as, such as `--max-generations`.
    pub fn describe(&self, limit: &str) -> String {
        let mut lines = vec![match self.kind() {
            Kind::Gun | Kind::Rake => format!("{self} In each period it sends:"),
            Kind::Puffer => format!("{self} In each period it leaves:"),
            _ => self.to_string(),
        }];
        lines.extend(outlook(self, limit));
        lines.extend(self.leaves().iter().map(row));
        lines.extend(self.emissions().iter().map(row_with_course));
        let facts = facts(self).into_iter();
        lines.extend(facts.map(|(label, value)| format!("{label:11} {value}")));

        let fronts: u64 = self.fronts().iter().map(|(_, count)| count).sum();
        if fronts > 1 {
            lines.push("It has several fronts:".into());
            lines.extend(self.fronts().iter().map(row_with_course));
        }
        let is_one_object = self.object().is_some() && matches!(self.census(), [(_, 1)]);
        if !is_one_object && !self.census().is_empty() {
            lines.extend(match self.kind() {
                Kind::Undecided => Some("What has settled so far:".into()),
                _ if self.lifespan().is_none() => Some("Besides, there are:".into()),
                _ => None,
            });
            lines.extend(self.census().iter().map(row));
        }
        if !self.escapes().is_empty() {
            lines.push("Ships that escape, by the generation at which they left:".into());
            lines.extend(self.escapes().iter().take(MOST_ESCAPES).map(escape_row));
            let more = self.escapes().len().saturating_sub(MOST_ESCAPES) as u64;
            lines.extend((more > 0).then(|| format!("{:>7}  and {} more", "", grouped(more))));
        }
        lines.join("\n")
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

/// Prints its object as that does, with the placement after the code, or what is left over.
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

fn row((object, count): &(Object, u64)) -> String {
    format!("{:>7}  {}", grouped(*count), name_and_code(object))
}

fn row_with_course((object, count): &(Object, u64)) -> String {
    format!("{:>7}  {object}", grouped(*count))
}

fn escape_row(escape: &Escape) -> String {
    let (generation, object) = (grouped(escape.generation()), escape.object());
    format!("{generation:>7}  {object}, lane {}", escape.lane())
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
        _ => format!("Undecided at generation {generation}, with {cells}."),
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
