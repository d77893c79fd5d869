//! Threads for a sheet whose generation is over before they could meet.
//!
//! Each copies a stripe of rows to a sheet of its own, with a halo of more rows above and below, and
//! steps that alone. The halo goes wrong from its outer side, by a row in each generation. Before
//! that reaches the stripe, the threads put their stripes back and take new copies.

use std::ops::Range;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Dense, Layout, SHARED_WORDS};
use crate::error::Result;
use crate::support::threads::Threads;

/// The rows on each side of a stripe, and so the generations between two meetings.
pub(super) const HALO: usize = 16;

/// The generations for which the threads are woken.
pub(super) const RUN: u64 = 256;

/// A stripe must be worth its halo, and the time between two meetings worth a meeting.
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
    /// The rows of the whole that it has, halo included. They wrap around its ends.
    rows: Range<isize>,
    /// How many of them are the upper halo.
    above: usize,
}

impl<'a> Stripes<'a> {
    /// `None` if the run is too short, or the sheet too small or large enough to share as it is.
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
            // Beyond a dead edge lies the stripe's own dead row.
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
