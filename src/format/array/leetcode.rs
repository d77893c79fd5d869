//! LeetCode's examples, which are pasted whole: `Input: board = […]`, then `Output: […]`.

use super::brackets;
use crate::board::Stack;
use crate::format::source::Source;

/// A remark if `rest` gives an output that is not the next generation of the board in `stack`.
pub(super) fn check_output(stack: &Stack, rest: &str, source: &Source) -> Option<String> {
    let output = rest.trim_start().strip_prefix("Output")?;
    let is_life = source.rule.is_none_or(|rule| rule == Default::default());
    let right = stack
        .get(0)
        .filter(|_| stack.is_lone() && is_life)?
        .next_generation();
    let Some(output) = brackets::find_start(output.split("Input").next()?) else {
        return Some("the Output is not checked: it is no list of rows in brackets".into());
    };
    match brackets::board(output, source) {
        Ok((given, _)) => given
            .mistakes(&right)
            .map(|how| format!("the Output is not the next generation with dead edges: {how}")),
        Err(error) => Some(format!("the Output is no board: {error}")),
    }
}

/// A remark if more examples follow the first one's board.
pub(super) fn count_others(rest: &str) -> Option<String> {
    let inputs = rest.split("Input").skip(1);
    let others = inputs.filter_map(brackets::find_start).count();
    (others > 0).then(|| format!("only the first of {} examples is read", others + 1))
}
