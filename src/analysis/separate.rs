//! Takes a state apart into objects that come back alone, and the rest.
//!
//! Most objects are one group of cells in every phase. Others fall into pieces: a shuttle and its
//! blocks, or a glider and the reflectors of its loop. Such pieces do not come back alone, or would
//! meet each other. So these *unresolved* pieces are run with their surroundings, in rounds that get
//! longer, and whatever comes within reach on the way is tried as one.
//!
//! The grouping of pieces is only a guess. Cells count as an object only once they have come back when run alone.

use super::context::Context;
use super::motion::meetings::Meetings;
use super::motion::path::Path;
use super::motion::path_index::PathIndex;
use super::objects::clusters::Clusters;
use super::objects::cycle::Placed;
use super::objects::groups::groups;
use super::objects::shape::bounds;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::universe::Universe;
use crate::universe::bitmap::Bitmap;

/// The generations of the first round. Each round is `ROUND_FACTOR` times as long as the one before,
/// and looks for periods up to the length of the next.
const FIRST_ROUND: u64 = 8;
const ROUND_FACTOR: u64 = 4;

/// Objects within this distance of an unresolved piece are run with it. A ship that the piece sends
/// may go a quarter of a cell in each generation, and must also return. Far partners are found by way
/// of nearer ones.
fn margin(generations: u64) -> i64 {
    (8 + generations / 8).min(40) as i64
}

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) longest_period: u64,
    /// The most cells times generations in one round.
    pub(super) work: u128,
}

#[derive(Default)]
pub(super) struct Separation {
    pub(super) objects: Vec<Placed>,
    /// Groups of cells that did not come back.
    pub(super) rest: Vec<Vec<Point>>,
}

/// An object, or a group of cells that did not come back.
struct Piece {
    cells: Vec<Point>,
    object: Option<Placed>,
    is_unresolved: bool,
}

impl Separation {
    pub(super) fn of(universe: &Universe, effort: Effort, context: &mut Context) -> Result<Self> {
        let mut found = Self::default();
        for group in groups(&Bitmap::of(universe).cells()) {
            context.runner.check()?;
            match context.objects(group.iter().copied(), FIRST_ROUND)? {
                Some(objects) => found.objects.extend(objects),
                None => found.rest.push(group),
            }
        }
        // For each object, whether it has come near an unresolved piece.
        let mut suspect: Vec<bool> = vec![false; found.objects.len()];
        let mut generations = FIRST_ROUND;
        while generations < effort.longest_period {
            let meetings = Meetings::new(&found.objects, context.runner);
            if found.rest.is_empty() && meetings.first()?.is_none() {
                break;
            }
            let mut unresolved = meetings.may_meet_before((generations * ROUND_FACTOR) as i64)?;
            for (is_unresolved, is_suspect) in unresolved.iter_mut().zip(suspect) {
                *is_unresolved |= is_suspect;
            }
            let involved = found.involved(&unresolved, margin(generations));
            if found.population(&involved) * u128::from(generations) > effort.work {
                break;
            }
            let pieces = found.take_pieces(&involved, &unresolved);
            let suspects = found.regroup(pieces, generations, context)?;
            suspect = vec![false; found.objects.len()];
            found.objects.extend(suspects);
            suspect.resize(found.objects.len(), true);
            generations *= ROUND_FACTOR;
        }
        Ok(found)
    }

    /// For each object, whether it lies within `margin` of an unresolved piece.
    pub(super) fn involved(&self, is_unresolved: &[bool], margin: i64) -> Vec<bool> {
        let hull = |object: &Placed| object.path().hull;
        let mut unresolved: Vec<Rect> = Vec::new();
        unresolved.extend((self.rest.iter()).filter_map(|group| bounds(group.iter().copied())));
        unresolved.extend(chosen(&self.objects, is_unresolved).map(hull));
        let unresolved = PathIndex::all_of(unresolved.into_iter().map(Path::still));
        let is_involved = |object: &Placed| {
            let surroundings = Path::still(hull(object).grown(margin));
            (unresolved.iter()).any(|path_index| path_index.any_near(surroundings, &(0..1)))
        };
        self.objects.iter().map(is_involved).collect()
    }

    /// The number of cells in the rest and in the `involved` objects.
    fn population(&self, involved: &[bool]) -> u128 {
        let in_objects = chosen(&self.objects, involved).map(|object| object.cells(0).len());
        (self.rest.iter().map(Vec::len).chain(in_objects)).sum::<usize>() as u128
    }

    fn take_pieces(&mut self, involved: &[bool], is_unresolved: &[bool]) -> Vec<Piece> {
        let Self { objects, rest } = std::mem::take(self);
        let mut pieces: Vec<Piece> = Vec::new();
        pieces.extend(rest.into_iter().map(|cells| Piece {
            cells,
            object: None,
            is_unresolved: true,
        }));
        for (index, object) in objects.into_iter().enumerate() {
            match involved[index] {
                true => pieces.push(Piece {
                    cells: object.cells(0).collect(),
                    object: Some(object),
                    is_unresolved: is_unresolved[index],
                }),
                false => self.objects.push(object),
            }
        }
        pieces
    }

    /// Runs `pieces`, and adds them to `self`: as new objects where a cluster comes back, and
    /// otherwise unchanged. Objects in an unresolved cluster that does not come back are returned
    /// instead, to be tried again in the next round.
    fn regroup(
        &mut self,
        pieces: Vec<Piece>,
        generations: u64,
        context: &mut Context,
    ) -> Result<Vec<Placed>> {
        let cells: Vec<&[Point]> = pieces.iter().map(|piece| &piece.cells[..]).collect();
        let max_period = generations * ROUND_FACTOR;
        let mut clusters = Clusters::of(&cells, generations, context.runner)?;
        let is_unresolved = |piece: usize| pieces[piece].is_unresolved;
        clusters.attach_sparks(&cells, is_unresolved, max_period, context.runner)?;
        let mut suspects: Vec<Placed> = Vec::new();
        for cluster in clusters
            .pieces
            .group_by_class(pieces.into_iter().enumerate())
        {
            let cells = cluster.iter().flat_map(|piece| piece.cells.iter().copied());
            let is_unresolved = cluster.iter().any(|piece| piece.is_unresolved);
            if is_unresolved && let Some(objects) = context.objects(cells, max_period)? {
                self.objects.extend(objects);
                continue;
            }
            for piece in cluster {
                match piece.object {
                    Some(object) if is_unresolved => suspects.push(object),
                    Some(object) => self.objects.push(object),
                    None => self.rest.push(piece.cells),
                }
            }
        }
        Ok(suspects)
    }
}

fn chosen<'a>(objects: &'a [Placed], choice: &'a [bool]) -> impl Iterator<Item = &'a Placed> {
    (objects.iter().zip(choice)).filter_map(|(object, &is_chosen)| is_chosen.then_some(object))
}
