//! Real engines under a clock that moves only when it is read.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Duration;

use super::replay::replay;
use crate::engine::Clock;
use crate::universe::auto::Log;
use crate::{Engine, ErrorKind, Pattern, Universe};

/// The machine is slow until a trial is ordered, and then so fast that the trial must win.
fn tick() -> Duration {
    Duration::from_micros(if is_trial_ordered() { 1 } else { 5000 })
}

fn is_trial_ordered() -> bool {
    LOG.with_borrow(|log| log.contains("order=trial"))
}

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static LOG: RefCell<String> = const { RefCell::new(String::new()) };
}

fn watched(pattern: &Pattern) -> Universe {
    let mut universe = Universe::new(pattern).unwrap();
    universe.set_threads(1);
    universe.clock = Clock(|| NOW.replace(NOW.get() + tick()));
    universe.pilot.log = Log(Some(|line| {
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
fn fleet() -> Pattern {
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
fn a_trial_takes_gliders_away_from_hashlife() {
    let (fleet, generations) = (fleet(), 1_000_000);
    let mut universe = watched(&fleet);
    universe.advance(generations).unwrap();
    let log = LOG.take();
    assert!(log.contains("\ntrial "), "{log}");
    assert_eq!(replay(&log).0, [Engine::HashLife, Engine::Tiles], "{log}");
    assert_eq!(universe.to_pattern(), on_tiles(&fleet, generations));
}

#[test]
fn a_trial_can_be_cancelled_and_leaves_no_trace() {
    let fleet = fleet();
    let (mut universe, mut reported) = (watched(&fleet), 0);
    let outcome = universe.advance_with(1_000_000, |progress| {
        reported = progress.generation();
        match is_trial_ordered() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(
        (universe.engine(), universe.generation()),
        (Engine::HashLife, reported)
    );
    assert_eq!(universe.to_pattern(), on_tiles(&fleet, reported));
}

#[test]
fn a_run_that_no_engine_has_room_for_tries_each_and_replays() {
    let mut universe = watched(&fleet());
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
