//! Boards that are stepped together: several side by side in the dense engine, or one on the plane.

use super::Stepper;
use super::projection::Projection;
use crate::board::bytes::SHARE_CELLS;
use crate::board::{Stack, bits};
use crate::engine::dense::{Dense, Layout};
use crate::error::Result;
use crate::geometry::Rect;
use crate::support::allocate::zeroed;
use crate::support::poll::Poll;
use crate::support::threads::Threads;

/// A thread reuses one group for all its boards, so that the arrays are allocated only once.
pub(super) struct Group<'a> {
    stepper: &'a Stepper,
    stack: &'a Stack,
    threads: &'a Threads,
    cells: Cells<'a>,
}

enum Cells<'a> {
    Dense(Box<Dense>),
    Plane(Box<Projection<'a>>),
}

impl<'a> Group<'a> {
    /// Loads the boards of `stack` from `first` on, as many as `layout` holds. Without a layout, the group is one board
    /// on the plane.
    pub(super) fn new(
        stepper: &'a Stepper,
        (stack, first): (&'a Stack, usize),
        layout: Option<Layout>,
        threads: &'a Threads,
    ) -> Result<Self> {
        let rule = stepper.start.rule;
        let cells = match layout {
            Some(layout) => {
                let tables = match stepper.true_cells {
                    true => [rule.table; 2],
                    false => rule.tables(),
                };
                Cells::Dense(Dense::new(layout, &tables)?.into())
            }
            None => Cells::Plane(Projection::new(stepper, threads)?.into()),
        };
        let mut group = Self {
            stepper,
            stack,
            threads,
            cells,
        };
        group.load(first).map(|()| group)
    }

    /// Starts again with the boards from `first` on. If the stack is a lone board, it is used in place of every board.
    pub(super) fn load(&mut self, first: usize) -> Result<()> {
        let (stack, count) = (self.stack, self.stepper.boards.len());
        let index = |board: usize| if stack.is_lone() { 0 } else { board };
        match &mut self.cells {
            Cells::Dense(dense) => {
                let boards = (first..count).map(|board| stack.board(index(board)));
                dense.load(boards, self.stepper.start.generation % 2 == 1);
                Ok(())
            }
            Cells::Plane(projection) => projection.project(stack, index(first)),
        }
    }

    /// `poll` is told how many of the `generations` are done.
    pub(super) fn advance(&mut self, generations: u64, poll: Poll) -> Result<()> {
        match &mut self.cells {
            Cells::Dense(dense) => dense.advance(generations, self.threads, poll),
            Cells::Plane(projection) => projection.advance(generations, poll),
        }
    }

    /// For each board the live cells in the window, or those that differ from `against`.
    pub(super) fn populations(&self, against: Option<&Self>) -> Result<Vec<u64>> {
        let window = self.stepper.window_on_board();
        match (&self.cells, against.map(|other| &other.cells)) {
            (Cells::Dense(dense), None) => Ok(dense.populations(window, None)),
            (Cells::Dense(dense), Some(Cells::Dense(other))) => {
                Ok(dense.populations(window, Some(other)))
            }
            (Cells::Plane(projection), None) => Ok(vec![projection.population()]),
            (Cells::Plane(projection), Some(Cells::Plane(other))) => {
                let (ours, theirs) = (projection.board()?, other.board()?);
                let pairs = ours.words().iter().zip(theirs.words());
                let differences = pairs.map(|(a, b)| u64::from((a ^ b).count_ones()));
                Ok(vec![differences.sum()])
            }
            _ => unreachable!("the groups of one run have one layout"),
        }
    }

    /// Fills `frame`, which is dead and packed as in a stack, with what the window shows of a board.
    #[inline]
    pub(super) fn store(&self, board: usize, frame: &mut [u64]) -> Result<()> {
        match &self.cells {
            Cells::Dense(dense) => {
                dense.store(board, self.stepper.window_on_board(), frame);
                Ok(())
            }
            Cells::Plane(projection) => projection.store(frame),
        }
    }

    /// Like `store`, with a byte for each cell. A dense board is unpacked in bands, so no packed copy of it is needed.
    pub(super) fn unpack(&self, board: usize, frame: &mut [u8]) -> Result<()> {
        let Cells::Dense(dense) = &self.cells else {
            let mut words: Vec<u64> = zeroed(frame.len().div_ceil(64))?;
            self.store(board, &mut words)?;
            bits::unpack(&words, frame);
            return Ok(());
        };
        let window = self.stepper.window_on_board();
        let width = window.width() as usize;
        let rows = SHARE_CELLS.div_ceil(width);
        let bands = (frame.chunks_mut(rows * width)).zip((window.top..).step_by(rows));
        self.threads.share_out(bands, |(cells, top)| {
            let mut words: Vec<u64> = zeroed(cells.len().div_ceil(64))?;
            let bottom = top + (cells.len() / width) as i64;
            dense.store(
                board,
                Rect {
                    top,
                    bottom,
                    ..window
                },
                &mut words,
            );
            bits::unpack(&words, cells);
            Ok(())
        })
    }
}
