//! The first engine that a job is given.

use std::time::Duration;

use crate::engine::Workload;
use crate::support::engine_name::Engine::{self, HashLife, Sparse, Tiles};
use crate::universe::auto::{EngineSelector, Event, Order, Survey};

fn call(generations: u64, workload: Option<Workload>) -> Event {
    Event::Call {
        generations,
        frames: Duration::ZERO,
        on_grid: false,
        memory: 1 << 30,
        workload,
    }
}

fn survey(cells: u128, squares: u128, repeats: u128) -> Event {
    Event::Survey {
        survey: Survey {
            cells,
            squares: Some(squares),
            repeats: Some(repeats),
        },
        time: Duration::ZERO,
    }
}

/// The first engine for stored cells, once `failed` have run out of memory.
fn first(cells: u128, squares: u128, repeats: u128, generations: u64, failed: &[Engine]) -> Order {
    let mut selector = EngineSelector::default();
    selector.note(call(generations, None));
    for &engine in failed {
        selector.note(Event::OutOfMemory(engine));
    }
    assert_eq!(selector.decide(None), Order::Survey);
    selector.note(survey(cells, squares, repeats));
    selector.decide(None)
}

#[test]
fn the_start_follows_the_size_of_the_job() {
    for (cells, squares, repeats, generations, engine) in [
        (5, 1, 1, 1, Sparse),
        (36, 1, 1, 300, Tiles),
        (846_278, 169_895, 213, 1, HashLife),
        (100_000, 100_000, 1, 300, Sparse),
        (1_000_000, 500, 1, 1 << 40, Tiles),
        (1_000_000, 500, 8, 1000, Tiles),
        (1_000_000, 500, 8, 1 << 40, HashLife),
        (1_000_000, 500, 100, 1000, HashLife),
        (1 << 40, 1 << 30, 1, 1, HashLife),
    ] {
        assert_eq!(
            first(cells, squares, repeats, generations, &[]),
            Order::Run(engine),
            "{cells} cells"
        );
    }
}

#[test]
fn what_has_run_out_of_memory_is_not_chosen_again() {
    let after = |failed: &[Engine]| first(100_000, 50, 1, 10, failed);
    assert_eq!(after(&[Tiles]), Order::Run(Sparse));
    assert_eq!(after(&[Tiles, Sparse]), Order::Run(HashLife));
    assert_eq!(after(&[Tiles, Sparse, HashLife]), Order::GiveUp);
}

#[test]
fn small_jobs_add_up() {
    let (mut selector, workload) = (EngineSelector::default(), Workload::Sparse { cells: 5 });
    selector.note(call(1, Some(workload)));
    assert_eq!(selector.decide(Some(Sparse)), Order::Run(Sparse));
    selector.note(Event::Slice {
        generations: 9,
        time: Duration::ZERO,
        workload,
    });
    selector.note(survey(5, 1, 1));
    assert_eq!(selector.decide(Some(Sparse)), Order::Run(Tiles));
}
