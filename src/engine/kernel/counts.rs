//! Rules in which only the number of live neighbours matters.

use super::rows::{Gates, Sum, Triples};
use crate::support::simd::Lanes;

/// The live cells of a 3×3 square. Each of its rows holds a *single* cell, a *pair*, both or neither,
/// so the total is the singles plus twice the pairs.
#[derive(Clone, Copy)]
pub(super) struct Square<V> {
    pub(super) cell: V,
    pub(super) singles: Sum<V>,
    pub(super) pairs: Sum<V>,
    /// The neighbours, in reading order.
    pub(super) around: [V; 8],
}

impl<V: Lanes> Square<V> {
    /// The squares around the middle two of four rows. Both squares share the terms for those two rows.
    #[inline(always)]
    pub(super) fn two([a, b, c, d]: &[Triples<V>; 4]) -> [Self; 2] {
        [
            Self::of([a, b, c], [b.sum, c.sum, a.sum]),
            Self::of([b, c, d], [b.sum, c.sum, d.sum]),
        ]
    }

    #[inline(always)]
    fn of([above, own, below]: [&Triples<V>; 3], [a, b, c]: [[V; 2]; 3]) -> Self {
        let ([nw, n, ne], [w, cell, e], [sw, s, se]) = (above.cells, own.cells, below.cells);
        Self {
            cell,
            singles: Sum::of([a[0], b[0], c[0]]),
            pairs: Sum::of([a[1], b[1], c[1]]),
            around: [nw, n, ne, w, e, sw, s, se],
        }
    }

    /// The total in binary: `[ones, twos, fours, eights]`.
    #[inline(always)]
    pub(super) fn total(self) -> [V; 4] {
        let (carried, four) = (self.singles.pair(), self.pairs.pair());
        let another_four = carried & self.pairs.odd;
        [
            self.singles.odd,
            carried ^ self.pairs.odd,
            four ^ another_four,
            four & another_four,
        ]
    }
}

/// A cell's next state from its square.
pub(super) trait Fate {
    const IS_NAMED: bool = false;

    fn lives<V: Lanes>(&self, square: Square<V>) -> V;
}

#[derive(Clone)]
pub(super) struct BySquare<F>(pub(super) F);

impl<F: Fate> Gates for BySquare<F> {
    const NEEDS_VECTORS: bool = F::IS_NAMED;

    #[inline(always)]
    fn next_two<V: Lanes>(&self, rows: &[Triples<V>; 4]) -> [V; 2] {
        let [upper, lower] = Square::two(rows);
        [self.0.lives(upper), self.0.lives(lower)]
    }
}

/// Any rule that depends only on counts, as an exclusive or of five terms in the bits of the square's total: 1, twos,
/// fours, twos & fours, and eights. Each term is ANDed with a function of the cell and the ones bit. There are only 16
/// such functions, so all are worked out, and the rule picks from them by index, which takes no gate.
#[derive(Clone)]
pub(super) struct Counts {
    /// Each term's function. Bits 0 to 2 say whether cell, ones, and cell & ones are part of its exclusive or.
    functions: [u8; 5],
    /// For each term, all ones if its function is inverted, and otherwise 0.
    inversions: [u64; 5],
}

impl Counts {
    /// Bit `n` of `birth` or `survival` says that a dead or live cell with `n` neighbours lives.
    pub(super) fn new(birth: u16, survival: u16) -> Self {
        // With the cell as the lowest bit and the total above it, a product's coefficient is the
        // parity of the fates at all subsets of its bits.
        let lives = |bits: usize| [birth, survival << 1][bits & 1] >> (bits >> 1) & 1;
        let coefficient = |product: usize| {
            let subsets = (0..=product).filter(|bits| bits & !product == 0);
            subsets.fold(0, |parity, bits| parity ^ lives(bits)) as u8
        };
        Self {
            functions: std::array::from_fn(|term| {
                (1..4)
                    .map(|low| coefficient(4 * term + low) << (low - 1))
                    .sum()
            }),
            inversions: std::array::from_fn(|term| u64::from(coefficient(4 * term)).wrapping_neg()),
        }
    }

    #[inline(always)]
    fn pick<V: Lanes>(&self, functions: &[V; 8], term: usize) -> V {
        functions[usize::from(self.functions[term] % 8)] ^ V::splat(self.inversions[term])
    }
}

impl Fate for Counts {
    #[inline(always)]
    fn lives<V: Lanes>(&self, square: Square<V>) -> V {
        let ([ones, twos, fours, eights], cell) = (square.total(), square.cell);
        let all = [
            V::splat(0),
            cell,
            ones,
            cell ^ ones,
            cell & ones,
            cell.and_not(ones),
            ones.and_not(cell),
            cell | ones,
        ];
        let below_four = self.pick(&all, 0) ^ (twos & self.pick(&all, 1));
        let from_four = self.pick(&all, 2) ^ (twos & self.pick(&all, 3));
        below_four ^ (fours & from_four) ^ (eights & self.pick(&all, 4))
    }
}
