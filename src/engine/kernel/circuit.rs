//! A rule's table in a form that steps many cells at once. The cheapest form that fits is taken.
//!
//! | Form | Fits | Operations for a vector, with AVX2 |
//! |---|---|--:|
//! | `life` | B3/S23 | 17 |
//! | `named` | The other rules that have a name, each compiled in, where there are vectors | 20 to 35 |
//! | `counts` | Any rule in which only the number of neighbours matters | about 40 |
//! | `letters` | Those with a few of Hensel's letters changed | about 15 more for each |
//! | `table` | Any rule | about 150 |

use super::counts::{BySquare, Counts};
use super::letters::{Change, Letters};
use super::life::Life;
use super::named::Named;
use super::rows::WithGates;
use super::table::LookUp;
use crate::rule::table::Table;
use crate::support::simd::InstructionSet;

/// With more letters changed, the table is quicker.
const MOST_LETTERS: usize = 10;

#[derive(Clone)]
pub(super) enum Circuit {
    Life,
    Named(Named),
    Counts(BySquare<Counts>),
    NearLife(Letters<Life>),
    NearCounts(Letters<Counts>),
    Table(LookUp),
}

impl Circuit {
    pub(super) fn new(table: &Table, instructions: InstructionSet) -> Self {
        if *table == Table::life() {
            return Self::Life;
        }
        if let Some(named) = Named::of(table).filter(|_| instructions.has_vectors()) {
            return Self::Named(named);
        }
        if let Some((birth, survival)) = table.counts() {
            return Self::Counts(BySquare(Counts::new(birth, survival)));
        }
        let few_changes =
            |base: &Table| Change::between(base, table).filter(|it| it.len() <= MOST_LETTERS);
        let (birth, survival) = table.nearest_counts();
        match (
            few_changes(&Table::life()),
            few_changes(&Table::from_counts(birth, survival)),
        ) {
            // Life's gates save more than one letter costs.
            (Some(changes), Some(fewest)) if changes.len() <= fewest.len() + 1 => {
                Self::NearLife(Letters(Life, changes))
            }
            (_, Some(changes)) => Self::NearCounts(Letters(Counts::new(birth, survival), changes)),
            (_, None) => Self::Table(LookUp::new(table)),
        }
    }

    /// Roughly the time of a generation, as a multiple of Life's.
    pub(super) fn cost(&self) -> usize {
        match self {
            Self::Life | Self::Named(_) => 1,
            Self::Counts(_) => 2,
            Self::NearLife(_) | Self::NearCounts(_) => 4,
            Self::Table(_) => 8,
        }
    }

    /// Does `work` in a loop that is compiled for this form alone.
    #[inline]
    pub(super) fn run<W: WithGates>(&self, work: W) -> W::Output {
        match self {
            Self::Life => work.run(&Life),
            Self::Named(named) => named.run(work),
            Self::Counts(gates) => work.run(gates),
            Self::NearLife(gates) => work.run(gates),
            Self::NearCounts(gates) => work.run(gates),
            Self::Table(gates) => work.run(gates),
        }
    }
}
