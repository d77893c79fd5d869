//! Packs a caller's bytes into a stack, and unpacks them again. In a short run this takes longer than
//! the stepping, so the threads share it too.

use super::{Stack, bits};
use crate::error::{Error, Result};
use crate::support::threads::Threads;

/// A thread takes about this many cells at a time: some whole boards, or a piece of a large one.
pub(crate) const SHARE_CELLS: usize = 1 << 21;

impl Stack {
    /// Copies `cells`, which are 0 or 1 in numpy's C order.
    ///
    /// # Errors
    ///
    /// If `shape` has fewer than two sides, is too large or does not match `cells`, or a value is
    /// neither 0 nor 1.
    pub fn from_bytes(shape: &[usize], cells: &[u8]) -> Result<Self> {
        Self::pack(shape, cells, 1)
    }

    /// Like [`from_bytes`](Self::from_bytes), on at most `threads` threads. 0 means one for each core.
    ///
    /// # Errors
    ///
    /// Those of [`from_bytes`](Self::from_bytes).
    #[doc(hidden)]
    pub fn pack(shape: &[usize], cells: &[u8], threads: usize) -> Result<Self> {
        Self::pack_on(shape, cells, &Threads::new(threads))
    }

    pub(crate) fn pack_on(shape: &[usize], cells: &[u8], threads: &Threads) -> Result<Self> {
        let mut stack = Self::dead(shape)?;
        let (area, step, together) = stack.shares_for(cells)?;
        let words = stack.words_mut().chunks_mut(together * step);
        let shares = cells.chunks(together * area).zip(words);
        let shares = shares.flat_map(|(cells, words)| {
            let piece = if together == 1 {
                SHARE_CELLS
            } else {
                64 * words.len()
            };
            cells.chunks(piece).zip(words.chunks_mut(piece / 64))
        });
        let packed = threads.share_out(shares, |(cells, words)| {
            let mut boards = cells.chunks(area).zip(words.chunks_mut(step));
            match boards.all(|(cells, words)| bits::pack_all(cells, words)) {
                true => Ok(()),
                false => Err(Error::invalid("a value is neither 0 nor 1")),
            }
        });
        // A thread may have found any of the bad values, so go through the cells in order to report the first.
        packed.or_else(|fault| stack.put(0, cells).and(Err(fault)))?;
        Ok(stack)
    }

    /// The inverse of [`pack`](Self::pack): fills `cells` with 0 and 1.
    pub(crate) fn unpack_on(&self, cells: &mut [u8], threads: &Threads) -> Result<()> {
        let (area, step, together) = self.shares_for(cells)?;
        let words = self.words().chunks(together * step);
        let shares = cells.chunks_mut(together * area).zip(words);
        threads.share_out(shares, |(cells, words)| {
            let boards = cells.chunks_mut(area).zip(words.chunks(step));
            boards.for_each(|(cells, words)| bits::unpack(words, cells));
            Ok(())
        })
    }

    /// The cells in a board, the words in a board, and the boards that a thread takes at a time. None
    /// of them is 0.
    fn shares_for(&self, cells: &[u8]) -> Result<(usize, usize, usize)> {
        if self.len() as u64 * self.area() as u64 != cells.len() as u64 {
            let (count, shape) = (cells.len(), self.shape());
            let message = format!("{count} values do not fill the shape {shape:?}");
            return Err(Error::invalid(message));
        }
        let area = self.area().max(1);
        Ok((area, self.words_per_board(), SHARE_CELLS.div_ceil(area)))
    }
}
