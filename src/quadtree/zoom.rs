//! Zoomed-out views, at a cost that follows the pixels and not the cells.

use super::Id;
use super::walk::{Quadtree, Square, margins};
use crate::geometry::Rect;
use crate::hash::HashMap;

/// Calls `light` with the column and row of each `zoom` by `zoom` square of `window` that holds a
/// live cell of the window, perhaps more than once.
pub(crate) fn for_each_pixel<T: Quadtree>(
    tree: &T,
    window: Rect,
    zoom: u64,
    mut light: impl FnMut(u64, u64),
) {
    // What lies beyond each side of the window counts as one more pixel, which is never lit.
    let pixel = |at: i128, start: i64, end: i64| -> i64 {
        match at {
            _ if at < start.into() => -1,
            _ if at >= end.into() => end.abs_diff(start).div_ceil(zoom) as i64,
            _ => ((at as i64).abs_diff(start) / zoom) as i64,
        }
    };
    let column = |x: i128| pixel(x, window.left, window.right);
    let row = |y: i128| pixel(y, window.top, window.bottom);
    let (columns, rows) = (0..column(i128::MAX), 0..row(i128::MAX));
    let mut light = |x: i64, y: i64| {
        if columns.contains(&x) && rows.contains(&y) {
            light(x as u64, y as u64);
        }
    };

    let mut known_margins: HashMap<(u32, Id), [i128; 4]> = HashMap::default();
    let mut pending: Vec<Square> = vec![tree.root_square()];
    while let Some(square) = pending.pop() {
        if !square.shows_in(window) {
            continue;
        }
        if square.side() <= zoom.into() {
            let corners = |[left, top, right, bottom]: [i128; 4]| {
                let last = square.side() - 1;
                let columns = [square.left + left, square.left + last - right].map(column);
                (
                    columns,
                    [square.top + top, square.top + last - bottom].map(row),
                )
            };
            let (mut xs, mut ys) = corners([0; 4]);
            if xs[0] != xs[1] || ys[0] != ys[1] {
                let entry = known_margins.entry((square.level, square.id));
                (xs, ys) =
                    corners(*entry.or_insert_with(|| margins(tree, square.level, square.id)));
            }
            // A live cell touches each side of the tight box, so if the box lies in one pixel or
            // in two, all of them are lit.
            if (xs[1] - xs[0]) + (ys[1] - ys[0]) <= 1 {
                light(xs[0], ys[0]);
                light(xs[1], ys[1]);
                continue;
            }
        }
        if square.level == T::LEAF_LEVEL {
            for cell in tree
                .leaf_spans(square, window)
                .flat_map(|span| span.cells())
            {
                light(column(cell.x.into()), row(cell.y.into()));
            }
        } else {
            pending.extend(tree.split(square));
        }
    }
}
