//! The hash tables: `hashbrown` with `rustc-hash`, in one place.

pub(crate) use rustc_hash::FxBuildHasher;

pub(crate) type HashMap<K, V> = hashbrown::HashMap<K, V, FxBuildHasher>;
pub(crate) type HashSet<T> = hashbrown::HashSet<T, FxBuildHasher>;
