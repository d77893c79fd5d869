//! Visiting the tiles of one sweep, in shares for the threads.

use rayon::prelude::*;

use super::roster::Roster;
use super::{Phase, TileId, Tiles, VOID, border};
use crate::engine::kernel::{Clip, Kernel, Stride, Tile, Visits};
use crate::engine::run::Stop;
use crate::geometry::Point;
use crate::rule::grid::Grid;

/// With less work in a sweep than this many of Life's visits, handing it to other threads
/// costs more than it saves.
const PARALLEL_VISITS: usize = 384;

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
    pub(super) fn is_crowded(&self) -> bool {
        self.activity() * self.kernel.cost() >= PARALLEL_VISITS
    }

    /// Steps the tiles in `visited`, turns to the other phase, and wakes the readers of all changes.
    pub(super) fn visit_awake(
        &mut self,
        stride: Stride,
        memory: usize,
        threads: usize,
    ) -> Result<(), Stop> {
        let shares = if self.is_crowded() { threads } else { 1 };
        self.visit_in_shares(stride, shares);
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
        Ok(())
    }

    fn visit_in_shares(&mut self, stride: Stride, shares: usize) {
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
