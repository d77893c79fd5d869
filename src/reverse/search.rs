//! Which questions the solver is asked for one target, and what its answers prove.
//!
//! The solver's running time varies wildly with its first guesses. So it is asked in rounds, each with another guess
//! and a larger budget. On a board there is only one question, and a no proves that there is no start.
//!
//! The plane has no end. There a start is looked for within a *reach* of the target's live cells, which grows from
//! round to round, and a no proves nothing. Two other questions can give a proof. One lets every cell within a given
//! margin live. The other applies the rule only to the cells near the target, and lets the cells around them be
//! anything. If even that question has no solution, the target is a Garden of Eden.
//!
//! Solving for many generations at once soon gets too hard. So each round also tries one generation at a time.

use std::ops::Range;

use super::clauses::Rules;
use super::formula::{Answer, Formula, Guess, Layer};
use super::solver::{Aim, DEAD_END, Solver};
use super::start::{Reversal, Start};
use super::target::Target;
use crate::analysis::Analyzer;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::support::hash::HashMap;
use crate::support::poll::Poll;
use crate::support::text::grouped;
use crate::universe::bitmap::Bitmap;

/// The most cells in all layers of a formula, and about how many bytes each cell takes.
const MOST_CELLS: u64 = 1 << 17;
const BYTES_PER_CELL: u64 = 12 << 10;

/// The budget of the first round, in dead ends. That round looks for a sparse start.
const FIRST_BUDGET: u64 = 300;

/// The first round seldom pays, and is skipped, on a grid of more than `SMALL_GRID` cells of which more than one in
/// `CROWDED` is alive.
const SMALL_GRID: u128 = 256;
const CROWDED: u128 = 16;

/// The budget of the second round, and the factor by which it grows in each later round. On the plane a reach that is
/// too small makes a question hard, so the rounds are shorter.
const ON_A_GRID: (u64, u64) = (30_000, 4);
const ON_THE_PLANE: (u64, u64) = (8_000, 2);

/// The test for a Garden of Eden gets this many times the budget, since for any other target it ends quickly.
const PROOF_FACTOR: u64 = 4;

/// From this round on, the solver is tuned for a proof when a no would prove that there is no start.
const PROOF_ROUND: u32 = 3;

/// While the solver gives no answer, the reach grows up to this plus the number of generations.
const AMPLE_REACH: u64 = 3;

/// For more generations than this, a search also goes back one at a time.
const FEW_GENERATIONS: u64 = 3;

/// Limits for recognising a target as only ships and oscillators: the longest period, and cells times generations.
const OBJECTS: (u64, u128) = (128, 1 << 18);

pub(super) struct Search<'a> {
    target: &'a Target,
    rules: &'a Rules,
    /// On the plane, where the start must lie.
    limit: Option<Rect>,
    images: HashMap<Point, Point>,
    /// The work that is left, and the number of the round.
    work: u64,
    round: u32,
}

/// The cells that may live before a target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    /// In each generation, the cells within this reach of the target's live cells.
    Near(u64),
    /// Every cell that could live if the start lies on the grid, or within the limit.
    Whole,
    /// For one generation: the cells within this reach obey the rule, and the cells around them may be anything.
    Open(u64),
}

impl<'a> Search<'a> {
    pub(super) fn new(
        target: &'a Target,
        rules: &'a Rules,
        margin: Option<u64>,
        effort: u64,
    ) -> Self {
        let bounds = target.pattern.bounds().filter(|_| target.grid().is_none());
        let widened =
            |(bounds, margin): (Rect, u64)| bounds.with_margin(margin).unwrap_or(Rect::PLANE);
        Self {
            target,
            rules,
            limit: bounds.zip(margin).map(widened),
            images: HashMap::default(),
            work: effort.saturating_mul(DEAD_END),
            round: 0,
        }
    }

    /// About how many bytes the first question needs. Fails if even one generation has too many cells.
    pub(super) fn first_bytes(&self) -> Result<u64> {
        let population = self.target.pattern.population();
        let cells = match self.target.grid() {
            Some(grid) => area(grid),
            None if population > MOST_CELLS.into() => population,
            None => grown(&Bitmap::of_tree(&self.target.pattern.tree), 2)
                .population()
                .into(),
        };
        if cells > MOST_CELLS.into() && self.target.generations > 0 {
            let message = format!(
                "{} cells are too many to search: the limit is {}",
                grouped(u64::try_from(cells).unwrap_or(u64::MAX)),
                grouped(MOST_CELLS)
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok((cells as u64)
            .saturating_mul(self.target.generations)
            .min(MOST_CELLS)
            * BYTES_PER_CELL)
    }

    pub(super) fn run(mut self, poll: Poll) -> Result<Start> {
        let (target, generations) = (self.target, self.target.generations);
        if let Some(cells) = self.without_solver(poll)? {
            return target.start_of(cells);
        }
        self.images = target.images();
        let (cells, is_plane) = (
            Bitmap::of_tree(&target.pattern.tree),
            target.grid().is_none(),
        );
        let is_crowded =
            |area: u128| area > SMALL_GRID && target.pattern.population() * CROWDED > area;
        self.round = u32::from(target.grid().map(area).is_some_and(is_crowded));
        let mut reach: u64 = 1;
        while self.work > 0 {
            let is_at_limit = self
                .limit
                .zip(target.pattern.bounds())
                .is_some_and(|(limit, bounds)| reach > limit.left.abs_diff(bounds.left) + 1);
            let room = if is_plane && !is_at_limit {
                Room::Near(reach)
            } else {
                Room::Whole
            };
            let answer = self.ask(&cells, 0..generations, room, poll)?;
            if let Some(Answer::Start(start)) = answer {
                return target.start_of(start);
            }
            let is_impossible = matches!(answer, Some(Answer::Impossible));
            if is_plane && (is_impossible || generations == 1) {
                let last = generations - 1..generations;
                if let Some(Answer::Impossible) =
                    self.ask(&cells, last, Room::Open(reach + 1), poll)?
                {
                    return Ok(Start::without(Reversal::GardenOfEden));
                }
            }
            if is_impossible && room == Room::Whole {
                return Ok(Start::without(Reversal::None));
            } else if (generations > FEW_GENERATIONS || answer.is_none())
                && let Some(start) = self.step_by_step(&cells, poll)?
            {
                return target.start_of(start);
            } else if answer.is_none() && generations == 1 {
                break;
            }
            if is_impossible
                || self.limit.is_some()
                || reach < AMPLE_REACH.saturating_add(generations)
            {
                reach = (reach + reach.div_ceil(3)).min(MOST_CELLS);
            }
            self.round += u32::from(!is_impossible);
        }
        Ok(Start::without(Reversal::Undecided))
    }

    /// The start in the cases that need no solver: no generations to go back, a target that never changes, or objects
    /// that need only be moved back.
    fn without_solver(&self, poll: Poll) -> Result<Option<Vec<Point>>> {
        let (pattern, generations) = (&self.target.pattern, self.target.generations);
        let is_empty = pattern.bounds().is_none() && self.target.grid().is_none();
        let is_still = || {
            !pattern.rule.has_b0()
                && pattern
                    .advanced(1)
                    .is_ok_and(|next| next.same_cells(pattern))
        };
        if generations == 0 || is_empty || is_still() {
            return Ok(Some(pattern.cells().collect()));
        } else if self.target.grid().is_some() || pattern.rule.has_b0() {
            return Ok(None);
        }
        match pattern.rewound_by(
            Analyzer::with_budget(OBJECTS.0, OBJECTS.1),
            generations,
            poll,
        ) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            earlier => {
                let cells = earlier.ok().map(|earlier| Vec::from_iter(earlier.cells()));
                Ok(cells.filter(|cells| cells.iter().all(|&cell| self.allows(cell))))
            }
        }
    }

    fn allows(&self, cell: Point) -> bool {
        self.limit.is_none_or(|limit| limit.contains(cell))
    }

    /// Goes back one generation at a time, always taking the first parent that the solver finds.
    fn step_by_step(&mut self, target: &Bitmap, poll: Poll) -> Result<Option<Vec<Point>>> {
        let mut cells = target.clone();
        for generation in (0..self.target.generations).rev() {
            let rooms = match self.target.grid() {
                Some(_) => vec![Room::Whole],
                None => (1..=AMPLE_REACH).map(Room::Near).collect(),
            };
            let mut parent: Option<Vec<Point>> = None;
            for room in rooms {
                if let Some(Answer::Start(found)) =
                    self.ask(&cells, generation..generation + 1, room, poll)?
                {
                    parent = Some(found);
                    break;
                }
            }
            match parent.filter(|_| self.work > 0 || generation == 0) {
                Some(parent) => cells = Bitmap::of_cells(parent),
                None => return Ok(None),
            }
        }
        Ok(Some(cells.cells()))
    }

    /// Asks the solver for the `generations` that lead to `target`, numbered from the start. `None` if the formula
    /// would be too large.
    fn ask(
        &mut self,
        target: &Bitmap,
        generations: Range<u64>,
        room: Room,
        poll: Poll,
    ) -> Result<Option<Answer>> {
        let is_one_of_many = generations.end - generations.start < self.target.generations;
        let Some(layers) = self.layers(target, generations, room) else {
            self.work = self.work.saturating_sub(FIRST_BUDGET * DEAD_END);
            return Ok(None);
        };
        let (second, growth) = self.target.grid().map_or(ON_THE_PLANE, |_| ON_A_GRID);
        let (guess, dead_ends) = match self.round {
            0 => (Guess::AlwaysDead, FIRST_BUDGET),
            round => (
                [Guess::AsInTarget, Guess::Dead][round as usize % 2],
                second.saturating_mul(growth.saturating_pow(round - 1)),
            ),
        };
        // Only a sparse parent is likely to have a parent of its own. The seed changes so that each round finds a
        // different one.
        let (guess, seed) = match is_one_of_many && !matches!(room, Room::Open(_)) {
            true => (Guess::AlwaysDead, self.round),
            false => (guess, 0),
        };
        let (aim, dead_ends) = match room {
            Room::Open(_) => (Aim::Proof, dead_ends.saturating_mul(PROOF_FACTOR)),
            Room::Whole if self.round >= PROOF_ROUND && !is_one_of_many => (Aim::Proof, dead_ends),
            _ => (Aim::Solution, dead_ends),
        };
        let budget = self.work.min(dead_ends.saturating_mul(DEAD_END));
        let (images, mut solver) = (&self.images, Solver::new(aim, seed, budget, poll));
        let answer = Formula {
            layers,
            target,
            images,
        }
        .solve(guess, &mut solver)?;
        self.work = self.work.saturating_sub(solver.work());
        Ok(Some(answer))
    }

    fn layers(
        &self,
        target: &Bitmap,
        generations: Range<u64>,
        room: Room,
    ) -> Option<Vec<Layer<'a>>> {
        let (count, is_start) = (generations.end - generations.start, generations.start == 0);
        let fits = |cells: u128| cells.saturating_mul(count.into()) <= MOST_CELLS.into();
        let mut free = match (room, self.target.grid().or(self.limit)) {
            (Room::Whole, Some(all)) => Bitmap::of_cells(fits(area(all)).then(|| cells_of(all))?),
            (Room::Near(reach) | Room::Open(reach), _) => grown(target, reach),
            (Room::Whole, None) => return None,
        };
        let mut layers: Vec<Layer> = Vec::new();
        for generation in generations {
            let around = free.grown();
            fits(free.population().into()).then_some(())?;
            let (mut own, ruled) = match room {
                Room::Whole if self.target.grid().is_some() => (free.cells(), free.cells()),
                Room::Open(_) => (around.cells(), free.cells()),
                _ => (free.cells(), around.cells()),
            };
            if matches!(room, Room::Near(_)) && is_start && layers.is_empty() {
                own.retain(|&cell| self.allows(cell));
            } else if room == Room::Whole && self.target.grid().is_none() {
                free = around;
            }
            let table = self.target.table_at(generation);
            layers.push(Layer {
                free: own,
                ruled,
                table,
                causes: self.rules.causes(&table),
            });
        }
        Some(layers)
    }
}

/// `cells` with every cell within `reach` of them. It stops growing once it is too large for any formula.
fn grown(cells: &Bitmap, reach: u64) -> Bitmap {
    let mut all = cells.clone();
    for _ in 0..reach {
        if !(1..=MOST_CELLS).contains(&all.population()) {
            break;
        }
        all = all.grown();
    }
    all
}

fn area(rect: Rect) -> u128 {
    u128::from(rect.width()) * u128::from(rect.height())
}

fn cells_of(rect: Rect) -> impl Iterator<Item = Point> {
    (rect.top..rect.bottom)
        .flat_map(move |y| (rect.left..rect.right).map(move |x| Point::new(x, y)))
}
