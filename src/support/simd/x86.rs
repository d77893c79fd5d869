//! AVX-512 and AVX2.
//!
//! Each intrinsic here is safe if the processor has it. The parent module hands out `Avx512` only
//! after [`has_avx512`], and `Avx2` only after [`has_avx2`].

use std::arch::x86_64::*;

use super::portable::Pair;
use super::{Job, Lanes};

/// Byte `n` has just bit `n`.
const SINGLE_BITS: u64 = 0x8040_2010_0804_0201;

pub(super) fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i);

super::bit_operators!(Avx512: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Lanes for Avx512 {
    const COUNT: usize = 8;
    const HAS_TERNARY: bool = true;

    super::no_halves!();

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: see the module. The slice is cut to the vector's length, and any alignment will do.
        Self(unsafe { _mm512_loadu_si512(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: see the module. The slice is cut to the vector's length, and any alignment will do.
        unsafe { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_alignr_epi64::<1>(next.0, self.0) })
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_alignr_epi64::<7>(self.0, previous.0) })
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self {
        let [a, b, c, d]: [__m128i; 4] = bytemuck::cast(*table);
        // SAFETY: see the module.
        Self(unsafe {
            // A shuffle picks among 16 bytes, so the two high bits of the index choose among four.
            let odd = _mm512_test_epi8_mask(index.0, _mm512_set1_epi8(16));
            let high = _mm512_test_epi8_mask(index.0, _mm512_set1_epi8(32));
            let first = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(a), index.0);
            let third = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(c), index.0);
            let lower = _mm512_mask_shuffle_epi8(first, odd, _mm512_broadcast_i32x4(b), index.0);
            let upper = _mm512_mask_shuffle_epi8(third, odd, _mm512_broadcast_i32x4(d), index.0);
            let wanted = _mm512_shuffle_epi8(Self::splat(SINGLE_BITS).0, bit.0);
            _mm512_movm_epi8(_mm512_test_epi8_mask(
                _mm512_mask_blend_epi8(high, lower, upper),
                wanted,
            ))
        })
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        // SAFETY: see the module.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn halves_up(self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_alignr_epi32::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn halves_down(self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_alignr_epi32::<15>(self.0, self.0) })
    }

    #[inline(always)]
    fn nonzero_halves(self) -> u16 {
        // SAFETY: see the module.
        unsafe { _mm512_test_epi32_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        // SAFETY: see the module.
        unsafe { _mm512_test_epi8_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn select(condition: Self, yes: Self, no: Self) -> Self {
        Self::ternary::<0xca>(condition, yes, no)
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        #[inline(never)]
        #[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
        fn enter<J: Job>(job: J) -> J::Output {
            job.run::<Avx512>()
        }
        // SAFETY: see the module.
        unsafe { enter(job) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i);

super::bit_operators!(Avx2: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl Lanes for Avx2 {
    const COUNT: usize = 4;

    super::no_halves!();

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: see the module. The slice is cut to the vector's length, and any alignment will do.
        Self(unsafe { _mm256_loadu_si256(words[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: see the module. The slice is cut to the vector's length, and any alignment will do.
        unsafe { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe {
            _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(self.0, next.0), self.0)
        })
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe {
            _mm256_alignr_epi8::<8>(
                self.0,
                _mm256_permute2x128_si256::<0x21>(previous.0, self.0),
            )
        })
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self {
        let [a, b, c, d]: [__m128i; 4] = bytemuck::cast(*table);
        // SAFETY: see the module.
        Self(unsafe {
            // A shuffle gives 0 for a negative index. So each index picks a byte from every part up to its own quarter
            // of the table. The parts are XORs of neighbouring quarters, so all but that quarter cancel out.
            let parts = [
                a,
                _mm_xor_si128(a, b),
                _mm_xor_si128(b, c),
                _mm_xor_si128(c, d),
            ];
            let (mut found, mut index) = (_mm256_setzero_si256(), index.0);
            for part in parts {
                let part = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(part), index);
                (found, index) = (
                    _mm256_xor_si256(found, part),
                    _mm256_sub_epi8(index, _mm256_set1_epi8(16)),
                );
            }
            let wanted = _mm256_shuffle_epi8(Self::splat(SINGLE_BITS).0, bit.0);
            _mm256_cmpeq_epi8(_mm256_and_si256(found, wanted), wanted)
        })
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        // SAFETY: see the module.
        let zero = unsafe {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(
                self.0,
                Self::splat(0).0,
            )))
        };
        !zero as u8 & 0xf
    }

    #[inline(always)]
    fn halves_up(self) -> Self {
        // SAFETY: see the module.
        Self(unsafe {
            _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x81>(self.0, self.0), self.0)
        })
    }

    #[inline(always)]
    fn halves_down(self) -> Self {
        // SAFETY: see the module.
        Self(unsafe {
            _mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x08>(self.0, self.0))
        })
    }

    #[inline(always)]
    fn nonzero_halves(self) -> u16 {
        // SAFETY: see the module.
        let zero = unsafe {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(
                self.0,
                Self::splat(0).0,
            )))
        };
        !zero as u16 & 0xff
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        // SAFETY: see the module.
        u64::from(unsafe { _mm256_movemask_epi8(self.shl(7).0) } as u32)
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn enter<J: Job>(job: J) -> J::Output {
            job.run::<Pair<Avx2>>()
        }
        // SAFETY: see the module.
        unsafe { enter(job) }
    }
}
