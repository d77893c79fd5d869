//! Splits periodic cells into the smallest objects that each run alone.

use std::rc::Rc;

use super::cycle::{Cycle, Placed};
use super::partition::Partition;
use super::shape::Shape;
use crate::error::Result;
use crate::geometry::Point;
use crate::hash::{HashMap, HashSet};
use crate::rule::Rule;
use crate::rule::table::{FULL, Neighbourhood, Table, bit_at};

/// Remembers each shape's objects, since ash holds the same few shapes over and over.
pub(super) struct Separator {
    pub(super) rule: Rule,
    /// `Err` with the patience that was not enough.
    known: HashMap<Shape, Result<Vec<Placed>, u64>>,
}

impl Separator {
    pub(super) fn new(rule: Rule) -> Self {
        Self {
            rule,
            known: HashMap::default(),
        }
    }

    /// The objects of `cells`, if those come back within `patience` generations when run alone.
    pub(super) fn objects(
        &mut self,
        cells: Vec<Point>,
        patience: u64,
    ) -> Result<Option<Vec<Placed>>> {
        let (shape, corner) = Shape::of(cells);
        if self
            .known
            .get(&shape)
            .is_none_or(|known| known.as_ref().is_err_and(|&tried| tried < patience))
        {
            let objects = match Cycle::find(&shape, self.rule, patience)? {
                Some(cycle) => self.split(cycle)?.ok_or(patience),
                None => Err(patience),
            };
            self.known.insert(shape.clone(), objects);
        }
        let moved = |object: &Placed| Placed {
            corner: object.corner.offset(corner.x, corner.y),
            ..object.clone()
        };
        Ok(self.known[&shape]
            .as_ref()
            .ok()
            .map(|objects| objects.iter().map(moved).collect()))
    }

    /// The objects of all `groups`, if each group is periodic.
    pub(super) fn all_objects(
        &mut self,
        groups: Vec<Vec<Point>>,
        patience: u64,
    ) -> Result<Option<Vec<Placed>>> {
        let mut all: Vec<Placed> = Vec::new();
        for group in groups {
            let Some(objects) = self.objects(group, patience)? else {
                return Ok(None);
            };
            all.extend(objects);
        }
        Ok(Some(all))
    }

    fn split(&mut self, cycle: Cycle) -> Result<Option<Vec<Placed>>> {
        match parts(&cycle, &self.rule.table) {
            parts if parts.len() > 1 => self.all_objects(parts, cycle.period() as u64),
            _ => Ok(Some(vec![Placed {
                cycle: Rc::new(cycle),
                corner: Point::default(),
            }])),
        }
    }
}

/// The live cells around one place in one generation: their numbers and bits.
type Around = Vec<(usize, Neighbourhood)>;

/// The first phase's cells, in parts that do not need each other at any time in the period.
///
/// Cells belong together if they touch, if one has a share in the other's birth, or if one keeps
/// the other from causing a birth.
fn parts(cycle: &Cycle, table: &Table) -> Vec<Vec<Point>> {
    let mut count: usize = 0;
    let mut number = |cell: &Point| (*cell, (count, count += 1).0);
    let phases: Vec<HashMap<Point, usize>> = cycle
        .phases
        .iter()
        .map(|cells| cells.iter().map(&mut number).collect())
        .collect();
    let mut partition = Partition::new(count);

    // Under a hexagonal or von Neumann rule some of the eight are no neighbours.
    let matters = |&(dx, dy): &(i64, i64)| {
        (dx, dy) == (0, 0)
            || (0..=FULL).any(|block| table.lives(block) != table.lives(block ^ bit_at(dx, dy)))
    };
    let reach: Vec<(i64, i64)> = (0..9)
        .map(|n| (n % 3 - 1, n / 3 - 1))
        .filter(matters)
        .collect();

    let mut gaps: Vec<Around> = Vec::new();
    for (time, now) in phases.iter().enumerate() {
        let (dx, dy) = if time + 1 == phases.len() {
            cycle.displacement
        } else {
            (0, 0)
        };
        let next = &phases[(time + 1) % phases.len()];
        let places: HashSet<Point> = now
            .keys()
            .flat_map(|cell| reach.iter().map(|&(x, y)| cell.offset(-x, -y)))
            .collect();
        for place in places {
            let live = |&(x, y): &(i64, i64)| Some((*now.get(&place.offset(x, y))?, bit_at(x, y)));
            let around: Around = reach.iter().filter_map(live).collect();
            match next.get(&place.offset(-dx, -dy)).or(now.get(&place)) {
                Some(&cell) => around
                    .iter()
                    .for_each(|&(other, _)| partition.join(cell, other)),
                None if around.len() > 1 => gaps.push(around),
                None => {}
            }
        }
    }
    while gaps
        .iter()
        .filter(|around| keep_dead(around, table, &mut partition))
        .count()
        > 0
    {}
    partition.sort(phases[0].iter().map(|(&cell, &number)| (number, cell)))
}

/// If one part alone would give birth in a gap, joins it to a part that prevents that. Returns
/// whether it did.
fn keep_dead(around: &Around, table: &Table, partition: &mut Partition) -> bool {
    let mut shares: Around = Vec::new();
    for &(cell, bit) in around {
        let class = partition.class(cell);
        match shares.iter_mut().find(|share| share.0 == class) {
            Some(share) => share.1 |= bit,
            None => shares.push((class, bit)),
        }
    }
    let Some(&(class, bits)) = shares.iter().find(|share| table.lives(share.1)) else {
        return false;
    };
    let others = shares.iter().filter(|share| share.0 != class);
    let helper = others.min_by_key(|share| table.lives(bits | share.1));
    helper
        .map(|&(other, _)| partition.join(class, other))
        .is_some()
}
