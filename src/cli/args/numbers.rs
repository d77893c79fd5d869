//! Numbers as people type them and like to read them.

use lifeplane::{Point, Rect};
use thousands::Separable;

pub fn count(text: &str) -> Result<u64, String> {
    lifeplane::parse_count(text).map_err(|error| error.to_string())
}

/// A count that may have a minus sign.
pub fn signed_count(text: &str) -> Result<i128, String> {
    match text.trim().strip_prefix('-') {
        Some(magnitude) => Ok(-i128::from(count(magnitude)?)),
        None => count(text).map(i128::from),
    }
}

pub fn positive_count(text: &str) -> Result<u64, String> {
    Some(count(text)?)
        .filter(|&count| count > 0)
        .ok_or("the least is 1".into())
}

/// Bytes: `512M`, `1.5GiB`, `2 GB`. Every unit is a power of 1024.
pub fn size(text: &str) -> Result<u64, String> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = &text.trim()[number.len()..];
    // The number before the unit may be written like a count of generations, as in `1e3` or `1,000`.
    let number = count(number.trim_end()).map_or(number.replace(',', ""), |it| it.to_string());
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(number + unit)
        .ok();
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
        let number =
            signed_count(field).map_err(|_| format!("expected {form}, in whole numbers"))?;
        *value = i64::try_from(number).map_err(|_| "coordinates stay within ±2^62")?;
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
    number.into().separate_with_commas()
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
