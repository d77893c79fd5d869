//! Writing pattern files.

pub(super) mod life;
pub(super) mod macrocell;
mod notes;
pub(super) mod plaintext;
pub(super) mod rle;
