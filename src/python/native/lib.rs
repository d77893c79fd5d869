//! `lifeplane._native`: the library's calls, with Python's types and without the GIL.
//!
//! The package in `../lifeplane` gives them their defaults and their documentation, and its
//! `_native.pyi` has their signatures.

mod boards;
mod call;
mod haul;
mod judge;
mod pattern;
mod starts;
mod universe;

#[pyo3::pymodule]
mod _native {
    use numpy::{PyArray1, PyArrayMethods};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::boards::{
        draw, explain, fates, frames, populations, rule_counts, rule_from_counts, step,
    };
    #[pymodule_export]
    use crate::haul::{Haul, Saver, Search};
    #[pymodule_export]
    use crate::judge::judge;
    #[pymodule_export]
    use crate::pattern::{Pattern, names, turns, write_file};
    #[pymodule_export]
    use crate::starts::{predecessor, reverse};
    #[pymodule_export]
    use crate::universe::{Film, Universe};

    /// Makes the `numpy` crate load its tables on import. It would otherwise load them at first use, and panic if a
    /// Ctrl-C were pending then.
    #[pymodule_init]
    fn load_numpy(module: &Bound<PyModule>) -> PyResult<()> {
        module.py().import("numpy")?;
        PyArray1::<u8>::from_vec(module.py(), Vec::new()).try_readonly()?;
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
