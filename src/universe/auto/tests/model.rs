//! Made-up engines whose costs are known, and so is the time that the best of them would take.

use std::time::Duration;

use crate::engine::Gauges;
use crate::universe::Engine::{self, HashLife, Sparse, Tiles};
use crate::universe::auto::tuning::{MOVES_PER_TRIAL, SECONDS_PER_TILE_MOVED};
use crate::universe::auto::{Event, Order, Pilot, Survey};

const START: Event = Event::Start {
    on_grid: false,
    memory: 1 << 30,
    gauges: None,
};

/// A steady pattern. Times are in seconds.
#[derive(Clone, Copy, Debug)]
struct Model {
    squares: usize,
    repeats: u128,
    step_time: f64,
    /// HashLife takes `pace` for each of the first `lesson` generations, and the rest is free.
    pace: f64,
    lesson: u64,
}

impl Model {
    /// The time that `auto` takes, and the engine that it ends on.
    fn run(self, generations: u64) -> (f64, Option<Engine>) {
        let (mut pilot, mut on, mut remaining) = (Pilot::default(), None, generations);
        let (mut total, mut learnt, mut jump, mut jumping): (f64, u64, u64, f64) =
            (0.0, 0, 64, 0.0);
        let mut spend = |seconds: f64| {
            total += seconds;
            Duration::from_secs_f64(seconds)
        };
        let move_time = 2.0 * self.squares as f64 * SECONDS_PER_TILE_MOVED;
        pilot.note(START);
        while remaining > 0 {
            let slice = pilot.slice().as_secs_f64();
            let event = match pilot.decide(on, remaining) {
                Order::Survey => Event::Survey {
                    survey: self.survey(on),
                    time: Duration::ZERO,
                },
                Order::Trial => Event::Trial {
                    step_time: Some(self.step_time),
                    time: spend(MOVES_PER_TRIAL * move_time),
                },
                Order::Run(to) if on != Some(to) => {
                    (jump, jumping) = (64, 0.0);
                    Event::Move {
                        from: on.replace(to),
                        to,
                        time: spend(move_time),
                    }
                }
                Order::Run(HashLife) => {
                    let length = jump.min(remaining);
                    let left =
                        self.pace * length.min(self.lesson.saturating_sub(learnt)) as f64 - jumping;
                    let generations = if left <= slice { length } else { 0 };
                    (jump, jumping) = if left <= slice {
                        (2 * jump, 0.0)
                    } else {
                        (jump, jumping + slice)
                    };
                    (remaining, learnt) = (remaining - generations, learnt + generations);
                    let gauges = Gauges::HashLife {
                        jump,
                        jump_time: Duration::from_secs_f64(jumping),
                    };
                    Event::Slice {
                        generations,
                        time: spend(left.clamp(0.0, slice)),
                        gauges,
                    }
                }
                Order::Run(Tiles) => {
                    let generations = remaining.min((slice / self.step_time).ceil() as u64);
                    remaining -= generations;
                    let gauges = Gauges::Tiles {
                        tiles: 2 * self.squares,
                        visits: self.squares * 13 / 10,
                        flights: 0,
                    };
                    Event::Slice {
                        generations,
                        time: spend(generations as f64 * self.step_time),
                        gauges,
                    }
                }
                order => panic!("{order} for {self:?}"),
            };
            pilot.note(event);
        }
        (total, on)
    }

    fn survey(self, on: Option<Engine>) -> Survey {
        let squares = self.squares as u128;
        Survey {
            cells: 50 * squares,
            squares: (on != Some(Tiles)).then_some(squares),
            changing: (on == Some(HashLife)).then_some(squares),
            repeats: on.is_none().then_some(self.repeats),
        }
    }
}

/// Circuits at their full cost and streams of gliders at a fiftieth, from both kinds of start.
fn models(slowness: f64, lesson: u64) -> impl Iterator<Item = Model> {
    let costs = [(300, 20e-9), (5000, 20e-9), (300, 0.4e-9), (5000, 0.4e-9)];
    costs.into_iter().flat_map(move |(squares, per_square)| {
        let step_time = squares as f64 * per_square;
        [1, 100].map(|repeats| Model {
            squares,
            repeats,
            step_time,
            pace: slowness * step_time,
            lesson,
        })
    })
}

#[test]
fn where_hashlife_never_learns_little_is_lost_to_it() {
    for model in [3.0, 30.0, 1000.0]
        .into_iter()
        .flat_map(|slowness| models(slowness, u64::MAX))
    {
        let generations = (3.0 / model.step_time) as u64;
        let (seconds, engine) = model.run(generations);
        assert!(
            seconds < 3.0 * 1.25 && engine == Some(Tiles),
            "{seconds} s for {model:?}"
        );
    }
}

#[test]
fn a_vast_run_waits_for_hashlife_to_learn() {
    for model in models(30.0, 100_000) {
        let (seconds, engine) = model.run(1 << 40);
        let best = model.pace * model.lesson as f64;
        assert!(
            seconds < best * 1.25 && engine == Some(HashLife),
            "{seconds} s for {model:?}"
        );
    }
}

/// The first engine for stored cells, once `failed` have run out of memory.
fn first(cells: u128, squares: u128, repeats: u128, generations: u64, failed: &[Engine]) -> Order {
    let mut pilot = Pilot::default();
    pilot.note(START);
    failed
        .iter()
        .for_each(|&engine| pilot.note(Event::OutOfMemory(engine)));
    assert_eq!(pilot.decide(None, generations), Order::Survey);
    let survey = Survey {
        cells,
        squares: Some(squares),
        changing: None,
        repeats: Some(repeats),
    };
    pilot.note(Event::Survey {
        survey,
        time: Duration::ZERO,
    });
    pilot.decide(None, generations)
}

#[test]
fn the_start_follows_the_size_of_the_job() {
    for (cells, squares, repeats, generations, engine) in [
        (5, 1, 1, 1, Sparse),
        (36, 1, 1, 300, Tiles),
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
    let (mut pilot, gauges) = (Pilot::default(), Gauges::Sparse { cells: 5 });
    pilot.note(Event::Start {
        on_grid: false,
        memory: 1 << 30,
        gauges: Some(gauges),
    });
    assert_eq!(pilot.decide(Some(Sparse), 1), Order::Run(Sparse));
    pilot.note(Event::Slice {
        generations: 9,
        time: Duration::ZERO,
        gauges,
    });
    pilot.note(Event::Survey {
        survey: Survey {
            cells: 5,
            squares: Some(1),
            ..Survey::default()
        },
        time: Duration::ZERO,
    });
    assert_eq!(pilot.decide(Some(Sparse), 1), Order::Run(Tiles));
}
