//! The ship lists of the 5S project: `5, B3/S23, 1, 1, 4, 2bo$obo$b2o!` is a population, a rule, a
//! displacement, a period and the runs.

use nom::bytes::complete::take_till1;
use nom::character::complete::{char, i64 as integer, space0};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::body;
use crate::error::Result;
use crate::format::source::{Draft, Source};
use crate::format::text::from;

/// The rule, and the text from the runs on.
fn record(text: &str) -> Option<(&str, &str)> {
    let comma = || (space0, char(','), space0);
    let number = || terminated(integer, comma());
    let rule = terminated(take_till1(|c: char| c == ',' || c.is_whitespace()), comma());
    let fields: IResult<&str, _> = (number(), rule, number(), number(), number()).parse(text);
    let (runs, (_, rule, ..)) = fields.ok()?;
    let is_record = rule.contains(char::is_alphabetic) && runs.lines().next()?.contains('!');
    is_record.then_some((rule, runs))
}

pub(in crate::format) fn is_record(line: &str) -> bool {
    record(line).is_some()
}

/// Reads the `first` record.
pub(in crate::format) fn parse(source: &Source, first: &str) -> Result<Draft> {
    let (rule, runs) = record(from(first, source.text))
        .ok_or_else(|| source.fault(first, "expected population, rule, dx, dy, period, RLE"))?;
    let mut draft = Draft::default();
    draft.read_rule(rule, source)?;
    let (tree, rest) = body::read(runs, source, &mut draft)?;
    if let Some(second) = rest.lines().map(str::trim).find(|line| is_record(line)) {
        draft.remark(
            source,
            second,
            "the list has more than one ship, and only the first is read",
        );
    }
    Ok(draft.with_tree(tree))
}
