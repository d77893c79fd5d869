//! Flights: lone gliders, taken out of the tiles while nothing can reach them.
//!
//! Most of what `tiles` would step is gliders in empty space, whose future is simple arithmetic. So
//! every few dozen generations a *scan* surveys the tiles that may have changed. A tile that holds
//! anything but lone gliders is an *obstacle*, and so is a place where two gliders are going to meet.
//! Whatever could disturb a glider must start from an obstacle, and spreads by at most one cell per
//! generation, while the glider approaches at a quarter of that speed:
//!
//! ```text
//!   time
//!     | obstacle ####                        o  a glider, d cells away, takes off
//!     |          #####\                     /
//!     |          #######\                  /    it is a record with a timer, and costs nothing
//!     |          #########\               /
//!     v          ###########\____________o      after 4d/5 generations it is checked again
//! ```
//!
//! When its timer runs out, a glider gets a new one from the obstacles as they are then. It *lands*,
//! back into the tiles, once it is not sure to be safe until the next scan. Landing early is always
//! harmless.
//!
//! A landed glider does not count as an obstacle: it would force the glider behind it to land, and so
//! on through the whole stream. Instead all lone gliders, landed or not, stay in the `glider_index`,
//! which finds each one's first meeting. Later meetings are within reach of that obstacle, so they
//! are looked up only when the first is over.

mod glider;
mod glider_index;
mod lone_gliders;
mod obstacles;
mod scan;
mod schedule;

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::tile_set::TileSet;
use crate::geometry::{Point, Rect, Span};
use crate::rule::table::Table;
use crate::support::hash::HashMap;
use glider::{Glider, HEADINGS, Time};
use glider_index::GliderIndex;
use obstacles::Obstacles;
use schedule::ScanSchedule;

/// The memory of one glider, with its share of the tables.
const BYTES_PER_GLIDER: usize = 320;

/// Flights begin once this many visits are made or expected, and only if `SHORTEST_RUN` generations pass with no edit.
/// In a smaller job, or one with frequent edits, the first scan would cost more than flights save.
const VISITS_BEFORE_FLIGHTS: u64 = 4096;
const SHORTEST_RUN: u64 = 512;

/// Whether gliders are being taken out of the tiles.
#[derive(Clone)]
pub(super) enum GliderState {
    /// This grid or this rule allows no flights.
    Off,
    /// Flights would not pay yet. The counts are since the start, or since the last edit.
    Waiting {
        generations: u64,
        visits: u64,
    },
    On(Box<Flights>),
}

impl GliderState {
    pub(super) const WAITING: Self = Self::Waiting {
        generations: 0,
        visits: 0,
    };

    pub(super) fn flights(&self) -> Option<&Flights> {
        match self {
            Self::On(flights) => Some(flights),
            _ => None,
        }
    }

    /// Records that the tiles have advanced by `more_generations`, which took `more_visits`.
    pub(super) fn record_progress(&mut self, more_generations: u64, more_visits: usize) {
        match self {
            Self::Off => {}
            Self::Waiting {
                generations,
                visits,
            } => {
                *generations = generations.saturating_add(more_generations);
                *visits += more_visits as u64;
            }
            Self::On(flights) => {
                flights.now += Time::from(more_generations);
                flights.schedule.visits += more_visits as u64;
                flights
                    .schedule
                    .record_flights(flights.in_flight.len(), more_generations);
            }
        }
    }

    /// Makes the next scan survey `tiles`. They are about to be written in phase 0, which scans read.
    pub(super) fn mark_for_survey(&mut self, tiles: &TileSet, count: usize) {
        if let Self::On(flights) = self {
            flights.to_survey.grow(count);
            flights.to_survey.add_all(tiles);
        }
    }

    /// The empty tiles at `places` were freed. No scan will see them, so they cease to be obstacles
    /// here.
    pub(super) fn forget_tiles(&mut self, places: Vec<Point>) {
        if let Self::On(flights) = self {
            places
                .into_iter()
                .for_each(|place| flights.obstacles.set_tile(place, false));
        }
    }
}

#[derive(Clone)]
pub(super) struct Flights {
    /// The generations since flights began. The universe's generation is not used, as a caller may change it.
    now: Time,
    next_scan: Time,
    schedule: ScanSchedule,
    /// The headings in which the glider flies under this rule.
    headings: [bool; HEADINGS],
    obstacles: Obstacles,
    glider_index: GliderIndex,
    /// The earliest timer is on top.
    in_flight: BinaryHeap<Timer>,
    /// The lone gliders that are in the tiles, as of the last scan, with their meetings.
    landed: HashMap<Glider, Option<Meeting>>,
    /// The tiles that the next scan must survey.
    to_survey: TileSet,
    /// The take-offs since empty tiles were last freed. Each may have left an empty tile behind.
    departures: usize,
}

#[derive(Clone, Copy)]
struct Meeting {
    time: Time,
    /// The tile that counts as an obstacle because of this meeting.
    place: Point,
}

#[derive(Clone)]
struct Flight {
    glider: Glider,
    meeting: Option<Meeting>,
    /// The level at which the next search for obstacles starts: see [`Obstacles::distance`].
    level: u32,
}

#[derive(Clone)]
struct Timer {
    /// Up to this generation nothing reaches the glider.
    due: Time,
    flight: Box<Flight>,
}

impl Flights {
    /// `None` if no glider flies under these tables.
    fn new(tables: &[Table; 2]) -> Option<Self> {
        let flies = |heading| {
            glider::flies(heading, &tables[0])
                && (tables[0] == tables[1] || glider::flies(heading, &tables[1]))
        };
        let headings: [bool; HEADINGS] = std::array::from_fn(flies);
        headings.contains(&true).then(|| Self {
            now: 0,
            next_scan: 0,
            schedule: ScanSchedule::new(),
            headings,
            obstacles: Obstacles::default(),
            glider_index: GliderIndex::default(),
            in_flight: BinaryHeap::new(),
            landed: HashMap::default(),
            to_survey: TileSet::new(),
            departures: 0,
        })
    }

    /// How many gliders are out of the tiles.
    pub(super) fn len(&self) -> usize {
        self.in_flight.len()
    }

    pub(super) fn bytes(&self) -> usize {
        (self.in_flight.len() + self.landed.len()) * BYTES_PER_GLIDER
    }

    pub(super) fn population(&self) -> u128 {
        5 * self.in_flight.len() as u128
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        let outermost = self
            .glider_index
            .outermost(|glider| !self.landed.contains_key(glider));
        let box_of = |glider: &Glider| Rect::of_cell(glider.corner(self.now).offset(1, 1)).grown(1);
        outermost.iter().map(box_of).reduce(Rect::union)
    }

    /// The cells in flight inside `window`.
    pub(super) fn spans(&self, window: Rect) -> impl Iterator<Item = Span> {
        let gliders = self.glider_index.within(window, self.now);
        let flying = gliders.filter(|glider| !self.landed.contains_key(glider));
        flying
            .flat_map(|glider| glider.spans(self.now))
            .filter_map(move |span| span.within(window))
    }
}

/// Reversed, so that the earliest timer is on top of the max-heap.
impl Ord for Timer {
    fn cmp(&self, other: &Self) -> Ordering {
        other.due.cmp(&self.due)
    }
}

impl PartialOrd for Timer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.due == other.due
    }
}

impl Eq for Timer {}

#[cfg(test)]
mod tests;
