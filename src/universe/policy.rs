//! Which engine runs next. This decides how long a run takes, and never its cells.
//!
//! `sparse` and `tiles` *step*: their cost for each generation is steady and can be measured.
//! HashLife is a bet, slow until it has seen the pattern's repeats and then faster by any factor.
//! So the policy measures stepping, and stakes a fixed share of the expected time on HashLife.

use super::Engine;

/// The share of a run's expected time that HashLife may lose against stepping.
const STAKE: f64 = 0.2;

/// A stay that is this many times slower than stepping has met chaos, and ends at a third of its
/// stake.
const HOPELESS: f64 = 7.0;

/// Fewer generations are never worth a move, however slow a step seemed. A game loop stays put.
const SHORTEST_BET: f64 = 64.0;

/// `sparse` runs this many cells times generations in the time that `tiles` needs to start, and
/// this many in the time that it needs to make each tile.
pub(super) const SMALL_JOB: f64 = 8.0;
const SMALL_JOB_PER_TILE: f64 = 4.0;

/// Cells with fewer than this many to a tile are scattered.
const CELLS_PER_TILE: f64 = 1.0;

/// A pattern whose squares repeat this often is cheaper to run as a tree than to unfold.
const REPETITIVE: f64 = 16.0;

// Rough costs in seconds, for what has not been measured yet.
const SECONDS_PER_CELL_STEP: f64 = 50e-9;
pub(super) const SECONDS_PER_TILE_STEP: f64 = 20e-9;
const SECONDS_PER_TILE_MOVED: f64 = 1.5e-6;
const SECONDS_PER_MOVE: f64 = 100e-6;

/// The pattern's size, counted or estimated.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub(super) cells: f64,
    pub(super) tiles: f64,
    /// How many times each distinct square occurs, on average.
    pub(super) repeats: f64,
}

/// All that the policy knows. Times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Situation {
    /// `None` while the cells are in no engine.
    pub(super) current: Option<Engine>,
    pub(super) size: Size,
    /// Which engines can run the rule and are not known to run out of memory.
    pub(super) sparse_fits: bool,
    pub(super) tiles_fit: bool,
    pub(super) hashlife_fits: bool,
    /// The generations that the caller still wants.
    pub(super) remaining: f64,
    /// All the time that this universe has run.
    pub(super) spent: f64,
    /// The cells times generations that `sparse` has run.
    pub(super) sparse_work: f64,
    /// What a generation took when last stepped.
    pub(super) step_time: Option<f64>,
    /// The share by which that grows in each generation.
    pub(super) growth: f64,
    /// Whether the stepped pattern is known not to be burning down. While it is, stepping gets
    /// cheaper by itself and HashLife would learn nothing of use.
    pub(super) steady: bool,
    /// The time that earlier stays on HashLife lost against stepping.
    pub(super) lost: f64,
    /// The time that the finished jumps of the present stay have lost.
    pub(super) losing: f64,
    /// What stepping would have taken for them.
    pub(super) earned: f64,
    /// The time that the jump under way has taken, and the generations that it will bring.
    pub(super) jumping: f64,
    pub(super) promised: f64,
}

impl Situation {
    /// What a generation of stepping takes.
    pub(super) fn step_time(&self) -> f64 {
        self.step_time.unwrap_or(match self.stepper() {
            Some(Engine::Sparse) => self.size.cells * SECONDS_PER_CELL_STEP,
            _ => self.size.tiles * SECONDS_PER_TILE_STEP,
        })
    }

    fn is_small(&self) -> bool {
        let work = self.sparse_work + self.size.cells * self.remaining.max(1.0);
        work <= SMALL_JOB.max(SMALL_JOB_PER_TILE * self.size.tiles)
    }

    /// The better of `sparse` and `tiles`, if either fits.
    fn stepper(&self) -> Option<Engine> {
        let scattered = self.size.cells < CELLS_PER_TILE * self.size.tiles;
        match (self.sparse_fits, self.tiles_fit) {
            (_, true) if self.current == Some(Engine::Tiles) => Some(Engine::Tiles),
            (true, true) if self.is_small() || scattered => Some(Engine::Sparse),
            (_, true) => Some(Engine::Tiles),
            (true, false) => Some(Engine::Sparse),
            (false, false) => None,
        }
    }
}

/// The engine for the next slice of the run, or `None` if none fits in memory.
pub(super) fn choose(now: &Situation) -> Option<Engine> {
    let hashlife = now.hashlife_fits.then_some(Engine::HashLife);
    let (Some(stepper), Some(hashlife)) = (now.stepper(), hashlife) else {
        return now.stepper().or(hashlife);
    };
    let ahead = now.remaining * now.step_time() * (1.0 + now.growth * now.remaining / 2.0);
    let moving = SECONDS_PER_MOVE + now.size.tiles * SECONDS_PER_TILE_MOVED;
    // A third is held back, so that a pattern that turns regular later gets another chance.
    let stake = (STAKE * (now.spent + ahead) - now.lost) * 2.0 / 3.0;
    let bet = match now.current {
        None => now.size.repeats >= REPETITIVE && stepper == Engine::Tiles,
        Some(Engine::HashLife) => {
            let overdue = (now.jumping - now.promised * now.step_time()).max(0.0);
            let behind = now.losing + overdue;
            let stake = if behind > HOPELESS * now.earned {
                stake / 3.0
            } else {
                stake
            };
            behind <= stake.min(ahead).max(moving)
        }
        Some(_)
            if now.remaining < SHORTEST_BET || (stepper == Engine::Sparse && now.is_small()) =>
        {
            false
        }
        Some(_) => now.steady && stake.min(ahead / 4.0) > 2.0 * moving,
    };
    Some(if bet { hashlife } else { stepper })
}

#[cfg(test)]
mod tests {
    use super::Engine::{HashLife, Sparse, Tiles};
    use super::*;

    fn fresh(cells: f64, tiles: f64, remaining: f64) -> Situation {
        Situation {
            size: Size {
                cells,
                tiles,
                repeats: 1.0,
            },
            sparse_fits: true,
            tiles_fit: true,
            hashlife_fits: true,
            remaining,
            ..Situation::default()
        }
    }

    /// A million cells that have stepped for a second, at 10 µs a generation.
    fn running(current: Engine, remaining: f64) -> Situation {
        Situation {
            current: Some(current),
            spent: 1.0,
            step_time: Some(1e-5),
            steady: true,
            ..fresh(1e6, 1e3, remaining)
        }
    }

    #[test]
    fn the_start_follows_the_size_of_the_job() {
        assert_eq!(choose(&fresh(5.0, 2.0, 1.0)), Some(Sparse));
        assert_eq!(choose(&fresh(36.0, 2.0, 300.0)), Some(Tiles));
        assert_eq!(choose(&fresh(1e5, 2e5, 300.0)), Some(Sparse));
        assert_eq!(choose(&fresh(1e6, 1e3, 1.0)), Some(Tiles));
        let circuit = Size {
            cells: 1e8,
            tiles: 1e6,
            repeats: 1e3,
        };
        assert_eq!(
            choose(&Situation {
                size: circuit,
                ..fresh(0.0, 0.0, 1e3)
            }),
            Some(HashLife)
        );
    }

    #[test]
    fn small_jobs_add_up() {
        assert_eq!(
            choose(&Situation {
                current: Some(Sparse),
                sparse_work: 1e5,
                ..fresh(5.0, 2.0, 1.0)
            }),
            Some(Tiles)
        );
    }

    #[test]
    fn a_fire_burns_down_before_the_leap() {
        assert_eq!(
            choose(&Situation {
                steady: false,
                ..running(Tiles, 1e12)
            }),
            Some(Tiles)
        );
        assert_eq!(choose(&running(Tiles, 1e12)), Some(HashLife));
    }

    #[test]
    fn a_game_loop_stays_on_tiles_and_comes_back_to_them() {
        assert_eq!(
            choose(&Situation {
                step_time: Some(1.0),
                ..running(Tiles, 1.0)
            }),
            Some(Tiles)
        );
        assert_eq!(
            choose(&Situation {
                losing: 0.01,
                ..running(HashLife, 1.0)
            }),
            Some(Tiles)
        );
    }

    #[test]
    fn a_jump_may_take_as_long_as_stepping_would() {
        let jumping = |seconds| Situation {
            jumping: seconds,
            promised: 1e5,
            ..running(HashLife, 1e5)
        };
        assert_eq!(
            [1.0, 1.4].map(|seconds| choose(&jumping(seconds))),
            [Some(HashLife), Some(Tiles)]
        );
    }

    #[test]
    fn a_hopeless_stay_ends_early() {
        let stay = |earned| Situation {
            losing: 0.2,
            earned,
            ..running(HashLife, 1e5)
        };
        assert_eq!(
            [0.2, 0.01].map(|earned| choose(&stay(earned))),
            [Some(HashLife), Some(Tiles)]
        );
    }

    #[test]
    fn lost_bets_never_add_up_to_more_than_the_stake() {
        let mut now = running(Tiles, 9e5);
        while choose(&now) == Some(HashLife) {
            now.current = Some(HashLife);
            while choose(&now) == Some(HashLife) {
                now.losing += 1e-4;
            }
            now = Situation {
                current: Some(Tiles),
                lost: now.lost + now.losing,
                losing: 0.0,
                ..now
            };
        }
        assert!(now.lost > 0.0 && now.lost <= STAKE * 10.0);
    }

    #[test]
    fn what_does_not_fit_is_never_chosen() {
        let full = Situation {
            tiles_fit: false,
            ..running(Tiles, 10.0)
        };
        assert_eq!(
            choose(&Situation {
                sparse_fits: false,
                ..full
            }),
            Some(HashLife)
        );
        assert_eq!(
            choose(&Situation {
                hashlife_fits: false,
                ..full
            }),
            Some(Sparse)
        );
        assert_eq!(
            choose(&Situation {
                sparse_fits: false,
                hashlife_fits: false,
                ..full
            }),
            None
        );
    }
}
