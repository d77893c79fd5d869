//! numpy's `.npy`: a Python dictionary that describes the array, then its bytes.

mod read;
mod write;

pub(super) use read::*;
pub(super) use write::*;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
