//! Made-up engines whose costs are known, and so is the time that the better of them would take.

use std::time::Duration;

use crate::engine::Workload;
use crate::support::engine_name::Engine::{self, HashLife, Tiles};
use crate::universe::auto::tuning::SECONDS_PER_TILE_MOVED;
use crate::universe::auto::{EngineSelector, Event, Order, Survey};

/// A pattern of steady size. Times are in seconds.
#[derive(Clone, Copy, Debug)]
struct Model {
    squares: usize,
    repeats: u128,
    /// The time of a generation on `tiles`, and of a frame there. On HashLife a frame is free.
    step_time: f64,
    frame_time: f64,
    /// HashLife is `slowness` times slower than `tiles` in the first `lesson` generations after an
    /// edit. Later jumps take as long as one step.
    slowness: f64,
    lesson: u64,
    /// Whether the population is constant. Otherwise it goes up and down, as in chaos.
    is_ash: bool,
}

/// How the generations are asked for.
#[derive(Clone, Copy, Debug)]
enum Caller {
    Once,
    /// This many generations per call, with a frame after each call. The total is announced.
    Series(u64),
    /// Like `Series`, but the total is not announced.
    Loop(u64),
    /// Like `Loop`, with an edit before each call.
    Editor(u64),
}

/// A model in the course of a job.
struct Simulation {
    model: Model,
    selector: EngineSelector,
    /// `None` leaves the choice to the selector.
    wanted: Option<Engine>,
    on: Option<Engine>,
    seconds: f64,
    learnt: u64,
    surveys: u128,
    /// HashLife's next jump, and the time that has gone into it.
    jump: u64,
    jump_time: f64,
}

impl Simulation {
    fn spend(&mut self, seconds: f64) -> Duration {
        self.seconds += seconds;
        Duration::from_secs_f64(seconds)
    }

    fn call(&mut self, generations: u64, is_after_frame: bool) {
        let reads_tiles = is_after_frame && self.on == Some(Tiles);
        let frames = self.spend(f64::from(u8::from(reads_tiles)) * self.model.frame_time);
        self.selector.note(Event::Call {
            generations,
            frames,
            on_grid: false,
            memory: 1 << 30,
            workload: None,
        });
        let mut remaining = generations;
        while remaining > 0 {
            let order = (self.wanted).map_or_else(|| self.selector.decide(self.on), Order::Run);
            let event = match order {
                Order::Survey => self.survey(),
                Order::Run(to) if self.on != Some(to) => self.move_to(to),
                Order::Run(Tiles) => self.step(remaining),
                Order::Run(HashLife) => self.jump(remaining),
                order => panic!("{order} for {:?}", self.model),
            };
            if let Event::Slice { generations, .. } = event {
                remaining -= generations;
            }
            self.selector.note(event);
        }
    }

    fn survey(&mut self) -> Event {
        let squares = self.model.squares as u128;
        self.surveys += u128::from(!self.model.is_ash);
        Event::Survey {
            survey: Survey {
                cells: 50 * squares + self.surveys % 3 * (50 * squares).isqrt(),
                squares: (self.on != Some(Tiles)).then_some(squares),
                repeats: self.on.is_none().then_some(self.model.repeats),
            },
            time: Duration::ZERO,
        }
    }

    fn move_to(&mut self, to: Engine) -> Event {
        (self.on, self.jump, self.jump_time) = (Some(to), 64, 0.0);
        let time = self.spend(self.model.squares as f64 * SECONDS_PER_TILE_MOVED);
        Event::Move { to, time }
    }

    fn step(&mut self, remaining: u64) -> Event {
        let slice = self.selector.slice().as_secs_f64();
        let generations = remaining.min((slice / self.model.step_time).ceil() as u64);
        Event::Slice {
            generations,
            time: self.spend(generations as f64 * self.model.step_time),
            workload: Workload::Tiles {
                tiles: 2 * self.model.squares,
            },
        }
    }

    fn jump(&mut self, remaining: u64) -> Event {
        let (model, slice) = (self.model, self.selector.slice().as_secs_f64());
        let length = self.jump.min(remaining);
        let unknown = length.min(model.lesson.saturating_sub(self.learnt));
        let left = model.step_time * (1.0 + model.slowness * unknown as f64) - self.jump_time;
        let generations = if left <= slice {
            (self.jump, self.jump_time) = (2 * length, 0.0);
            self.learnt += length;
            length
        } else {
            self.jump_time += slice;
            0
        };
        Event::Slice {
            generations,
            time: self.spend(left.clamp(0.0, slice)),
            workload: Workload::HashLife {
                jump: length - generations,
            },
        }
    }
}

impl Model {
    fn seconds(self, wanted: Option<Engine>, caller: Caller, generations: u64) -> f64 {
        let mut simulation = Simulation {
            model: self,
            selector: EngineSelector::default(),
            wanted,
            on: None,
            seconds: 0.0,
            learnt: 0,
            surveys: 0,
            jump: 0,
            jump_time: 0.0,
        };
        let every = match caller {
            Caller::Once => generations,
            Caller::Series(every) | Caller::Loop(every) | Caller::Editor(every) => every,
        };
        if let Caller::Series(_) = caller {
            simulation.selector.note(Event::Series { generations });
        }
        for call in 0..generations / every {
            if let Caller::Editor(_) = caller {
                simulation.selector.note(Event::Edit);
                simulation.learnt = 0;
            }
            simulation.call(every, call > 0);
        }
        simulation.seconds
    }

    /// The generations that `tiles` steps in `seconds`.
    fn generations_in(self, seconds: f64) -> u64 {
        (seconds / self.step_time) as u64
    }

    /// Checks that the selector takes less than `most` times as long as the engine `best` takes alone.
    #[track_caller]
    fn check(self, caller: Caller, generations: u64, best: Engine, most: f64) {
        let [auto, best] = [None, Some(best)].map(|it| self.seconds(it, caller, generations));
        let regret = auto / best;
        assert!(regret < most, "{regret} for {caller:?} on {self:?}");
    }
}

/// Models of circuits, and of glider streams that step at a fiftieth of the cost. Each comes as an ordinary tree, which
/// starts on `tiles`, and as a repetitive one, which starts on HashLife.
fn models(slowness: f64, lesson: u64) -> impl Iterator<Item = Model> {
    let costs = [(300, 20e-9), (5000, 20e-9), (300, 0.4e-9), (5000, 0.4e-9)];
    costs.into_iter().flat_map(move |(squares, per_square)| {
        [1, 100].map(|repeats| Model {
            squares,
            repeats,
            step_time: squares as f64 * per_square,
            frame_time: 0.0,
            slowness,
            lesson,
            is_ash: false,
        })
    })
}

#[test]
fn where_hashlife_never_learns_little_is_lost_to_it() {
    for slowness in [3.0, 30.0, 1000.0] {
        for model in models(slowness, u64::MAX) {
            for caller in [Caller::Once, Caller::Series(1000), Caller::Loop(1000)] {
                model.check(caller, model.generations_in(3.0), Tiles, 1.4);
            }
        }
    }
}

#[test]
fn a_vast_run_waits_for_hashlife_to_learn() {
    for model in models(30.0, 100_000) {
        model.check(Caller::Once, 1 << 40, HashLife, 1.25);
    }
}

#[test]
fn a_series_is_staked_as_a_whole() {
    for model in models(3.0, 0) {
        let (lesson, generations) = (model.generations_in(0.2), model.generations_in(10.0));
        Model { lesson, ..model }.check(Caller::Series(1000), generations, HashLife, 1.25);
    }
}

/// The stake grows with the time spent, so after a few times the length of HashLife's lesson it covers that lesson.
#[test]
fn a_loop_with_no_known_end_comes_to_hashlife() {
    for model in models(3.0, 0) {
        let (lesson, generations) = (model.generations_in(0.02), model.generations_in(30.0));
        let model = Model { lesson, ..model };
        let seconds = model.seconds(None, Caller::Loop(1000), generations);
        assert!(seconds < 1.0, "{seconds} s for {model:?}");
    }
}

/// Like Gemini: a vast, repetitive tree of gliders, which HashLife runs at a price that never falls.
#[test]
fn a_giant_that_starts_on_hashlife_gets_a_price_for_stepping() {
    let giant = |step_time: f64, slowness: f64| Model {
        squares: 170_000,
        repeats: 200,
        step_time,
        frame_time: 0.0,
        slowness,
        lesson: u64::MAX,
        // Its population hardly changes, but most of its tiles sleep.
        is_ash: true,
    };
    giant(25e-6, 7.0).check(Caller::Series(1000), 26_000, Tiles, 1.6);
    giant(25e-6, 7.0).check(Caller::Once, 400_000, Tiles, 1.5);
    // Here stepping turns out to be slower, so the run goes back to HashLife.
    giant(1e-3, 0.175).check(Caller::Series(1000), 26_000, HashLife, 1.6);
}

/// Like a soup that has left oscillators of period 3 in most of its tiles.
#[test]
fn restless_ash_gets_the_time_that_its_lesson_takes() {
    let ash = |lesson: u64| Model {
        squares: 200,
        repeats: 1,
        step_time: 15e-6,
        frame_time: 0.0,
        slowness: 12.0,
        lesson,
        is_ash: true,
    };
    // Stepping to the end would take four times as long as HashLife.
    ash(200).check(Caller::Once, 10_000, HashLife, 1.4);
    // A run that is too short for the lesson stays on the tiles, and a lesson with no end is given up.
    ash(200).check(Caller::Once, 1500, Tiles, 1.2);
    ash(u64::MAX).check(Caller::Once, 10_000, Tiles, 1.6);
    ash(u64::MAX).check(Caller::Once, 200_000, Tiles, 1.15);
}

#[test]
fn frames_are_part_of_the_price() {
    for model in models(3.0, u64::MAX) {
        let model = Model {
            frame_time: 200.0 * model.step_time,
            ..model
        };
        let generations = model.generations_in(0.2).clamp(50_000, 200_000);
        model.check(Caller::Series(10), generations, HashLife, 1.4);
    }
}

#[test]
fn a_loop_with_edits_steps() {
    // Gliders are put back into the tiles by each edit, so stepping has its full cost.
    for model in models(3.0, 10_000).take(4) {
        for every in [1, 100] {
            model.check(Caller::Editor(every), model.generations_in(3.0), Tiles, 1.1);
        }
    }
}
