//! Allocations whose size depends on the input. If the system has no memory for one, that is an error
//! and not an abort.

use bytemuck::Zeroable;

use crate::error::{Error, ErrorKind, Result};

/// An allocation of at least this many bytes must leave `SPARE` bytes free.
const LARGE: usize = 1 << 18;

/// Room for the small allocations that follow a large one, since those abort if they fail.
const SPARE: usize = 1 << 21;

/// `count` zeros. Large runs of them take no memory until they are written to.
pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    let zeros = bytemuck::try_zeroed_vec(count).ok();
    (zeros.filter(|_| leaves_room::<T>(count))).ok_or_else(|| refused::<T>(count))
}

/// Makes room for `more` values.
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    let count = values.len().saturating_add(more);
    if count <= values.capacity() || values.try_reserve(more).is_ok() && leaves_room::<T>(count) {
        return Ok(());
    }
    // The message needs memory too.
    values.shrink_to_fit();
    Err(refused::<T>(count))
}

/// Fails unless `count` values could be allocated now. This is for work that cannot fail halfway.
pub(crate) fn check_room<T>(count: usize) -> Result<()> {
    match has_room(count.saturating_mul(size_of::<T>()).saturating_add(SPARE)) {
        true => Ok(()),
        false => Err(refused::<T>(count)),
    }
}

fn leaves_room<T>(allocated: usize) -> bool {
    allocated * size_of::<T>() < LARGE || has_room(SPARE)
}

/// Tries an allocation, which is never written to.
fn has_room(bytes: usize) -> bool {
    let mut trial: Vec<u8> = Vec::new();
    std::hint::black_box(&mut trial).try_reserve(bytes).is_ok()
}

fn refused<T>(count: usize) -> Error {
    let mebibytes = count.saturating_mul(size_of::<T>()).div_ceil(1 << 20);
    let message = format!("the system has no room for {mebibytes} MiB more");
    Error::new(ErrorKind::OutOfMemory, message)
}
