//! How often to scan for gliders. All costs are counted in visits of a tile, so no clock is needed.
//!
//! Scanning less often costs less, and keeps more gliders in the tiles, since a flight must be safe
//! until the next scan. So where flights do not pay, a longer interval cuts down both scans and
//! flights.

/// The generations between two scans.
const SHORTEST_INTERVAL: u64 = 32;
const LONGEST_INTERVAL: u64 = 1 << 16;

// What each job of a scan costs.
const SURVEYING_A_TILE: u64 = 1;
const FINDING_A_GLIDER: u64 = 3;
pub(super) const TRACKING_A_GLIDER: u64 = 12;
pub(super) const TIMING_A_FLIGHT: u64 = 2;
pub(super) const MOVING_A_GLIDER: u64 = 3;

/// A tile that holds gliders costs one visit in this many generations, counting the neighbours that it wakes.
const GENERATIONS_PER_VISIT: u64 = 3;

/// Scans may cost as much as flights save, plus one visit for every this many visits that the tiles still make.
const VISITS_PER_LOSS: u64 = 25;

#[derive(Clone, Default)]
pub(super) struct ScanSchedule {
    pub(super) interval: u64,
    /// Since the interval was last adjusted: the visits made, and the costs of the two parts of scans.
    pub(super) visits: u64,
    pub(super) surveying: u64,
    pub(super) bookkeeping: u64,
    /// The generations flown, summed over all flights.
    flown: u64,
    /// The total of gliders found, and of tiles that held them. In a dense stream many gliders share a tile, so taking
    /// out each one saves little.
    gliders: u64,
    tiles: u64,
}

impl ScanSchedule {
    pub(super) fn new() -> Self {
        Self {
            interval: SHORTEST_INTERVAL,
            ..Self::default()
        }
    }

    pub(super) fn surveyed_tile(&mut self, gliders: usize) {
        self.surveying += SURVEYING_A_TILE + FINDING_A_GLIDER * gliders as u64;
        self.gliders += gliders as u64;
        self.tiles += u64::from(gliders > 0);
    }

    pub(super) fn record_flights(&mut self, flights: usize, generations: u64) {
        self.flown = self
            .flown
            .saturating_add(generations.saturating_mul(flights as u64));
    }

    /// Lengthens the interval if the last scan cost too much, and halves it if twice that cost would
    /// be affordable. However much flights save, surveying the tiles may not cost more than stepping
    /// them.
    pub(super) fn adjust_interval(&mut self) {
        let saved =
            self.flown / GENERATIONS_PER_VISIT / self.gliders.max(1).div_ceil(self.tiles.max(1));
        let (spent, allowed) = (
            self.surveying + self.bookkeeping,
            saved + self.visits / VISITS_PER_LOSS,
        );
        if spent > allowed || self.surveying > self.visits {
            let factor = if spent / 4 > allowed { 4 } else { 2 };
            self.interval = LONGEST_INTERVAL.min(factor * self.interval);
        } else if 2 * spent <= allowed && 2 * self.surveying <= self.visits {
            self.interval = SHORTEST_INTERVAL.max(self.interval / 2);
        }
        (self.visits, self.surveying, self.bookkeeping, self.flown) = (0, 0, 0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cost of scans as a share of all visits in a run of 2^16 generations, and the last
    /// interval, for 1,000 tiles that each hold 4 gliders.
    fn run(flights: usize) -> (f64, u64) {
        let (mut schedule, mut spent, mut done) = (ScanSchedule::new(), 0, 0);
        while done < 1 << 16 {
            (0..1000).for_each(|_| schedule.surveyed_tile(4));
            (spent, done) = (spent + schedule.surveying, done + schedule.interval);
            schedule.visits = 1000 * schedule.interval / 4;
            schedule.record_flights(flights, schedule.interval);
            schedule.adjust_interval();
        }
        (spent as f64 / (1000 * done / 4) as f64, schedule.interval)
    }

    #[test]
    fn scans_grow_rare_unless_flights_pay_for_them() {
        assert!(run(0).0 < 0.05);
        assert!(run(100_000).1 <= 2 * SHORTEST_INTERVAL);
    }
}
