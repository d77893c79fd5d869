//! Reads a rule in any of its spellings.

use std::str::FromStr;

use base64::Engine as _;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use nom::bytes::complete::take_while;
use nom::character::complete::{char, one_of, u32 as whole};
use nom::combinator::{all_consuming, opt};
use nom::multi::many_m_n;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::table::{CENTRE, FULL, HEXAGON, Neighbourhood, Table, VON_NEUMANN, neighbours};
use super::{Rule, States, grid_suffix, letters};
use crate::error::{Error, ErrorKind, Result};
use crate::support::text::quoted;

/// For each neighbourhood: its suffix, the cells of the block that count (a row to each octal digit), and the length of
/// its MAP rules.
pub(super) const SHAPES: [(&str, Neighbourhood, usize); 3] =
    [("", FULL, 86), ("V", VON_NEUMANN, 6), ("H", HEXAGON, 22)];

pub(super) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    NO_PAD.with_decode_allow_trailing_bits(true),
);

/// The rules that have a name. Where one has several, the first is shown.
pub(crate) const NAMED: [(&str, &str); 27] = [
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Seeds", "B2/S"),
    ("Day and Night", "B3678/S34678"),
    ("Day & Night", "B3678/S34678"),
    ("34 Life", "B34/S34"),
    ("Life without Death", "B3/S012345678"),
    ("Diamoeba", "B35678/S5678"),
    ("LongLife", "B345/S5"),
    ("Replicator", "B1357/S1357"),
    ("Fredkin", "B1357/S02468"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Persian Rug", "B234/S"),
    ("Plow World", "B378/S012345678"),
    ("AntiLife", "B0123478/S01234678"),
    ("2x2", "B36/S125"),
    ("Maze", "B3/S12345"),
    ("Coral", "B3/S45678"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
    ("EightLife", "B3/S238"),
    ("HoneyLife", "B38/S238"),
    ("tlife", "B3/S2-i34q"),
    ("LeapLife", "B2n3/S23-q"),
];

impl Rule {
    /// Its notation with the rule's name in place of the digits, if it has one: `HighLife:T64,64`.
    #[cfg(feature = "viewer")]
    pub(crate) fn by_name(self) -> String {
        let (whole, digits) = (self.to_string(), self.without_grid().to_string());
        match NAMED.iter().find(|(_, spelt)| *spelt == digits) {
            Some((name, _)) => whole.replacen(&digits, name, 1),
            None => whole,
        }
    }

    pub(crate) fn parse_with_states(text: &str) -> Result<(Self, States)> {
        let compact: String = text.split_whitespace().collect();
        let (body, grid) = compact.split_once(':').unwrap_or((&compact, ""));
        let marked = [("history", States::History), ("super", States::Super)]
            .into_iter()
            .find_map(|(mark, states)| {
                let (base, end) = body.split_at_checked(body.len().checked_sub(mark.len())?)?;
                (end.eq_ignore_ascii_case(mark) && map(body).is_none_or(|table| table.is_err()))
                    .then_some((base, states))
            });
        let (body, states) = match marked {
            // A bare "History" or "Super" means Life, as in LifeViewer.
            Some(("", states)) => ("Life", states),
            marked => marked.unwrap_or((body, States::Two)),
        };
        let about_rule = |error: Error| error.about(format_args!("rule {}", quoted(text.trim())));
        let table = table(body).map_err(about_rule)?;
        let grid = grid_suffix::parse(grid).map_err(|cause| about_rule(Error::invalid(cause)))?;
        Ok((Self { table, grid }, states))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_with_states(text).map(|(rule, _)| rule)
    }
}

/// A name in the form in which it is compared.
fn plain(name: &str) -> impl Iterator<Item = u8> {
    (name.bytes().filter(u8::is_ascii_alphanumeric)).map(|letter| letter.to_ascii_lowercase())
}

fn table(text: &str) -> Result<Table> {
    let lower = text.to_ascii_lowercase();
    if let Some((_, spelt)) = NAMED.iter().find(|(name, _)| plain(name).eq(plain(text))) {
        return table(spelt);
    }
    if let Some(table) = map(text).or_else(|| birth_and_survival(&lower)) {
        return table;
    }
    let numbered = |letter: char| {
        lower
            .strip_prefix(letter)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_name = lower.starts_with(|c: char| c.is_ascii_alphabetic());
    Err(if lower.ends_with("investigator") {
        unsupported("an Investigator rule has 21 states")
    } else if numbered('r') {
        unsupported("this is a Larger than Life rule")
    } else if numbered('w') {
        unsupported("this is a one-dimensional rule")
    } else if is_name && !numbered('b') && !numbered('s') {
        unsupported("this name is unknown, and may be a multi-state rule table")
    } else {
        Error::invalid("not a rule: write births and survivals, such as B3/S23")
    })
}

fn unsupported(kind: &str) -> Error {
    let message =
        format!("{kind}; lifeplane runs two-state rules on the 3×3 neighbourhood, such as B3/S23");
    Error::new(ErrorKind::Unsupported, message)
}

/// The number of a block in a MAP rule over the cells of `shape`.
fn map_index(block: Neighbourhood, shape: Neighbourhood) -> usize {
    let counted = (0..9).rev().filter(|bit| shape >> bit & 1 == 1);
    counted.fold(0, |index, bit| index << 1 | usize::from(block >> bit & 1))
}

fn map(text: &str) -> Option<Result<Table>> {
    let (start, digits) = text.split_at_checked(3)?;
    if !start.eq_ignore_ascii_case("map") {
        return None;
    }
    let digits = digits.strip_suffix("==").unwrap_or(digits);
    let shape = SHAPES.iter().find(|shape| shape.2 == digits.len());
    let (Some(&(_, shape, _)), Ok(bytes)) = (shape, BASE64.decode(digits)) else {
        let message = "a two-state MAP rule has 86, 22 or 6 base64 characters";
        return Some(Err(Error::invalid(message)));
    };
    Some(Ok(Table::from_fn(|block| {
        let index = map_index(block, shape);
        bytes[index / 8] << (index % 8) >= 0x80
    })))
}

/// A neighbour count, whether its letters are excluded, and the letters.
type Condition<'a> = (u32, bool, &'a str);

/// Parses the birth or the survival half of a rule: its letter `b` or `s`, if given, and its conditions.
fn half(input: &str) -> IResult<&str, (Option<char>, Vec<Condition<'_>>)> {
    let condition = (
        one_of("0123456789"),
        opt(char('-')),
        take_while(|c| "aceijkmnopqrtwyz".contains(c)),
    );
    let condition = condition
        .map(|(digit, minus, letters)| (digit as u32 - '0' as u32, minus.is_some(), letters));
    (opt(one_of("bs")), many_m_n(0, 256, condition)).parse(input)
}

/// Parses a rule in lower-case B/S notation. `None` if `text` is not in that notation at all.
fn birth_and_survival(text: &str) -> Option<Result<Table>> {
    let states_after = preceded((char('/'), opt(one_of("cg"))), whole);
    let form = (
        opt(preceded(char('g'), whole)),
        half,
        opt(one_of("/_")),
        half,
        opt(states_after),
        opt(one_of("hv")),
    );
    let (_, (before, first, slash, second, after, suffix)) =
        all_consuming(form).parse(text).ok()?;
    let (birth, survival) = match (first.0, second.0) {
        (None, _) if slash.is_none() => return None,
        (Some('b'), None | Some('s')) | (None, Some('s')) => (first.1, second.1),
        (Some('s'), None | Some('b')) | (None, None | Some('b')) => (second.1, first.1),
        _ => return None,
    };
    if let Some(states) = before.or(after).filter(|&states| states != 2) {
        return Some(Err(unsupported(&format!(
            "this is a Generations rule with {states} states"
        ))));
    }
    let shape = SHAPES[suffix.map_or(0, |letter| if letter == 'v' { 1 } else { 2 })].1;
    Some(table_of(&birth, &survival, shape))
}

fn table_of(birth: &[Condition], survival: &[Condition], shape: Neighbourhood) -> Result<Table> {
    for &condition in birth.iter().chain(survival) {
        check(condition, shape)?;
    }
    check_signs(birth)?;
    check_signs(survival)?;
    Ok(Table::from_fn(|block| {
        let conditions = if block & CENTRE == 0 { birth } else { survival };
        conditions.iter().any(|&(count, excluded, letters)| {
            let is_named =
                || letters::of_block(block, shape).is_some_and(|it| letters.contains(it));
            count == neighbours(block & shape) && (letters.is_empty() || is_named() != excluded)
        })
    }))
}

fn check((count, excluded, letters): Condition, shape: Neighbourhood) -> Result<()> {
    let most = neighbours(shape);
    let cause = if count > most {
        format!("a neighbour count of {count} is more than the {most} neighbours that a cell has")
    } else if !matches!(shape, FULL | HEXAGON) && !letters.is_empty() {
        return Err(unsupported("a von Neumann rule takes no letters"));
    } else if excluded && letters.is_empty() {
        format!("`{count}-` needs letters after it")
    } else if let Some(letter) = letters
        .chars()
        .find(|&c| !letters::of_count(count, shape).contains(&c))
    {
        format!("a count of {count} has no letter {letter}")
    } else {
        return Ok(());
    };
    Err(Error::invalid(cause))
}

fn check_signs(conditions: &[Condition]) -> Result<()> {
    let has = |count: u32, sign: bool| {
        conditions
            .iter()
            .any(|c| (c.0, c.1) == (count, sign) && !c.2.is_empty())
    };
    match (0..9).find(|&count| has(count, true) && has(count, false)) {
        Some(count) => Err(Error::invalid(format!(
            "a count of {count} has both plain and negated letters"
        ))),
        None => Ok(()),
    }
}
