//! Tiles at the border of a bounded grid.

use super::{Tiles, area_of};
use crate::engine::kernel::{Clip, TILE_RIM};
use crate::geometry::{Point, Rect, Span};
use crate::rule::grid::{Grid, Surface};

impl Tiles {
    /// The *images* of live cells: their copies up to `depth` cells outside a grid whose edges are
    /// joined.
    pub(super) fn images(&self, depth: i64) -> Vec<Point> {
        let mut images: Vec<Point> = Vec::new();
        let Some(grid) = self.grid.filter(|grid| grid.surface != Surface::Plane) else {
            return images;
        };
        let area = grid.area();
        let edges = [
            (
                grid.height,
                Rect {
                    bottom: area.top + depth,
                    ..area
                },
            ),
            (
                grid.height,
                Rect {
                    top: area.bottom - depth,
                    ..area
                },
            ),
            (
                grid.width,
                Rect {
                    right: area.left + depth,
                    ..area
                },
            ),
            (
                grid.width,
                Rect {
                    left: area.right - depth,
                    ..area
                },
            ),
        ];
        for (_, edge) in edges.into_iter().filter(|&(side, _)| side > 0) {
            for cell in self.spans(edge).flat_map(Span::cells) {
                grid.images(cell, depth, |image| images.push(image));
            }
        }
        images
    }
}

/// The part of a tile's block that lies inside the grid, or `None` if the whole block does.
pub(super) fn clip(grid: &Grid, place: Point, phase: usize) -> Option<Clip> {
    let block = area_of(place, phase).grown(TILE_RIM);
    if grid.contains(block.top_left()) && grid.contains((block.right - 1, block.bottom - 1).into())
    {
        return None;
    }
    let columns = |side: i64, start: i64| -> u64 {
        let from = |at: i64| u64::MAX.unbounded_shl((at - start).clamp(0, 64) as u32);
        if side == 0 {
            u64::MAX
        } else {
            from(-(side / 2)) & !from(side - side / 2)
        }
    };
    let (columns, rows) = (
        columns(grid.width, block.left),
        columns(grid.height, block.top),
    );
    let row = |y: usize| columns * (rows >> y & 1);
    Some(Clip {
        inside: std::array::from_fn(|i| std::array::from_fn(|band| row(8 * band + i))),
        walled: grid.surface == Surface::Plane,
    })
}
