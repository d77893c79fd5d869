//! `Serialize` for the report on a solution, in the form that `--json` prints.

use serde::{Serialize, Serializer};

use crate::judge::{Cells, Report};
use crate::limits::MAX_LISTED_CELLS;

/// A board is its rows, and a set its pairs of x and y, or `null` if they are too many to list.
impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Board(board) => serializer.collect_seq(board.rows()),
            Self::Set(set) if set.population() > MAX_LISTED_CELLS.into() => {
                serializer.serialize_none()
            }
            Self::Set(set) => serializer.collect_seq(set.cells().map(|cell| (cell.x, cell.y))),
        }
    }
}

#[derive(Serialize)]
struct Totals<'a> {
    cases: usize,
    wrong: usize,
    cells: u128,
    wrong_cells: u128,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    wrong_cases: &'a [usize],
    #[serde(flatten)]
    smallest: Option<Smallest<'a>>,
}

#[derive(Serialize)]
struct Smallest<'a> {
    case: &'a Cells,
    expected: &'a Cells,
    got: Option<&'a Cells>,
    reasons: &'a [String],
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let totals = Totals {
            cases: self.cases,
            wrong: self.wrong.len(),
            cells: self.cells,
            wrong_cells: self.wrong_cells,
            wrong_cases: if self.has_numbers { &self.wrong } else { &[] },
            smallest: self.smallest.as_ref().map(|mistake| Smallest {
                case: &mistake.case,
                expected: &mistake.expected,
                got: mistake.got.as_ref().ok(),
                reasons: &mistake.reasons,
            }),
        };
        totals.serialize(serializer)
    }
}
