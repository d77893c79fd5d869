//! Threads for a mid-sized dense array, where one generation takes less time than synchronising them.
//!
//! Each thread copies a *stripe* of rows to an array of its own, with a *halo* of extra rows above
//! and below, and steps that alone. The halo lacks its outer neighbours, so errors creep in by one
//! row per generation. Before they reach the stripe, the threads synchronise: they write their
//! stripes back and take new copies. docs/performance.md has what that gains.

use std::ops::Range;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Dense, Layout, SHARED_WORDS};
use crate::error::Result;
use crate::support::threads::Threads;

/// The extra rows on each side of a stripe, and so the generations between two synchronisations.
pub(super) const HALO: usize = 16;

/// The generations to run each time that the threads are woken.
pub(super) const RUN: u64 = 256;

/// A smaller stripe would spend too much of its time on its halo (rows) or on synchronising (words).
const FEWEST_ROWS: usize = 8 * HALO;
const FEWEST_WORDS: usize = 1 << 12;

pub(super) struct Stripes<'a> {
    pool: &'a ThreadPool,
    /// The rows of each stripe but the last, which may have fewer.
    height: usize,
    stripes: Vec<Stripe>,
}

struct Stripe {
    dense: Dense,
    /// Which rows of the whole array it holds, halo included. They wrap around the array's ends.
    rows: Range<isize>,
    /// How many of them are the upper halo.
    above: usize,
}

impl<'a> Stripes<'a> {
    /// `None` if the run is too short, or the array too small, or so large that threads can share
    /// each generation.
    pub(super) fn of(
        whole: &Dense,
        generations: u64,
        threads: &'a Threads,
    ) -> Result<Option<Self>> {
        let (layout, rows) = (whole.layout, whole.layout.rows());
        let most = (rows / FEWEST_ROWS).min(layout.words() / FEWEST_WORDS);
        let pays = generations >= RUN && most > 1 && layout.words() < SHARED_WORDS;
        let Some(pool) = pays.then(|| threads.pool()).flatten() else {
            return Ok(None);
        };
        let height = rows.div_ceil(most.min(pool.current_num_threads()));
        let stripe = |first: usize| {
            let end = rows.min(first + height);
            // A dead edge needs no halo: the stripe's own array has a dead row there.
            let [above, below] = match layout.wraps {
                true => [HALO; 2],
                false => [first.min(HALO), (rows - end).min(HALO)],
            };
            let layout = Layout {
                width: layout.columns(),
                height: above + end - first + below,
                margin: 0,
                ..layout
            };
            Ok(Stripe {
                dense: Dense::with_kernel(layout, whole.kernel.clone())?,
                rows: first as isize - above as isize..(end + below) as isize,
                above,
            })
        };
        let stripes = (0..rows)
            .step_by(height)
            .map(stripe)
            .collect::<Result<_>>()?;
        Ok(Some(Self {
            pool,
            height,
            stripes,
        }))
    }

    pub(super) fn advance(&mut self, whole: &mut Dense, generations: u64) {
        let (pitch, top, words) = (
            whole.layout.pitch(),
            whole.layout.top(),
            whole.layout.words(),
        );
        self.pool.install(|| {
            for done in (0..generations).step_by(HALO) {
                let steps = (generations - done).min(HALO as u64);
                let from = &bytemuck::cast_slice(&whole.now)[top..][..words];
                let to = &mut bytemuck::cast_slice_mut(&mut whole.next)[top..][..words];
                let parts = to
                    .par_chunks_mut(self.height * pitch)
                    .zip(&mut self.stripes);
                parts.for_each(|(to, stripe)| stripe.run(from, whole.generation, steps, to));
                std::mem::swap(&mut whole.now, &mut whole.next);
                whole.generation += steps;
            }
        });
    }
}

impl Stripe {
    fn run(&mut self, whole: &[u64], generation: u64, steps: u64, to: &mut [u64]) {
        let (pitch, top) = (self.dense.layout.pitch(), self.dense.layout.top());
        let height = (whole.len() / pitch) as isize;
        let own: &mut [u64] = &mut bytemuck::cast_slice_mut(&mut self.dense.now)[top..];
        for (row, y) in own.chunks_mut(pitch).zip(self.rows.clone()) {
            row.copy_from_slice(&whole[y.rem_euclid(height) as usize * pitch..][..pitch]);
        }
        self.dense.generation = generation;
        (0..steps).for_each(|_| self.dense.step(None));
        to.copy_from_slice(&self.dense.cells()[self.above * pitch..][..to.len()]);
    }
}
