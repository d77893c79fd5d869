//! Stepping the tiles that are awake.

use rayon::prelude::*;

use super::roster::Roster;
use super::{Phase, TileId, Tiles, VOID, border};
use crate::engine::kernel::{Clip, Kernel, Stride, Tile, Visits};
use crate::engine::run::{Run, Stop};
use crate::geometry::Point;
use crate::rule::grid::Grid;

/// With less work in a sweep than this many of Life's visits, handing it to other threads
/// costs more than it saves.
const PARALLEL_VISITS: usize = 384;

/// Reading the clock is worth about one visit.
const VISITS_PER_CLOCK: usize = 256;

/// What one share of a sweep has to say to the next sweep.
#[derive(Clone, Default)]
#[repr(align(128))] // Threads write to neighbouring outboxes.
pub(super) struct Outbox {
    awake: Roster,
    /// Tiles and their sides where a reader must wake that does not exist yet.
    missing: Vec<(TileId, usize)>,
}

impl Outbox {
    /// Wakes those of a tile's `neighbours` that its changes have `reached`.
    #[inline(always)]
    fn post(&mut self, neighbours: [TileId; 4], reached: u8) {
        self.awake.insert_some(neighbours, reached);
        if self.awake.contains(VOID) {
            self.awake.remove(VOID);
            let sides = (1..4).filter(|&side| reached >> side & 1 == 1 && neighbours[side] == VOID);
            self.missing.extend(sides.map(|side| (neighbours[0], side)));
        }
    }
}

impl Tiles {
    pub(crate) fn run(&mut self, run: &mut Run) -> Result<(), Stop> {
        // Inside the pool its threads stay warm from one sweep to the next.
        match self.is_crowded().then(|| run.threads.pool()).flatten() {
            Some(pool) => pool.install(|| self.sweeps(run, pool.current_num_threads())),
            None => self.sweeps(run, 1),
        }
    }

    fn is_crowded(&self) -> bool {
        self.activity() * self.kernel.cost() >= PARALLEL_VISITS
    }

    fn sweeps(&mut self, run: &mut Run, threads: usize) -> Result<(), Stop> {
        let mut visits: usize = 0;
        while run.remaining() > 0 {
            self.tend_flights(run.remaining(), run.memory)?;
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
                self.sky.pass(leap, 0);
                // A leap ends with a look, whose timers take time too.
                visits += VISITS_PER_CLOCK / 8;
            } else {
                self.sweep(strides[0], run.memory, threads)?;
                run.generation += generations;
                self.sky.pass(generations, self.activity());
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

    /// All or nothing: the present phase is only read, so a failed sweep can return to it.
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
            // Tiles that were left behind empty may have been all that was in the way.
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
        self.wake_for(stride, memory)?;
        if self.phase == 1 {
            self.sky.stir(&self.phases[1].awake, self.places.len());
        }
        self.visited.clear();
        self.phases[self.phase].awake.drain_into(&mut self.visited);

        let shares = if self.is_crowded() { threads } else { 1 };
        self.visit_awake(stride, shares);
        self.phase = 1 - self.phase;

        for share in 0..shares {
            self.outboxes[share]
                .awake
                .pour_into(&mut self.phases[self.phase].awake);
        }
        for share in 0..shares {
            while let Some((id, side)) = self.outboxes[share].missing.pop() {
                self.wake_reader(id, side, memory)?;
            }
        }
        match self.near_limit && !self.is_on_plane() {
            true => Err(Stop::OffPlane),
            false => Ok(()),
        }
    }

    fn visit_awake(&mut self, stride: Stride, shares: usize) {
        self.outboxes
            .resize_with(shares.max(self.outboxes.len()), Outbox::default);
        for outbox in &mut self.outboxes[..shares] {
            outbox.awake.grow(self.places.len());
            outbox.missing.clear();
        }
        let (from, to) = match &mut self.phases {
            [from, to] if self.phase == 0 => (from, to),
            [to, from] => (from, to),
        };
        let sweep = Sweep {
            kernel: &self.kernel,
            grid: self.grid.as_ref(),
            places: &self.places,
            from,
            south_east: self.phase == 0,
            stride,
        };
        if shares == 1 {
            return sweep.visit(&self.visited, &mut to.tiles, 0, &mut self.outboxes[0]);
        }

        // The ids are in order, so each share writes to its own stretch of the arena.
        let mut rest: &mut [Tile] = &mut to.tiles;
        let mut work = Vec::with_capacity(shares);
        let lists = self.visited.chunks(self.visited.len().div_ceil(shares));
        for (ids, outbox) in lists.rev().zip(&mut self.outboxes) {
            let tiles;
            (rest, tiles) = rest.split_at_mut(ids[0] as usize);
            work.push((ids, tiles, outbox));
        }
        work.into_par_iter()
            .for_each(|(ids, tiles, outbox)| sweep.visit(ids, tiles, ids[0], outbox));
    }
}

/// What all shares of a sweep read.
struct Sweep<'a> {
    kernel: &'a Kernel,
    grid: Option<&'a Grid>,
    places: &'a [Point],
    from: &'a Phase,
    south_east: bool,
    stride: Stride,
}

impl Sweep<'_> {
    /// Steps the tiles `ids` into `targets`, which starts with tile `first`.
    fn visit(&self, ids: &[TileId], targets: &mut [Tile], first: TileId, outbox: &mut Outbox) {
        let mut step = |ids: &[TileId], clip: Option<&Clip>| {
            let Self {
                from,
                south_east,
                stride,
                ..
            } = *self;
            let (neighbours, from, to) = (&from.neighbours, &from.tiles, &mut *targets);
            let visits = Visits {
                ids,
                neighbours,
                south_east,
                from,
                to,
                first,
                stride,
                clip,
            };
            self.kernel.step_tiles(
                visits,
                #[inline(always)]
                |visit, reached| outbox.post(visit, reached),
            );
        };
        let Some(grid) = self.grid else {
            return step(ids, None);
        };
        let mut inner: Vec<TileId> = Vec::with_capacity(ids.len());
        for &id in ids {
            match border::clip(grid, self.places[id as usize], self.south_east.into()) {
                Some(clip) => step(&[id], Some(&clip)),
                None => inner.push(id),
            }
        }
        step(&inner, None);
    }
}
