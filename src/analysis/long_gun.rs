//! A gun whose stream is too long to list.
//!
//! The cells that stay alive show where the gun may be. That area is cut out, with the start of the stream, and
//! analysed. The result is only a guess until running the cut-out part has reproduced the whole pattern.

use super::divisors::lcm;
use super::objects::groups::{REACH, groups};
use super::runner::Runner;
use super::verdict::{Analysis, Kind};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

/// A pattern with fewer cells than this is analysed in the ordinary way.
const MANY_CELLS: u128 = 1 << 17;

/// A stream repeats itself, so its quadtree has at least this many cells for each node.
const CELLS_PER_NODE: u128 = 64;

/// How many later states are compared to find the cells that stay alive. The gaps between them are 1, 2, 3 and so on
/// generations, so that no stream keeps in step with them.
const LOOKS: u64 = 11;

/// The least room around the cells that stay.
const MARGIN: u64 = 64;

/// Cuts out the part of `pattern` that may be a gun, with only the start of its stream.
pub(super) fn cut_out(pattern: &Pattern, runner: &Runner) -> Result<Option<Pattern>> {
    let least = MANY_CELLS.max(pattern.tree.len() as u128 * CELLS_PER_NODE);
    if pattern.population() < least || pattern.rule.grid.is_some() {
        return Ok(None);
    }
    let (mut universe, mut staying) = (runner.resume(pattern)?, pattern.clone());
    for generations in 1..=LOOKS {
        runner.advance(&mut universe, generations)?;
        staying = staying.intersection(&universe.to_pattern())?;
    }
    let around = |area: Rect| area.with_margin(area.width().max(area.height()).max(MARGIN));
    let Some(Ok(window)) = staying.bounds().map(around) else {
        return Ok(None);
    };
    let cut = pattern.cropped(window);
    if cut.population() >= MANY_CELLS {
        return Ok(None);
    }
    let inner = window.grown(-REACH);
    let is_whole = |group: &Vec<Point>| group.iter().all(|&cell| inner.contains(cell));
    let whole = groups(&Vec::from_iter(cut.cells()));
    let cells = Pattern::from_cells(whole.into_iter().filter(is_whole).flatten())?;
    Ok(Some(cells.with_rule(pattern.rule)))
}

/// The analysis of `pattern`, if `analysis` shows that `cut` is a gun and running `cut` produces `pattern`.
pub(super) fn prove(
    pattern: &Pattern,
    cut: &Pattern,
    analysis: Analysis,
    runner: &Runner,
) -> Result<Option<Analysis>> {
    let (Kind::Gun, Some(period), []) = (analysis.kind, analysis.period, &analysis.escapes[..])
    else {
        return Ok(None);
    };
    // In a round, every ship is in the same phase again, so each round adds the same number of cells.
    let round =
        (analysis.emissions.iter()).fold(period, |round, (ship, _)| lcm(round, ship.period));
    let mut universe = runner.resume(cut)?;
    runner.advance(&mut universe, round)?;
    let gain = universe.population().saturating_sub(cut.population());
    let rounds = (pattern.population().saturating_sub(universe.population())).checked_div(gain);
    let generations = rounds.and_then(|rounds| rounds.saturating_sub(1).checked_mul(round.into()));
    let Some(generations) = generations.filter(|&all| all < 1 << 62) else {
        return Ok(None);
    };
    runner.advance(&mut universe, generations as u64)?;
    for _ in 0..=3 * (round / period) {
        if universe.population() == pattern.population()
            && universe.to_pattern().same_cells(pattern)
        {
            return Ok(Some(Analysis {
                generation: 0,
                population: pattern.population(),
                ..analysis
            }));
        }
        runner.advance(&mut universe, period)?;
    }
    Ok(None)
}
