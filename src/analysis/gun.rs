//! Shows that a pattern is a gun.
//!
//! The state is cut into a *core* and the free ships around it. It is a gun if the core, run alone,
//! comes back with some new ships beside it, and if no ship will ever disturb the core or another
//! ship, those not yet sent included.

use super::cycle::{Placed, alone};
use super::meetings::{Meetings, REACH};
use super::separate::Separator;
use super::shape::{bounds, groups};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::hash::HashSet;
use crate::universe::Universe;

/// The longest period of a ship that a gun may send, and of a gun.
const LONGEST_SHIP: u64 = 128;
const LONGEST_GUN: u64 = 1 << 16;

pub(super) struct Gun {
    pub(super) period: u64,
    /// What it sends in one period.
    pub(super) ships: Vec<Placed>,
}

/// What the last look saw. Only a pattern that stays put and gains ships is worth the proof.
#[derive(Default)]
pub(super) struct GunFinder {
    home: Option<Rect>,
    ships: usize,
}

impl GunFinder {
    /// `age` is how long the pattern has run. Ships within `margin` of anything else count as core.
    pub(super) fn look(
        &mut self,
        universe: &Universe,
        age: u64,
        margin: i64,
        separator: &mut Separator,
    ) -> Result<Option<Gun>> {
        let (mut core, mut ships): (Vec<Point>, Vec<Placed>) = Default::default();
        for group in groups(universe.cells(), universe.cells()) {
            match separator.objects(group.clone(), LONGEST_SHIP)? {
                Some(objects) if objects.iter().all(Placed::moves) => ships.extend(objects),
                _ => core.extend(group),
            }
        }
        let Some(extent) = bounds(core.iter().copied()) else {
            return Ok(None);
        };
        let home = extent.grown(margin);
        let before = std::mem::replace(
            self,
            Self {
                home: Some(home),
                ships: ships.len(),
            },
        );
        if !before.home.is_some_and(|home| home.encloses(extent))
            || ships.len() <= before.ships + before.ships / 4
        {
            return Ok(None);
        }

        let is_home = |ship: &Placed| ship.cells(0).any(|cell| home.contains(cell));
        let (inner, outer): (Vec<Placed>, Vec<Placed>) = ships.into_iter().partition(is_home);
        core.extend(inner.iter().flat_map(|ship| ship.cells(0)));
        let Some((gun, range)) = run_core(&mut core, LONGEST_GUN.min(age / 2), separator)? else {
            return Ok(None);
        };
        Ok(goes_on(&gun, &core, range, &outer, separator)?.then_some(gun))
    }
}

/// Runs the core alone until it is back with ships. Also returns all that it covered on the way.
fn run_core(
    core: &mut [Point],
    patience: u64,
    separator: &mut Separator,
) -> Result<Option<(Gun, Rect)>> {
    let mut universe = alone(core.iter().copied(), separator.rule)?;
    let mut range = Rect::of_cell(core[0]);
    for period in 1..=patience {
        universe.advance(1)?;
        range = universe
            .bounds()
            .map_or(range, |bounds| range.union(bounds));
        if let Some(missing) = core.iter().position(|&cell| !universe.get(cell)) {
            // A cell that is missing now is the likeliest to be missing next time.
            core[..=missing].rotate_right(1);
            continue;
        }
        let old: HashSet<Point> = core.iter().copied().collect();
        let new = || universe.cells().filter(|cell| !old.contains(cell));
        match separator.all_objects(groups(new(), new()), LONGEST_SHIP)? {
            Some(ships) if ships.is_empty() => break,
            Some(ships) if ships.iter().all(Placed::moves) => {
                return Ok(Some((Gun { period, ships }, range)));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Whether every later period goes as the first, with the `outer` ships around the core.
fn goes_on(
    gun: &Gun,
    core: &[Point],
    range: Rect,
    outer: &[Placed],
    separator: &mut Separator,
) -> Result<bool> {
    let (rule, period) = (separator.rule, gun.period as i64);
    let may_return =
        |ship: &&Placed| !paths_are_apart((ship.hull(), ship.velocity()), (range, [0, 0, 1]));
    let near: Vec<&Placed> = outer.iter().filter(may_return).collect();
    let near_cells = |time: i64| near.iter().flat_map(move |ship| ship.cells(time));

    // The ships that are still near leave the core alone for one period.
    let mut apart = alone(core.iter().copied(), rule)?;
    let mut together = alone(core.iter().copied().chain(near_cells(0)), rule)?;
    for time in 1..=period {
        apart.advance(1)?;
        together.advance(1)?;
        let expected: HashSet<Point> = apart.cells().chain(near_cells(time)).collect();
        if together.population() != expected.len() as u128
            || !together.cells().all(|cell| expected.contains(&cell))
        {
            return Ok(false);
        }
    }

    // Then the same ships are near again, so the next period is a copy of this one.
    let mut ships = gun.ships.clone();
    for ship in outer {
        ships.extend(
            separator
                .objects(ship.cells(period).collect(), LONGEST_SHIP)?
                .unwrap_or_default(),
        );
    }
    let near_again: HashSet<Point> = ships
        .iter()
        .filter(may_return)
        .flat_map(|ship| ship.cells(0))
        .collect();
    if near_again != near_cells(0).collect() {
        return Ok(false);
    }

    // No ship will meet another, nor cross a lane that later ships will use.
    let keeps_off = |lane: &Placed, ship: &Placed| {
        lane.velocity() == ship.velocity()
            || paths_are_apart(
                (lane.hull(), lane.velocity()),
                (ship.hull(), ship.velocity()),
            )
    };
    Ok(gun
        .ships
        .iter()
        .all(|lane| ships.iter().all(|ship| keeps_off(lane, ship)))
        && Meetings::new(outer, rule.table).never_again()
        && Meetings::new(&ships, rule.table).never_again())
}

/// Whether a line separates all places that two hulls with these velocities will ever cover.
fn paths_are_apart((a, [ax, ay, _]): (Rect, [i64; 3]), (b, [bx, by, _]): (Rect, [i64; 3])) -> bool {
    let normals = [(1, 0), (0, 1), (ay, -ax), (by, -bx)]
        .into_iter()
        .flat_map(|(x, y)| [(x, y), (-x, -y)]);
    normals.filter(|&normal| normal != (0, 0)).any(|(x, y)| {
        let along = |rect: Rect| {
            let corners = [rect.left, rect.right - 1]
                .into_iter()
                .flat_map(move |u| [(u, rect.top), (u, rect.bottom - 1)]);
            corners.map(move |(u, v)| i128::from(u) * i128::from(x) + i128::from(v) * i128::from(y))
        };
        ax * x + ay * y >= 0 && bx * x + by * y <= 0 && along(a).min() > along(b.grown(REACH)).max()
    })
}
