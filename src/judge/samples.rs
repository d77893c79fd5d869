//! The cases that a solution gets. They aim at the mistakes that people make.

use super::Cells;
use crate::board::Board;
use crate::error::Result;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::support::hash::split_mix;

/// Coordinates at which the integer types and packed keys that programs use overflow. The last is still exact as a
/// float, which is JavaScript's only number type.
const LIMITS: [i64; 7] = [1 << 7, 1 << 10, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 49];

/// A seeded generator of random numbers, each below the bound that it is given.
fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut numbers = split_mix(seed);
    move |bound| (numbers.next().unwrap_or_default() % bound as u64) as usize
}

fn board(width: usize, height: usize, is_alive: impl Fn(usize, usize) -> bool) -> Board {
    let cell = |n: usize| u8::from(is_alive(n % width, n / width));
    Board::from_cells(width, height, (0..width * height).map(cell).collect())
}

fn every_board(width: usize, height: usize) -> impl Iterator<Item = Board> {
    let of_bits = move |bits: u32| board(width, height, |x, y| bits >> (y * width + x) & 1 == 1);
    (0..1 << (width * height)).map(of_bits)
}

fn random_board(
    width: usize,
    height: usize,
    roll: &mut impl FnMut(usize) -> usize,
) -> Result<Board> {
    let density = [0.15, 0.3, 0.4, 0.5, 0.65, 0.85][roll(6)];
    Board::random(width, height, density, roll(usize::MAX) as u64)
}

/// The boards that are the cases for dead and wrapped edges.
pub(super) fn boards(seed: u64) -> Result<Vec<Cells>> {
    let roll = &mut dice(seed);
    // Every board up to 3 by 3. The middle cell meets all 512 neighbourhoods, and the other cells cover every corner
    // and border.
    let small = (1..=3).flat_map(|width| (1..=3).map(move |height| (width, height)));
    let mut boards: Vec<Board> = small.flat_map(|(w, h)| every_board(w, h)).collect();
    for (width, height) in [(4, 4), (5, 7), (8, 5)] {
        let edges = |x: usize, y: usize| {
            usize::from(x == 0 || x == width - 1) + usize::from(y == 0 || y == height - 1)
        };
        boards.extend((0..=3).map(|least| board(width, height, |x, y| edges(x, y) >= least)));
    }
    // Programs that pack cells into words go wrong where a word ends.
    for long in [4, 5, 6, 7, 9, 16, 25, 31, 32, 33, 63, 64, 65, 130] {
        for short in 1..=3 {
            boards.extend([
                random_board(long, short, roll)?,
                random_board(short, long, roll)?,
            ]);
        }
    }
    for (count, longest) in [(400, 8), (60, 25)] {
        for _ in 0..count {
            boards.push(random_board(
                3 + roll(longest - 2),
                3 + roll(longest - 2),
                roll,
            )?);
        }
    }
    boards.push(random_board(70, 70, roll)?);
    Ok(boards.into_iter().map(Cells::Board).collect())
}

fn cells_at(board: &Board, (x, y): (i64, i64)) -> Vec<Point> {
    let cells = board.spans().flat_map(|span| span.cells());
    cells.map(|cell| cell.offset(x, y)).collect()
}

/// The sets of cells that are the cases for the infinite plane.
pub(super) fn sets(seed: u64) -> Result<Vec<Cells>> {
    let roll = &mut dice(seed);
    let mut sets: Vec<Vec<Point>> = every_board(3, 3).map(|it| cells_at(&it, (1, 1))).collect();
    let (row, column) = (board(3, 1, |_, _| true), board(1, 3, |_, _| true));
    let places = LIMITS.iter().flat_map(|&limit| [limit, -limit]).chain([0]);
    for at in places {
        for near in at - 1..=at + 1 {
            sets.extend([cells_at(&row, (1, near)), cells_at(&column, (near, 1))]);
        }
        for _ in 0..4 {
            let mut clump = |x: i64, y: i64| -> Result<Vec<Point>> {
                Ok(cells_at(&random_board(6, 6, roll)?, (x - 3, y - 3)))
            };
            sets.extend([clump(at, at)?, clump(at, -at)?]);
            // Clumps that lie far apart must not affect each other through a short hash or an overflow.
            sets.extend([
                [clump(0, 0)?, clump(at, 0)?].concat(),
                [clump(0, 0)?, clump(0, at)?].concat(),
            ]);
            sets.push([clump(-at, at)?, clump(at, -at)?, clump(1, 0)?].concat());
        }
    }
    for (count, longest) in [(150, 8), (10, 25)] {
        for _ in 0..count {
            let corner = (roll(40) as i64 - 20, roll(40) as i64 - 20);
            sets.push(cells_at(
                &random_board(1 + roll(longest), 1 + roll(longest), roll)?,
                corner,
            ));
        }
    }
    (sets
        .into_iter()
        .map(|cells| Pattern::from_cells(cells).map(Cells::Set)))
    .collect()
}
