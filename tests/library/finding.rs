//! Matches and placements, against a naive search.

use std::collections::BTreeSet;

use fastrand::Rng;
use lifeplane::{Analyzer, Engine, Part, Pattern, Scene, Universe};

use crate::support::*;

/// The cells of `PATTERN@…`.
fn placed(pattern: &Pattern, placement: &str) -> Cells {
    let mut scene = Scene::new(None);
    scene.add_pattern(pattern, Some(&placement[1..])).unwrap();
    let document = scene.into_document(Universe::advance, |_| {}).unwrap();
    cells(document.pattern().cells())
}

/// Tries each phase and turn with its first cell on each live cell.
fn naive_search(all: &Cells, needle: &Cells, period: usize) -> BTreeSet<Cells> {
    let mut found = BTreeSet::new();
    for (phase, turn) in (0..period * 8).map(|n| (n / 8, n % 8)) {
        let turned = |&(x, y): &(i64, i64)| {
            let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
            (x * [1, -1][turn & 1], y * [1, -1][turn >> 1 & 1])
        };
        let shape: Cells = naive(needle, &[3], &[2, 3], phase)
            .iter()
            .map(turned)
            .collect();
        let first = shape.first().unwrap();
        for at in all {
            let here: Cells = (shape
                .iter()
                .map(|(x, y)| (x + at.0 - first.0, y + at.1 - first.1)))
            .collect();
            let mut near = (here.iter())
                .flat_map(|&(x, y)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1)));
            if near.all(|cell| all.contains(&cell) == here.contains(&cell)) {
                found.insert(here);
            }
        }
    }
    found
}

/// A soup that has partly burnt down.
fn young_ash(rng: &mut Rng) -> Pattern {
    let corner = anywhere(rng);
    let start = pattern(&soup(rng, corner, 90, 40), "B3/S23");
    run(&start, Engine::Auto, rng.u64(20..300)).to_pattern()
}

#[test]
fn matches_are_those_of_a_naive_search() {
    let mut rng = Rng::with_seed(1);
    let needles = [
        ("block", 1),
        ("boat", 1),
        ("blinker", 2),
        ("glider", 4),
        ("o!", 1),
        ("obo!", 1),
        ("2o$o!", 1),
    ];
    let mut totals = [0; 7];
    for _ in 0..12 {
        let all = young_ash(&mut rng);
        for ((text, period), total) in needles.into_iter().zip(&mut totals) {
            let needle = Pattern::named(text).or_else(|_| text.parse()).unwrap();
            let matches = all.find(&needle, go_on).unwrap();
            let found: Vec<Cells> =
                (matches.iter().map(|it| placed(&needle, &it.placement()))).collect();
            let wanted = naive_search(&cells(all.cells()), &cells(needle.cells()), period);
            assert_eq!(found.len(), wanted.len(), "{text}");
            assert!(
                found
                    .iter()
                    .zip(&matches)
                    .all(|(cells, it)| bounds(cells) == Some(it.bounds()))
            );
            assert_eq!(BTreeSet::from_iter(found), wanted, "{text}");
            *total += wanted.len();
        }
    }
    assert!(totals.iter().all(|&total| total > 0), "{totals:?}");
}

#[test]
fn a_replacement_gets_the_phase_turn_and_shift_of_its_match() {
    let glider = Pattern::named("glider").unwrap();
    let ahead = glider.translated(5, 5).unwrap();
    for placement in [
        "@7,-9",
        "@0,0,rot90,+1",
        "@-70,3,flip-y,+3",
        "@1,1,swap-xy,+2",
    ] {
        let all = pattern(&placed(&glider, placement), "B3/S23");
        let matches = all.find(&glider, go_on).unwrap();
        let replaced = all.replaced(&matches, &ahead, go_on).unwrap();
        assert_eq!(
            cells(replaced.cells()),
            naive(&cells(all.cells()), &[3], &[2, 3], 20)
        );
    }
}

#[test]
fn a_replacement_brings_its_marks_and_leaves_the_others() {
    let (block, dot) = (Pattern::named("block").unwrap(), |x| {
        Pattern::from_cells([(x, 0)]).unwrap()
    });
    let all = block
        .translated(10, 0)
        .unwrap()
        .with_state(&dot(0), 6)
        .unwrap();
    let with = dot(0).with_state(&dot(3), 4).unwrap();
    let replaced = all
        .replaced(&all.find(&block, go_on).unwrap(), &with, go_on)
        .unwrap();
    assert_eq!(
        [0, 10, 11, 13].map(|x| replaced.state((x, 0))),
        [6, 1, 0, 4]
    );
}

#[test]
fn only_turns_that_the_rule_allows_are_tried() {
    let count = |rule: &str| {
        let all: Pattern = "o6bo$bo4bo!".parse().unwrap();
        let needle: Pattern = "o$bo!".parse().unwrap();
        all.with_rule(rule.parse().unwrap())
            .find(&needle, go_on)
            .unwrap()
            .len()
    };
    assert_eq!([count("B3/S23"), count("B3/S23H")], [2, 1]);
}

#[test]
fn a_search_that_makes_no_sense_says_why() {
    let block = Pattern::named("block").unwrap();
    let fault = |all: &Pattern, needle: &Pattern| all.find(needle, go_on).unwrap_err().to_string();
    let under = |rule: &str| block.clone().with_rule(rule.parse().unwrap());
    assert!(fault(&block, &Pattern::default()).contains("no live cells"));
    assert!(fault(&under("B3/S23:T8,8"), &block).contains("unbounded plane"));
    assert!(fault(&under("B03/S23"), &block).contains("background is alive"));
    assert!(fault(&field_of_blinkers(30).parse().unwrap(), &block).contains("too many"));
}

#[test]
fn the_code_and_the_placement_of_each_object_give_its_cells() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..6 {
        let ash = run(&young_ash(&mut rng), Engine::Auto, 20_000).to_pattern();
        let parts = Analyzer::new().objects(&ash).unwrap();
        let cells_of = |part: &Part| {
            let object = Pattern::named(part.object().unwrap().apgcode()).unwrap();
            placed(&object, &part.placement().unwrap())
        };
        assert_eq!(
            parts.iter().flat_map(cells_of).collect::<Cells>(),
            cells(ash.cells())
        );
        let counts =
            |totals: &[(lifeplane::Object, u64)]| Vec::from_iter(totals.iter().map(|it| it.1));
        assert_eq!(
            counts(&Part::totals(&parts)),
            counts(ash.analyze(1000).unwrap().census())
        );
    }
}

#[test]
fn under_a_hexagonal_rule_each_turn_of_the_hexagon_is_found() {
    let hexagonal = |cells: &Cells| pattern(cells, "B2/S34H");
    let needle = hexagonal(&Cells::from([(0, 0), (1, 0), (2, 0), (0, 1)]));
    let mut turned = cells(needle.cells());
    let mut shapes = BTreeSet::new();
    for step in 0..12 {
        // A sixth of a turn, and after six of them a mirror.
        let turn = |&(x, y): &(i64, i64)| if step == 6 { (y, x) } else { (x - y, x) };
        turned = turned.iter().map(turn).collect();
        let matches = hexagonal(&turned).find(&needle, go_on).unwrap();
        assert_eq!(matches.len(), 1, "{turned:?}");
        assert_eq!(placed(&needle, &matches[0].placement()), turned);
        shapes.insert(normalised(&turned));
    }
    assert_eq!(shapes.len(), 12);

    // A cell to the north-east is no neighbour, and so does not touch.
    let apart = hexagonal(&Cells::from([(1, 0), (0, 1)]));
    let cell = Pattern::from_cells([(0, 0)]).unwrap();
    assert_eq!(apart.find(&cell, go_on).unwrap().len(), 2);
}

#[test]
fn a_needle_wider_than_a_word_is_found_wherever_it_fits() {
    let blocks = |columns: i64, rows: i64| {
        let cell = |n: i64| (n / 4 % columns * 5 + n % 2, n / 4 / columns * 5 + n / 2 % 2);
        Pattern::from_cells((0..4 * columns * rows).map(cell)).unwrap()
    };
    let matches = blocks(40, 3).find(&blocks(30, 2), go_on).unwrap();
    assert_eq!(matches.len(), 11 * 2);
}
