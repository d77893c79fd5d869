//! Runs marks on a bounded grid, and skips its cycles.
//!
//! Once the cells repeat in the same place, the envelope stops growing. On a grid with one unbounded side they may
//! repeat further along. The envelope is then that of one cycle, copied along the way for as long as no wall is near.

use std::sync::Arc;

use super::trace::{Trace, Walls};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_HISTORY_CELLS;
use crate::pattern::marks::{Marks, union};
use crate::quadtree::{Quadtree, Tree};
use crate::support::cycle::CycleFinder;
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;
use crate::universe::bitmap::Bitmap;
use crate::universe::repeats::{FreeAxes, State};

/// A shorter run is over before looking for a cycle would pay.
const LONG_RUN: u64 = 1 << 10;

/// The generations before the first look for a cycle, and the baby steps of the first round: see [`CycleFinder`].
const FIRST_LOOK: u64 = 64;
const BABY_STEPS: u64 = 16;

/// When a trace has this many words, it is moved into the marks, which store it more compactly.
const MOST_TRACED_WORDS: usize = 1 << 20;

impl Universe {
    pub(super) fn run_marks_on_grid(
        &mut self,
        marks: &mut Arc<Marks>,
        target: u64,
        poll: Poll,
    ) -> Result<()> {
        let poll = &mut |now: Progress| poll(Progress { target, ..now });
        let (walls, axes) = (
            Walls::of(listed(&marks.walls)?, &self.rule),
            self.free_axes(),
        );
        let mut finder: Option<CycleFinder<State>> = None;
        while self.generation < target {
            if finder.is_none() && target - self.generation >= LONG_RUN {
                finder = Some(CycleFinder::new(self.generation + FIRST_LOOK, BABY_STEPS));
            }
            let mut period: Option<u64> = None;
            self.trace(marks, &walls, target, poll, |universe| {
                let due = (finder.as_mut()).filter(|finder| finder.due() == universe.generation);
                let cycle = due.and_then(|finder| universe.show_to(finder, axes));
                period = cycle.map(|cycle| cycle.generations);
                period.is_some()
            })?;
            if let Some(period) = period.filter(|&period| period <= target - self.generation) {
                self.skip_cycles(marks, &walls, (period, axes), target, poll)?;
                finder = None;
            }
        }
        Ok(())
    }

    /// Steps until `target`, until `is_done`, or until the trace is too large. Returns the cells that have lived.
    fn trace(
        &mut self,
        marks: &mut Arc<Marks>,
        walls: &Walls,
        target: u64,
        poll: Poll,
        mut is_done: impl FnMut(&Self) -> bool,
    ) -> Result<Arc<Tree>> {
        check_size(self.population())?;
        let mut trace = Trace::new(self, listed(&marks.start)?);
        let outcome = loop {
            let outcome = trace.step(self, walls, poll);
            if outcome.is_err()
                || is_done(self)
                || self.generation == target
                || trace.ever.words().len() >= MOST_TRACED_WORDS
            {
                break outcome;
            }
        };
        let ever = Arc::new(trace.ever.to_tree()?);
        *marks = with_run(
            marks,
            &ever,
            trace.always.to_tree()?.into(),
            &self.cells.to_tree(),
        )?;
        outcome.map(|()| ever)
    }

    /// Traces one more cycle of `period`, and then skips all later cycles that are certain to repeat it.
    fn skip_cycles(
        &mut self,
        marks: &mut Arc<Marks>,
        walls: &Walls,
        (period, axes): (u64, FreeAxes),
        target: u64,
        poll: Poll,
    ) -> Result<()> {
        let (before, end) = (self.state(axes), self.generation + period);
        let mut ever: Arc<Tree> = Arc::default();
        while self.generation < end {
            ever = union(&ever, &self.trace(marks, walls, end, poll, |_| false)?)?;
        }
        let now = self.state(axes);
        let shift = before.shift_to(&now);
        // If the cells move, a cell that has been alive since the start would die during the skipped cycles.
        if before != now || (shift != (0, 0) && !marks.start.is_empty()) {
            return Ok(());
        }
        let mut rounds = self.rounds_before(target, period, shift);
        if shift != (0, 0) {
            let near = walls.near.to_tree()?;
            ever = loop {
                let covered = repeated(&ever, shift, rounds + 1)?;
                match covered.combined(&near, |a, b| a & b)?.is_empty() {
                    true => break covered.into(),
                    false if rounds == 0 => return Ok(()),
                    false => rounds /= 2,
                }
            };
        }
        let live = Arc::new(moved(&self.cells.to_tree(), shift, rounds)?);
        *marks = with_run(marks, &ever, Arc::clone(&marks.start), &live)?;
        self.store(live);
        self.generation += rounds * period;
        Ok(())
    }
}

/// The marks after a run. `ever` is the cells that lived during the run, `start` those that are still alive since the
/// start, and `live` those alive at the end.
fn with_run(
    marks: &Marks,
    ever: &Arc<Tree>,
    start: Arc<Tree>,
    live: &Arc<Tree>,
) -> Result<Arc<Marks>> {
    let marks = Marks {
        envelope: union(&marks.envelope, ever)?,
        start,
        ..marks.clone()
    };
    Ok(marks.beside(live)?.into())
}

fn moved(tree: &Tree, (dx, dy): (i64, i64), times: u64) -> Result<Tree> {
    let far = |shift: i64| i128::from(shift) * i128::from(times);
    tree.translated(far(dx), far(dy))
}

/// The union of `count` copies of `tree`, each a `shift` further on. A quadtree holds such a line in a few
/// nodes for each doubling of its length.
fn repeated(tree: &Tree, shift: (i64, i64), count: u64) -> Result<Tree> {
    if count == 1 {
        return Ok(tree.clone());
    }
    let half = repeated(tree, shift, count.div_ceil(2))?;
    half.united(&moved(&half, shift, count / 2)?)
}

fn listed(tree: &Tree) -> Result<Bitmap> {
    check_size(tree.population()).map(|()| Bitmap::of_tree(tree))
}

fn check_size(cells: u128) -> Result<()> {
    if cells <= MAX_HISTORY_CELLS.into() {
        return Ok(());
    }
    let most = MAX_HISTORY_CELLS.ilog2();
    let message =
        format!("{cells} cells are too many for a history on a grid: the limit is 2^{most}");
    Err(Error::new(ErrorKind::TooLarge, message))
}
