//! Takes a pattern apart as it stands, also where its objects are about to collide.
//!
//! A [`Separation`] tries all cells within reach of each other as one object, so a glider that is about to hit an
//! object is left over together with it. But cells that do not touch need not belong together. So each *piece* (a set
//! of touching cells) that comes back alone is taken out of the left-over cells, and the others are tried again. Ships
//! are taken out before objects that stand still, because a shuttle needs its blocks.

use super::classify::{Classifier, Finding, Limits};
use super::context::Context;
use super::motion::meetings::Meetings;
use super::objects::cycle::{Placed, cells_of};
use super::objects::groups::pieces;
use super::objects::shape::bounds;
use super::separate::{Effort, Separation};
use super::stabilize::Stabilizer;
use crate::error::Result;
use crate::geometry::Point;
use crate::support::hash::HashSet;
use crate::universe::Universe;

/// A piece is tried alone for this many generations.
const SHORT_PERIOD: u64 = 32;

/// With this as its longest period, a separation runs its clusters through a whole [`SHORT_PERIOD`].
const QUICK_PERIOD: u64 = 4 * SHORT_PERIOD;

/// A ship that has lost its sparks has them again after this many generations.
const SPARK_TIME: u64 = 8;

/// Objects within this distance of what is left over are tried with it again.
const SURROUNDINGS: i64 = 256;

/// A full analysis decides whether long periods are worth looking for, but only if the population is at most
/// `FEW_CELLS` and the left-over cells span at most `ONE_PLACE`. If they lie further apart, one part may destroy
/// another long after that other has come back, and the analysis would miss it.
const FEW_CELLS: u128 = 10_000;
const ONE_PLACE: u64 = 64;

pub(super) struct TakeApart<'c, 'a, 'r> {
    pub(super) effort: Effort,
    pub(super) limits: Limits,
    pub(super) context: &'c mut Context<'a, 'r>,
    pub(super) stabilizer: &'c mut Stabilizer,
}

impl TakeApart<'_, '_, '_> {
    pub(super) fn run(&mut self, universe: &Universe) -> Result<Separation> {
        let mut state = self.separate(universe)?;
        for is_taken in [Placed::moves, |_: &Placed| true] {
            let left_over = state.rest.iter().map(Vec::len).sum::<usize>() as u128;
            if left_over == 0 || left_over * u128::from(QUICK_PERIOD) > self.effort.work {
                break;
            }
            state = self.without(state, is_taken)?;
        }
        Ok(state)
    }

    /// Removes the objects for which `is_taken` holds from the left-over cells and their surroundings, and separates
    /// the remaining cells again.
    fn without(&mut self, state: Separation, is_taken: fn(&Placed) -> bool) -> Result<Separation> {
        let (mut taken, mut cells): (Vec<Placed>, Vec<Point>) = Default::default();
        for group in &state.rest {
            self.context.runner.check()?;
            cells.extend(self.take_from(group, is_taken, &mut taken)?);
        }
        let mut far: Vec<Placed> = Vec::new();
        let is_near = state.involved(&[], SURROUNDINGS);
        for (object, is_near) in state.objects.iter().zip(is_near) {
            match is_near {
                true if is_taken(object) => taken.push(object.clone()),
                true => cells.extend(object.cells(0)),
                false => far.push(object.clone()),
            }
        }
        if taken.is_empty() {
            return Ok(state);
        }
        let mut state = self.separate(&self.context.runner.alone(cells)?)?;
        state.objects.extend(taken.into_iter().chain(far));
        Ok(state)
    }

    /// Moves the objects in `group` for which `is_taken` holds to `taken`, and returns the other cells.
    fn take_from(
        &mut self,
        group: &[Point],
        is_taken: fn(&Placed) -> bool,
        taken: &mut Vec<Placed>,
    ) -> Result<HashSet<Point>> {
        let (mut left, pieces) = (HashSet::from_iter(group.iter().copied()), pieces(group));
        for piece in [group].into_iter().chain(pieces.iter().map(Vec::as_slice)) {
            if !piece.iter().all(|cell| left.contains(cell)) {
                continue;
            }
            let objects = match self.context.objects(piece.iter().copied(), SHORT_PERIOD)? {
                Some(objects) => objects,
                None => self.with_sparks(piece, &pieces, &left)?,
            };
            for object in objects.into_iter().filter(is_taken) {
                object.cells(0).for_each(|cell| _ = left.remove(&cell));
                taken.push(object);
            }
        }
        Ok(left)
    }

    /// Finds the object that `piece` forms together with its detached sparks. It runs the piece alone and rewinds the
    /// result, which must consist of `piece` and other whole `pieces` that are still in `left`.
    fn with_sparks(
        &mut self,
        piece: &[Point],
        pieces: &[Vec<Point>],
        left: &HashSet<Point>,
    ) -> Result<Vec<Placed>> {
        let mut later = self.context.runner.alone(piece.iter().copied())?;
        self.context.runner.advance(&mut later, SPARK_TIME)?;
        if later.population() == 0 {
            return Ok(Vec::new());
        }
        let objects = self.context.objects(later.cells(), SPARK_TIME)?;
        let cells: HashSet<Point> =
            cells_of(&objects.unwrap_or_default(), -(SPARK_TIME as i64)).collect();
        let holds = |cell: &Point| cells.contains(cell);
        let is_cut = |piece: &Vec<Point>| piece.iter().any(holds) && !piece.iter().all(holds);
        if !piece.iter().all(holds) || !cells.is_subset(left) || pieces.iter().any(is_cut) {
            return Ok(Vec::new());
        }
        Ok(self.context.objects(cells, SPARK_TIME)?.unwrap_or_default())
    }

    /// Separates `universe`. Ruling out long periods is slow, so the result of a quick separation is used where
    /// possible.
    fn separate(&mut self, universe: &Universe) -> Result<Separation> {
        if universe.population() <= FEW_CELLS && self.effort.longest_period > QUICK_PERIOD {
            let quick = Effort {
                longest_period: QUICK_PERIOD,
                ..self.effort
            };
            let state = Separation::of(universe, quick, self.context)?;
            let is_final = match bounds(state.rest.iter().flatten().copied()) {
                None => (Meetings::new(&state.objects, self.context.runner).first()?).is_none(),
                Some(rest) if rest.width().max(rest.height()) <= ONE_PLACE => false,
                Some(_) => return Separation::of(universe, self.effort, self.context),
            };
            if is_final || !self.may_hold_a_long_period(universe)? {
                return Ok(state);
            }
        }
        Separation::of(universe, self.effort, self.context)
    }

    /// Whether `universe` may already hold an object with a long period, judging by what it becomes.
    fn may_hold_a_long_period(&mut self, universe: &Universe) -> Result<bool> {
        let limits = Limits {
            work: self.effort.work,
            ..self.limits
        };
        let mut classifier = Classifier::new(universe.to_pattern(), limits);
        let (objects, age) = match classifier.find(self.stabilizer, self.context)? {
            Finding::Settled(settled) => (settled.objects, settled.age),
            Finding::Grows(growing) => (growing.bystanders, classifier.last.generation),
            Finding::Repeats(repeat) => return Ok(repeat.period > SHORT_PERIOD),
            Finding::Nothing => return Ok(true),
        };
        let is_there = |object: &Placed| object.cells(-(age as i64)).all(|cell| universe.get(cell));
        Ok((objects.iter()).any(|object| object.period() > SHORT_PERIOD && is_there(object)))
    }
}
