//! Vectors of 64-bit lanes, and the choice among instruction sets at run time.
//!
//! The vector types are private to this module, and a [`Job`] gets one only from an [`InstructionSet`],
//! which exists only if the processor has its instructions. All `unsafe` here rests on that.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

/// A word with 1 in each byte.
pub(crate) const EACH_BYTE: u64 = u64::MAX / 0xff;

pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// For a pair of vectors, the type of each. For a single register, which has no halves, `Self`.
    type Half: Lanes;

    /// The type of the single registers that this vector is made of.
    type Register: Lanes;

    const COUNT: usize;

    /// Whether [`ternary`](Self::ternary) is one instruction.
    const HAS_TERNARY: bool = false;

    fn splat(word: u64) -> Self;

    /// The first `COUNT` words.
    fn load(words: &[u64]) -> Self;

    fn store(self, words: &mut [u64]);

    /// Shifts each lane towards its high bits.
    fn shl(self, bits: u32) -> Self;

    fn shr(self, bits: u32) -> Self;

    /// All lanes but the first, and then the first of `next`.
    fn then(self, next: Self) -> Self;

    /// The last lane of `previous`, and then all lanes but the last.
    fn after(self, previous: Self) -> Self;

    /// A bit for each lane that is not 0.
    fn nonzero(self) -> u8;

    /// For each byte, all ones if bit `bit` of `table[index]` is set, and otherwise 0. Each byte of
    /// `index` is below 64, and each of `bit` below 8.
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self;

    /// The first and the second half of the lanes.
    fn halves(self) -> [Self::Half; 2];

    fn of_halves(first: Self::Half, second: Self::Half) -> Self;

    /// Seen as 32-bit elements, low ones first: each takes the value of the next. The last may get
    /// anything.
    #[inline(always)]
    fn halves_up(self) -> Self {
        self.shr(32) | self.then(self).shl(32)
    }

    /// Each 32-bit element takes the value of the one before it. The first may get anything.
    #[inline(always)]
    fn halves_down(self) -> Self {
        self.shl(32) | self.after(self).shr(32)
    }

    /// A bit for each 32 bits that are not 0.
    #[inline(always)]
    fn nonzero_halves(self) -> u16 {
        let mut words = [0; 8];
        self.store(&mut words);
        let bits = |word: u64| u16::from(word as u32 != 0) | u16::from(word >> 32 != 0) << 1;
        (words.into_iter()).rfold(0, |all, word| all << 2 | bits(word))
    }

    /// A bit for each byte, all of which are 0 or 1.
    #[inline(always)]
    fn to_bits(self) -> u64 {
        let mut words = [0; 8];
        self.store(&mut words);
        (words.into_iter()).rfold(0, |bits, word| bits << 8 | word.to_bits())
    }

    /// The inverse of [`to_bits`](Self::to_bits), from as many of the low bits as there are bytes.
    #[inline(always)]
    fn of_bits(bits: u64) -> Self {
        let mut table = [0; 64];
        table[..8].copy_from_slice(&bits.to_le_bytes());
        let lanes = Self::load(&[0, 1, 2, 3, 4, 5, 6, 7].map(|lane| lane * EACH_BYTE));
        Self::look_up(&table, lanes, Self::splat(0x0706_0504_0302_0100)) & Self::splat(EACH_BYTE)
    }

    /// The bits that are not in `other`.
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & (other ^ Self::splat(u64::MAX))
    }

    /// Any function of three bits: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let entry = |index: i32| Self::splat(u64::from(TABLE >> index & 1 == 1).wrapping_neg());
        let by_c = |index: i32| Self::select(c, entry(index + 1), entry(index));
        Self::select(
            a,
            Self::select(b, by_c(6), by_c(4)),
            Self::select(b, by_c(2), by_c(0)),
        )
    }

    /// In each position, `yes` where `condition` is set and `no` elsewhere.
    #[inline(always)]
    fn select(condition: Self, yes: Self, no: Self) -> Self {
        no ^ (condition & (yes ^ no))
    }

    /// Runs `job` in a function of its own that may use this type's instructions.
    fn run<J: Job>(job: J) -> J::Output;
}

/// Work that is written once for vectors of eight lanes. All that `run` calls with vectors must be
/// `#[inline(always)]`, or it is compiled without their instruction set and is slow.
pub(crate) trait Job {
    /// If true, the job is not compiled for plain integers, which keeps the build short. It may then be run only where
    /// [`InstructionSet::has_vectors`].
    const NEEDS_VECTORS: bool = false;

    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}

/// WebAssembly that is built with vectors does not load without them, so it needs no kernels for plain integers.
const ALWAYS_HAS_VECTORS: bool = cfg!(target_feature = "simd128");

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstructionSet(Name);

#[derive(Clone, Copy, Debug)]
enum Name {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
    Portable,
}

impl InstructionSet {
    /// Every instruction set that this processor has, best first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (Name::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Name::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Name::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_feature = "simd128")]
            (Name::Simd128, true),
            (Name::Portable, !ALWAYS_HAS_VECTORS),
        ];
        kinds
            .into_iter()
            .filter_map(|(name, is_there)| is_there.then_some(Self(name)))
    }

    /// The best one, unless `LIFEPLANE_SIMD` names another that the processor has. The variable is
    /// read once in a process.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: Lazy<InstructionSet> = Lazy::new(InstructionSet::choose);
        *CHOSEN
    }

    pub(crate) fn has_vectors(self) -> bool {
        !matches!(self.0, Name::Portable)
    }

    fn choose() -> Self {
        let wanted = std::env::var("LIFEPLANE_SIMD").unwrap_or_default();
        let named = Self::available()
            .find(|instructions| format!("{:?}", instructions.0).eq_ignore_ascii_case(&wanted));
        named
            .or(Self::available().next())
            .unwrap_or(Self(Name::Portable))
    }

    #[inline(always)]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Name::Avx512 => x86::Avx512::run(job),
            #[cfg(target_arch = "x86_64")]
            Name::Avx2 => x86::Avx2::run(job),
            #[cfg(target_arch = "aarch64")]
            Name::Neon => neon::Neon::run(job),
            #[cfg(target_feature = "simd128")]
            Name::Simd128 => wasm::Simd128::run(job),
            Name::Portable => match const { J::NEEDS_VECTORS || ALWAYS_HAS_VECTORS } {
                true => unreachable!("this job is chosen only where there are vectors"),
                false => u64::run(job),
            },
        }
    }
}

/// The part of [`Lanes`] about halves, for a single register.
macro_rules! no_halves {
    () => {
        type Half = Self;
        type Register = Self;

        #[inline(always)]
        fn halves(self) -> [Self; 2] {
            [self; 2]
        }

        #[inline(always)]
        fn of_halves(first: Self, _: Self) -> Self {
            first
        }
    };
}
use no_halves;

/// Implements `&`, `|` and `^` for a vector type from its three intrinsics.
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
macro_rules! bit_operators {
    ($vector:ident: $and:ident, $or:ident, $xor:ident) => {
        super::bit_operators!(@one $vector, BitAnd, bitand, $and);
        super::bit_operators!(@one $vector, BitOr, bitor, $or);
        super::bit_operators!(@one $vector, BitXor, bitxor, $xor);
    };
    (@one $vector:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe)] // WebAssembly's intrinsics are safe.
            fn $method(self, other: Self) -> Self {
                // SAFETY: the vector type is used only where the processor has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
use bit_operators;

use super::lazy::Lazy;

/// Asks the processor to start loading `value`.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(line))
        };
    }
    let _ = value;
}
