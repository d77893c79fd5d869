//! `lifeplane._native`: the library's calls, with Python's types and without the GIL.
//!
//! The package in `../lifeplane` gives them their defaults and their documentation, and its
//! `_native.pyi` has their signatures.

mod boards;
mod call;
mod haul;
mod pattern;
mod universe;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::boards::{explain, step};
    #[pymodule_export]
    use crate::haul::{Haul, Search};
    #[pymodule_export]
    use crate::pattern::{Pattern, names, write_file};
    #[pymodule_export]
    use crate::universe::{Film, Universe};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
