//! A rule's table as logic gates that step 4,096 cells at once.

use super::lanes::Lanes;
use super::rows::{Rows, above, add, below, eight, row_sums};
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

/// One generation of a [`Circuit::Counts`].
#[inline(always)]
pub(super) fn step_counts<V: Lanes>(rows: &Rows<V>, fates: &[[u64; 2]; 10]) -> Rows<V> {
    let [ones, twos] = row_sums(rows);
    let mut next = *rows;
    for (i, cell) in next.iter_mut().enumerate() {
        let [one, two_a] = add(above(&ones, i), ones[i], below(&ones, i));
        let [two_b, four_a] = add(above(&twos, i), twos[i], below(&twos, i));
        let (two, four_b) = (two_a ^ two_b, two_a & two_b);
        // The fate for each even total and the odd one after it.
        let mut pairs = [*cell; 5];
        for (pair, &[[a, b], [c, d]]) in pairs.iter_mut().zip(fates.as_chunks().0) {
            let (even, odd) = (
                V::select(*cell, V::splat(b), V::splat(a)),
                V::select(*cell, V::splat(d), V::splat(c)),
            );
            *pair = V::select(one, odd, even);
        }
        let (below_four, from_four) = (
            V::select(two, pairs[1], pairs[0]),
            V::select(two, pairs[3], pairs[2]),
        );
        *cell = V::select(
            four_a & four_b,
            pairs[4],
            V::select(four_a ^ four_b, from_four, below_four),
        );
    }
    next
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
pub(super) type Scratch<V> = [[V; 4]; MAX_VALUES];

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
    pub(super) fn scratch<V: Lanes>() -> Scratch<V> {
        let mut values = [[V::splat(0); 4]; MAX_VALUES];
        values[1] = [V::splat(u64::MAX); 4];
        values
    }

    /// One generation.
    #[inline(always)]
    pub(super) fn step<V: Lanes>(&self, rows: &Rows<V>, values: &mut Scratch<V>) -> Rows<V> {
        let around: [Rows<V>; 3] = [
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
                        0 => row.shr(1),
                        1 => row,
                        _ => row.shl(1),
                    };
                }
                for &[dead, alive] in choices {
                    let (dead, alive) = (values[usize::from(dead)], values[usize::from(alive)]);
                    for i in 0..4 {
                        values[count][i] = V::select(cells[i], alive[i], dead[i]);
                    }
                    count += 1;
                }
            }
            next[half..half + 4].copy_from_slice(&values[usize::from(self.result)]);
        }
        next
    }
}
