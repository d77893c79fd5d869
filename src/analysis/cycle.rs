//! The whole life of one periodic object.

use std::cell::OnceCell;
use std::rc::Rc;

use super::shape::Shape;
use super::verdict::Object;
use crate::error::Result;
use crate::format::apgcode;
use crate::geometry::{ORIENTATIONS, Orientation, Point, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::rule::table::{FULL, Neighbourhood, bit_at};
use crate::universe::Universe;

/// An object that is wider or higher gets no spelt-out apgcode, as its gaps alone would fill pages.
const LARGEST_SPELT: u64 = 1 << 16;

/// The rotations of the hexagonal neighbourhood, and their mirror images.
const HEXAGONAL: [Orientation; 12] = [
    |x, y| (x, y),
    |x, y| (x - y, x),
    |x, y| (-y, x - y),
    |x, y| (-x, -y),
    |x, y| (y - x, -x),
    |x, y| (y, y - x),
    |x, y| (y, x),
    |x, y| (x, x - y),
    |x, y| (x - y, -y),
    |x, y| (-y, -x),
    |x, y| (-x, y - x),
    |x, y| (y - x, y),
];

pub(super) struct Cycle {
    /// The cells of each generation of one period.
    pub(super) phases: Vec<Vec<Point>>,
    pub(super) displacement: (i64, i64),
    /// Holds the cells of every generation, if it moves along at the object's mean velocity.
    pub(super) hull: Rect,
    object: OnceCell<Object>,
}

/// Starts `cells` under `rule`.
pub(super) fn alone(cells: impl IntoIterator<Item = Point>, rule: Rule) -> Result<Universe> {
    Universe::new(&Pattern::from_cells(cells)?.with_rule(rule))
}

impl Cycle {
    /// Runs `shape` alone, to see it come back cell for cell within `patience` generations.
    pub(super) fn find(shape: &Shape, rule: Rule, patience: u64) -> Result<Option<Self>> {
        let start = alone(shape.0.iter().copied(), rule)?;
        let mut universe = start.clone();
        for period in 1..=patience {
            universe.advance(1)?;
            match universe.population() {
                0 => break,
                population if population != shape.0.len() as u128 => continue,
                _ => {}
            }
            let corner = universe.bounds().map_or(Point::default(), Rect::top_left);
            if shape
                .0
                .iter()
                .all(|cell| universe.get(cell.offset(corner.x, corner.y)))
            {
                return Self::record(start, period, (corner.x, corner.y)).map(Some);
            }
        }
        Ok(None)
    }

    fn record(mut universe: Universe, period: u64, (dx, dy): (i64, i64)) -> Result<Self> {
        let mut phases: Vec<Vec<Point>> = Vec::new();
        let mut hull = Rect::of_cell(Point::default());
        for time in 0..period as i64 {
            phases.push(universe.cells().collect());
            let now = universe.bounds().unwrap_or(hull);
            let floor = |distance: i64| (distance * time).div_euclid(period as i64);
            hull = hull.union(Rect {
                left: now.left + floor(-dx),
                top: now.top + floor(-dy),
                right: now.right - floor(dx),
                bottom: now.bottom - floor(dy),
            });
            universe.advance(1)?;
        }
        Ok(Self {
            phases,
            displacement: (dx, dy),
            hull,
            object: OnceCell::new(),
        })
    }

    pub(super) fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub(super) fn object(&self, rule: Rule) -> &Object {
        self.object.get_or_init(|| {
            let (period, displacement) = (self.period() as u64, self.displacement);
            if self.hull.width().max(self.hull.height()) > LARGEST_SPELT {
                return oversized(period, displacement, self.phases[0].len() as u128);
            }
            let symmetries = symmetries(rule);
            let codes = self.phases.iter().flat_map(|cells| {
                symmetries.iter().map(|orient| {
                    let turned: Vec<Point> = cells
                        .iter()
                        .map(|cell| orient(cell.x, cell.y).into())
                        .collect();
                    apgcode::encode(&turned)
                })
            });
            let code = codes
                .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
                .unwrap_or_default();
            let prefix = prefix(period, displacement, self.phases[0].len() as u128);
            Object {
                apgcode: format!("x{prefix}_{code}"),
                period,
                displacement,
            }
        })
    }
}

pub(super) fn oversized(period: u64, displacement: (i64, i64), population: u128) -> Object {
    Object {
        apgcode: format!("ov_{}", prefix(period, displacement, population)),
        period,
        displacement,
    }
}

fn prefix(period: u64, displacement: (i64, i64), population: u128) -> String {
    match (period, displacement) {
        (1, (0, 0)) => format!("s{population}"),
        (_, (0, 0)) => format!("p{period}"),
        _ => format!("q{period}"),
    }
}

/// The orientations in which every pattern behaves alike under `rule`.
fn symmetries(rule: Rule) -> Vec<Orientation> {
    let holds = |orient: &Orientation| {
        let turn = |block: Neighbourhood| -> Neighbourhood {
            let live = (0..9)
                .map(|n| (n % 3 - 1, n / 3 - 1))
                .filter(|&(x, y)| block & bit_at(x, y) != 0);
            let turned = live
                .map(|(x, y)| orient(x, y))
                .filter(|(x, y)| x.abs().max(y.abs()) <= 1);
            turned.map(|(x, y)| bit_at(x, y)).sum()
        };
        (0..=FULL).all(|block| rule.table.lives(block) == rule.table.lives(turn(block)))
    };
    match !ORIENTATIONS.iter().all(holds) && HEXAGONAL.iter().all(holds) {
        true => HEXAGONAL.to_vec(),
        false => ORIENTATIONS.into_iter().filter(holds).collect(),
    }
}

/// An object at its place. Time 0 is the generation at which it was found.
#[derive(Clone)]
pub(super) struct Placed {
    pub(super) cycle: Rc<Cycle>,
    pub(super) corner: Point,
}

impl Placed {
    /// Its cells at any time, also an earlier one, if it had always run alone.
    pub(super) fn cells(&self, time: i64) -> impl Iterator<Item = Point> {
        let (period, (dx, dy)) = (self.cycle.period(), self.cycle.displacement);
        let corner = self
            .corner
            .offset(dx * time.div_euclid(period), dy * time.div_euclid(period));
        let phase = &self.cycle.phases[time.rem_euclid(period) as usize];
        phase
            .iter()
            .map(move |cell| cell.offset(corner.x, corner.y))
    }

    /// The cycle's hull at time 0.
    pub(super) fn hull(&self) -> Rect {
        let (
            Rect {
                left,
                top,
                right,
                bottom,
            },
            Point { x, y },
        ) = (self.cycle.hull, self.corner);
        Rect {
            left: left + x,
            top: top + y,
            right: right + x,
            bottom: bottom + y,
        }
    }

    /// The displacement and the period, in lowest terms.
    pub(super) fn velocity(&self) -> [i64; 3] {
        let (dx, dy) = self.cycle.displacement;
        let terms = [dx, dy, self.cycle.period()];
        let common = terms.into_iter().map(i64::unsigned_abs).fold(0, super::gcd);
        terms.map(|term| term / common as i64)
    }

    pub(super) fn moves(&self) -> bool {
        self.cycle.displacement != (0, 0)
    }
}
