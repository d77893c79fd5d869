//! A static that is worked out at its first use.

use std::ops::Deref;

use once_cell::race::OnceBox;

/// Like the standard `LazyLock`, but no thread waits for another: each that finds no value makes one.
/// A forked process would otherwise wait for ever for a thread that it does not have.
pub(crate) struct Lazy<T> {
    value: OnceBox<T>,
    make: fn() -> T,
}

impl<T> Lazy<T> {
    pub(crate) const fn new(make: fn() -> T) -> Self {
        Self {
            value: OnceBox::new(),
            make,
        }
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| Box::new((self.make)()))
    }
}
