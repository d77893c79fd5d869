//! HashLife on many threads, in little memory and when cancelled, against `tiles`.

use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Engine, ErrorKind, Pattern, Universe};

use crate::support::*;

/// Soups far enough apart to be different threads' work, and near enough to meet.
fn soups(seed: u64, rule: &str) -> Pattern {
    let mut rng = Rng::with_seed(seed);
    let corners = [(-300, -200), (40, -90), (-120, 250), (700, 600)];
    let cells = corners.map(|corner| soup(&mut rng, corner, 100, 100));
    pattern(&cells.into_iter().flatten().collect(), rule)
}

fn hashlife(start: &Pattern, threads: usize) -> Universe {
    let mut universe = universe(start, Engine::HashLife);
    universe.set_threads(threads);
    universe
}

fn assert_exact(start: &Pattern, universe: &Universe) {
    let stepped = run(start, Engine::Tiles, universe.generation());
    assert!(cells(universe.cells()) == cells(stepped.cells()));
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    for (threads, rule) in [(2, "B3/S23"), (3, "B36/S23"), (16, "B3/S23")] {
        let start = soups(threads as u64, rule);
        let mut universe = hashlife(&start, threads);
        for generations in [1500, 1, 777] {
            universe.advance(generations).unwrap();
            assert_exact(&start, &universe);
        }
    }
}

#[test]
fn threads_keep_odd_and_even_generations_apart() {
    let start = soups(1, "B03/S23");
    let mut universe = hashlife(&start, 5);
    for generations in [101, 101, 1, 1, 64] {
        universe.advance(generations).unwrap();
        assert_exact(&start, &universe);
    }
}

#[test]
fn a_run_that_fills_the_memory_many_times_is_exact() {
    for (threads, limit) in [(1, 1 << 20), (2, 2 << 20), (9, 3 << 20)] {
        let start = soups(limit, "B3/S23");
        let mut universe = hashlife(&start, threads);
        universe.set_memory_limit(limit);
        universe.advance(3001).unwrap();
        assert_exact(&start, &universe);
    }
}

#[test]
fn a_jump_may_be_dropped_copied_and_taken_up_again() {
    let start = soups(4, "B3/S23");
    let mut universe = hashlife(&start, 6);
    let mut cancelled: usize = 0;
    while universe.generation() < 2000 {
        let mut polls = 0..3;
        let poll = |_| match polls.next() {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        };
        if let Err(error) = universe.advance_with(2000 - universe.generation(), poll) {
            assert_eq!(error.kind(), ErrorKind::Cancelled);
            cancelled += 1;
        }
        if cancelled.is_power_of_two() {
            assert_exact(&start, &universe);
            universe = universe.clone();
        }
    }
    assert!(cancelled > 0);
    assert_exact(&start, &universe);
}

/// Populations are remembered by node, and a collection gives the nodes new numbers.
#[test]
fn the_frames_of_a_run_that_fills_the_memory_have_the_right_population_and_box() {
    let start = soups(7, "B3/S23");
    let (mut universe, mut stepped) = (hashlife(&start, 1), universe(&start, Engine::Tiles));
    universe.set_memory_limit(1 << 20);
    for _ in 0..60 {
        universe.advance(50).unwrap();
        stepped.advance(50).unwrap();
        assert_eq!(universe.population(), stepped.population());
        assert_eq!(universe.bounds(), stepped.bounds());
    }
}
