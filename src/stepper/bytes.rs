//! Steps boards that lie in a caller's memory, a byte for each cell. They are packed a batch at a
//! time, so the run needs little memory of its own.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::Stepper;
use crate::board::Stack;
use crate::error::{Error, Result};
use crate::record::Film;
use crate::support::engine_name::Engine;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::{Threads, lock};

/// The cells of output in one batch: few enough that packing it does not delay a request to stop.
const BATCH_CELLS: usize = 1 << 25;

/// A run of fewer generations is mostly packing and unpacking. Each thread then does all the work for
/// batches of `SMALL_BATCH_CELLS`, which stay in its own cache.
const SHORT_RUN: u64 = 16;
const SMALL_BATCH_CELLS: usize = 1 << 21;

impl Stepper {
    /// Like [`run_with`](Self::run_with) for other boards of the same size, of which the stepper's
    /// own stack need not have any. `cells` has them as 0 and 1 in numpy's C order, and `later` gets
    /// their frames in the same way.
    ///
    /// # Errors
    ///
    /// Those of `run_with`, and if a value is no cell or a slice has the wrong length.
    pub fn run_bytes(
        mut self,
        cells: &[u8],
        later: &mut [u8],
        generations: u64,
        every: Option<u64>,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let (area, film) = (self.boards.area(), Film::with_stride(generations, every)?);
        let count = cells.len().checked_div(area).unwrap_or(0);
        if count * area != cells.len()
            || cells.len() as u128 * u128::from(film.frames()) != later.len() as u128
        {
            return Err(Error::invalid(
                "the bytes are no whole boards, or no room for their frames",
            ));
        } else if count == 0 {
            return Ok(());
        }
        let each = later.len() / count;
        let is_short = generations < SHORT_RUN && self.engine == Engine::Auto;
        let is_shared = is_short && each <= SMALL_BATCH_CELLS && later.len() > SMALL_BATCH_CELLS;
        let together = match is_shared {
            true => SMALL_BATCH_CELLS / each,
            false => (BATCH_CELLS / each).max(1),
        };
        let mut batches = cells
            .chunks(together * area)
            .zip(later.chunks_mut(together * each));
        if !is_shared {
            return batches
                .try_for_each(|(cells, later)| self.run_batch(cells, later, &film, &mut poll));
        }
        let batches = Mutex::new(batches);
        let work = |poll: Poll| {
            let mut alone = Self {
                threads: Threads::new(1),
                ..self.clone()
            };
            std::iter::from_fn(|| lock(&batches).next())
                .try_for_each(|(cells, later)| alone.run_batch(cells, later, &film, poll))
        };
        self.threads.run_on_each(work, &mut poll)
    }

    fn run_batch(&mut self, cells: &[u8], later: &mut [u8], film: &Film, poll: Poll) -> Result<()> {
        let shape = [
            cells.len() / self.boards.area(),
            self.boards.height(),
            self.boards.width(),
        ];
        self.boards = Stack::pack_on(&shape, cells, &self.threads)?;
        let result = self.run_with(film.generations(), film.every(), poll)?;
        result.unpack_on(later, &self.threads)
    }
}
