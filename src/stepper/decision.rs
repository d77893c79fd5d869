//! Why a cell lives or dies, in words.

use crate::geometry::Point;
use crate::rule::Rule;
use crate::rule::table::{CENTRE, bit_at};
use crate::support::text::counted;

/// Such as "a dead cell with 3 live neighbours is born". `is_alive` tells the generation before.
pub(super) fn decision(rule: &Rule, cell: Point, is_alive: impl Fn(Point) -> bool) -> String {
    let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
    let live = around.filter(|&(dx, dy)| is_alive(cell.offset(dx, dy)));
    let block = live.fold(0, |block, (dx, dy)| block | bit_at(dx, dy));
    let (state, fate) = match (block & CENTRE != 0, rule.table.lives(block)) {
        (true, true) => ("live", "lives on"),
        (true, false) => ("live", "dies"),
        (false, true) => ("dead", "is born"),
        (false, false) => ("dead", "stays dead"),
    };
    let count = (block & rule.neighbourhood() & !CENTRE).count_ones();
    let placed = rule.counts().map_or(" in these places", |_| "");
    let neighbours = counted(count, "live neighbour");
    format!("a {state} cell with {neighbours}{placed} {fate}")
}
