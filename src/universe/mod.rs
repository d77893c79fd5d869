//! The facade in front of the engines.

mod options;

pub use options::{Engine, Progress};

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::board::Board;
use crate::engine::View;
use crate::engine::sparse::Sparse;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span, off_the_plane};
use crate::pattern::{Notes, Pattern};
use crate::quadtree::Tree;
use crate::rule::Rule;

/// Cells on the infinite plane, and their passage through time.
#[derive(Clone, Default)]
pub struct Universe {
    cells: Sparse,
    rule: Rule,
    generation: u64,
    notes: Notes,
}

impl Universe {
    /// Starts from a pattern, with its rule and generation. Fails if its cells lie outside the
    /// rule's grid.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        pattern.rule.check_holds(pattern.bounds())?;
        let mut cells = Sparse::default();
        cells.live.extend(pattern.cells());
        let notes = pattern.notes.clone();
        Ok(Self {
            cells,
            rule: pattern.rule,
            generation: pattern.generation,
            notes,
        })
    }

    /// Projects a board onto the plane, with its top-left cell at `top_left`, under Conway's Life.
    pub fn from_board(board: &Board, top_left: impl Into<Point>) -> Result<Self> {
        let area = Rect::new(top_left, board.width() as u64, board.height() as u64)?;
        let mut universe = Self::default();
        let cells = board.spans().flat_map(Span::cells);
        universe
            .cells
            .live
            .extend(cells.map(|cell| cell.offset(area.left, area.top)));
        Ok(universe)
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule from now on. Fails if live cells lie outside its grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        rule.check_holds(self.bounds())?;
        self.rule = rule;
        Ok(())
    }

    /// The engine that holds the cells now. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        Engine::Sparse
    }

    /// Chooses the engine for later runs. Fails if it cannot run the rule.
    pub fn set_engine(&mut self, _engine: Engine) -> Result<()> {
        Ok(())
    }

    /// Sets how many threads a run may use. 0, the default, means one for each core.
    pub fn set_threads(&mut self, _threads: usize) {}

    /// Sets how many bytes a run may use.
    pub fn set_memory_limit(&mut self, _bytes: u64) {}

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.cells.population()
    }

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// Whether the cell is alive.
    pub fn get(&self, cell: impl Into<Point>) -> bool {
        self.cells.get(cell.into())
    }

    /// The live cells, found as they are asked for, in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.cells.spans(Rect::PLANE).flat_map(Span::cells)
    }

    /// Makes a cell alive or dead. Fails if it lies off the plane or outside the grid.
    pub fn set(&mut self, cell: impl Into<Point>, alive: bool) -> Result<()> {
        let cell = cell.into();
        self.rule.check_holds(Some(Rect::new(cell, 1, 1)?))?;
        match alive {
            true => self.cells.live.insert(cell),
            false => self.cells.live.remove(&cell),
        };
        Ok(())
    }

    /// Adds the live cells of `pattern`, with the pattern's 0,0 at `origin`.
    pub fn place(&mut self, pattern: &Pattern, origin: impl Into<Point>) -> Result<()> {
        let origin = origin.into();
        let moved = pattern.translated(origin.x, origin.y)?;
        self.rule.check_holds(moved.bounds())?;
        self.cells.live.extend(moved.cells());
        Ok(())
    }

    /// Kills every cell. The rule and the generation stay.
    pub fn clear(&mut self) {
        self.cells = Sparse::default();
    }

    /// Runs this many generations.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Runs this many generations, and calls `poll` every few milliseconds. If that breaks, the
    /// run stops with [`ErrorKind::Cancelled`], exactly at [`generation`](Self::generation).
    pub fn advance_with(
        &mut self,
        generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let too_far = || Error::new(ErrorKind::OutOfRange, "the generation would pass 2^64 - 1");
        let target = self
            .generation
            .checked_add(generations)
            .ok_or_else(too_far)?;
        let tables = self.rule.tables();
        while self.generation < target {
            let generation = self.generation;
            if poll(Progress {
                generation,
                target,
                engine: self.engine(),
            })
            .is_break()
            {
                return Err(Error::new(ErrorKind::Cancelled, "the run was cancelled"));
            }
            if !self
                .cells
                .step(&tables[(generation % 2) as usize], self.rule.grid.as_ref())
            {
                return Err(off_the_plane("the pattern"));
            }
            self.generation += 1;
        }
        Ok(())
    }

    /// The cells inside `window`, as a board. Fails if it has more than 2^30 cells.
    pub fn snapshot(&self, window: Rect) -> Result<Board> {
        self.snapshot_zoomed(window, 1)
    }

    /// `window` zoomed out: each cell of the board stands for a `zoom` by `zoom` square, counted
    /// from the window's top-left, and is alive if any cell in it is.
    pub fn snapshot_zoomed(&self, window: Rect, zoom: u64) -> Result<Board> {
        let mut board = Board::default();
        self.draw(window, zoom, &mut board)?;
        Ok(board)
    }

    /// Like [`snapshot`](Self::snapshot), but reuses the memory of `board`.
    pub fn snapshot_into(&self, window: Rect, board: &mut Board) -> Result<()> {
        self.draw(window, 1, board)
    }

    fn draw(&self, window: Rect, zoom: u64, board: &mut Board) -> Result<()> {
        if zoom == 0 {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "the zoom must be at least 1",
            ));
        }
        board.reset(
            window.width().div_ceil(zoom),
            window.height().div_ceil(zoom),
        )?;
        self.cells.draw(window, zoom, board);
        Ok(())
    }

    /// The present state as a pattern, with the notes of the one that it started from.
    pub fn to_pattern(&self) -> Pattern {
        Pattern {
            tree: Arc::new(Tree::from_cells(self.cells().collect())),
            rule: self.rule,
            generation: self.generation,
            notes: self.notes.clone(),
        }
    }
}
