//! A circuit for each rule that has a name, so that the compiler makes a loop of just its gates.
//!
//! Each formula is the shortest that a random search found, counting a repeated term once. The formulas are not meant
//! to be read: a test checks each against its rule on all 512 neighbourhoods.

use super::counts::{BySquare, Fate, Square};
use super::letters::have_letter;
use super::rows::WithGates;
use crate::rule::Rule;
use crate::rule::table::Table;
use crate::support::lazy::Lazy;
use crate::support::simd::Lanes;

/// Makes a type for each rule, and `Named` to choose among them. The type's name is the rule's.
macro_rules! named {
    (|$square:pat_param| $($rule:ident => $formula:expr,)*) => {
        $(
            struct $rule;

            impl Fate for $rule {
                const IS_NAMED: bool = true;

                #[inline(always)]
                #[allow(unused_variables)]
                fn lives<V: Lanes>(&self, $square: Square<V>) -> V {
                    $formula
                }
            }
        )*

        #[derive(Clone, Copy)]
        pub(super) enum Named {
            $($rule,)*
        }

        pub(super) const NAMED: &[(&str, Named)] = &[$((stringify!($rule), Named::$rule),)*];

        impl Named {
            #[inline]
            pub(super) fn run<W: WithGates>(self, work: W) -> W::Output {
                match self {
                    $(Self::$rule => work.run(&BySquare($rule)),)*
                }
            }
        }
    };
}

named! {
    |Square { cell, singles: s, pairs: p, around }|
    B36S23 => ((s.mixed ^ p.odd) ^ (cell.and_not(s.odd) ^ s.odd)).and_not(p.mixed ^ (cell.and_not(s.odd) | s.mixed)),
    B2S => (p.odd ^ s.mixed).and_not(((p.mixed ^ p.odd) | cell) | s.odd),
    B3678S34678 => (p.odd ^ s.mixed) ^ (((p.mixed ^ s.mixed) & ((cell ^ p.odd) | s.mixed)) | (s.odd ^ cell)),
    B34S34 => (s.odd.and_not(cell).and_not(s.mixed) ^ p.mixed).and_not((p.odd ^ s.mixed) ^ s.odd.and_not(s.odd.and_not(cell))),
    B3S012345678 => s.odd.and_not(s.mixed ^ p.mixed).and_not(s.mixed.and_not(p.odd)) | cell,
    B35678S5678 => (((p.odd ^ s.odd.and_not(cell)) ^ p.mixed) & ((s.mixed | p.odd) ^ (s.odd & p.mixed))) ^ s.odd.and_not(cell),
    B345S5 => (((s.odd ^ p.odd) ^ s.mixed).and_not(s.mixed) ^ p.mixed).and_not(cell ^ ((s.odd ^ p.odd) ^ s.mixed).and_not(s.odd)),
    B1357S1357 => cell ^ s.odd,
    B1357S02468 => s.odd,
    B368S245 => ((cell.and_not(p.odd) | (p.mixed ^ s.odd)) ^ p.odd).and_not((s.mixed ^ p.mixed).and_not(p.odd & (cell ^ s.mixed))),
    B234S => (s.mixed.and_not(p.odd) ^ (p.mixed ^ s.odd.and_not(s.mixed))).and_not(cell).and_not(s.mixed.and_not(p.odd) & s.odd),
    B378S012345678 => cell | (s.odd | s.mixed.and_not(p.mixed)).and_not(s.mixed ^ p.odd),
    B36S125 => (s.mixed ^ (s.odd ^ p.odd)).and_not((p.mixed ^ s.mixed).and_not(cell.and_not(s.odd))),
    B3S12345 => (s.odd.and_not(s.mixed ^ p.odd) | cell) & ((p.mixed | (s.mixed ^ p.odd).and_not(s.odd)) ^ s.odd.and_not(s.mixed ^ p.odd).and_not(p.odd)),
    B3S45678 => (s.odd | ((p.odd ^ p.mixed) & (p.odd | (cell & s.mixed)))).and_not(cell ^ ((p.odd ^ p.mixed) | ((p.odd | (cell & s.mixed)) ^ s.mixed))),
    B37S23 => (s.odd ^ ((p.mixed ^ (s.odd & p.odd)) & cell)).and_not(s.mixed ^ p.odd),
    B38S23 => (((p.odd | s.odd) & p.mixed) ^ (p.odd ^ (s.odd | cell))).and_not(s.mixed ^ p.odd),
    B3S238 => ((cell | s.odd) & (s.odd.and_not(p.mixed & p.odd) ^ p.mixed)).and_not(s.mixed ^ (p.mixed & p.odd)),
    B38S238 => ((s.odd ^ (s.odd | cell).and_not((s.odd | cell) ^ p.mixed)) | p.odd.and_not((s.odd | cell) ^ p.mixed)).and_not(p.odd.and_not((s.odd | cell) ^ p.mixed) ^ s.mixed),
    TLife => {
        let ([i], [q]) = (have_letter(2, 'i', #[inline(always)] |_| around), have_letter(4, 'q', #[inline(always)] |_| around));
        let (unlike, right_number) = (cell ^ s.odd, p.mixed ^ s.odd.and_not(s.mixed));
        ((unlike | s.odd.and_not(i)) & right_number).and_not((p.odd ^ s.mixed).and_not(q.and_not(unlike)))
    },
    LeapLife => {
        // For a cell with two live neighbours, this test for `3q` matches the arrangement `2n`, so one test serves
        // both.
        let [q] = have_letter(3, 'q', #[inline(always)] |_| around);
        let either = (cell | q | s.odd).and_not(s.odd ^ p.odd ^ s.mixed);
        (either ^ (q | s.odd)).and_not((p.odd | either) ^ p.mixed)
    },
}

impl Named {
    pub(super) fn of(table: &Table) -> Option<Self> {
        static TABLES: Lazy<Vec<(Table, Named)>> = Lazy::new(|| {
            let table = |notation: &str| Some(notation.parse::<Rule>().ok()?.table);
            NAMED
                .iter()
                .filter_map(|&(notation, named)| Some((table(notation)?, named)))
                .collect()
        });
        TABLES
            .iter()
            .find(|(own, _)| own == table)
            .map(|&(_, named)| named)
    }
}
