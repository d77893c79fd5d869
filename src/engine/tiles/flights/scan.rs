//! A scan: survey the tiles, find the meetings, and let gliders take off and land.

use std::collections::binary_heap::PeekMut;

use super::glider::{ACROSS, DOWN, Glider, Time};
use super::glider_index::MEETING_LASTS;
use super::obstacles::Obstacles;
use super::schedule::{MOVING_A_GLIDER, TIMING_A_FLIGHT, TRACKING_A_GLIDER};
use super::{
    BYTES_PER_GLIDER, Flight, Flights, GliderState, Meeting, SHORTEST_RUN, Timer,
    VISITS_BEFORE_FLIGHTS,
};
use crate::engine::kernel::TILE_RIM;
use crate::engine::run::Stop;
use crate::engine::tiles::tile_set::TileSet;
use crate::engine::tiles::{SPARE_TILES, TileId, Tiles, VOID, place_of};
use crate::limits::PLANE_RADIUS;
use crate::support::hash::HashMap;

/// The safety margin that is taken off the distance from a glider's corner to an obstacle: 3 cells
/// for its box and its uneven motion, 7 around the place of a meeting, and 4 to keep it lone.
pub(super) const MARGIN: u64 = 16;

/// Scans run in phase 0, which comes again after at most this many generations.
const TWO_SWEEPS: Time = 2 * TILE_RIM as Time;

impl Tiles {
    /// Call this before each sweep. `ahead` is the generations that are expected before an edit. If
    /// memory runs out, the cells are unchanged and the scan is still due.
    #[inline]
    pub(in crate::engine::tiles) fn scan_if_due(
        &mut self,
        ahead: u64,
        memory: usize,
    ) -> Result<(), Stop> {
        let is_due = match &self.glider_state {
            GliderState::Off => false,
            &GliderState::Waiting {
                generations,
                visits,
            } => {
                let at_hand = (self.len() as u64).saturating_mul(1 + ahead / SHORTEST_RUN);
                visits.saturating_add(at_hand) >= VISITS_BEFORE_FLIGHTS
                    && generations.saturating_add(ahead) >= SHORTEST_RUN
            }
            GliderState::On(flights) => flights.now + TWO_SWEEPS > flights.next_scan,
        };
        if is_due && self.phase == 0 {
            self.scan(memory)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn scan(&mut self, memory: usize) -> Result<(), Stop> {
        let mut flights = match std::mem::replace(&mut self.glider_state, GliderState::Off) {
            GliderState::On(flights) => flights,
            _ => match Flights::new(&self.tables) {
                Some(flights) => Box::new(Flights {
                    to_survey: self.all_ids(),
                    ..flights
                }),
                None => return Ok(()),
            },
        };
        let outcome = flights.scan(self, memory);
        self.glider_state = GliderState::On(flights);
        outcome
    }

    /// How many generations may be skipped while all tiles sleep, so that phase 0, and with it a
    /// scan, still comes before the first timer runs out.
    pub(in crate::engine::tiles) fn longest_leap(&self) -> u64 {
        let left =
            |flights: &Flights| Some(flights.in_flight.peek()?.due - flights.now - TWO_SWEEPS / 2);
        self.glider_state
            .flights()
            .and_then(left)
            .map_or(u64::MAX, |left| left.clamp(0, u64::MAX.into()) as u64)
    }

    /// Lands all gliders. This must precede an edit, because their timers assume that no cell is edited. If memory runs
    /// out, some gliders stay in flight.
    #[inline]
    pub(in crate::engine::tiles) fn end_flights(&mut self, memory: usize) -> Result<(), Stop> {
        let mut flights = match std::mem::replace(&mut self.glider_state, GliderState::Off) {
            GliderState::Off => return Ok(()),
            GliderState::On(flights) => flights,
            GliderState::Waiting { .. } => {
                self.glider_state = GliderState::WAITING;
                return Ok(());
            }
        };
        let mut outcome: Result<(), Stop> = Ok(());
        while outcome.is_ok() && flights.len() > 0 {
            outcome = flights.land_first(self, memory);
        }
        self.glider_state = if outcome.is_ok() {
            GliderState::WAITING
        } else {
            GliderState::On(flights)
        };
        outcome
    }

    fn all_ids(&self) -> TileSet {
        let mut tile_set = TileSet::new();
        tile_set.grow(self.places.len());
        self.ids.values().for_each(|&id| tile_set.insert(id));
        tile_set
    }
}

impl Flights {
    fn scan(&mut self, tiles: &mut Tiles, memory: usize) -> Result<(), Stop> {
        if self.schedule.visits > 0 {
            self.schedule.adjust_interval();
        }
        let next_scan = self.now + Time::from(self.schedule.interval);
        let mut seen = self.survey(tiles, memory);
        // Tracking gliders is wasted work unless one is in flight or could take off.
        let may_fly = |&glider: &Glider| {
            Flight::new(glider, None).safe_until(&self.obstacles, self.now) >= next_scan
        };
        if self.in_flight.is_empty() && !seen.iter().any(may_fly) {
            seen.clear();
        }
        self.track(seen);

        let earlier_departures = self.departures;
        self.take_off(tiles, next_scan, memory);
        if 4 * self.departures > tiles.len() + 4 * SPARE_TILES {
            // The tiles that gliders have just left are awake and cannot be freed yet, so those
            // departures still count next time.
            self.departures -= earlier_departures;
            self.free_tiles(tiles);
        }
        while self
            .in_flight
            .peek()
            .is_some_and(|timer| timer.due < next_scan)
        {
            if !self.renew_first(next_scan) {
                self.land_first(tiles, memory)?;
            }
        }
        self.next_scan = next_scan;
        Ok(())
    }

    /// Brings the obstacles up to date, and returns the lone gliders in the tiles that are not
    /// obstacles.
    fn survey(&mut self, tiles: &mut Tiles, memory: usize) -> Vec<Glider> {
        let (mut ids, mut seen): (Vec<TileId>, Vec<Glider>) = Default::default();
        self.to_survey.grow(tiles.places.len());
        self.to_survey.drain_into(&mut ids);
        let room = memory.saturating_sub(tiles.bytes()) / BYTES_PER_GLIDER;
        for id in ids.into_iter().filter(|&id| !tiles.is_free(id)) {
            let count = seen.len();
            let has_only_gliders = tiles.find_gliders(id, self.now, &mut seen)
                && (seen.len() == count || self.len() + seen.len() <= room)
                && seen[count..]
                    .iter()
                    .all(|glider| self.headings[glider.heading]);
            self.obstacles
                .set_tile(tiles.places[id as usize], !has_only_gliders);
            self.schedule.surveyed_tile(seen.len() - count);
            if !has_only_gliders {
                seen.truncate(count);
            } else if seen.len() > count {
                self.to_survey.insert(id);
            }
        }
        seen
    }

    /// Frees the tiles that gliders have left.
    fn free_tiles(&mut self, tiles: &mut Tiles) {
        tiles.free_empty();
        if tiles.compact() {
            self.to_survey = tiles.all_ids();
        }
    }

    /// Replaces the landed gliders with `seen`, and finds each one's next meeting, if it has one.
    fn track(&mut self, seen: Vec<Glider>) {
        let capacity = seen.len();
        let mut before = std::mem::replace(
            &mut self.landed,
            HashMap::with_capacity_and_hasher(capacity, Default::default()),
        );
        let mut to_ask: Vec<Glider> = Vec::new();
        for glider in seen {
            // A glider that lies across two tiles is in `seen` twice.
            self.landed.entry(glider).or_insert_with(|| {
                match before.remove(&glider) {
                    None => self.glider_index.insert(&glider),
                    Some(Some(meeting)) if meeting.time + MEETING_LASTS < self.now => {
                        self.obstacles.remove_meeting(meeting.place)
                    }
                    Some(meeting) => return meeting,
                }
                to_ask.push(glider);
                None
            });
        }
        // The gliders left in `before` were not seen again: they have crashed, or are in an obstacle tile at present.
        for (glider, meeting) in before {
            self.glider_index.remove(&glider);
            meeting.inspect(|meeting| self.obstacles.remove_meeting(meeting.place));
        }

        self.schedule.bookkeeping += TRACKING_A_GLIDER * to_ask.len() as u64;
        for glider in to_ask {
            // Ignore a meeting beyond the plane's limit, since the run ends before the glider gets there.
            let time = self.glider_index.next_meeting(&glider, self.now);
            if let Some(time) =
                time.filter(|&time| distance_to_limit(&glider, time) > -Time::from(MARGIN))
            {
                let place = place_of(glider.corner(time), 0);
                self.obstacles.add_meeting(place);
                self.landed.insert(glider, Some(Meeting { time, place }));
            }
        }
    }

    fn take_off(&mut self, tiles: &mut Tiles, next_scan: Time, memory: usize) {
        let memory = memory.saturating_sub(self.bytes());
        self.landed.retain(|&glider, &mut meeting| {
            let mut flight = Flight::new(glider, meeting);
            let due = flight.safe_until(&self.obstacles, self.now);
            if due < next_scan || tiles.toggle_glider(&glider, self.now, memory).is_err() {
                return true;
            }
            self.in_flight.push(Timer {
                due,
                flight: Box::new(flight),
            });
            self.departures += 1;
            self.schedule.bookkeeping += MOVING_A_GLIDER;
            false
        });
    }

    /// Renews the earliest timer if its glider is safe until `next_scan`, and returns whether it did.
    fn renew_first(&mut self, next_scan: Time) -> bool {
        self.schedule.bookkeeping += TIMING_A_FLIGHT;
        self.in_flight.peek_mut().is_some_and(|mut timer| {
            let due = timer.flight.safe_until(&self.obstacles, self.now);
            if due >= next_scan {
                timer.due = due;
            }
            due >= next_scan
        })
    }

    /// Lands the flight whose timer runs out first.
    fn land_first(&mut self, tiles: &mut Tiles, memory: usize) -> Result<(), Stop> {
        let memory = memory.saturating_sub(self.bytes());
        let Some(timer) = self.in_flight.peek_mut() else {
            return Ok(());
        };
        let ids = tiles
            .toggle_glider(&timer.flight.glider, self.now, memory)
            .or_else(|_| {
                // Freeing the empty tiles may make enough room.
                for place in tiles.free_empty() {
                    self.obstacles.set_tile(place, false);
                }
                tiles.toggle_glider(&timer.flight.glider, self.now, memory)
            })?;
        let Flight {
            glider, meeting, ..
        } = *PeekMut::pop(timer).flight;
        self.landed.insert(glider, meeting);
        self.to_survey.grow(tiles.places.len());
        ids.into_iter()
            .filter(|&id| id != VOID)
            .for_each(|id| self.to_survey.insert(id));
        self.schedule.bookkeeping += MOVING_A_GLIDER;
        Ok(())
    }
}

impl Flight {
    fn new(glider: Glider, meeting: Option<Meeting>) -> Self {
        Self {
            glider,
            meeting,
            level: 0,
        }
    }

    /// The last generation at which nothing can have reached the glider.
    fn safe_until(&mut self, obstacles: &Obstacles, now: Time) -> Time {
        let to_obstacles = obstacles.distance(self.glider.corner(now), &mut self.level);
        let to_limit = distance_to_limit(&self.glider, now).max(0) as u64;
        now + Time::from(to_obstacles.min(to_limit).saturating_sub(MARGIN) / 5 * 4)
    }
}

fn distance_to_limit(glider: &Glider, time: Time) -> i128 {
    i128::from(PLANE_RADIUS)
        - glider
            .place(ACROSS, time)
            .abs()
            .max(glider.place(DOWN, time).abs())
}
