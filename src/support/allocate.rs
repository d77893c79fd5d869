//! Allocations whose size depends on the input. If the system has no memory for one, that is an error
//! and not an abort.

use bytemuck::Zeroable;

use crate::error::{Error, ErrorKind, Result};

/// `count` zeros. Large runs of them take no memory until they are written to.
pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| refused::<T>(count))
}

/// Makes room for `more` values.
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    let count = values.len().saturating_add(more);
    values.try_reserve(more).map_err(|_| refused::<T>(count))
}

fn refused<T>(count: usize) -> Error {
    let mebibytes = count.saturating_mul(size_of::<T>()).div_ceil(1 << 20);
    let message = format!("the system has no room for {mebibytes} MiB more");
    Error::new(ErrorKind::OutOfMemory, message)
}
