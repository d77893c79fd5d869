//! The loop that runs a universe, a slice at a time.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cells::Cells;
use super::{Engine, Progress, Universe, budget};
use crate::engine::{Checkpoint, Run, Stop};
use crate::quadtree::Tree;

pub(super) type Poll<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

impl Universe {
    pub(super) fn run_to(&mut self, target: u64, poll: Poll) -> Result<(), Stop> {
        self.pilot.start();
        self.skip_repeats(target, poll)?;
        self.run_slices(target, target, poll)
    }

    /// Runs to `pause`, on the way to `target`.
    pub(super) fn run_slices(&mut self, pause: u64, target: u64, poll: Poll) -> Result<(), Stop> {
        while self.generation < pause {
            self.with_engine(target - self.generation, |universe, engine| {
                let (generation, started) = (universe.generation, universe.clock.now());
                let mut may_go_on = |generation: u64| match poll(Progress {
                    generation,
                    target,
                    engine,
                }) {
                    ControlFlow::Continue(()) => Ok(()),
                    ControlFlow::Break(()) => Err(Stop::Cancelled),
                };
                may_go_on(generation)?;
                let outcome = universe.run_slice(engine, pause, &mut may_go_on);
                universe.pilot.ran(
                    &universe.cells,
                    universe.generation - generation,
                    universe.clock.since(started),
                );
                outcome
            })?;
        }
        Ok(())
    }

    fn run_slice(
        &mut self,
        engine: Engine,
        target: u64,
        may_go_on: Checkpoint,
    ) -> Result<(), Stop> {
        let mut run = Run {
            generation: self.generation,
            target,
            clock: self.clock,
            deadline: self.clock.now() + self.pilot.slice(),
            memory: self.room(engine),
            threads: &self.threads,
        };
        let outcome = self
            .cells
            .backend_mut()
            .run(&self.rule, &mut run, may_go_on);
        self.generation = run.generation;
        outcome
    }

    /// Moves the cells to the engine that suits `remaining` generations and does `work` there. If
    /// memory runs out, it tries again with less held back, and then with the other engines.
    pub(super) fn with_engine(
        &mut self,
        remaining: u64,
        mut work: impl FnMut(&mut Self, Engine) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        loop {
            let engine = match self.wanted {
                Engine::Auto => {
                    let (bounded, memory) = (self.rule.grid.is_some(), self.memory_limit());
                    self.pilot
                        .choose(&mut self.cells, remaining, bounded, memory)
                        .ok_or(Stop::OutOfMemory)?
                }
                named => named,
            };
            match self.move_to(engine).and_then(|()| work(self, engine)) {
                Err(Stop::OutOfMemory) if self.parked.take().is_some() => {}
                Err(Stop::OutOfMemory) if self.wanted == Engine::Auto => {
                    self.pilot.ran_out_of_memory(engine)
                }
                outcome => return outcome,
            }
        }
    }

    fn move_to(&mut self, engine: Engine) -> Result<(), Stop> {
        let (from, started) = (self.cells.engine(), self.clock.now());
        if from == Some(engine) {
            return Ok(());
        }
        self.cells = match self.cells.copied_to(engine, &self.rule, self.room(engine)) {
            Some(copy) => copy,
            None => {
                // The old engine goes before the new one comes, so that both are never in memory.
                let tree = self.cells.to_tree();
                self.store(Arc::clone(&tree));
                let memory = self.room(engine);
                Cells::load(&tree, engine, &self.rule, memory, &mut self.parked)?
            }
        };
        self.pilot.moved(from, engine, self.clock.since(started));
        Ok(())
    }

    /// Replaces the cells. What HashLife has learnt is kept for its return, if it is small.
    pub(super) fn store(&mut self, tree: Arc<Tree>) {
        if let Cells::HashLife(life) = std::mem::replace(&mut self.cells, Cells::Stored(tree)) {
            self.parked = (life.bytes() <= self.memory_limit() / 8).then_some(life);
        }
    }

    /// The bytes that `engine` may hold.
    pub(super) fn room(&self, engine: Engine) -> usize {
        let idle = self.parked.as_ref().filter(|_| engine != Engine::HashLife);
        budget(engine, self.memory_limit()).saturating_sub(idle.map_or(0, |life| life.bytes()))
    }
}
