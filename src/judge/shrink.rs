//! The cases that are a little smaller than a given one. Trying these, again and again, shrinks a failure.

use super::Cells;
use super::cells::sorted;
use crate::board::Board;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::support::hash::HashSet;

/// A list is cut into at most about this many parts, so that a round of shrinking stays quick.
const MOST_PARTS: usize = 160;

/// The cases that are a little smaller than `case`, smallest first.
pub(super) fn smaller_than(case: &Cells) -> Vec<Cells> {
    let mut cases: Vec<Cells> = match case {
        Cells::Board(board) => smaller_boards(board).map(Cells::Board).collect(),
        Cells::Set(set) => (smaller_sets(&sorted(set)).into_iter())
            .filter_map(|cells| Pattern::from_cells(cells).ok().map(Cells::Set))
            .collect(),
    };
    let (size, mut seen) = (case.size(), HashSet::default());
    cases.retain(|other| other.size() < size && seen.insert(other.clone()));
    cases.sort_by_cached_key(Cells::size);
    cases
}

/// Copies of `items` that each lack one part: a half, then a quarter and so on, down to a single item or to the
/// smallest part that `MOST_PARTS` allows.
fn without_parts<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let lengths = std::iter::successors(Some(items.len().div_ceil(2)), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    let lengths = lengths.filter(|&length| length > 0 && length * MOST_PARTS >= items.len());
    let parts = lengths.flat_map(|length| {
        (0..items.len())
            .step_by(length)
            .map(move |at| (at, at + length))
    });
    parts
        .map(|(at, end)| [&items[..at], items.get(end..).unwrap_or_default()].concat())
        .collect()
}

/// Variants of `board` with fewer rows, fewer columns or fewer live cells.
fn smaller_boards(board: &Board) -> impl Iterator<Item = Board> {
    let [columns, rows] = [board.width(), board.height()].map(|side| Vec::from_iter(0..side));
    let pick = |columns: &[usize], rows: &[usize]| {
        let cells = rows
            .iter()
            .flat_map(|&y| columns.iter().map(move |&x| u8::from(board.get(x, y))));
        Board::from_cells(columns.len(), rows.len(), cells.collect())
    };
    let narrower = without_parts(&columns)
        .into_iter()
        .map(|it| pick(&it, &rows));
    let lower = without_parts(&rows)
        .into_iter()
        .map(|it| pick(&columns, &it));
    let mut boards: Vec<Board> = narrower.chain(lower).collect();

    let area = board.as_bytes().len();
    let live: Vec<usize> = (0..area).filter(|&at| board.as_bytes()[at] == 1).collect();
    boards.extend(without_parts(&live).into_iter().map(|kept| {
        let cells = (0..area).map(|at| u8::from(kept.binary_search(&at).is_ok()));
        Board::from_cells(board.width(), board.height(), cells.collect())
    }));
    boards
        .into_iter()
        .filter(|board| !board.as_bytes().is_empty())
}

/// Variants of `cells` with fewer cells, or with all the cells or one clump of them moved nearer to 0,0.
fn smaller_sets(cells: &[Point]) -> Vec<Vec<Point>> {
    let mut sets = without_parts(cells);
    for (along_x, along_y) in [(1, 0), (0, 1)] {
        let place = |cell: &Point| cell.x * along_x + cell.y * along_y;
        let mut places: Vec<i64> = cells.iter().map(place).collect();
        places.sort_unstable();
        for clump in places.chunk_by(|a, b| b - a <= 2).take(MOST_PARTS) {
            let (first, is_in_clump) = (clump[0], |cell: &Point| clump.contains(&place(cell)));
            let powers =
                (0..=first.unsigned_abs().max(1).ilog2()).map(|power| first.signum() << power);
            for by in powers.chain([first, first - 1]) {
                let moved = |cell: &Point| cell.offset(-by * along_x, -by * along_y);
                let with_clump_moved = |cell: &Point| {
                    if is_in_clump(cell) {
                        moved(cell)
                    } else {
                        *cell
                    }
                };
                sets.extend([
                    cells.iter().map(moved).collect(),
                    cells.iter().map(with_clump_moved).collect(),
                ]);
            }
        }
    }
    sets
}
