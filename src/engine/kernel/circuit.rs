//! A rule's table in a form that steps many cells at once. The cheapest form that fits is taken.
//!
//! | Form | Fits | Time, as a multiple of Life's |
//! |---|---|--:|
//! | `life` | B3/S23 | 1 |
//! | `named` | The other rules that have a name, each compiled in, where there are vectors | 1 to 2 |
//! | `counts` | Any rule in which only the number of neighbours matters | 2.5 |
//! | `letters` | Life or such a rule, with a few of Hensel's letters changed | 1 more for each letter |
//! | `table` | Any rule | 8 |

use super::counts::{BySquare, Counts};
use super::letters::{Change, Letters};
use super::life::Life;
use super::named::Named;
use super::rows::WithGates;
use super::table::LookUp;
use crate::rule::table::Table;
use crate::support::simd::InstructionSet;

const TABLE_COST: usize = 8;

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
        let (birth, survival) = table.nearest_counts();
        let near_life = Change::between(&Table::life(), table)
            .map(|changes| Self::NearLife(Letters(Life, changes)));
        let near_counts = Change::between(&Table::from_counts(birth, survival), table)
            .map(|changes| Self::NearCounts(Letters(Counts::new(birth, survival), changes)));
        let by_letters = near_life
            .into_iter()
            .chain(near_counts)
            .min_by_key(Self::cost);
        // Without vectors the table looks up one cell at a time, so any number of letters is quicker.
        by_letters
            .filter(|circuit| circuit.cost() < TABLE_COST || !instructions.has_vectors())
            .unwrap_or_else(|| Self::Table(LookUp::new(table)))
    }

    /// Roughly the time of a generation, as a multiple of Life's.
    pub(super) fn cost(&self) -> usize {
        match self {
            Self::Life | Self::Named(_) => 1,
            Self::Counts(_) => 2,
            Self::NearLife(Letters(_, changes)) => 2 + changes.len(),
            Self::NearCounts(Letters(_, changes)) => 4 + changes.len(),
            Self::Table(_) => TABLE_COST,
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
