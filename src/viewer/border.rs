//! When and where a board's border first matters: the board and the plane run side by side until
//! they differ.

use super::Viewer;
use super::board::with_edges;
use crate::board::Edges;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::universe::Universe;

/// The answer is wanted after each cell that is drawn, so the work is limited: to this many cells in
/// all generations, each of which counts as so many more. A clock would give a busy machine no answer.
const MOST_WORK: u128 = 300_000;
const WORK_PER_GENERATION: u128 = 100;

/// One generation of more cells would already take too long.
const MOST_CELLS: u128 = 1 << 18;

/// If more cells differ, none is marked.
const MOST_SHOWN: u128 = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Border {
    /// At this generation these cells differ from what they are on the plane.
    Matters(u64, Vec<Point>),
    /// The board comes back to an earlier state first.
    NeverMatters,
    /// It does not matter up to this generation, and the rest is not known.
    NotYet(u64),
}

impl Border {
    pub(super) fn cells(&self) -> &[Point] {
        match self {
            Self::Matters(_, cells) => cells,
            _ => &[],
        }
    }
}

impl Viewer {
    /// Counted from the latest edit. Infinite edges are compared with dead ones.
    pub(super) fn border(&mut self) -> Option<Border> {
        let (board, edges) = (self.board()?, self.edges()?);
        if self.border.is_none() && self.timeline.origin().population() <= MOST_CELLS {
            let edges = if edges == Edges::Wrap {
                edges
            } else {
                Edges::Dead
            };
            self.border = compare(&self.timeline.origin(), board, edges).ok();
        }
        self.border.clone()
    }
}

/// Cells that start outside the board count on the plane, and are compared once they are next to it.
fn compare(start: &Pattern, board: Rect, edges: Edges) -> Result<Border> {
    let mut work = 0;
    let (mut earlier, area) = with_edges(start, board, edges)?;
    let is_alone = earlier.population() == start.population();
    let mut bounded = Universe::new(&earlier)?;
    let (dx, dy) = (area.left - board.left, area.top - board.top);
    let mut plane = Universe::new(
        &start
            .translated(dx, dy)?
            .with_rule(start.rule.without_grid()),
    )?;
    for age in 1u64.. {
        bounded.advance(1)?;
        plane.advance(1)?;
        let (ours, theirs) = (bounded.to_pattern(), plane.to_pattern_in(area.grown(1)));
        if !ours.same_cells(&theirs) {
            let differing = ours
                .difference(&theirs)?
                .union(&theirs.difference(&ours)?)?;
            let cells = differing.translated(-dx, -dy)?;
            let shown = (cells.population() <= MOST_SHOWN).then(|| cells.cells().collect());
            return Ok(Border::Matters(ours.generation, shown.unwrap_or_default()));
        }
        // Under some B0 rules only every other generation can repeat a state.
        let is_even = (ours.generation - earlier.generation).is_multiple_of(2);
        if is_alone && is_even && ours.same_cells(&earlier) {
            return Ok(Border::NeverMatters);
        }
        work += WORK_PER_GENERATION + plane.population();
        if work > MOST_WORK {
            break;
        }
        if age.is_power_of_two() {
            earlier = ours;
        }
    }
    Ok(Border::NotYet(bounded.generation()))
}
