//! Notices a replicator that has got away. Its copies spread for ever, and their number rises and
//! collapses again, so no proof could succeed. This is no proof itself: it only ends the search for one.

use std::collections::BTreeSet;

use crate::analysis::objects::cycle::explosion;
use crate::analysis::objects::shape::Shape;
use crate::analysis::runner::Runner;
use crate::analysis::separate::Separation;
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// A replicator has escaped once it is this many cells from the starting box, and from all else that
/// stays in place. Debris that is nearer may yet make a ship or a puffer of it.
const ESCAPE_DISTANCE: i64 = 128;

/// How long to wait for copies: the time that they need, at c/8, to move `ESCAPE_DISTANCE` apart.
const MOST_GENERATIONS: u64 = 8 * ESCAPE_DISTANCE as u64;

/// The cells that are cut out run this long before they are taken as the original. The cut may separate a spark from
/// the copy that threw it, and later copies would never match an original with that flaw.
const SPARK_GENERATIONS: u64 = 16;

/// Whether the outermost cells of `state`, ships aside, turn into copies of themselves when they run
/// alone. The pattern began within `start`.
pub(in crate::analysis) fn has_escaped(
    state: &Separation,
    start: Rect,
    runner: &Runner,
) -> Result<bool> {
    let distance = |cell: &Point| {
        let across = (start.left - cell.x).max(cell.x - start.right);
        across.max((start.top - cell.y).max(cell.y - start.bottom))
    };
    let outermost = state.rest.iter().flatten().copied().max_by_key(distance);
    let Some(outermost) = outermost.filter(|cell| distance(cell) > ESCAPE_DISTANCE) else {
        return Ok(false);
    };
    let still = state.objects.iter().filter(|object| !object.moves());
    let still: Vec<Vec<Point>> = still.map(|object| object.cells(0).collect()).collect();
    if (still.iter().flatten()).any(|cell| distance(cell) > distance(&outermost)) {
        return Ok(false);
    }
    let surroundings = Rect::of_cell(outermost).grown(ESCAPE_DISTANCE);
    let near = (state.rest.iter().chain(&still))
        .filter(|group| group.iter().any(|&cell| surroundings.contains(cell)));
    replicates(&Shape::of(near.flatten().copied()).0, runner)
}

fn replicates(shape: &Shape, runner: &Runner) -> Result<bool> {
    let mut universe = runner.alone(shape.cells().iter().copied())?;
    runner.advance(&mut universe, SPARK_GENERATIONS)?;
    let (original, _) = Shape::of(universe.cells());
    let (cells, population) = (original.cells(), universe.population());
    for _ in 0..MOST_GENERATIONS {
        runner.advance(&mut universe, 1)?;
        let later = universe.population();
        if later > explosion(cells.len()) {
            break;
        }
        if later > population
            && later.is_multiple_of(population)
            && are_copies(universe.cells().collect(), cells)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `left` is nothing but copies of `original`. It removes them one by one: the first
/// remaining cell must always be the first cell of a copy.
fn are_copies(mut left: BTreeSet<Point>, original: &[Point]) -> bool {
    while let Some(&first) = left.first() {
        let (dx, dy) = (first.x - original[0].x, first.y - original[0].y);
        if !original
            .iter()
            .all(|cell| left.remove(&cell.offset(dx, dy)))
        {
            return false;
        }
    }
    true
}
