//! A rule's table as logic gates that step 4,096 cells at once.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, Rows, above, add, below, eight, select, ternary};
use crate::hash::HashMap;
use crate::rule::table::{Neighbourhood, Table};

/// The general form of a table, or one of two faster ones where it allows.
#[derive(Clone)]
pub(super) enum Circuit {
    Life,
    /// Only the number of neighbours matters. For each number of live cells in the 3×3 block, the
    /// next state of a dead and of a live centre, in all 64 bits.
    Counts([[u64; 2]; 10]),
    Diagram(Diagram),
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        match table.counts() {
            _ if *table == Table::life() => Self::Life,
            Some((birth, survival)) => Self::Counts(std::array::from_fn(|total| {
                [birth, survival << 1].map(|totals| u64::from(totals >> total & 1).wrapping_neg())
            })),
            None => Self::Diagram(Diagram::new(table)),
        }
    }
}

/// For each cell, how many of it and its left and right neighbours live: `[ones, twos]`.
#[inline(always)]
fn row_sums<S: Simd>(rows: &Rows<S>) -> [Rows<S>; 2] {
    let sums = eight!(i => add([rows[i] << 1, rows[i] >> 1, rows[i]]));
    [eight!(i => sums[i][0]), eight!(i => sums[i][1])]
}

#[inline(always)]
fn column_sum<S: Simd>(bits: &Rows<S>, i: usize) -> [Lanes<S>; 2] {
    add([above(bits, i), bits[i], below(bits, i)])
}

/// One generation of B3/S23.
#[inline(always)]
pub(super) fn step_life<S: Simd>(rows: &Rows<S>) -> Rows<S> {
    let [ones, twos] = row_sums(rows);
    eight!(i => match life_in_seven_gates(rows[i], column_sum(&ones, i), column_sum(&twos, i)) {
        Some(next) => next,
        None => life_in_binary_gates(rows[i], &ones, &twos, i),
    })
}

/// A cell lives if its block holds 3 live cells, or 4 with itself. The block's total is
/// `one + 2 * (two_a + two_b) + 4 * four`.
#[inline(always)]
fn life_in_seven_gates<S: Simd>(
    cell: Lanes<S>,
    [one, two_a]: [Lanes<S>; 2],
    [two_b, four]: [Lanes<S>; 2],
) -> Option<Lanes<S>> {
    // Clear just if the rest of the total is 0 or 4. With a live cell it cannot be 0.
    let other = ternary::<0xbc, S>([two_a, two_b, four])?;
    // An odd total needs `other` and no `four`; an even one needs the cell and no `other`.
    ternary::<0x24, S>([one, select(one, four, cell), other])
}

/// A cell lives if its neighbours hold exactly one pair, and one more is left over or it is alive.
#[inline(always)]
fn life_in_binary_gates<S: Simd>(
    cell: Lanes<S>,
    ones: &Rows<S>,
    twos: &Rows<S>,
    i: usize,
) -> Lanes<S> {
    let (left, right) = (cell << 1, cell >> 1);
    let [one, a] = add([above(ones, i), below(ones, i), left ^ right]);
    let (b, c, d) = (left & right, above(twos, i), below(twos, i));
    (a ^ b ^ c ^ d) & ((a | b) ^ (c | d)) & (one | cell)
}

/// One generation of a [`Circuit::Counts`].
#[inline(always)]
pub(super) fn step_counts<S: Simd>(rows: &Rows<S>, fates: &[[u64; 2]; 10]) -> Rows<S> {
    let (simd, [ones, twos]) = (rows[0].simd, row_sums(rows));
    eight!(i => {
        let ([one, two_a], [two_b, four_a]) = (column_sum(&ones, i), column_sum(&twos, i));
        let (two, four_b) = (two_a ^ two_b, two_a & two_b);
        macro_rules! fate {
            ($total:expr) => {{
                let [dead, alive] = fates[$total];
                select(rows[i], Lanes::splat(simd, alive), Lanes::splat(simd, dead))
            }};
            (from $total:expr) => {
                select(one, fate!($total + 1), fate!($total))
            };
        }
        let below_four = select(two, fate!(from 2), fate!(from 0));
        let below_eight = select(four_a ^ four_b, select(two, fate!(from 6), fate!(from 4)), below_four);
        select(four_a & four_b, fate!(from 8), below_eight)
    })
}

/// Any table as a binary decision diagram: a list of choices between two earlier values, each made
/// by one cell of the block. Values 0 and 1 are dead and alive, and each choice adds the next.
#[derive(Clone, Default)]
pub(super) struct Diagram {
    /// For each bit of the neighbourhood, lowest first, the choices that it makes.
    choices: [Vec<[u8; 2]>; 9],
    result: u8,
}

/// A diagram of nine inputs has at most 141 choices.
const MAX_VALUES: usize = 2 + 141;

/// A diagram's values for half a block, which is as much as stays in the first-level cache.
pub(super) type Scratch<S> = [[Lanes<S>; 4]; MAX_VALUES];

impl Diagram {
    fn new(table: &Table) -> Self {
        let mut diagram = Self::default();
        let mut count: u8 = 2;
        // What remains of the table once the lower bits are decided, for each value of the others.
        let mut values: Vec<u8> = (0..512)
            .map(|b: Neighbourhood| table.lives(b).into())
            .collect();
        for choices in &mut diagram.choices {
            let mut known: HashMap<[u8; 2], u8> = HashMap::default();
            let decide = |&pair: &[u8; 2]| match pair {
                [dead, alive] if dead == alive => dead,
                _ => *known.entry(pair).or_insert_with(|| {
                    choices.push(pair);
                    count += 1;
                    count - 1
                }),
            };
            values = values.as_chunks().0.iter().map(decide).collect();
        }
        diagram.result = values[0];
        diagram
    }

    #[inline(always)]
    pub(super) fn scratch<S: Simd>(simd: S) -> Scratch<S> {
        let mut values = [[Lanes::splat(simd, 0); 4]; MAX_VALUES];
        values[1] = [Lanes::splat(simd, u64::MAX); 4];
        values
    }

    /// One generation.
    #[inline(always)]
    pub(super) fn step<S: Simd>(&self, rows: &Rows<S>, values: &mut Scratch<S>) -> Rows<S> {
        let around: [Rows<S>; 3] = [
            eight!(i => below(rows, i)),
            *rows,
            eight!(i => above(rows, i)),
        ];
        let mut next = *rows;
        for half in [0, 4] {
            let mut count: usize = 2;
            for (bit, choices) in self.choices.iter().enumerate() {
                let mut cells = [rows[0]; 4];
                for (cell, &row) in cells.iter_mut().zip(&around[bit / 3][half..]) {
                    *cell = match bit % 3 {
                        0 => row >> 1,
                        1 => row,
                        _ => row << 1,
                    };
                }
                for &[dead, alive] in choices {
                    let (dead, alive) = (values[usize::from(dead)], values[usize::from(alive)]);
                    for i in 0..4 {
                        values[count][i] = select(cells[i], alive[i], dead[i]);
                    }
                    count += 1;
                }
            }
            next[half..half + 4].copy_from_slice(&values[usize::from(self.result)]);
        }
        next
    }
}
