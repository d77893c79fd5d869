//! The proof that some cores go on for ever as fronts, among other objects.
//!
//! Run alone for one period, a core must come back shifted, with a wake of objects beside it. If
//! nothing ever disturbed it, it would do so again and again, and each object of the wake would begin
//! a stream. All that the front and its streams will ever cover lies in a few [`StreamArea`]s. An
//! object that keeps off those is *clear*: it will never meet the front, nor anything that it has yet
//! to make. The other objects are *near*. Then these things are checked:
//!
//! 1. The objects that there are now never meet each other.
//! 2. Through a period, the core and the near objects run together just as they do apart.
//! 3. After it, those objects and the new wake never meet each other.
//! 4. Those of them that are still near are the same as before, shifted with the front. If not, 2
//!    and 3 are checked for the next period too, and so on for a few.
//! 5. The stream areas of different fronts keep off each other.
//!
//! Why that is enough: by 4, each later period begins as the last checked one did, apart from clear
//! objects, so 2 and 3 hold in every period. By 2 the front is never disturbed. Now suppose that some
//! objects meet, and take the youngest of them. If it exists now, 1 forbids the meeting. Otherwise it
//! belongs to some period's wake. If the others belong to that wake too, or were near in that period,
//! 3 forbids it. If they are another front's, 5 does.

use super::cores::Core;
use crate::analysis::context::Context;
use crate::analysis::motion::meetings::Meetings;
use crate::analysis::motion::path::{Path, Velocity};
use crate::analysis::motion::stream_area::StreamArea;
use crate::analysis::objects::cycle::{Placed, cells_of};
use crate::analysis::separate::{Effort, Separation};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::support::hash::HashSet;
use crate::universe::Universe;

/// The effort to separate the objects of one period's wake. A Cordership's parts take long to show
/// that they are one.
const WAKE_EFFORT: Effort = Effort {
    longest_period: 1 << 13,
    work: 1 << 22,
};

/// The near objects must repeat within this many periods.
const MOST_PERIODS: usize = 4;

pub(in crate::analysis) struct Front {
    pub(in crate::analysis) period: u64,
    pub(in crate::analysis) displacement: (i64, i64),
    /// A box that, moved along with the core, contains the core at all times.
    pub(in crate::analysis) hull: Rect,
    /// The objects that the front makes in one period. Their time 0 is the end of that period.
    pub(in crate::analysis) wake: Vec<Placed>,
    /// The population of the core alone, in each generation of the period.
    pub(super) populations: Vec<i64>,
    stream_areas: Vec<StreamArea>,
}

/// The fronts of `cores`, with periods that divide `multiple`, if the proof holds among `others`.
pub(super) fn prove(
    cores: &[Core],
    others: &[Placed],
    multiple: u64,
    context: &mut Context,
) -> Result<Option<Vec<Front>>> {
    if Meetings::new(others, context.runner).first()?.is_some() {
        return Ok(None);
    }
    let mut fronts: Vec<Front> = Vec::new();
    for core in cores {
        let Some(front) = Front::of(core, others, multiple, context)? else {
            return Ok(None);
        };
        let mut earlier = fronts.iter().flat_map(|earlier| &earlier.stream_areas);
        if !earlier.all(|stream_area| front.keeps_off(stream_area)) {
            return Ok(None);
        }
        fronts.push(front);
    }
    Ok(Some(fronts))
}

impl Front {
    /// Runs `core` alone to find its front: the shortest period after which the core is back and the proof holds among
    /// `others`.
    fn of(
        core: &Core,
        others: &[Placed],
        multiple: u64,
        context: &mut Context,
    ) -> Result<Option<Self>> {
        let velocity = Velocity::new(core.shift, multiple);
        let mut universe = context.runner.alone(core.cells.iter().copied())?;
        let (mut boxes, mut populations): (Vec<Rect>, Vec<i64>) = Default::default();
        for period in 1..=multiple {
            boxes.extend(universe.bounds());
            populations.push(universe.population() as i64);
            context.runner.advance(&mut universe, 1)?;

            let displacement = velocity.distance(period as i64);
            if !multiple.is_multiple_of(period) || Velocity::new(displacement, period) != velocity {
                continue;
            }
            let Some(wake) = wake_of(&core.cells, displacement, &universe, context)? else {
                continue;
            };
            let path = Path::through(&boxes, velocity);
            let front = Self {
                period,
                displacement,
                hull: path.hull,
                stream_areas: stream_areas(path, displacement, &wake),
                wake,
                populations: populations.clone(),
            };
            if front.goes_on(&core.cells, others, context)? {
                return Ok(Some(front));
            }
        }
        Ok(None)
    }

    fn keeps_off(&self, other: &StreamArea) -> bool {
        self.stream_areas
            .iter()
            .all(|stream_area| stream_area.keeps_off(other))
    }

    fn near(&self, objects: &[Placed]) -> Vec<Placed> {
        let is_near = |object: &&Placed| !self.keeps_off(&object.stream_area());
        objects.iter().filter(is_near).cloned().collect()
    }

    /// Checks steps 3 and 4 of the proof, and then step 2, which takes longest.
    fn goes_on(&self, core: &[Point], others: &[Placed], context: &mut Context) -> Result<bool> {
        let cells = |objects: &[Placed]| -> HashSet<Point> { cells_of(objects, 0).collect() };
        let mut near = self.near(others);
        let mut periods: Vec<Vec<Placed>> = Vec::new();
        while periods
            .last()
            .is_none_or(|last| cells(last) != cells(&near))
        {
            let Some(later) = self.a_period_later(&near, context)? else {
                return Ok(false);
            };
            if periods.len() == MOST_PERIODS
                || Meetings::new(&later, context.runner).first()?.is_some()
            {
                return Ok(false);
            }
            periods.push(std::mem::replace(&mut near, self.near(&later)));
        }
        for near in &periods {
            if !self.runs_undisturbed(core, near, context)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The `near` objects and the new wake, moved back so that the front is where it began. They are
    /// identified anew, so that objects in the same phase have exactly the same path.
    fn a_period_later(
        &self,
        near: &[Placed],
        context: &mut Context,
    ) -> Result<Option<Vec<Placed>>> {
        let (dx, dy) = self.displacement;
        let old = near.iter().map(|object| (object, self.period as i64));
        let mut later: Vec<Placed> = Vec::new();
        for (object, time) in old.chain(self.wake.iter().map(|object| (object, 0))) {
            let cells = object.cells(time).map(|cell| cell.offset(-dx, -dy));
            match context.objects(cells, object.period())? {
                Some(objects) => later.extend(objects),
                None => return Ok(None),
            }
        }
        Ok(Some(later))
    }

    /// Step 2 of the proof, for one period.
    fn runs_undisturbed(&self, core: &[Point], near: &[Placed], context: &Context) -> Result<bool> {
        if near.is_empty() {
            return Ok(true);
        }
        let mut alone = context.runner.alone(core.iter().copied())?;
        let mut together = (context.runner).alone(core.iter().copied().chain(cells_of(near, 0)))?;
        for time in 1..=self.period as i64 {
            context.runner.advance(&mut alone, 1)?;
            context.runner.advance(&mut together, 1)?;
            let population = alone.population() + cells_of(near, time).count() as u128;
            if together.population() != population
                || !cells_of(near, time).all(|cell| together.get(cell) && !alone.get(cell))
                || !alone.cells().all(|cell| together.get(cell))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The objects that `universe` holds besides `core` moved by `dx` and `dy`. `None` unless the moved core is there, and
/// the other cells are one or more objects.
fn wake_of(
    core: &[Point],
    (dx, dy): (i64, i64),
    universe: &Universe,
    context: &mut Context,
) -> Result<Option<Vec<Placed>>> {
    let moved = || core.iter().map(|cell| cell.offset(dx, dy));
    if universe.population() <= core.len() as u128 || !moved().all(|cell| universe.get(cell)) {
        return Ok(None);
    }
    let moved: HashSet<Point> = moved().collect();
    let new = universe.cells().filter(|cell| !moved.contains(cell));
    let wake = Separation::of(&context.runner.alone(new)?, WAKE_EFFORT, context)?;
    Ok(wake.rest.is_empty().then_some(wake.objects))
}

/// The stream areas of a front: its own, one for each ship of its wake, and one for all the wake's
/// still objects together.
fn stream_areas(front: Path, (dx, dy): (i64, i64), wake: &[Placed]) -> Vec<StreamArea> {
    let (ships, still): (Vec<&Placed>, Vec<&Placed>) =
        wake.iter().partition(|object| object.moves());
    let trail = (still.iter().map(|object| object.path().hull)).reduce(Rect::hull);
    let trail = trail.map(|hull| StreamArea::from(Path::still(hull)));
    let firsts = ships.iter().map(|ship| ship.stream_area()).chain(trail);
    // The wake's time 0 is one period after the front's, so move it back by the front's displacement.
    let streams = firsts.map(|first| first.moved(-dx, -dy).sent_by(front.velocity));
    streams.chain([front.into()]).collect()
}
