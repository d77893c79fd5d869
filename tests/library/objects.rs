//! Taking patterns apart, and objects that are many or far from each other.

use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Analyzer, Engine, ErrorKind, Kind, Part, Pattern};

use crate::support::*;

const TURNS: [&str; 7] = [
    "rot90",
    "rot180",
    "rot270",
    "flip-x",
    "flip-y",
    "swap-xy",
    "swap-xy-flip",
];

fn objects(pattern: &Pattern) -> Vec<Part> {
    Analyzer::new().objects(pattern).unwrap()
}

#[test]
fn a_collection_comes_apart_into_what_was_put_in() {
    // Many fall into pieces in some phases, or throw sparks that die alone.
    let names: Vec<&str> = ["oscillator", "spaceship"]
        .into_iter()
        .flat_map(Pattern::search_names)
        .collect();
    let (mut rng, mut expected, mut all) = (Rng::with_seed(1), Vec::new(), Cells::new());
    for (index, name) in (0..).zip(rng.choose_multiple(names, 120)) {
        let verdict = named(name).analyze(10_000).unwrap();
        if let ([(object, 1)], Some(0)) = (verdict.census(), verdict.lifespan()) {
            let later = run(&named(name), Engine::Auto, rng.u64(..60)).to_pattern();
            let turned = later.turned(rng.choice(TURNS).unwrap()).unwrap();
            let (x, y) = (index * 3001, index * index * 1009);
            let placed: Cells = normalised(&cells(turned.cells()))
                .iter()
                .map(|c| (c.0 + x, c.1 + y))
                .collect();
            expected.push((
                Some(object.apgcode().to_owned()),
                bounds(&placed).unwrap(),
                placed.len() as u64,
            ));
            all.extend(placed);
        }
    }
    let describe = |part: &Part| {
        let code = part.object().map(|object| object.apgcode().to_owned());
        (code, part.bounds(), part.population())
    };
    assert!(expected.len() > 100);
    assert_eq!(
        objects(&pattern(&all, "Life"))
            .iter()
            .map(describe)
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn ships_on_a_collision_course_are_listed_and_the_rest_is_left_over() {
    let (glider, eater) = (named("glider"), named("eater"));
    let scene = together(&[
        (&glider, (0, 0)),
        (&eater, (8, 8)),
        (&named("r-pentomino"), (100, 0)),
    ]);
    let found = objects(&scene);
    let names: Vec<_> = found
        .iter()
        .map(|part| part.object().map(|it| (it.name(), it.direction())))
        .collect();
    assert_eq!(
        names,
        [
            Some((Some("glider"), Some("south-east"))),
            Some((Some("eater 1"), None)),
            None
        ]
    );
    assert_eq!(
        (found[2].bounds().to_string(), found[2].population()),
        ("100,0,3,3".into(), 5)
    );

    assert!(objects(&Pattern::default()).is_empty());
    for rule in ["Life:T64,64", "B03/S23"] {
        let refusal = Analyzer::new().objects(&glider.clone().with_rule(rule.parse().unwrap()));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_census_does_not_depend_on_the_orientation() {
    let (mut rng, mut analyzer) = (Rng::with_seed(1), Analyzer::new());
    analyzer.set_max_generations(2000);
    for rule in ["B2/S013V", "B2/S013V", "B35/S1258", "Life"]
        .into_iter()
        .cycle()
        .take(60)
    {
        let start = pattern(&soup(&mut rng, (0, 0), 7, 7), rule);
        let mut verdict = |pattern: &Pattern| {
            let analysis = analyzer.analyze(pattern).unwrap();
            let census = analysis.census().iter();
            let census: Vec<_> = census
                .map(|(it, count)| (it.apgcode().to_owned(), *count))
                .collect();
            (analysis.lifespan(), census)
        };
        let upright = verdict(&start);
        for turn in TURNS {
            assert_eq!(
                verdict(&start.turned(turn).unwrap()),
                upright,
                "{start} {turn}"
            );
        }
    }
}

#[test]
fn a_crowd_is_not_compared_pair_by_pair() {
    // The gliders fly away from the blocks, and all lie on one diagonal.
    let (glider, block) = (named("glider"), named("block"));
    let places =
        (1..=5000).flat_map(|n| [(&glider, (20 * n, 20 * n)), (&block, (-20 * n, -20 * n))]);
    let mut polls: u64 = 0;
    let count_polls = |_| {
        polls += 1;
        ControlFlow::Continue(())
    };
    let crowd = together(&places.collect::<Vec<_>>());
    let analysis = Analyzer::new().analyze_with(&crowd, count_polls).unwrap();
    let counts: Vec<u64> = analysis.census().iter().map(|(_, count)| *count).collect();
    assert_eq!((analysis.lifespan(), counts), (Some(0), vec![5000, 5000]));
    assert!(polls < 200_000, "{polls}");
}

#[test]
fn far_meetings_are_leapt_to() {
    let (glider, block) = (named("glider"), named("block"));
    let mut analyzer = Analyzer::new();
    analyzer.set_max_generations(u64::MAX);
    analyzer.set_memory_limit(8 << 20);
    // Each cell further takes the glider 4 generations.
    let pair = |far| together(&[(&glider, (0, 0)), (&block, (far, far))]);
    let near = (0..)
        .find(|&time| run(&pair(10), Engine::Sparse, time).population() == 0)
        .unwrap();
    let analysis = analyzer.analyze(&pair(1_000_000_010)).unwrap();
    assert_eq!(
        (analysis.kind(), analysis.lifespan()),
        (Kind::Dies, Some(4_000_000_000 + near))
    );

    let twice = together(&[
        (&pair(1_000_000_010), (0, 0)),
        (&pair(2_000_000_010), (500, 0)),
    ]);
    assert_eq!(
        analyzer.analyze(&twice).unwrap().lifespan(),
        Some(8_000_000_000 + near)
    );

    analyzer.set_max_generations(6_000_000_000);
    let analysis = analyzer.analyze(&twice).unwrap();
    assert_eq!(
        (analysis.kind(), analysis.generation()),
        (Kind::Undecided, 6_000_000_000)
    );
    assert_eq!((analysis.census().len(), analysis.population()), (2, 9));
}

#[test]
fn a_meeting_beyond_all_counting_is_still_one() {
    for far in [1 << 50, 1 << 60, 1 << 61, EDGE - 9] {
        let pair = |aside| {
            together(&[
                (&named("glider"), (-far, -far)),
                (&named("block"), (far, far - aside)),
            ])
        };
        let kinds = [0, 100].map(|aside| pair(aside).analyze(1000).unwrap().kind());
        assert_eq!(kinds, [Kind::Undecided, Kind::Stabilizes], "{far}");
    }
}

#[test]
fn a_glider_that_shuttles_between_far_reflectors_is_an_oscillator() {
    // Each 15 cells between the pentadecathlons add 120 generations.
    let left: Pattern = "2bo4bo$2ob4ob2o$2bo4bo!".parse().unwrap();
    let shuttle = |glider: &Pattern, at, far: i64| {
        together(&[(&left, (0, 0)), (glider, at), (&left, (25 + far, 4 + far))])
    };
    let gliders: Vec<Pattern> = (0..4)
        .map(|time| run(&named("glider"), Engine::Auto, time).to_pattern())
        .collect();
    let places = (12..20).flat_map(|x| (-2..6).map(move |y| (x, y)));
    let mut tries = places.flat_map(|at| gliders.iter().map(move |glider| (glider, at)));
    let comes_back = |start: Pattern| {
        run(&start, Engine::Sparse, 60)
            .to_pattern()
            .same_cells(&start)
    };
    let (glider, at) = tries
        .find(|&(glider, at)| comes_back(shuttle(glider, at, 0)))
        .unwrap();

    let mut analyzer = Analyzer::new();
    analyzer.set_max_generations(u64::MAX);
    for steps in [1, 30, 1_000_000] {
        let analysis = analyzer.analyze(&shuttle(glider, at, 15 * steps)).unwrap();
        let period = 60 + 120 * steps as u64;
        assert_eq!(
            (analysis.kind(), analysis.period()),
            (Kind::Oscillator, Some(period))
        );
    }
}

#[test]
fn an_analysis_can_be_cancelled_and_the_analyzer_goes_on() {
    let (mut analyzer, puffer) = (Analyzer::new(), named("infinite-growth"));
    let whole = puffer.analyze(1_000_000).unwrap();
    for patience in [0, 10, 300] {
        let mut polls = 0;
        let poll = |_| {
            polls += 1;
            match polls > patience {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        assert_eq!(
            analyzer.analyze_with(&puffer, poll).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
    assert_eq!(analyzer.analyze(&puffer).unwrap(), whole);

    analyzer.set_memory_limit(1 << 20);
    let explosion = analyzer
        .analyze(&named("acorn").with_rule("Seeds".parse().unwrap()))
        .unwrap();
    assert!(explosion.kind() == Kind::Undecided && !explosion.needs_more_generations());
}
