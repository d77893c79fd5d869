//! Remembers what blocks have become, under rules whose step costs far more than a look-up.
//!
//! A tile sleeps only if all in it has a period that divides 8. Under most rules the ash has other periods too,
//! so its tiles go through the same few blocks for ever. A block is kept once it has been seen twice. Where most
//! blocks are new, as in chaos, the memo rests for longer and longer.

use super::Stride;
use super::block::Words;
use crate::support::hash::mix;

/// A block and what it becomes.
type Entry = [Words; 2];

/// The places in the index for each entry, so that few blocks push each other out.
const SLOTS_PER_ENTRY: usize = 4;

/// More would not stay in the cache, and a step is quicker than a trip to memory.
const MOST_ENTRIES: usize = 1 << 13;

/// The longest rest, in trials. A trial has as many looks as there is room for entries.
const LONGEST_REST: usize = 32;

#[derive(Default)]
pub(in crate::engine) struct Memo {
    /// The hash of the last block that was seen at each place, and if it is kept, where and for what stride.
    slots: Vec<(u32, Option<(u16, Stride)>)>,
    entries: Vec<Entry>,
    /// The looks and the hits of this trial, the visits that it has yet to rest, and the trials' worth of the next rest.
    looks: usize,
    hits: usize,
    resting: usize,
    next_rest: usize,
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

    /// Makes room for about so many entries. It then forgets all.
    pub(in crate::engine) fn reserve(&mut self, entries: usize) {
        let log = entries.min(MOST_ENTRIES).checked_ilog2();
        let slots = log.map_or(0, |log| SLOTS_PER_ENTRY << log);
        if slots > self.slots.len() {
            self.slots = vec![(0, None); slots];
            self.entries.clear();
        }
    }

    /// Call this once for each visit. It says whether to [`recall`](Self::recall) that one.
    #[inline(always)]
    pub(super) fn is_awake(&mut self) -> bool {
        if self.looks * SLOTS_PER_ENTRY > self.slots.len() {
            // The first trial is for learning, and so costs no rest.
            (self.resting, self.next_rest) = match 2 * self.hits < self.looks {
                true => (
                    self.next_rest * self.looks,
                    (2 * self.next_rest).clamp(1, LONGEST_REST),
                ),
                false => (0, 0),
            };
            (self.looks, self.hits) = (0, 0);
        }
        self.resting = self.resting.saturating_sub(1);
        self.resting == 0 && !self.slots.is_empty()
    }

    #[inline(always)]
    pub(super) fn recall(&mut self, block: &Words, stride: Stride) -> Recall<'_> {
        self.looks += 1;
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
                if own == stride && are_same(&self.entries[usize::from(index)][0], block) =>
            {
                self.hits += 1;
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

/// Without a branch or a call, so that it stays in the caller's vectors.
#[inline(always)]
fn are_same(ours: &Words, theirs: &Words) -> bool {
    let pairs = ours.0.as_flattened().iter().zip(theirs.0.as_flattened());
    pairs.fold(0, |differing, (a, b)| differing | a ^ b) == 0
}
