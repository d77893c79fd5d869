//! The cells of a universe, in whichever engine holds them.

use std::sync::Arc;

use super::auto::Survey;
use crate::engine::dense::DenseGrid;
use crate::engine::hashlife::HashLife;
use crate::engine::sparse::{BYTES_PER_CELL, Sparse};
use crate::engine::tiles::Tiles;
use crate::engine::{Backend, Stop, View};
use crate::geometry::{Rect, Span};
use crate::quadtree::{Quadtree, Tree};
use crate::rule::Rule;
use crate::support::engine_name::Engine;
use crate::support::hash::HashSet;

/// Up to this many cells go into an engine one by one, and more go by way of a quadtree.
pub(super) const FEW_CELLS: usize = 1 << 16;

/// The most tiles that a square of `FEW_CELLS` cells can touch.
const FEW_TILES: usize = 36;

/// A survey counts the squares of this level, which are about as large as a tile.
const SQUARE_LEVEL: u32 = 6;

#[derive(Clone)]
pub(super) enum Cells {
    /// In no engine yet, or between two.
    Stored(Arc<Tree>),
    Sparse(Sparse),
    Tiles(Box<Tiles>),
    HashLife(Box<HashLife>),
    /// A bounded grid that is stepped whole. The selector sees it as `tiles`, which it never leaves on a grid.
    Dense(Box<DenseGrid>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Sparse(Sparse::default())
    }
}

impl Cells {
    /// Puts `tree` into `engine`. HashLife reuses `idle_hashlife`, with all that it has learnt.
    pub(super) fn load(
        tree: &Tree,
        engine: Engine,
        rule: &Rule,
        memory: usize,
        idle_hashlife: &mut Option<Box<HashLife>>,
    ) -> Result<Self, Stop> {
        match engine {
            Engine::Tiles => Ok(Self::Tiles(Box::new(Tiles::from_tree(tree, rule, memory)?))),
            Engine::HashLife => {
                let mut life = idle_hashlife
                    .take()
                    .filter(|life| !life.has_marks())
                    .unwrap_or_else(|| Box::new(HashLife::new(rule)));
                life.load(tree, memory)?;
                Ok(Self::HashLife(life))
            }
            Engine::Sparse | Engine::Auto => {
                let population = Quadtree::population(tree);
                if population > (memory / BYTES_PER_CELL) as u128 {
                    return Err(Stop::OutOfMemory);
                }
                let mut sparse = Sparse::default();
                sparse.live.reserve(population as usize);
                sparse
                    .live
                    .extend(Quadtree::spans(tree, Rect::PLANE).flat_map(Span::cells));
                Ok(Self::Sparse(sparse))
            }
        }
    }

    /// Puts `spans` straight into `tiles`, or for any other `engine` into the hash set.
    pub(super) fn from_spans(
        mut spans: impl Iterator<Item = Span>,
        engine: Engine,
        rule: &Rule,
        memory: usize,
    ) -> Result<Self, Stop> {
        let mut cells = match engine {
            Engine::Tiles => Self::Tiles(Box::new(Tiles::new(rule))),
            _ => Self::default(),
        };
        cells.backend_mut().add(&mut spans, memory)?;
        Ok(cells)
    }

    /// Copies the cells into `engine` without building a quadtree. `None` if there are many cells, there is no room, or
    /// HashLife is involved.
    pub(super) fn copied_to(&self, engine: Engine, rule: &Rule, memory: usize) -> Option<Self> {
        let are_few = match self {
            Self::Sparse(sparse) => sparse.live.len() <= FEW_CELLS,
            Self::Tiles(tiles) => tiles.len() + tiles.flights() <= FEW_TILES,
            Self::Stored(_) | Self::HashLife(_) | Self::Dense(_) => false,
        };
        if !are_few || engine == Engine::HashLife {
            return None;
        }
        Self::from_spans(self.view().spans(Rect::PLANE), engine, rule, memory).ok()
    }

    pub(super) fn engine(&self) -> Option<Engine> {
        match self {
            Self::Stored(_) => None,
            Self::Sparse(_) => Some(Engine::Sparse),
            Self::Tiles(_) | Self::Dense(_) => Some(Engine::Tiles),
            Self::HashLife(_) => Some(Engine::HashLife),
        }
    }

    pub(super) fn view(&self) -> &dyn View {
        match self {
            Self::Stored(tree) => &**tree,
            Self::Sparse(sparse) => sparse,
            Self::Tiles(tiles) => &**tiles,
            Self::HashLife(life) => &**life,
            Self::Dense(grid) => &**grid,
        }
    }

    /// `None` while the cells are stored.
    pub(super) fn backend(&self) -> Option<&dyn Backend> {
        match self {
            Self::Stored(_) => None,
            Self::Sparse(sparse) => Some(sparse),
            Self::Tiles(tiles) => Some(&**tiles),
            Self::HashLife(life) => Some(&**life),
            Self::Dense(grid) => Some(&**grid),
        }
    }

    /// The engine that holds the cells. Panics if the cells are only stored.
    pub(super) fn backend_mut(&mut self) -> &mut dyn Backend {
        match self {
            Self::Stored(_) => unreachable!("stored cells are moved before they are changed"),
            Self::Sparse(sparse) => sparse,
            Self::Tiles(tiles) => &mut **tiles,
            Self::HashLife(life) => &mut **life,
            Self::Dense(grid) => &mut **grid,
        }
    }

    pub(super) fn survey(&self) -> Survey {
        let mut survey = Survey {
            cells: self.view().population(),
            ..Survey::default()
        };
        match self {
            Self::Stored(tree) => {
                // Repeats are counted among squares as large as HashLife's leaves.
                let level = tree.root().0.min(SQUARE_LEVEL - 1);
                survey.repeats = Some(
                    tree.occupied(level)
                        .div_ceil(tree.nodes(level).len() as u128),
                );
                survey.squares = Some(tree.occupied(SQUARE_LEVEL));
            }
            Self::Sparse(sparse) => {
                let squares = sparse.live.iter().map(|cell| cell.coarse(SQUARE_LEVEL));
                survey.squares = Some(squares.collect::<HashSet<_>>().len() as u128);
            }
            Self::Tiles(_) | Self::Dense(_) => {}
            Self::HashLife(life) => survey.squares = Some(life.occupied(SQUARE_LEVEL)),
        }
        survey
    }

    pub(super) fn to_tree(&self) -> Arc<Tree> {
        match self {
            Self::Stored(tree) => Arc::clone(tree),
            _ => Arc::new(self.backend().map(Backend::to_tree).unwrap_or_default()),
        }
    }
}
