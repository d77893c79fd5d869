//! Guns, puffers and rakes. Each verdict is confirmed by plain running.

use fastrand::Rng;
use lifeplane::{Analysis, Engine, Growth, Kind, Object, Pattern, Trend, Universe};

use crate::support::*;

/// Flies west. Its last blinker ends at 6,10.
const BLINKER_PUFFER: &str =
    "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";

/// Burns a row of blinkers westward at 2c/3.
const FUSE: &str = "8bo$b2obo2bobo$obob4obo$o$obob4obo$b2obo2bobo$8bo!";

/// The cells that `counts` have in all of so many generations.
fn cells_over(counts: &[(Object, u64)], generations: u64) -> u128 {
    let of_one = |object: &Object| populations(&named(object.apgcode()), 0, generations);
    let total = |(object, count): &(Object, u64)| u128::from(*count) * of_one(object);
    counts.iter().map(total).sum()
}

fn populations(pattern: &Pattern, from: u64, generations: u64) -> u128 {
    let mut universe = run(pattern, Engine::Tiles, from);
    let mut next = || universe.advance(1).map(|()| universe.population());
    (0..generations).map(|_| next().unwrap()).sum()
}

/// Far past the proof, each period must add just the wake, and all but the census must be there
/// again, moved with a front.
fn confirm(start: &Pattern, analysis: &Analysis) {
    let period = analysis.period().unwrap();
    let far = 4 * analysis.generation() + 20 * period;
    let wake = [analysis.leaves(), analysis.emissions()].concat();
    let all = wake.iter().chain(analysis.census());
    let joint = (1..)
        .find(|time| all.clone().all(|(object, _)| time % object.period() == 0))
        .unwrap();
    assert_eq!(
        populations(start, far + joint * period, joint) - populations(start, far, joint),
        u128::from(joint) * cells_over(&wake, joint),
        "the gain of {analysis:?}"
    );

    let now = run(start, Engine::Tiles, far);
    let mut later = now.clone();
    later.advance(period).unwrap();
    let is_carried = |&(x, y): &(i64, i64)| {
        analysis.fronts().iter().any(|(front, _)| {
            let ((dx, dy), rounds) = (front.displacement(), (period / front.period()) as i64);
            later.get((x + dx * rounds, y + dy * rounds))
        })
    };
    let strays = cells(now.cells())
        .into_iter()
        .filter(|cell| !is_carried(cell));
    assert!(
        strays.count() as u128 <= cells_over(analysis.census(), joint),
        "{analysis:?}"
    );
}

fn grows(analysis: &Analysis) -> bool {
    matches!(analysis.kind(), Kind::Gun | Kind::Puffer | Kind::Rake)
}

#[test]
fn published_guns_puffers_and_rakes_go_on_as_their_verdicts_say() {
    let mut confirmed = 0;
    for fact in json("traits.json")["patterns"].as_array().unwrap() {
        if ["gun", "puffer", "rake"].contains(&fact["expect"]["kind"].as_str().unwrap()) {
            let start: Pattern = fact["rle"].as_str().unwrap().parse().unwrap();
            let analysis = start.analyze(100_000).unwrap();
            assert_eq!(
                analysis.kind() == Kind::Puffer,
                !analysis.leaves().is_empty()
            );
            if start.rule() == Default::default() {
                confirm(&start, &analysis);
                confirmed += 1;
            }
        }
    }
    assert_eq!(confirmed, 9);
}

#[test]
fn switch_engines_have_catagolues_codes() {
    let time_bomb = "bo11b2o$obo4bo6bo$7bo4bo$2bo2bo3bo2bo$2b2o6bo$3bo!"
        .parse()
        .unwrap();
    let names = |counts: &[(Object, u64)]| -> Vec<_> {
        counts
            .iter()
            .map(|(object, count)| (object.name().unwrap(), *count))
            .collect()
    };
    let [layer, producer] =
        [named("infinite-growth"), time_bomb].map(|start| start.analyze(100_000).unwrap());
    assert_eq!(
        layer.fronts()[0].0.apgcode(),
        "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
    );
    assert_eq!(
        (names(layer.leaves()), names(layer.emissions())),
        (vec![("block", 8)], vec![])
    );
    assert_eq!(
        producer.fronts()[0].0.apgcode(),
        "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"
    );
    assert_eq!(names(producer.emissions()), [("glider", 1)]);
}

#[test]
fn a_wake_that_catches_up_late_makes_no_puffer() {
    let trail = run(&BLINKER_PUFFER.parse().unwrap(), Engine::Auto, 2000).to_pattern();
    let lit = together(&[(&trail, (0, 0)), (&FUSE.parse().unwrap(), (8, 7))]);
    // The fire gains a sixth of a cell in each generation, and has 1,000 to make up.
    let ahead = |time| run(&lit, Engine::Auto, time).bounds().unwrap().width();
    assert!(ahead(3000).abs_diff(500) < 30);
    assert_eq!(lit.analyze(4096).unwrap().kind(), Kind::Undecided);

    let analysis = lit.analyze(100_000).unwrap();
    assert!(analysis.generation() > 5800);
    if grows(&analysis) {
        confirm(&lit, &analysis);
    }
}

#[test]
fn a_rake_that_will_hit_the_debris_beside_it_gets_no_verdict_before() {
    // Both fly east, and the rake's gliders go north-east.
    let puffer = BLINKER_PUFFER
        .parse::<Pattern>()
        .unwrap()
        .flipped_left_right()
        .unwrap();
    let convoy = |y| together(&[(&named("space-rake"), (0, 0)), (&puffer, (0, y))]);
    let (harmless, doomed) = (convoy(2000), convoy(-2000));
    let population = |pattern, time| run(pattern, Engine::Auto, time).population();
    assert_eq!(population(&harmless, 7000), population(&doomed, 7000));
    assert_ne!(population(&harmless, 9000), population(&doomed, 9000));

    assert_eq!(doomed.analyze(4096).unwrap().kind(), Kind::Undecided);
    let analysis = harmless.analyze(4096).unwrap();
    assert_eq!(
        (analysis.kind(), analysis.period()),
        (Kind::Puffer, Some(40))
    );
    confirm(&harmless, &analysis);
}

#[test]
fn whatever_is_said_to_grow_in_a_random_scene_does() {
    let sources = [
        BLINKER_PUFFER.parse().unwrap(),
        named("space-rake"),
        named("gosper-glider-gun"),
    ];
    let bystanders = ["glider", "lwss", "block", "blinker", "pulsar"].map(named);
    let (mut rng, mut decided, mut with_two_fronts) = (Rng::with_seed(1), 0, 0);
    for _ in 0..30 {
        let mut scene = Universe::default();
        for (choices, count) in [
            (&sources[..], rng.usize(1..=2)),
            (&bystanders[..], rng.usize(..8)),
        ] {
            for _ in 0..count {
                let turn = rng
                    .choice(["rot90", "rot180", "flip-x", "swap-xy"])
                    .unwrap();
                let part = rng.choice(choices).unwrap().turned(turn).unwrap();
                scene
                    .place(&part, (rng.i64(-150..150), rng.i64(-150..150)))
                    .unwrap();
            }
        }
        let analysis = scene.to_pattern().analyze(1024).unwrap();
        if grows(&analysis) {
            confirm(&scene.to_pattern(), &analysis);
            decided += 1;
            with_two_fronts += usize::from(analysis.fronts().len() == 2);
        }
    }
    assert!(
        decided >= 10 && with_two_fronts >= 2,
        "{decided} {with_two_fronts}"
    );
}

#[test]
fn a_block_beside_an_arks_gliders_is_clear_from_the_first_lane_out_of_reach() {
    let ark: Pattern = "11bobo$10bo$11bo2bo$13b3o7$bo$obo2$o2bo$2b2o$3bo4$3b2o$3b2o!"
        .parse()
        .unwrap();
    // It goes north-west, and the gliders that it sends back have passed its start.
    let phases = (20_000..20_004).map(|time| cells(run(&ark, Engine::Auto, time).cells()));
    let stream = phases.flatten().filter(|&(x, _)| (500..2000).contains(&x));
    let outermost = stream.map(|(x, y)| x - y).min().unwrap();
    // A block takes the lanes on both sides of its corner's, and cells reach over four.
    for (lane, is_clear) in [(outermost - 6, true), (outermost - 5, false)] {
        let scene = together(&[(&ark, (0, 0)), (&named("block"), (9000 + lane, 9000))]);
        assert_eq!(
            grows(&scene.analyze(1 << 14).unwrap()),
            is_clear,
            "lane {lane}"
        );
    }
}

#[test]
fn a_gun_with_a_slower_part_has_a_quicker_stream() {
    let gun = named("gosper-glider-gun");
    assert_eq!(gun.analyze(10_000).unwrap().stream_period(), None);
    let analysis = together(&[(&gun, (0, 0)), (&named("figure-eight"), (12, -12))]);
    let analysis = analysis.analyze(10_000).unwrap();
    assert_eq!(
        (analysis.period(), analysis.stream_period()),
        (Some(120), Some(30))
    );
    assert_eq!(analysis.emissions()[0].1, 4);
}

#[test]
fn other_growth_is_undecided_and_says_how_it_looks() {
    // Under this rule a domino becomes a diamond that grows at the speed of light.
    let filler: Pattern = "x = 2, y = 1, rule = B12345678/S012345678\n2o!"
        .parse()
        .unwrap();
    let analysis = filler.analyze(256).unwrap();
    assert_eq!(
        (analysis.kind(), analysis.trend()),
        (Kind::Undecided, Some(Trend::Growing))
    );
    let analysis = filler.analyze(1024).unwrap();
    assert_eq!(analysis.growth(), Some(Growth::Quadratic));
    assert!(!analysis.needs_more_generations());

    // The streams cross much later.
    let gun = named("gosper-glider-gun");
    let mirrored = gun.flipped_left_right().unwrap();
    let crossing = together(&[(&gun, (-100_000, 0)), (&mirrored, (100_000, 0))]);
    let analysis = crossing.analyze(5000).unwrap();
    assert_eq!(
        (analysis.kind(), analysis.growth()),
        (Kind::Undecided, Some(Growth::Linear))
    );
    assert!(analysis.needs_more_generations());

    assert_eq!(named("acorn").analyze(0).unwrap().trend(), None);
}

fn highlife(rle: &str) -> Pattern {
    rle.parse::<Pattern>()
        .unwrap()
        .with_rule("B36/S23".parse().unwrap())
}

const REPLICATOR: &str = "2b3o$bo2bo$o3bo$o2bo$3o!";

#[test]
fn a_replicator_that_gets_away_ends_the_analysis_and_is_growing() {
    let (replicator, blinker) = (highlife(REPLICATOR), highlife("3o!"));
    for x in [22, 31, 40] {
        let scene = together(&[(&replicator, (0, 0)), (&blinker, (x, 0))]);
        let analysis = scene
            .with_rule(replicator.rule())
            .analyze(1_000_000)
            .unwrap();
        assert_eq!(
            (
                analysis.kind(),
                analysis.trend(),
                analysis.needs_more_generations()
            ),
            (Kind::Undecided, Some(Trend::Growing), false)
        );
        assert!(analysis.generation() <= 4096, "{analysis:?}");
    }
}

/// At every look, sparks lie just where the outermost copies are cut from the others.
#[test]
fn a_replicator_is_noticed_among_its_sparks() {
    for number in [105_427, 125_848, 126_144, 137_729] {
        let soup = named(&format!("soup:k_b{number}")).with_rule("B36/S23".parse().unwrap());
        let analysis = soup.analyze(16_384).unwrap();
        assert_eq!(analysis.trend(), Some(Trend::Growing));
        assert!(analysis.generation() <= 4096, "{number}");
    }
}

#[test]
fn a_replicator_with_something_in_its_way_is_followed_on() {
    let (replicator, block) = (highlife(REPLICATOR), highlife("2o$2o!"));
    // At c/6 it needs 6,000 generations to get there.
    let scene = together(&[
        (&replicator, (0, 0)),
        (&block, (1000, 1000)),
        (&block, (-1000, -1000)),
    ]);
    let analysis = scene.with_rule(replicator.rule()).analyze(4096).unwrap();
    assert!(analysis.needs_more_generations(), "{analysis:?}");
}

#[test]
fn a_gun_with_a_stream_too_long_to_list_is_a_gun() {
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    for generation in [1_000_000_000, 1_000_000_037] {
        let later = run(&gun, Engine::Auto, generation).to_pattern();
        let analysis = later.analyze(10_000).unwrap();
        assert_eq!((analysis.kind(), analysis.period()), (Kind::Gun, Some(30)));
    }
}

#[test]
fn a_vast_pattern_that_gains_little_is_still_growing() {
    let gun = Pattern::named("gosper-glider-gun").unwrap();
    let later = run(&gun, Engine::Auto, 1_000_000_000).to_pattern();
    // It flies at the gun from so far that no run sees it arrive, and the gun is not what it seems.
    let glider = Pattern::named("glider").unwrap();
    let threat = glider.translated(-(1 << 40), -(1 << 40)).unwrap();
    let analysis = later.union(&threat).unwrap().analyze(20_000).unwrap();
    assert_eq!(analysis.kind(), Kind::Undecided);
    assert_eq!(analysis.trend(), Some(Trend::Growing));
}
