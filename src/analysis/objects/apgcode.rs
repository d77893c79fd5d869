//! The canonical apgcode of an object.

use super::cycle::Cycle;
use super::pose::Pose;
use super::shape::bounds;
use crate::analysis::named_object::Object;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::format::apgcode;
use crate::geometry::{Point, Turn};
use crate::rule::table::Table;

/// An object wider or higher than this gets no spelt-out apgcode, as its gaps alone would fill pages.
const LARGEST_SPELT: u64 = 1 << 16;

const HEXAGON_SYMMETRIES: usize = 12;

/// The object of `cycle`. Its code is the shortest of all phases under all `symmetries`, with ties going to the first
/// in ASCII order. The pose turns the cells of the code into the cycle's first phase.
pub(super) fn spell(
    cycle: &Cycle,
    symmetries: &[Turn],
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
        for turn in symmetries {
            let turned = cells.iter().map(|&cell| turn.apply(cell));
            let code = apgcode::encode(&turned.collect::<Vec<Point>>());
            let pose = Pose {
                phase: (period - phase) % period,
                turn: turn.inverse(),
            };
            best = (best
                .into_iter()
                .chain([(code.len(), code, turn.is_hexagonal(), Some(pose))]))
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

/// The turns after which every pattern behaves as before under `table`. Hexagonal turns count only if the rule has
/// all twelve symmetries of the hexagon.
pub(in crate::analysis) fn symmetries(table: &Table) -> Vec<Turn> {
    let mut kept = Vec::from_iter(Turn::all().filter(|&turn| table.is_symmetric_under(turn)));
    let of_square = kept.partition_point(|turn| !turn.is_hexagonal());
    if of_square == Turn::OF_SQUARE.len() || kept.len() < HEXAGON_SYMMETRIES {
        kept.truncate(of_square);
    }
    kept
}
