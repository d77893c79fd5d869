//! The obstacles, which are all places that could disturb a glider, and a cell's distance from them.

use crate::engine::kernel::TILE_SIDE;
use crate::engine::tiles::{area_of, place_of};
use crate::geometry::Point;
use crate::support::hash::HashMap;

/// A square of this level is half as wide as the plane.
const TOP_LEVEL: u32 = 56;

/// A set of tile places, and for each level `k` the squares of 2^k tiles a side that hold one.
#[derive(Clone, Default)]
struct Pyramid {
    /// Each word is 8×8 squares, a row to a byte. Words that are 0 are not stored.
    levels: Vec<HashMap<Point, u64>>,
}

/// The word that holds `square`, and its bit there.
fn address(square: Point) -> (Point, i64) {
    (square.coarse(3), 8 * (square.y & 7) + (square.x & 7))
}

impl Pyramid {
    fn insert(&mut self, place: Point) {
        self.levels
            .resize_with(TOP_LEVEL as usize + 1, HashMap::default);
        for (words, level) in self.levels.iter_mut().zip(0..) {
            let (at, bit) = address(place.coarse(level));
            let word = words.entry(at).or_default();
            if *word >> bit & 1 == 1 {
                return;
            }
            *word |= 1 << bit;
        }
    }

    fn remove(&mut self, place: Point) {
        for (words, level) in self.levels.iter_mut().zip(0..) {
            let (at, bit) = address(place.coarse(level));
            let Some(word) = words.get_mut(&at).filter(|word| **word >> bit & 1 == 1) else {
                return;
            };
            *word ^= 1 << bit;
            let siblings: u64 = 0x0303 << (bit & 0o66);
            if *word & siblings != 0 {
                return;
            } else if *word == 0 {
                words.remove(&at);
            }
        }
    }

    /// Whether the square of `level` that holds `place`, and the eight around it, are empty.
    fn is_clear(&self, place: Point, level: u32) -> bool {
        let Some(words) = self
            .levels
            .get(level as usize)
            .filter(|words| !words.is_empty())
        else {
            return true;
        };
        let first = place.coarse(level).offset(-1, -1);
        // The three columns and rows as bits, which may run over into the next word.
        let (columns, rows): (u64, u128) = (7 << (first.x & 7), 0x01_0101 << (8 * (first.y & 7)));
        let is_clear = |dx: i64, dy: i64| {
            let mask = (columns >> (8 * dx) & 0xff) * (rows >> (64 * dy)) as u64;
            mask == 0
                || words
                    .get(&first.coarse(3).offset(dx, dy))
                    .is_none_or(|word| word & mask == 0)
        };
        is_clear(0, 0) && is_clear(1, 0) && is_clear(0, 1) && is_clear(1, 1)
    }
}

#[derive(Clone, Default)]
pub(super) struct Obstacles {
    /// The tiles that hold anything but lone gliders.
    tiles: Pyramid,
    /// The tiles in which gliders will meet, and how many meetings each has.
    meetings: Pyramid,
    meeting_counts: HashMap<Point, usize>,
}

impl Obstacles {
    pub(super) fn set_tile(&mut self, place: Point, is_obstacle: bool) {
        match is_obstacle {
            true => self.tiles.insert(place),
            false => self.tiles.remove(place),
        }
    }

    pub(super) fn add_meeting(&mut self, place: Point) {
        *self.meeting_counts.entry(place).or_default() += 1;
        self.meetings.insert(place);
    }

    pub(super) fn remove_meeting(&mut self, place: Point) {
        let count = self.meeting_counts.entry(place).or_insert(1);
        *count -= 1;
        if *count == 0 {
            self.meeting_counts.remove(&place);
            self.meetings.remove(place);
        }
    }

    /// A lower bound on the distance from `cell` to any obstacle. The search starts at `level`, and updates `level` to
    /// the best start for the next search near `cell`.
    pub(super) fn distance(&self, cell: Point, level: &mut u32) -> u64 {
        let place = place_of(cell, 0);
        let is_clear =
            |level: u32| self.tiles.is_clear(place, level) && self.meetings.is_clear(place, level);
        if is_clear(*level) {
            while *level < TOP_LEVEL && is_clear(*level + 1) {
                *level += 1;
            }
        } else {
            let Some(lower) = (0..*level).rfind(|&lower| is_clear(lower)) else {
                *level = 0;
                return 0;
            };
            *level = lower;
        }
        let (side, tiles): (i64, i64) = (TILE_SIDE << *level, 1 << *level);
        let area = area_of(place, 0);
        let to_side = |cells: i64, place: i64| {
            let inside = cells + TILE_SIDE * (place & (tiles - 1));
            inside.min(side - 1 - inside)
        };
        (side + to_side(cell.x - area.left, place.x).min(to_side(cell.y - area.top, place.y)))
            as u64
    }
}
