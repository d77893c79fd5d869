//! Treats a rectangle of the plane as a board. For dead or wrapping edges the rule gets a bounded grid. For infinite
//! edges the rectangle is only marked, and the cells run on the unbounded plane.

use super::Viewer;
use super::undo::Action;
use crate::board::Edges;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::stepper::border::with_edges;

impl Viewer {
    /// `None` also for a grid that is unbounded one way.
    pub(super) fn board(&self) -> Option<Rect> {
        match self.universe().rule().grid {
            Some(grid) => (grid.width.min(grid.height) > 0).then(|| grid.area()),
            None => self.timeline.window(),
        }
    }

    /// `None` if there is no board, or its grid is twisted or shifted.
    pub(super) fn edges(&self) -> Option<Edges> {
        self.board()?;
        (self.universe().rule().grid).map_or(Some(Edges::Infinite), Edges::of_grid)
    }

    pub(super) fn mark_board(&mut self) -> Result<()> {
        let live = self.universe().bounds_in(self.visible());
        let around_cells = live.map(|cells| cells.with_margin(2)).transpose()?;
        let window = self.tool.selected_area().or(around_cells);
        self.set_window(Some(window.unwrap_or(self.visible())))?;
        self.tool.select(None);
        Ok(())
    }

    /// Makes `window` a board with infinite edges, or removes the board. The rule loses any grid, and the present cells
    /// become the board's starting state.
    pub(super) fn set_window(&mut self, window: Option<Rect>) -> Result<()> {
        let present = Pattern::clone(&self.timeline.present());
        let rule = present.rule.without_grid();
        self.change_setting(present.with_rule(rule), window, Action::Edit)
    }

    /// Runs the board again from its start to the present generation, so that the user can compare edges at one moment.
    pub(super) fn set_edges(&mut self, edges: Edges) -> Result<()> {
        let board =
            (self.board()).ok_or(Error::invalid("there is no board: mark a window first"))?;
        let origin = self.timeline.origin();
        let (start, area) = with_edges(&origin, board, edges)?;
        if start.population() < origin.population() {
            self.notify("the cells outside the board are gone: undo brings them back");
        }
        let generation = self.timeline.generation();
        self.remember(Action::Replacement);
        self.timeline.restart(start, Some(area));
        self.tool.select(None);
        self.view.follow = None;
        (self.view.camera).travel((area.left - board.left, area.top - board.top), 1, [0, 1]);
        self.run_again_to(generation);
        Ok(())
    }
}
