//! The slab of targets that cannot map memory, such as WebAssembly: a `Vec`.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

pub(super) struct Slab<T>(Vec<UnsafeCell<T>>);

// SAFETY: `&Slab` gives only `&T`, but to one who answers for writing to `cells`.
unsafe impl<T: Sync> Sync for Slab<T> {}

impl<T: Pod> Slab<T> {
    pub(super) fn zeroed(len: usize) -> Self {
        Self((0..len).map(|_| T::zeroed().into()).collect())
    }

    pub(super) fn push(&mut self, value: T) {
        self.0.push(value.into());
    }

    pub(super) fn resize(&mut self, len: usize) {
        self.0.resize_with(len, || T::zeroed().into());
        self.0.shrink_to_fit();
    }

    pub(super) fn cells(&self) -> &[UnsafeCell<T>] {
        &self.0
    }

    pub(super) fn bytes_of(&self, len: usize) -> usize {
        len * size_of::<T>()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes_of(self.len())
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: a cell has its value's layout, and one who writes to `cells` keeps readers away.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len()) }
    }
}

impl<T> DerefMut for Slab<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the borrow unique.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len()) }
    }
}

impl<T: Pod> Clone for Slab<T> {
    fn clone(&self) -> Self {
        Self(self.iter().map(|&value| value.into()).collect())
    }
}
