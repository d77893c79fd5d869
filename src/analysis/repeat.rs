//! Finds that the whole state comes back, and its least period.

use crate::cycle::CycleFinder;
use crate::error::Result;
use crate::universe::Universe;
use crate::universe::repeats::Freedom;

/// A state that comes back.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub(super) period: u64,
    pub(super) displacement: (i64, i64),
}

/// On a grid a state is the same only in the same place.
fn freedom(universe: &Universe) -> Freedom {
    [universe.rule().grid.is_none(); 2]
}

/// How far the state has moved after `period`, if it is the same again.
pub(super) fn displacement(universe: &Universe, period: u64) -> Result<Option<(i64, i64)>> {
    let mut later = universe.clone();
    later.advance(period)?;
    if later.population() != universe.population() {
        return Ok(None);
    }
    let (before, after) = (
        universe.state(freedom(universe)),
        later.state(freedom(universe)),
    );
    Ok((before == after).then(|| before.shift_to(&after)))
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
    let start = universe.generation();
    let mut finder = CycleFinder::new(start, steps);
    let mut populations: Vec<u128> = Vec::new();
    let repeat = loop {
        if let Some(cycle) = universe.show_to(&mut finder, freedom(universe)) {
            break shortest(universe, cycle.generations)?;
        }
        let (done, population) = (universe.generation() - start, universe.population());
        if (done >= length && !finder.has_suspicion()) || population > most_cells {
            break None;
        }
        // A suspicion may leap, but the populations must follow each other.
        let next = finder.due();
        while universe.generation() < next.min(start + steps) {
            populations.push(universe.population());
            universe.advance(1)?;
        }
        universe.advance(next - universe.generation())?;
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
