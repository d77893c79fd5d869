//! A rule's table as logic gates that step 4,096 cells at once.

use std::cell::Cell;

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
    eight!(i => {
        let [one, two_a] = add(above(&ones, i), ones[i], below(&ones, i));
        let [two_b, four_a] = add(above(&twos, i), twos[i], below(&twos, i));
        let (two, four_b) = (two_a ^ two_b, two_a & two_b);
        let below_four = V::select(two, fate(rows[i], one, &fates[2..]), fate(rows[i], one, fates));
        let from_four = V::select(two, fate(rows[i], one, &fates[6..]), fate(rows[i], one, &fates[4..]));
        V::select(four_a & four_b, fate(rows[i], one, &fates[8..]), V::select(four_a ^ four_b, from_four, below_four))
    })
}

/// The next state by the first of `fates`, or by the second where the total is odd.
#[inline(always)]
fn fate<V: Lanes>(cell: V, odd: V, fates: &[[u64; 2]]) -> V {
    let if_even = V::select(cell, V::splat(fates[0][1]), V::splat(fates[0][0]));
    V::select(
        odd,
        V::select(cell, V::splat(fates[1][1]), V::splat(fates[1][0])),
        if_even,
    )
}

/// Any table as a binary decision diagram: a list of choices between two earlier values, each made
/// by one cell of the block. Values 0 and 1 are dead and alive, and each choice adds the next.
#[derive(Clone, Default)]
pub(super) struct Diagram {
    /// For each bit of the neighbourhood, lowest first, the choices that it makes.
    choices: [Vec<[u8; 2]>; 9],
    result: u8,
}

/// A diagram's values for half a block, which is as much as stays in the first-level cache. Nine
/// inputs make at most 141 choices, so a `u8` names any value.
#[repr(align(64))]
struct Values([[[u64; 8]; 4]; 256]);

thread_local! {
    /// Clearing this for each block would take longer than stepping it.
    static VALUES: Cell<Option<Box<Values>>> = const { Cell::new(None) };
}

impl Values {
    #[cold]
    fn new() -> Box<Self> {
        let mut values = Box::new(Self([[[0; 8]; 4]; 256]));
        values.0[1] = [[u64::MAX; 8]; 4];
        values
    }
}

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

    /// One generation.
    #[inline(always)]
    pub(super) fn step<V: Lanes>(&self, rows: &Rows<V>) -> Rows<V> {
        let mut values = VALUES.take().unwrap_or_else(Values::new);
        let around: [Rows<V>; 3] = [
            eight!(i => below(rows, i)),
            *rows,
            eight!(i => above(rows, i)),
        ];
        let mut next = *rows;
        for half in [0, 4] {
            let (values, mut count): (_, u8) = (&mut values.0, 2);
            for (row, choices) in around.iter().zip(self.choices.as_chunks::<3>().0) {
                let [a, b, c, d] = [row[half], row[half + 1], row[half + 2], row[half + 3]];
                let columns = [
                    [a.shr(1), b.shr(1), c.shr(1), d.shr(1)],
                    [a, b, c, d],
                    [a.shl(1), b.shl(1), c.shl(1), d.shl(1)],
                ];
                for (cells, choices) in columns.into_iter().zip(choices) {
                    for &[dead, alive] in choices {
                        for (i, cell) in cells.into_iter().enumerate() {
                            let (dead, alive) = (
                                &values[usize::from(dead)][i],
                                &values[usize::from(alive)][i],
                            );
                            V::select(cell, V::load(alive), V::load(dead))
                                .store(&mut values[usize::from(count)][i]);
                        }
                        count += 1;
                    }
                }
            }
            for (row, result) in next[half..]
                .iter_mut()
                .zip(&values[usize::from(self.result)])
            {
                *row = V::load(result);
            }
        }
        VALUES.set(Some(values));
        next
    }
}
