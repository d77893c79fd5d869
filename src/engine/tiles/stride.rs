//! How a run is cut into sweeps, and how tiles stay asleep when the sweeps differ in length.
//!
//! A sweep's *stride* is its number of generations. A sleeping tile holds what its last visit would
//! give again, so it is valid for that stride only. A caller who advances by 10 again and again needs
//! strides of 2 and 4 in turn. So each phase keeps a *backlog* for each stride that it used lately:
//! the tiles that have been awake since. Going back to a stride wakes only those.
//!
//! Blinkers sleep only while any two strides in a row add up to an even number, for otherwise each
//! phase finds them turned by 90 degrees. So a short run of odd length takes odd strides throughout.

use super::tile_set::TileSet;
use super::{TileId, Tiles, VOID};
use crate::engine::kernel::{Stride, TILE_RIM};
use crate::engine::run::{Run, Stop};

const LONGEST: u64 = TILE_RIM as u64;

/// A backlog is dropped when it has gone unused for this many visits per tile. Compared with that much work, waking all
/// tiles is cheap.
const BACKLOG_LIFETIME: usize = 8;

/// If all tiles are awake, odd strides are cheaper for runs shorter than this many generations. Odd strides cost one
/// more sweep in every 12 generations, but save two sweeps of all tiles.
const ODD_STRIDES_PAY: u64 = 12 * 2;

/// However quiet a pattern is, one tile in this many is expected to be awake.
const QUIETEST: usize = 64;

/// The tiles that a sweep of `stride` must visit, besides those that are awake.
#[derive(Clone)]
pub(super) struct Backlog {
    stride: Stride,
    pub(super) tiles: TileSet,
    /// The visits since the last sweep with this stride.
    age: usize,
}

/// How the generations up to `target` are cut into sweeps.
#[derive(Clone, Copy, Default)]
pub(super) struct StridePlan {
    target: u64,
    odd_strides: bool,
}

impl Tiles {
    /// The generations of the next sweep.
    pub(super) fn next_stride(&mut self, run: &Run) -> u64 {
        let remaining = run.remaining();
        if self.plan.target != run.target {
            self.plan = StridePlan {
                target: run.target,
                odd_strides: remaining % 2 == 1 && self.is_short(remaining),
            };
        }
        if self.near_limit || self.grid.is_some_and(|grid| grid.is_twisted()) {
            1
        } else if self.plan.odd_strides {
            if remaining >= 3 { 3 } else { 1 }
        } else {
            // The short sweep goes first, so that the last one shows the usual activity.
            (remaining - 1) % LONGEST + 1
        }
    }

    /// Whether running `generations` in odd strides costs less than waking every blinker.
    fn is_short(&self, generations: u64) -> bool {
        let busy = match self.phases[self.phase].stride {
            Some(_) => self.activity().max(self.len() / QUIETEST + 1),
            None => self.len(),
        };
        generations.saturating_mul(busy as u64) < ODD_STRIDES_PAY * self.len() as u64
    }

    /// Wakes what a sweep of `stride` must visit, and adds the awake tiles to the other strides'
    /// backlogs.
    pub(super) fn wake_for(&mut self, stride: Stride, memory: usize) -> Result<(), Stop> {
        let (visits, lifetime) = (self.activity(), BACKLOG_LIFETIME * self.len());
        let (present, other) = match &mut self.phases {
            [present, other] if self.phase == 0 => (present, other),
            [other, present] => (present, other),
        };
        // An awake tile reads cells that have changed, and the last sweep may have changed the tile itself. So it joins
        // the backlogs of both phases.
        for backlogs in [&mut present.backlogs, &mut other.backlogs] {
            backlogs.retain_mut(|backlog| {
                backlog.tiles.add_all(&present.awake);
                backlog.age += visits;
                backlog.age <= lifetime
            });
        }

        let last = match present.stride.replace(stride) {
            Some(last) if last == stride => return Ok(()),
            Some(last) => last,
            None => return self.wake_all(memory),
        };
        match present.backlogs.iter_mut().find(|b| b.stride == stride) {
            // Swap the sets: this stride's backlog already includes the awake tiles, and the awake tiles alone are the
            // new backlog of the last stride.
            Some(backlog) => {
                std::mem::swap(&mut backlog.tiles, &mut present.awake);
                (backlog.stride, backlog.age) = (last, 0);
                Ok(())
            }
            None => {
                present.backlogs.push(Backlog {
                    stride: last,
                    tiles: present.awake.clone(),
                    age: 0,
                });
                self.wake_all(memory)
            }
        }
    }

    /// Whether a sweep has run. Until one has, an edit need wake nothing, since the first sweep from each phase visits
    /// every tile.
    pub(super) fn has_swept(&self) -> bool {
        self.phases.iter().any(|phase| phase.stride.is_some())
    }

    /// Makes the next sweep from each phase visit every tile.
    pub(super) fn forget_strides(&mut self) {
        for phase in &mut self.phases {
            phase.stride = None;
            phase.backlogs.clear();
        }
    }

    fn wake_all(&mut self, memory: usize) -> Result<(), Stop> {
        for id in 1..self.places.len() as TileId {
            if self.is_free(id) {
                continue;
            }
            self.phases[self.phase].awake.insert(id);
            // The loop reaches every reader that exists, so `wake_readers` is needed only to make a neighbour that is
            // missing.
            if self.phases[1 - self.phase].neighbours[id as usize].contains(&VOID) {
                let cells = self.phases[self.phase].tiles[id as usize];
                self.wake_readers(id, &cells, memory)?;
            }
        }
        Ok(())
    }
}
