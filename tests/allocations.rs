//! `game_of_life` needs O(1) extra space. The allocator is global, so this test has its own binary.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of `dealloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn stepping_in_place_allocates_nothing() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut rows: Vec<Vec<i32>> = (0..90)
        .map(|_| (0..70).map(|_| rng.i32(0..2)).collect())
        .collect();
    let expected = lifeplane::Board::from_rows(&rows)
        .unwrap()
        .next_generation()
        .to_rows();

    let before = ALLOCATIONS.get();
    assert!(before > 0, "the allocator counts");
    lifeplane::game_of_life(&mut rows).unwrap();
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(rows, expected);
}
