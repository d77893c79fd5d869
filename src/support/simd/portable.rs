//! A plain word as a vector of one lane, and two vectors as one of twice the lanes.

use std::ops::{BitAnd, BitOr, BitXor};

use super::{EACH_BYTE, Job, Lanes};

impl Lanes for u64 {
    const COUNT: usize = 1;

    super::no_halves!();

    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.unbounded_shl(bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.unbounded_shr(bits)
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        next
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        previous
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self {
        let (index, bit) = (index.to_le_bytes(), bit.to_le_bytes());
        let byte =
            |i: usize| (table[usize::from(index[i] % 64)] >> (bit[i] % 8) & 1).wrapping_neg();
        Self::from_le_bytes(std::array::from_fn(byte))
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        (self != 0).into()
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        // The multiplication moves the low bit of byte `i` to bit `56 + i`.
        self.wrapping_mul(0x0102_0408_1020_4080) >> 56
    }

    #[inline(always)]
    fn of_bits(bits: u64) -> Self {
        // The multiplication copies the byte eight times; each copy then keeps its own bit.
        let picked = ((bits & 0xff) * EACH_BYTE) & 0x8040_2010_0804_0201;
        ((picked + 0x7f * EACH_BYTE) >> 7) & EACH_BYTE
    }

    #[inline(never)]
    fn run<J: Job>(job: J) -> J::Output {
        job.run::<Pair<Pair<Pair<Self>>>>()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pair<V>(V, V);

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<V: Lanes> $operator for Pair<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<V: Lanes> Lanes for Pair<V> {
    type Half = V;
    type Register = V::Register;

    const COUNT: usize = 2 * V::COUNT;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(V::splat(word), V::splat(word))
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(V::load(words), V::load(&words[V::COUNT..]))
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        self.0.store(words);
        self.1.store(&mut words[V::COUNT..]);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.shl(bits), self.1.shl(bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0.shr(bits), self.1.shr(bits))
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        Self(self.0.then(self.1), self.1.then(next.0))
    }

    #[inline(always)]
    fn after(self, previous: Self) -> Self {
        Self(self.0.after(previous.1), self.1.after(self.0))
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], index: Self, bit: Self) -> Self {
        Self(
            V::look_up(table, index.0, bit.0),
            V::look_up(table, index.1, bit.1),
        )
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        self.0.nonzero() | self.1.nonzero() << V::COUNT
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        self.0.to_bits() | self.1.to_bits() << (8 * V::COUNT)
    }

    #[inline(always)]
    fn of_bits(bits: u64) -> Self {
        Self(V::of_bits(bits), V::of_bits(bits >> (8 * V::COUNT)))
    }

    #[inline(always)]
    fn halves(self) -> [V; 2] {
        [self.0, self.1]
    }

    #[inline(always)]
    fn of_halves(first: V, second: V) -> Self {
        Self(first, second)
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        V::run(job)
    }
}
