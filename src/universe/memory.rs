//! How much memory a run may take.

use crate::limits::DEFAULT_MEMORY;
use crate::support::engine_name::Engine;
use crate::support::lazy::Lazy;
use crate::support::{address_space, system_memory};

/// The part of `limit` that `engine` may hold. The rest is for the quadtree that is made when the
/// cells move to another engine or into a file.
pub(super) fn budget(engine: Engine, limit: usize) -> usize {
    limit / 8 * if engine == Engine::HashLife { 6 } else { 5 }
}

/// The bytes that a run may use at present. `chosen` is the caller's limit, if the caller has set one.
pub(crate) fn limit(chosen: Option<u64>) -> u64 {
    let chosen = chosen.unwrap_or_else(default_limit);
    // Take at most half of the free address space. The rest is kept for the tables to double, or for the cells to be
    // saved.
    address_space::free().map_or(chosen, |free| chosen.min(free / 2))
}

/// Whether `ulimit` allows a run less memory than the `chosen` limit, or than the default if none was chosen.
pub(super) fn is_limited_by_ulimit(chosen: Option<u64>) -> bool {
    limit(chosen) < chosen.unwrap_or_else(default_limit)
}

/// 4 GiB, or half of the memory of the machine or the container if that is less.
fn default_limit() -> u64 {
    static LIMIT: Lazy<u64> = Lazy::new(|| {
        // With 32-bit addresses, use at most a quarter of them, so that a growing table has room for a copy twice its
        // size.
        let most = DEFAULT_MEMORY.min(usize::MAX as u64 / 4 + 1);
        system_memory::total().map_or(most, |bytes| most.min(bytes / 2))
    });
    *LIMIT
}
