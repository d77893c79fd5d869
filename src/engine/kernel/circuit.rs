//! A rule's table in a form that steps 4,096 cells at once.

use super::life;
use super::rows::{Block, Triples, above, add, below, eight, row_sums};
use crate::rule::table::{Neighbourhood, Table};
use crate::support::simd::{EACH_BYTE, Lanes};

/// For each number of live cells in the 3×3 square, the next state of a dead and of a live centre,
/// repeated in all 64 bits.
pub(super) type NextStates = [[u64; 2]; 10];

/// The general form of a table, or one of two faster ones where it allows.
#[derive(Clone)]
pub(super) enum Circuit {
    Life,
    /// Only the number of neighbours matters.
    Counts(NextStates),
    /// With each row of the 3×3 square as three bits, west lowest, the next state is bit `middle` of
    /// byte `top + 8 * bottom`.
    Table([u8; 64]),
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        match table.counts() {
            _ if *table == Table::life() => Self::Life,
            Some((birth, survival)) => Self::Counts(std::array::from_fn(|total| {
                [birth, survival << 1].map(|totals| u64::from(totals >> total & 1).wrapping_neg())
            })),
            None => Self::Table(std::array::from_fn(|index| {
                let (top, bottom) = (index as Neighbourhood % 8, index as Neighbourhood / 8);
                let lives = |middle: Neighbourhood| {
                    table.lives((top | middle << 3 | bottom << 6).reverse_bits() >> 7)
                };
                (0..8).map(|middle| u8::from(lives(middle)) << middle).sum()
            })),
        }
    }

    /// Roughly the time of a generation, as a multiple of Life's.
    pub(super) fn cost(&self) -> usize {
        match self {
            Self::Life => 1,
            Self::Counts(_) => 3,
            Self::Table(_) => 8,
        }
    }

    /// One generation.
    #[inline(always)]
    pub(super) fn step<V: Lanes>(&self, rows: &Block<V>) -> Block<V> {
        match self {
            Self::Life => life::step(rows),
            Self::Counts(next_states) => step_counts(rows, next_states),
            Self::Table(table) => step_table(rows, table),
        }
    }
}

/// A kind of [`Circuit`] as a type, so that each gets a loop of its own.
pub(super) trait Gates {
    const IS_LIFE: bool = false;

    /// The next states of the middle two of four rows.
    fn next_two<V: Lanes>(&self, rows: &[Triples<V>; 4]) -> [V; 2];
}

pub(super) struct Life;

impl Gates for Life {
    const IS_LIFE: bool = true;

    #[inline(always)]
    fn next_two<V: Lanes>(&self, rows: &[Triples<V>; 4]) -> [V; 2] {
        life::next_two(rows)
    }
}

impl Gates for NextStates {
    #[inline(always)]
    fn next_two<V: Lanes>(&self, [a, b, c, d]: &[Triples<V>; 4]) -> [V; 2] {
        [
            next_by_counts(b.cells[1], [a.sum, b.sum, c.sum], self),
            next_by_counts(c.cells[1], [b.sum, c.sum, d.sum], self),
        ]
    }
}

impl Gates for [u8; 64] {
    #[inline(always)]
    fn next_two<V: Lanes>(&self, &[a, b, c, d]: &[Triples<V>; 4]) -> [V; 2] {
        [
            next_by_table(&[a, b, c], self),
            next_by_table(&[b, c, d], self),
        ]
    }
}

#[inline(always)]
fn step_counts<V: Lanes>(rows: &Block<V>, next_states: &NextStates) -> Block<V> {
    let [ones, twos] = row_sums(rows);
    eight!(i => next_by_counts(
        rows[i],
        [[above(&ones, i), above(&twos, i)], [ones[i], twos[i]], [below(&ones, i), below(&twos, i)]],
        next_states,
    ))
}

/// The next state of `cell`, from the sums of the three rows of its 3×3 square.
#[inline(always)]
fn next_by_counts<V: Lanes>(cell: V, [a, b, c]: [[V; 2]; 3], next_states: &NextStates) -> V {
    let [one, two_a] = add(a[0], b[0], c[0]);
    let [two_b, four_a] = add(a[1], b[1], c[1]);
    let (two, four_b) = (two_a ^ two_b, two_a & two_b);
    let below_four = V::select(
        two,
        next_state(cell, one, &next_states[2..]),
        next_state(cell, one, next_states),
    );
    let from_four = V::select(
        two,
        next_state(cell, one, &next_states[6..]),
        next_state(cell, one, &next_states[4..]),
    );
    let below_eight = V::select(four_a ^ four_b, from_four, below_four);
    V::select(
        four_a & four_b,
        next_state(cell, one, &next_states[8..]),
        below_eight,
    )
}

/// The next state by `next_states[0]`, or by `next_states[1]` where the total is odd.
#[inline(always)]
fn next_state<V: Lanes>(cell: V, odd: V, next_states: &[[u64; 2]]) -> V {
    let if_even = V::select(
        cell,
        V::splat(next_states[0][1]),
        V::splat(next_states[0][0]),
    );
    V::select(
        odd,
        V::select(
            cell,
            V::splat(next_states[1][1]),
            V::splat(next_states[1][0]),
        ),
        if_even,
    )
}

/// Looks up one cell of each byte at a time.
#[inline(always)]
fn step_table<V: Lanes>(rows: &Block<V>, table: &[u8; 64]) -> Block<V> {
    let mut next = [V::splat(0); 8];
    for bit in 0..u8::BITS {
        let (left, right) = (u32::from(bit == 0), bit.saturating_sub(1));
        let triples = eight!(i => rows[i].shl(left).shr(right) & V::splat(7 * EACH_BYTE));
        next = eight!(i => {
            let lives = V::look_up(table, above(&triples, i) | below(&triples, i).shl(3), triples[i]);
            next[i] | (lives & V::splat(EACH_BYTE << bit))
        });
    }
    next
}

/// Like [`step_table`] for the middle one of three rows. A cell's neighbours are given, since they
/// need not be the bits beside it.
#[inline(always)]
fn next_by_table<V: Lanes>([above, own, below]: &[Triples<V>; 3], table: &[u8; 64]) -> V {
    let mut next = V::splat(0);
    for bit in 0..u8::BITS {
        let index = triple(above, bit) | triple(below, bit).shl(3);
        next = next | (V::look_up(table, index, triple(own, bit)) & V::splat(EACH_BYTE << bit));
    }
    next
}

/// For cell `bit` of each byte, its west neighbour, itself and its east one as the lowest bits.
#[inline(always)]
fn triple<V: Lanes>(row: &Triples<V>, bit: u32) -> V {
    let ([west, cell, east], low) = (row.cells, V::splat(EACH_BYTE));
    (west.shr(bit) & low) | (cell.shr(bit) & low).shl(1) | (east.shr(bit) & low).shl(2)
}
