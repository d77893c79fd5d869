//! What the words above a table say about it.

use crate::error::Result;
use crate::format::source::Source;

/// The name of a column that labels the rows.
pub(super) fn is_label(name: &str) -> bool {
    let name = name.trim_matches('"').to_ascii_lowercase();
    ["id", "index", "row"].contains(&name.as_str()) || name.starts_with("unnamed:")
}

/// How R, pandas, databases and spreadsheets write a value that they lack.
pub(super) fn is_missing(field: &str) -> bool {
    let field = field.trim_matches('"').to_ascii_lowercase();
    let is_formula_error = field.starts_with('#') && field.ends_with(['!', '?']);
    is_formula_error
        || ["na", "n/a", "#n/a", "<na>", "null", "none", "missing", "?"].contains(&field.as_str())
}

/// A line that is drawn across a table, as under a Markdown header.
pub(super) fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=:|+ ".contains(c))
        && ["---", "===", "-:", ":-"]
            .iter()
            .any(|it| line.contains(it))
}

/// Refuses tables that hold something other than one board.
pub(super) fn check_is_board(header: &str, source: &Source) -> Result<()> {
    if header.starts_with("generation,population") {
        return Err(source.fault(header, "this is a table of statistics, not a board"));
    }
    let count = |stem: &str| {
        let names = header.split([',', ';', '\t', '|', ' ', '"']);
        let numbers = names.filter_map(|name| {
            let (start, rest) = name.split_at_checked(stem.len())?;
            start.eq_ignore_ascii_case(stem).then_some(rest)
        });
        let is_number = |text: &str| text.trim_start_matches(['_', '.']).parse::<u32>().is_ok();
        numbers.filter(|number| is_number(number)).count()
    };
    // Columns called `cell_0` and so on may be the columns of one board. If their number is a square of at least 9,
    // each row is taken for a flattened board, and the table is refused.
    let is_square = |count: &usize| *count >= 9 && count.isqrt().pow(2) == *count;
    let kaggle = ["start", "stop"].map(count).into_iter().find(|&n| n > 1);
    match kaggle.or_else(|| ["cell", "pixel"].map(count).into_iter().find(is_square)) {
        Some(cells) => Err(source.fault(
            header,
            format!(
                "each row of this table is a flattened board of {cells} cells, as in Kaggle's data: \
                 reshape those columns to (boards, height, width) and save them as .npy"
            ),
        )),
        None => Ok(()),
    }
}
