//! Remembers what [patches](super::patches) have become.
//!
//! A tile sleeps only if everything in it has a period that divides 8. Spaceships and other oscillators keep a tile
//! awake, but they go through the same few patches for ever.

use super::Stride;
use crate::support::hash::{mix, scramble};

/// 16×16 cells as four squares, column by column.
pub(super) type Patch = [u64; 4];

#[derive(Clone, Copy, Default)]
struct Entry {
    patch: Patch,
    stride: Option<Stride>,
    /// The square that its middle becomes.
    middle: u64,
}

/// A larger memo would not stay in the cache, and stepping a patch is quicker than a cache miss.
const MOST_ENTRIES: usize = 1 << 14;

/// A direct-mapped cache: each patch hashes to one entry, and replaces whatever was there.
#[derive(Default)]
pub(in crate::engine) struct Memo {
    entries: Vec<Entry>,
    chances: u64,
}

/// A copy starts empty, since it only saves time.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Memo {
    pub(in crate::engine) const BYTES_PER_ENTRY: usize = size_of::<Entry>();

    /// Makes room for about `entries` entries. Growing the memo empties it.
    pub(in crate::engine) fn reserve(&mut self, entries: usize) {
        let entries = entries.clamp(1, MOST_ENTRIES).next_power_of_two();
        if entries > self.entries.len() {
            self.entries = vec![Entry::default(); entries];
        }
    }

    #[inline(always)]
    pub(super) fn recall(&self, patch: Patch, stride: Stride) -> Option<u64> {
        let entry = self.entries.get(self.place(patch))?;
        let differing = (0..4).fold(0, |all, i| all | entry.patch[i] ^ patch[i]);
        (differing == 0 && entry.stride == Some(stride)).then_some(entry.middle)
    }

    /// True one time in eight, at random, since a regular interval might fall into step with the sweeps.
    #[inline(always)]
    pub(super) fn is_due_to_learn(&mut self) -> bool {
        self.chances += 1;
        scramble(self.chances).is_multiple_of(8)
    }

    #[inline(always)]
    pub(super) fn keep(&mut self, patch: Patch, stride: Stride, middle: u64) {
        let (place, stride) = (self.place(patch), Some(stride));
        if let Some(entry) = self.entries.get_mut(place) {
            *entry = Entry {
                patch,
                stride,
                middle,
            };
        }
    }

    #[inline(always)]
    fn place(&self, [a, b, c, d]: Patch) -> usize {
        // Any odd constants will do. They keep empty rows from making a product 0.
        let upper = mix(a ^ 0x9e37_79b9_7f4a_7c15, b ^ 0xbf58_476d_1ce4_e5b9);
        let lower = mix(c ^ 0x94d0_49bb_1331_11eb, d ^ 0xd6e8_feb8_6659_fd93);
        (mix(upper ^ lower, 0x9e37_79b9_7f4a_7c15) as usize) & self.entries.len().wrapping_sub(1)
    }
}
