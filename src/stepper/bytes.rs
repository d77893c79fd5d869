//! Steps boards that lie in a caller's memory, a byte for each cell. They are packed a batch at a
//! time, so the run needs little memory of its own.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::group::Group;
use super::run::Room;
use super::{Stepper, Times};
use crate::board::Stack;
use crate::error::{Error, Result};
use crate::support::engine_name::Engine;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::lock;

/// The most cells of output in one batch, few enough that packing them does not delay a request to stop.
const BATCH_CELLS: usize = 1 << 25;

/// A run of fewer generations is mostly packing and unpacking. Each thread then does all the work for
/// batches of `SMALL_BATCH_CELLS`, which stay in its own cache.
const SHORT_RUN: u64 = 16;
const SMALL_BATCH_CELLS: usize = 1 << 21;

/// A batch's input cells, the buffer for its frames, and the index of its first board.
type Batch<'a> = ((&'a [u8], &'a mut [u8]), usize);

impl Stepper {
    /// Like [`frames`](Self::frames), but steps the boards in `cells`, which have the size of the stepper's own. The
    /// stepper's stack may be empty. Both `cells` and the output `later` hold bytes of 0 and 1 in numpy's C order.
    #[doc(hidden)]
    pub fn frames_of_bytes(
        &self,
        cells: &[u8],
        later: &mut [u8],
        times: Times,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let (area, each) = (self.boards.area(), times.frames()?);
        let each = each.saturating_mul(self.frame_area());
        let count = cells.len().checked_div(area).unwrap_or(0);
        if area == 0 && cells.is_empty() {
            later.fill(0);
            return Ok(());
        } else if count * area != cells.len() || count.saturating_mul(each) != later.len() {
            return Err(Error::invalid(
                "the bytes are no whole boards, or no room for their frames",
            ));
        }
        times.check(count)?;
        if later.is_empty() {
            return Ok(());
        }
        let is_short = times.last() < SHORT_RUN && self.engine == Engine::Auto;
        let is_shared = is_short && each <= SMALL_BATCH_CELLS && later.len() > SMALL_BATCH_CELLS;
        let together = match is_shared {
            true => SMALL_BATCH_CELLS,
            false => BATCH_CELLS,
        };
        let together = (together / each.max(area)).max(1);
        let mut batches = (cells.chunks(together * area))
            .zip(later.chunks_mut(together * each))
            .zip((0..).step_by(together));
        let run = |stepper: &Self, ((cells, later), first): Batch, poll: Poll| {
            let boards = cells.len() / area;
            let shape = [boards, self.boards.height(), self.boards.width()];
            let batch = stepper.with_boards(Stack::pack_on(&shape, cells, &stepper.threads)?);
            let times = times.of_boards(first..first + boards);
            let is_large = self.frame_area() > SMALL_BATCH_CELLS && !batch.is_too_narrow();
            if is_large && !matches!(times, Times::PerBoard(_)) {
                let unpack = |groups: &[Group], room: Room<u8>| {
                    (room.places()).try_for_each(|(board, frame)| groups[0].unpack(board, frame))
                };
                return batch.run(times, None, later, &unpack, poll);
            }
            batch
                .frames(times, poll)?
                .unpack_on(later, &stepper.threads)
        };
        if !is_shared {
            return batches.try_for_each(|batch| run(self, batch, &mut poll));
        }
        let batches = Mutex::new(batches);
        let work = |poll: Poll| {
            let mut alone = self.with_boards(Stack::default());
            alone.set_threads(1);
            std::iter::from_fn(|| lock(&batches).next())
                .try_for_each(|batch| run(&alone, batch, poll))
        };
        self.threads.run_on_each(work, &mut poll)
    }
}
