//! The distinct nodes of one level, and the index that finds one by its contents.

use bytemuck::{Pod, Zeroable};

use crate::engine::kernel::{Leaf, prefetch};
use crate::engine::slab::Slab;
use crate::quadtree::{EMPTY, Id, Quarters};

/// A future that has not been worked out.
pub(super) const UNKNOWN: Id = Id::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub(super) quarters: Quarters,
    /// The middle half of the node, a quarter of its side in generations later.
    pub(super) future: Id,
}

impl Node {
    pub(super) fn new(quarters: Quarters) -> Self {
        Self {
            quarters,
            future: UNKNOWN,
        }
    }
}

pub(super) trait Entry: Pod {
    fn hash(&self) -> u64;

    fn same_cells(&self, other: &Self) -> bool;
}

/// Both halves of the product, so that every bit of the result depends on every bit of the input.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Distinct odd multiples of 2^64 over the golden ratio.
const fn salt(n: usize) -> u64 {
    (2 * n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Entry for Node {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(self.quarters);
        mix(north ^ salt(1), south ^ salt(2)).wrapping_mul(salt(0))
    }

    #[inline(always)]
    fn same_cells(&self, other: &Self) -> bool {
        self.quarters == other.quarters
    }
}

impl Entry for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let words: &[u64; 16] = bytemuck::cast_ref(self);
        let pair = |i: usize| mix(words[i] ^ salt(i + 1), words[i + 8] ^ salt(i + 9));
        mix((0..8).map(pair).fold(0, u64::wrapping_add), salt(0))
    }

    #[inline(always)]
    fn same_cells(&self, other: &Self) -> bool {
        let [ours, theirs]: [&[u64; 16]; 2] = [self, other].map(bytemuck::cast_ref);
        std::iter::zip(ours, theirs).fold(0, |differing, (a, b)| differing | a ^ b) == 0
    }
}

/// Entries lie in the order of their making, which keeps related ones close. The index is open
/// addressed and at most half full. A slot holds an id in its low bits and part of the hash in the
/// rest, so a search hardly ever reads an entry that it does not want.
#[derive(Clone)]
pub(super) struct Table<T: Entry> {
    /// By id. The first is the empty one, and has no slot.
    pub(super) entries: Slab<T>,
    /// A power of two of them; 0 is a free slot.
    slots: Slab<u32>,
}

impl<T: Entry> Table<T> {
    /// A table takes no more entries than this.
    pub(super) const CAPACITY: usize = 1 << 30;

    pub(super) fn new() -> Self {
        Self {
            entries: Slab::zeroed(1),
            slots: Slab::zeroed(1 << 10),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.bytes() + self.slots.bytes()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    /// The hash of `entry`, with the slot where its search starts on the way into the cache.
    #[inline(always)]
    pub(super) fn announce(&self, entry: &T) -> u64 {
        let hash = entry.hash();
        prefetch(&self.slots[self.home(hash)]);
        hash
    }

    /// Starts loading the entry that a search for `hash` will most likely find.
    #[inline(always)]
    pub(super) fn approach(&self, hash: u64) {
        let (slot, ids) = (self.slots[self.home(hash)], self.slots.len() as u32 - 1);
        let id = if (slot ^ hash as u32) & !ids == 0 {
            slot & ids
        } else {
            EMPTY
        };
        prefetch(&self.entries[id as usize]);
    }

    /// The id of `entry`, which is added if it is new.
    pub(super) fn id(&mut self, entry: &T) -> Id {
        self.id_by_hash(entry, entry.hash())
    }

    #[inline(always)]
    pub(super) fn id_by_hash(&mut self, entry: &T, hash: u64) -> Id {
        if entry.same_cells(&T::zeroed()) {
            return EMPTY;
        }
        let ids = self.slots.len() as u32 - 1;
        let (mut at, tag) = (self.home(hash), hash as u32 & !ids);
        while self.slots[at] != 0 {
            let id = self.slots[at] ^ tag;
            if id <= ids && self.entries[id as usize].same_cells(entry) {
                return id;
            }
            at = (at + 1) & ids as usize;
        }
        let id = self.entries.len() as Id;
        self.slots[at] = tag | id;
        self.entries.push(*entry);
        if 2 * self.entries.len() > self.slots.len() {
            self.reindex();
        }
        id
    }

    /// Builds the index anew, at a size that suits the entries.
    #[cold]
    pub(super) fn reindex(&mut self) {
        self.slots = Slab::zeroed(
            (2 * self.entries.len() + 1)
                .next_power_of_two()
                .max(1 << 10),
        );
        let ids = self.slots.len() as u32 - 1;
        let mut hashes = [0; 32];
        for first in (1..self.entries.len()).step_by(hashes.len()) {
            let batch = first..self.entries.len().min(first + hashes.len());
            for (hash, entry) in hashes.iter_mut().zip(&self.entries[batch.clone()]) {
                *hash = self.announce(entry);
            }
            for (id, hash) in batch.zip(hashes) {
                let mut at = self.home(hash);
                while self.slots[at] != 0 {
                    at = (at + 1) & ids as usize;
                }
                self.slots[at] = hash as u32 & !ids | id as Id;
            }
        }
    }
}
