//! Runs marks on HashLife. Between two calls the universe has its cells and marks as trees, and
//! HashLife waits with all that it has learnt.

use std::sync::Arc;
use std::time::Duration;

use super::History;
use crate::engine::hashlife::HashLife;
use crate::engine::{Run, Stop};
use crate::error::Result;
use crate::pattern::marks::{Marks, difference};
use crate::support::engine_name::Engine;
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;
use crate::universe::cells::Cells;

/// The caller is polled after each slice.
const SLICE: Duration = Duration::from_millis(10);

impl Universe {
    pub(super) fn run_marks_on_plane(
        &mut self,
        history: &mut History,
        target: u64,
        poll: Poll,
    ) -> Result<()> {
        let (first, marks) = (self.generation, Arc::clone(&history.marks));
        let mut life = self.loaded(history).map_err(|stop| self.explain(stop))?;
        let outcome = self.run_in_slices(&mut life, target, poll);
        let mut live = self.cells.to_tree();
        if self.generation > first {
            let start = match marks.start.is_empty() {
                true => Arc::default(),
                false => life.start_cells().into(),
            };
            let envelope = difference(&life.envelope().into(), &marks.marked);
            history.marks = Arc::new(Marks {
                envelope: envelope.inspect_err(|_| self.generation = first)?,
                start,
                ..Marks::clone(&marks)
            });
            live = life.live_cells().into();
        }
        (history.left, self.cells) = (Some(Arc::clone(&live)), Cells::Stored(live));
        self.idle_hashlife = Some(life);
        outcome.map_err(|stop| self.explain(stop))
    }

    /// A HashLife that holds the present cells and marks. The idle one is reused if possible.
    fn loaded(&mut self, history: &History) -> Result<Box<HashLife>, Stop> {
        let live = self.cells.to_tree();
        self.cells = Cells::Stored(Arc::clone(&live));
        let is_current = (history.left.as_ref()).is_some_and(|left| Arc::ptr_eq(left, &live));
        let Marks {
            envelope,
            start,
            walls,
            ..
        } = &*history.marks;
        let (planes, memory) = (
            [&*live, envelope, start, walls],
            self.room(Engine::HashLife),
        );
        if let Some(mut life) = self.idle_hashlife.take().filter(|life| life.has_marks())
            && (is_current || life.load_planes(planes, memory).is_ok())
        {
            return Ok(life);
        }
        let mut life = Box::new(HashLife::with_marks(&self.rule));
        life.load_planes(planes, memory).map(|()| life)
    }

    fn run_in_slices(&mut self, life: &mut HashLife, target: u64, poll: Poll) -> Result<(), Stop> {
        while self.generation < target {
            let progress = Progress {
                generation: self.generation,
                target,
                engine: Engine::HashLife,
            };
            progress.report(poll).or(Err(Stop::Cancelled))?;
            let mut run = Run {
                generation: self.generation,
                target,
                ahead: target - self.generation,
                clock: self.clock,
                deadline: self.clock.now() + SLICE,
                memory: self.room(Engine::HashLife),
                threads: &self.threads,
                progress,
                thread_choice: &mut self.thread_choice,
                delegated: Duration::ZERO,
            };
            let outcome = life.run(&mut run);
            self.generation = run.generation;
            outcome?;
        }
        Ok(())
    }
}
