//! Going back, the ships that escape, and the rules in which a pattern works.

use fastrand::Rng;
use lifeplane::{Engine, Pattern, Rule};

use crate::support::*;

#[test]
fn objects_go_back_to_where_they_were() {
    let mut rng = Rng::with_seed(1);
    let names = [
        "glider",
        "lwss",
        "pulsar",
        "eater",
        "pentadecathlon",
        "loafer",
    ];
    for _ in 0..20 {
        let mut start = Pattern::default();
        for x in 0..5 {
            let part = named(rng.choice(names).unwrap())
                .turned(rng.choice(["rot90", "flip-x", "flip-y"]).unwrap());
            start = start
                .union(&part.unwrap().translated(300 * x, rng.i64(-50..50)).unwrap())
                .unwrap();
        }
        let (age, back) = (rng.u64(..100), rng.u64(..100));
        let [earlier, later] =
            [age, age + back].map(|time| run(&start, Engine::Sparse, time).to_pattern());
        assert_eq!(later.rewound(back, go_on).unwrap(), earlier);
    }
}

#[test]
fn going_back_reaches_far_and_stops_at_generation_0() {
    let far = named("glider").rewound(4 << 50, go_on).unwrap();
    assert_eq!(far, named("glider").translated(-1 << 50, -1 << 50).unwrap());
    assert!(
        named("pulsar")
            .rewound(u64::MAX, go_on)
            .unwrap()
            .same_cells(&named("pulsar"))
    );
    assert!(named("glider").rewound(1 << 63, go_on).is_ok());
    assert!(named("lwss").rewound(u64::MAX, go_on).is_err());
}

#[test]
fn only_a_wall_that_is_in_the_way_keeps_a_ship_from_going_back() {
    let back = |wall: (i64, i64)| {
        let walled = named("glider").with_state(&Pattern::from_cells([wall]).unwrap(), 6);
        walled
            .unwrap()
            .rewound(4000, go_on)
            .map(|it| it.state(wall))
            .map_err(|it| it.to_string())
    };
    assert_eq!(back((-50, 0)), Ok(6));
    assert!(
        back((-50, -50))
            .unwrap_err()
            .contains("a wall is in the way")
    );
}

#[test]
fn what_is_in_the_way_is_named() {
    let fault = |pattern: &Pattern, generations| {
        pattern.rewound(generations, go_on).unwrap_err().to_string()
    };
    assert!(fault(&named("r-pentomino"), 1).contains("5 cells at 0,0"));

    let passed = together(&[(&named("block"), (0, 0)), (&named("glider"), (20, 20))]);
    let message = fault(&passed, 1 << 40);
    assert!(message.contains("the block at 0,0") && message.contains("the glider at 20,20"));
    let most: u64 = message.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(passed.rewound(most, go_on).is_ok() && passed.rewound(most + 1, go_on).is_err());
}

#[test]
fn the_r_pentomino_sends_its_first_glider_at_generation_69() {
    let analysis = named("r-pentomino").analyze(2000).unwrap();
    assert_eq!(
        (analysis.escapes().len(), analysis.escapes()[0].generation()),
        (6, 69)
    );
    assert!(named("glider").analyze(100).unwrap().escapes().is_empty());
}

#[test]
fn each_escape_is_on_its_lane_from_its_generation_on_and_not_before() {
    let (mut rng, glider, mut checked) = (Rng::with_seed(2), named("glider"), 0);
    for _ in 0..25 {
        let start = pattern(&soup(&mut rng, (-9, 40), 12, 12), "B3/S23");
        let analysis = start.analyze(100_000).unwrap();
        for escape in (analysis.escapes().iter()).filter(|it| it.object().name() == Some("glider"))
        {
            let (dx, dy) = escape.object().displacement();
            // The gliders of that direction and lane, each moved on to one generation.
            let on_lane = |generation: u64| {
                let all = run(&start, Engine::Auto, generation).to_pattern();
                let found = all.find(&glider, go_on).unwrap().into_iter();
                let alone = found.map(|it| {
                    all.difference(&all.replaced(&[it], &Pattern::default(), go_on).unwrap())
                });
                let flights = alone.map(|ship| {
                    let at =
                        |time: u64| cells(run(ship.as_ref().unwrap(), Engine::Auto, time).cells());
                    let lane = (0..4).flat_map(at).map(|(x, y)| x - dx * dy * y).min();
                    (lane == Some(escape.lane() as i64)).then(|| at(200_000 - generation))
                });
                Vec::from_iter(flights.flatten())
            };
            let (left, end) = (escape.generation(), on_lane(200_000));
            let escaped = |generation| {
                on_lane(generation)
                    .iter()
                    .filter(|it| end.contains(it))
                    .count()
            };
            assert!(escaped(left) > left.checked_sub(1).map_or(0, escaped));
            checked += 1;
        }
    }
    assert!(checked > 10);
}

#[test]
fn a_ship_that_leaves_late_is_timed_exactly() {
    let left = |distance: i64| {
        // On some lanes the glider makes a mess, from which others fly off.
        let crash = |x: i64| {
            together(&[
                (&named("glider"), (x - distance, -distance)),
                (&named("eater"), (0, 0)),
                (&named("loaf"), (6, 0)),
            ])
        };
        let escapes = (-6..12).flat_map(|x| crash(x).analyze(1 << 40).unwrap().escapes().to_vec());
        Vec::from_iter(
            escapes
                .map(|it| it.generation())
                .filter(|&generation| generation > 0),
        )
    };
    let delayed = Vec::from_iter(
        left(20)
            .into_iter()
            .map(|generation| generation + 4_000_000),
    );
    assert!(!delayed.is_empty() && left(1_000_020) == delayed);
}

#[test]
fn the_glider_has_its_published_range_of_rules() {
    let range = named("glider")
        .analyze(100)
        .unwrap()
        .traits()
        .unwrap()
        .rule_range();
    let published = ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"]
        .map(|rule| rule.parse::<Rule>().unwrap());
    assert_eq!(range, Some(published.into()));
}

#[test]
fn a_pattern_runs_the_same_at_both_ends_of_its_range() {
    for name in ["block", "pulsar", "lwss", "loafer", "queen-bee-shuttle"] {
        let start = named(name).translated(60, 0).unwrap();
        let (least, most) = start
            .analyze(100)
            .unwrap()
            .traits()
            .unwrap()
            .rule_range()
            .unwrap();
        for rule in [least, most] {
            let later = run(&start.clone().with_rule(rule), Engine::Sparse, 31);
            assert_eq!(
                cells(later.cells()),
                naive(&cells(start.cells()), &[3], &[2, 3], 31)
            );
        }
    }
    let hexagonal = named("block")
        .with_rule("B3/S23H".parse().unwrap())
        .analyze(100)
        .unwrap();
    assert_eq!(hexagonal.traits().unwrap().rule_range(), None);
}
