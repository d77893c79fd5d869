//! Real engines under a clock that moves only when it is read.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::time::Duration;

use super::replay::replay;
use crate::support::clock::Clock;
use crate::universe::auto::event::Log;
use crate::{Engine, ErrorKind, Film, Pattern, Universe};

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static TICK: Cell<Duration> = const { Cell::new(Duration::from_millis(1)) };
    static LOG: RefCell<String> = const { RefCell::new(String::new()) };
}

fn watched(pattern: &Pattern) -> Universe {
    let mut universe = Universe::new(pattern).unwrap();
    universe.set_threads(1);
    universe.clock = Clock {
        wall: || NOW.replace(NOW.get() + TICK.get()),
        processor: |wall| wall,
    };
    universe.selector.log = Log(Some(|line| {
        LOG.with_borrow_mut(|log| writeln!(log, "{line}").unwrap())
    }));
    LOG.take();
    universe
}

fn on_tiles(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern).unwrap();
    universe.set_engine(Engine::Tiles).unwrap();
    universe.advance(generations).unwrap();
    universe.to_pattern()
}

/// A repetitive tree, of gliders that leave an acorn behind.
fn gliders() -> Pattern {
    let (mut universe, glider) = (Universe::default(), Pattern::named("glider").unwrap());
    universe
        .place(&Pattern::named("acorn").unwrap(), (0, 0))
        .unwrap();
    for index in 0..400 {
        universe
            .place(&glider, (4096 + index % 20 * 64, 4096 + index / 20 * 64))
            .unwrap();
    }
    universe.to_pattern()
}

#[test]
fn the_same_clock_gives_the_same_run_and_its_log_replays() {
    let [first, second] = [(); 2].map(|()| {
        let mut universe = watched(&Pattern::named("gosper-glider-gun").unwrap());
        universe.advance(10u64.pow(12)).unwrap();
        assert_eq!(universe.population(), 166_666_666_713);
        LOG.take()
    });
    assert_eq!(first, second);
    assert_eq!(replay(&first).0.last(), Some(&Engine::HashLife));
}

#[test]
fn cells_that_go_back_and_forth_between_engines_stay_the_same() {
    let (gliders, generations) = (gliders(), 100_000);
    let mut universe = watched(&gliders);
    for _ in 0..100 {
        universe.advance(generations / 100).unwrap();
    }
    let (log, there_and_back) = (
        LOG.take(),
        [Engine::HashLife, Engine::Tiles, Engine::HashLife],
    );
    assert!(replay(&log).0.starts_with(&there_and_back), "{log}");
    assert_eq!(universe.to_pattern(), on_tiles(&gliders, generations));
}

#[test]
fn a_film_says_how_far_it_goes_and_how_often() {
    let mut universe = watched(&Pattern::named("acorn").unwrap());
    let film = Film::new(100, 10).unwrap();
    let film = film
        .fitted(
            &mut universe,
            |_| std::ops::ControlFlow::Continue(()),
            |_| Ok::<_, crate::Error>(()),
        )
        .unwrap();
    film.play(
        &mut universe,
        |_| std::ops::ControlFlow::Continue(()),
        |_, _| Ok::<_, crate::Error>(()),
    )
    .unwrap();
    let log = LOG.take();
    let announced: Vec<&str> = (log.lines())
        .filter_map(|line| line.strip_prefix("series generations="))
        .collect();
    assert_eq!(announced, ["200", "0", "100", "0"]);
}

#[test]
fn the_selector_hears_of_frames_and_edits() {
    let mut universe = watched(&Pattern::named("acorn").unwrap());
    universe.advance(100).unwrap();
    universe.population();
    universe.set((0, 0), true).unwrap();
    LOG.take();
    universe.advance(100).unwrap();
    let (log, expected) = (
        LOG.take(),
        format!("edit\ncall ns={}", TICK.get().as_nanos()),
    );
    assert!(log.starts_with(&expected), "{log}");
}

#[test]
fn a_run_that_no_engine_has_room_for_tries_each_and_replays() {
    let mut universe = watched(&gliders());
    universe.set_memory_limit(1000);
    assert_eq!(
        universe.advance(100).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
    let log = LOG.take();
    assert_eq!(log.matches("out-of-memory").count(), 3, "{log}");
    assert!(log.contains("order=give-up"), "{log}");
    replay(&log);
}
