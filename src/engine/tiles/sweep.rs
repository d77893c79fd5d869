//! Stepping the tiles that are awake.

use super::Tiles;
use crate::engine::kernel::Stride;
use crate::engine::run::{Run, Stop};
use crate::geometry::Point;

/// Reading the clock costs about as much as one visit, so it is read only once in this many visits.
const VISITS_PER_CLOCK: usize = 256;

impl Tiles {
    pub(crate) fn run(&mut self, run: &mut Run) -> Result<(), Stop> {
        run.share(self.is_worth_sharing(run.remaining()), |pool, run| {
            let before = self.visits;
            let outcome = match pool {
                // Run all the sweeps inside the pool, so that its threads stay awake from one sweep to the next.
                Some(pool) => pool.install(|| {
                    let stopwatch = run.clock.stopwatch();
                    let outcome = self.sweeps(run, pool.current_num_threads());
                    run.delegated += stopwatch.processor_time();
                    outcome
                }),
                None => self.sweeps(run, 1),
            };
            (outcome, self.visits.wrapping_sub(before))
        })
    }

    fn sweeps(&mut self, run: &mut Run, threads: usize) -> Result<(), Stop> {
        let (start, mut visits): (u64, usize) = (run.generation, 0);
        while run.remaining() > 0 {
            self.scan_if_due(run.ahead.saturating_sub(run.generation - start), run.memory)?;
            let generations = self.next_stride(run);
            let stride = |generation: u64| Stride {
                generations: generations as u8,
                from_odd: self.kernel.is_odd(generation),
            };
            let strides = [stride(run.generation), stride(run.generation + generations)];
            let leap = run.remaining().min(self.longest_leap());
            if leap >= 2 * generations && self.sleeps_through(strides) {
                let leap = leap - leap % (2 * generations);
                run.generation += leap;
                self.glider_state.record_progress(leap, 0);
                // A leap visits no tile, but the scan after it takes time, so count it towards the next clock check.
                visits += VISITS_PER_CLOCK / 8;
            } else {
                self.sweep(strides[0], run.memory, threads)?;
                run.generation += generations;
                self.glider_state
                    .record_progress(generations, self.activity());
                visits += self.activity() + 1;
            }
            if visits >= VISITS_PER_CLOCK {
                if run.is_late() {
                    break;
                }
                visits = 0;
            }
        }
        Ok(())
    }

    /// Whether the next two sweeps, and so all later ones, would change nothing.
    fn sleeps_through(&self, strides: [Stride; 2]) -> bool {
        (0..2).all(|later| {
            let phase = &self.phases[self.phase ^ later];
            phase.awake.is_empty() && phase.stride == Some(strides[later])
        })
    }

    /// Runs one sweep, or on an error changes no cell. A sweep only reads the present phase, so it can return to it.
    fn sweep(&mut self, stride: Stride, memory: usize, threads: usize) -> Result<(), Stop> {
        if self.len() > self.tidy_at {
            self.tidy();
        }
        let count = self.len();
        let (before, images) = (self.phase, self.images(stride.generations.into()));
        let outcome = self.try_sweep(stride, &images, memory, threads);
        if outcome.is_err() {
            self.phase = before;
            self.forget_strides();
            self.erase(&images);
            self.tidy();
            // Freeing the empty tiles may have made enough room, so try again.
            if outcome == Err(Stop::OutOfMemory) && self.len() < count {
                return self.sweep(stride, memory, threads);
            }
        }
        outcome
    }

    fn try_sweep(
        &mut self,
        stride: Stride,
        images: &[Point],
        memory: usize,
        threads: usize,
    ) -> Result<(), Stop> {
        images
            .iter()
            .try_for_each(|&cell| self.set(cell, true, memory))?;
        let is_same_stride = self.phases[self.phase].stride == Some(stride);
        self.wake_for(stride, memory)?;
        if self.phase == 1 {
            self.glider_state
                .mark_for_survey(&self.phases[1].awake, self.places.len());
        }
        self.visited.clear();
        self.phases[self.phase].awake.drain_into(&mut self.visited);
        self.visits = self.visits.wrapping_add(self.visited.len());

        self.visit_awake(stride, is_same_stride, memory, threads)?;
        match self.near_limit && !self.is_on_plane() {
            true => Err(Stop::OffPlane),
            false => Ok(()),
        }
    }
}
