//! WebAssembly's vectors of 128 bits. A module cannot ask whether the host has them, so they are
//! chosen when it is compiled, with `-C target-feature=+simd128`.

use std::arch::wasm32::*;

use super::portable::Pair;
use super::{Job, Lanes};

#[derive(Clone, Copy)]
pub(super) struct Simd128(v128);

super::bit_operators!(Simd128: v128_and, v128_or, v128_xor);

impl Lanes for Simd128 {
    const COUNT: usize = 2;

    super::no_halves!();

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x2_splat(word))
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: the slice is cut to the vector's length, and any alignment will do.
        Self(unsafe { v128_load(words[..2].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: the slice is cut to the vector's length, and any alignment will do.
        unsafe { v128_store(words[..2].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(u64x2_shl(self.0, bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(u64x2_shr(self.0, bits))
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        Self(u64x2_shuffle::<1, 2>(self.0, next.0))
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        previous.then(self)
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self {
        // A swizzle takes 16 bytes, and gives 0 for an index beyond them.
        let (words, mut found): ([u64; 8], _) = (bytemuck::cast(*table), u8x16_splat(0));
        for part in 0..4 {
            let index = u8x16_sub(index.0, u8x16_splat(16 * part as u8));
            found = v128_or(
                found,
                u8x16_swizzle(Self::load(&words[2 * part..]).0, index),
            );
        }
        let wanted = u8x16_swizzle(u64x2_splat(0x8040_2010_0804_0201), bit.0);
        Self(u8x16_eq(v128_and(found, wanted), wanted))
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        u64x2_bitmask(u64x2_eq(self.0, u64x2_splat(0))) ^ 0b11
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(v128_andnot(self.0, other.0))
    }

    #[inline(never)]
    fn run<J: Job>(job: J) -> J::Output {
        job.run::<Pair<Pair<Self>>>()
    }
}
