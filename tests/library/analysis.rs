use std::collections::BTreeMap;

use fastrand::Rng;
use lifeplane::{Analysis, Analyzer, Engine, ErrorKind, Kind, Pattern, Traits, Trend, Universe};
use serde_json::json;

use crate::support::*;

fn analyze(text: &str) -> Analysis {
    text.parse::<Pattern>().unwrap().analyze(100_000).unwrap()
}

fn census(analysis: &Analysis) -> BTreeMap<&str, u64> {
    analysis
        .census()
        .iter()
        .map(|(object, count)| (object.apgcode(), *count))
        .collect()
}

#[test]
fn published_facts() {
    for fact in json("facts.json")["patterns"].as_array().unwrap() {
        let analysis = analyze(fact["rle"].as_str().unwrap());
        let found = json!({
            "kind": analysis.kind().to_string(),
            "lifespan": analysis.lifespan(),
            "population": analysis.population() as u64,
            "period": analysis.period(),
            "displacement": analysis.object().map(|object| object.displacement()),
            "apgcode": analysis.object().map(|object| object.apgcode()),
            "census": census(&analysis),
        });
        for (key, value) in fact["expect"].as_object().unwrap() {
            assert_eq!(&found[key], value, "{key} of {}", fact["name"]);
        }
        if fact["name"] == "Sir Robin" {
            assert_eq!(analysis.object().unwrap().speed().unwrap(), "(2,1)c/6");
        }
    }
}

#[test]
fn published_statistics_periods_and_speeds() {
    for fact in json("traits.json")["patterns"].as_array().unwrap() {
        let analysis = analyze(fact["rle"].as_str().unwrap());
        let traits = analysis.traits();
        let found = json!({
            "kind": analysis.kind().to_string(),
            "period": analysis.period(),
            "speed": analysis.speed(),
            "mod": traits.map(Traits::mod_period),
            "heat": traits.map(Traits::heat),
            "min_population": traits.map(Traits::min_population),
            "max_population": traits.map(Traits::max_population),
            "volatility": traits.map(Traits::volatility),
            "strict_volatility": traits.map(Traits::strict_volatility),
        });
        for (key, value) in fact["expect"].as_object().unwrap() {
            let is_close = |(a, b): (f64, f64)| (a - b).abs() < 0.001;
            assert!(
                &found[key] == value
                    || found[key]
                        .as_f64()
                        .zip(value.as_f64())
                        .is_some_and(is_close),
                "{key} of {} is {}",
                fact["name"],
                found[key]
            );
        }
    }
}

#[test]
fn objects_are_split_only_where_each_part_runs_alone() {
    let traffic_light = analyze("3o$bo!");
    assert_eq!(
        (traffic_light.lifespan(), census(&traffic_light)),
        (Some(9), [("xp2_7", 4)].into())
    );
    let bi_block = analyze("2ob2o$2ob2o!");
    assert_eq!(
        (bi_block.object().unwrap().apgcode(), census(&bi_block)),
        ("xs8_rr", [("xs4_33", 2)].into())
    );
    // A table lives only with a partner, which it does not touch.
    assert_eq!(
        census(&analyze("2o$2o2$4o$o2bo!"))
            .into_values()
            .sum::<u64>(),
        1
    );
}

#[test]
fn ships_that_will_meet_are_not_settled() {
    let (glider, block) = (
        Pattern::named("glider").unwrap(),
        Pattern::named("block").unwrap(),
    );
    let late = together(&[(&glider, (0, 0)), (&block, (1_000_000, 1_000_000))])
        .analyze(10_000)
        .unwrap();
    assert_eq!(
        (late.kind(), late.generation(), late.trend()),
        (Kind::Undecided, 10_000, Some(Trend::Steady))
    );
    let missed = together(&[(&glider, (0, 0)), (&block, (1_000_000, 1_000_020))])
        .analyze(10_000)
        .unwrap();
    assert_eq!(
        (missed.kind(), missed.lifespan()),
        (Kind::Stabilizes, Some(0))
    );
    assert_eq!(
        Pattern::named("diehard")
            .unwrap()
            .analyze(129)
            .map(|a| (a.kind(), a.generation()))
            .unwrap(),
        (Kind::Undecided, 129)
    );
    assert_eq!(
        Pattern::named("diehard")
            .unwrap()
            .analyze(130)
            .unwrap()
            .kind(),
        Kind::Dies
    );
}

#[test]
fn a_gun_is_one_only_if_its_ships_stay_free() {
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    let mirrored = gun.flipped_left_right().unwrap();
    let two = together(&[(&gun, (10, 0)), (&mirrored, (-10, 0))])
        .analyze(100_000)
        .unwrap();
    let sent: Vec<_> = two
        .emissions()
        .iter()
        .map(|(ship, count)| (ship.name(), ship.displacement(), *count))
        .collect();
    assert_eq!(
        (two.period(), sent),
        (
            Some(30),
            vec![(Some("glider"), (-1, 1), 1), (Some("glider"), (1, 1), 1)]
        )
    );

    // The streams cross long after the last generation that is looked at.
    let crossing = together(&[(&gun, (-100_000, 0)), (&mirrored, (100_000, 0))]);
    assert_eq!(crossing.analyze(20_000).unwrap().kind(), Kind::Undecided);
    let blocked = together(&[
        (&gun, (0, 0)),
        (&Pattern::named("block").unwrap(), (100_014, 100_000)),
    ]);
    assert_eq!(blocked.analyze(20_000).unwrap().kind(), Kind::Undecided);
    let hunter = Pattern::named("lwss").unwrap();
    assert_eq!(
        together(&[(&gun, (0, 0)), (&hunter, (900_000, 50_000))])
            .analyze(20_000)
            .unwrap()
            .kind(),
        Kind::Undecided
    );
}

#[test]
fn very_wide_and_very_large_patterns() {
    let (block, blinker) = (
        Pattern::named("block").unwrap(),
        Pattern::named("blinker").unwrap(),
    );
    let wide = together(&[(&block, (9 - EDGE, 0)), (&block, (EDGE - 9, 0))])
        .analyze(100)
        .unwrap();
    assert_eq!(
        (wide.kind(), wide.object().unwrap().apgcode()),
        (Kind::StillLife, "ov_s8")
    );

    // Its population and size are the same in every generation.
    let mut parts: Vec<_> = (0..6400)
        .map(|n| (&block, (n % 80 * 8, n / 80 * 8)))
        .collect();
    parts.push((&blinker, (12, 12)));
    let large = together(&parts).analyze(100).unwrap();
    assert_eq!(
        (large.period(), census(&large)),
        (Some(2), [("xp2_7", 1), ("xs4_33", 6400)].into())
    );
}

#[test]
fn other_rules_and_grids() {
    let moon = analyze("x = 2, y = 4, rule = Seeds\nbo$o$o$bo!");
    assert_eq!(
        (moon.kind(), moon.period(), moon.object().unwrap().speed()),
        (Kind::Spaceship, Some(1), Some("c orthogonal".into()))
    );
    let torus = analyze("x = 3, y = 3, rule = B3/S23:T50,49\nbo$2bo$3o!");
    assert_eq!(
        (torus.kind(), torus.lifespan(), torus.period()),
        (Kind::Oscillator, Some(0), Some(4 * 50 * 49))
    );
    let unbounded = "x = 1, y = 1, rule = B03/S23\no!"
        .parse::<Pattern>()
        .unwrap();
    assert_eq!(
        unbounded.analyze(10).unwrap_err().kind(),
        ErrorKind::Unsupported
    );

    let mut rng = Rng::with_seed(1);
    for rule in ["Life:T9,8", "Life:P12,7", "Life:K8*,8", "B03/S23:T5,4"]
        .into_iter()
        .cycle()
        .take(16)
    {
        let start = pattern(&soup(&mut rng, (-2, -2), 5, 4), rule);
        let (mut universe, mut seen) = (universe(&start, Engine::Sparse), BTreeMap::new());
        let key = |universe: &Universe| {
            (
                cells(universe.cells()),
                rule.starts_with("B0").then_some(universe.generation() % 2),
            )
        };
        while !seen.contains_key(&key(&universe)) {
            seen.insert(key(&universe), universe.generation());
            universe.advance(1).unwrap();
        }
        let (analysis, begins) = (start.analyze(1_000_000).unwrap(), seen[&key(&universe)]);
        assert_eq!(analysis.lifespan(), Some(begins), "{rule}");
        assert_eq!(
            analysis.period().unwrap_or(1),
            universe.generation() - begins,
            "{rule}"
        );
    }
}

/// Checks a verdict by plain stepping. In a settled state the ships show as what has moved, so the
/// state at any time follows from two far later ones, with none of the analysis's own reasoning.
fn confirm(start: &Pattern, analysis: &Analysis) {
    let lifespan = analysis.lifespan().unwrap();
    let period = analysis.census().iter().fold(4, |period, (object, _)| {
        (1..)
            .map(|n| n * period)
            .find(|n| n % object.period() == 0)
            .unwrap()
    });
    let lead = period * (20_000 / period);
    let state = |generation| cells(run(start, Engine::Tiles, generation).cells());
    let run_backwards = |generation: u64| -> Cells {
        let (far, further) = (state(generation + lead), state(generation + 2 * lead));
        let velocities = [
            (0, 0),
            (1, 1),
            (1, -1),
            (-1, 1),
            (-1, -1),
            (2, 0),
            (-2, 0),
            (0, 2),
            (0, -2),
        ];
        let back = |&(x, y): &(i64, i64)| {
            let moves = velocities.map(|(dx, dy)| (dx * lead as i64 / 4, dy * lead as i64 / 4));
            let (dx, dy) = moves
                .into_iter()
                .find(|(dx, dy)| further.contains(&(x + dx, y + dy)))
                .expect("every cell goes on");
            (x - dx, y - dy)
        };
        assert_eq!(far.len(), further.len());
        far.iter().map(back).collect()
    };
    for generation in [lifespan, lifespan + 1, lifespan + 102] {
        assert!(
            run_backwards(generation) == state(generation),
            "it is settled at {generation}"
        );
    }
    assert!(
        lifespan == 0 || run_backwards(lifespan - 1) != state(lifespan - 1),
        "it is not settled earlier"
    );
    assert_eq!(state(lifespan).len() as u128, analysis.population());

    // Over one period the census has as many cells as the state.
    let cells_in_period = |pattern: &Pattern| -> u128 {
        let mut universe = Universe::new(pattern).unwrap();
        (0..period)
            .map(|_| universe.advance(1).map(|()| universe.population()).unwrap())
            .sum()
    };
    let counted = analysis.census().iter().map(|(object, count)| {
        u128::from(*count) * cells_in_period(&Pattern::named(object.apgcode()).unwrap())
    });
    assert_eq!(
        counted.sum::<u128>(),
        cells_in_period(&run(start, Engine::Tiles, lifespan).to_pattern())
    );
}

/// `LIFEPLANE_SOUPS=1000` runs more of them.
#[test]
fn verdicts_on_random_soups_hold() {
    for seed in 0..std::env::var("LIFEPLANE_SOUPS").map_or(25, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let start =
            Pattern::from_cells((0..256).filter(|_| rng.bool()).map(|n| (n % 16, n / 16))).unwrap();
        let analysis = start.analyze(100_000).unwrap();
        if analysis.lifespan().is_none() {
            let [early, late] =
                [1_000_000, 2_000_000].map(|time| run(&start, Engine::Auto, time).population());
            assert!(
                late > early + early / 2,
                "soup {seed} has no lifespan and does not grow"
            );
            println!("soup {seed} grows");
        } else {
            println!(
                "soup {seed}: {} at {}",
                analysis.kind(),
                analysis.generation()
            );
            confirm(&start, &analysis);
        }
    }
}

/// They spread over 250 cells up or down while gliders are in flight, and the soup grid moves them.
#[test]
fn verdicts_on_soups_that_spread_far_hold() {
    for number in [13806, 17990, 26712] {
        let start = Pattern::named(&format!("soup:k_54859368577x{number}")).unwrap();
        confirm(&start, &start.analyze(100_000).unwrap());
    }
}

/// A small pattern is run in the soup grid. With a far block beside it, it is not.
#[test]
fn a_far_block_adds_nothing_but_itself() {
    let (mut rng, mut analyzer) = (Rng::with_seed(1), Analyzer::new());
    analyzer.set_max_generations(20_000);
    let block = Pattern::named("block").unwrap();
    let parts = [
        "glider", "glider", "glider", "lwss", "blinker", "pulsar", "mold", "loafer",
    ];
    for round in 0..60 {
        // Half are soups, and half are ships that pass close to things or hit them.
        let mut start = Universe::default();
        if round % 2 == 0 {
            let soup = pattern(&soup(&mut rng, (0, 0), 10, 10), "Life");
            start.place(&soup, (0, 0)).unwrap();
        }
        for _ in 0..rng.usize(1..8) {
            let part = Pattern::named(rng.choice(parts).unwrap()).unwrap();
            let part = part.turned(
                rng.choice(["rot90", "rot180", "rot270", "swap-xy"])
                    .unwrap(),
            );
            start
                .place(&part.unwrap(), (rng.i64(-50..50), rng.i64(-50..50)))
                .unwrap();
        }
        let rule = ["Life", "B38/S23", "B3/S2-i34q"][round % 3]
            .parse()
            .unwrap();
        let alone = start.to_pattern();
        let with_block = together(&[(&alone, (0, 0)), (&block, (1 << 40, 1 << 38))]);
        let [alone, with_block] =
            [alone, with_block].map(|start| analyzer.analyze(&start.with_rule(rule)).unwrap());
        assert_eq!(alone.lifespan(), with_block.lifespan(), "round {round}");
        if alone.lifespan().is_some() {
            let mut expected = census(&alone);
            *expected.entry("xs4_33").or_default() += 1;
            assert_eq!(census(&with_block), expected, "round {round}");
        }
    }
}

#[test]
fn a_vast_stream_is_not_listed() {
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    let vast = run(&gun, Engine::Auto, 10u64.pow(18)).to_pattern();
    assert_eq!(vast.analyze(2000).unwrap().kind(), Kind::Gun);
}
