//! Zoomed-out views, at a cost that follows the pixels and the nodes, and not the cells.

use super::Id;
use super::walk::{Clipped, Quadtree, Square, margins};
use crate::geometry::Rect;
use crate::hash::{HashMap, HashSet};

/// The pixels along one side of a window.
struct Axis {
    start: i64,
    end: i64,
    zoom: u64,
}

impl Axis {
    /// The pixel that holds `at`, or the nearest one if it lies outside.
    fn pixel(&self, at: i128) -> u64 {
        (at.clamp(self.start.into(), (self.end - 1).into()) as i64).abs_diff(self.start) / self.zoom
    }

    /// The first cell of a pixel, and one past its last.
    fn cells(&self, pixel: u64) -> (i64, i64) {
        let first = self.start.saturating_add_unsigned(pixel * self.zoom);
        (
            first,
            self.end.min(first.saturating_add_unsigned(self.zoom)),
        )
    }
}

/// Calls `light` with the column and row of each `zoom` by `zoom` square of `window` that holds a
/// live cell of the window, perhaps more than once. `zoom` is at least the side of a leaf.
pub(crate) fn for_each_pixel<T: Quadtree>(
    tree: &T,
    window: Rect,
    zoom: u64,
    mut light: impl FnMut(u64, u64),
) {
    let across = Axis {
        start: window.left,
        end: window.right,
        zoom,
    };
    let down = Axis {
        start: window.top,
        end: window.bottom,
        zoom,
    };
    let mut known_margins: HashMap<(u32, Id), [i128; 4]> = HashMap::default();
    let mut pending: Vec<Square> =
        Vec::from_iter((window.width().min(window.height()) > 0).then(|| tree.root_square()));
    while let Some(square) = pending.pop() {
        if !square.shows_in(window) {
            continue;
        } else if square.side() > zoom.into() {
            pending.extend(tree.split(square));
            continue;
        }

        let known = known_margins.entry((square.level, square.id));
        let [left, top, right, bottom] =
            *known.or_insert_with(|| margins(tree, square.level, square.id));
        let (left, right) = (square.left + left, square.left + square.side() - right);
        let (top, bottom) = (square.top + top, square.top + square.side() - bottom);
        let (xs, ys) = (
            across.pixel(left)..=across.pixel(right - 1),
            down.pixel(top)..=down.pixel(bottom - 1),
        );
        // A live cell touches each side of this box, so if it lies in one pixel or two, all are lit.
        let is_inside =
            Rect::from_edges(left, top, right, bottom).is_some_and(|tight| window.encloses(tight));
        let is_sure = is_inside && (xs.start() == xs.end() || ys.start() == ys.end());
        for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
            let ((left, right), (top, bottom)) = (across.cells(x), down.cells(y));
            if is_sure
                || lives_in(
                    tree,
                    square,
                    Rect {
                        left,
                        top,
                        right,
                        bottom,
                    },
                    &mut HashSet::default(),
                )
            {
                light(x, y);
            }
        }
    }
}

/// Whether a cell of `square` lives inside `part`.
fn lives_in<T: Quadtree>(
    tree: &T,
    square: Square,
    part: Rect,
    dead: &mut HashSet<Clipped>,
) -> bool {
    if !square.shows_in(part) {
        return false;
    }
    let clipped = square.clipped_to(part);
    if clipped.2 == [0; 4] {
        return true;
    } else if square.level == T::LEAF_LEVEL {
        return tree.leaf_spans(square, part).next().is_some();
    }
    let lives = !dead.contains(&clipped)
        && tree
            .split(square)
            .into_iter()
            .any(|quarter| lives_in(tree, quarter, part, dead));
    if !lives {
        dead.insert(clipped);
    }
    lives
}
