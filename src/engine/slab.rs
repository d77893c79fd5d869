//! A growable array for the engines' large tables, straight from the operating system.
//!
//! Unlike a `Vec` of aligned values it grows without copying, so growth never doubles the peak
//! memory, and it asks for huge pages, which spare most page faults and TLB misses.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const PAGE: usize = 1 << 12;
const HUGE_PAGE: usize = 1 << 21;

pub(super) struct Slab<T> {
    /// At least `len` values long.
    map: MmapMut,
    len: usize,
    values: PhantomData<T>,
}

impl<T: Pod> Slab<T> {
    pub(super) fn zeroed(len: usize) -> Self {
        const { assert!(align_of::<T>() <= PAGE) };
        let bytes = Self::room_for(len);
        let map = MmapMut::map_anon(bytes).unwrap_or_else(|_| out_of_memory());
        ask_for_huge_pages(&map);
        Self {
            map,
            len,
            values: PhantomData,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, value: T) {
        let len = self.len;
        if (len + 1) * size_of::<T>() > self.map.len() {
            self.fit(len + 1);
        }
        self.len += 1;
        self[len] = value;
    }

    /// Shortens the slab, and gives the spare memory back.
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.resize_map(self.bytes().next_multiple_of(PAGE).max(PAGE));
    }

    pub(super) fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    fn room_for(len: usize) -> usize {
        let bytes = len
            .checked_mul(size_of::<T>())
            .and_then(usize::checked_next_power_of_two);
        bytes.unwrap_or_else(|| out_of_memory()).max(PAGE)
    }

    #[cold]
    fn fit(&mut self, len: usize) {
        self.resize_map(Self::room_for(len));
    }

    #[cfg(target_os = "linux")]
    fn resize_map(&mut self, bytes: usize) {
        // SAFETY: the map is anonymous, so all of the new length is valid memory, and `&mut self`
        // shows that nothing borrows the old address.
        let moved = unsafe {
            self.map
                .remap(bytes, memmap2::RemapOptions::new().may_move(true))
        };
        moved.unwrap_or_else(|_| out_of_memory());
        ask_for_huge_pages(&self.map);
    }

    #[cfg(not(target_os = "linux"))]
    fn resize_map(&mut self, bytes: usize) {
        let mut map = MmapMut::map_anon(bytes).unwrap_or_else(|_| out_of_memory());
        map[..self.bytes()].copy_from_slice(&self.map[..self.bytes()]);
        self.map = map;
    }
}

fn ask_for_huge_pages(map: &MmapMut) {
    if map.len() >= HUGE_PAGE {
        // Only advice: without huge pages the slab works the same.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
    }
}

/// Ends the process, as a `Vec` does when the system has no memory for it.
fn out_of_memory() -> ! {
    handle_alloc_error(Layout::new::<[u8; PAGE]>())
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map starts on a page, so it is aligned for `T`; it holds `len` values, and
        // any bytes are a valid `Pod`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the borrow unique.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}

impl<T: Pod> Clone for Slab<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len);
        copy.copy_from_slice(self);
        copy
    }
}
