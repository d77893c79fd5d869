//! When a board's border first matters, which is when the board first differs from the plane.
//!
//! Until then the board and the plane have the same cells, so only the plane is run. It leaps many generations at a
//! time while its cells are clear of the border.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Stepper;
use crate::board::{Board, Edges};
use crate::error::Result;
use crate::geometry::{Rect, Span};
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::support::cycle::CycleFinder;
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;

/// Most boards that reach their border do so within this many generations.
const FIRST_TRY: u64 = 4;

const BABY_STEPS: u64 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Border {
    /// In this generation, these cells of the board or beside it first differ from the plane.
    Matters(u64, Pattern),
    /// The cells die out or repeat before the border changes anything.
    NeverMatters,
    /// The border does not matter up to this generation, where the search has ended.
    NotYet(u64),
}

impl Border {
    /// Runs `plane` until it differs from `board`, which has dead edges unless it `wraps`. Before each leap, `allowed`
    /// says how many more generations may be run.
    pub(crate) fn find(
        plane: &mut Universe,
        (board, wraps): (Rect, bool),
        mut allowed: impl FnMut(&Universe) -> u64,
        poll: Poll,
    ) -> Result<Self> {
        let mut finder = CycleFinder::new(plane.generation().saturating_add(FIRST_TRY), BABY_STEPS);
        let mut bounds = plane.bounds();
        while let Some(before) = bounds {
            let (now, gap, allowed) =
                (plane.generation(), clearance(before, board), allowed(plane));
            if gap.unwrap_or(0) >= allowed {
                return Ok(Self::NotYet(now.saturating_add(allowed)));
            } else if now == finder.due() && plane.show_to(&mut finder, [false; 2]).is_some() {
                break;
            }
            // Cells that touch a wrapping border, or lie outside a dead one, can change the inside of the board too.
            let own_step = match gap {
                Some(gap) if gap > 0 || !wraps => None,
                _ => Some(step_alone(&plane.to_pattern(), board, wraps)?),
            };
            let leap = gap.unwrap_or(0).saturating_add((!wraps).into());
            plane.advance_with(leap.clamp(1, finder.due() - now), &mut *poll)?;
            bounds = plane.bounds();
            if own_step.is_some() || bounds.is_some_and(|it| !board.encloses(it)) {
                let near = plane.to_pattern_in(board.grown(1)).cells_only();
                let differing =
                    near.symmetric_difference(&own_step.unwrap_or_else(|| near.cropped(board)))?;
                if differing.bounds().is_some() {
                    return Ok(Self::Matters(plane.generation(), differing));
                }
            }
        }
        Ok(Self::NeverMatters)
    }
}

/// What the cells of `board` become in one generation within its border, at their places on the plane.
fn step_alone(plane: &Pattern, board: Rect, wraps: bool) -> Result<Pattern> {
    let (own, area) = with_edges(plane, board, if wraps { Edges::Wrap } else { Edges::Dead })?;
    (own.advanced(1)?.cells_only()).translated(board.left - area.left, board.top - area.top)
}

/// The cells of `board` under these edges, and where the board then lies. A bounded grid is always centred on
/// 0,0, and has no cells outside.
pub(crate) fn with_edges(pattern: &Pattern, board: Rect, edges: Edges) -> Result<(Pattern, Rect)> {
    let Some(grid) = edges.grid(board.width(), board.height()) else {
        return Ok((
            pattern.clone().with_rule(pattern.rule.without_grid()),
            board,
        ));
    };
    Board::check_size(board.width(), board.height())?;
    let area = grid.area();
    let mut moved =
        (pattern.cropped(board)).translated(area.left - board.left, area.top - board.top)?;
    moved.rule.grid = Some(grid);
    Ok((moved, area))
}

impl Stepper {
    /// The first generation, within `generations` of the start, at which dead edges keep a cell from
    /// being born. `None` also for other edges, and for a stack. `poll` is called often.
    ///
    /// # Errors
    ///
    /// If the generation would pass 2^64 - 1 or memory runs out, and
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) if `poll` breaks.
    #[doc(hidden)]
    pub fn first_suppressed_birth(
        &self,
        generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<u64>> {
        self.generation_after(generations)?;
        if self.edges != Some(Edges::Dead) || !self.boards.is_lone() || generations == 0 {
            return Ok(None);
        } else if self.has_true_b0() {
            return Ok(Some(self.start.generation + 1));
        }
        match self.first_birth_outside(generations.min(FIRST_TRY), &mut poll)? {
            None if generations > FIRST_TRY => self.first_birth_outside(generations, &mut poll),
            found => Ok(found),
        }
    }

    /// The cells of board `index`, laid on `frame`, that can act beyond its border within so many
    /// generations. Nothing travels faster than a cell a generation.
    pub(super) fn near_border(
        &self,
        index: usize,
        frame: Rect,
        generations: u64,
    ) -> Result<Pattern> {
        let is_near = |span: &Span| {
            let cells = Rect {
                left: span.x,
                top: span.y,
                right: span.x + 64,
                bottom: span.y + 1,
            };
            clearance(cells, frame).is_none_or(|cells| cells < generations)
        };
        let spans = self.boards.spans(index, frame).filter(is_near);
        Ok(Pattern {
            tree: Arc::new(Tree::try_from_spans(spans)?),
            ..self.start.clone()
        })
    }

    fn first_birth_outside(&self, generations: u64, poll: Poll) -> Result<Option<u64>> {
        let board = Rect::new((0, 0), self.frame.width(), self.frame.height())?;
        let mut plane = Universe::new(&self.near_border(0, board, generations)?)?;
        plane.share_threads(&self.threads);
        let target = self.start.generation + generations;
        let allowed = |plane: &Universe| target - plane.generation();
        let poll = &mut |progress| poll(Progress { target, ..progress });
        Ok(
            match Border::find(&mut plane, (board, false), allowed, poll)? {
                Border::Matters(generation, _) => Some(generation),
                Border::NeverMatters | Border::NotYet(_) => None,
            },
        )
    }
}

/// The fewest cells between `inner` and a side of `outer`, or `None` if it reaches outside.
fn clearance(inner: Rect, outer: Rect) -> Option<u64> {
    let across = (inner.left - outer.left).min(outer.right - inner.right);
    let down = (inner.top - outer.top).min(outer.bottom - inner.bottom);
    across.min(down).try_into().ok()
}
