//! Changing cells by hand.

use std::sync::Arc;

use super::Universe;
use super::cells::FEW_CELLS;
use crate::engine::{Backend, Stop};
use crate::error::Result;
use crate::geometry::{Point, Rect, Span, off_the_plane};
use crate::pattern::Pattern;
use crate::quadtree::Quadtree;
use crate::support::engine_name::Engine;

/// A tree with more cells than this for each node is mostly repeats, and is not worth listing.
const CELLS_PER_NODE: u128 = 64;

impl Universe {
    /// Makes a cell alive or dead. It loses any mark.
    ///
    /// # Errors
    ///
    /// If the cell lies off the plane or outside the grid, or does not fit in the memory limit.
    pub fn set(&mut self, cell: impl Into<Point>, alive: bool) -> Result<()> {
        let cell = cell.into();
        self.rule.check_holds(Some(Rect::new(cell, 1, 1)?))?;
        match self.history {
            Some(_) => {
                self.change(|all| all.with_state(&Pattern::from_cells([cell])?, alive.into()))
            }
            None => self.set_cell(cell, alive),
        }
    }

    /// Sets a cell in the engine, and leaves any marks as they are.
    pub(super) fn set_cell(&mut self, cell: Point, alive: bool) -> Result<()> {
        self.edit(|cells, memory| cells.set(cell, alive, memory))
            .map_err(|stop| self.explain(stop))
    }

    /// Edits the whole state as a pattern, which suits marks and many cells.
    fn change(&mut self, edit: impl FnOnce(&Pattern) -> Result<Pattern>) -> Result<()> {
        self.restore(edit(&self.to_pattern())?);
        self.is_edited = true;
        Ok(())
    }

    /// Adds the live cells of `pattern`, and any marks, with the pattern's 0,0 at `origin`.
    ///
    /// # Errors
    ///
    /// If a cell would lie off the plane or outside the grid, and then none is added. After
    /// [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), for a union of too many quadtree nodes,
    /// some may have been added.
    pub fn place(&mut self, pattern: &Pattern, origin: impl Into<Point>) -> Result<()> {
        let (Point { x: dx, y: dy }, tree) = (origin.into(), &*pattern.tree);
        if self.history.is_some() || pattern.has_history() {
            let moved = pattern.translated(dx, dy)?;
            self.rule.check_keeps_history()?;
            self.rule.check_holds(moved.extent())?;
            return self.change(|all| all.union(&moved));
        }
        let Some(bounds) = tree.bounds() else {
            return Ok(());
        };
        let moved = bounds
            .translated(dx, dy)
            .map_err(|_| off_the_plane("the pattern"))?;
        self.rule.check_holds(Some(moved))?;

        let spans = || {
            let shift = |span: Span| Span {
                x: span.x + dx,
                y: span.y + dy,
                ..span
            };
            tree.spans(bounds).map(shift)
        };
        let worth_listing = (CELLS_PER_NODE * tree.len() as u128).max(FEW_CELLS as u128);
        if tree.population() > worth_listing
            || self
                .edit(|cells, memory| cells.add(&mut spans(), memory))
                .is_err()
        {
            let moved = tree.translated(dx.into(), dy.into())?;
            self.is_edited = true;
            self.store(Arc::new(self.cells.to_tree().united(&moved)?));
        }
        Ok(())
    }

    /// Adds the cells that `other` has in `window`. After an error, some may have been added.
    #[cfg(feature = "viewer")]
    pub(crate) fn add_cells_of(&mut self, other: &Self, window: Rect) -> Result<()> {
        self.edit(|cells, memory| cells.add(&mut other.spans(window), memory))
            .map_err(|stop| self.explain(stop))
    }

    /// Kills the cells inside `window`, and takes away its marks.
    ///
    /// # Errors
    ///
    /// If the rest needs too many quadtree nodes.
    pub fn erase(&mut self, window: Rect) -> Result<()> {
        if self.history.is_some() || self.population_in(window) > FEW_CELLS as u128 {
            return self.change(|all| all.erased(window));
        }
        let cells: Vec<Point> = self.cells_in(window).collect();
        (cells.into_iter()).try_for_each(|cell| self.set_cell(cell, false))
    }

    /// Kills every cell, and takes away every mark. The rule and the generation stay.
    pub fn clear(&mut self) {
        (self.cells, self.selector) = Default::default();
        (self.history.iter_mut()).for_each(|history| history.marks = Arc::default());
    }

    /// Applies `change`, which must be safe to repeat, in the engine that holds the cells. If the cells are only
    /// stored, or that engine has no room, they move to an engine and stay there for the edits that follow.
    fn edit(
        &mut self,
        change: impl Fn(&mut dyn Backend, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.is_edited = true;
        let change_in = |universe: &mut Self, engine: Engine| {
            let memory = universe.room(engine);
            change(universe.cells.backend_mut(), memory)
        };
        if self
            .cells
            .engine()
            .is_some_and(|engine| change_in(self, engine).is_ok())
        {
            return Ok(());
        }
        self.begin_call(0);
        self.with_engine(change_in)
    }
}
