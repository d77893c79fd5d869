//! Guesses which cells are the fronts, by comparing a state with the one a period later.
//!
//! A piece of the state is *active* unless it is an object that goes on undisturbed. Each active
//! piece must be part of a front, and so must be there again after the period, moved by that front's
//! displacement. A front's *core* is its active pieces, and all else in a box around them that moves
//! along with them.

use crate::analysis::objects::cycle::Placed;
use crate::analysis::objects::shape::bounds;
use crate::analysis::runner::Runner;
use crate::analysis::separate::Separation;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::universe::Universe;

type Shift = (i64, i64);

const MOST_FRONTS: usize = 16;

/// The least room around a core's active pieces.
const MARGIN: i64 = 16;

/// A front's cells, and how far they move in the period.
#[derive(PartialEq)]
pub(super) struct Core {
    pub(super) cells: Vec<Point>,
    pub(super) shift: Shift,
}

/// The whole state, as cores and objects.
pub(super) struct Guess {
    pub(super) cores: Vec<Core>,
    pub(super) others: Vec<Placed>,
}

/// How a state's active pieces move.
pub(super) struct Motion<'a> {
    state: &'a Separation,
    later: &'a Universe,
    period: u64,
    /// The boxes of the pieces that move by each shift.
    active: Vec<(Shift, Vec<Rect>)>,
}

impl<'a> Motion<'a> {
    /// `None` unless a few shifts account for all the active pieces.
    pub(super) fn find(
        state: &'a Separation,
        later: &'a Universe,
        period: u64,
        runner: &Runner,
    ) -> Result<Option<Self>> {
        let mut motion = Self {
            state,
            later,
            period,
            active: Vec::new(),
        };
        let goes_on = |object: &&Placed| motion.recur(object.cells(period as i64), (0, 0));
        let disturbed = state.objects.iter().filter(|object| !goes_on(object));
        let mut pieces: Vec<Vec<Point>> = state.rest.clone();
        pieces.extend(disturbed.map(|object| object.cells(0).collect()));
        pieces.iter_mut().for_each(|piece| piece.sort_unstable());
        // The largest piece is the least likely to be seen again by chance.
        pieces.sort_by_key(|piece| (piece.len(), piece[0]));

        while let Some(largest) = pieces.last() {
            let shift = motion.best_shift(largest, &pieces, runner)?;
            let Some(shift) = shift.filter(|_| motion.active.len() < MOST_FRONTS) else {
                return Ok(None);
            };
            let moved = pieces.extract_if(.., |piece| motion.recur(piece.iter().copied(), shift));
            let boxes: Vec<Rect> = moved.filter_map(bounds).collect();
            motion.active.push((shift, boxes));
        }
        Ok((!motion.active.is_empty()).then_some(motion))
    }

    /// Whether all `cells` are alive a period later, moved by `shift`.
    fn recur(&self, mut cells: impl Iterator<Item = Point>, (dx, dy): Shift) -> bool {
        cells.all(|cell| self.later.get(cell.offset(dx, dy)))
    }

    /// Of the shifts that fit `piece`, the one that fits most of `pieces`, and then most objects.
    fn best_shift(
        &self,
        piece: &[Point],
        pieces: &[Vec<Point>],
        runner: &Runner,
    ) -> Result<Option<Shift>> {
        let anchor = piece[0];
        let in_reach = Rect::of_cell(anchor).grown(self.period as i64);
        let mut ranked: Vec<(usize, Shift)> = Vec::new();
        for cell in (self.later).cells_in(in_reach.intersection(Rect::PLANE).unwrap_or(in_reach)) {
            let shift = (cell.x - anchor.x, cell.y - anchor.y);
            let fits = |piece: &[Point]| self.recur(piece.iter().copied(), shift);
            if fits(piece) {
                runner.check()?;
                ranked.push((pieces.iter().filter(|piece| !fits(piece)).count(), shift));
            }
        }
        let fewest = ranked.iter().map(|&(misses, _)| misses).min();
        let best = ranked.iter().filter(|&&(misses, _)| Some(misses) == fewest);
        Ok(best
            .map(|&(_, shift)| shift)
            .min_by_key(|&shift @ (dx, dy)| {
                let objects = self.state.objects.iter();
                let misses = objects.filter(|object| !self.recur(object.cells(0), shift));
                (misses.count(), dx.abs() + dy.abs(), shift)
            }))
    }

    /// Whether a front has made `object`. If so, a period later a younger copy is in the same place relative to that
    /// front.
    pub(super) fn is_in_a_wake(&self, object: &Placed) -> bool {
        self.active.iter().any(|&(shift, _)| {
            (object.moves() || shift != (0, 0)) && self.recur(object.cells(0), shift)
        })
    }

    /// The ways to divide the state into cores, with the smallest cores first. Larger cores are needed too: a part that
    /// a front uses only in passing, such as a reflector, may lie as far off as a ship flies in one period, and the
    /// parts of one front may lie anywhere.
    pub(super) fn guesses(&self) -> Vec<Guess> {
        let wide = MARGIN + self.period as i64 / 2;
        let mut guesses: Vec<Guess> = Vec::new();
        for (margin, join_all) in [(MARGIN, false), (MARGIN, true), (wide, false), (wide, true)] {
            let mut areas: Vec<(Shift, Rect)> = Vec::new();
            for (shift, boxes) in &self.active {
                let grown = boxes.iter().map(|area| area.grown(margin));
                for area in merged(grown, join_all) {
                    areas.push((*shift, area));
                }
            }
            if let Some(guess) = self.guess(&areas)
                && guesses.iter().all(|earlier| earlier.cores != guess.cores)
            {
                guesses.push(guess);
            }
        }
        guesses
    }

    fn guess(&self, areas: &[(Shift, Rect)]) -> Option<Guess> {
        if areas.len() > MOST_FRONTS {
            return None;
        }
        let empty_core = |&(shift, _): &(Shift, Rect)| Core {
            cells: Vec::new(),
            shift,
        };
        let mut cores: Vec<Core> = areas.iter().map(empty_core).collect();
        let core_of = |cells: &[Point]| {
            let extent = bounds(cells.iter().copied())?;
            areas.iter().position(|&(shift, area)| {
                area.intersection(extent).is_some() && self.recur(cells.iter().copied(), shift)
            })
        };
        for group in &self.state.rest {
            cores[core_of(group)?].cells.extend(group);
        }
        let mut others: Vec<Placed> = Vec::new();
        for object in &self.state.objects {
            let cells: Vec<Point> = object.cells(0).collect();
            match core_of(&cells) {
                Some(core) => cores[core].cells.extend(cells),
                None => others.push(object.clone()),
            }
        }
        cores.retain(|core| !core.cells.is_empty());
        Some(Guess { cores, others })
    }
}

/// Joins the `boxes` that overlap, or all of them if `join_all`.
fn merged(boxes: impl Iterator<Item = Rect>, join_all: bool) -> Vec<Rect> {
    let mut apart: Vec<Rect> = Vec::new();
    for mut area in boxes {
        while let Some(index) =
            (apart.iter()).position(|other| join_all || other.intersection(area).is_some())
        {
            area = area.hull(apart.swap_remove(index));
        }
        apart.push(area);
    }
    apart
}
