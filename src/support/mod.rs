//! Small tools that the rest of the library shares.

pub(crate) mod address_space;
pub(crate) mod allocate;
pub(crate) mod clock;
pub(crate) mod cycle;
pub(crate) mod engine_name;
pub(crate) mod hash;
pub(crate) mod lazy;
pub(crate) mod number;
pub(crate) mod poll;
pub(crate) mod simd;
pub(crate) mod system_memory;
pub(crate) mod text;
pub(crate) mod threads;
