//! The cells of a universe, in whichever engine holds them.

use std::sync::Arc;

use super::Engine;
use crate::engine::hashlife::HashLife;
use crate::engine::sparse::{BYTES_PER_CELL, Sparse};
use crate::engine::tiles::Tiles;
use crate::engine::{Stop, View};
use crate::geometry::{Point, Rect, Span};
use crate::quadtree::Tree;
use crate::rule::Rule;

/// Up to this many cells go into an engine one by one, and more go by way of a quadtree.
pub(super) const FEW_CELLS: usize = 1 << 16;

/// The tiles that a square of so many cells can touch.
const FEW_TILES: usize = 36;

#[derive(Clone)]
pub(super) enum Cells {
    /// In no engine yet, or between two.
    Stored(Arc<Tree>),
    Sparse(Sparse),
    Tiles(Box<Tiles>),
    HashLife(Box<HashLife>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Sparse(Sparse::default())
    }
}

impl Cells {
    /// Puts `tree` into `engine`. HashLife starts from `memories`, if there are any.
    pub(super) fn load(
        tree: &Tree,
        engine: Engine,
        rule: &Rule,
        memory: usize,
        memories: &mut Option<Box<HashLife>>,
    ) -> Result<Self, Stop> {
        match engine {
            Engine::Tiles => Ok(Self::Tiles(Box::new(Tiles::from_tree(tree, rule, memory)?))),
            Engine::HashLife => {
                let mut life = memories
                    .take()
                    .unwrap_or_else(|| Box::new(HashLife::new(rule)));
                life.load(tree, memory)?;
                Ok(Self::HashLife(life))
            }
            Engine::Sparse | Engine::Auto => {
                let population = tree.population();
                if population > (memory / BYTES_PER_CELL) as u128 {
                    return Err(Stop::OutOfMemory);
                }
                let mut sparse = Sparse::default();
                sparse.live.reserve(population as usize);
                sparse
                    .live
                    .extend(tree.spans(Rect::PLANE).flat_map(Span::cells));
                Ok(Self::Sparse(sparse))
            }
        }
    }

    /// Puts `spans` straight into `tiles`, or for any other `engine` into the hash set.
    pub(super) fn from_spans(
        spans: impl Iterator<Item = Span>,
        engine: Engine,
        rule: &Rule,
        memory: usize,
    ) -> Result<Self, Stop> {
        let mut cells = match engine {
            Engine::Tiles => Self::Tiles(Box::new(Tiles::new(rule))),
            _ => Self::default(),
        };
        cells.add(spans, memory)?;
        Ok(cells)
    }

    /// A copy in `engine` that was made with no quadtree, if the cells are few and there is room.
    pub(super) fn copied_to(&self, engine: Engine, rule: &Rule, memory: usize) -> Option<Self> {
        let are_few = match self {
            Self::Sparse(sparse) => sparse.live.len() <= FEW_CELLS,
            Self::Tiles(tiles) => tiles.len() <= FEW_TILES,
            Self::Stored(_) | Self::HashLife(_) => false,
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
            Self::Tiles(_) => Some(Engine::Tiles),
            Self::HashLife(_) => Some(Engine::HashLife),
        }
    }

    pub(super) fn view(&self) -> &dyn View {
        match self {
            Self::Stored(tree) => &**tree,
            Self::Sparse(sparse) => sparse,
            Self::Tiles(tiles) => &**tiles,
            Self::HashLife(life) => &**life,
        }
    }

    pub(super) fn to_tree(&self) -> Arc<Tree> {
        Arc::new(match self {
            Self::Stored(tree) => return Arc::clone(tree),
            Self::Sparse(sparse) => Tree::from_cells(sparse.live.iter().copied().collect()),
            Self::Tiles(tiles) => tiles.to_tree(),
            Self::HashLife(life) => life.to_tree(),
        })
    }

    /// Brings the cells of `spans` to life. If there is no room, only some of them are.
    pub(super) fn add(
        &mut self,
        spans: impl Iterator<Item = Span>,
        memory: usize,
    ) -> Result<(), Stop> {
        match self {
            Self::Tiles(tiles) => tiles.add(spans, memory),
            _ => spans
                .flat_map(Span::cells)
                .try_for_each(|cell| self.set(cell, true, memory)),
        }
    }

    /// Stored cells have no room to change in.
    pub(super) fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop> {
        match self {
            Self::Stored(_) => return Err(Stop::OutOfMemory),
            Self::Sparse(sparse) if !alive => _ = sparse.live.remove(&cell),
            Self::Sparse(sparse) if sparse.live.len() >= memory / BYTES_PER_CELL => {
                return Err(Stop::OutOfMemory);
            }
            Self::Sparse(sparse) => _ = sparse.live.insert(cell),
            Self::Tiles(tiles) => tiles.set(cell, alive, memory)?,
            Self::HashLife(life) => life.set(cell, alive, memory)?,
        }
        Ok(())
    }
}
