//! The distinct nodes of one level, and the index that finds one by its contents.
//!
//! All threads search and add at once, without locks. A thread writes a new entry under one of its
//! own [`ReservedIds`], and then publishes the id in the index. From then on the entry's key never
//! changes while the table is shared, and its future only as an atomic. Growing and garbage
//! collection take `&mut`, and only `&mut` reaches the entries as a slice. So the only write that
//! could race is that of a new entry, and the functions that add one are `unsafe`.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use bytemuck::{Pod, Zeroable};

use crate::engine::kernel::Leaf;
use crate::engine::slab::SharedSlab;
use crate::quadtree::{EMPTY, Id, Quarters};
use crate::support::hash::mix;
use crate::support::simd::prefetch;

/// Garbage must be collected soon after a table has this many entries, or the ids outgrow the slots.
pub(super) const CAPACITY: usize = 1 << 28;

/// Placeholders for a future that is not known. `CLAIMED`: one thread is working it out. `JOINED`: several threads are.
/// `UNKNOWN`: no thread is.
pub(super) const CLAIMED: Id = 1 << 30;
pub(super) const JOINED: Id = CLAIMED + 1;
pub(super) const UNKNOWN: Id = CLAIMED + 2;

/// The bit of a future which says that it was asked for while memory was short.
pub(super) const WANTED: Id = 1 << 31;

pub(super) fn is_known(future: Id) -> bool {
    future & CLAIMED == 0
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub(super) quarters: Quarters,
    /// The middle half of the node, a quarter of its side in generations later.
    pub(super) future: Id,
}

/// # Safety
/// An entry starts with its key.
pub(super) unsafe trait Entry: Pod {
    type Key: Pod;

    fn new(key: &Self::Key) -> Self;

    fn hash(key: &Self::Key) -> u64;

    fn same(ours: &Self::Key, theirs: &Self::Key) -> bool;

    /// A copy of an entry, which other threads may be using.
    fn read(table: SharedTable<Self>, id: Id) -> Self;
}

/// Distinct odd multiples of 2^64 over the golden ratio.
const fn salt(n: usize) -> u64 {
    (2 * n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

// SAFETY: `quarters` is the first field of a `repr(C)` struct.
unsafe impl Entry for Node {
    type Key = Quarters;

    #[inline(always)]
    fn new(&quarters: &Quarters) -> Self {
        Self {
            quarters,
            future: UNKNOWN,
        }
    }

    #[inline(always)]
    fn hash(&quarters: &Quarters) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(quarters);
        mix(north ^ salt(1), south ^ salt(2)).wrapping_mul(salt(0))
    }

    #[inline(always)]
    fn same(ours: &Quarters, theirs: &Quarters) -> bool {
        ours == theirs
    }

    fn read(table: SharedTable<Self>, id: Id) -> Self {
        Self {
            quarters: *table.key(id),
            future: table.future(id).load(Relaxed),
        }
    }
}

// SAFETY: a leaf is its own key.
unsafe impl Entry for Leaf {
    type Key = Self;

    #[inline(always)]
    fn new(&leaf: &Self) -> Self {
        leaf
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let words: &[u64; 16] = bytemuck::cast_ref(leaf);
        let pair = |i: usize| mix(words[i] ^ salt(i + 1), words[i + 8] ^ salt(i + 9));
        mix((0..8).map(pair).fold(0, u64::wrapping_add), salt(0))
    }

    #[inline(always)]
    fn same(ours: &Self, theirs: &Self) -> bool {
        let [ours, theirs]: [&[u64; 16]; 2] = [ours, theirs].map(bytemuck::cast_ref);
        std::iter::zip(ours, theirs).fold(0, |differing, (a, b)| differing | a ^ b) == 0
    }

    fn read(table: SharedTable<Self>, id: Id) -> Self {
        *table.key(id)
    }
}

/// The bit that marks a slot as taken.
const TAKEN: u32 = 1 << 31;

/// The slots in a bucket. A search starts at the front of a bucket, and 98% find their entry within that bucket.
const BUCKET: usize = 4;

const FEWEST_SLOTS: usize = 128;

/// How many searches have their cache misses in flight together.
pub(super) const IN_FLIGHT: usize = 128;

/// Ids of one table that only one thread may give to new entries. Truncating the table invalidates them.
#[derive(Default)]
pub(super) struct ReservedIds(Range<Id>);

/// The table must grow before it takes another entry.
pub(super) struct NoRoom;

/// A counter on its own cache line, so that writing it does not slow the threads that read the fields beside it.
#[repr(align(64))]
struct Counter(AtomicUsize);

/// Entries lie in the order of their making, which keeps related ones close. The index is open
/// addressed and at most half full. A slot holds an id in its low bits and part of the hash in the
/// rest, so a search hardly ever reads an entry that it does not want.
pub(super) struct IdTable<T: Entry> {
    /// The entries by id, half as many as there are slots. Entry 0 is the empty square, and unused entries are zero.
    entries: SharedSlab<T>,
    /// The index. Its length is a power of two, and 0 marks a free slot.
    slots: SharedSlab<u32>,
    /// The ids below this are in use or reserved.
    issued: Counter,
    own_reserved: ReservedIds,
}

impl<T: Entry> IdTable<T> {
    pub(super) fn new() -> Self {
        Self::of(SharedSlab::zeroed(1))
    }

    fn of(entries: SharedSlab<T>) -> Self {
        let mut table = Self {
            issued: Counter(entries.len().into()),
            entries,
            slots: SharedSlab::zeroed(0),
            own_reserved: ReservedIds::default(),
        };
        table.reindex();
        table
    }

    pub(super) fn len(&self) -> usize {
        self.issued.0.load(Relaxed)
    }

    /// The memory in use. A nearly full index counts at double its size, since a search may force it to grow.
    pub(super) fn bytes(&self) -> usize {
        let is_nearly_full = self.len() > self.entries.len() / 16 * 15;
        let slots = self.slots.len() << u8::from(is_nearly_full);
        self.entries.bytes_of(self.len()) + slots * size_of::<u32>()
    }

    /// All entries whose ids have been issued, including those that are reserved but unused.
    pub(super) fn entries(&mut self) -> &mut [T] {
        let len = self.len();
        &mut self.entries.get_mut()[..len]
    }

    #[inline(always)]
    pub(super) fn shared(&self) -> SharedTable<'_, T> {
        // SAFETY: the types have one layout, and `&self` reaches the slots in no other way.
        let slots = unsafe { &*(std::ptr::from_ref(self.slots.cells()) as *const [AtomicU32]) };
        SharedTable {
            entries: self.entries.cells(),
            slots,
            table: self,
        }
    }

    /// The id of the entry with this key, which is added if it is new.
    pub(super) fn id(&mut self, key: &T::Key) -> Id {
        loop {
            let mut reserved = std::mem::take(&mut self.own_reserved);
            // SAFETY: `&mut self` leaves no other reader, and truncating drops the table's own reserved ids.
            let found = unsafe { self.shared().find_or_add(key, T::hash(key), &mut reserved) };
            self.own_reserved = reserved;
            match found {
                Ok(id) => return id,
                Err(NoRoom) => self.grow(),
            }
        }
    }

    /// Grows the table if it is full.
    pub(super) fn grow(&mut self) {
        if self.len() == self.entries.len() {
            self.reindex();
        }
    }

    /// Drops all but the first `len` entries, which may have changed. Reserved ids are then invalid.
    pub(super) fn truncate(&mut self, len: usize) {
        self.entries.get_mut().resize(len);
        (self.issued, self.own_reserved) = (Counter(len.into()), ReservedIds::default());
        self.reindex();
    }

    /// Builds the index anew, at a size that suits the entries.
    #[cold]
    fn reindex(&mut self) {
        let (len, old) = (self.len(), self.slots.len());
        let count = (2 * len + 1).next_power_of_two().max(FEWEST_SLOTS);
        self.entries.get_mut().resize(count / 2);
        self.slots.get_mut().resize(count);
        self.slots.get_mut()[..old.min(count)].fill(0);

        let (table, nothing) = (self.shared(), T::Key::zeroed());
        let mut places = [(0, 0); IN_FLIGHT];
        for first in (0..len as Id).step_by(IN_FLIGHT) {
            let mut used: usize = 0;
            for id in (first..len as Id).take(IN_FLIGHT) {
                let (at, tag) = table.place(T::hash(table.key(id)));
                prefetch(&table.slots[at]);
                places[used] = (at, tag | id);
                used += usize::from(id == EMPTY || !T::same(table.key(id), &nothing));
            }
            for &(mut at, slot) in &places[..used] {
                // Slots fill from the front of a bucket, so counting skips them without a branch.
                let bucket = table.bucket(at).iter();
                at += bucket.filter(|slot| slot.load(Relaxed) != 0).count();
                while table.slots[at & (count - 1)].load(Relaxed) != 0 {
                    at += 1;
                }
                table.slots[at & (count - 1)].store(slot, Relaxed);
            }
        }
    }
}

impl<T: Entry> Clone for IdTable<T> {
    fn clone(&self) -> Self {
        let mut entries = SharedSlab::zeroed(self.len());
        for (copy, id) in entries.get_mut().iter_mut().zip(0..) {
            *copy = T::read(self.shared(), id);
        }
        Self::of(entries)
    }
}

/// A table as many threads may use it at once.
#[derive(Clone, Copy)]
pub(super) struct SharedTable<'a, T: Entry> {
    entries: &'a [UnsafeCell<T>],
    slots: &'a [AtomicU32],
    table: &'a IdTable<T>,
}

impl<'a, T: Entry> SharedTable<'a, T> {
    #[inline(always)]
    pub(super) fn key(self, id: Id) -> &'a T::Key {
        // SAFETY: an entry starts with its key, and whoever adds an entry vouches that nobody reads it meanwhile.
        unsafe { &*self.entries[id as usize].get().cast() }
    }

    /// Starts loading an entry, which may lie across two cache lines.
    #[inline(always)]
    pub(super) fn prefetch(self, id: Id) {
        let entry = self.entries[id as usize].get().cast::<UnsafeCell<u8>>();
        // SAFETY: these are the entry's first and last bytes, and a cell may change at any time.
        let ends = unsafe { [&*entry, &*entry.add(size_of::<T>() - 1)] };
        ends.into_iter().for_each(prefetch);
    }

    /// The ids of the entries with these keys, of which the new ones are added. It takes three
    /// passes: start loading the slots, then the entries that they name, and only then compare.
    ///
    /// # Safety
    /// While this runs, other threads may read only entries whose ids the table has given out. `reserved` is empty,
    /// or has been used only with this table and since it was last truncated.
    #[inline(always)]
    pub(super) unsafe fn ids(
        self,
        keys: &[T::Key],
        ids: &mut [Id],
        hashes: &mut [u64; IN_FLIGHT],
        reserved: &mut ReservedIds,
    ) -> Result<(), NoRoom> {
        for (keys, ids) in keys.chunks(IN_FLIGHT).zip(ids.chunks_mut(IN_FLIGHT)) {
            for (hash, key) in hashes.iter_mut().zip(keys) {
                *hash = T::hash(key);
                prefetch(self.bucket(self.place(*hash).0));
            }
            for (id, &hash) in ids.iter_mut().zip(&*hashes) {
                *id = self.guess(hash);
                self.prefetch(*id);
            }
            for ((id, key), &hash) in ids.iter_mut().zip(keys).zip(&*hashes) {
                if !T::same(self.key(*id), key) {
                    // SAFETY: the caller vouches for it.
                    *id = unsafe { self.find_or_add(key, hash, reserved) }?;
                }
            }
        }
        Ok(())
    }

    /// The slot where the search for `hash` starts, and the *tag*: the bits that its slot holds besides the id.
    #[inline(always)]
    fn place(self, hash: u64) -> (usize, u32) {
        (
            (hash >> 32) as usize & (self.slots.len() - BUCKET),
            hash as u32 & (self.entries.len() as u32).wrapping_neg() | TAKEN,
        )
    }

    /// The bucket that starts at slot `at`, which comes from `place`.
    #[inline(always)]
    fn bucket(self, at: usize) -> &'a [AtomicU32; BUCKET] {
        let at = at & (self.slots.len() - BUCKET);
        // SAFETY: there are at least `BUCKET` slots, and the mask leaves at least `BUCKET` slots from `at` on.
        unsafe { &*self.slots.as_ptr().add(at).cast() }
    }

    /// The id that a search will most likely end at, found without a branch. XOR with the tag leaves
    /// the id if the slot has that tag, and otherwise a number larger than all ids.
    #[inline(always)]
    fn guess(self, hash: u64) -> Id {
        let (at, tag) = self.place(hash);
        let [a, b, c, d] = self
            .bucket(at)
            .each_ref()
            .map(|slot| slot.load(Acquire) ^ tag);
        let id = a.min(b).min(c.min(d));
        select_unpredictable((id as usize) < self.entries.len(), id, EMPTY)
    }

    /// # Safety
    /// As for [`ids`](Self::ids).
    #[inline(always)]
    unsafe fn find_or_add(
        self,
        key: &T::Key,
        hash: u64,
        reserved: &mut ReservedIds,
    ) -> Result<Id, NoRoom> {
        let (mut at, tag) = self.place(hash);
        // If no slot in the bucket has this tag, skip straight to the first free slot.
        let slots = self.bucket(at).each_ref().map(|slot| slot.load(Relaxed));
        if slots.iter().fold(true, |none, slot| {
            none & ((slot ^ tag) as usize >= self.entries.len())
        }) {
            at += slots.iter().rev().fold(0, |taken, &slot| {
                select_unpredictable(slot == 0, 0, taken + 1)
            });
        }
        loop {
            let slot = &self.slots[at & (self.slots.len() - 1)];
            let id = slot.load(Acquire) ^ tag;
            if id == tag {
                // SAFETY: the caller vouches for it.
                if let Some(id) = unsafe { self.add(key, slot, tag, reserved) }? {
                    return Ok(id);
                }
            } else if (id as usize) < self.entries.len() && T::same(self.key(id), key) {
                return Ok(id);
            } else {
                at += 1;
            }
        }
    }

    /// Adds an entry for `key` in the free `slot`. Returns `None` if another thread took the slot first.
    ///
    /// # Safety
    /// As for [`ids`](Self::ids).
    #[inline(always)]
    unsafe fn add(
        self,
        key: &T::Key,
        slot: &AtomicU32,
        tag: u32,
        reserved: &mut ReservedIds,
    ) -> Result<Option<Id>, NoRoom> {
        if reserved.0.is_empty() {
            *reserved = self.reserve_ids()?;
        }
        let id = reserved.0.start;
        let entry = self.entries[id as usize].get();
        // SAFETY: the id is reserved for this thread, so no other thread knows of it.
        unsafe { entry.write(T::new(key)) };
        if slot
            .compare_exchange(0, tag | id, Release, Relaxed)
            .is_err()
        {
            // SAFETY: as above, for the id was not published.
            unsafe { entry.write(T::zeroed()) };
            return Ok(None);
        }
        reserved.0.start += 1;
        // The compare-exchange above waits for the new entry's cache line, so prefetch the line of a later entry.
        self.entries
            .get(id as usize + 8)
            .inspect(|&entry| prefetch(entry));
        Ok(Some(id))
    }

    #[cold]
    fn reserve_ids(self) -> Result<ReservedIds, NoRoom> {
        let room = self.entries.len();
        let end = |start: usize| room.min(start + (room / 16).min(256));
        let take = |start: usize| (start < room).then(|| end(start));
        let start = self.table.issued.0.fetch_update(Relaxed, Relaxed, take);
        start.map_or(Err(NoRoom), |start| {
            self.table.entries.prepare_beyond(start..end(start));
            Ok(ReservedIds(start as Id..end(start) as Id))
        })
    }
}

impl<'a> SharedTable<'a, Node> {
    #[inline(always)]
    pub(super) fn future(self, id: Id) -> &'a AtomicU32 {
        // SAFETY: while the table is shared, a future is accessed only through this atomic, except when its node is
        // added.
        unsafe { AtomicU32::from_ptr(&raw mut (*self.entries[id as usize].get()).future) }
    }
}
