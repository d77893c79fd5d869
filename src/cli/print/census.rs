//! Objects in lines for people.

use lifeplane::Object;

use crate::cli::args::numbers::grouped;

/// Where a code is the answer, it is shown whole unless it would fill the screen.
pub const WHOLE_CODE: usize = 400;
const KEPT_END: usize = 8;

/// A code of more than `most` characters loses its middle. `--json` has it whole.
pub fn shortened(apgcode: &str, most: usize) -> String {
    if apgcode.chars().count() <= most {
        return apgcode.into();
    }
    let start: String = apgcode.chars().take(most - KEPT_END - 3).collect();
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
        shortened(object.apgcode(), WHOLE_CODE)
    )
}

/// The same, with its course.
pub fn row_with_course(entry: &(Object, u64)) -> String {
    match course(&entry.0) {
        Some(course) => format!("{}  {course}", row(entry)),
        None => row(entry),
    }
}
