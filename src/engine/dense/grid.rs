//! A universe's whole bounded grid, held in the dense engine, where the grid's edges cost almost nothing.

use std::ops::ControlFlow;

use super::{Dense, Layout};
use crate::board::{Edges, bits};
use crate::engine::{Backend, Run, Stop, View, Workload, bounds_of};
use crate::error::ErrorKind;
use crate::geometry::{Point, Rect, Span};
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::rule::grid::Grid;
use crate::support::poll::{Poll, Progress};

#[derive(Clone)]
pub(crate) struct DenseGrid {
    dense: Dense,
    area: Rect,
}

impl DenseGrid {
    /// `None` if the grid is unbounded, twisted or shifted.
    pub(crate) fn layout(grid: &Grid) -> Option<Layout> {
        Some(Layout {
            width: grid.width as usize,
            height: grid.height as usize,
            margin: 0,
            wraps: Edges::of_grid(*grid)? == Edges::Wrap,
            boards: 1,
        })
    }

    /// `None` if the rule's grid has no layout, or there is no memory.
    pub(crate) fn new(cells: &dyn View, rule: &Rule) -> Option<Self> {
        let grid = rule.grid?;
        let dense = Dense::new(Self::layout(&grid)?, &rule.tables()).ok()?;
        let mut own = Self {
            dense,
            area: grid.area(),
        };
        for span in cells.spans(own.area) {
            let at = own.bit_of(Point::new(span.x, span.y));
            bits::add(bytemuck::cast_slice_mut(&mut own.dense.now), at, span.bits);
        }
        Some(own)
    }

    fn bit_of(&self, cell: Point) -> usize {
        let rows = self.dense.layout.place(0);
        rows.first
            + (cell.y - self.area.top) as usize * rows.pitch
            + (cell.x - self.area.left) as usize
    }
}

impl View for DenseGrid {
    fn get(&self, cell: Point) -> bool {
        self.spans(Rect::of_cell(cell)).next().is_some()
    }

    fn population(&self) -> u128 {
        self.dense.kernel.count(self.dense.cells()).into()
    }

    fn bounds(&self) -> Option<Rect> {
        bounds_of(self.spans(self.area))
    }

    /// In reading order.
    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_> {
        let words: &[u64] = bytemuck::cast_slice(&self.dense.now);
        let spans = window
            .intersection(self.area)
            .into_iter()
            .flat_map(move |shown| {
                let row = move |y| {
                    (shown.left..shown.right)
                        .step_by(64)
                        .map(move |x| Point::new(x, y))
                };
                (shown.top..shown.bottom)
                    .flat_map(row)
                    .map(move |first| Span {
                        x: first.x,
                        y: first.y,
                        bits: bits::read(
                            words,
                            self.bit_of(first),
                            (shown.right - first.x).min(64) as usize,
                        ),
                    })
            });
        Box::new(spans.filter(|span| span.bits != 0))
    }
}

impl Backend for DenseGrid {
    /// Runs to the target in one slice, so that a cycle is found, and polls on the way.
    fn run(&mut self, _: &Rule, run: &mut Run, poll: Poll) -> Result<(), Stop> {
        let (start, generations, threads) = (run.generation, run.remaining(), run.threads);
        self.dense.generation = start % 2;
        let mut report = |done: Progress| {
            run.generation = start + done.generation;
            run.report(poll)
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        match self.dense.advance(generations, threads, &mut report) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(Stop::Cancelled),
            Err(_) => return Err(Stop::OutOfMemory),
            Ok(()) => run.generation = run.target,
        }
        Ok(())
    }

    fn set(&mut self, cell: Point, alive: bool, _: usize) -> Result<(), Stop> {
        let at = self.bit_of(cell);
        let word = &mut bytemuck::cast_slice_mut::<_, u64>(&mut self.dense.now)[at / 64];
        *word = *word & !(1 << (at % 64)) | u64::from(alive) << (at % 64);
        Ok(())
    }

    fn to_tree(&self) -> Tree {
        Tree::from_spans(self.spans(self.area))
    }

    fn workload(&self) -> Workload {
        Workload::Tiles { tiles: 0 }
    }
}
