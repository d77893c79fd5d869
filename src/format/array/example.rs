//! LeetCode's examples, which are pasted whole: `Input: board = […]`, then `Output: […]`.

use super::brackets;
use crate::board::{Board, Stack};
use crate::format::source::Source;

/// The most cells that a remark names.
const NAMED_CELLS: usize = 8;

/// A remark if `rest` gives an output that is not the next generation of the board in `stack`.
pub(super) fn check_output(stack: &Stack, rest: &str, source: &Source) -> Option<String> {
    let output = brackets::find_start(rest.trim_start().strip_prefix("Output")?)?;
    let is_life = source.rule.is_none_or(|rule| rule == Default::default());
    let right = stack
        .get(0)
        .filter(|_| stack.is_lone() && is_life)?
        .next_generation();
    match brackets::board(output, source) {
        Ok((given, _)) => difference(&given, &right)
            .map(|how| format!("the Output is not the next generation: {how}")),
        Err(error) => Some(format!("the Output is no board: {error}")),
    }
}

/// A remark if more examples follow the first one's board.
pub(super) fn count_others(rest: &str) -> Option<String> {
    let inputs = rest.split("Input").skip(1);
    let others = inputs.filter_map(brackets::find_start).count();
    (others > 0).then(|| format!("only the first of {} examples is read", others + 1))
}

fn difference(given: &Board, right: &Board) -> Option<String> {
    let size = |board: &Board| format!("{} rows of {} cells", board.height(), board.width());
    if size(given) != size(right) {
        return Some(format!(
            "it has {}, and the board has {}",
            size(given),
            size(right)
        ));
    }
    let cells = std::iter::zip(given.as_bytes(), right.as_bytes()).enumerate();
    let mut wrong = cells.filter(|(_, (given, right))| given != right);
    let describe = |(index, (given, should)): (usize, (&u8, &u8))| {
        let (y, x) = (index / right.width(), index % right.width());
        format!("board[{y}][{x}] should be {should}, not {given}")
    };
    let mut parts: Vec<String> = wrong.by_ref().take(NAMED_CELLS).map(describe).collect();
    match wrong.count() {
        0 => {}
        more => parts.push(format!("and {more} more")),
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}
