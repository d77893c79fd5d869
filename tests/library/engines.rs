//! Every engine gives the same cells, however it is run, edited and stopped.

use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Board, Engine, ErrorKind, Pattern, Rect, Universe};

use crate::support::*;

const RULES: [&str; 8] = [
    "B3/S23",
    "B3/S23",
    "B36/S125",
    "B3/S023",
    "B2-a/S12",
    "B245/S3H",
    "B03/S23",
    "B0123478/S01234678",
];

fn gun_population(generation: u64) -> u128 {
    let first_period = &json("facts.json")["gun"]["first_period"];
    (first_period[(generation % 30) as usize].as_u64().unwrap() + 5 * (generation / 30)).into()
}

#[test]
fn every_engine_agrees_with_a_naive_array() {
    let mut rng = Rng::with_seed(1);
    for round in 0..24 {
        let mut counts = |least| {
            (least..=8)
                .filter(|_| rng.u8(..3) == 0)
                .collect::<Vec<usize>>()
        };
        let (birth, survival) = if round % 2 == 0 {
            (vec![3], vec![2, 3])
        } else {
            (counts(1), counts(0))
        };
        let digits = |counts: &[usize]| counts.iter().map(usize::to_string).collect::<String>();
        let rule = format!("B{}/S{}", digits(&birth), digits(&survival));
        let (corner, generations) = (anywhere(&mut rng), rng.usize(0..45));
        let start = soup(&mut rng, corner, 70, 60);
        let expected = naive(&start, &birth, &survival, generations);
        for engine in ENGINES {
            let universe = run(&pattern(&start, &rule), engine, generations as u64);
            assert!(
                cells(universe.cells()) == expected,
                "{rule} on {engine}, round {round}"
            );
            assert_eq!(
                (universe.population(), universe.bounds()),
                (expected.len() as u128, bounds(&expected))
            );
        }
    }
}

#[test]
fn the_gosper_gun_has_its_published_population() {
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    let populations: Vec<u128> = (0..30).map(gun_population).collect();
    for engine in ENGINES {
        let mut universe = universe(&gun, engine);
        for generation in 0..3000 {
            assert_eq!(
                universe.population(),
                populations[generation % 30] + 5 * (generation as u128 / 30),
                "{engine}"
            );
            universe.advance(1).unwrap();
        }
    }
    for generation in [
        1_000_000,
        1 << 40,
        10u64.pow(18),
        12_345_678_987_654_321,
        1 << 63,
    ] {
        for engine in [Engine::Auto, Engine::HashLife] {
            assert_eq!(
                run(&gun, engine, generation).population(),
                gun_population(generation)
            );
        }
    }
}

#[test]
fn engines_agree_under_any_mix_of_running_editing_and_changing() {
    let mut rng = Rng::with_seed(2);
    let glider = Pattern::named("glider").unwrap();
    for round in 0..32 {
        let (x, y) = anywhere(&mut rng);
        let start = pattern(&soup(&mut rng, (x, y), 40, 40), RULES[round % RULES.len()]);
        let (mut plain, mut mixed) = (
            universe(&start, Engine::Sparse),
            universe(&start, Engine::Tiles),
        );
        for _ in 0..40 {
            let (action, number) = (rng.u8(..12), rng.u64(..20));
            let place = (x + rng.i64(-30..90), y + rng.i64(-30..90));
            for universe in [&mut plain, &mut mixed] {
                match action {
                    0..=2 => universe.advance(number).unwrap(),
                    3..=5 => (0..number % 7).for_each(|_| universe.advance(1).unwrap()),
                    6 | 7 => universe.set(place, number > 5).unwrap(),
                    8 => universe.place(&glider, place).unwrap(),
                    9 if number < 4 => universe
                        .set_rule(RULES[number as usize].parse().unwrap())
                        .unwrap(),
                    9 if number < 8 => universe.set_generation(number),
                    _ => {}
                }
            }
            if action > 9 {
                mixed.set_engine(rng.choice(ENGINES).unwrap()).unwrap();
                mixed = mixed.clone();
            }
            assert_eq!(mixed.get(place), plain.get(place));
            assert!(
                mixed.to_pattern() == plain.to_pattern(),
                "round {round} on {}",
                mixed.engine()
            );
        }
    }
}

/// Under such rules `tiles` lets parts of a tile sleep, and remembers what they become.
#[test]
fn costly_rules_agree_with_hashlife_through_edits_and_changes_of_stride() {
    let mut rng = Rng::with_seed(20);
    let rules = [
        "B37c/S23",
        "B2-a/S12",
        "B3-y5y/S234ktw5e7e",
        "B2k3-acr5jn6e/S124r5iq6ac",
        "B2/S35H",
    ];
    for rule in rules {
        let start = pattern(&soup(&mut rng, (-100, -100), 200, 200), rule);
        let (mut tiles, mut hashlife) = (
            universe(&start, Engine::Tiles),
            universe(&start, Engine::HashLife),
        );
        for round in 0..30 {
            let generations = rng.choice([1, 2, 3, 4, 10, 64, 160]).unwrap();
            let (calls, place) = (rng.usize(1..6), (rng.i64(-100..100), rng.i64(-100..100)));
            for universe in [&mut tiles, &mut hashlife] {
                (0..calls).for_each(|_| universe.advance(generations).unwrap());
                if round % 3 == 0 {
                    (0..3).for_each(|dx| universe.set((place.0 + dx, place.1), true).unwrap());
                }
            }
            assert!(
                tiles.to_pattern() == hashlife.to_pattern(),
                "{rule}, round {round}"
            );
        }
    }
}

#[test]
fn an_edit_wakes_ash_that_sleeps() {
    let mut rng = Rng::with_seed(3);
    let ash = run(
        &pattern(&soup(&mut rng, (0, 0), 150, 150), "Life"),
        Engine::HashLife,
        20_000,
    )
    .to_pattern();
    let ash = ash.cropped(Rect::new((-100, -100), 350, 350).unwrap());
    let mut both = [Engine::Tiles, Engine::HashLife].map(|engine| universe(&ash, engine));
    for _ in 0..200 {
        let victim = rng.choice(Vec::from_iter(cells(both[1].cells()))).unwrap();
        let (stride, kills) = (rng.choice([1, 2, 4, 8, 13]).unwrap(), rng.bool());
        for universe in &mut both {
            universe
                .set((victim.0 + i64::from(!kills), victim.1), !kills)
                .unwrap();
            (0..6).for_each(|_| universe.advance(stride).unwrap());
        }
        assert!(both[0].to_pattern() == both[1].to_pattern());
    }
}

#[test]
fn tiles_sleep_and_wake_exactly_under_any_rhythm_of_strides() {
    let mut rng = Rng::with_seed(10);
    let rules = [
        "Life",
        "Life",
        "B3/S23:T700,650",
        "B3/S23:P640,700",
        "B03/S23",
    ];
    let objects = [
        "block",
        "blinker",
        "toad",
        "pulsar",
        "pentadecathlon",
        "glider",
    ];
    let objects = objects.map(|name| Pattern::named(name).unwrap());
    for (round, rule) in rules.iter().cycle().take(15).enumerate() {
        let start = pattern(&Cells::new(), rule);
        let mut both = [Engine::Sparse, Engine::Tiles].map(|engine| universe(&start, engine));
        let rhythm: Vec<u64> = (0..rng.usize(1..4)).map(|_| rng.u64(1..14)).collect();
        let calls = if rule.starts_with("B0") { 12 } else { 90 };
        for (call, &generations) in rhythm.iter().cycle().take(calls).enumerate() {
            // Mostly quiet objects at first, and now and then one more, or a wound.
            let count = if call == 0 { 40 } else { rng.usize(..8) / 7 };
            for _ in 0..count {
                let object = &objects[rng.usize(..6).min(rng.usize(..6))];
                let place = (rng.i64(-300..300), rng.i64(-300..300));
                both.iter_mut()
                    .for_each(|universe| universe.place(object, place).unwrap());
            }
            let victim = rng
                .choice(cells(both[0].cells()))
                .filter(|_| rng.u8(..8) == 0);
            for universe in &mut both {
                victim.inspect(|&cell| universe.set(cell, false).unwrap());
                universe.advance(generations).unwrap();
            }
            assert!(
                cells(both[0].cells()) == cells(both[1].cells()),
                "round {round}, call {call} of {rhythm:?}"
            );
        }
    }
}

#[test]
fn a_board_of_any_size_runs_the_same_on_every_engine() {
    let mut rng = Rng::with_seed(11);
    for (width, height) in [
        (3, 4),
        (8, 8),
        (55, 3),
        (57, 58),
        (64, 9),
        (130, 70),
        (300, 220),
    ] {
        let (left, top) = anywhere(&mut rng);
        let start = soup(&mut rng, (left, top), width, height);
        let row = |y| Vec::from_iter((0..width).map(|x| start.contains(&(left + x, top + y))));
        let board = Board::from_rows(&Vec::from_iter((0..height).map(row))).unwrap();
        for generations in [1, 7] {
            let expected = naive(&start, &[3], &[2, 3], generations);
            for engine in ENGINES {
                let mut universe = Universe::from_board(&board, (left, top)).unwrap();
                universe.set_engine(engine).unwrap();
                universe.advance(generations as u64).unwrap();
                assert!(
                    cells(universe.cells()) == expected,
                    "{width} wide on {engine}"
                );
                assert!(engine == Engine::Auto || universe.engine() == engine);
            }
        }
    }
}

#[test]
fn placing_gives_the_union_whatever_holds_the_cells() {
    let mut rng = Rng::with_seed(12);
    for (engine, generations) in ENGINES.into_iter().flat_map(|e| [(e, 0), (e, 9)]) {
        let (x, y) = anywhere(&mut rng);
        let start = pattern(&soup(&mut rng, (x, y), 90, 90), "Life");
        let mut universe = run(&start, engine, generations);
        let mut expected = cells(universe.cells());
        for side in [3, 70, 0, 20, 430, 5] {
            let piece = soup(&mut rng, (-9, -9), side, side);
            let (dx, dy) = (x + rng.i64(-99..99), y + rng.i64(-99..99));
            universe.place(&pattern(&piece, "Life"), (dx, dy)).unwrap();
            expected.extend(piece.iter().map(|(x, y)| (x + dx, y + dy)));
        }
        let error = universe.place(&start, (i64::MAX, i64::MIN)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfRange);
        assert!(cells(universe.cells()) == expected, "{engine}");
        universe.advance(3).unwrap();
        assert!(
            cells(universe.cells()) == naive(&expected, &[3], &[2, 3], 3),
            "{engine}"
        );
    }
}

#[test]
fn a_vast_pattern_is_placed_and_placed_on_without_being_listed() {
    let field: Pattern = field_of_blinkers(28).parse().unwrap();
    let block = Pattern::named("block").unwrap();
    for engine in ENGINES {
        let mut universe = universe(&block, engine);
        universe.set_memory_limit(2 << 20);
        universe.place(&field, (1 << 30, 0)).unwrap();
        universe.place(&block, (-50, 0)).unwrap();
        assert_eq!(universe.population(), (3 << 50) + 8, "{engine}");
    }
}

#[test]
fn advancing_a_then_b_is_advancing_their_sum() {
    let mut rng = Rng::with_seed(4);
    for (engine, longest) in [
        (Engine::Sparse, 200),
        (Engine::Tiles, 3000),
        (Engine::HashLife, 1 << 50),
        (Engine::Auto, 1 << 50),
    ] {
        for _ in 0..6 {
            let start = pattern(&soup(&mut rng, (-9, -9), 24, 24), "Life");
            let (a, b) = (rng.u64(..longest), rng.u64(..longest));
            let mut stepwise = run(&start, engine, a);
            stepwise.advance(b).unwrap();
            assert!(
                stepwise.to_pattern() == run(&start, engine, a + b).to_pattern(),
                "{engine} {a} {b}"
            );
        }
    }
}

#[test]
fn a_run_cancelled_at_any_poll_is_exact_and_goes_on() {
    let start = pattern(&soup(&mut Rng::with_seed(5), (0, 0), 140, 140), "Life");
    for engine in ENGINES {
        let target = if engine == Engine::Sparse { 60 } else { 4000 };
        let (mut universe, mut reference) =
            (universe(&start, engine), universe(&start, Engine::Tiles));
        for patience in (0..4).cycle() {
            let mut polls = 0..patience;
            let outcome = universe.advance_with(target - universe.generation(), |progress| {
                assert_eq!(progress.target(), target);
                polls
                    .next()
                    .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            });
            reference
                .advance(universe.generation() - reference.generation())
                .unwrap();
            assert!(universe.to_pattern() == reference.to_pattern(), "{engine}");
            match outcome {
                Ok(()) => break,
                Err(error) => assert_eq!(error.kind(), ErrorKind::Cancelled),
            }
        }
        assert_eq!(universe.generation(), target);
    }
}

#[test]
fn under_any_memory_limit_the_state_is_exact_and_goes_on() {
    let start = pattern(&soup(&mut Rng::with_seed(6), (0, 0), 120, 120), "Life");
    for engine in ENGINES {
        let target = if engine == Engine::Sparse { 40 } else { 1500 };
        let expected = run(&start, Engine::Tiles, target).to_pattern();
        let mut failures = 0;
        for limit in [0, 1000, 30_000, 50_000, 100_000, 200_000, 1 << 20] {
            let mut universe = universe(&start, engine);
            universe.set_memory_limit(limit);
            if let Err(error) = universe.advance(target) {
                assert_eq!(error.kind(), ErrorKind::OutOfMemory);
                assert!(
                    universe.to_pattern()
                        == run(&start, Engine::Tiles, universe.generation()).to_pattern()
                );
                universe.set_memory_limit(1 << 30);
                universe.advance(target - universe.generation()).unwrap();
                failures += 1;
            }
            assert!(
                universe.to_pattern() == expected,
                "{engine} in {limit} bytes"
            );
        }
        assert!(
            failures > 0 && (failures < 7 || engine == Engine::Sparse),
            "{engine} failed {failures} times"
        );
    }
}

#[test]
fn a_glider_flies_on_tiles_in_constant_memory() {
    let glider = Pattern::named("glider").unwrap();
    let mut universe = universe(&glider, Engine::Tiles);
    universe.set_memory_limit(24 << 10);
    universe.advance(10_000_000).unwrap();
    assert_eq!(
        cells(universe.cells()),
        cells(glider.translated(2_500_000, 2_500_000).unwrap().cells())
    );
}

#[test]
fn cells_far_apart_cost_no_more_than_cells_close_together() {
    let places = (-3..=3).flat_map(|i| (-3..=3).map(move |j| (i << 60, j << 60)));
    let flat: Cells = places
        .clone()
        .flat_map(|(x, y)| [(x - 1, y), (x, y), (x + 1, y)])
        .collect();
    let upright: Cells = places
        .flat_map(|(x, y)| [(x, y - 1), (x, y), (x, y + 1)])
        .collect();
    for engine in ENGINES {
        let mut universe = universe(&pattern(&flat, "Life"), engine);
        universe.set_memory_limit(4 << 20);
        universe.advance(101).unwrap();
        assert_eq!(cells(universe.cells()), upright, "{engine}");
    }
}

#[test]
fn threads_change_nothing() {
    let start = pattern(
        &soup(&mut Rng::with_seed(7), (-500, -500), 1400, 1300),
        "Life",
    );
    let [one, many] = [1, 0].map(|threads| {
        let mut universe = universe(&start, Engine::Tiles);
        universe.set_threads(threads);
        universe.advance(203).unwrap();
        universe.to_pattern()
    });
    assert!(one == many && one == run(&start, Engine::HashLife, 203).to_pattern());
}

#[test]
fn auto_keeps_tiny_jobs_on_sparse_and_game_loops_on_tiles() {
    let glider = Pattern::named("glider").unwrap();
    assert_eq!(run(&glider, Engine::Auto, 1).engine(), Engine::Sparse);
    assert_eq!(run(&glider, Engine::Auto, 60).engine(), Engine::Tiles);
    let mut rng = Rng::with_seed(9);
    let mut universe = universe(
        &pattern(&soup(&mut rng, (0, 0), 400, 400), "Life"),
        Engine::Auto,
    );
    for _ in 0..300 {
        universe
            .set((rng.i64(0..400), rng.i64(0..400)), true)
            .unwrap();
        universe.advance(1).unwrap();
        assert_eq!(universe.engine(), Engine::Tiles);
    }
    // Tiles can leap over ash and gliders, but would never get there with a gun.
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    universe.place(&gun, (100_000, 0)).unwrap();
    let mut engines = Vec::new();
    let poll = |progress: lifeplane::Progress| {
        engines.push(progress.engine());
        std::ops::ControlFlow::Continue(())
    };
    universe.advance_with(10u64.pow(12), poll).unwrap();
    assert!(engines.contains(&Engine::HashLife) || universe.engine() == Engine::HashLife);
}
