//! Objects in lines for people.

use lifeplane::Object;

use super::numbers::grouped;

/// A longer code loses its middle. `--json` has it whole.
const LONGEST_CODE: usize = 48;
const KEPT_END: usize = 8;

pub fn shortened(apgcode: &str) -> String {
    if apgcode.chars().count() <= LONGEST_CODE {
        return apgcode.into();
    }
    let start: String = apgcode.chars().take(LONGEST_CODE - KEPT_END - 3).collect();
    let end: String = (apgcode.chars().skip(apgcode.chars().count() - KEPT_END)).collect();
    format!("{start}...{end}")
}

/// Which way and how fast it goes, if it moves.
pub fn course(object: &Object) -> Option<String> {
    Some(format!("{}, {}", object.direction()?, object.speed()?))
}

/// How many there are of an object, its name and its code.
pub fn row((object, count): &(Object, u64)) -> String {
    let name = object.name().unwrap_or("-");
    format!(
        "{:>7}  {name:22}  {}",
        grouped(*count),
        shortened(object.apgcode())
    )
}

/// The same, with its course.
pub fn row_with_course(entry: &(Object, u64)) -> String {
    match course(&entry.0) {
        Some(course) => format!("{}  {course}", row(entry)),
        None => row(entry),
    }
}
