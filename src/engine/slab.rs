//! A growable array for the engines' tables, straight from the operating system once it is large.
//!
//! Unlike a `Vec` of aligned values it then grows without copying, so growth never doubles the peak
//! memory, and a very large one asks for huge pages, which spare most page faults and TLB misses. A
//! small one lies on the heap, because a system call takes longer than a small job.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapRaw};

/// Memory is allocated in multiples of this many bytes. The system's pages may be of any size.
const ROOM_UNIT: usize = 1 << 12;
const HUGE_PAGE: usize = 1 << 21;

/// A slab of at least this many bytes uses huge pages. In a smaller one they save no time, and in a
/// virtual machine their first touch can take longer than that of small pages.
const VERY_LARGE: usize = 16 * HUGE_PAGE;

/// The most bytes that lie on the heap.
const SMALL: usize = 1 << 16;

/// Without memory maps, as in WebAssembly, every slab lies on the heap.
const CAN_MAP: bool = cfg!(any(unix, windows));

pub(super) struct Slab<T> {
    room: Room<T>,
    /// The start of `room` and how many values fit, cached so that an access need not check the kind of room.
    start: *mut T,
    capacity: usize,
    /// The number of initialised values at `start`. It is at most `capacity`.
    len: usize,
}

enum Room<T> {
    /// Used for its capacity only.
    Heap(Vec<T>),
    /// Every byte after the values is zero, including the rest of any page that extends beyond the room's end.
    Mapped(MmapRaw),
}

// SAFETY: `start` points into `room`, which the slab owns as a `Vec` owns its buffer.
unsafe impl<T: Send> Send for Slab<T> {}
// SAFETY: as above, and `&Slab` gives only `&T`. A `SharedSlab` gives cells, which are not `Sync`.
unsafe impl<T: Sync> Sync for Slab<T> {}

impl<T: Pod> Slab<T> {
    pub(super) fn zeroed(len: usize) -> Self {
        let mut slab = Self::with_room(Self::room_for(len));
        match slab.room {
            Room::Heap(_) => (0..len).for_each(|_| slab.push(T::zeroed())),
            // The system hands out zeroed pages.
            Room::Mapped(_) => slab.len = len,
        }
        slab
    }

    fn with_room(bytes: usize) -> Self {
        const { assert!(align_of::<T>() <= ROOM_UNIT) };
        let capacity = bytes / size_of::<T>();
        let mut room = if bytes <= SMALL || !CAN_MAP {
            Room::Heap(Vec::with_capacity(capacity))
        } else {
            let map = MmapMut::map_anon(bytes).map_or_else(|_| out_of_memory(), MmapRaw::from);
            choose_page_size(&map);
            Room::Mapped(map)
        };
        let start = match &mut room {
            Room::Heap(values) => values.as_mut_ptr(),
            Room::Mapped(map) => map.as_mut_ptr().cast(),
        };
        Self {
            room,
            start,
            capacity,
            len: 0,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, value: T) {
        if self.len == self.capacity {
            self.resize_room(Self::room_for(self.len + 1));
        }
        // SAFETY: `len` is now below `capacity`.
        unsafe { self.start.add(self.len).write(value) };
        self.len += 1;
    }

    /// Shortens the slab, or lengthens it with zeros, which take memory only once they are used.
    pub(super) fn resize(&mut self, len: usize) {
        let bytes = (len * size_of::<T>()).max(1);
        let bytes = bytes.next_multiple_of(if bytes < HUGE_PAGE {
            ROOM_UNIT
        } else {
            HUGE_PAGE
        });
        if len < self.len {
            clear(bytemuck::cast_slice_mut(&mut self[len..]));
            self.len = len;
        }
        self.resize_room(bytes);
        if let Room::Heap(_) = self.room {
            (self.len..len).for_each(|_| self.push(T::zeroed()));
        }
        self.len = len;
    }

    pub(super) fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    fn room_for(len: usize) -> usize {
        let bytes = len
            .checked_mul(size_of::<T>())
            .and_then(usize::checked_next_power_of_two);
        bytes.unwrap_or_else(|| out_of_memory()).max(ROOM_UNIT)
    }

    /// Moves the values to a room of `bytes`, which must be enough to hold them.
    #[cold]
    fn resize_room(&mut self, bytes: usize) {
        #[cfg(target_os = "linux")]
        if let Room::Mapped(map) = &mut self.room {
            // SAFETY: the map is anonymous, so all of the new length is valid memory, and
            // `&mut self` shows that nothing borrows the old address.
            let moved = unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) };
            moved.unwrap_or_else(|_| out_of_memory());
            choose_page_size(map);
            (self.start, self.capacity) = (map.as_mut_ptr().cast(), bytes / size_of::<T>());
            return;
        }
        *self = self.copied_into(bytes);
    }

    fn copied_into(&self, bytes: usize) -> Self {
        let mut copy = Self::with_room(bytes);
        assert!(self.len <= copy.capacity);
        // SAFETY: the new room is apart from the old one, and has space for the values.
        unsafe { copy.start.copy_from_nonoverlapping(self.start, self.len) };
        copy.len = self.len;
        copy
    }
}

/// A slab whose values may change while it is shared. A `&[T]` would promise that they do not, so
/// `&self` gives only `UnsafeCell`s.
pub(super) struct SharedSlab<T>(Slab<T>);

impl<T: Pod> SharedSlab<T> {
    pub(super) fn zeroed(len: usize) -> Self {
        Self(Slab::zeroed(len))
    }

    pub(super) fn get_mut(&mut self) -> &mut Slab<T> {
        &mut self.0
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[UnsafeCell<T>] {
        // SAFETY: as in `deref`. A cell has its value's layout, and `start` may be written through.
        unsafe { std::slice::from_raw_parts(self.0.start.cast(), self.0.len) }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len
    }

    /// Call this before using the values in `range`. If a huge page starts a little further on, this
    /// thread has the system zero it now, so that the other threads need not all wait for it later.
    pub(super) fn prepare_beyond(&self, range: Range<usize>) {
        let address = |at: usize| self.0.start.addr() + at * size_of::<T>() + HUGE_PAGE / 4;
        let page = address(range.start).next_multiple_of(HUGE_PAGE);
        if let Room::Mapped(map) = &self.0.room
            && page < address(range.end)
        {
            ask_for_page_at(map, page - self.0.start.addr());
        }
    }

    /// The memory that the first `len` values take, with the rest of their last huge page.
    pub(super) fn bytes_of(&self, len: usize) -> usize {
        let bytes = len * size_of::<T>();
        match self.0.bytes() >= VERY_LARGE {
            true => bytes.next_multiple_of(HUGE_PAGE),
            false => bytes,
        }
    }
}

/// Zeroes `bytes`, but skips what is zero already: a page that was never written takes no memory.
fn clear(bytes: &mut [u8]) {
    for unit in bytes.chunks_mut(ROOM_UNIT) {
        if *unit != [0; ROOM_UNIT][..unit.len()] {
            unit.fill(0);
        }
    }
}

/// Advises the system whether to use huge pages. The slab works the same if the advice is ignored.
fn choose_page_size(map: &MmapRaw) {
    if map.len() >= HUGE_PAGE {
        #[cfg(target_os = "linux")]
        let _ = map.advise(match map.len() >= VERY_LARGE {
            true => memmap2::Advice::HugePage,
            false => memmap2::Advice::NoHugePage,
        });
    }
}

fn ask_for_page_at(map: &MmapRaw, offset: usize) {
    if map.len() >= VERY_LARGE && offset < map.len() {
        // This is only advice, and changes no byte, so a failure does not matter.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::PopulateWrite, offset, 1);
    }
}

/// Ends the process, as a `Vec` does when the system has no memory for it.
fn out_of_memory() -> ! {
    handle_alloc_error(Layout::new::<[u8; ROOM_UNIT]>())
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: a `Vec<T>` and a page are both aligned for `T`, and `len` values are initialised.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the borrow unique.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

impl<T: Pod> Clone for Slab<T> {
    fn clone(&self) -> Self {
        self.copied_into(Self::room_for(self.len))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slab_is_charged_little_more_than_it_uses() {
        for room in (10..26).map(|power| 1 << power) {
            let used = room / 2 + 1;
            let charged = SharedSlab::<u8>::zeroed(room).bytes_of(used);
            assert!((used..=used * 3 / 2).contains(&charged), "{room}");
        }
    }

    /// This can fail only with pages larger than `ROOM_UNIT`, which `.ci/large-pages` provides.
    #[test]
    fn what_was_cut_off_comes_back_as_zeros() {
        for kept in (1..40).map(|units| SMALL + units * ROOM_UNIT) {
            let mut slab = Slab::<u8>::zeroed(8 * SMALL);
            slab.fill(7);
            slab.resize(kept);
            slab.resize(8 * SMALL);
            assert!(slab[kept..].iter().all(|&value| value == 0), "{kept}");
        }
    }

    #[test]
    fn preparing_pages_changes_no_value() {
        let mut slab = SharedSlab::<[u32; 5]>::zeroed(VERY_LARGE / 20 + 1);
        slab.get_mut().fill([7; 5]);
        for start in (0..slab.0.capacity).step_by(256) {
            slab.prepare_beyond(start..start + 256);
        }
        assert!(slab.get_mut().iter().all(|&value| value == [7; 5]));
    }

    #[test]
    fn a_slab_holds_what_a_vec_does_on_the_heap_and_off_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in [0, 1, SMALL / 12, SMALL / 12 + 1, SMALL] {
            let (mut slab, mut vec) = (Slab::zeroed(len), vec![[0u32; 3]; len]);
            for _ in 0..12 {
                for value in 0..rng.u32(..4000) {
                    slab.push([value; 3]);
                    vec.push([value; 3]);
                }
                let kept = rng.usize(..=2 * vec.len());
                slab.resize(kept);
                vec.resize(kept, [0; 3]);
                assert!(*slab == *vec && *slab.clone() == *vec);
            }
        }
    }
}
