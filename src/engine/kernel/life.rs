//! B3/S23 in as few three-input gates as we know. Processors without those use `life_two_input`.

use super::counts::{Fate, Square};
use super::life_two_input;
use super::rows::{Block, Gates, Triples, above, add, below, eight, row_sums};
use crate::support::simd::Lanes;

#[derive(Clone)]
pub(super) struct Life;

impl Gates for Life {
    const IS_LIFE: bool = true;

    #[inline(always)]
    fn next_two<V: Lanes>(&self, rows: &[Triples<V>; 4]) -> [V; 2] {
        next_two(rows)
    }
}

/// For rules that differ from Life in a few letters, and need the square's total anyway.
impl Fate for Life {
    #[inline(always)]
    fn lives<V: Lanes>(
        &self,
        Square {
            cell,
            singles,
            pairs,
            ..
        }: Square<V>,
    ) -> V {
        // The total must be 3, or 4 with a live centre. So one or two singles need one pair, three singles need no
        // pair, and no singles need two pairs.
        let right_number = pairs.mixed ^ singles.odd.and_not(singles.mixed);
        (singles.odd | cell).and_not(pairs.odd ^ singles.mixed) & right_number
    }
}

/// Steps a block up to 4 generations, and moves it 4 columns to the west.
#[inline(always)]
pub(super) fn advance_briefly<V: Lanes>(rows: Block<V>, generations: u8) -> Block<V> {
    let (rows, drift) = if const { V::HAS_TERNARY } {
        (advance(rows, generations), 0)
    } else {
        (
            life_two_input::advance_briefly(rows, generations),
            generations,
        )
    };
    match drift {
        4 => rows,
        _ => eight!(i => rows[i].shr(4 - u32::from(drift))),
    }
}

/// Steps a block up to 16 generations. Only its middle 32 rows are sure to come out right.
#[inline(always)]
pub(super) fn advance<V: Lanes>(mut rows: Block<V>, generations: u8) -> Block<V> {
    if const { !V::HAS_TERNARY } {
        let rows = life_two_input::advance_middle(rows, generations);
        return eight!(i => rows[i].shl(generations.into()));
    }
    let mut left = generations;
    // Unrolled, because the rows move to other registers in each generation, and a shorter loop would keep moving them
    // back.
    while left >= 4 {
        (rows, left) = (step(&step(&step(&step(&rows)))), left - 4);
    }
    for _ in 0..left {
        rows = step(&rows);
    }
    rows
}

#[inline(always)]
fn step<V: Lanes>(rows: &Block<V>) -> Block<V> {
    let [ones, twos] = row_sums(rows);
    eight!(i => {
        // Two neighbouring rows share the sum of their own row sums.
        let (upper, lower) = (i & !1, i | 1);
        let both = add_sums([ones[upper], twos[upper]], [ones[lower], twos[lower]]);
        let third = if i == upper { [above(&ones, i), above(&twos, i)] } else { [below(&ones, i), below(&twos, i)] };
        in_ternary_gates(rows[i], both, third)
    })
}

/// The next states of the middle two of four rows. The sum of those two rows is computed once for both.
#[inline(always)]
fn next_two<V: Lanes>([above, upper, lower, below]: &[Triples<V>; 4]) -> [V; 2] {
    if const { !V::HAS_TERNARY } {
        return life_two_input::next_two(
            upper.cells[1],
            lower.cells[1],
            [above.sum, upper.sum, lower.sum, below.sum],
        );
    }
    let both = add_sums(upper.sum, lower.sum);
    [
        in_ternary_gates(upper.cells[1], both, above.sum),
        in_ternary_gates(lower.cells[1], both, below.sum),
    ]
}

/// The sum of two rows' sums: `[ones, twos, fours]`.
#[inline(always)]
fn add_sums<V: Lanes>(upper: [V; 2], lower: [V; 2]) -> [V; 3] {
    let [twos, fours] = add(upper[0] & lower[0], upper[1], lower[1]);
    [upper[0] ^ lower[0], twos, fours]
}

/// A cell lives if its 3×3 square holds 3 live cells, or 4 with itself. The square's total is given
/// as the sum of two of its rows and the sum of the third. Their lowest bits count *single* cells,
/// two at most, and their higher bits count *pairs* of cells.
#[inline(always)]
fn in_ternary_gates<V: Lanes>(
    cell: V,
    [one, two, four]: [V; 3],
    [third_one, third_two]: [V; 2],
) -> V {
    // One single cell, or two with a live centre, need one pair. Otherwise a live centre needs two.
    let needs_one_pair = V::ternary::<0xda>(third_one, cell, one);
    let alive_and_even_pairs = V::ternary::<0x82>(two, third_two, cell);
    let one_or_four_pairs = V::ternary::<0x86>(four, two, third_two);
    // This gate is wrong for two inputs, but neither can occur: a total of 9 with a dead centre, and a total of 0
    // with a live centre.
    V::ternary::<0x42>(needs_one_pair, one_or_four_pairs, alive_and_even_pairs)
}
