//! Groups the pieces of a state into *clusters*, by running them and seeing which interact.

use super::cycle::{Cycle, Placed, explosion};
use super::groups::{REACH, chains};
use super::shape::Shape;
use super::union_find::UnionFind;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::geometry::Point;
use crate::support::hash::{HashMap, HashSet};
use crate::universe::bitmap::Bitmap;

/// The envelope (every cell that has been alive) is taken over this many generations at a time. With more, the trails
/// of ships that follow each other would join.
const ENVELOPE_GENERATIONS: u64 = 8;

/// Two pieces are in one cluster if their descendants have come within reach of each other.
pub(in crate::analysis) struct Clusters {
    pub(in crate::analysis) pieces: UnionFind,
    /// Each live cell at the end of the run, with a piece from which it stems.
    descendants: Vec<(Point, usize)>,
    generations: u64,
}

impl Clusters {
    /// Runs all `pieces` together for `generations`, or until they explode.
    pub(in crate::analysis) fn of(
        pieces: &[&[Point]],
        generations: u64,
        runner: &Runner,
    ) -> Result<Self> {
        let mut clusters = Self {
            pieces: UnionFind::new(pieces.len()),
            descendants: numbered(pieces).collect(),
            generations: 0,
        };
        clusters.descendants.sort_unstable();
        let allowed_population = 1..=explosion(clusters.descendants.len());
        let mut universe = runner.alone(numbered(pieces).map(|(cell, _)| cell))?;
        while clusters.generations < generations
            && allowed_population.contains(&universe.population())
        {
            let mut envelope = Bitmap::of(&universe);
            for _ in 0..ENVELOPE_GENERATIONS {
                runner.advance(&mut universe, 1)?;
                envelope.add(&universe);
            }
            clusters.follow(&envelope.cells(), Bitmap::of(&universe).cells());
        }
        Ok(clusters)
    }

    /// Hands each piece's ancestry on to the `later` cells, and joins the pieces that share a
    /// connected patch of `envelope`. Every cell is born beside an older one, so each patch holds
    /// some of the earlier descendants.
    fn follow(&mut self, envelope: &[Point], later: Vec<Point>) {
        let mut patches = chains(envelope, REACH);
        let mut owners: Vec<Option<usize>> = vec![None; envelope.len()];
        let mut index_of = indices_in(envelope);
        for (cell, piece) in self.descendants.drain(..) {
            let owner = *owners[patches.class(index_of(cell))].get_or_insert(piece);
            self.pieces.join(owner, piece);
        }
        let mut index_of = indices_in(envelope);
        for cell in later {
            let owner = owners[patches.class(index_of(cell))];
            self.descendants.extend(owner.map(|piece| (cell, piece)));
        }
        self.generations += ENVELOPE_GENERATIONS;
    }

    /// Joins sparks to the objects that threw them. A spark may die without coming near its object,
    /// but that object's descendants come back within `max_period`, and their cycle, run backwards to
    /// the start, includes the spark. Only clusters with a piece that `is_unresolved` are tried.
    pub(in crate::analysis) fn attach_sparks(
        &mut self,
        pieces: &[&[Point]],
        is_unresolved: impl Fn(usize) -> bool,
        max_period: u64,
        runner: &Runner,
    ) -> Result<()> {
        let classes: Vec<usize> = (0..pieces.len())
            .map(|piece| self.pieces.class(piece))
            .collect();
        let living: HashSet<usize> = self
            .descendants
            .iter()
            .map(|&(_, piece)| classes[piece])
            .collect();
        let sparks: HashMap<Point, usize> = numbered(pieces)
            .filter(|&(_, piece)| !living.contains(&classes[piece]))
            .collect();
        if sparks.is_empty() {
            return Ok(());
        }
        let unresolved: HashSet<usize> = (0..pieces.len())
            .filter_map(|piece| is_unresolved(piece).then_some(classes[piece]))
            .collect();
        let descendants = self
            .descendants
            .iter()
            .map(|&(cell, piece)| (piece, (cell, piece)));
        for cluster in self.pieces.group_by_class(descendants) {
            let (_, piece) = cluster[0];
            let (shape, corner) = Shape::of(cluster.into_iter().map(|(cell, _)| cell));
            if unresolved.contains(&classes[piece])
                && let Some(cycle) = Cycle::find(&shape, max_period, runner)?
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

/// A function that gives a cell's index in `envelope`. Cells must be asked for in reading order.
fn indices_in(envelope: &[Point]) -> impl FnMut(Point) -> usize {
    let mut index: usize = 0;
    move |cell| {
        while envelope[index] < cell {
            index += 1;
        }
        index
    }
}
