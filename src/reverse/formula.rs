//! One question for the solver: can some cells of earlier generations be set so that they become the target?

use batsat::Lit;

use super::clauses::Cause;
use super::counters::Counters;
use super::solver::{Solver, State};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::table::{AROUND, Table, bit_at};
use crate::support::hash::HashMap;
use crate::universe::bitmap::Bitmap;

/// One generation before the target.
pub(super) struct Layer<'a> {
    /// The cells that may live. All others are dead.
    pub(super) free: Vec<Point>,
    /// The cells whose next state is held to the rule.
    pub(super) ruled: Vec<Point>,
    pub(super) table: Table,
    pub(super) causes: &'a [Cause],
}

pub(super) struct Formula<'a> {
    /// The earliest first.
    pub(super) layers: Vec<Layer<'a>>,
    pub(super) target: &'a Bitmap,
    /// For each place beyond the edge of a grid, the cell that is seen there.
    pub(super) images: &'a HashMap<Point, Point>,
}

/// The state that the solver tries first for a cell, while no clause forces another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guess {
    /// Always try dead first. This gives sparse starts, but is slow where such starts are rare.
    AlwaysDead,
    /// `Dead` and `AsInTarget` set only the first try. Later the solver tries the state that the cell last had.
    Dead,
    AsInTarget,
}

pub(super) enum Answer {
    /// The live cells of the earliest layer.
    Start(Vec<Point>),
    Impossible,
    Unknown,
}

impl Formula<'_> {
    pub(super) fn solve(&self, guess: Guess, solver: &mut Solver) -> Result<Answer> {
        let mut variable = |&cell: &Point| {
            let is_alive = guess == Guess::AsInTarget && self.target.get(cell);
            (cell, solver.literal(is_alive, guess == Guess::AlwaysDead))
        };
        let variables: Vec<HashMap<Point, Lit>> = (self
            .layers
            .iter()
            .map(|layer| layer.free.iter().map(&mut variable).collect()))
        .collect();
        let state = |generation: usize, place: Point| {
            let cell = *self.images.get(&place).unwrap_or(&place);
            match variables.get(generation) {
                Some(free) => free
                    .get(&cell)
                    .map_or(State::Known(false), |&lives| State::Free(lives)),
                None => State::Known(self.target.get(cell)),
            }
        };
        for (generation, layer) in self.layers.iter().enumerate() {
            let counts = layer.table.counts().filter(|_| self.layers.len() > 1);
            let (mut counters, now) = (counts.map(Counters::new), |place| state(generation, place));
            for &cell in &layer.ruled {
                let next = state(generation + 1, cell);
                match &mut counters {
                    Some(counters) => counters.rule(cell, now, next, solver),
                    None => rule_by_causes(cell, now, next, layer.causes, solver),
                }
                solver.check()?;
            }
        }
        Ok(match solver.solve()? {
            Some(true) => {
                let is_alive = |cell: &Point| solver.is_true(variables[0][cell]);
                Answer::Start(
                    self.layers[0]
                        .free
                        .iter()
                        .copied()
                        .filter(is_alive)
                        .collect(),
                )
            }
            Some(false) => Answer::Impossible,
            None => Answer::Unknown,
        })
    }
}

/// Adds a clause for each cause: the next state is the one that the cause gives, or a cell differs from the cause.
fn rule_by_causes(
    cell: Point,
    state: impl Fn(Point) -> State,
    next: State,
    causes: &[Cause],
    solver: &mut Solver,
) {
    let around = AROUND.map(|(x, y)| (bit_at(x, y), state(cell.offset(x, y))));
    for cause in causes {
        let cells = around.iter().filter(|(bit, _)| cause.cells & bit != 0);
        let others = cells.map(|&(bit, state)| (state, cause.states & bit == 0));
        solver.add([(next, cause.lives)].into_iter().chain(others));
    }
}
