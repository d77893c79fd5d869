//! Splits a cycle into the smallest parts that do not need each other.
//!
//! Each cell of the first phase starts as a part of its own, and passes its part on to the cells
//! that it helps to make. Around a cell that lives, now or next, all parts are joined. That leaves
//! *gaps*: cells that stay dead between several parts. A part that alone would give birth there
//! needs another, and is joined to it. When no such gap is left, each part alone does to every cell
//! what it does in company, and so it runs alone.
//!
//! The parts do not depend on the order of the joins, and so not on how the cycle is turned. A gap between two parts
//! leaves no choice of what to join. With more parts, any one of them might prevent the birth, and picking one would
//! favour a direction. So such gaps are handled last, all at once, and each joins all the parts around it.

use super::cycle::Cycle;
use super::union_find::UnionFind;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::table::{AROUND, CENTRE, Neighbourhood, Table, bit_at};

/// The live cells around one place in one generation.
#[derive(Clone, Copy, Default)]
struct Around {
    block: Neighbourhood,
    /// For each bit of `block`, a member of that cell's part.
    members: [u32; 9],
}

impl Around {
    fn cells(&self) -> impl Iterator<Item = (Neighbourhood, usize)> {
        let bits = (0..9).filter(|bit| self.block >> bit & 1 == 1);
        bits.map(|bit| (1 << bit, self.members[bit] as usize))
    }

    /// Joins the parts of all these cells, and returns a member of the joined part.
    fn join(&self, parts: &mut UnionFind) -> usize {
        let first = self.members[self.block.trailing_zeros() as usize] as usize;
        self.cells().for_each(|(_, other)| parts.join(first, other));
        first
    }

    /// How many parts there are, and whether one of them alone would give birth.
    fn count_parts_and_check_birth(&self, table: &Table, parts: &mut UnionFind) -> (usize, bool) {
        let (mut left, mut count, mut gives_birth) = (self.block, 0, false);
        while left != 0 {
            let part = parts.class(self.members[left.trailing_zeros() as usize] as usize);
            let share: Neighbourhood = (self.cells())
                .filter(|&(_, member)| parts.class(member) == part)
                .map(|(bit, _)| bit)
                .sum();
            gives_birth |= table.lives(share);
            (left, count) = (left & !share, count + 1);
        }
        (count, gives_birth)
    }
}

/// The first phase's cells, part by part.
pub(super) fn parts(cycle: &Cycle, runner: &Runner) -> Result<Vec<Vec<Point>>> {
    let (first, table) = (&cycle.phases[0], &runner.rule.table);
    let neighbourhood = table.neighbourhood();
    let mut parts = UnionFind::new(first.len());
    let mut live = in_order(first);
    let mut multi_part_gaps: Vec<Around> = Vec::new();

    for _ in 0..cycle.period() {
        runner.check()?;
        for (place, around) in places(&std::mem::take(&mut live), neighbourhood) {
            if table.lives(around.block) {
                live.push((place, around.join(&mut parts)));
            } else if around.block & CENTRE != 0 {
                around.join(&mut parts);
            } else if !settle_gap(&around, table, &mut parts) {
                multi_part_gaps.push(around);
            }
        }
        if parts.len() == 1 {
            return Ok(vec![first.clone()]);
        }
    }

    // After one period `live` is the first phase again, perhaps moved, so the cells pair up in reading order.
    for (before, after) in std::iter::zip(in_order(first), live) {
        parts.join(before.1, after.1);
    }
    settle_multi_part_gaps(multi_part_gaps, table, &mut parts);
    Ok(parts.group_by_class(first.iter().copied().enumerate()))
}

/// The cells in reading order, each with its index.
fn in_order(cells: &[Point]) -> Vec<(Point, usize)> {
    let mut numbered: Vec<(Point, usize)> = cells.iter().copied().zip(0..).collect();
    numbered.sort_unstable();
    numbered
}

/// Each place that the `live` cells reach, with the cells around it. Input and output are in reading
/// order. `live` shifted in each of the nine directions is still sorted, so merging those nine lists
/// finds the places without allocating.
fn places(
    live: &[(Point, usize)],
    neighbourhood: Neighbourhood,
) -> impl Iterator<Item = (Point, Around)> {
    let mut lists = AROUND.map(|(x, y)| {
        let bit = bit_at(x, y) & neighbourhood;
        let cells = if bit == 0 { &[] } else { live };
        let moved = cells
            .iter()
            .map(move |&(cell, member)| (cell.offset(-x, -y), member));
        (bit, moved.peekable())
    });
    std::iter::from_fn(move || {
        let place = (lists
            .iter_mut()
            .filter_map(|(_, list)| Some(list.peek()?.0)))
        .min()?;
        let mut around = Around::default();
        for (bit, list) in &mut lists {
            if let Some((_, member)) = list.next_if(|next| next.0 == place) {
                around.block |= *bit;
                around.members[bit.trailing_zeros() as usize] = member as u32;
            }
        }
        Some((place, around))
    })
}

/// Settles a gap between at most two parts, by joining them if one alone would give birth there.
/// Returns false, and does nothing, for a gap between more.
fn settle_gap(gap: &Around, table: &Table, parts: &mut UnionFind) -> bool {
    let (count, gives_birth) = gap.count_parts_and_check_birth(table, parts);
    if count == 2 && gives_birth {
        gap.join(parts);
    }
    count <= 2
}

fn settle_multi_part_gaps(mut gaps: Vec<Around>, table: &Table, parts: &mut UnionFind) {
    loop {
        let before = parts.len();
        gaps.retain(|gap| !settle_gap(gap, table, parts));
        if parts.len() < before {
            continue;
        }
        let giving_birth: Vec<&Around> = (gaps.iter())
            .filter(|gap| gap.count_parts_and_check_birth(table, parts).1)
            .collect();
        if giving_birth.is_empty() {
            return;
        }
        for gap in giving_birth {
            gap.join(parts);
        }
    }
}
