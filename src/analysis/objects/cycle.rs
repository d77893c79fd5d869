//! All the phases of one periodic object.

use std::sync::{Arc, OnceLock};

use super::pose::Pose;
use super::shape::{Shape, bounds};
use crate::analysis::motion::path::{Path, Velocity};
use crate::analysis::motion::stream_area::{StreamArea, slant};
use crate::analysis::named_object::Object;
use crate::analysis::runner::Runner;
use crate::engine::sparse::Sparse;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::table::Table;
use crate::universe::Universe;

/// The most cells that a cycle may have in all its phases.
pub(in crate::analysis) const MOST_CELLS_IN_CYCLE: u128 = 1 << 22;

/// A search of up to this many cells times generations uses a plain hash set, and no universe.
const SMALL_SEARCH: u64 = 256;

/// The population above which what began as `cells` cells is assumed to explode, and not to come
/// back.
pub(in crate::analysis) fn explosion(cells: usize) -> u128 {
    16 * cells as u128 + 1024
}

pub(in crate::analysis) struct Cycle {
    /// The cells of each generation of one period.
    pub(super) phases: Vec<Vec<Point>>,
    pub(super) displacement: (i64, i64),
    path: Path,
    stream_area: StreamArea,
    /// The cycle's object and pose, computed on first use.
    pub(super) object: OnceLock<(Object, Option<Pose>)>,
}

impl Cycle {
    /// Runs `shape` alone, to see it come back cell for cell within `max_period` generations.
    pub(in crate::analysis) fn find(
        shape: &Shape,
        max_period: u64,
        runner: &Runner,
    ) -> Result<Option<Self>> {
        let cells = shape.cells();
        if cells.len() as u64 * max_period <= SMALL_SEARCH {
            return Ok(Self::find_in_a_set(shape, max_period, &runner.rule.table));
        }
        let start = runner.alone(cells.iter().copied())?;
        let (mut universe, mut all_cells): (Universe, u128) = (start.clone(), 0);
        for period in 1..=max_period {
            runner.advance(&mut universe, 1)?;
            let population = universe.population();
            all_cells += population;
            if population == 0
                || population > explosion(cells.len())
                || all_cells > MOST_CELLS_IN_CYCLE
            {
                break;
            }
            if population == cells.len() as u128
                && let Some(Point { x, y }) = universe.bounds().map(Rect::top_left)
                && cells.iter().all(|cell| universe.get(cell.offset(x, y)))
            {
                runner.check_room_for(all_cells)?;
                return Self::record(start, period, (x, y), runner).map(Some);
            }
        }
        Ok(None)
    }

    /// Like [`find`](Self::find), for a search so small that setting up a universe would take longer.
    fn find_in_a_set(shape: &Shape, max_period: u64, table: &Table) -> Option<Self> {
        let mut set = Sparse::default();
        set.live.extend(shape.cells());
        let mut phases: Vec<Vec<Point>> = vec![shape.cells().to_vec()];
        for _ in 0..max_period {
            set.step(table, None, |_| Ok(())).ok()?;
            let (later, corner) = Shape::of(set.live.iter().copied());
            if later == *shape {
                return Some(Self::of(phases, corner.into()));
            }
            phases.push(set.live.iter().copied().collect());
        }
        None
    }

    fn record(
        mut universe: Universe,
        period: u64,
        displacement: (i64, i64),
        runner: &Runner,
    ) -> Result<Self> {
        let mut phases: Vec<Vec<Point>> = Vec::new();
        for _ in 0..period {
            phases.push(universe.cells().collect());
            runner.advance(&mut universe, 1)?;
        }
        Ok(Self::of(phases, displacement))
    }

    fn of(phases: Vec<Vec<Point>>, displacement: (i64, i64)) -> Self {
        let path_of = |place: fn(Point) -> Point| {
            let boxes: Vec<Rect> = (phases.iter())
                .filter_map(|cells| bounds(cells.iter().copied().map(place)))
                .collect();
            let velocity = Velocity::new(place(displacement.into()).into(), phases.len() as u64);
            Path::through(&boxes, velocity)
        };
        let path = path_of(|cell| cell);
        Self {
            path,
            stream_area: StreamArea::from(path).narrowed(path_of(slant).hull),
            phases,
            displacement,
            object: OnceLock::new(),
        }
    }

    pub(in crate::analysis) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// The number of cells in all its phases.
    pub(super) fn size(&self) -> usize {
        self.phases.iter().map(Vec::len).sum()
    }
}

/// An object at its place. Time 0 is the generation at which it was found.
#[derive(Clone)]
pub(in crate::analysis) struct Placed {
    pub(in crate::analysis) cycle: Arc<Cycle>,
    pub(super) corner: Point,
}

impl Placed {
    /// Its cells at any time, also an earlier one, if it had always run alone.
    pub(in crate::analysis) fn cells(&self, time: i64) -> impl ExactSizeIterator<Item = Point> {
        let (period, (dx, dy)) = (self.period() as i64, self.cycle.displacement);
        let rounds = time.div_euclid(period);
        let Point { x, y } = self.corner.offset(dx * rounds, dy * rounds);
        let phase = &self.cycle.phases[time.rem_euclid(period) as usize];
        phase.iter().map(move |cell| cell.offset(x, y))
    }

    pub(in crate::analysis) fn shift(&mut self, dx: i64, dy: i64) {
        self.corner = self.corner.offset(dx, dy);
    }

    pub(in crate::analysis) fn period(&self) -> u64 {
        self.cycle.period()
    }

    pub(in crate::analysis) fn displacement(&self) -> (i64, i64) {
        self.cycle.displacement
    }

    pub(in crate::analysis) fn velocity(&self) -> Velocity {
        self.cycle.path.velocity
    }

    pub(in crate::analysis) fn path(&self) -> Path {
        self.cycle.path.moved(self.corner.x, self.corner.y)
    }

    pub(in crate::analysis) fn stream_area(&self) -> StreamArea {
        self.cycle.stream_area.moved(self.corner.x, self.corner.y)
    }

    pub(in crate::analysis) fn moves(&self) -> bool {
        self.cycle.displacement != (0, 0)
    }
}

/// The cells of all `objects` at `time`.
pub(in crate::analysis) fn cells_of(objects: &[Placed], time: i64) -> impl Iterator<Item = Point> {
    objects.iter().flat_map(move |object| object.cells(time))
}
