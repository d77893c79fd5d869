//! How often to look for gliders. All is counted in visits of a tile, so no clock is needed.
//!
//! Looking less often costs less, and keeps more gliders in the tiles, since a flight must be safe
//! until the next look. So where flights do not pay, one number backs off both.

/// The generations between two looks.
pub(super) const SHORTEST_INTERVAL: u64 = 32;
const LONGEST_INTERVAL: u64 = 1 << 16;

// What each job of a look costs.
pub(super) const SURVEYING_A_TILE: u64 = 2;
pub(super) const SPOTTING_A_GLIDER: u64 = 5;
pub(super) const TRACKING_A_GLIDER: u64 = 30;
pub(super) const TIMING_A_FLIGHT: u64 = 6;
pub(super) const MOVING_A_GLIDER: u64 = 10;

/// A glider in a dense stream costs a visit in this many generations. One alone costs far more.
const GENERATIONS_PER_VISIT_SAVED: u64 = 12;

/// Looks may cost what flights save, and one visit in this many of those that are still made.
const VISITS_PER_LOSS: u64 = 20;

/// However much they save, the survey of the tiles may cost only one visit in this many.
const VISITS_PER_SURVEY: u64 = 3;

#[derive(Clone)]
pub(super) struct Pace {
    pub(super) interval: u64,
    /// Since the interval was last judged.
    pub(super) visits: u64,
    pub(super) surveying: u64,
    pub(super) tending: u64,
    saved: u64,
}

impl Pace {
    pub(super) fn new(interval: u64) -> Self {
        Self {
            interval,
            visits: 0,
            surveying: 0,
            tending: 0,
            saved: 0,
        }
    }

    pub(super) fn flew(&mut self, flights: usize, generations: u64) {
        self.saved = self
            .saved
            .saturating_add(generations.saturating_mul(flights as u64));
    }

    /// Doubles the interval if the last look cost too much, and halves it if even two would not.
    pub(super) fn judge(&mut self) {
        let allowance = self.saved / GENERATIONS_PER_VISIT_SAVED + self.visits / VISITS_PER_LOSS;
        let could_afford = |looks: u64| {
            looks * (self.surveying + self.tending) <= allowance
                && looks * self.surveying <= self.visits / VISITS_PER_SURVEY
        };
        let interval = if !could_afford(1) {
            self.interval * 2
        } else if could_afford(2) {
            self.interval / 2
        } else {
            self.interval
        };
        *self = Self::new(interval.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL));
    }
}
