//! Remembers each shape's objects, since ash holds the same few shapes over and over.

use std::sync::{Arc, Weak};

use super::cycle::{Cycle, Placed};
use super::pose::Pose;
use super::shape::Shape;
use super::{apgcode, split};
use crate::analysis::named_object::Object;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::geometry::{Point, Turn};
use crate::rule::table::Table;
use crate::support::hash::HashMap;

/// With more cells than this in its shapes and cycles, the cache starts afresh. Each entry also
/// counts as `CELLS_PER_ENTRY` cells, for its own memory.
const MOST_CELLS: usize = 1 << 21;
const CELLS_PER_ENTRY: usize = 16;

/// A long cycle is slow to find again, so its cells are divided by this before they count towards `MOST_CELLS`.
const CYCLE_DISCOUNT: usize = 8;

#[derive(Clone)]
enum Entry {
    Periodic { period: u64, objects: Vec<Placed> },
    NotBack { max_period: u64 },
}

/// The cache only saves time: no answer depends on what was asked before.
#[derive(Clone)]
pub(in crate::analysis) struct ObjectCache {
    table: Table,
    symmetries: Vec<Turn>,
    entries: HashMap<Shape, Entry>,
    cells: usize,
    /// The cycles that the cache has made, and their total of cells. Callers may still hold a cycle
    /// that the cache has forgotten, so it still takes memory.
    cycles: Vec<Weak<Cycle>>,
    cells_in_cycles: usize,
    /// The shape that is being looked up, kept for its allocation.
    wanted: Shape,
}

impl ObjectCache {
    pub(in crate::analysis) fn new(table: Table) -> Self {
        Self {
            table,
            symmetries: apgcode::symmetries(&table),
            entries: HashMap::default(),
            cells: 0,
            cycles: Vec::new(),
            cells_in_cycles: 0,
            wanted: Shape::default(),
        }
    }

    pub(in crate::analysis) fn is_for(&self, table: &Table) -> bool {
        self.table == *table
    }

    /// The orientations that the rule does not tell apart.
    pub(in crate::analysis) fn symmetries(&self) -> &[Turn] {
        &self.symmetries
    }

    pub(in crate::analysis) fn object<'a>(
        &self,
        cycle: &'a Cycle,
        runner: &Runner,
    ) -> Result<&'a Object> {
        Ok(&self.posed(cycle, runner)?.0)
    }

    pub(in crate::analysis) fn posed<'a>(
        &self,
        cycle: &'a Cycle,
        runner: &Runner,
    ) -> Result<&'a (Object, Option<Pose>)> {
        if let Some(object) = cycle.object.get() {
            return Ok(object);
        }
        let object = apgcode::spell(cycle, &self.symmetries, runner)?;
        Ok(cycle.object.get_or_init(|| object))
    }

    /// If `cells` come back within `max_period` generations when they are run alone, adds their
    /// objects to `found`. Returns whether they do.
    pub(in crate::analysis) fn identify(
        &mut self,
        cells: impl IntoIterator<Item = Point>,
        max_period: u64,
        found: &mut Vec<Placed>,
        runner: &Runner,
    ) -> Result<bool> {
        let corner = self.wanted.set_cells(cells);
        let mut answer = |entry: &Entry| match entry {
            Entry::Periodic { period, objects } if *period <= max_period => {
                found.extend(objects.iter().map(|object| Placed {
                    cycle: Arc::clone(&object.cycle),
                    corner: object.corner.offset(corner.x, corner.y),
                }));
                true
            }
            _ => false,
        };
        match self.entries.get(&self.wanted) {
            Some(&Entry::NotBack { max_period: tried }) if tried < max_period => {}
            Some(entry) => return Ok(answer(entry)),
            None => {}
        }
        let shape = std::mem::take(&mut self.wanted);
        let entry = self.compute_entry(&shape, max_period, runner)?;
        let comes_back = answer(&entry);
        self.remember(shape, entry, runner)?;
        Ok(comes_back)
    }

    fn compute_entry(&mut self, shape: &Shape, max_period: u64, runner: &Runner) -> Result<Entry> {
        let Some(cycle) = Cycle::find(shape, max_period, runner)? else {
            return Ok(Entry::NotBack { max_period });
        };
        let (period, mut objects): (u64, Vec<Placed>) = (cycle.period(), Vec::new());
        let parts = split::parts(&cycle, runner)?;
        if parts.len() == 1 {
            self.cells += cycle.size() / CYCLE_DISCOUNT;
            self.cells_in_cycles += cycle.size();
            let cycle = Arc::new(cycle);
            self.cycles.push(Arc::downgrade(&cycle));
            objects.push(Placed {
                cycle,
                corner: Point::default(),
            });
        } else {
            for part in parts {
                if !self.identify(part, period, &mut objects, runner)? {
                    return Ok(Entry::NotBack { max_period });
                }
            }
        }
        Ok(Entry::Periodic { period, objects })
    }

    /// Stores an entry, and empties the cache if it is full. Fails if the cycles that are in use fill
    /// the memory.
    fn remember(&mut self, shape: Shape, entry: Entry, runner: &Runner) -> Result<()> {
        self.cells += shape.cells().len() + CELLS_PER_ENTRY;
        self.entries.insert(shape, entry);
        if self.cells <= MOST_CELLS
            && runner.has_room_for((self.cells + self.cells_in_cycles) as u128)
        {
            return Ok(());
        }
        (self.entries, self.cells) = (HashMap::default(), 0);
        self.cycles.retain(|cycle| cycle.strong_count() > 0);
        let in_use = self.cycles.iter().filter_map(Weak::upgrade);
        self.cells_in_cycles = in_use.map(|cycle| cycle.size()).sum();
        runner.check_room_for(self.cells_in_cycles as u128)
    }
}
