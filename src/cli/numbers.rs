//! Numbers as people type them and like to read them.

use lifeplane::{Point, Rect};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{alpha0, char, digit1, one_of, space0, u32 as small};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::{many0_count, many1_count};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// Digits, which may be grouped by commas in threes or by underscores in any way.
fn digits(input: &str) -> IResult<&str, &str> {
    let group = |least: usize| take_while_m_n(least, 3, |c: char| c.is_ascii_digit());
    let with_commas = (group(1), many1_count((char(','), group(3))));
    alt((
        recognize(with_commas),
        recognize((digit1, many0_count((char('_'), digit1)))),
    ))
    .parse(input)
}

/// The digits before and after a decimal point, as a fraction.
fn fraction(whole: &str, decimals: Option<&str>) -> Option<(u128, u32)> {
    let decimals = decimals.unwrap_or_default().trim_end_matches('0');
    let all: String = whole
        .chars()
        .chain(decimals.chars())
        .filter(char::is_ascii_digit)
        .collect();
    Some((all.parse().ok()?, decimals.len().try_into().ok()?))
}

/// An exact count: `1000000`, `1,000,000`, `1_000_000`, `1e6`, `2.5e6`, `10^6` or `2^20`.
pub fn count(text: &str) -> Result<u64, String> {
    let power = (digits, alt((tag("^"), tag("**"))), small)
        .map(|(base, _, exponent)| Some((fraction(base, None)?.0.checked_pow(exponent)?, 1)));
    let exponent = || preceded((one_of("eE"), opt(char('+'))), small);
    // A point needs an exponent: alone, `1.000` is a thousand in much of the world.
    let tail = alt((
        (preceded(char('.'), digit1).map(Some), exponent()),
        opt(exponent()).map(|e| (None, e.unwrap_or(0))),
    ));
    let scientific = (digits, tail).map(|(whole, (decimals, exponent))| {
        let (value, places) = fraction(whole, decimals)?;
        let scaled = value.checked_mul(10u128.checked_pow(exponent.saturating_sub(places))?)?;
        Some((scaled, 10u128.checked_pow(places.saturating_sub(exponent))?))
    });
    let parsed: IResult<&str, Option<(u128, u128)>> =
        all_consuming(alt((power, scientific))).parse(text.trim());
    match parsed
        .map_err(|_| "expected a whole number such as 1000, 1,000,000, 1e6, 10^6 or 2^20")?
        .1
    {
        Some((value, divisor)) if value % divisor != 0 => Err("that is not a whole number".into()),
        value => value
            .and_then(|(value, divisor)| u64::try_from(value / divisor).ok())
            .ok_or("the most is 2^64 - 1".into()),
    }
}

pub fn positive_count(text: &str) -> Result<u64, String> {
    Some(count(text)?)
        .filter(|&count| count > 0)
        .ok_or("the least is 1".into())
}

/// Bytes: `512M`, `1.5GiB`, `2 GB`. Every unit is a power of 1024.
pub fn size(text: &str) -> Result<u64, String> {
    let parsed: IResult<&str, _> =
        all_consuming((digits, opt(preceded(char('.'), digit1)), space0, alpha0))
            .parse(text.trim());
    let bytes = parsed.ok().and_then(|(_, (whole, decimals, _, unit))| {
        let unit = unit.to_ascii_lowercase();
        let names = |letter: &&str| {
            [
                letter.to_string(),
                format!("{letter}b"),
                format!("{letter}ib"),
            ]
            .contains(&unit)
        };
        let power = ["", "k", "m", "g", "t"].iter().position(names)?;
        let (value, places) = fraction(whole, decimals)?;
        u64::try_from(value.checked_mul(1 << (10 * power))? / 10u128.checked_pow(places)?).ok()
    });
    match bytes {
        None => Err("expected a size such as 512M or 4GiB".into()),
        Some(..65_536) => Err("that is less than 64K: add a unit, as in 512M or 4GiB".into()),
        Some(bytes) => Ok(bytes),
    }
}

/// The inverse of [`size`], in the largest unit that is exact.
pub fn with_unit(bytes: u64) -> String {
    let power = (bytes.trailing_zeros() / 10).min(4);
    format!(
        "{}{}",
        bytes >> (10 * power),
        ["", "K", "M", "G", "T"][power as usize]
    )
}

/// `N` counts between commas, each of which may be negative.
fn coordinates<const N: usize>(text: &str, form: &str) -> Result<[i64; N], String> {
    let fields: [&str; N] = text
        .split(',')
        .collect::<Vec<_>>()
        .try_into()
        .map_err(|_| format!("expected {form}"))?;
    let mut values = [0; N];
    for (value, field) in values.iter_mut().zip(fields.map(str::trim)) {
        let (sign, magnitude) = field
            .strip_prefix('-')
            .map_or((1, field), |magnitude| (-1, magnitude));
        let magnitude =
            count(magnitude).map_err(|_| format!("expected {form}, in whole numbers"))?;
        *value = sign * i64::try_from(magnitude).map_err(|_| "coordinates stay within ±2^62")?;
    }
    Ok(values)
}

pub fn point(text: &str) -> Result<Point, String> {
    coordinates(text, "X,Y").map(|[x, y]| Point::new(x, y))
}

pub fn window(text: &str) -> Result<Rect, String> {
    match coordinates(text, "X,Y,W,H")? {
        [x, y, width, height] if width.min(height) > 0 => {
            Rect::new((x, y), width as u64, height as u64).map_err(|error| error.to_string())
        }
        _ => Err("the width and the height are at least 1".into()),
    }
}

/// `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let mut text = number.into().to_string();
    (1..text.len())
        .rev()
        .skip(2)
        .step_by(3)
        .for_each(|at| text.insert(at, ','));
    text
}

/// `1 cell`, `1,024 cells`.
pub fn counted(number: impl Into<u128> + Copy, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number.into() == 1 { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact() {
        for text in [
            "1000000",
            "1,000,000",
            "1_000_000",
            "1e6",
            "1E+6",
            "10^6",
            "10**6",
            "0.1e7",
        ] {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("2^20"), Ok(1 << 20));
        assert_eq!(
            count("1.000000000000000001e18"),
            Ok(1_000_000_000_000_000_001)
        );
        assert_eq!(count("18446744073709551615"), Ok(u64::MAX));
    }

    #[test]
    fn what_is_no_count_is_refused() {
        let wrong = [
            "",
            "-1",
            "1.5",
            "1.000",
            "1,00",
            "1,0000",
            "1.55e1",
            "2^64",
            "1e20",
            "1e99999",
            "9^4294967295",
            "1e",
            "ten",
        ];
        for text in wrong {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_take_units() {
        assert_eq!(size("512M"), Ok(512 << 20));
        assert_eq!(size("1.5 GiB"), Ok(3 << 29));
        assert_eq!(size("2gb"), Ok(2 << 30));
        assert_eq!(size("1048576"), Ok(1 << 20));
        assert!(
            ["512", "4X", "G", "99999999999T"]
                .iter()
                .all(|text| size(text).is_err())
        );
    }

    #[test]
    fn windows_may_start_at_negative_places() {
        assert_eq!(
            window("-5,-1e3, 20,10").ok(),
            Rect::new((-5, -1000), 20, 10).ok()
        );
        assert!(
            ["0,0,0,1", "0,0,1", "0,0,-1,1", "2^62,0,1,1"]
                .iter()
                .all(|text| window(text).is_err())
        );
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0u64, 999, 1000, 1_234_567].map(grouped),
            ["0", "999", "1,000", "1,234,567"]
        );
    }
}
