//! The canonical apgcode of an object.

use super::cycle::Cycle;
use super::pose::{Pose, turns};
use super::shape::bounds;
use crate::analysis::named_object::Object;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::format::apgcode;
use crate::geometry::{ORIENTATIONS, Orientation, Point};
use crate::rule::table::{AROUND, FULL, Neighbourhood, Table, bit_at};

/// An object that is wider or higher gets no spelt-out apgcode, as its gaps alone would fill pages.
const LARGEST_SPELT: u64 = 1 << 16;

const HEXAGON_SYMMETRIES: usize = 12;

/// The object of `cycle`. Its code is the shortest of all phases under all `symmetries`, and of
/// those the first in ASCII order. The pose makes the code into the cycle's first phase.
pub(super) fn spell(
    cycle: &Cycle,
    symmetries: &[Orientation],
    runner: &Runner,
) -> Result<(Object, Option<Pose>)> {
    let (period, displacement) = (cycle.period(), cycle.displacement);
    let population = cycle.phases[0].len() as u128;
    let extent = bounds(cycle.phases[0].iter().copied());
    if extent.is_some_and(|extent| extent.width().max(extent.height()) > LARGEST_SPELT) {
        return Ok((oversized(period, displacement, population), None));
    }
    let mut best: Option<(usize, String, bool, Option<Pose>)> = None;
    for (cells, phase) in cycle.phases.iter().zip(0..) {
        runner.check()?;
        for orient in symmetries {
            let turned = cells.iter().map(|cell| orient(cell.x, cell.y).into());
            let code = apgcode::encode(&turned.collect::<Vec<Point>>());
            let pose = Pose::undoing(*orient, (period - phase) % period);
            best = (best
                .into_iter()
                .chain([(code.len(), code, pose.is_hexagonal(), Some(pose))]))
            .min();
        }
    }
    let (_, code, _, pose) = best.unwrap_or_default();
    let object = Object {
        apgcode: format!("x{}_{code}", prefix(period, displacement, population)),
        period,
        displacement,
    };
    Ok((object, pose))
}

pub(in crate::analysis) fn oversized(
    period: u64,
    displacement: (i64, i64),
    population: u128,
) -> Object {
    Object {
        apgcode: format!("ov_{}", prefix(period, displacement, population)),
        period,
        displacement,
    }
}

fn prefix(period: u64, displacement: (i64, i64), population: u128) -> String {
    match (period, displacement) {
        (1, (0, 0)) => format!("s{population}"),
        (_, (0, 0)) => format!("p{period}"),
        _ => format!("q{period}"),
    }
}

/// The turns in which every pattern behaves alike under `table`, each with its index. They are those of the
/// square, or else all of the hexagon.
pub(in crate::analysis) fn symmetries(table: &Table) -> Vec<(usize, Orientation)> {
    let all = turns().map(|(_, orient)| orient).enumerate();
    let mut kept = Vec::from_iter(all.filter(|&(_, orient)| keeps(table, orient)));
    let of_square = kept.partition_point(|&(turn, _)| turn < ORIENTATIONS.len());
    if of_square == ORIENTATIONS.len() || kept.len() < HEXAGON_SYMMETRIES {
        kept.truncate(of_square);
    }
    kept
}

/// Whether `orient` is one of those.
fn keeps(table: &Table, orient: Orientation) -> bool {
    (0..=FULL).all(|block| table.lives(block) == table.lives(turned(block, orient)))
}

/// `block` in another orientation. A hexagonal turn loses the two corners that are no neighbours.
fn turned(block: Neighbourhood, orient: Orientation) -> Neighbourhood {
    let live = AROUND.iter().filter(|&&(x, y)| block & bit_at(x, y) != 0);
    live.map(|&(x, y)| orient(x, y))
        .filter(|place| AROUND.contains(place))
        .map(|(x, y)| bit_at(x, y))
        .sum()
}
