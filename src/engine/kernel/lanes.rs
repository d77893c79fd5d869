//! Eight 64-bit lanes, and the few operations on them that need more than `&`, `|` and `^`.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

pub(super) type Lanes<S> = u64x8<S>;

/// A 64×64 block in registers. Row `8 * lane + i` is that lane of vector `i`.
pub(super) type Rows<S> = [Lanes<S>; 8];

/// An array built with `$i` from 0 to 7. Unlike `array::from_fn` it makes no closure, which might
/// not be inlined and would then lose the instruction set.
macro_rules! eight {
    ($i:ident => $value:expr) => {
        eight!(@each $i => $value; 0 1 2 3 4 5 6 7)
    };
    (@each $i:ident => $value:expr; $($n:literal)*) => {
        [$({ let $i: usize = $n; $value }),*]
    };
}
pub(super) use eight;

/// Any function of three bits in one instruction, or `None` if the processor has no such thing.
/// Bit `4a + 2b + c` of `TABLE` is the result.
#[inline(always)]
pub(super) fn ternary<const TABLE: i32, S: Simd>(inputs: [Lanes<S>; 3]) -> Option<Lanes<S>> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = inputs[0].simd.level().as_avx512() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn apply<const TABLE: i32>(
                avx512: Avx512,
                a: [u64; 8],
                b: [u64; 8],
                c: [u64; 8],
            ) -> [u64; 8] {
                use bytemuck::cast;
                cast(std::arch::x86_64::_mm512_ternarylogic_epi64::<TABLE>(
                    cast(a),
                    cast(b),
                    cast(c),
                ))
            }
        );
        let [a, b, c] = inputs;
        return Some(apply::<TABLE>(avx512, a.into(), b.into(), c.into()).simd_into(a.simd));
    }
    let _ = inputs;
    None
}

/// Adds three bits in each position: `[ones, twos]`.
#[inline(always)]
pub(super) fn add<S: Simd>(inputs: [Lanes<S>; 3]) -> [Lanes<S>; 2] {
    let [a, b, c] = inputs;
    // The carry is the majority. Taking it from the sum and not from `a` lets each instruction
    // overwrite an input, where otherwise `a` would need a copy.
    if let Some(ones) = ternary::<0x96, S>(inputs)
        && let Some(twos) = ternary::<0xd4, S>([b, c, ones])
    {
        return [ones, twos];
    }
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}

/// In each position, `yes` where `condition` is set and `no` elsewhere.
#[inline(always)]
pub(super) fn select<S: Simd>(condition: Lanes<S>, yes: Lanes<S>, no: Lanes<S>) -> Lanes<S> {
    match ternary::<0xca, S>([condition, yes, no]) {
        Some(chosen) => chosen,
        None => no ^ (condition & (yes ^ no)),
    }
}

/// Row `i - 1` of each band of eight rows.
#[inline(always)]
pub(super) fn above<S: Simd>(rows: &Rows<S>, i: usize) -> Lanes<S> {
    if i == 0 {
        rows[7].rotate_elements_right::<1>()
    } else {
        rows[i - 1]
    }
}

/// Row `i + 1` of each band of eight rows.
#[inline(always)]
pub(super) fn below<S: Simd>(rows: &Rows<S>, i: usize) -> Lanes<S> {
    if i == 7 {
        rows[0].rotate_elements_left::<1>()
    } else {
        rows[i + 1]
    }
}

/// Asks the processor to start loading `value`.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn load(sse2: Sse2, address: *const i8) {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        for line in (0..size_of::<T>()).step_by(64) {
            load(
                sse2,
                std::ptr::from_ref(value).cast::<i8>().wrapping_add(line),
            );
        }
    }
    let _ = value;
}
