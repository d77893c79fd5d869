//! Questions that any quadtree answers: the exchange [`Tree`](super::Tree) and HashLife's own.

use super::{Builder, CENTRE_ROW, EMPTY, Id, LEAF_LEVEL, PLANE_LEVEL, Populations, Quarters, Tree};
use crate::geometry::{Point, Rect, Span};
use crate::support::hash::HashMap;

/// A node at its place. HashLife's padded root can be wider than 2^64, hence `i128`.
#[derive(Clone, Copy)]
pub(crate) struct Square {
    pub(crate) level: u32,
    pub(crate) id: Id,
    pub(crate) left: i128,
    pub(crate) top: i128,
}

pub(super) type Clipped = (u32, Id, [u64; 4]);

impl Square {
    pub(super) fn side(self) -> i128 {
        1 << self.level
    }

    /// The column and row that `cell` has in the square, if it lies inside.
    pub(crate) fn place_of(self, cell: Point) -> Option<(i128, i128)> {
        let x = i128::from(cell.x) - self.left;
        let y = i128::from(cell.y) - self.top;
        let inside = 0..self.side();
        (inside.contains(&x) && inside.contains(&y)).then_some((x, y))
    }

    /// The node, and how many cells `window` cuts off each side. That determines the node's part
    /// inside the window, so it serves as a cache key.
    pub(super) fn clipped_to(self, window: Rect) -> Clipped {
        let lost = [
            i128::from(window.left) - self.left,
            i128::from(window.top) - self.top,
            self.left + self.side() - i128::from(window.right),
            self.top + self.side() - i128::from(window.bottom),
        ];
        (self.level, self.id, lost.map(|cells| cells.max(0) as u64))
    }

    pub(super) fn shows_in(self, window: Rect) -> bool {
        self.id != EMPTY
            && self.left < window.right.into()
            && self.top < window.bottom.into()
            && self.left + self.side() > window.left.into()
            && self.top + self.side() > window.top.into()
    }
}

pub(crate) trait Quadtree: Sized {
    const LEAF_LEVEL: u32;

    /// The root's level and id.
    fn root(&self) -> (u32, Id);

    fn quarters(&self, level: u32, id: Id) -> Quarters;

    /// Row `y` of a leaf, column `x` in bit `x`.
    fn leaf_row(&self, id: Id, y: u32) -> u64;

    fn leaf_population(&self, id: Id) -> u64;

    /// Calls `count` with the cache of node populations: an empty one, unless the tree keeps its own.
    fn with_populations<T>(&self, count: impl FnOnce(&mut Populations) -> T) -> T {
        count(&mut Populations::default())
    }

    fn leaf_rows(&self, id: Id) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
        (0..1 << Self::LEAF_LEVEL).map(move |y| self.leaf_row(id, y))
    }

    fn root_square(&self) -> Square {
        let (level, id) = self.root();
        let left: i128 = -1 << (level - 1);
        let top = left + i128::from(CENTRE_ROW);
        Square {
            level,
            id,
            left,
            top,
        }
    }

    fn split(&self, square: Square) -> [Square; 4] {
        let (quarters, half) = (self.quarters(square.level, square.id), square.side() / 2);
        std::array::from_fn(|q| Square {
            level: square.level - 1,
            id: quarters[q],
            left: square.left + half * (q % 2) as i128,
            top: square.top + half * (q / 2) as i128,
        })
    }

    fn get(&self, cell: Point) -> bool {
        let root = self.root_square();
        let Some((x, y)) = root.place_of(cell) else {
            return false;
        };
        let levels = (Self::LEAF_LEVEL..root.level).rev();
        let leaf = levels.fold(root.id, |id, below| {
            self.quarters(below + 1, id)[(2 * (y >> below & 1) + (x >> below & 1)) as usize]
        });
        let side: i128 = 1 << Self::LEAF_LEVEL;
        self.leaf_row(leaf, (y % side) as u32) >> (x % side) & 1 == 1
    }

    fn population(&self) -> u128 {
        let (level, root) = self.root();
        self.with_populations(|known| known.of(self, level, root))
    }

    /// How many squares of `level` hold a live cell.
    fn occupied(&self, level: u32) -> u128 {
        self.sum(level.min(self.root().0), |_| 1)
    }

    /// The sum of `value` over every place where a node of level `lowest` is not empty.
    fn sum(&self, lowest: u32, value: impl Fn(Id) -> u128) -> u128 {
        let (top, root) = self.root();
        let mut copies: HashMap<Id, u128> =
            HashMap::from_iter((root != EMPTY).then_some((root, 1)));
        for level in (lowest + 1..=top).rev() {
            let mut below = HashMap::with_capacity_and_hasher(2 * copies.len(), Default::default());
            for (id, count) in copies {
                for quarter in self
                    .quarters(level, id)
                    .into_iter()
                    .filter(|&id| id != EMPTY)
                {
                    *below.entry(quarter).or_default() += count;
                }
            }
            copies = below;
        }
        copies
            .into_iter()
            .map(|(id, count)| count * value(id))
            .sum()
    }

    /// The live cells' bounding box. `None` if there are none, or some lie off the plane.
    fn bounds(&self) -> Option<Rect> {
        let root = self.root_square();
        if root.id == EMPTY {
            return None;
        }
        let [left, top, right, bottom] = margins(self, root.level, root.id);
        let (far_x, far_y) = (root.left + root.side(), root.top + root.side());
        Rect::from_edges(
            root.left + left,
            root.top + top,
            far_x - right,
            far_y - bottom,
        )
    }

    /// The number of live cells inside `window`.
    fn population_in(&self, window: Rect) -> u128 {
        self.with_populations(|known| {
            let whole = |level: u32, id: Id| Some(known.of(self, level, id));
            fold_window(self, window, whole, |part| match part {
                Subtree::Leaf(rows) => rows.iter().map(|row| u128::from(row.count_ones())).sum(),
                Subtree::Node(_, quarters) => quarters.iter().sum(),
            })
        })
    }

    /// The bounding box of the live cells inside `window`.
    fn bounds_in(&self, window: Rect) -> Option<Rect> {
        /// The left, top, right and bottom edge, from the node's top-left.
        type Sides = [i128; 4];
        fn union(a: Sides, b: Sides) -> Sides {
            [
                a[0].min(b[0]),
                a[1].min(b[1]),
                a[2].max(b[2]),
                a[3].max(b[3]),
            ]
        }
        fn moved([left, top, right, bottom]: Sides, x: i128, y: i128) -> Sides {
            [left + x, top + y, right + x, bottom + y]
        }
        let whole = |level: u32, id: Id| {
            let ([left, top, right, bottom], side) = (margins(self, level, id), 1 << level);
            Some(Some([left, top, side - right, side - bottom]))
        };
        let sides_of = |part: Subtree<Option<Sides>>| match part {
            Subtree::Leaf(rows) => {
                let top = rows.iter().position(|&row| row != 0)? as u32;
                let bottom = rows.iter().rposition(|&row| row != 0)? as u32 + 1;
                let columns = rows.iter().fold(0, |all, row| all | row);
                Some([columns.trailing_zeros(), top, columns.ilog2() + 1, bottom].map(i128::from))
            }
            Subtree::Node(level, quarters) => {
                let half: i128 = 1 << (level - 1);
                let place = |(edges, q): (Option<Sides>, i128)| {
                    Some(moved(edges?, q % 2 * half, q / 2 * half))
                };
                quarters
                    .into_iter()
                    .zip(0..)
                    .filter_map(place)
                    .reduce(union)
            }
        };
        let edges = fold_window(self, window, whole, sides_of)?;
        let root = self.root_square();
        let [left, top, right, bottom] = moved(edges, root.left, root.top);
        Rect::from_edges(left, top, right, bottom)
    }

    /// The cells inside `window`, as a tree of their own.
    fn tree_in(&self, window: Rect) -> Tree {
        let mut builder = Builder::new();
        let whole = |_, _| None;
        let root = fold_window(self, window, whole, |part| match part {
            Subtree::Leaf(rows) => build_from_rows(&mut builder, rows, 0),
            Subtree::Node(level, quarters) => builder.node(level, quarters),
        });
        builder.finish(self.root().0, root)
    }

    /// Whether every live cell lies on the plane.
    fn is_on_plane(&self) -> bool {
        let (level, root) = self.root();
        root == EMPTY || level < PLANE_LEVEL || (level < 100 && self.bounds().is_some())
    }

    /// The live cells inside `window`, in no promised order.
    fn spans(&self, window: Rect) -> impl Iterator<Item = Span> {
        self.squares_in(window, Self::LEAF_LEVEL)
            .flat_map(move |leaf| self.leaf_spans(leaf, window))
    }

    /// The nodes of `level` that are not empty and overlap `window`. `level` must not be above the root's.
    fn squares_in(&self, window: Rect, level: u32) -> impl Iterator<Item = Square> {
        let shows = move |square: &Square| square.shows_in(window);
        let mut pending: Vec<Square> = Vec::from_iter(Some(self.root_square()).filter(shows));
        std::iter::from_fn(move || {
            loop {
                let square = pending.pop()?;
                if square.level == level {
                    return Some(square);
                }
                pending.extend(self.split(square).into_iter().rev().filter(shows));
            }
        })
    }

    fn leaf_spans(&self, leaf: Square, window: Rect) -> impl Iterator<Item = Span> {
        let rows = self.leaf_rows(leaf.id).zip(leaf.top as i64..);
        let x = leaf.left as i64;
        rows.filter_map(move |(bits, y)| Span { x, y, bits }.within(window))
    }
}

/// A part of the tree whose value [`fold_window`] asks its caller for.
enum Subtree<'a, V> {
    /// A leaf's rows, without the cells outside the window.
    Leaf(&'a [u64]),
    /// A node's level, and the values of its quarters.
    Node(u32, [V; 4]),
}

/// Works out a value from the leaves up, once for each distinct part of a node inside `window`.
/// Where nothing shows, the value is the default. For a node that lies wholly inside, `whole` may
/// give the value from its level and id.
fn fold_window<T: Quadtree, V: Copy + Default>(
    tree: &T,
    window: Rect,
    mut whole: impl FnMut(u32, Id) -> Option<V>,
    mut value_of: impl FnMut(Subtree<V>) -> V,
) -> V {
    fn visit<T: Quadtree, V: Copy + Default>(
        tree: &T,
        square: Square,
        window: Rect,
        whole: &mut impl FnMut(u32, Id) -> Option<V>,
        value_of: &mut impl FnMut(Subtree<V>) -> V,
        known: &mut HashMap<Clipped, V>,
    ) -> V {
        if !square.shows_in(window) {
            return V::default();
        }
        let clipped = square.clipped_to(window);
        if square.level == T::LEAF_LEVEL {
            let (side, [left, top, right, bottom]) = (1 << T::LEAF_LEVEL, clipped.2);
            let columns = u64::MAX << left & u64::MAX >> (64 - side + right);
            let mut rows = [0; 64];
            for y in top..side - bottom {
                rows[y as usize] = tree.leaf_row(square.id, y as u32) & columns;
            }
            return value_of(Subtree::Leaf(&rows[..side as usize]));
        }
        if let Some(&value) = known.get(&clipped) {
            return value;
        }
        let at_once = (clipped.2 == [0; 4]).then(|| whole(square.level, square.id));
        let value = at_once.flatten().unwrap_or_else(|| {
            let quarters = tree
                .split(square)
                .map(|part| visit(tree, part, window, whole, value_of, known));
            value_of(Subtree::Node(square.level, quarters))
        });
        known.insert(clipped, value);
        value
    }
    let (root, mut known) = (tree.root_square(), HashMap::default());
    visit(tree, root, window, &mut whole, &mut value_of, &mut known)
}

/// The node for the square that is as high as `rows` and starts in their column `x`.
fn build_from_rows(builder: &mut Builder, rows: &[u64], x: usize) -> Id {
    let (level, half) = (rows.len().ilog2(), rows.len() / 2);
    if level == LEAF_LEVEL {
        return builder.leaf(u64::from_le_bytes(std::array::from_fn(|y| {
            (rows[y] >> x) as u8
        })));
    }
    let quarters = std::array::from_fn(|q| {
        build_from_rows(builder, &rows[q / 2 * half..][..half], x + q % 2 * half)
    });
    builder.node(level, quarters)
}

/// How many dead columns or rows lie inside the left, top, right and bottom side of a node that is
/// not empty.
fn margins<T: Quadtree>(tree: &T, top: u32, root: Id) -> [i128; 4] {
    const ALONG_SIDE: [[usize; 2]; 4] = [[0, 2], [0, 1], [1, 3], [2, 3]];
    // The distinct nodes of the outermost row or column that is not empty, here and a level above.
    let (mut outermost, mut above): (Vec<Id>, Vec<Id>) = Default::default();
    std::array::from_fn(|side| {
        let mut margin: i128 = 0;
        outermost.clear();
        outermost.push(root);
        for level in (T::LEAF_LEVEL + 1..=top).rev() {
            std::mem::swap(&mut outermost, &mut above);
            outermost.clear();
            let half_along = |side: usize| {
                let pick = move |&id: &Id| ALONG_SIDE[side].map(|q| tree.quarters(level, id)[q]);
                above.iter().flat_map(pick).filter(|&id| id != EMPTY)
            };
            outermost.extend(half_along(side));
            if outermost.is_empty() {
                margin += 1 << (level - 1);
                outermost.extend(half_along((side + 2) % 4));
            }
            outermost.sort_unstable();
            outermost.dedup();
        }
        let in_leaf = |&leaf: &Id| -> u32 {
            let columns = || tree.leaf_rows(leaf).fold(0, |all, row| all | row);
            match side {
                0 => columns().trailing_zeros(),
                1 => tree.leaf_rows(leaf).take_while(|&row| row == 0).count() as u32,
                2 => columns().leading_zeros() - (64 - (1 << T::LEAF_LEVEL)),
                _ => tree
                    .leaf_rows(leaf)
                    .rev()
                    .take_while(|&row| row == 0)
                    .count() as u32,
            }
        };
        margin + i128::from(outermost.iter().map(in_leaf).min().unwrap_or(0))
    })
}
