//! The interface that every engine implements. The engines know nothing of each other, and share only this.

use super::hashlife::HashLife;
use super::sparse::{BYTES_PER_CELL, Sparse};
use super::tiles::Tiles;
use super::{Run, Stop, View};
use crate::geometry::{Point, Span};
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::support::poll::Poll;

/// An engine that holds cells. A `memory` argument is the most bytes that the engine may use.
pub(crate) trait Backend: View {
    /// Runs one slice of a run: see [`Run`]. An engine that was made for a rule must be given that rule.
    fn run(&mut self, rule: &Rule, run: &mut Run, poll: Poll) -> Result<(), Stop>;

    fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop>;

    /// Brings the cells of `spans` to life. If memory runs out, only some of the cells are added.
    fn add(&mut self, spans: &mut dyn Iterator<Item = Span>, memory: usize) -> Result<(), Stop> {
        spans
            .flat_map(Span::cells)
            .try_for_each(|cell| self.set(cell, true, memory))
    }

    fn to_tree(&self) -> Tree;

    fn workload(&self) -> Workload;
}

/// Cheap readings of an engine's workload, for the automatic choice of an engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Workload {
    Sparse {
        cells: usize,
    },
    Tiles {
        /// Includes the gliders in flight, since each costs as much as a tile to move to another engine.
        tiles: usize,
    },
    HashLife {
        /// The length in generations of the unfinished jump, or 0 if there is none.
        jump: u64,
    },
}

impl Backend for Sparse {
    fn run(&mut self, rule: &Rule, run: &mut Run, poll: Poll) -> Result<(), Stop> {
        Sparse::run(self, &rule.tables(), rule.grid.as_ref(), run, poll)
    }

    fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop> {
        self.tallied = 0;
        if !alive {
            self.live.remove(&cell);
        } else if self.live.len() < memory / BYTES_PER_CELL {
            self.live.insert(cell);
        } else {
            return Err(Stop::OutOfMemory);
        }
        Ok(())
    }

    fn to_tree(&self) -> Tree {
        Tree::from_cells(self.live.iter().copied().collect())
    }

    fn workload(&self) -> Workload {
        let cells = self.live.len();
        Workload::Sparse { cells }
    }
}

impl Backend for Tiles {
    fn run(&mut self, _: &Rule, run: &mut Run, _: Poll) -> Result<(), Stop> {
        Tiles::run(self, run)
    }

    fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop> {
        Tiles::set(self, cell, alive, memory)
    }

    fn add(&mut self, spans: &mut dyn Iterator<Item = Span>, memory: usize) -> Result<(), Stop> {
        Tiles::add(self, spans, memory)
    }

    fn to_tree(&self) -> Tree {
        Tiles::to_tree(self)
    }

    fn workload(&self) -> Workload {
        Workload::Tiles {
            tiles: self.len() + self.flights(),
        }
    }
}

impl Backend for HashLife {
    fn run(&mut self, _: &Rule, run: &mut Run, _: Poll) -> Result<(), Stop> {
        HashLife::run(self, run)
    }

    fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop> {
        HashLife::set(self, cell, alive, memory)
    }

    fn to_tree(&self) -> Tree {
        HashLife::to_tree(self)
    }

    fn workload(&self) -> Workload {
        Workload::HashLife {
            jump: self.unfinished_jump(),
        }
    }
}
