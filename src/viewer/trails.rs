//! The cells that have lived, kept in a second universe that never runs.

use crate::geometry::Rect;
use crate::support::engine_name::Engine;
use crate::universe::Universe;

/// A leap of up to this many generations is run one generation at a time, so that the trails have no gaps. In a longer
/// leap, only the generations that are shown leave trails.
const LONGEST_EXACT_LEAP: u64 = 1 << 12;

/// If a pattern has more cells than this, only its visible cells leave trails. If those are too many as well, none do.
const MOST_CELLS: u128 = 1 << 22;

/// Trails that outgrow this many bytes begin anew.
const MEMORY: u64 = 256 << 20;

pub(super) struct Trails {
    pub(super) cells: Universe,
    /// The target of the latest leap that was too long to run one generation at a time.
    leaping_to: u64,
}

impl Trails {
    pub(super) fn of(universe: &Universe) -> Self {
        let mut cells = Universe::default();
        cells.set_memory_limit(MEMORY);
        // Tiles run every rule, so this cannot fail.
        let _ = cells.set_engine(Engine::Tiles);
        let mut trails = Self {
            cells,
            leaping_to: 0,
        };
        trails.add(universe, Rect::PLANE);
        trails
    }

    pub(super) fn add(&mut self, universe: &Universe, visible: Rect) {
        let window = [Rect::PLANE, visible]
            .into_iter()
            .find(|&window| universe.population_in(window) <= MOST_CELLS);
        if window.is_some_and(|window| self.cells.add_cells_of(universe, window).is_err()) {
            self.cells.clear();
        }
    }

    /// How many generations to run at once on the way from `generation` to `target`.
    pub(super) fn stride(&mut self, generation: u64, target: u64) -> u64 {
        if target - generation > LONGEST_EXACT_LEAP {
            self.leaping_to = target;
        }
        if self.leaping_to == target {
            u64::MAX
        } else {
            1
        }
    }
}
