//! Whole numbers as people type them.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, one_of, u32 as small};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::{many0_count, many1_count};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::error::{Error, Result};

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

/// A decimal number as its digits without the point, and the number of decimal places.
fn fraction(whole: &str, decimals: Option<&str>) -> Option<(u128, u32)> {
    let decimals = decimals.unwrap_or_default().trim_end_matches('0');
    let all: String = whole
        .chars()
        .chain(decimals.chars())
        .filter(char::is_ascii_digit)
        .collect();
    Some((all.parse().ok()?, decimals.len().try_into().ok()?))
}

/// Reads an exact count as the command line takes it: `1000000`, `1,000,000`, `1_000_000`, `1e6`,
/// `2.5e6`, `10^6` or `2^20`.
///
/// # Errors
///
/// If the text is in none of these forms, is not a whole number, or is above 2^64 - 1.
pub fn parse_count(text: &str) -> Result<u64> {
    let power = (digits, alt((tag("^"), tag("**"))), small)
        .map(|(base, _, exponent)| Some((fraction(base, None)?.0.checked_pow(exponent)?, 1)));
    let exponent = || preceded((one_of("eE"), opt(char('+'))), small);
    // A decimal point is accepted only with an exponent, because `1.000` means a thousand in much of the world.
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
    let (_, value) = parsed.map_err(|_| {
        Error::invalid("expected a whole number such as 1000, 1,000,000, 1e6, 10^6 or 2^20")
    })?;
    match value {
        Some((value, divisor)) if value % divisor != 0 => {
            Err(Error::invalid("that is not a whole number"))
        }
        value => value
            .and_then(|(value, divisor)| u64::try_from(value / divisor).ok())
            .ok_or_else(|| Error::invalid("the most is 2^64 - 1")),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    fn count(text: &str) -> Result<u64, String> {
        parse_count(text).map_err(|error| error.to_string())
    }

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
}
