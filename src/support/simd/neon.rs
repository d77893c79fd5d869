//! NEON.
//!
//! Each intrinsic here is safe if the processor has it. The parent module hands out `Neon` only
//! after detecting that.

use std::arch::aarch64::*;

use super::portable::Pair;
use super::{Job, Lanes};

#[derive(Clone, Copy)]
pub(super) struct Neon(uint64x2_t);

super::bit_operators!(Neon: vandq_u64, vorrq_u64, veorq_u64);

impl Lanes for Neon {
    const COUNT: usize = 2;

    super::no_halves!();

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see the module.
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: see the module. The slice is cut to the vector's length, and any alignment will do.
        Self(unsafe { vld1q_u64(words[..2].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: see the module. The slice is cut to the vector's length, and any alignment will do.
        unsafe { vst1q_u64(words[..2].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: see the module.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits.into())) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: see the module.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))) })
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { vextq_u64::<1>(self.0, next.0) })
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        previous.then(self)
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self {
        // SAFETY: see the module. The load reads the table's 64 bytes.
        Self(unsafe {
            let found = vqtbl4q_u8(vld1q_u8_x4(table.as_ptr()), vreinterpretq_u8_u64(index.0));
            vreinterpretq_u64_u8(vtstq_u8(
                found,
                vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u64(bit.0)),
            ))
        })
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        // SAFETY: see the module.
        let [low, high] = unsafe { [vgetq_lane_u64::<0>(self.0), vgetq_lane_u64::<1>(self.0)] };
        u8::from(low != 0) | u8::from(high != 0) << 1
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        #[inline(never)]
        #[target_feature(enable = "neon")]
        fn enter<J: Job>(job: J) -> J::Output {
            job.run::<Pair<Pair<Neon>>>()
        }
        // SAFETY: see the module.
        unsafe { enter(job) }
    }
}
