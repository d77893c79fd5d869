//! The states of LifeHistory, against a naive version of its table.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Document, Engine, ErrorKind, Film, Format, Input, Pattern, Rect, Scene, Universe};

use crate::support::*;

type States = BTreeMap<(i64, i64), u8>;

fn naive_step(states: &States, birth: &[usize]) -> States {
    naive_step_among(states, birth, |_, _| true)
}

/// `is_neighbour` picks among the eight cells around.
fn naive_step_among(
    states: &States,
    birth: &[usize],
    is_neighbour: fn(i64, i64) -> bool,
) -> States {
    let block = |(x, y): (i64, i64)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1));
    let state = |cell| states.get(&cell).copied().unwrap_or(0);
    let next = |cell: (i64, i64)| {
        let (own, around) = (state(cell), || {
            (block(cell)
                .filter(move |&it| it != cell && is_neighbour(it.0 - cell.0, it.1 - cell.1)))
            .map(state)
        });
        let neighbours = around().filter(|state| state % 2 == 1).count();
        let lives = match own % 2 {
            1 => [2, 3].contains(&neighbours) && around().all(|state| state != 6),
            _ => birth.contains(&neighbours),
        };
        match (own, lives) {
            (6, _) | (0, false) | (5, true) => own,
            (0..=2, true) => 1,
            (0..=2, false) => 2,
            (_, true) => 3,
            (_, false) => 4,
        }
    };
    let live = states.iter().filter(|(_, state)| *state % 2 == 1);
    let changes: States = (live
        .flat_map(|(&cell, _)| block(cell))
        .map(|cell| (cell, next(cell))))
    .collect();
    let mut later = states.clone();
    later.extend(changes.into_iter().filter(|&(_, state)| state > 0));
    later
}

fn states_of(pattern: &Pattern) -> States {
    let in_state = |state: u8| {
        let all = cells(pattern.cells_in_state(state).unwrap().cells());
        all.into_iter().map(move |cell| (cell, state))
    };
    (1..=6).flat_map(in_state).collect()
}

fn read(text: &[u8]) -> Pattern {
    let document = Input::marked(text, None).unwrap().into_document().unwrap();
    document.pattern().clone()
}

/// Random states below `end`, and the pattern that their RLE gives.
fn random(rng: &mut Rng, side: i64, end: u8, rule: &str) -> (States, Pattern) {
    let ((left, top), mut states) = (anywhere(rng), States::new());
    let mut text = format!("#CXRLE Pos={left},{top}\nx = {side}, y = {side}, rule = {rule}\n");
    for y in 0..side {
        for x in 0..side {
            let state = rng.choice([0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 5]).unwrap();
            let state = if end == 7 && rng.u8(..50) == 0 {
                6
            } else {
                state
            };
            states.extend((state > 0).then_some(((left + x, top + y), state)));
            text.push(char::from(b".ABCDEF"[usize::from(state)]));
        }
        text += "$\n";
    }
    (states, read((text + "!").as_bytes()))
}

#[test]
fn the_states_run_as_the_table_says_whatever_engine_is_set() {
    let mut rng = Rng::with_seed(1);
    for round in 0..24 {
        let (rule, birth) = [("LifeHistory", &[3][..]), ("B36/S23History", &[3, 6])][round % 3 / 2];
        let (mut states, pattern) = random(&mut rng, 14, 6 + (round % 2) as u8, rule);
        let mut universe = universe(&pattern, ENGINES[round / 2 % 4]);
        for generations in [0, 1, 2, rng.u64(..60)] {
            (0..generations).for_each(|_| states = naive_step(&states, birth));
            universe.advance(generations).unwrap();
            assert_eq!(states_of(&universe.to_pattern()), states, "round {round}");
        }
    }
}

#[test]
fn a_wall_kills_only_its_neighbours_under_the_rule() {
    let (mut rng, hexagon, cross) = (
        Rng::with_seed(4),
        |x: i64, y: i64| x * y >= 0,
        |x: i64, y: i64| x * y == 0,
    );
    let rules = [("B2/S23H", hexagon as fn(_, _) -> _), ("B2/S23V", cross)];
    for (rule, is_neighbour) in rules.into_iter().cycle().take(8) {
        let (mut states, pattern) = random(&mut rng, 20, 7, &format!("{rule}History"));
        let corner = pattern.extent().unwrap().top_left();
        let on_grid = pattern.translated(-corner.x(), -corner.y()).unwrap();
        let on_grid = on_grid.with_rule(format!("{rule}:P200,200").parse().unwrap());
        (0..30).for_each(|_| states = naive_step_among(&states, &[2], is_neighbour));
        assert_eq!(
            states_of(&run(&pattern, Engine::Auto, 30).to_pattern()),
            states
        );
        let later = run(&on_grid, Engine::Auto, 30).to_pattern();
        assert_eq!(
            states_of(&later.translated(corner.x(), corner.y()).unwrap()),
            states
        );
    }
}

#[test]
fn threads_and_little_memory_give_the_same_states() {
    let mut rng = Rng::with_seed(5);
    let (mut states, pattern) = random(&mut rng, 160, 7, "B36/S23History");
    (0..200).for_each(|_| states = naive_step(&states, &[3, 6]));
    for (threads, memory) in [(1, 400 << 10), (4, 600 << 10), (4, 1 << 30)] {
        let mut universe = Universe::new(&pattern).unwrap();
        universe.set_threads(threads);
        universe.set_memory_limit(memory);
        universe.advance(200).unwrap();
        assert_eq!(
            states_of(&universe.to_pattern()),
            states,
            "{threads} {memory}"
        );
    }
}

#[test]
fn a_run_that_is_stopped_has_the_states_of_its_generation() {
    let (_, pattern) = random(&mut Rng::with_seed(6), 400, 6, "B34/S234History");
    let (mut universe, mut polls) = (Universe::new(&pattern).unwrap(), 0..2);
    let stop = |_| {
        polls
            .next()
            .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    assert!(universe.advance_with(1 << 20, stop).is_err());
    universe.advance(3).unwrap();
    let whole = run(&pattern, Engine::Auto, universe.generation());
    assert_eq!(universe.to_pattern(), whole.to_pattern());
}

#[test]
fn a_gun_goes_any_distance() {
    let gun = Pattern::named("gosper-glider-gun").unwrap().with_history();
    let mut states = states_of(&gun);
    (0..300).for_each(|_| states = naive_step(&states, &[3]));
    states.retain(|&(x, y), _| x < 60 && y < 50);
    let far = run(&gun, Engine::Auto, 30 << 40);
    let near = far.to_pattern_in(Rect::new((-10, -10), 70, 60).unwrap());
    assert_eq!(states_of(&near), states);
}

#[test]
fn a_ship_in_a_tube_skips_ahead_as_far_as_a_wall() {
    let ship = Pattern::named("lwss").unwrap().with_history();
    let ahead = run(&ship, Engine::Auto, 4)
        .bounds()
        .unwrap()
        .top_left()
        .x()
        .signum();
    let wall = Pattern::from_cells([(ahead << 30, 2)]).unwrap();
    for start in [ship.with_state(&wall, 6).unwrap(), ship] {
        let tube = start.clone().with_rule("B3/S23:T0,200".parse().unwrap());
        let [on_plane, in_tube] = [start, tube].map(|it| run(&it, Engine::Auto, (2 << 30) + 40));
        assert_eq!(
            on_plane.to_pattern(),
            in_tube.to_pattern().with_rule(on_plane.rule())
        );
    }
}

#[test]
fn a_torus_skips_its_cycles() {
    let glider = Pattern::named("glider").unwrap().with_history();
    let torus = glider.with_rule("B3/S23:T20,20".parse().unwrap());
    let [near, far] = [163, 163 + (80 << 40)].map(|time| run(&torus, Engine::Auto, time));
    assert_eq!(states_of(&near.to_pattern()), states_of(&far.to_pattern()));
}

#[test]
fn a_wall_may_stand_at_the_limit_of_the_plane_but_not_outside_a_grid() {
    let wall = Pattern::from_cells([(0, Rect::PLANE.top_left().y())]).unwrap();
    let walled = Pattern::named("glider")
        .unwrap()
        .with_state(&wall, 6)
        .unwrap();
    let under = |rule: &str| walled.clone().with_rule(rule.parse().unwrap());
    for rule in ["B3/S23", "B3/S23:T20,0"] {
        assert_eq!(run(&under(rule), Engine::Auto, 5000).population(), 5);
    }
    assert!(Universe::new(&under("B3/S23:T20,20")).is_err());
}

#[test]
fn a_ship_that_flies_into_a_wall_makes_no_loop_and_is_not_tracked() {
    let start = |wall: (i64, i64)| {
        let wall = Pattern::from_cells([wall]).unwrap();
        Universe::new(
            &Pattern::named("glider")
                .unwrap()
                .with_state(&wall, 6)
                .unwrap(),
        )
        .unwrap()
    };
    let film = |generations| Film::new(generations, 1).unwrap();
    let error = film(0).looping(&mut start((900, 901)), go_on).unwrap_err();
    assert!(error.to_string().contains("flies into a wall"));
    assert!(film(200).tracking(&start((20, 21)), go_on).is_err());
    assert!(film(40).tracking(&start((20, 21)), go_on).is_ok());
    assert!(film(0).looping(&mut start((900, 0)), go_on).is_ok());
}

#[test]
fn a_long_run_skips_to_the_same_states() {
    let mut rng = Rng::with_seed(2);
    for round in 0..12 {
        let (mut states, pattern) = random(&mut rng, 6, 6 + round % 2, "LifeHistory");
        let generations = rng.u64(1100..1300);
        (0..generations).for_each(|_| states = naive_step(&states, &[3]));
        let later = run(&pattern, Engine::Auto, generations).to_pattern();
        assert_eq!(states_of(&later), states, "round {round}");
    }
}

#[test]
fn a_glider_meets_a_far_wall_in_a_long_run() {
    let wall = Pattern::from_cells([(400, 401)]).unwrap();
    let start = Pattern::named("glider")
        .unwrap()
        .with_state(&wall, 6)
        .unwrap();
    let mut states = states_of(&start);
    (0..1700).for_each(|_| states = naive_step(&states, &[3]));
    assert_eq!(
        states_of(&run(&start, Engine::Auto, 1700).to_pattern()),
        states
    );
}

#[test]
fn a_wall_kills_across_a_seam() {
    for (grid, survivors) in [("T8,8", 2), ("K8*,8", 2), ("P8,8", 4)] {
        let start =
            read(format!("x = 8, y = 8, rule = LifeHistory:{grid}\n2$2A5.F$2A!").as_bytes());
        assert_eq!(
            run(&start, Engine::Auto, 1).population(),
            survivors,
            "{grid}"
        );
    }
}

#[test]
fn many_parts_and_a_ship_that_passes_them_far_off_have_settled() {
    let (block, glider) = (
        Pattern::named("block").unwrap(),
        Pattern::named("glider").unwrap(),
    );
    let places = (0..5000).map(|n| {
        (
            &block,
            ((1 << 30) + n % 70 * 50, (1 << 30) + 9000 + n / 70 * 50),
        )
    });
    let start = together(&Vec::from_iter(places.chain([(&glider, (0, 0))])));
    let later = run(&start.with_history(), Engine::Auto, 1 << 40);
    assert!(later.population() == 20_005 && later.get((1 << 38, (1 << 38) + 2)));
}

#[test]
fn ships_that_meet_late_or_only_just_miss_are_not_skipped_past_each_other() {
    let (block, glider) = (
        Pattern::named("block").unwrap(),
        Pattern::named("glider").unwrap(),
    );
    let other = glider.flipped_left_right().unwrap();
    for lane in -12..12 {
        for far in [(&block, (400, 400 + lane)), (&other, (800, lane))] {
            let start = together(&[(&glider, (0, 0)), far]);
            let later = run(&start.clone().with_history(), Engine::Auto, 2000).to_pattern();
            assert!(
                later.same_cells(&run(&start, Engine::Tiles, 2000).to_pattern()),
                "{lane}"
            );
        }
    }
}

#[test]
fn what_has_settled_goes_any_distance() {
    let envelope = |name: &str, generations: u64| {
        let later = run(
            &Pattern::named(name).unwrap().with_history(),
            Engine::Auto,
            generations,
        );
        later.to_pattern().cells_in_state(2).unwrap().population()
    };
    assert_eq!(envelope("pulsar", 3 << 50), envelope("pulsar", 3));
    // Each of the R-pentomino's six gliders adds as much in a period as a lone one.
    let per_period = envelope("glider", 44) - envelope("glider", 40);
    assert_eq!(
        envelope("r-pentomino", 2000 + (4 << 50)),
        envelope("r-pentomino", 2000) + (6 << 50) * per_period
    );
}

#[test]
fn states_are_turned_placed_and_written_with_the_cells() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..10 {
        let (states, pattern) = random(&mut rng, 20, 7, "LifeHistory");
        let turned: States = (states.iter().map(|(&(x, y), &state)| ((3 - y, x), state))).collect();
        let moved = pattern
            .rotated_clockwise()
            .unwrap()
            .translated(3, 0)
            .unwrap();
        assert_eq!(states_of(&moved), turned);
        for format in [Format::Rle, Format::Macrocell] {
            let mut text = Vec::new();
            Document::from(moved.clone())
                .write(format, &mut text)
                .unwrap();
            assert_eq!(read(&text), moved, "{format:?}");
        }
        assert!(
            states
                .iter()
                .all(|(&cell, &state)| pattern.state(cell) == state)
        );
    }
}

#[test]
fn a_scene_keeps_marks_only_if_it_is_asked_to() {
    let unite = |mut scene: Scene| {
        scene.add("x = 3, y = 1, rule = LifeHistory\nCBD!").unwrap();
        scene.add("2o!@1,0").unwrap();
        let document = scene.into_document(Universe::advance, |_| {}).unwrap();
        [0, 1, 2].map(|x| document.pattern().state((x, 0)))
    };
    assert_eq!(unite(Scene::new(None).with_marks()), [3, 1, 3]);
    assert_eq!(unite(Scene::new(None)), [1, 1, 1]);
}

#[test]
fn edits_of_a_universe_take_marks_away() {
    let mut universe = Universe::new(&read(b"x = 4, y = 1, rule = LifeHistory\nFDCB!")).unwrap();
    universe.set((0, 0), true).unwrap();
    universe.erase(Rect::new((2, 0), 2, 1).unwrap()).unwrap();
    assert_eq!(
        states_of(&universe.to_pattern()),
        States::from([((0, 0), 1), ((1, 0), 4)])
    );
}

#[test]
fn what_knows_two_states_refuses_walls_and_b0() {
    let walled = read(b"x = 4, y = 1, rule = LifeHistory\n3AF!");
    assert!(
        walled
            .analyze(100)
            .unwrap_err()
            .to_string()
            .contains("walls")
    );
    let flashing = walled.with_rule("B03/S23".parse().unwrap());
    assert_eq!(
        Universe::new(&flashing).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
}
