//! Remembers what blocks have become, under rules whose step costs far more than a look-up.
//!
//! A tile sleeps only if all in it has a period that divides 8. Under most rules the ash has other periods too,
//! so its tiles go through the same few blocks for ever. A block is kept once it has been seen twice, and so chaos
//! pays only for a hash.

use super::Stride;
use super::block::Words;
use crate::support::hash::mix;

/// A block and what it becomes.
type Entry = [Words; 2];

/// The places in the index for each entry, so that few blocks push each other out.
const SLOTS_PER_ENTRY: usize = 4;

#[derive(Default)]
pub(in crate::engine) struct Memo {
    /// The hash of the last block that was seen at each place, and if it is kept, where and for what stride.
    slots: Vec<(u32, Option<(u16, Stride)>)>,
    entries: Vec<Entry>,
}

/// A copy starts empty, since it only saves time.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(super) enum Recall<'a> {
    Known(&'a Words),
    /// It is worth keeping in this slot.
    Again(usize),
    New,
}

impl Memo {
    /// With its share of the index.
    pub(in crate::engine) const BYTES_PER_ENTRY: usize = size_of::<Entry>() + 12 * SLOTS_PER_ENTRY;

    /// Makes room for about so many entries, or for as many as can be numbered. It then forgets all.
    pub(in crate::engine) fn reserve(&mut self, entries: usize) {
        let slots = entries
            .checked_ilog2()
            .map_or(0, |log| SLOTS_PER_ENTRY << log.min(u16::BITS));
        if slots > self.slots.len() {
            self.slots = vec![(0, None); slots];
            self.entries.clear();
        }
    }

    pub(in crate::engine) fn has_room(&self) -> bool {
        !self.slots.is_empty()
    }

    #[inline(always)]
    pub(super) fn recall(&mut self, block: &Words, stride: Stride) -> Recall<'_> {
        let (pairs, _) = block.0.as_flattened().as_chunks();
        let salted = (pairs.iter().zip(1u64..)).map(|(&[a, b], place)| {
            let salt = place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mix(a ^ salt, b ^ salt.rotate_left(29))
        });
        let seed = u64::from(stride.generations) << 1 | u64::from(stride.from_odd);
        let hash = mix(salted.fold(seed, u64::wrapping_add), 0x9e37_79b9_7f4a_7c15);
        let (at, tag) = ((hash >> 32) as usize & (self.slots.len() - 1), hash as u32);
        match self.slots[at] {
            (seen, _) if seen != tag => {
                self.slots[at] = (tag, None);
                Recall::New
            }
            (_, Some((index, own)))
                if own == stride && self.entries[usize::from(index)][0].0 == block.0 =>
            {
                Recall::Known(&self.entries[usize::from(index)][1])
            }
            _ => Recall::Again(at),
        }
    }

    pub(super) fn keep(&mut self, slot: usize, entry: Entry, stride: Stride) {
        if self.entries.len() * SLOTS_PER_ENTRY >= self.slots.len() {
            self.entries.clear();
            self.slots.iter_mut().for_each(|slot| slot.1 = None);
        }
        self.slots[slot].1 = Some((self.entries.len() as u16, stride));
        self.entries.push(entry);
    }
}
