//! The distinct nodes of one level, and the index that finds one by its contents.

use bytemuck::{Pod, Zeroable};

use crate::engine::kernel::{Leaf, prefetch};
use crate::engine::slab::Slab;
use crate::quadtree::{Id, Quarters};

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

/// The bit that marks a slot as taken.
const TAKEN: u32 = 1 << 31;

/// How many searches have their cache misses in flight together.
const IN_FLIGHT: usize = 64;

/// Entries lie in the order of their making, which keeps related ones close. The index is open
/// addressed and at most half full. A slot holds an id in its low bits and part of the hash in the
/// rest, so a search hardly ever reads an entry that it does not want.
#[derive(Clone)]
pub(super) struct Table<T: Entry> {
    /// By id. The first is the empty one.
    pub(super) entries: Slab<T>,
    /// A power of two of them; 0 is a free slot.
    slots: Slab<u32>,
}

impl<T: Entry> Table<T> {
    /// A table must be emptied soon after it has this many entries, or the ids outgrow the slots.
    pub(super) const CAPACITY: usize = 1 << 29;

    pub(super) fn new() -> Self {
        let mut table = Self {
            entries: Slab::zeroed(1),
            slots: Slab::zeroed(0),
        };
        table.reindex();
        table
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.bytes() + self.slots.bytes()
    }

    /// The id of `entry`, which is added if it is new.
    pub(super) fn id(&mut self, entry: &T) -> Id {
        self.find_or_add(entry, entry.hash())
    }

    /// The ids of the entries that `make` gives for `keys`, in three passes: start loading the
    /// slots, then the entries that they name, and only then search.
    #[inline(always)]
    pub(super) fn ids<K: Copy>(&mut self, keys: &[K], make: impl Fn(K) -> T) -> Vec<Id> {
        let mut ids: Vec<Id> = Vec::with_capacity(keys.len());
        let mut hashes = [0; IN_FLIGHT];
        for keys in keys.chunks(IN_FLIGHT) {
            for (hash, &key) in hashes.iter_mut().zip(keys) {
                *hash = make(key).hash();
                prefetch(&self.slots[self.place(*hash).0]);
            }
            for &hash in &hashes[..keys.len()] {
                let (at, tag) = self.place(hash);
                let id = (self.slots[at] ^ tag) as usize;
                prefetch(
                    &self.entries[std::hint::select_unpredictable(id < self.entries.len(), id, 0)],
                );
            }
            ids.extend(
                keys.iter()
                    .zip(&hashes)
                    .map(|(&key, &hash)| self.find_or_add(&make(key), hash)),
            );
        }
        ids
    }

    /// The slot where the search for `hash` starts, and what a slot holds besides the id.
    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u32) {
        let last = self.slots.len() - 1;
        (
            (hash >> 32) as usize & last,
            hash as u32 & !(last as u32) | TAKEN,
        )
    }

    #[inline(always)]
    fn find_or_add(&mut self, entry: &T, hash: u64) -> Id {
        let (mut at, tag) = self.place(hash);
        loop {
            let id = self.slots[at] ^ tag;
            if self
                .entries
                .get(id as usize)
                .is_some_and(|found| found.same_cells(entry))
            {
                return id;
            } else if self.slots[at] == 0 {
                break;
            }
            at = (at + 1) & (self.slots.len() - 1);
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
        let mut places = [(0, 0); IN_FLIGHT];
        for (entries, first) in self.entries.chunks(IN_FLIGHT).zip((0..).step_by(IN_FLIGHT)) {
            for (place, entry) in places.iter_mut().zip(entries) {
                *place = self.place(entry.hash());
                prefetch(&self.slots[place.0]);
            }
            for (&(mut at, tag), id) in places[..entries.len()].iter().zip(first..) {
                while self.slots[at] != 0 {
                    at = (at + 1) & (self.slots.len() - 1);
                }
                self.slots[at] = tag | id;
            }
        }
    }
}
