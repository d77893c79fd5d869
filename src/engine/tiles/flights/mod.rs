//! Flights: lone gliders, taken out of the tiles while nothing can reach them.
//!
//! Most of what `tiles` would step is gliders in empty space, whose future is arithmetic. So every
//! few dozen generations a *scan* sorts the tiles that have stirred. One that holds anything but
//! lone gliders is *ground*, and so is a place where two gliders are going to meet. Whatever is not
//! a glider flying freely must start from there, and spreads a cell a generation at most, while a
//! glider comes a quarter as fast:
//!
//! ```text
//!   time
//!     |   ground ####                        o  a glider, d cells away, takes off
//!     |          #####\                     /
//!     |          #######\                  /    it is a record with a timer, and costs nothing
//!     |          #########\               /
//!     v          ###########\____________o      after 4d/5 generations it is looked at again
//! ```
//!
//! When its timer runs out a glider gets a new one from the ground as it is then. It *lands*, back
//! into the tiles, once it is not safe until the next scan. Landing early is always harmless.
//!
//! A landed glider is no ground, or its whole stream would land in a chain. So all lone gliders
//! stay in the `glider_index`, which tells each the first of its meetings. Later ones are within reach
//! of that one, and are asked for when it is over.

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

/// Flights begin once this many visits are made or in sight, where at least so many generations pass
/// with no edit. In a smaller job, or in a game loop, the first scan would never be earned back.
const VISITS_BEFORE_FLIGHTS: u64 = 4096;
const SHORTEST_RUN: u64 = 512;

/// Whether there are flights.
#[derive(Clone)]
pub(super) enum GliderState {
    /// Not on this grid, or under this rule.
    Off,
    /// Not yet. This counts from the start, or from the last edit.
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

    /// The tiles have gone on by `generations`, in which they made `visits`.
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

    /// These tiles are about to be written in phase 0, in which scans are taken.
    pub(super) fn mark_for_survey(&mut self, tiles: &TileSet, count: usize) {
        if let Self::On(flights) = self {
            flights.to_survey.grow(count);
            flights.to_survey.add_all(tiles);
        }
    }

    /// The empty tiles at `places` are gone, and no scan will see them.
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
    /// The generations since flights began. The universe's count may be set anew at any time.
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
    /// The take-offs since the tiles that they left were last freed.
    departures: usize,
}

#[derive(Clone, Copy)]
struct Meeting {
    time: Time,
    /// The tile that is ground for its sake.
    place: Point,
}

#[derive(Clone)]
struct Flight {
    glider: Glider,
    meeting: Option<Meeting>,
    /// Where the next search for the ground starts.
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

/// The earlier one is the greater.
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
