//! Why a cell lives or dies, in words.

use crate::geometry::Point;
use crate::rule::Rule;
use crate::rule::table::{CENTRE, block_around};
use crate::support::text::counted;

/// A sentence such as "a dead cell with 3 live neighbours is born". `is_alive` gives the cells before the step.
pub(super) fn decision(rule: &Rule, cell: Point, is_alive: impl Fn(Point) -> bool) -> String {
    let block = block_around(cell, is_alive);
    let (state, fate) = match (block & CENTRE != 0, rule.table.lives(block)) {
        (true, true) => ("live", "lives on"),
        (true, false) => ("live", "dies"),
        (false, true) => ("dead", "is born"),
        (false, false) => ("dead", "stays dead"),
    };
    let count = rule.live_neighbours(block);
    let placed = rule.counts().map_or(" in these places", |_| "");
    let neighbours = counted(count, "live neighbour");
    format!("a {state} cell with {neighbours}{placed} {fate}")
}
