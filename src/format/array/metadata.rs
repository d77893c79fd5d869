//! What stands beside a board in a JSON object, a dictionary or a program: its name, rule and size.

use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::{char, multispace0, one_of, u8 as small, u64 as whole};
use nom::combinator::opt;
use nom::multi::separated_list0;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use crate::error::Result;
use crate::format::source::{Draft, Source};
use crate::format::text::after;

/// The texts before and after a board.
#[derive(Clone, Copy)]
pub(super) struct Beside<'a>(pub(super) [&'a str; 2]);

impl<'a> Beside<'a> {
    /// The first value that is given to one of `keys` and fits `parse`.
    fn value<T>(self, keys: &[&str], parse: impl Fn(&'a str) -> IResult<&'a str, T>) -> Option<T> {
        let is_key = |word: &&str| keys.iter().any(|key| word.eq_ignore_ascii_case(key));
        self.0.into_iter().find_map(|text| {
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.filter(is_key).find_map(|key| {
                let sign = (opt(one_of("\"'")), multispace0, one_of(":="), multispace0);
                let (_, (_, value)) = (sign, &parse).parse(after(key, text)).ok()?;
                Some(value)
            })
        })
    }

    /// The width and the height, or one `size` for both.
    pub(super) fn size(self) -> Option<(u64, u64)> {
        let side = |keys: &[&str]| self.value(keys, whole);
        let sides = side(&["width", "cols", "columns"]).zip(side(&["height", "rows"]));
        sides.or_else(|| side(&["size", "gridSize", "grid_size"]).map(|side| (side, side)))
    }

    /// The key or the variable that the board is given to.
    pub(super) fn name(self) -> &'a str {
        let key = self.0[0].trim_end().strip_suffix([':', '=']);
        let key = key.unwrap_or_default().trim_end_matches([' ', '"', '\'']);
        let mut words = key.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
        words.next().unwrap_or_default()
    }

    /// Reads a `rule`, or lists of counts for `birth` and `survival`.
    pub(super) fn read_rule(self, source: &Source, draft: &mut Draft) -> Result<()> {
        if let Some(rule) = self.value(&["rule", "rules", "rulestring"], text) {
            return draft.read_rule(rule, source);
        }
        let birth = self.value(&["birth", "born"], counts);
        if let Some(((at, birth), (_, survival))) =
            birth.zip(self.value(&["survival", "survive"], counts))
        {
            let rule = format!("B{birth}/S{survival}").parse();
            draft.pattern.rule = (rule.or_else(|error| source.rule.ok_or(error)))
                .map_err(|error| source.locate(error, at))?;
            draft.names_rule = true;
        }
        Ok(())
    }
}

fn text(input: &str) -> IResult<&str, &str> {
    let within = |quote: char| {
        delimited(
            char(quote),
            take_till(move |c| c == quote || c == '\n'),
            char(quote),
        )
    };
    alt((within('"'), within('\''))).parse(input)
}

/// Where a list such as `[2, 3]` stands, and its digits.
fn counts(input: &str) -> IResult<&str, (&str, String)> {
    let count = delimited(multispace0, small, multispace0);
    // Counts are capped at the invalid count 9, so that a number of two digits cannot pass for two counts.
    let digits = |counts: Vec<u8>| {
        counts
            .iter()
            .map(|count| count.min(&9).to_string())
            .collect()
    };
    delimited(
        one_of("[{("),
        separated_list0(char(','), count),
        (multispace0, one_of("]})")),
    )
    .map(|counts| (input, digits(counts)))
    .parse(input)
}
