//! The `tiles` engine: a hash map of 56×56 bit tiles.
//!
//! A *sweep* steps every tile that is awake by up to 4 generations, and stepping one tile is a
//! *visit*. The kernel needs 64×64 cells for that, and takes them from just four tiles, because the
//! tiling shifts: it has two *phases*, the second lying 4 cells south-east of the first. A sweep from
//! phase 0 reads a tile with its east, south and south-east neighbours and writes the tile's phase 1;
//! the next sweep reads west, north and north-west, and writes phase 0 again.
//!
//! ```text
//!   +-----------+-----------+     Phase 0 is drawn in lines. The block of 64×64 cells that starts at
//!   | A         | B         |     A's corner takes 8 columns from B, 8 rows from C and a corner from
//!   |  . . . . .|. .        |     D. In 4 generations its rim of 4 cells is spoilt, and the middle
//!   |  .        |  .        |     that is left, drawn in dots, is tile A of phase 1.
//!   +--.--------+--.--------+
//!   |  . . . . .|. .        |
//!   | C         | D         |
//! ```
//!
//! So a sweep overwrites the state of two sweeps ago. If a tile comes out the same, its *readers*,
//! the tiles that are computed from it, have nothing new to compute. Only a change *wakes* them;
//! otherwise they *sleep* and are skipped. That puts all ash whose period divides 8 to sleep, and
//! period 2 also when the caller steps a few generations at a time: see `stride`.
//!
//! Under a costly rule, the squares of 8×8 cells within a tile sleep in the same way: see `kernel::patches`.
//!
//! Gliders never sleep, so those in empty space are taken out of the tiles: see `flights`.
//!
//! Tiles lie in an arena and know their neighbours' ids, so the hash map is touched only to make or
//! free a tile. Id 0 is the *void*: always empty, and the neighbour wherever there is none.

mod border;
mod cells;
mod flights;
mod load;
mod parallel;
mod stride;
mod sweep;
mod tile_set;

use bytemuck::Zeroable;

use super::kernel::{Kernel, Squares, Stride, TILE_RIM, TILE_SIDE, Tile, reach};
use super::run::Stop;
use super::slab::Slab;
use crate::geometry::{Point, Rect};
use crate::quadtree::CENTRE_ROW;
use crate::rule::Rule;
use crate::rule::grid::Grid;
use crate::rule::table::Table;
use crate::support::hash::HashMap;
use flights::{Flights, GliderState};
use parallel::Workspace;
use stride::{Backlog, StridePlan};
use tile_set::TileSet;

type TileId = u32;

const VOID: TileId = 0;

/// The memory of one tile, with its share of the tables.
pub(crate) const BYTES_PER_TILE: usize = 2 * size_of::<Tile>() + 128;

/// Up to this many empty tiles are not worth searching for and freeing.
const SPARE_TILES: usize = 32;

/// The tables start with room for the tiles of a small pattern.
const FIRST_TILES: usize = 14;

/// The tiles' cells and bookkeeping for one of the two phases.
#[derive(Clone)]
struct Phase {
    tiles: Slab<Tile>,
    /// The squares that the last visit changed in each tile. This is kept up to date only under costly rules.
    changes: Vec<Squares>,
    /// The tiles that a sweep from this phase reads and wakes, in the kernel's order of sources.
    neighbours: Vec<[TileId; 4]>,
    /// The tiles that the next sweep from this phase must visit.
    awake: TileSet,
    /// The stride of the last sweep from this phase. The cells of sleeping tiles are valid for that stride only.
    stride: Option<Stride>,
    /// For each other stride that was used lately, the extra tiles that it would have to visit.
    backlogs: Vec<Backlog>,
}

impl Phase {
    /// Whether a sweep from this phase would visit the tile, with the last stride or one with a backlog.
    fn is_due(&self, id: TileId) -> bool {
        self.awake.contains(id) || self.backlogs.iter().any(|b| b.tiles.contains(id))
    }
}

#[derive(Clone)]
pub(crate) struct Tiles {
    kernel: Kernel,
    tables: [Table; 2],
    grid: Option<Grid>,
    /// The gliders that are out of the tiles.
    glider_state: GliderState,
    /// Tile ids by column and row of the tiling.
    ids: HashMap<Point, TileId>,
    places: Vec<Point>,
    free: Vec<TileId>,
    phases: [Phase; 2],
    /// The phase that holds the present.
    phase: usize,
    plan: StridePlan,
    /// Whether a tile has come so near the plane's limit that each generation needs a check.
    near_limit: bool,
    /// How many tiles there may be before the empty ones are freed.
    tidy_at: usize,
    /// The tiles of the last sweep.
    visited: Vec<TileId>,
    /// The total number of visits in all sweeps. It wraps on overflow.
    visits: usize,
    workspaces: Vec<Workspace>,
}

impl Tiles {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self::empty(Kernel::new(rule), rule.tables(), rule.grid)
    }

    fn empty(kernel: Kernel, tables: [Table; 2], grid: Option<Grid>) -> Self {
        let phase = || Phase {
            tiles: Slab::zeroed(1),
            changes: starting_with(Squares::default()),
            neighbours: starting_with([VOID; 4]),
            awake: TileSet::new(),
            stride: None,
            backlogs: Vec::new(),
        };
        Self {
            kernel,
            tables,
            grid,
            glider_state: if grid.is_some() {
                GliderState::Off
            } else {
                GliderState::WAITING
            },
            ids: HashMap::with_capacity_and_hasher(FIRST_TILES, Default::default()),
            places: starting_with(Point::default()),
            free: Vec::new(),
            phases: [phase(), phase()],
            phase: 0,
            plan: StridePlan::default(),
            near_limit: false,
            tidy_at: SPARE_TILES,
            visited: Vec::new(),
            visits: 0,
            workspaces: Vec::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.places.len() * BYTES_PER_TILE + self.glider_state.flights().map_or(0, Flights::bytes)
    }

    /// How many tiles there are.
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    /// How many tiles the last sweep visited.
    fn activity(&self) -> usize {
        self.visited.len()
    }

    /// How many gliders are out of the tiles.
    pub(crate) fn flights(&self) -> usize {
        self.glider_state.flights().map_or(0, Flights::len)
    }

    fn tile(&self, id: TileId) -> &Tile {
        &self.phases[self.phase].tiles[id as usize]
    }

    fn is_free(&self, id: TileId) -> bool {
        self.phases[0].neighbours[id as usize][0] == VOID
    }

    /// The tile at `place`, made if need be and if `memory` allows.
    fn tile_at(&mut self, place: Point, memory: usize) -> Result<TileId, Stop> {
        if let Some(&id) = self.ids.get(&place) {
            return Ok(id);
        }
        let id = match self.free.pop() {
            Some(id) => id,
            None => self.grow(memory)?,
        };
        self.ids.insert(place, id);
        self.places[id as usize] = place;
        self.near_limit |= !Rect::PLANE.encloses(area_of(place, 0).union(area_of(place, 1)));
        for phase in 0..2 {
            self.phases[phase].neighbours[id as usize][0] = id;
            for side in 1..4 {
                let other = self
                    .ids
                    .get(&neighbour(place, phase, side))
                    .map_or(VOID, |&id| id);
                self.phases[phase].neighbours[id as usize][side] = other;
                self.phases[1 - phase].neighbours[other as usize][side] = id;
            }
        }
        Ok(id)
    }

    fn grow(&mut self, memory: usize) -> Result<TileId, Stop> {
        let id = TileId::try_from(self.places.len()).map_err(|_| Stop::OutOfMemory)?;
        if self.bytes() + BYTES_PER_TILE > memory {
            return Err(Stop::OutOfMemory);
        }
        self.places.push(Point::default());
        for phase in &mut self.phases {
            phase.tiles.push(Tile::zeroed());
            phase.changes.push(Squares::default());
            phase.neighbours.push([VOID; 4]);
            phase.awake.grow(self.places.len());
            for backlog in &mut phase.backlogs {
                backlog.tiles.grow(self.places.len());
            }
        }
        Ok(id)
    }

    /// Wakes every tile that an edit of `cells` affects. The cells are part of tile `id` in the present phase.
    fn wake_for_edit(&mut self, id: TileId, cells: &Tile, memory: usize) -> Result<(), Stop> {
        self.wake_readers(id, cells, memory)?;
        // The edited tile differs from what stepping the other phase gives, so the sweep from that phase must visit it.
        self.phases[1 - self.phase].awake.insert(id);
        self.phases[self.phase].changes[id as usize] = Squares::EDITED;
        Ok(())
    }

    /// Wakes the tiles that read `cells`, which are part of tile `id` in the present phase.
    fn wake_readers(&mut self, id: TileId, cells: &Tile, memory: usize) -> Result<(), Stop> {
        let reached = reach(cells, self.phase == 1);
        (0..4)
            .filter(|&side| reached >> side & 1 == 1)
            .try_for_each(|side| self.wake_reader(id, side, memory))
    }

    fn wake_reader(&mut self, id: TileId, side: usize, memory: usize) -> Result<(), Stop> {
        let writer = 1 - self.phase;
        let reader = match self.phases[writer].neighbours[id as usize][side] {
            VOID => self.tile_at(neighbour(self.places[id as usize], writer, side), memory)?,
            reader => reader,
        };
        self.phases[self.phase].awake.insert(reader);
        Ok(())
    }

    fn tidy(&mut self) {
        let places = self.free_empty();
        self.glider_state.forget_tiles(places);
    }

    /// Frees the tiles that are empty in both phases and asleep, and returns their places.
    fn free_empty(&mut self) -> Vec<Point> {
        let mut places: Vec<Point> = Vec::new();
        let Self {
            ids, phases, free, ..
        } = self;
        ids.retain(|&place, &mut id| {
            let is_alive = |phase: &Phase| !phase.tiles[id as usize].is_empty();
            if phases.iter().any(|phase| phase.is_due(id)) || phases.iter().any(is_alive) {
                return true;
            }
            for phase in 0..2 {
                let neighbours = std::mem::take(&mut phases[phase].neighbours[id as usize]);
                for (side, &other) in neighbours.iter().enumerate().skip(1) {
                    phases[1 - phase].neighbours[other as usize][side] = VOID;
                }
            }
            free.push(id);
            places.push(place);
            false
        });
        self.tidy_at = self.ids.len() * 3 / 2 + SPARE_TILES;
        places
    }

    /// If most of the arena is free, moves the tiles to a smaller one and returns true. Only a scan
    /// may call this, since it runs in phase 0 and has moved the flights out of `self`.
    fn compact(&mut self) -> bool {
        if self.free.len() < 3 * self.len() + SPARE_TILES * SPARE_TILES {
            return false;
        }
        let mut compact = Self::empty(self.kernel.clone(), self.tables, self.grid);
        for old in (1..self.places.len() as TileId).filter(|&id| !self.is_free(id)) {
            let Ok(new) = compact.tile_at(self.places[old as usize], usize::MAX) else {
                return false;
            };
            compact.phases[0].tiles[new as usize] = *self.tile(old);
        }
        (compact.glider_state, compact.plan, compact.visits) =
            (self.glider_state.clone(), self.plan, self.visits);
        *self = compact;
        true
    }
}

/// A new table, indexed by tile id, whose only entry is the one for `VOID`.
fn starting_with<T>(void: T) -> Vec<T> {
    let mut table = Vec::with_capacity(FIRST_TILES);
    table.push(void);
    table
}

/// The place of the tile on `side`, in the kernel's order of sources, for a sweep from `phase`.
fn neighbour(place: Point, phase: usize, side: usize) -> Point {
    let step: i64 = if phase == 0 { 1 } else { -1 };
    place.offset(step * (side % 2) as i64, step * (side / 2) as i64)
}

/// The top-left cell of tile 0,0. It lines the tiles up with the quadtree's leaves.
fn origin(phase: usize) -> Point {
    let shift = TILE_RIM * phase as i64;
    Point::new(shift, shift + CENTRE_ROW)
}

/// The place of the tile that holds `cell`.
fn place_of(cell: Point, phase: usize) -> Point {
    let origin = origin(phase);
    Point::new(
        (cell.x - origin.x).div_euclid(TILE_SIDE),
        (cell.y - origin.y).div_euclid(TILE_SIDE),
    )
}

/// The cells of the tile at `place`.
fn area_of(place: Point, phase: usize) -> Rect {
    let Point { x, y } = origin(phase).offset(place.x * TILE_SIDE, place.y * TILE_SIDE);
    Rect {
        left: x,
        top: y,
        right: x + TILE_SIDE,
        bottom: y + TILE_SIDE,
    }
}
