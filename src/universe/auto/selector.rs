//! Adds up the events of a run into the figures that the policy goes by.

use std::time::Duration;

use super::event::{Event, Log, Survey};
use super::policy::{self, Order, Situation, Timing};
use super::tuning::*;
use crate::engine::Workload;
use crate::support::engine_name::Engine;

#[derive(Clone, Default)]
pub(crate) struct EngineSelector {
    pub(crate) log: Log,
    now: Situation,
    /// The generations since the last edit, and those that are expected to come.
    past: u64,
    ahead: u64,
    /// The generations that a series still has to go.
    announced: u64,
    /// Stepping is timed in *laps* of doubling length. This is the one under way.
    lap: Timing,
    last_lap: Timing,
}

impl EngineSelector {
    /// What to do with cells that are in `current`.
    pub(crate) fn decide(&mut self, current: Option<Engine>) -> Order {
        (self.now.current, self.now.ahead) = (current, self.ahead as f64);
        let (order, reason) = match self.lap_is_over() {
            true => (Order::Survey, "a lap is over"),
            false => policy::decide(&self.now),
        };
        if let Log(Some(log)) = self.log {
            let on = current.map_or("none".into(), |engine| engine.to_string());
            log(format_args!("decide on={on} order={order} # {reason}"));
        }
        order
    }

    /// How long the next slice should be.
    pub(crate) fn slice(&self) -> Duration {
        let (shortest, longest) = SLICE_SECONDS.into_inner();
        let seconds = (SLICE_SHARE * self.now.stay.seconds).max(self.now.round_trip() / 4.0);
        Duration::from_secs_f64(seconds.clamp(shortest, longest))
    }

    /// The generations that are expected to come with no edit, in this call and later ones.
    pub(crate) fn ahead(&self) -> u64 {
        self.ahead
    }

    pub(crate) fn note(&mut self, event: Event) {
        if let Log(Some(log)) = self.log {
            log(format_args!("{event}"));
        }
        match event {
            Event::Series { generations } => self.announced = generations,
            Event::Edit => self.edited(),
            Event::Call {
                generations,
                frames,
                on_grid,
                memory,
                workload,
            } => {
                self.ahead = match self.announced {
                    0 => generations.saturating_add(self.past),
                    announced => generations.max(announced),
                };
                (self.now.later, self.now.call) =
                    ((self.ahead - generations) as f64, generations as f64);
                (self.now.on_grid, self.now.memory) = (on_grid, memory);
                self.cells_changed();
                self.charge(0, frames);
                workload.inspect(|&workload| self.read(workload));
            }
            Event::Slice {
                generations,
                time,
                workload,
            } => {
                self.ran(generations, workload);
                self.charge(generations, time);
            }
            Event::Survey { survey, time } => {
                self.now.spent += time.as_secs_f64();
                self.surveyed(survey);
            }
            Event::Move { to, time } => self.moved(to, time),
            Event::OutOfMemory(engine) => {
                self.now.failed.push(engine);
                self.now.surveyed = false;
            }
        }
    }

    /// Starts a new job, since an edit makes a new pattern. The time spent on HashLife is kept only if HashLife is
    /// still the current engine.
    fn edited(&mut self) {
        (self.past, self.now.spent, self.now.left_hashlife) = (0, 0.0, None);
        self.now.calm_laps = 0;
        if self.now.current != Some(Engine::HashLife) {
            self.now.bets = Timing::default();
        }
        self.restart_laps();
    }

    fn cells_changed(&mut self) {
        self.now.surveyed = false;
        self.now.failed.clear();
    }

    fn read(&mut self, workload: Workload) {
        let now = &mut self.now;
        match workload {
            // Until a survey finds the cells scattered, they are taken to need few tiles.
            Workload::Sparse { cells } => (now.cells, now.tiles) = (cells as f64, 0.0),
            Workload::Tiles { tiles } => now.tiles = tiles as f64,
            Workload::HashLife { jump } => now.jump = jump as f64,
        }
    }

    fn ran(&mut self, generations: u64, workload: Workload) {
        self.past = self.past.saturating_add(generations);
        self.ahead = self.ahead.saturating_sub(generations);
        self.announced = self.announced.saturating_sub(generations);
        if generations > 0 {
            self.cells_changed();
        }
        if let Workload::Sparse { cells } = workload {
            self.now.sparse_work += cells as f64 * generations as f64;
        }
        self.read(workload);
    }

    /// Charges time to the engine that has the cells.
    fn charge(&mut self, generations: u64, time: Duration) {
        let (now, seconds) = (&mut self.now, time.as_secs_f64());
        now.spent += seconds;
        now.stay.add(generations, seconds);
        match now.current {
            Some(Engine::HashLife) => {
                now.bets.add(generations, seconds);
                // Time that HashLife has saved is not kept as credit, since credit would hide that the pattern has
                // turned chaotic.
                if now.bets.seconds < now.bets.generations * now.price() {
                    now.bets = Timing::default();
                }
            }
            Some(_) => self.lap.add(generations, seconds),
            None => {}
        }
    }

    fn lap_is_over(&self) -> bool {
        self.lap.generations >= SHORTEST_LAP.max(2.0 * self.last_lap.generations)
            && self.lap.seconds >= *SLICE_SECONDS.start()
    }

    fn restart_laps(&mut self) {
        (self.lap, self.last_lap, self.now.steady) = Default::default();
    }

    fn surveyed(&mut self, survey: Survey) {
        let (lap_is_over, now) = (self.lap_is_over(), &mut self.now);
        now.surveyed = true;
        now.cells = survey.cells as f64;
        now.repeats = survey.repeats.unwrap_or(1) as f64;
        if let Some(squares) = survey.squares {
            now.tiles = TILES_PER_SQUARE * squares as f64;
        }
        if lap_is_over {
            let lap = std::mem::take(&mut self.lap);
            let before = now.measured.replace((lap.price(), now.cells));
            let is_calm =
                |(_, cells): (f64, f64)| (now.cells - cells).abs() <= CALM_CHANGE * cells.sqrt();
            now.calm_laps = match before.is_some_and(is_calm) {
                true => now.calm_laps.saturating_add(1),
                false => 0,
            };
            let is_first = std::mem::replace(&mut self.last_lap, lap).generations == 0.0;
            now.steady = !is_first
                && before.is_some_and(|(price, cells)| {
                    lap.price() >= STEADY_PRICE * price && now.cells >= STEADY_CELLS * cells
                });
        }
    }

    fn moved(&mut self, to: Engine, time: Duration) {
        self.restart_laps();
        let now = &mut self.now;
        now.spent += time.as_secs_f64();
        if to == Engine::HashLife && now.current.is_some() {
            now.bets.add(0, time.as_secs_f64());
        }
        let is_first_guess = now.current == Some(Engine::HashLife) && now.measured.is_none();
        now.left_hashlife =
            is_first_guess.then(|| now.stay.seconds / (now.stay.generations + now.jump).max(1.0));
        (now.current, now.stay, now.jump) = (Some(to), Timing::default(), 0.0);
    }
}
