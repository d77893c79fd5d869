//! Objects that are about to collide: each is listed, and they go back to where they came from.

use fastrand::Rng;
use lifeplane::{Analyzer, Engine, Pattern};

use crate::support::*;

fn step(cells: &Cells) -> Cells {
    naive(cells, &[3], &[2, 3], 1)
}

fn touch(ours: &Cells, theirs: &Cells) -> bool {
    let around = |&(x, y): &(i64, i64)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1));
    (ours.iter().flat_map(around)).any(|cell| theirs.contains(&cell))
}

/// In a random phase and turn, with its top-left at 0,0.
fn posed(name: &str, rng: &mut Rng) -> Cells {
    let later = run(&Pattern::named(name).unwrap(), Engine::Auto, rng.u64(..60)).to_pattern();
    let turns = ["rot90", "rot180", "flip-x", "flip-y", "swap-xy"];
    let turned = later.turned(rng.choice(turns).unwrap()).unwrap();
    normalised(&cells(turned.cells()))
}

/// Each generation until a ship from the north-west touches or disturbs the target, if it does.
fn approach(mut ship: Cells, mut target: Cells) -> Option<Vec<Cells>> {
    let mut generations: Vec<Cells> = Vec::new();
    while generations.len() < 160 {
        if touch(&ship, &target) {
            return Some(generations);
        }
        let both = &ship | &target;
        (ship, target) = (step(&ship), step(&target));
        let is_disturbed = step(&both) != &ship | &target;
        generations.push(both);
        if is_disturbed {
            return Some(generations);
        }
    }
    None
}

#[test]
fn a_collision_goes_back_from_every_generation_before_it() {
    let is_one_small_object = |name: &&str| {
        let pattern = Pattern::named(name).unwrap();
        let analysis = pattern.analyze(1000).unwrap();
        let is_one = matches!(analysis.census(), [(_, 1)]) && analysis.lifespan() == Some(0);
        is_one && pattern.population() <= 40 && analysis.period() <= Some(30)
    };
    let mut rng = Rng::with_seed(1);
    let all = ["still life", "oscillator", "spaceship"].map(Pattern::search_names);
    let mut names = rng.choose_multiple(all.into_iter().flatten().filter(is_one_small_object), 40);
    names.extend(["glider", "lwss", "mwss", "hwss", "loafer", "copperhead"]);
    names.extend(["pentadecathlon", "queen-bee-shuttle", "tumbler", "pulsar"]);
    let (mut analyzer, mut collisions) = (Analyzer::new(), 0);
    for name in names {
        let mut aim = || {
            let (x, y) = (rng.i64(-22..-6), rng.i64(-16..-12));
            let glider = Pattern::named("glider").unwrap().translated(x, y).unwrap();
            approach(cells(glider.cells()), posed(name, &mut rng))
        };
        let Some(generations) = (0..20).find_map(|_| aim()) else {
            continue;
        };
        collisions += 1;
        for (age, now) in (0..).zip(&generations) {
            let now = pattern(now, "Life");
            let earlier = now.rewound(age, go_on);
            let earlier = earlier.unwrap_or_else(|error| panic!("{name}: {error}\n{now}"));
            assert_eq!(cells(earlier.cells()), generations[0], "{name}\n{now}");
            let parts = analyzer.objects(&now).unwrap();
            assert!(parts.iter().all(|part| part.object().is_some()), "{now}");
        }
    }
    assert!(collisions >= 40, "{collisions}");
}

#[test]
fn two_ships_with_sparks_are_told_apart() {
    for name in ["lwss", "mwss", "hwss"] {
        let ship = Pattern::named(name).unwrap();
        let other = ship.turned("rot180").unwrap().translated(-12, 2).unwrap();
        let apart = [1, -1].map(|side| other.translated(12 - 20 * side, 0).unwrap());
        let course = |other: &Pattern| approach(cells(ship.cells()), cells(other.cells()));
        let generations = apart.iter().find_map(course).unwrap();
        for now in &generations {
            let parts = Analyzer::new().objects(&pattern(now, "Life")).unwrap();
            let periods = parts.iter().map(|part| part.object().map(|it| it.period()));
            assert!(periods.eq([Some(4); 2]), "{name}");
        }
    }
}

#[test]
fn how_far_a_pattern_goes_back_is_true() {
    let (mut rng, mut refused) = (Rng::with_seed(2), 0);
    while refused < 8 {
        let name = rng.choice(["glider", "lwss", "blinker", "pentadecathlon"]);
        let target = pattern(&posed(name.unwrap(), &mut rng), "Life");
        let at = (rng.i64(8..20), rng.i64(12..20));
        let scene = together(&[(&target, (0, 0)), (&Pattern::named("glider").unwrap(), at)]);
        let works = |&generations: &u64| scene.rewound(generations, go_on).is_ok();
        let Some(first_refused) = (1..80).find(|generations| !works(generations)) else {
            continue;
        };
        refused += 1;
        let further = (first_refused..140).find(works);
        let reach = match further {
            Some(further) => format!("does go back {} or {further}", first_refused - 1),
            None => format!("goes back only {}", first_refused - 1),
        };
        let message = scene.rewound(first_refused, go_on).unwrap_err().to_string();
        assert!(message.ends_with(&reach), "{message}, not {reach}");
        if let (Err(error), Some(most)) = (scene.rewound(140, go_on), (0..140).rfind(works)) {
            assert!(
                error.to_string().ends_with(&format!("only {most}")),
                "{error}"
            );
        }
    }
}
