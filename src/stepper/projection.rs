//! A board on the plane: projected there, run by an engine, and read back through a window.
//!
//! Dead and wrapped edges become a grid around the origin. Under a B0 rule the plane stores the
//! cells that differ from the background, so true cells take some care. After one generation the
//! background is alive, and the cells that differ from it are those that the rule kills: a step
//! under the *opposite* rule, which has no B0. From there the plane goes on as it always does.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::{Stepper, has_live_background};
use crate::board::{Stack, stack};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::rule::grid::Surface;
use crate::rule::table::Table;
use crate::support::cycle::CycleFinder;
use crate::support::hash::FxBuildHasher;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;
use crate::universe::Universe;

/// A board of up to this many cells is unpacked to bytes, which is the quickest way to load it into a universe.
const SMALL_BOARD: usize = 1 << 16;

const BABY_STEPS: u64 = 8;

pub(super) struct Projection<'a> {
    stepper: &'a Stepper,
    threads: &'a Threads,
    /// The rule, with the grid that is equivalent to the edges.
    rule: Rule,
    /// Where the board lies, and what is read back.
    frame: Rect,
    window: Rect,
    universe: Universe,
}

impl Stepper {
    /// The rule with the grid that is equivalent to the edges, and where a board lies on that grid.
    pub(super) fn on_plane(&self) -> (Rule, Rect) {
        let (width, height) = (self.boards.width() as u64, self.boards.height() as u64);
        let added = self.edges.and_then(|edges| edges.grid(width, height));
        let rule = Rule {
            grid: added.or(self.start.rule.grid),
            ..self.start.rule
        };
        (rule, added.map_or(self.frame, |grid| grid.area()))
    }
}

impl<'a> Projection<'a> {
    /// An empty projection. `project` loads a board into it.
    pub(super) fn new(stepper: &'a Stepper, threads: &'a Threads) -> Result<Self> {
        let (rule, frame) = stepper.on_plane();
        let projection = Self {
            stepper,
            threads,
            rule,
            frame,
            window: stepper.window.unwrap_or(frame),
            universe: Universe::default(),
        };
        if projection.has_dead_wall() && stepper.plain_edges().is_none() {
            let message = "true cells under a B0 rule need the whole of a P grid as the board";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(projection)
    }

    pub(super) fn project(&mut self, boards: &Stack, index: usize) -> Result<()> {
        self.universe = if boards.area() <= SMALL_BOARD {
            Universe::from_board(&boards.try_board(index)?, self.frame.top_left())?
        } else {
            let tree = Arc::new(Tree::try_from_spans(boards.spans(index, self.frame))?);
            Universe::new(&Pattern {
                tree,
                ..Pattern::default()
            })?
        };
        if self.stepper.has_true_b0() {
            let table = Table::from_fn(|block| !self.rule.table.lives(block));
            self.universe.set_rule(Rule { table, ..self.rule })?;
        } else {
            self.universe.set_rule(self.rule)?;
            self.universe.set_generation(self.stepper.start.generation);
        }
        self.universe.share_threads(self.threads);
        self.universe.set_engine(self.stepper.engine)
    }

    /// `poll` is told how many of the `generations` are done.
    pub(super) fn advance(&mut self, generations: u64, poll: Poll) -> Result<()> {
        if self.has_dead_wall() {
            return self.advance_inside_wall(generations, poll);
        }
        let start = self.universe.generation();
        let mut poll = |now: Progress| poll(Progress::of(now.generation - start, generations));
        if self.stepper.has_true_b0() && start == 0 && generations > 0 {
            self.universe.advance_with(1, &mut poll)?;
            self.universe.set_rule(self.rule)?;
        }
        let done = self.universe.generation() - start;
        self.universe.advance_with(generations - done, poll)
    }

    /// Whether the cells outside the board must stay dead although a B0 rule brings the background to life.
    fn has_dead_wall(&self) -> bool {
        let is_walled = self
            .rule
            .grid
            .is_some_and(|grid| grid.surface == Surface::Plane);
        is_walled && self.stepper.has_true_b0()
    }

    /// Inside a dead wall, each generation is one step under the opposite rule, after which the board
    /// is read back and projected again.
    fn advance_inside_wall(&mut self, generations: u64, poll: Poll) -> Result<()> {
        let (mut finder, mut done): (CycleFinder<Stack>, u64) =
            (CycleFinder::new(1, BABY_STEPS), 0);
        while done < generations {
            self.universe
                .advance_with(1, |_| poll(Progress::of(done, generations)))?;
            let board = self.board()?;
            self.project(&board, 0)?;
            done += 1;
            if done == finder.due()
                && let Some(cycle) =
                    finder.look(|_| FxBuildHasher.hash_one(&board), || board.clone())
            {
                done += cycle.whole_rounds(generations - done);
            }
        }
        Ok(())
    }

    /// Writes the window's cells into `board`, which starts out dead and is packed as in a stack.
    pub(super) fn store(&self, board: &mut [u64]) -> Result<()> {
        match self.is_inverted() {
            true => board.copy_from_slice(self.board()?.words()),
            false => stack::paint(board, self.window, self.universe.spans(self.window)),
        }
        Ok(())
    }

    pub(super) fn population(&self) -> u64 {
        let stored = self.universe.population_in(self.window) as u64;
        match self.is_inverted() {
            true => self.window.width() * self.window.height() - stored,
            false => stored,
        }
    }

    /// Whether the plane stores the dead cells where the live ones are wanted.
    fn is_inverted(&self) -> bool {
        let generation = self.universe.generation();
        self.stepper.true_cells && generation > 0 && has_live_background(&self.rule, generation)
    }

    pub(super) fn board(&self) -> Result<Stack> {
        let mut board =
            Stack::dead(&[self.window.height() as usize, self.window.width() as usize])?;
        stack::paint(
            board.words_mut(),
            self.window,
            self.universe.spans(self.window),
        );
        if self.is_inverted() {
            board.invert();
        }
        Ok(board)
    }
}
