//! New trees from old: moved, mirrored and combined.

use super::{Builder, EMPTY, Id, LEAF_LEVEL, Quadtree, Quarters, Tree};
use crate::error::Result;
use crate::geometry::off_the_plane;
use crate::support::hash::HashMap;

/// A reflection in a line through the root's centre.
#[derive(Clone, Copy)]
pub(crate) enum Mirror {
    /// x becomes -1 - x.
    LeftRight,
    /// y becomes 1 - y.
    TopBottom,
    /// (x, y) becomes (y - 1, x + 1).
    Diagonal,
}

/// A bitwise function that combines the cells of two trees. It must give a dead cell where both inputs are dead.
pub(crate) type Combine = fn(u64, u64) -> u64;

impl Tree {
    /// The mirror image, which may reach one cell off the plane until it is translated.
    pub(crate) fn mirrored(&self, mirror: Mirror) -> Self {
        let (order, leaf): ([usize; 4], fn(u64) -> u64) = match mirror {
            Mirror::LeftRight => ([1, 0, 3, 2], |cells| cells.reverse_bits().swap_bytes()),
            Mirror::TopBottom => ([2, 3, 0, 1], u64::swap_bytes),
            Mirror::Diagonal => ([0, 2, 1, 3], |cells| {
                (0..64).fold(0, |all, i| all | (cells >> i & 1) << (i % 8 * 8 + i / 8))
            }),
        };
        let mut tree = self.clone();
        tree.leaves
            .iter_mut()
            .for_each(|cells| *cells = leaf(*cells));
        for node in tree.levels.iter_mut().flatten() {
            *node = order.map(|q| node[q]);
        }
        tree
    }

    pub(crate) fn translated(&self, dx: i128, dy: i128) -> Result<Self> {
        if (dx, dy) == (0, 0) && self.is_on_plane() {
            return Ok(self.clone());
        }
        let reach = dx.abs().max(dy.abs());
        let level = self.root().0.max((reach + 1).ilog2() + 2) + 1;
        if level > 70 && self.root().1 != EMPTY {
            return Err(off_the_plane("the pattern"));
        }
        // Put the tree into a root of twice the width, and cut the moved root out of that.
        let mut builder = Builder::new();
        let wide = builder.import(self, level + 1);
        let quarters = builder.quarters(level + 1, wide);
        let half: i128 = 1 << (level - 1);
        let corner = (half - dx, half - dy);
        let root = builder.cut(self, level, quarters, corner, &mut HashMap::default())?;
        builder.finish_on_plane(level, root)
    }

    /// The cells of both trees.
    pub(crate) fn united(&self, other: &Self) -> Result<Self> {
        self.combined(other, |a, b| a | b)
    }

    /// The cells that `keep` picks from the two trees. Each pair of nodes is looked at once.
    pub(crate) fn combined(&self, other: &Self, keep: Combine) -> Result<Self> {
        let level = self.root().0.max(other.root().0);
        let mut builder = Builder::new();
        let (a, b) = (builder.import(self, level), builder.import(other, level));
        let root = builder.combine(level, (a, b), keep, &mut HashMap::default())?;
        Ok(builder.finish(level, root))
    }
}

impl Builder {
    /// Copies `tree` in, and returns its root padded to `level`. The first tree keeps its ids.
    pub(crate) fn import(&mut self, tree: &Tree, level: u32) -> Id {
        let (top, root) = tree.root();
        let mut ids: Vec<Id> = tree.leaves.iter().map(|&cells| self.leaf(cells)).collect();
        for level in LEAF_LEVEL + 1..=top {
            let copy = |node: &Quarters| self.node(level, node.map(|id| ids[id as usize]));
            ids = tree.nodes(level).iter().map(copy).collect();
        }
        (top..level).fold(ids[root as usize], |root, level| {
            let quarters = self.quarters(level, root);
            let padded = std::array::from_fn(|q| {
                let mut corner = [EMPTY; 4];
                corner[3 - q] = quarters[q];
                self.node(level, corner)
            });
            self.node(level + 1, padded)
        })
    }

    /// The node of `level` whose top-left corner lies at `(x, y)` in the square of four `nodes` of that level.
    fn cut(
        &mut self,
        tree: &Tree,
        level: u32,
        nodes: Quarters,
        (x, y): (i128, i128),
        known: &mut HashMap<(u32, Quarters), Id>,
    ) -> Result<Id> {
        if nodes == [EMPTY; 4] || (x, y) == (0, 0) {
            return Ok(nodes[0]);
        }
        if level == LEAF_LEVEL {
            let cells = (0..8).rfold(0, |cells, row| {
                let row = row + y as u32;
                let half = |east: u32| tree.leaf_row(nodes[(row / 8 * 2 + east) as usize], row % 8);
                cells << 8 | (half(0) | half(1) << 8) >> x & 0xff
            });
            return Ok(self.leaf(cells));
        }
        if let Some(&id) = known.get(&(level, nodes)) {
            return Ok(id);
        }
        self.check_size(known.len())?;
        let parts = nodes.map(|id| self.quarters(level, id));
        let part = |i: usize, j: usize| parts[j / 2 * 2 + i / 2][j % 2 * 2 + i % 2];
        let half: i128 = 1 << (level - 1);
        let corner = (x & (half - 1), y & (half - 1));
        let mut quarters = [EMPTY; 4];
        for (q, quarter) in quarters.iter_mut().enumerate() {
            let i = q % 2 + usize::from(x >= half);
            let j = q / 2 + usize::from(y >= half);
            let nodes = [
                part(i, j),
                part(i + 1, j),
                part(i, j + 1),
                part(i + 1, j + 1),
            ];
            *quarter = self.cut(tree, level - 1, nodes, corner, known)?;
        }
        let id = self.node(level, quarters);
        known.insert((level, nodes), id);
        Ok(id)
    }

    fn combine(
        &mut self,
        level: u32,
        (a, b): (Id, Id),
        keep: Combine,
        known: &mut HashMap<[u32; 3], Id>,
    ) -> Result<Id> {
        if a == EMPTY || b == EMPTY || a == b {
            // One node is empty or the two are equal, so the operation keeps either all of the live cells or none of
            // them.
            let stays = keep((a != EMPTY).into(), (b != EMPTY).into()) != 0;
            return Ok(if stays { a.max(b) } else { EMPTY });
        }
        if level == LEAF_LEVEL {
            return Ok(self.leaf(keep(self.cells(a), self.cells(b))));
        }
        if let Some(&id) = known.get(&[level, a, b]) {
            return Ok(id);
        }
        self.check_size(known.len())?;
        let mut quarters = self.quarters(level, a);
        for (ours, theirs) in quarters.iter_mut().zip(self.quarters(level, b)) {
            *ours = self.combine(level - 1, (*ours, theirs), keep, known)?;
        }
        let id = self.node(level, quarters);
        known.insert([level, a, b], id);
        Ok(id)
    }
}
