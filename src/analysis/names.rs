//! The common names of objects, and of the built-in patterns that have no apgcode.

use std::ops::RangeInclusive;

use super::objects::shape::Shape;
use crate::error::Result;
use crate::geometry::Turn;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::hash::HashMap;
use crate::support::lazy::Lazy;
use crate::universe::Universe;

/// For each built-in pattern: its name, the number of first generations in which it is recognised, and its range of
/// populations in those generations. A pattern with any other population is ruled out without building the table of
/// shapes.
const FAMOUS: [(&str, u64, RangeInclusive<u128>); 14] = [
    ("Gosper glider gun", 30, 36..=61),
    ("Simkin glider gun", 120, 36..=58),
    ("Herschel", 1, 7..=7),
    ("B-heptomino", 1, 7..=7),
    ("pi-heptomino", 1, 7..=7),
    ("queen bee", 1, 12..=12),
    ("R-pentomino", 1, 5..=5),
    ("diehard", 1, 7..=7),
    ("acorn", 1, 7..=7),
    ("rabbits", 1, 9..=9),
    ("switch engine", 1, 8..=8),
    ("puffer train", 1, 22..=22),
    ("space rake", 1, 65..=65),
    ("infinite growth", 1, 10..=10),
];

/// The two fronts that random soups make. Their codes encode no cells, so they cannot be built-in patterns.
const FRONTS: [(&str, &str); 2] = [
    (
        "yl144_1_16_afb5f3db909e60548f086e22ee3353ac",
        "block-laying switch engine",
    ),
    (
        "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326",
        "glider-producing switch engine",
    ),
];

pub(crate) fn common_name(apgcode: &str) -> Option<&'static str> {
    let front = FRONTS.iter().find(|(code, _)| *code == apgcode);
    front.map_or_else(
        || crate::catalog::names::name_of(apgcode),
        |&(_, name)| Some(name),
    )
}

/// The name of the built-in gun, methuselah, puffer or rake that has these cells under Life, at any
/// place and in any orientation.
pub(crate) fn recognise(pattern: &Pattern) -> Option<&'static str> {
    static SHAPES: Lazy<HashMap<Shape, &str>> = Lazy::new(|| shapes().unwrap_or_default());

    let population = pattern.population();
    let may_be_one = FAMOUS.iter().any(|(.., range)| range.contains(&population));
    if !may_be_one || pattern.rule != Rule::default() {
        return None;
    }
    let (shape, _) = Shape::of(pattern.cells());
    (Turn::OF_SQUARE.iter()).find_map(|&turn| SHAPES.get(&shape.turned(turn)).copied())
}

fn shapes() -> Result<HashMap<Shape, &'static str>> {
    let mut shapes = HashMap::default();
    for (name, generations, _) in FAMOUS {
        let mut universe = Universe::new(&Pattern::named(name)?)?;
        for _ in 0..generations {
            shapes.insert(Shape::of(universe.cells()).0, name);
            universe.advance(1)?;
        }
    }
    Ok(shapes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_recognised_in_every_orientation_and_phase() -> Result<()> {
        for (name, generations, range) in FAMOUS {
            let mut universe = Universe::new(&Pattern::named(name)?)?;
            let mut phases = Vec::new();
            for _ in 0..generations {
                phases.push(universe.to_pattern());
                universe.advance(1)?;
            }
            let populations = || phases.iter().map(Pattern::population);
            let (least, most) = (populations().min().unwrap(), populations().max().unwrap());
            assert_eq!(least..=most, range, "{name}");
            for (phase, turn) in phases
                .iter()
                .flat_map(|p| Turn::OF_SQUARE.map(|turn| (p, turn)))
            {
                let cells = phase
                    .cells()
                    .map(|cell| turn.apply(cell.offset(-77, 1 << 40)));
                assert_eq!(recognise(&Pattern::from_cells(cells)?), Some(name));
            }
        }
        Ok(())
    }

    #[test]
    fn other_cells_and_other_rules_are_not() -> Result<()> {
        let acorn = Pattern::named("acorn")?;
        assert_eq!(recognise(&acorn.with_rule("HighLife".parse()?)), None);
        assert_eq!(recognise(&Pattern::named("glider")?), None);
        assert_eq!(recognise(&Pattern::default()), None);
        let far = (1 << 62) - 1;
        let scattered = [(-far, -far), (far, far), (0, 0), (1, 0), (2, 0)];
        assert_eq!(recognise(&Pattern::from_cells(scattered)?), None);
        Ok(())
    }

    #[test]
    fn every_built_in_pattern_has_a_name_by_its_code_or_its_cells() -> Result<()> {
        for name in Pattern::names() {
            let pattern = Pattern::named(name)?;
            if recognise(&pattern).is_none() {
                let analysis = pattern.analyze(100)?;
                assert!(
                    analysis
                        .object()
                        .is_some_and(|object| object.name().is_some()),
                    "{name}"
                );
            }
        }
        Ok(())
    }
}
