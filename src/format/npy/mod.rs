//! numpy's `.npy`: a Python dictionary that describes the array, then its bytes.

mod read;
mod write;

pub(crate) use read::*;
pub(crate) use write::*;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
