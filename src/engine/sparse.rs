//! The `sparse` engine: the live cells in a hash set. This is the definition of a step, and the
//! other engines are tested against it.
//!
//! Each live cell adds itself to the tally of the nine cells around it, in a hash map. A cell that
//! nobody reached has no live neighbour and stays dead, so the rest of the infinite plane costs
//! nothing. Each direction adds its own bit, so a tally says how many neighbours live and also
//! which, and one look into the rule's table decides the cell.

use crate::geometry::{Point, Rect};
use crate::hash::{HashMap, HashSet};
use crate::rule::grid::Grid;
use crate::rule::table::{Neighbourhood, Table, bit_at};

#[derive(Clone, Default)]
pub(crate) struct Sparse {
    pub(crate) live: HashSet<Point>,
    // Scratch space, kept between steps for its allocation.
    tallies: HashMap<Point, Neighbourhood>,
    next: Vec<Point>,
}

impl Sparse {
    /// Runs one generation. Returns false, and changes nothing, if a cell would leave the plane.
    pub(crate) fn step(&mut self, rule: &Table, grid: Option<&Grid>) -> bool {
        self.tallies.clear();
        for &cell in &self.live {
            tally(&mut self.tallies, cell);
            if let Some(grid) = grid {
                grid.images(cell, 1, |image| tally(&mut self.tallies, image));
            }
        }

        self.next.clear();
        for (&cell, &neighbourhood) in &self.tallies {
            if rule.lives(neighbourhood) && grid.is_none_or(|grid| grid.contains(cell)) {
                self.next.push(cell);
            }
        }
        if !self.next.iter().all(|&cell| Rect::PLANE.contains(cell)) {
            return false;
        }

        // The cells go through a list so that the set can make room first: pouring one hash table
        // straight into a growing one takes more than linear time.
        self.live.clear();
        self.live.reserve(self.next.len());
        self.live.extend(&self.next);

        // After a population crash, walking the oversized tables would set the pace.
        self.live.shrink_to(4 * self.live.len());
        self.tallies.shrink_to(4 * self.tallies.len());
        true
    }
}

/// Tells `cell` and its eight neighbours that it is alive.
fn tally(tallies: &mut HashMap<Point, Neighbourhood>, cell: Point) {
    for dy in -1..=1 {
        for dx in -1..=1 {
            *tallies.entry(cell.offset(dx, dy)).or_default() |= bit_at(-dx, -dy);
        }
    }
}
