//! B3/S23 in as few gates as we know.

use super::lanes::{Lanes, Transform};
use super::rows::{Rows, Triples, above, add, below, eight, row_sums};

/// Like [`advance`] for up to 4 generations. Where a block takes two registers a row, one with few
/// live bands, such as a lone glider's, is folded in half and stepped in half the time.
#[inline(always)]
pub(super) fn advance_briefly<V: Lanes>(rows: Rows<V>, generations: u8) -> Rows<V> {
    if const { V::HAS_TERNARY } {
        return advance(rows, generations);
    }
    let live =
        (rows[0] | rows[1] | rows[2] | rows[3] | rows[4] | rows[5] | rows[6] | rows[7]).nonzero();
    // Bands this far apart would come to lie on or beside each other.
    if live & (live >> 3 | live >> 4 | live >> 5 | live >> 7) != 0 {
        return advance(rows, generations);
    }
    let rows = V::folded(rows, Generations(generations));
    // Cells have spread at most half a band: into the top of the next, or the bottom of the last.
    let (top, bottom) = (
        V::load(&LANES[usize::from(live | live << 1)]),
        V::load(&LANES[usize::from(live | live >> 1)]),
    );
    eight!(i => rows[i] & if i < 4 { top } else { bottom })
}

/// For each set of lanes as bits, those lanes full.
static LANES: [[u64; 8]; 256] = {
    let (mut lanes, mut n) = ([[0; 8]; 256], 0);
    while n < 256 * 8 {
        lanes[n / 8][n % 8] = ((n / 8) as u64 >> (n % 8) & 1).wrapping_neg();
        n += 1;
    }
    lanes
};

struct Generations(u8);

impl Transform for Generations {
    #[inline(always)]
    fn apply<V: Lanes>(self, rows: Rows<V>) -> Rows<V> {
        advance(rows, self.0)
    }
}

#[inline(always)]
pub(super) fn advance<V: Lanes>(mut rows: Rows<V>, generations: u8) -> Rows<V> {
    let mut left = generations;
    if const { V::HAS_TERNARY } {
        // Rows change registers in each generation, and a shorter loop would keep moving them back.
        while left >= 4 {
            (rows, left) = (step(&step(&step(&step(&rows)))), left - 4);
        }
    }
    for _ in 0..left {
        rows = step(&rows);
    }
    rows
}

#[inline(always)]
pub(super) fn step<V: Lanes>(rows: &Rows<V>) -> Rows<V> {
    let [ones, twos] = row_sums(rows);
    if const { V::HAS_TERNARY } {
        eight!(i => {
            // Two neighbouring rows share the sum of their own row sums.
            let (upper, lower) = (i & !1, i | 1);
            let [two, four] = add(ones[upper] & ones[lower], twos[upper], twos[lower]);
            let third = if i == upper { [above(&ones, i), above(&twos, i)] } else { [below(&ones, i), below(&twos, i)] };
            in_ternary_gates(rows[i], [ones[upper] ^ ones[lower], two, four], third)
        })
    } else {
        eight!(i => in_binary_gates(
            [above(&ones, i), above(&twos, i)],
            [rows[i].shl(1), rows[i], rows[i].shr(1)],
            [below(&ones, i), below(&twos, i)],
        ))
    }
}

/// The next state of the middle one of three rows.
#[inline(always)]
pub(super) fn next<V: Lanes>([above, own, below]: &[Triples<V>; 3]) -> V {
    if const { V::HAS_TERNARY } {
        let [two, four] = add(above.sum[0] & own.sum[0], above.sum[1], own.sum[1]);
        in_ternary_gates(
            own.cells[1],
            [above.sum[0] ^ own.sum[0], two, four],
            below.sum,
        )
    } else {
        in_binary_gates(above.sum, own.cells, below.sum)
    }
}

/// A cell lives if its 3×3 block holds 3 live cells, or 4 with itself. The block's total is given
/// as the sum of two of its rows and the sum of the third: two single cells at most, and *pairs*.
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
    // Four pairs and a single cell are a full block, and a live centre is never in an empty one.
    V::ternary::<0x42>(needs_one_pair, one_or_four_pairs, alive_and_even_pairs)
}

/// A cell lives if its neighbours hold exactly one pair, and one more is left over or it is alive.
#[inline(always)]
fn in_binary_gates<V: Lanes>(above: [V; 2], [left, cell, right]: [V; 3], below: [V; 2]) -> V {
    let [one, a] = add(above[0], below[0], left ^ right);
    let (b, c, d) = (left & right, above[1], below[1]);
    (a ^ b ^ c ^ d) & ((a | b) ^ (c | d)) & (one | cell)
}
