//! The loop that runs a universe, a slice at a time, and carries out the pilot's orders.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::auto::tuning::{TRIAL_SLICES, WARM_UP};
use super::auto::{Event, Log, Order};
use super::cells::Cells;
use super::memory::{budget, may_stay_parked};
use super::{Engine, Progress, Universe};
use crate::engine::{Backend, Run, Stop};
use crate::quadtree::Tree;

/// Is told how far a run has come, and may stop it.
pub(crate) type Poll<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

impl Universe {
    pub(super) fn run_to(&mut self, target: u64, poll: Poll) -> Result<(), Stop> {
        self.start_pilot();
        self.skip_repeats(target, poll)?;
        self.run_slices(target, target, poll)
    }

    pub(super) fn start_pilot(&mut self) {
        self.pilot.note(Event::Start {
            on_grid: self.rule.grid.is_some(),
            memory: self.memory_limit(),
            gauges: self.cells.backend().map(Backend::gauges),
        });
    }

    /// Runs to `pause`, on the way to `target`.
    pub(super) fn run_slices(&mut self, pause: u64, target: u64, poll: Poll) -> Result<(), Stop> {
        while self.generation < pause {
            self.with_engine(target, poll, |universe, engine, poll| {
                universe.run_slice(engine, pause, target, poll)
            })?;
        }
        Ok(())
    }

    fn run_slice(
        &mut self,
        engine: Engine,
        pause: u64,
        target: u64,
        poll: Poll,
    ) -> Result<(), Stop> {
        let mut checkpoint = |generation: u64| match poll(Progress {
            generation,
            target,
            engine,
        }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Stop::Cancelled),
        };
        checkpoint(self.generation)?;
        let started = self.clock.now();
        let mut run = Run {
            generation: self.generation,
            target: pause,
            clock: self.clock,
            deadline: started + self.pilot.slice(),
            memory: self.room(engine),
            threads: &self.threads,
        };
        let backend = self.cells.backend_mut();
        let outcome = backend.run(&self.rule, &mut run, &mut checkpoint);
        self.pilot.note(Event::Slice {
            generations: run.generation - self.generation,
            time: self.clock.since(started),
            gauges: backend.gauges(),
        });
        self.generation = run.generation;
        outcome
    }

    /// Moves the cells to the engine that suits a run to `target`, and does `work` there. If memory
    /// runs out, it tries again with less held back, and then with the other engines.
    pub(super) fn with_engine(
        &mut self,
        target: u64,
        poll: Poll,
        mut work: impl FnMut(&mut Self, Engine, Poll) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        loop {
            let engine = match self.wanted {
                Engine::Auto => self.choose(target, poll)?,
                named => named,
            };
            match self.move_to(engine).and_then(|()| work(self, engine, poll)) {
                Err(Stop::OutOfMemory) if self.parked.take().is_some() => {}
                Err(Stop::OutOfMemory) if self.wanted == Engine::Auto => {
                    self.pilot.note(Event::OutOfMemory(engine));
                }
                outcome => return outcome,
            }
        }
    }

    /// Asks the pilot for an engine, and takes the measurements that it wants first.
    fn choose(&mut self, target: u64, poll: Poll) -> Result<Engine, Stop> {
        let mut trial: Option<Box<Self>> = None;
        loop {
            let order = self
                .pilot
                .decide(self.cells.engine(), target - self.generation);
            match order {
                Order::Survey => {
                    let started = self.clock.now();
                    let survey = self.cells.survey(self.room(Engine::HashLife));
                    let time = self.clock.since(started);
                    self.pilot.note(Event::Survey { survey, time });
                }
                Order::Trial => trial = self.try_tiles(target, poll)?,
                Order::Run(engine) => {
                    let has_won =
                        |trial: &Self| engine == Engine::Tiles || trial.generation == target;
                    let Some(trial) = trial.filter(|trial| has_won(trial)) else {
                        return Ok(engine);
                    };
                    self.adopt(*trial);
                    return Ok(Engine::Tiles);
                }
                Order::GiveUp => return Err(Stop::OutOfMemory),
            }
        }
    }

    /// Times a copy on `tiles`, and returns it unless it failed. It is a copy because HashLife,
    /// coming back some generations later, would find its futures out of step.
    fn try_tiles(&mut self, target: u64, poll: Poll) -> Result<Option<Box<Self>>, Stop> {
        let started = self.clock.now();
        let mut trial = Box::new(Self {
            cells: Cells::Stored(self.cells.to_tree()),
            rule: self.rule,
            generation: self.generation,
            wanted: Engine::Tiles,
            threads: self.threads.clone(),
            clock: self.clock,
            memory_limit: Some(self.cells.memory_beside(self.memory_limit()) as u64),
            ..Self::default()
        });
        trial.pilot.log = Log(None);
        let (generation, engine) = (self.generation, self.engine());
        let (mut slices, mut is_cancelled): (u32, bool) = (0, false);
        let outcome = trial.run_to(target, &mut |progress| {
            is_cancelled = poll(Progress {
                generation,
                target,
                engine,
            })
            .is_break();
            slices += u32::from(progress.generation - generation >= WARM_UP);
            match is_cancelled || slices > TRIAL_SLICES {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        if is_cancelled {
            return Err(Stop::Cancelled);
        }
        let has_run = matches!(outcome, Ok(()) | Err(Stop::Cancelled));
        self.pilot.note(Event::Trial {
            step_time: trial.pilot.step_time().filter(|_| has_run),
            time: self.clock.since(started),
        });
        Ok(has_run.then_some(trial))
    }

    /// Goes on from where a trial has got to.
    fn adopt(&mut self, trial: Self) {
        let (from, started) = (self.cells.engine(), self.clock.now());
        self.replace_cells(trial.cells);
        self.generation = trial.generation;
        let (to, time) = (Engine::Tiles, self.clock.since(started));
        self.pilot.note(Event::Move { from, to, time });
    }

    fn move_to(&mut self, to: Engine) -> Result<(), Stop> {
        let from = self.cells.engine();
        if from == Some(to) {
            return Ok(());
        }
        let started = self.clock.now();
        self.cells = match self.cells.copied_to(to, &self.rule, self.room(to)) {
            Some(copy) => copy,
            None => {
                // The old engine goes before the new one comes, so that both are never in memory.
                let tree = self.cells.to_tree();
                self.store(Arc::clone(&tree));
                Cells::load(&tree, to, &self.rule, self.room(to), &mut self.parked)?
            }
        };
        let time = self.clock.since(started);
        self.pilot.note(Event::Move { from, to, time });
        Ok(())
    }

    pub(super) fn store(&mut self, tree: Arc<Tree>) {
        self.replace_cells(Cells::Stored(tree));
    }

    /// What HashLife has learnt is kept for its return, if it is small.
    fn replace_cells(&mut self, cells: Cells) {
        if let Cells::HashLife(life) = std::mem::replace(&mut self.cells, cells) {
            self.parked = may_stay_parked(life.bytes(), self.memory_limit()).then_some(life);
        }
    }

    /// The bytes that `engine` may hold.
    pub(super) fn room(&self, engine: Engine) -> usize {
        let idle = self.parked.as_ref().filter(|_| engine != Engine::HashLife);
        budget(engine, self.memory_limit()).saturating_sub(idle.map_or(0, |life| life.bytes()))
    }
}
