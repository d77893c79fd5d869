//! Steps a universe among walls, and notes where its cells have been.

use crate::error::Result;
use crate::geometry::{Point, Rect, Span};
use crate::rule::Rule;
use crate::rule::table::{AROUND, bit_at};
use crate::support::poll::Poll;
use crate::universe::Universe;
use crate::universe::bitmap::Bitmap;

pub(super) struct Walls {
    cells: Bitmap,
    /// The walls, and the cells that touch one.
    pub(super) near: Bitmap,
}

impl Walls {
    /// The walls at `cells`. On a grid with joined edges, a wall also touches the cells across the join.
    pub(super) fn of(cells: Bitmap, rule: &Rule) -> Self {
        let mut all = cells.cells();
        for wall in cells.cells() {
            (rule.grid).inspect(|grid| grid.images(wall, 1, |image| all.push(image)));
        }
        let touching = rule.touching();
        let around = (AROUND.iter()).filter(|&&(x, y)| touching & bit_at(x, y) != 0);
        let near = around.flat_map(|&(x, y)| all.iter().map(move |wall| wall.offset(x, y)));
        Self {
            near: Bitmap::of_cells(near.filter(|&cell| Rect::PLANE.contains(cell))),
            cells,
        }
    }
}

pub(super) struct Trace {
    /// The live cells, now and a generation ago.
    now: Bitmap,
    before: Bitmap,
    /// The cells that have lived.
    pub(super) ever: Bitmap,
    /// The cells, among those given to `new`, that have never died.
    pub(super) always: Bitmap,
}

impl Trace {
    pub(super) fn new(universe: &Universe, mut always: Bitmap) -> Self {
        let now = Bitmap::of(universe);
        always.intersect(&now);
        Self {
            ever: now.clone(),
            before: Bitmap::default(),
            now,
            always,
        }
    }

    /// Runs one generation. Even after an error, the trace matches the generation that the universe has reached.
    pub(super) fn step(
        &mut self,
        universe: &mut Universe,
        walls: &Walls,
        poll: Poll,
    ) -> Result<()> {
        let next = universe.generation + 1;
        let outcome = universe.run_to(next, poll);
        if universe.generation == next {
            std::mem::swap(&mut self.now, &mut self.before);
            self.now.clear();
            self.now.add(universe);
            for cell in self.take_killed(walls) {
                universe.set_cell(cell, false)?;
            }
            for (first, bits) in self.now.words() {
                self.ever.add_word(first, bits);
            }
            self.always.intersect(&self.now);
        }
        outcome.map_err(|stop| universe.explain(stop))
    }

    /// Removes the cells that were born on a wall, or have survived beside one.
    fn take_killed(&mut self, walls: &Walls) -> Vec<Point> {
        let mut killed: Vec<Point> = Vec::new();
        if walls.cells.words().len() > 0 {
            self.now.retain(|first, bits| {
                let beside = walls.near.word(first) & self.before.word(first);
                let (Point { x, y }, bits) = (first, bits & (walls.cells.word(first) | beside));
                killed.extend(Span { x, y, bits }.cells());
                !bits
            });
        }
        killed
    }
}
