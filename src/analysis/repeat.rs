//! Finds that the whole state comes back, by baby steps and giant steps.
//!
//! The marks of `n` generations in a row are kept, and then every `n`th generation is looked up
//! among them. That finds periods of up to `n²` with `2n` marks.

use std::hash::BuildHasher;

use super::shape::Shape;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::hash::{FxBuildHasher, HashMap};
use crate::universe::Universe;

/// Larger states on the plane are told apart by their population and size alone, until that
/// has misled once.
const LARGEST_HASHED: u128 = 20_000;

/// A state that comes back.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub(super) period: u64,
    pub(super) displacement: (i64, i64),
}

/// The same for equal states, and seldom for others.
#[derive(PartialEq, Eq, Hash)]
struct Mark {
    population: u128,
    size: (u64, u64),
    hash: u64,
    /// Under some B0 rules the background differs in odd generations.
    is_odd: bool,
}

impl Mark {
    fn of(universe: &Universe, alternates: bool, thorough: bool) -> Self {
        let population = universe.population();
        let bounds = universe.bounds().unwrap_or(Rect::of_cell(Point::default()));
        let hash = |cell: Point| {
            let hash = FxBuildHasher.hash_one(cell.offset(-bounds.left, -bounds.top));
            hash.wrapping_mul(hash >> 32 | 1)
        };
        // On a grid the size says nothing, and a state is the same only in the same place.
        let on_grid = universe.rule().grid.is_some();
        let place = if on_grid {
            FxBuildHasher.hash_one(bounds)
        } else {
            0
        };
        let cells = (thorough || on_grid || population <= LARGEST_HASHED).then(|| universe.cells());
        let hash = cells
            .into_iter()
            .flatten()
            .map(hash)
            .fold(place, u64::wrapping_add);
        Self {
            population,
            size: (bounds.width(), bounds.height()),
            hash,
            is_odd: alternates && universe.generation() % 2 == 1,
        }
    }
}

/// How far the state has moved after `period`, if it is the same again.
pub(super) fn displacement(universe: &Universe, period: u64) -> Result<Option<(i64, i64)>> {
    let mut later = universe.clone();
    later.advance(period)?;
    let rule = universe.rule();
    if later.population() != universe.population() || (period % 2 == 1 && rule.alternates()) {
        return Ok(None);
    }
    let ((before, from), (after, to)) = (Shape::of(universe.cells()), Shape::of(later.cells()));
    let same = before == after && (rule.grid.is_none() || from == to);
    Ok(same.then(|| (to.x - from.x, to.y - from.y)))
}

/// What a stretch of the run showed.
pub(super) struct Survey {
    /// The population in each of the baby steps.
    pub(super) populations: Vec<u128>,
    pub(super) repeat: Option<Repeat>,
}

/// Takes `steps` baby steps, and then giant steps until `length` generations are used up. Stops
/// early at a state that comes back, or one larger than `most_cells`.
pub(super) fn survey(
    universe: &mut Universe,
    steps: u64,
    length: u64,
    most_cells: u128,
) -> Result<Survey> {
    let mut marks: HashMap<Mark, u64> = HashMap::default();
    let mut populations: Vec<u128> = Vec::new();
    let (mut done, alternates): (u64, bool) = (0, universe.rule().alternates());
    let (mut thorough, mut baby_steps_end): (bool, u64) = (false, steps);
    let repeat = loop {
        let mark = Mark::of(universe, alternates, thorough);
        if let Some(&seen) = marks.get(&mark) {
            if let Some(repeat) = shortest(universe, done - seen)? {
                break Some(repeat);
            } else if !std::mem::replace(&mut thorough, true) {
                marks.clear();
                baby_steps_end = done + steps;
                continue;
            }
        }
        if done >= length || mark.population > most_cells {
            break None;
        }
        populations.extend((done < steps).then_some(mark.population));
        let stride = if done < baby_steps_end {
            1
        } else {
            steps.min(length - done)
        };
        if done < baby_steps_end {
            marks.insert(mark, done);
        }
        universe.advance(stride)?;
        done += stride;
    };
    Ok(Survey {
        populations,
        repeat,
    })
}

/// The least period that divides `multiple`, if the state comes back after `multiple` at all.
fn shortest(universe: &Universe, multiple: u64) -> Result<Option<Repeat>> {
    let Some(moved) = displacement(universe, multiple)? else {
        return Ok(None);
    };
    let mut repeat = Repeat {
        period: multiple,
        displacement: moved,
    };
    let (mut rest, mut factor): (u64, u64) = (multiple, 2);
    while rest > 1 {
        if rest % factor != 0 {
            factor = if factor * factor > rest {
                rest
            } else {
                factor + 1
            };
            continue;
        }
        rest /= factor;
        let period = repeat.period / factor;
        if let Some(displacement) = displacement(universe, period)? {
            repeat = Repeat {
                period,
                displacement,
            };
        }
    }
    Ok(Some(repeat))
}
