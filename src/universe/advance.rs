//! The loop that runs a universe, a *slice* of a few milliseconds at a time, and carries out the
//! selector's orders.

use std::sync::Arc;
use std::time::Duration;

use super::Universe;
use super::auto::{Event, Order};
use super::cells::Cells;
use super::memory::budget;
use crate::engine::{Backend, Run, Stop, ThreadChoice};
use crate::quadtree::Tree;
use crate::support::engine_name::Engine;
use crate::support::poll::{Poll, Progress};

impl Universe {
    pub(super) fn run_to(&mut self, target: u64, poll: Poll) -> Result<(), Stop> {
        let is_dense = self.choose_dense(target - self.generation);
        self.begin_call(target - self.generation);
        // The dense engine skips cycles by itself.
        if !is_dense {
            self.skip_repeats(target, poll)?;
        }
        self.run_slices(target, target, poll)
    }

    /// Tells the selector how many generations the coming calls will run in all. 0 means that the total is unknown.
    pub(crate) fn announce(&mut self, generations: u64) {
        self.selector.note(Event::Series { generations });
    }

    pub(super) fn begin_call(&mut self, generations: u64) {
        if std::mem::take(&mut self.is_edited) {
            self.selector.note(Event::Edit);
        }
        self.selector.note(Event::Call {
            generations,
            frames: self.frame_time.take(),
            on_grid: self.rule.grid.is_some(),
            memory: self.memory_limit(),
            workload: self.cells.backend().map(Backend::workload),
        });
    }

    /// Runs to generation `pause`. `target` is the end of the whole run, and is used to report progress.
    pub(super) fn run_slices(&mut self, pause: u64, target: u64, poll: Poll) -> Result<(), Stop> {
        while self.generation < pause {
            self.with_engine(|universe, engine| universe.run_slice(engine, pause, target, poll))?;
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
        let progress = Progress {
            generation: self.generation,
            target,
            engine,
        };
        progress.report(poll).or(Err(Stop::Cancelled))?;
        let stopwatch = self.clock.stopwatch();
        let mut run = Run {
            generation: self.generation,
            target: pause,
            ahead: self.selector.ahead(),
            clock: self.clock,
            deadline: stopwatch.started + self.selector.slice(),
            memory: self.room(engine),
            threads: &self.threads,
            progress,
            thread_choice: &mut self.thread_choice,
            delegated: Duration::ZERO,
        };
        let backend = self.cells.backend_mut();
        let outcome = backend.run(&self.rule, &mut run, poll);
        self.selector.note(Event::Slice {
            generations: run.generation - self.generation,
            time: stopwatch.processor_time() + run.delegated,
            workload: backend.workload(),
        });
        self.generation = run.generation;
        outcome
    }

    /// Moves the cells to the engine that suits the job, and does `work` there. If memory runs out,
    /// it tries again without the idle HashLife, and then with the other engines.
    pub(super) fn with_engine(
        &mut self,
        mut work: impl FnMut(&mut Self, Engine) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        loop {
            let engine = match self.wanted {
                Engine::Auto => self.choose()?,
                named => named,
            };
            match self.move_to(engine).and_then(|()| work(self, engine)) {
                Err(Stop::OutOfMemory) if self.idle_hashlife.take().is_some() => {}
                Err(Stop::OutOfMemory) if self.wanted == Engine::Auto => {
                    self.selector.note(Event::OutOfMemory(engine));
                }
                outcome => return outcome,
            }
        }
    }

    /// Asks the selector for an engine, and takes the measurements that it wants first.
    fn choose(&mut self) -> Result<Engine, Stop> {
        loop {
            match self.selector.decide(self.cells.engine()) {
                Order::Survey => {
                    let stopwatch = self.clock.stopwatch();
                    let (survey, time) = (self.cells.survey(), stopwatch.processor_time());
                    self.selector.note(Event::Survey { survey, time });
                }
                Order::Run(engine) => return Ok(engine),
                Order::GiveUp => return Err(Stop::OutOfMemory),
            }
        }
    }

    fn move_to(&mut self, to: Engine) -> Result<(), Stop> {
        if self.cells.engine() == Some(to) {
            return Ok(());
        }
        let stopwatch = self.clock.stopwatch();
        self.cells = match self.cells.copied_to(to, &self.rule, self.room(to)) {
            Some(copy) => copy,
            None => {
                // Free the old engine before loading the new one, so that both are never in memory together.
                let tree = self.cells.to_tree();
                self.store(Arc::clone(&tree));
                let memory = self.room(to);
                Cells::load(&tree, to, &self.rule, memory, &mut self.idle_hashlife)?
            }
        };
        self.thread_choice = ThreadChoice::default();
        let time = stopwatch.processor_time();
        self.selector.note(Event::Move { to, time });
        Ok(())
    }

    /// Replaces the cells with `tree`. If HashLife held them, it is kept for reuse until its memory is needed.
    pub(super) fn store(&mut self, tree: Arc<Tree>) {
        if let Cells::HashLife(life) = std::mem::replace(&mut self.cells, Cells::Stored(tree)) {
            self.idle_hashlife = Some(life);
        }
    }

    /// The bytes that `engine` may hold.
    pub(super) fn room(&self, engine: Engine) -> usize {
        let idle = match &self.idle_hashlife {
            Some(life) if engine != Engine::HashLife => life.bytes(),
            _ => 0,
        };
        budget(engine, self.memory_limit().saturating_sub(idle))
    }
}
