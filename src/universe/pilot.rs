//! Watches a run, and keeps the figures that the policy asks for.

use std::time::Duration;

use super::cells::Cells;
use super::policy::{self, SECONDS_PER_TILE_STEP, Situation, Size};
use super::{Engine, budget};
use crate::engine::sparse::BYTES_PER_CELL;
use crate::engine::tiles::BYTES_PER_TILE;
use crate::hash::HashSet;
use crate::quadtree::Quadtree;

/// The generations before the first look at whether a pattern is burning down.
const FIRST_CENSUS: u64 = 32;

/// With fewer tiles than this, burning down is over too soon to matter.
const BONFIRE: usize = 100;

/// A step of `sparse` needs about this many times the memory of its cells.
const SPARSE_STEP_FACTOR: usize = 12;

/// The tiles for each 64×64 square that holds a live cell, and the visits for each that changes.
const TILES_PER_SQUARE: f64 = 2.0;
const VISITS_PER_SQUARE: f64 = 1.3;

#[derive(Clone, Default)]
pub(super) struct Pilot {
    now: Situation,
    /// The generations that this call has run, and after how many the next census is due.
    done: u64,
    next_census: u64,
    /// The population and the activity at the last census.
    census: Option<(u128, usize)>,
    /// The engines that ran out of memory on the present cells.
    failed: Vec<Engine>,
    /// The generations since the last move, or on HashLife since stepping was last estimated.
    since_move: u64,
    /// What a generation of one tile took when many were last stepped.
    tile_step_time: Option<f64>,
    /// The generations run in all, and the visits in a sweep when they were first counted.
    age: f64,
    first_visits: Option<f64>,
}

impl Pilot {
    /// A call to run begins.
    pub(super) fn start(&mut self) {
        (self.done, self.next_census, self.census) = (0, FIRST_CENSUS, None);
        self.failed.clear();
    }

    /// The engine for the next slice, or `None` if none fits.
    pub(super) fn choose(
        &mut self,
        cells: &mut Cells,
        remaining: u64,
        bounded: bool,
        memory: usize,
    ) -> Option<Engine> {
        self.now.current = cells.engine();
        self.now.remaining = remaining as f64;
        match cells {
            Cells::Stored(tree) => {
                let distinct = tree.nodes(tree.root().0.min(5)).len() as f64;
                self.now.size = Size {
                    repeats: tree.occupied(5) as f64 / distinct,
                    ..size_of_tree(&**tree)
                };
            }
            Cells::Sparse(sparse) => {
                self.now.size = Size {
                    cells: sparse.live.len() as f64,
                    ..Size::default()
                }
            }
            Cells::Tiles(tiles) => self.now.size.tiles = tiles.len() as f64,
            Cells::HashLife(life) => self.now.promised = life.jump().min(remaining) as f64,
        }
        let choice = self.decide(bounded, memory, true);
        if choice == self.now.current {
            return choice;
        }

        // A move is near, so it is worth taking the measurements that cost more.
        match cells {
            Cells::Sparse(sparse) if choice == Some(Engine::Tiles) => {
                let squares: HashSet<_> = sparse.live.iter().map(|cell| cell.coarse(6)).collect();
                self.now.size.tiles = TILES_PER_SQUARE * squares.len() as f64;
            }
            Cells::HashLife(life) if self.since_move > 0 => {
                self.now.size = size_of_tree(&**life);
                if let Some(squares) = life.changing_squares(budget(Engine::HashLife, memory)) {
                    self.reprice(squares as f64);
                }
            }
            _ => {}
        }
        let steady = choice == Some(Engine::HashLife) && self.is_steady(cells);
        self.decide(bounded, memory, steady)
    }

    /// The pattern has changed since it was last stepped, and so has the time that HashLife saves.
    fn reprice(&mut self, changing_squares: f64) {
        self.count_visits(VISITS_PER_SQUARE * changing_squares);
        let tile_step_time = self.tile_step_time.unwrap_or(SECONDS_PER_TILE_STEP);
        let (old, new) = (
            self.now.step_time(),
            VISITS_PER_SQUARE * changing_squares * tile_step_time,
        );
        let saved = std::mem::take(&mut self.since_move) as f64 * (new - old).max(0.0) / 2.0;
        self.now.earned += saved;
        (self.now.step_time, self.now.losing) = (Some(new), (self.now.losing - saved).max(0.0));
    }

    /// Growth is taken to go on in a straight line, once it is more than chance.
    fn count_visits(&mut self, visits: f64) {
        let first = *self.first_visits.get_or_insert(visits);
        self.now.growth = if visits > 2.0 * first {
            (1.0 - first / visits) / self.age
        } else {
            0.0
        };
    }

    fn decide(&mut self, bounded: bool, memory: usize, steady: bool) -> Option<Engine> {
        let fits = |engine: Engine, bytes: f64| {
            let has_room =
                self.now.current == Some(engine) || bytes <= budget(engine, memory) as f64;
            has_room && !self.failed.contains(&engine)
        };
        let Size { cells, tiles, .. } = self.now.size;
        self.now = Situation {
            sparse_fits: fits(
                Engine::Sparse,
                cells * (SPARSE_STEP_FACTOR * BYTES_PER_CELL) as f64,
            ),
            tiles_fit: fits(Engine::Tiles, tiles * BYTES_PER_TILE as f64),
            hashlife_fits: !bounded && fits(Engine::HashLife, 0.0),
            steady,
            ..self.now
        };
        // The estimates are rough, so an engine that has not failed gets its try before giving up.
        let untried = [Engine::Tiles, Engine::Sparse]
            .into_iter()
            .find(|engine| !self.failed.contains(engine));
        policy::choose(&self.now).or(untried)
    }

    /// Compares a large pattern on tiles with itself at half the age, when that is due.
    fn is_steady(&mut self, cells: &Cells) -> bool {
        let tiles = match cells {
            Cells::Tiles(tiles) if tiles.len() >= BONFIRE => tiles,
            _ => return self.since_move > 0,
        };
        if self.done < self.next_census {
            return false;
        }
        let (population, activity) = (cells.view().population(), tiles.activity());
        self.next_census = self.done.saturating_mul(2);
        let before = self.census.replace((population, activity));
        before.is_some_and(|before| {
            population >= before.0 - before.0 / 32 && activity >= before.1 - before.1 / 4
        })
    }

    /// How long the next slice should be: short at first, when the policy knows least.
    pub(super) fn slice(&self) -> Duration {
        Duration::from_secs_f64((self.now.spent / 16.0).clamp(100e-6, 10e-3))
    }

    /// The cells moved from one engine to another, which took `time`.
    pub(super) fn moved(&mut self, from: Option<Engine>, to: Engine, time: Duration) {
        let (now, seconds) = (&mut self.now, time.as_secs_f64());
        now.spent += seconds;
        if from == Some(Engine::HashLife) {
            now.lost += now.losing + now.jumping + seconds;
        }
        now.losing = if to == Engine::HashLife && from.is_some() {
            seconds
        } else {
            0.0
        };
        now.step_time = now.step_time.filter(|_| to == Engine::HashLife);
        (now.jumping, now.earned, self.since_move, self.census) = (0.0, 0.0, 0, None);
    }

    /// A slice ran `generations` in `time`.
    pub(super) fn ran(&mut self, cells: &Cells, generations: u64, time: Duration) {
        let (now, seconds) = (&mut self.now, time.as_secs_f64());
        now.spent += seconds;
        match cells {
            Cells::HashLife(life) => {
                // A lead is not carried over, or a turn to chaos would go unseen.
                let jumping = life.jump_time().as_secs_f64();
                let earned = generations as f64 * now.step_time();
                let finished = now.jumping + seconds - jumping;
                now.losing = (now.losing + finished - earned).max(0.0);
                now.earned += earned;
                now.jumping = jumping;
            }
            // The first slice also wakes every tile, and is not typical.
            _ if generations == 0 || self.since_move == 0 => {}
            _ => now.step_time = Some(seconds / generations as f64),
        }
        match (cells, now.step_time) {
            (Cells::Sparse(sparse), _) => {
                now.sparse_work += sparse.live.len() as f64 * generations as f64
            }
            (Cells::Tiles(tiles), Some(time)) if tiles.activity() >= BONFIRE => {
                self.tile_step_time = Some(time / tiles.activity() as f64);
            }
            _ => {}
        }
        self.age += generations as f64;
        if generations > 0 {
            self.failed.clear();
            if let Cells::Tiles(tiles) = cells {
                self.count_visits(tiles.activity() as f64);
            }
        }
        self.done += generations;
        self.since_move = self.since_move.saturating_add(generations);
    }

    pub(super) fn ran_out_of_memory(&mut self, engine: Engine) {
        self.failed.push(engine);
    }
}

fn size_of_tree(tree: &impl Quadtree) -> Size {
    Size {
        cells: tree.population() as f64,
        tiles: TILES_PER_SQUARE * tree.occupied(6) as f64,
        repeats: 1.0,
    }
}
