//! Adds up the events of a run into the figures that the policy goes by.

use std::time::Duration;

use super::event::{Event, Log, Survey};
use super::policy::{self, Order, Situation, Stay};
use super::tuning::*;
use crate::engine::Gauges;
use crate::universe::Engine;

#[derive(Clone, Default)]
pub(crate) struct Pilot {
    pub(crate) log: Log,
    now: Situation,
    /// The generations since the last move.
    since_move: f64,
    /// What a generation took in the latest slices of stepping.
    step_times: [Option<f64>; TIMED_SLICES],
    /// The tiles that the last sweep visited, if the cells are on many tiles.
    visits: Option<f64>,
    checkups: Checkups,
    /// The visits that a sweep would make with no flights, as last counted.
    load: f64,
    /// What a generation took for each of those.
    time_per_load: Option<f64>,
    /// The generations that HashLife has run since the time of a step was last set.
    unpriced: f64,
}

/// Compares a large pattern with itself at half the age, counted from the call's start or a move.
#[derive(Clone, Default)]
struct Checkups {
    age: u64,
    due: u64,
    last: Option<Checkup>,
}

#[derive(Clone)]
struct Checkup {
    cells: f64,
    visits: f64,
    step_time: f64,
}

impl Pilot {
    /// What to do with cells that are in `current` and have `remaining` generations to go.
    pub(crate) fn decide(&mut self, current: Option<Engine>, remaining: u64) -> Order {
        (self.now.current, self.now.remaining) = (current, remaining as f64);
        let (order, reason) = policy::decide(&self.now);
        if let Log(Some(log)) = self.log {
            let on = current.map_or("none".into(), |engine| engine.to_string());
            log(format_args!(
                "decide on={on} remaining={remaining} order={order} # {reason}"
            ));
        }
        order
    }

    /// How long the next slice should be.
    pub(crate) fn slice(&self) -> Duration {
        let (shortest, longest) = SLICE_SECONDS.into_inner();
        Duration::from_secs_f64((SLICE_SHARE * self.now.spent).clamp(shortest, longest))
    }

    /// The seconds that a generation of stepping has lately taken.
    pub(crate) fn step_time(&self) -> Option<f64> {
        self.now.step_time
    }

    pub(crate) fn note(&mut self, event: Event) {
        if let Log(Some(log)) = self.log {
            log(format_args!("{event}"));
        }
        match event {
            Event::Start {
                on_grid,
                memory,
                gauges,
            } => {
                (self.now.on_grid, self.now.memory) = (on_grid, memory);
                self.checkups = Checkups::default();
                self.cells_changed();
                gauges.inspect(|&gauges| self.read(gauges));
            }
            Event::Slice {
                generations,
                time,
                gauges,
            } => self.ran(generations, time.as_secs_f64(), gauges),
            Event::Survey { survey, time } => {
                self.measured(time.as_secs_f64());
                self.surveyed(survey);
            }
            Event::Trial { step_time, time } => {
                self.measured(time.as_secs_f64());
                self.now.stay.timed =
                    Some((self.now.stay.seconds, step_time.unwrap_or(f64::INFINITY)));
                step_time.inspect(|&step_time| self.tried(step_time));
            }
            Event::Move { from, to, time } => self.moved(from, to, time.as_secs_f64()),
            Event::OutOfMemory(engine) => {
                self.now.failed.push(engine);
                self.now.surveyed = false;
            }
        }
    }

    fn measured(&mut self, seconds: f64) {
        self.now.spent += seconds;
        if self.now.current == Some(Engine::HashLife) {
            self.now.lost += seconds;
        }
    }

    fn cells_changed(&mut self) {
        self.now.surveyed = false;
        self.now.failed.clear();
    }

    fn read(&mut self, gauges: Gauges) {
        let now = &mut self.now;
        self.visits = None;
        match gauges {
            // Until a survey finds the cells scattered, they are taken to need few tiles.
            Gauges::Sparse { cells } => (now.cells, now.tiles) = (cells as f64, 0.0),
            Gauges::Tiles {
                tiles,
                visits,
                flights,
            } => {
                // A glider in flight is as much to move as a tile.
                now.tiles = (tiles + flights) as f64;
                self.visits = (tiles + flights >= MANY_TILES).then_some(visits as f64);
            }
            Gauges::HashLife { jump, jump_time } => {
                (now.stay.jump, now.stay.jumping) = (jump as f64, jump_time.as_secs_f64());
            }
        }
        now.steady = match self.visits {
            // This is a hope, which the survey before a move puts to the test.
            Some(_) => self.checkups.age >= self.checkups.due.max(WARM_UP),
            None => self.since_move > 0.0,
        };
    }

    fn ran(&mut self, generations: u64, seconds: f64, gauges: Gauges) {
        let (is_first, count) = (self.since_move == 0.0, generations as f64);
        self.now.spent += seconds;
        self.since_move += count;
        self.checkups.age = self.checkups.age.saturating_add(generations);
        if generations > 0 {
            self.cells_changed();
        }
        match gauges {
            Gauges::HashLife { jump_time, .. } => {
                self.jumped(count, seconds, jump_time.as_secs_f64())
            }
            // The first slice also wakes every tile, and is not typical.
            _ if is_first || generations == 0 => {}
            _ => {
                self.step_times.rotate_left(1);
                self.step_times[0] = Some(seconds / count);
                self.now.step_time = self.step_times.into_iter().flatten().reduce(f64::min);
            }
        }
        match gauges {
            Gauges::Sparse { cells } => self.now.sparse_work += cells as f64 * count,
            Gauges::Tiles {
                visits, flights, ..
            } if visits + flights >= MANY_TILES => {
                self.load = (visits + flights) as f64;
                self.time_per_load = self.now.step_time.map(|time| time / self.load);
            }
            _ => {}
        }
        self.read(gauges);
    }

    /// A slice of HashLife ended `jumping` seconds into a jump.
    fn jumped(&mut self, generations: f64, seconds: f64, jumping: f64) {
        let earned = generations * self.now.step_time();
        let stay = &mut self.now.stay;
        let finished = stay.jumping + seconds - jumping;
        stay.seconds += seconds;
        stay.earned += earned;
        // A lead is not carried over, or a turn to chaos would go unseen.
        stay.losing = (stay.losing + finished - earned).max(0.0);
        if generations > 0.0 {
            stay.pace = finished / generations;
        }
        self.unpriced += generations;
    }

    fn surveyed(&mut self, survey: Survey) {
        let now = &mut self.now;
        now.surveyed = true;
        now.cells = survey.cells as f64;
        now.repeats = survey.repeats.unwrap_or(1) as f64;
        if let Some(squares) = survey.squares {
            now.tiles = TILES_PER_SQUARE * squares as f64;
        }
        if let Some(visits) = self.visits.filter(|_| now.steady) {
            let (cells, step_time) = (now.cells, now.step_time());
            let before = self.checkups.last.replace(Checkup {
                cells,
                visits,
                step_time,
            });
            self.checkups.due = self.checkups.age.saturating_mul(2);
            now.steady = before.is_some_and(|before| {
                cells >= STEADY_CELLS * before.cells
                    && visits >= STEADY_COST * before.visits
                    && step_time >= STEADY_COST * before.step_time
            });
        }
        if let Some(changing) = survey.changing {
            self.load = VISITS_PER_SQUARE * changing as f64;
            self.reprice(self.load * self.time_per_load.unwrap_or(SECONDS_PER_TILE_STEP));
        }
    }

    /// The pattern has changed on HashLife. If it has grown, its jumps earned more than was booked.
    fn reprice(&mut self, step_time: f64) {
        let booked = self.now.step_time();
        let more =
            std::mem::take(&mut self.unpriced) * (booked.midpoint(step_time) - booked).max(0.0);
        self.now.step_time = Some(step_time);
        let stay = &mut self.now.stay;
        stay.earned += more;
        stay.losing = (stay.losing - more).max(0.0);
    }

    /// A trial has measured what was an estimate, so the whole stay is booked anew.
    fn tried(&mut self, step_time: f64) {
        self.now.step_time = Some(step_time);
        self.time_per_load = Some(step_time / self.load.max(1.0));
        let stay = &mut self.now.stay;
        stay.earned = self.since_move * step_time;
        stay.losing = (stay.seconds - stay.jumping - stay.earned).max(0.0);
    }

    fn moved(&mut self, from: Option<Engine>, to: Engine, seconds: f64) {
        let now = &mut self.now;
        now.spent += seconds;
        if from == Some(Engine::HashLife) {
            now.lost += now.stay.losing + now.stay.jumping + seconds;
        }
        now.stay = Stay::default();
        if to != Engine::HashLife {
            now.step_time = None;
        } else if from.is_some() {
            now.stay.losing = seconds;
            // Only a large pattern was left on tiles until it had warmed up.
            now.stay.timed = self.visits.map(|_| (now.spent, now.step_time()));
        }
        now.steady = false;
        (self.since_move, self.unpriced, self.step_times) = Default::default();
        (self.checkups, self.visits) = Default::default();
    }
}
