//! The `sparse` engine: the live cells in a hash set. This is the definition of a step, and the
//! other engines are tested against it.
//!
//! Each live cell adds itself to the tally of the nine cells around it, in a hash map. A cell that
//! nobody reached has no live neighbour and stays dead, so the rest of the infinite plane costs
//! nothing. Each direction adds its own bit, so a tally says how many neighbours live and also
//! which, and one look into the rule's table decides the cell.
//!
//! ```text
//!   a blinker      the bits in each tally      next
//!   . . . . .           1 2 3 2 1           . . O . .
//!   . O O O .           1 2 3 2 1           . . O . .
//!   . . . . .           1 2 3 2 1           . . O . .
//! ```
//!
//! A cell's own bit is among them, so under Life it lives with 3 bits, or with 4 if one is its own.

use super::{Run, Stop};
use crate::geometry::{Point, Rect};
use crate::rule::grid::Grid;
use crate::rule::table::{Neighbourhood, Table, bit_at};
use crate::support::hash::{HashMap, HashSet};
use crate::support::poll::Poll;

/// The memory of one live cell between steps, at most.
pub(crate) const BYTES_PER_CELL: usize = 40;

#[derive(Clone, Default)]
pub(crate) struct Sparse {
    pub(crate) live: HashSet<Point>,
    // Scratch space, kept between steps for its allocation.
    tallies: HashMap<Point, Neighbourhood>,
    next: Vec<Point>,
    /// How many live cells an interrupted step has already tallied. Code that changes `live` must reset this to 0.
    pub(crate) tallied: usize,
}

impl Sparse {
    /// Runs one generation, or on an error changes no cell. Now and then `check` is told the bytes in use, and may
    /// interrupt the step. The next call then resumes the step.
    pub(crate) fn step(
        &mut self,
        rule: &Table,
        grid: Option<&Grid>,
        mut check: impl FnMut(usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.tallied == 0 {
            self.tallies.clear();
        }
        for &cell in self.live.iter().skip(self.tallied) {
            tally(&mut self.tallies, cell);
            if let Some(grid) = grid {
                grid.images(cell, 1, |image| tally(&mut self.tallies, image));
            }
            self.tallied += 1;
            if self.tallied.is_multiple_of(4096) {
                check(self.bytes())?;
            }
        }
        self.tallied = 0;

        // Every cell is written down, and only those that live are kept: a branch on the rule would
        // be guessed wrong too often.
        self.next.resize(self.tallies.len(), Point::default());
        let mut count: usize = 0;
        for (&cell, &neighbourhood) in &self.tallies {
            self.next[count] = cell;
            count += usize::from(rule.lives(neighbourhood));
        }
        self.next.truncate(count);
        if let Some(grid) = grid {
            self.next.retain(|&cell| grid.contains(cell));
        }
        if !self.next.iter().all(|&cell| Rect::PLANE.contains(cell)) {
            return Err(Stop::OffPlane);
        }

        // The cells go through a list so that the set can make room first: pouring one hash table
        // straight into a growing one takes more than linear time.
        self.live.clear();
        self.live.reserve(self.next.len());
        self.live.extend(&self.next);

        // After a population crash, iterating over the oversized tables would take most of the time.
        self.live.shrink_to(4 * self.live.len());
        self.tallies.shrink_to(4 * self.tallies.len());
        Ok(())
    }

    /// Steps through a slice of a run.
    pub(crate) fn run(
        &mut self,
        tables: &[Table; 2],
        grid: Option<&Grid>,
        run: &mut Run,
        poll: Poll,
    ) -> Result<(), Stop> {
        while run.remaining() > 0 && !self.live.is_empty() {
            self.step(
                &tables[(run.generation % 2) as usize],
                grid,
                |bytes| match bytes > run.memory {
                    true => Err(Stop::OutOfMemory),
                    false => run.report(poll),
                },
            )?;
            run.generation += 1;
            if run.is_late() {
                return Ok(());
            }
        }
        run.generation = run.target;
        Ok(())
    }

    /// The memory in use, with room for the map to grow or for its cells to be born.
    pub(crate) fn bytes(&self) -> usize {
        self.live.allocation_size() + 3 * self.tallies.allocation_size()
    }
}

/// Tells `cell` and its eight neighbours that it is alive.
#[inline(always)]
fn tally(tallies: &mut HashMap<Point, Neighbourhood>, cell: Point) {
    for dy in [-1, 0, 1] {
        for dx in [-1, 0, 1] {
            *tallies.entry(cell.offset(dx, dy)).or_default() |= bit_at(-dx, -dy);
        }
    }
}
