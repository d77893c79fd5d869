//! How much is allocated. The allocator is global, so these tests have their own binary.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static MOST_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        MOST_BYTES.set(MOST_BYTES.get().max(BYTES.get()));
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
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

#[test]
fn an_analysis_of_as_many_cells_as_it_accepts_keeps_within_its_memory() {
    for name in ["block", "glider", "pulsar"] {
        let object = lifeplane::Pattern::named(name).unwrap();
        let places = (0..60 * 60).map(|index| (index % 60 * 20, index / 60 * 20));
        let cells =
            places.flat_map(|(x, y)| object.cells().map(move |at| (at.x() + x, at.y() + y)));
        let field = lifeplane::Pattern::from_cells(cells).unwrap();
        let limit = (256 * field.population() as u64).max(4 << 20);
        let mut analyzer = lifeplane::Analyzer::new();
        analyzer.set_memory_limit(limit);

        let before = BYTES.get();
        MOST_BYTES.set(before);
        let analysis = analyzer.analyze(&field).unwrap();
        assert_eq!(analysis.census()[0].1, 60 * 60, "{name}");
        let used = (MOST_BYTES.get() - before) as u64;
        assert!(used <= limit, "{name}: {used} bytes of {limit}");
    }
}
