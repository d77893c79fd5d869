//! A case or an answer: a board, or a set of live cells.

use crate::board::Board;
use crate::error::{Error, Result};
use crate::format::detect::Wishes;
use crate::geometry::Point;
use crate::io::Input;
use crate::pattern::Pattern;
use crate::support::text::grouped;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cells {
    Board(Board),
    /// The pattern has no rule or notes, so two sets with the same cells compare equal.
    Set(Pattern),
}

/// Of two cases, the one with the lesser size is the easier to understand.
pub(super) type Size = (u128, u128);

impl Cells {
    pub(super) fn set(pattern: &Pattern) -> Self {
        Self::Set(pattern.cells_only())
    }

    /// For a board, its area and then its population. For a set, its population and then the total distance of its
    /// cells from 0,0. Negative coordinates count as a little further.
    pub(super) fn size(&self) -> Size {
        let far = |at: i64| 2 * u128::from(at.unsigned_abs()) + u128::from(at < 0);
        match self {
            Self::Board(board) => (board.as_bytes().len() as u128, board.population() as u128),
            Self::Set(set) => {
                let distances = set
                    .cells()
                    .take(1 << 16)
                    .map(|cell| far(cell.x) + far(cell.y));
                (set.population(), distances.sum())
            }
        }
    }

    /// As JSON: rows, or pairs of x and y.
    pub(super) fn to_json(&self) -> String {
        let text = match self {
            Self::Board(board) => format!("{:?}", board.to_rows()),
            Self::Set(set) => format!(
                "{:?}",
                Vec::from_iter(sorted(set).iter().map(|it| [it.x, it.y]))
            ),
        };
        text.replace(' ', "")
    }

    /// For people, and in a form that `lifeplane step` reads.
    pub(super) fn to_text(&self) -> String {
        const MOST_SHOWN: u128 = 1000;
        match self {
            Self::Board(board) if self.size().0 > MOST_SHOWN => {
                format!("{} rows of {} cells", board.height(), board.width())
            }
            Self::Board(_) => self.to_json(),
            Self::Set(set) if set.population() > MOST_SHOWN / 5 => {
                format!("{} cells", grouped(set.population()))
            }
            Self::Set(set) => {
                let pairs = sorted(set)
                    .into_iter()
                    .map(|it| format!("({}, {})", it.x, it.y));
                format!("{{{}}}", Vec::from_iter(pairs).join(", "))
            }
        }
    }

    /// Reads a line that should be an answer to this case.
    pub(super) fn read_answer(&self, line: &str) -> Result<Self> {
        let expects_places = matches!(self, Self::Set(_));
        let wishes = Wishes {
            expects_places,
            ..Wishes::default()
        };
        let no_answer = || match expects_places {
            true => Error::invalid("expected a list of pairs such as [[0,1],[2,-3]]"),
            false => Error::invalid("expected a list of rows such as [[0,1],[1,0]]"),
        };
        if !line.starts_with(['[', '{', '(']) && line != "set()" {
            return Err(no_answer());
        }
        let input = Input::read_as(line.as_bytes(), wishes)?;
        match input.stack() {
            _ if input.is_many() || input.lists_cells() != expects_places => Err(no_answer()),
            Some(stack) => stack.try_board(0).map(Self::Board),
            None => Ok(Self::set(input.into_document()?.pattern())),
        }
    }
}

/// The live cells in reading order.
pub(super) fn sorted(set: &Pattern) -> Vec<Point> {
    let mut cells: Vec<Point> = set.cells().collect();
    cells.sort_unstable();
    cells
}
