//! B3/S23 in gates of two inputs, for processors with few and narrow registers.
//!
//! Rows stream through a dozen registers from top to bottom, at 15 gates and 2 shifts each. The sum
//! of three cells is cheapest when it is stored at the west one and not at the middle one, so the
//! block *drifts* one column to the west in each generation. That loses only edge cells, which are
//! spoilt anyway. Callers undo the drift.

use super::rows::{Block, Folded, Sum, eight};
use crate::support::simd::Lanes;

/// Steps a block in which each lane holds `N` consecutive rows. Its top and bottom wrap around.
#[inline(always)]
pub(super) fn advance<V: Lanes, const N: usize>(mut rows: [V; N], generations: u8) -> [V; N] {
    for _ in 0..generations {
        let (first, last) = (Sum::along(rows[0]), Sum::along(rows[N - 1]));
        rows = step_rows(last.moved_down(), rows, first.moved_up());
    }
    rows
}

/// One generation of [`advance`], where each half of a lane holds `N` rows of 32 cells.
#[inline(always)]
pub(super) fn step_narrow<V: Lanes, const N: usize>(rows: [V; N]) -> [V; N] {
    let (first, last) = (Sum::along(rows[0]), Sum::along(rows[N - 1]));
    let above = Sum {
        odd: last.odd.halves_down(),
        mixed: last.mixed.halves_down(),
    };
    let below = Sum {
        odd: first.odd.halves_up(),
        mixed: first.mixed.halves_up(),
    };
    step_rows(above, rows, below)
}

/// Like [`advance`] for up to 4 generations.
#[inline(always)]
pub(super) fn advance_briefly<V: Lanes>(rows: Block<V>, generations: u8) -> Block<V> {
    match Folded::of(&rows) {
        Some(folded) => folded.unfolded(advance(folded.rows, generations)),
        None => advance(rows, generations),
    }
}

/// Like [`advance`] for up to 16 generations, where only the middle 32 rows are wanted. Rows that can
/// no longer affect those are dropped: it steps four lanes of 16 rows, and then four of 12.
#[inline(always)]
pub(super) fn advance_middle<V: Lanes>(rows: Block<V>, generations: u8) -> Block<V> {
    let all: [V::Half; 16] = regroup(rows);
    let most: [V::Half; 12] = regroup(advance(all, generations.saturating_sub(8)));
    regroup(advance(most, generations.min(8)))
}

/// Redistributes the rows so that each lane holds `TO`, keeping the same middle. Rows that `from` lacks are empty.
#[inline(always)]
fn regroup<V: Lanes, W: Lanes, const FROM: usize, const TO: usize>(from: [V; FROM]) -> [W; TO] {
    let mut words = [[0; 8]; FROM];
    for (row, words) in from.into_iter().zip(&mut words) {
        row.store(words);
    }
    let mut to = [W::splat(0); TO];
    for (i, vector) in to.iter_mut().enumerate() {
        let lanes = eight!(lane => {
            let row = (lane * TO + i + V::COUNT * FROM / 2).wrapping_sub(W::COUNT * TO / 2);
            if row < V::COUNT * FROM { words[row % FROM][row / FROM] } else { 0 }
        });
        *vector = W::load(&lanes);
    }
    to
}

/// Steps an even number of rows by one generation, given the sums of the row `above` them and the row below (`end`).
#[inline(always)]
fn step_rows<V: Lanes, const N: usize>(mut above: Sum<V>, mut rows: [V; N], end: Sum<V>) -> [V; N] {
    if const { V::Half::COUNT < V::COUNT } {
        // Work on one register of each row at a time. With more, the sums would not fit into the registers.
        let (mut firsts, mut seconds) = ([V::Half::splat(0); N], [V::Half::splat(0); N]);
        for i in 0..N {
            [firsts[i], seconds[i]] = rows[i].halves();
        }
        let firsts = step_rows(above.half(0), firsts, end.half(0));
        let seconds = step_rows(above.half(1), seconds, end.half(1));
        for i in 0..N {
            rows[i] = V::of_halves(firsts[i], seconds[i]);
        }
        return rows;
    }
    let mut upper = Sum::along(rows[0]);
    for pair in 0..N / 2 {
        let i = 2 * pair;
        let lower = Sum::along(rows[i + 1]);
        rows[i] = next_state(rows[i].shr(1), upper, lower, above);
        let below = if i + 2 < N {
            Sum::along(rows[i + 2])
        } else {
            end
        };
        rows[i + 1] = next_state(rows[i + 1].shr(1), lower, upper, below);
        (above, upper) = (lower, below);
    }
    rows
}

/// The next states of rows `upper` and `lower`, given the sums of four rows: the one above, these two and the one
/// below.
#[inline(always)]
pub(super) fn next_two<V: Lanes>(upper: V, lower: V, [a, b, c, d]: [[V; 2]; 4]) -> [V; 2] {
    let [a, b, c, d] = [
        Sum::of_bits(a),
        Sum::of_bits(b),
        Sum::of_bits(c),
        Sum::of_bits(d),
    ];
    [next_state(upper, b, c, a), next_state(lower, c, b, d)]
}

impl<V: Lanes> Sum<V> {
    #[inline(always)]
    fn of_bits([ones, twos]: [V; 2]) -> Self {
        Self {
            odd: ones,
            mixed: ones ^ twos,
        }
    }

    /// The sum of each cell and the two to its east.
    #[inline(always)]
    fn along(row: V) -> Self {
        let west_differs = row ^ row.shr(1);
        let east_differs = west_differs.shr(1);
        Self {
            odd: row ^ east_differs,
            mixed: west_differs | east_differs,
        }
    }

    /// Gives each lane the sum of the lane below.
    #[inline(always)]
    fn moved_up(self) -> Self {
        Self {
            odd: self.odd.then(self.odd),
            mixed: self.mixed.then(self.mixed),
        }
    }

    #[inline(always)]
    fn moved_down(self) -> Self {
        Self {
            odd: self.odd.after(self.odd),
            mixed: self.mixed.after(self.mixed),
        }
    }

    #[inline(always)]
    fn half(self, which: usize) -> Sum<V::Half> {
        Sum {
            odd: self.odd.halves()[which],
            mixed: self.mixed.halves()[which],
        }
    }
}

/// A cell lives if its 3×3 square holds 3 live cells, or 4 with itself. Each row of the square holds
/// a *single* cell, a *pair*, both or neither. The terms that depend only on `own` and `partner` are
/// the same for both those rows, and so are computed once.
#[inline(always)]
fn next_state<V: Lanes>(cell: V, own: Sum<V>, partner: Sum<V>, third: Sum<V>) -> V {
    let singles = Sum::of([own.odd, partner.odd, third.odd]);
    // One or two singles need one pair, three singles need no pair, and no singles need two pairs.
    let wrong_parity = (own.pair() ^ partner.pair()) ^ third.pair() ^ singles.mixed;
    // Where the number of pairs has the right parity, this tells one pair from three pairs, and two pairs from no
    // pair.
    let right_number = (singles.mixed | third.mixed) ^ (own.pair() & partner.pair());
    (singles.odd | cell).and_not(wrong_parity) & right_number
}
