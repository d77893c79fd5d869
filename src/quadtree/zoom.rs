//! Counts the live cells in each pixel of a zoomed-out window, at a cost that follows the pixels
//! and the distinct nodes, and not the cells.
//!
//! A pixel is a `zoom` by `zoom` square, counted from the window's top-left. The walk goes down to
//! nodes no larger than a pixel, so that at most one border between pixels crosses a node each way.
//! The parts are differences of *corner sums*: the live cells above and to the left of a point in
//! the node. A corner sum adds up the node's quarters, of which only one holds the point. The others
//! are whole or have one straight cut, which recurs all along a border, so their sums are remembered.

use super::walk::{Quadtree, Square};
use super::{EMPTY, Id, LEAF_LEVEL, Populations};
use crate::geometry::{Rect, Span};
use crate::support::hash::HashMap;

/// The cache of corner sums is cleared when it has more entries than this.
const MOST_CUT_NODES: usize = 1 << 20;

/// A block is a node `BLOCK_LEVELS` levels above a pixel. The counts of about `MOST_BLOCKS` blocks are cached.
const BLOCK_LEVELS: u32 = 3;
const MOST_BLOCKS: usize = 1 << 12;

/// A callback that gets a pixel's column and row, and a number of its live cells that is not 0. It may
/// be called several times for one pixel, and the numbers add up.
pub(crate) type AddCount<'a> = dyn FnMut(usize, usize, u128) + 'a;

/// Counts `spans`, which lie inside `window`.
pub(crate) fn count_spans(
    spans: impl Iterator<Item = Span>,
    window: Rect,
    zoom: u64,
    add_count: &mut AddCount,
) {
    spans.for_each(|span| {
        let x = span.x.abs_diff(window.left);
        let row = span.y.abs_diff(window.top) / zoom;
        let mut bits = span.bits;
        while bits != 0 {
            let column = (x + u64::from(bits.trailing_zeros())) / zoom;
            let pixel_end = (column + 1).saturating_mul(zoom) - x;
            let beyond = bits & u64::MAX.unbounded_shl(pixel_end.min(64) as u32);
            let count = (bits ^ beyond).count_ones();
            add_count(column as usize, row as usize, count.into());
            bits = beyond;
        }
    });
}

/// Counts the cells of `tree` that lie inside `window`.
pub(crate) fn count_tree<T: Quadtree>(tree: &T, window: Rect, zoom: u64, add_count: &mut AddCount) {
    if window.is_empty() {
        return;
    }
    tree.with_populations(|whole| {
        let cut = HashMap::default();
        let (mut sums, root) = (CornerSums { tree, whole, cut }, tree.root_square());
        let offsets = [
            root.left - i128::from(window.left),
            root.top - i128::from(window.top),
        ];
        let is_aligned =
            zoom.is_power_of_two() && offsets.iter().all(|it| it % i128::from(zoom) == 0);
        match is_aligned && (T::LEAF_LEVEL..root.level).contains(&(zoom.ilog2() + BLOCK_LEVELS)) {
            true => count_blocks(&mut sums, window, zoom, add_count),
            false => count_square(&mut sums, root, window, zoom, add_count),
        }
    });
}

/// Counts pixels that line up with the nodes, as the viewer's do. A *block* is a node of 8 by 8 pixels. Its counts are
/// the same wherever it recurs, so they are cached.
fn count_blocks<T: Quadtree>(
    sums: &mut CornerSums<T>,
    window: Rect,
    zoom: u64,
    add_count: &mut AddCount,
) {
    let (tree, side) = (sums.tree, 1 << BLOCK_LEVELS);
    let mut known: HashMap<Id, Vec<u128>> = HashMap::default();
    for block in tree.squares_in(window, zoom.ilog2() + BLOCK_LEVELS) {
        let (left, top) = (block.left, block.top);
        let area = Rect::from_edges(left, top, left + block.side(), top + block.side());
        let Some(area) = area.filter(|&area| window.encloses(area)) else {
            count_square(sums, block, window, zoom, add_count);
            continue;
        };
        if known.len() > MOST_BLOCKS {
            known.clear();
        }
        let counts = known.entry(block.id).or_insert_with(|| {
            let mut counts = vec![0; side * side];
            count_square(sums, block, area, zoom, &mut |x, y, count| {
                counts[y * side + x] += count
            });
            counts
        });
        let column = (area.left.abs_diff(window.left) / zoom) as usize;
        let row = (area.top.abs_diff(window.top) / zoom) as usize;
        for (n, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            add_count(column + n % side, row + n / side, count);
        }
    }
}

fn count_square<T: Quadtree>(
    sums: &mut CornerSums<T>,
    square: Square,
    window: Rect,
    zoom: u64,
    add_count: &mut AddCount,
) {
    let (tree, pixel_side) = (sums.tree, zoom.min(window.width().max(window.height())));
    // If the zoom is a power of two, the pixel borders cross every node at the same place, so corner sums recur.
    let points_recur = zoom.is_power_of_two();
    let mut pending: Vec<Square> = vec![square];
    while let Some(square) = pending.pop() {
        if !square.shows_in(window) {
            continue;
        }
        if square.side() > pixel_side.into() {
            match square.level == T::LEAF_LEVEL {
                true => count_spans(tree.leaf_spans(square, window), window, zoom, add_count),
                false => pending.extend(tree.split(square)),
            }
            continue;
        }
        if sums.cut.len() > MOST_CUT_NODES {
            sums.cut.clear();
        }
        let (column, xs) = cuts(square.left, square.side(), window.left, window.right, zoom);
        let (row, ys) = cuts(square.top, square.side(), window.top, window.bottom, zoom);
        if [xs, ys]
            .iter()
            .all(|&[start, end, _]| i128::from(end - start) == square.side())
        {
            add_count(column, row, sums.whole.of(tree, square.level, square.id));
            continue;
        }
        let at = ys.map(|y| xs.map(|x| sums.get((square.level, square.id, x, y), points_recur)));
        for (i, j) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let count = at[j + 1][i + 1] + at[j][i] - at[j][i + 1] - at[j + 1][i];
            if count > 0 {
                add_count(column + i, row + j, count);
            }
        }
    }
}

/// Along one axis: the first pixel that a node overlaps, and three offsets into the node. They are where the window
/// starts, where that pixel ends, and where the window ends.
fn cuts(node: i128, side: i128, start: i64, end: i64, zoom: u64) -> (usize, [u64; 3]) {
    let (first, last) = (node.max(start.into()), (node + side).min(end.into()));
    let pixel = (first as i64).abs_diff(start) / zoom;
    let border = i128::from(start) + i128::from(pixel + 1) * i128::from(zoom);
    let offsets = [first, border.min(last), last].map(|at| (at - node) as u64);
    (pixel as usize, offsets)
}

/// A node's level and id, and the width and height of a rectangle in its top-left corner.
type Corner = (u32, Id, u64, u64);

struct CornerSums<'a, T> {
    tree: &'a T,
    whole: &'a mut Populations,
    cut: HashMap<Corner, u128>,
}

impl<T: Quadtree> CornerSums<'_, T> {
    /// The live cells in the corner. A node that is cut both ways is remembered only if it `recurs`.
    #[inline]
    fn get(&mut self, corner: Corner, recurs: bool) -> u128 {
        let (level, id, width, height) = corner;
        if id == EMPTY || width == 0 || height == 0 {
            return 0;
        }
        let (is_wide, is_tall) = (width == 1 << level, height == 1 << level);
        if is_wide && is_tall {
            return self.whole.of(self.tree, level, id);
        }
        if level == LEAF_LEVEL || !(recurs || is_wide || is_tall) {
            return self.add_up(corner);
        }
        if let Some(&sum) = self.cut.get(&corner) {
            return sum;
        }
        let sum = self.add_up(corner);
        self.cut.insert(corner, sum);
        sum
    }

    fn add_up(&mut self, (level, id, width, height): Corner) -> u128 {
        if level == T::LEAF_LEVEL {
            let rows = self.tree.leaf_rows(id).take(height as usize);
            let counts = rows.map(|row| (row << (64 - width)).count_ones());
            return counts.sum::<u32>().into();
        }
        let half: u64 = 1 << (level - 1);
        let widths = [width.min(half), width.saturating_sub(half)];
        let heights = [height.min(half), height.saturating_sub(half)];
        let quarters = self.tree.quarters(level, id);
        let corner = |q: usize| (level - 1, quarters[q], widths[q % 2], heights[q / 2]);
        (0..4).map(|q| self.get(corner(q), false)).sum()
    }
}
