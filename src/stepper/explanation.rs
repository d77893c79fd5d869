//! A step cell by cell, for people who are learning it.

use super::Stepper;
use crate::board::{Board, Edges, mark};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::rule::table::block_around;

/// The most cells that are explained, summed over all generations. Nobody would read more.
pub(super) const MOST_CELLS: u64 = 1 << 20;

pub(super) fn too_many_to_explain() -> Error {
    let message = "more than 2^20 cells are too many to explain: use fewer cells or generations";
    Error::new(ErrorKind::TooLarge, message)
}

/// One generation of a board, with the reason for each cell. See [`Stepper::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    before: Board,
    after: Board,
    /// Each cell's count of live neighbours, row after row.
    neighbours: Vec<u8>,
}

impl Explanation {
    /// The board before the step.
    pub fn before(&self) -> &Board {
        &self.before
    }

    /// The board after it.
    pub fn after(&self) -> &Board {
        &self.after
    }

    /// How many of the cell's neighbours were alive. Outside the board it is 0.
    pub fn neighbours(&self, x: usize, y: usize) -> u8 {
        let is_inside = x < self.before.width() && y < self.before.height();
        if is_inside {
            self.neighbours[y * self.before.width() + x]
        } else {
            0
        }
    }

    /// What the cell holds between the two passes of [`game_of_life`](crate::game_of_life): -1 if it
    /// dies, -2 if it is born, and otherwise its state.
    pub fn mark(&self, x: usize, y: usize) -> i32 {
        mark(self.before.get(x, y), self.after.get(x, y))
    }

    /// Five tables of the board's shape, each as its title and its rows: the board, the neighbours,
    /// the fates, the marks and the next board. The first title has the step's `number`.
    #[doc(hidden)]
    pub fn tables(&self, number: u64) -> [Vec<String>; 5] {
        let table = |title: &str, cell: &dyn Fn(usize, usize) -> String| {
            let row =
                |y: usize| Vec::from_iter((0..self.before.width()).map(|x| cell(x, y))).join(" ");
            let rows = (0..self.before.height()).map(row);
            [title.to_owned()].into_iter().chain(rows).collect()
        };
        let fate = |x: usize, y: usize| match (self.before.get(x, y), self.after.get(x, y)) {
            (true, true) => "lives",
            (true, false) => "dies",
            (false, true) => "born",
            (false, false) => ".",
        };
        let state = |board: &Board, x: usize, y: usize| u8::from(board.get(x, y)).to_string();
        [
            table(&format!("step {number}"), &|x, y| state(&self.before, x, y)),
            table("neighbours", &|x, y| self.neighbours(x, y).to_string()),
            table("fate", &|x, y| format!("{:5}", fate(x, y))),
            table("marks", &|x, y| format!("{:2}", self.mark(x, y))),
            table("next", &|x, y| state(&self.after, x, y)),
        ]
    }
}

impl Stepper {
    /// Each of the first `generations` steps of one board.
    ///
    /// # Errors
    ///
    /// For a stack, on a twisted or shifted grid, for a B0 rule without true cells, and for more than
    /// 2^20 cells in all.
    ///
    /// ```
    /// use lifeplane::{Board, Edges, Rule, Stepper};
    ///
    /// let board = Board::from_rows(&[[1, 1], [1, 0]])?;
    /// let steps = Stepper::new((&board).into(), Rule::default(), Edges::Dead).explain(1)?;
    /// assert_eq!((steps[0].neighbours(1, 1), steps[0].mark(1, 1)), (3, -2));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn explain(&self, generations: u64) -> Result<Vec<Explanation>> {
        let edges = self.check_explainable(generations)?;
        let (width, height) = (self.boards.width(), self.boards.height());
        let rule = self.start.rule;

        // Each frame has a ring around it, which holds what lies beyond the border.
        let frames: Vec<Board> = if edges == Edges::Infinite {
            let ringed = with_ring(&self.boards.try_board(0)?, Edges::Dead);
            Stepper::new((&ringed).into(), rule, edges)
                .film(generations, 1)?
                .boards()
                .collect()
        } else {
            self.film(generations, 1)?
                .boards()
                .map(|board| with_ring(&board, edges))
                .collect()
        };

        let count = |ringed: &Board, x: usize, y: usize| {
            let is_alive = |cell: Point| ringed.get(cell.x as usize, cell.y as usize);
            rule.live_neighbours(block_around(
                Point::new(x as i64 + 1, y as i64 + 1),
                is_alive,
            ))
        };
        let inside = |ringed: &Board| {
            let cells = tabulate(width, height, |x, y| ringed.get(x + 1, y + 1).into());
            Board::from_cells(width, height, cells)
        };
        let explain = |pair: &[Board]| Explanation {
            before: inside(&pair[0]),
            after: inside(&pair[1]),
            neighbours: tabulate(width, height, |x, y| count(&pair[0], x, y)),
        };
        Ok(frames.windows(2).map(explain).collect())
    }

    fn check_explainable(&self, generations: u64) -> Result<Edges> {
        let refuse = |message: &str| Err(Error::new(ErrorKind::Unsupported, message));
        let cells = (self.boards.width() as u64 + 2) * (self.boards.height() as u64 + 2);
        match self.plain_edges() {
            _ if !self.boards.is_lone() => {
                refuse("a step is explained for one board, not for a stack")
            }
            _ if self.start.rule.has_b0() && !self.true_cells => {
                refuse("a B0 rule is explained only with true cells")
            }
            _ if cells.saturating_mul(generations.max(1)) > MOST_CELLS => {
                Err(too_many_to_explain())
            }
            None => {
                refuse("a step is explained with dead, wrapped or infinite edges, not on this grid")
            }
            Some(edges) => Ok(edges),
        }
    }
}

fn with_ring(board: &Board, edges: Edges) -> Board {
    let (width, height) = (board.width(), board.height());
    let inner = |at: usize, side: usize| match edges {
        Edges::Wrap if side > 0 => (at + side - 1) % side,
        _ => at.wrapping_sub(1),
    };
    let cell = |x: usize, y: usize| board.get(inner(x, width), inner(y, height)).into();
    Board::from_cells(width + 2, height + 2, tabulate(width + 2, height + 2, cell))
}

fn tabulate(width: usize, height: usize, value: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    (0..width * height)
        .map(|n| value(n % width, n / width))
        .collect()
}
