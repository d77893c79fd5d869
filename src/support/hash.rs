//! The hash tables: `hashbrown` with `rustc-hash`, in one place.

pub(crate) use rustc_hash::FxBuildHasher;

pub(crate) type HashMap<K, V> = hashbrown::HashMap<K, V, FxBuildHasher>;
pub(crate) type HashSet<T> = hashbrown::HashSet<T, FxBuildHasher>;

/// The mixing function of SplitMix64: each bit of the result depends on every bit of `value`. The
/// tables' hash is nearly linear, so sums of it would collide.
pub(crate) fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN_RATIO);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// The numbers of the generator SplitMix64.
pub(crate) fn split_mix(seed: u64) -> impl Iterator<Item = u64> {
    (0u64..).map(move |count| scramble(seed.wrapping_add(count.wrapping_mul(GOLDEN_RATIO))))
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Multiplies, and XORs the two halves of the product, so that every bit of the result depends on every input bit.
#[inline(always)]
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
