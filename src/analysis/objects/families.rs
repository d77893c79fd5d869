//! Which pieces of a state have to do with each other, as a run shows it.

use super::cycle::{Cycle, Placed, explosion};
use super::groups::chains;
use super::shape::Shape;
use super::union_find::UnionFind;
use crate::analysis::bitmap::Bitmap;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::geometry::Point;
use crate::support::hash::{HashMap, HashSet};

/// So many generations are laid on top of each other at a time. With more, the trails of ships that
/// follow each other would join.
const EXPOSURE: u64 = 8;

/// Pieces are of one family if their offspring have come within reach of each other.
pub(in crate::analysis) struct Families {
    pub(in crate::analysis) pieces: UnionFind,
    /// Each live cell at the end of the run, with a piece from which it stems.
    offspring: Vec<(Point, usize)>,
    generations: u64,
}

impl Families {
    /// Runs all `pieces` together for `generations`, or until they explode.
    pub(in crate::analysis) fn of(
        pieces: &[&[Point]],
        generations: u64,
        runner: &Runner,
    ) -> Result<Self> {
        let mut families = Self {
            pieces: UnionFind::new(pieces.len()),
            offspring: numbered(pieces).collect(),
            generations: 0,
        };
        families.offspring.sort_unstable();
        let lively = 1..=explosion(families.offspring.len());
        let mut universe = runner.alone(numbered(pieces).map(|(cell, _)| cell))?;
        while families.generations < generations && lively.contains(&universe.population()) {
            let mut envelope = Bitmap::of(&universe);
            for _ in 0..EXPOSURE {
                runner.advance(&mut universe, 1)?;
                envelope.add(&universe);
            }
            families.follow(&envelope.cells(), Bitmap::of(&universe).cells());
        }
        Ok(families)
    }

    /// Goes on to `later` cells, by way of the `envelope` that was covered. Every cell is born beside
    /// an older one, so each patch of that holds some of the earlier offspring.
    fn follow(&mut self, envelope: &[Point], later: Vec<Point>) {
        let mut patches = chains(envelope);
        let mut owners: Vec<Option<usize>> = vec![None; envelope.len()];
        let mut index_of = indices_in(envelope);
        for (cell, piece) in self.offspring.drain(..) {
            let owner = *owners[patches.class(index_of(cell))].get_or_insert(piece);
            self.pieces.join(owner, piece);
        }
        let mut index_of = indices_in(envelope);
        for cell in later {
            let owner = owners[patches.class(index_of(cell))];
            self.offspring.extend(owner.map(|piece| (cell, piece)));
        }
        self.generations += EXPOSURE;
    }

    /// A spark may die without coming near the object that threw it. But that object's offspring
    /// come back within `patience`, and taken back in time they have the spark. This looks for it
    /// among the families with a piece that `is_open`.
    pub(in crate::analysis) fn adopt_sparks(
        &mut self,
        pieces: &[&[Point]],
        is_open: impl Fn(usize) -> bool,
        patience: u64,
        runner: &Runner,
    ) -> Result<()> {
        let classes: Vec<usize> = (0..pieces.len())
            .map(|piece| self.pieces.class(piece))
            .collect();
        let living: HashSet<usize> = self
            .offspring
            .iter()
            .map(|&(_, piece)| classes[piece])
            .collect();
        let sparks: HashMap<Point, usize> = numbered(pieces)
            .filter(|&(_, piece)| !living.contains(&classes[piece]))
            .collect();
        if sparks.is_empty() {
            return Ok(());
        }
        let open: HashSet<usize> = (0..pieces.len())
            .filter_map(|piece| is_open(piece).then_some(classes[piece]))
            .collect();
        let offspring = self
            .offspring
            .iter()
            .map(|&(cell, piece)| (piece, (cell, piece)));
        for family in self.pieces.sort(offspring) {
            let (_, piece) = family[0];
            let (shape, corner) = Shape::of(family.into_iter().map(|(cell, _)| cell));
            if open.contains(&classes[piece])
                && let Some(cycle) = Cycle::find(&shape, patience, runner)?
            {
                let cycle = cycle.into();
                for cell in (Placed { cycle, corner }).cells(-(self.generations as i64)) {
                    (sparks.get(&cell)).inspect(|&&spark| self.pieces.join(piece, spark));
                }
            }
        }
        Ok(())
    }
}

/// Each cell, with the index of its piece.
fn numbered(pieces: &[&[Point]]) -> impl Iterator<Item = (Point, usize)> {
    (pieces.iter().zip(0..)).flat_map(|(cells, piece)| cells.iter().map(move |&cell| (cell, piece)))
}

/// Finds cells of `envelope` that are asked for in reading order.
fn indices_in(envelope: &[Point]) -> impl FnMut(Point) -> usize {
    let mut index: usize = 0;
    move |cell| {
        while envelope[index] < cell {
            index += 1;
        }
        index
    }
}
