//! Rules that depend only on the number of neighbours, except for a few of Hensel's letters.
//!
//! A letter names an arrangement of a given number of live neighbours, in any orientation. Once that number is known, a
//! few gates tell one letter from the others. A cell that has a changed letter gets the opposite of the state that the
//! count alone would give.

use super::counts::{Fate, Square};
use super::rows::{Gates, Triples, eight};
use crate::rule::hensel;
use crate::rule::table::{CENTRE, FULL, Table, neighbours};
use crate::support::simd::Lanes;

/// A letter for which the rule gives the opposite of what the neighbour count alone would give.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Change {
    /// What to match: the cell's state and the three low bits of the square's total, each spread over a whole word. The
    /// totals 8 and 9 look like 0 and 1 in three bits, but the cell's state tells them apart.
    square: [u64; 4],
    count: u8,
    letter: char,
}

impl Change {
    fn new(is_alive: bool, count: u8, letter: char) -> Self {
        let spread = |bit: u8| u64::from(bit & 1).wrapping_neg();
        let total = count + u8::from(is_alive);
        Self {
            square: [
                spread(u8::from(is_alive)),
                spread(total),
                spread(total >> 1),
                spread(total >> 2),
            ],
            count,
            letter,
        }
    }

    /// The changes that turn `base` into `table`. `None` if the two differ by anything but whole letters.
    pub(super) fn between(base: &Table, table: &Table) -> Option<Vec<Self>> {
        let of = |block| {
            Some(Self::new(
                block & CENTRE != 0,
                neighbours(block) as u8,
                hensel::letter(block)?,
            ))
        };
        let differs = |block| base.lives(block) != table.lives(block);
        let mut changes: Vec<Self> = Vec::new();
        for block in (0..=FULL).filter(|&block| differs(block)) {
            changes.extend(Some(of(block)?).filter(|change| !changes.contains(change)));
        }
        let is_whole = |block| differs(block) || !of(block).is_some_and(|it| changes.contains(&it));
        (0..=FULL).all(is_whole).then_some(changes)
    }

    /// The cells in two rows that this change applies to.
    #[inline(always)]
    fn cells<V: Lanes>(&self, squares: [Square<V>; 2], rows: &[[V; 3]; 4]) -> [V; 2] {
        // With 5 or more live neighbours, the letter describes the arrangement of the dead neighbours.
        let shaped: [V; 2] = match self.count > 4 {
            true => have_letter(
                8 - self.count,
                self.letter,
                #[inline(always)]
                |row| dead(neighbours_in(rows, row)),
            ),
            false => have_letter(
                self.count,
                self.letter,
                #[inline(always)]
                |row| neighbours_in(rows, row),
            ),
        };
        [
            shaped[0].and_not(self.others(squares[0])),
            shaped[1].and_not(self.others(squares[1])),
        ]
    }

    /// The cells whose state or neighbour count does not match this change.
    #[inline(always)]
    fn others<V: Lanes>(&self, square: Square<V>) -> V {
        let ([ones, twos, fours, _], wanted) = (square.total(), &self.square);
        (square.cell ^ V::splat(wanted[0]))
            | (ones ^ V::splat(wanted[1]))
            | (twos ^ V::splat(wanted[2]))
            | (fours ^ V::splat(wanted[3]))
    }
}

#[inline(always)]
fn neighbours_in<V: Lanes>(rows: &[[V; 3]; 4], top: usize) -> [V; 8] {
    let ([nw, n, ne], [w, _, e], [sw, s, se]) = (rows[top], rows[top + 1], rows[top + 2]);
    [nw, n, ne, w, e, sw, s, se]
}

#[inline(always)]
fn dead<V: Lanes>(around: [V; 8]) -> [V; 8] {
    eight!(i => around[i] ^ V::splat(u64::MAX))
}

/// A rule by counts, and the changes to it.
#[derive(Clone)]
pub(super) struct Letters<F>(pub(super) F, pub(super) Vec<Change>);

impl<F: Fate> Gates for Letters<F> {
    #[inline(always)]
    fn next_two<V: Lanes>(&self, rows: &[Triples<V>; 4]) -> [V; 2] {
        let squares = Square::two(rows);
        let mut next = [self.0.lives(squares[0]), self.0.lives(squares[1])];
        let rows = [rows[0].cells, rows[1].cells, rows[2].cells, rows[3].cells];
        for change in &self.1 {
            // If the compiler could see that the rows stay the same, it would work out every letter before the loop.
            let cells = change.cells(squares, std::hint::black_box(&rows));
            next = [next[0] ^ cells[0], next[1] ^ cells[1]];
        }
        next
    }
}

/// Makes `have_letter` from a formula for each count and letter.
macro_rules! letters {
    (|$neighbours:pat_param| $($letter:pat => $formula:expr,)*) => {
        /// For each row, the cells whose neighbours have `letter`, if `count` of them live.
        #[inline(always)]
        pub(super) fn have_letter<V: Lanes, const N: usize>(count: u8, letter: char, rows: impl Fn(usize) -> [V; 8]) -> [V; N] {
            let mut found = [V::splat(0); N];
            match (count, letter) {
                $(
                    #[allow(unused_variables)]
                    $letter => for row in 0..N {
                        let $neighbours = rows(row);
                        found[row] = $formula;
                    },
                )*
            }
            found
        }
    };
}

// As in `named`, a search found these formulas, and a test checks each against its letter. The last arm is 4z.
letters! {
    |[nw, n, ne, w, e, sw, s, se]|
    (1, 'c') => ((ne ^ sw) | se) | nw,
    (1, 'e') => ((e ^ w) | s) | n,
    (2, 'a') => ((n | (w ^ (ne | sw)).and_not(s)) ^ (sw ^ se)).and_not((n | (w ^ (ne | sw)).and_not(s)) ^ (nw ^ ne)),
    (2, 'c') => (se ^ nw) & (sw ^ ne),
    (2, 'e') => (s ^ n) & (e | w),
    (2, 'i') => (s & n) | (e & w),
    (2, 'k') => (((se | nw).and_not(e) | s) | ne) ^ (sw.and_not(w) | ((ne.and_not(w) | nw) ^ s)),
    (2, 'n') => (sw & ne) | (nw & se),
    (3, 'a') => (w.and_not(se) ^ e).and_not(((sw | nw) ^ w) | (n ^ (ne | nw))),
    (3, 'c') => (se | nw).and_not(((n | w) | s) | e),
    (3, 'e') => (s | w).and_not(se | ne).and_not(nw | sw),
    (3, 'i') => (sw ^ ne.and_not(w)).and_not((se ^ (e | s)) | (n ^ (ne ^ e))),
    (3, 'j') => (w ^ e).and_not(s ^ ((nw ^ e) ^ se)) & (n ^ ((nw ^ e) ^ se)),
    (3, 'k') => (s ^ n.and_not(ne)).and_not(((sw | nw) ^ e) | (se ^ (sw ^ n))),
    (3, 'n') => (sw ^ (se ^ (w ^ e))).and_not((se ^ (w ^ e)) ^ ne) & (nw ^ se),
    (3, 'q') => (sw ^ (se | sw).and_not(ne)).and_not(se ^ nw),
    (3, 'r') => (n ^ w).and_not(n ^ s).and_not(e ^ w),
    (3, 'y') => (ne.and_not(n) ^ sw).and_not((ne ^ (w ^ s)) | ((s | e) ^ nw)),
    (4, 'a') => (((s ^ n) & ((((s ^ e) | nw) ^ (s ^ e).and_not(sw)) ^ e)) & (nw ^ se)).and_not(w ^ (((s ^ e) | nw) ^ (s ^ e).and_not(sw))),
    (4, 'c') => nw & ((se & sw) & ne),
    (4, 'e') => ((e & n) & s) & w,
    (4, 'i') => (sw ^ ne).and_not((ne | nw) ^ (ne.and_not(se) ^ s)).and_not(n ^ s),
    (4, 'j') => ((s & e.and_not(sw)) ^ n.and_not(nw)).and_not((ne | (se ^ (e.and_not(sw) & w))) ^ (w & s)),
    (4, 'k') => (n ^ ((ne | (w ^ s)) ^ ((w ^ s) & se))) & (sw ^ ne).and_not((s ^ nw) & (se ^ w)),
    (4, 'n') => ((e ^ (s ^ n)) ^ w).and_not((n | w) ^ (nw & (se.and_not(s ^ n) ^ ne))),
    (4, 'q') => (e ^ w).and_not(ne ^ sw).and_not(nw ^ se).and_not((n ^ w) ^ ne),
    (4, 'r') => (s.and_not(sw ^ nw) ^ w.and_not(se)).and_not(((w.and_not(se) ^ e.and_not(sw)) ^ s) | ne.and_not(n)),
    (4, 't') => (ne ^ sw).and_not(w ^ e) & (se ^ (sw ^ n)).and_not(s ^ n),
    (4, 'w') => (e ^ w) & (s ^ n).and_not(((w ^ s) ^ ne) | (se ^ nw)),
    (4, 'y') => ((sw ^ (nw ^ se)) ^ ne).and_not((s.and_not((nw ^ se).and_not(n)) | w) ^ (ne & ((nw ^ se).and_not(n) ^ nw))),
    _ => (ne ^ se).and_not(w ^ e) & (se ^ sw).and_not(n ^ s),
}
