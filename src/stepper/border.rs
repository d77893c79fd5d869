//! When dead edges first make a difference. Until a cell is born outside the board, the plane and
//! the bounded board are the same.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Stepper;
use crate::board::Edges;
use crate::error::Result;
use crate::geometry::{Rect, Span};
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::support::cycle::CycleFinder;
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;

/// Most boards that reach their border do so within this many generations.
const FIRST_LOOK: u64 = 4;

const BABY_STEPS: u64 = 8;

impl Stepper {
    /// The first generation, within `generations` of the start, at which dead edges keep a cell from
    /// being born. `None` also for other edges, and for a stack. `poll` is called often.
    ///
    /// # Errors
    ///
    /// If the generation would pass 2^64 - 1 or memory runs out, and
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) if `poll` breaks.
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
        match self.first_birth_outside(generations.min(FIRST_LOOK), &mut poll)? {
            None if generations > FIRST_LOOK => self.first_birth_outside(generations, &mut poll),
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

    /// The run leaps by as many generations as the cells are from the border.
    fn first_birth_outside(&self, generations: u64, poll: Poll) -> Result<Option<u64>> {
        let board = Rect::new((0, 0), self.frame.width(), self.frame.height())?;
        let mut plane = Universe::new(&self.near_border(0, board, generations)?)?;
        plane.share_threads(&self.threads);

        let target = self.start.generation + generations;
        let mut finder =
            CycleFinder::new(plane.generation().saturating_add(FIRST_LOOK), BABY_STEPS);
        while let Some(bounds) = plane.bounds() {
            let now = plane.generation();
            let Some(clearance) = clearance(bounds, board) else {
                return Ok(Some(now));
            };
            // A state that comes back will never reach the border.
            if clearance >= target - now
                || (now == finder.due() && plane.show_to(&mut finder, [false; 2]).is_some())
            {
                break;
            }
            let leap = (clearance + 1).min(finder.due() - now);
            plane.advance_with(leap, |progress| poll(Progress { target, ..progress }))?;
        }
        Ok(None)
    }
}

/// The fewest cells between `inner` and a side of `outer`, or `None` if it reaches outside.
fn clearance(inner: Rect, outer: Rect) -> Option<u64> {
    let across = (inner.left - outer.left).min(outer.right - inner.right);
    let down = (inner.top - outer.top).min(outer.bottom - inner.bottom);
    across.min(down).try_into().ok()
}
