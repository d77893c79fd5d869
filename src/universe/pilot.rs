//! Watches a run, and keeps the figures that the policy asks for.

use std::time::Duration;

use super::Engine;
use super::cells::Cells;
use super::policy::{self, Situation, Size};
use crate::engine::sparse::BYTES_PER_CELL;
use crate::engine::tiles::BYTES_PER_TILE;
use crate::hash::HashSet;
use crate::quadtree::Quadtree;

/// The generations before the first look at whether a pattern is burning down.
const FIRST_CENSUS: u64 = 32;

/// A step of `sparse` needs about this many times the memory of its cells.
const SPARSE_STEP_FACTOR: usize = 12;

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
    /// The time that the pattern has stepped on end. The first steps are not typical.
    stepped: u64,
}

impl Pilot {
    /// A call to run begins.
    pub(super) fn start(&mut self) {
        (self.done, self.next_census, self.census) = (0, FIRST_CENSUS, None);
        self.now.losing = self.now.losing.max(0.0);
        self.failed.clear();
    }

    /// The engine for the next slice, or `None` if none fits.
    pub(super) fn choose(
        &mut self,
        cells: &Cells,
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
            Cells::HashLife(_) => {}
        }
        let mut choice = self.decide(bounded, memory, true);
        if choice == self.now.current {
            return choice;
        }

        // A move is near, so it is worth taking the measurements that cost more.
        match cells {
            Cells::Sparse(sparse) if choice == Some(Engine::Tiles) => {
                let squares = sparse.live.iter().map(|cell| cell.coarse(6));
                self.now.size.tiles =
                    TILES_PER_SQUARE * squares.collect::<HashSet<_>>().len() as f64;
            }
            Cells::HashLife(life) => self.now.size = size_of_tree(&**life),
            _ => {}
        }
        let steady = choice == Some(Engine::HashLife) && self.is_steady(cells);
        choice = self.decide(bounded, memory, steady);
        choice
    }

    fn decide(&mut self, bounded: bool, memory: usize, steady: bool) -> Option<Engine> {
        let fits = |engine: Engine, bytes: f64| {
            let has_room =
                self.now.current == Some(engine) || bytes <= super::budget(engine, memory) as f64;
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
            .find(|e| !self.failed.contains(e));
        policy::choose(&self.now).or(untried)
    }

    /// Compares the pattern with itself at half the age, when that is due.
    fn is_steady(&mut self, cells: &Cells) -> bool {
        if self.done < self.next_census {
            return false;
        }
        let population = cells.view().population();
        let activity = if let Cells::Tiles(tiles) = cells {
            tiles.activity()
        } else {
            0
        };
        self.next_census = self.done.saturating_mul(2);
        self.census
            .replace((population, activity))
            .is_some_and(|before| {
                population >= before.0 - before.0 / 32 && activity >= before.1 - before.1 / 4
            })
    }

    /// How long the next slice should be: short at first, when the policy knows least.
    pub(super) fn slice(&self) -> Duration {
        Duration::from_secs_f64((self.now.spent / 16.0).clamp(100e-6, 10e-3))
    }

    /// The cells moved from one engine to another, which took `time`.
    pub(super) fn moved(&mut self, from: Option<Engine>, to: Engine, time: Duration) {
        let seconds = time.as_secs_f64();
        self.now.spent += seconds;
        if from == Some(Engine::HashLife) {
            self.now.lost += self.now.losing.max(0.0) + seconds;
        }
        self.now.losing = if to == Engine::HashLife && from.is_some() {
            seconds
        } else {
            0.0
        };
        if to != Engine::HashLife {
            (self.now.step_time, self.stepped) = (None, 0);
        }
        self.census = None;
    }

    /// A slice ran `generations` in `time`. `promised` is HashLife's jump before it.
    pub(super) fn ran(&mut self, cells: &Cells, generations: u64, time: Duration) {
        let seconds = time.as_secs_f64();
        self.now.spent += seconds;
        self.done += generations;
        if generations > 0 {
            self.failed.clear();
        }
        if let Cells::HashLife(life) = cells {
            // A lead counts for no more than the next jump, or a turn to chaos would go unseen.
            let (step_time, jump) = (self.now.step_time(), life.jump() as f64);
            let losing = self.now.losing + seconds - generations as f64 * step_time;
            self.now.losing = losing.max(-jump * step_time);
            return;
        }
        if let Cells::Sparse(sparse) = cells {
            self.now.sparse_work += sparse.live.len() as f64 * generations as f64;
        }
        if generations > 0 && self.stepped > 0 {
            self.now.step_time = Some(seconds / generations as f64);
        }
        self.stepped += generations;
    }

    pub(super) fn ran_out_of_memory(&mut self, engine: Engine) {
        self.failed.push(engine);
    }
}

/// The tiles that a 64×64 square with a live cell needs, with those that wake around it.
const TILES_PER_SQUARE: f64 = 2.0;

fn size_of_tree(tree: &impl Quadtree) -> Size {
    Size {
        cells: tree.population() as f64,
        tiles: TILES_PER_SQUARE * tree.occupied(6) as f64,
        repeats: 1.0,
    }
}
