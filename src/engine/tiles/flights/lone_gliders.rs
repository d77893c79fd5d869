//! Finds the lone gliders in a tile, and puts gliders into the tiles or takes them out.

use bytemuck::Zeroable;

use super::glider::{Glider, Shape, Time};
use crate::engine::kernel::{TILE_SIDE, Tile};
use crate::engine::run::Stop;
use crate::engine::tiles::{TileId, Tiles, VOID, area_of, place_of};
use crate::geometry::{Point, Span};

/// A glider is *lone* if this many cells around its box are dead. Two such gliders of one heading
/// never touch.
pub(super) const CLEARANCE: i64 = 3;

/// From any cell of a glider, its box and the clearance around it lie within this distance.
const REACH: i64 = 2 + CLEARANCE;
const SPAN: usize = 2 * REACH as usize + 1;

/// The columns of a tile that are at least `REACH` cells from its sides.
const INNER_COLUMNS: u64 = ((1 << (TILE_SIDE - 2 * REACH)) - 1) << REACH;

/// The bands of a tile from the middle outwards, so that those at least `REACH` cells from its edges come first.
const BANDS: [usize; 7] = [3, 2, 4, 1, 5, 0, 6];

impl Tiles {
    /// Whether all cells of a tile belong to lone gliders, which are then added to `found`.
    pub(super) fn find_gliders(&self, id: TileId, time: Time, found: &mut Vec<Glider>) -> bool {
        let (tile, corner) = (
            self.tile(id),
            area_of(self.places[id as usize], 0).top_left(),
        );
        let Some(first) = any_cell(tile) else {
            return true;
        };
        // Most tiles fail at their first cell, and need no copy.
        let Some(mut glider) = self.lone_glider_at(id, first, time) else {
            return false;
        };
        let (mut rest, count) = (*tile, found.len());
        loop {
            found.push(glider);
            for (span, row) in glider
                .spans(time)
                .into_iter()
                .filter_map(|span| within_tile(span, corner))
            {
                rest.0[row % 8][row / 8] ^= span;
            }
            match any_cell(&rest).map(|cell| self.lone_glider_at(id, cell, time)) {
                None => return true,
                Some(Some(next)) => glider = next,
                Some(None) => {
                    found.truncate(count);
                    return false;
                }
            }
        }
    }

    /// The lone glider that a live cell belongs to. `cell` is counted from the tile's corner.
    fn lone_glider_at(&self, id: TileId, cell: Point, time: Time) -> Option<Glider> {
        let rows = self.surroundings(id, cell);
        let near = |y: usize| rows[y] & 0b11111 << CLEARANCE;
        let inner = CLEARANCE as usize..CLEARANCE as usize + 5;
        let top = inner.clone().find(|&y| near(y) != 0)?;
        let left = inner.fold(0, |all, y| all | near(y)).trailing_zeros() as usize;

        let shape: Shape = (0..3).map(|y| (rows[top + y] >> left & 7) << (3 * y)).sum();
        let clearance: u16 = ((1 << (3 + 2 * CLEARANCE)) - 1) << (left - CLEARANCE as usize);
        let around = &rows[top - CLEARANCE as usize..top + 3 + CLEARANCE as usize];
        let is_stray = |(y, row): (usize, &u16)| {
            let own = if (0..3).contains(&(y as i64 - CLEARANCE)) {
                7 << left
            } else {
                0
            };
            row & clearance & !own != 0
        };
        if around.iter().enumerate().any(is_stray) {
            return None;
        }
        let corner = area_of(self.places[id as usize], 0).top_left();
        let corner = corner.offset(cell.x - REACH + left as i64, cell.y - REACH + top as i64);
        Glider::with_shape(shape, corner, time)
    }

    /// The rows within reach of `cell`, which may come from the tiles around this one.
    fn surroundings(&self, id: TileId, cell: Point) -> [u16; SPAN] {
        let (left, top) = (cell.x - REACH, cell.y - REACH);
        let tiles_along =
            |start: i64| start.div_euclid(TILE_SIDE)..=(start + 2 * REACH).div_euclid(TILE_SIDE);
        let mut rows = [0; SPAN];
        for dy in tiles_along(top) {
            for dx in tiles_along(left) {
                let tile = self.tile(match (dx, dy) {
                    (0, 0) => id,
                    _ => self
                        .ids
                        .get(&self.places[id as usize].offset(dx, dy))
                        .map_or(VOID, |&id| id),
                });
                let (x, y) = (left - dx * TILE_SIDE, top - dy * TILE_SIDE);
                for row in y.max(0)..TILE_SIDE.min(y + SPAN as i64) {
                    let cells = tile.0[row as usize % 8][row as usize / 8];
                    rows[(row - y) as usize] |= shifted(cells, -x) as u16 & ((1 << SPAN) - 1);
                }
            }
        }
        rows
    }

    /// Puts a glider into the tiles, or takes it out if it is there. If memory runs out, no cell has
    /// changed. Returns the up to four tiles that it touches, padded with `VOID`.
    pub(super) fn toggle_glider(
        &mut self,
        glider: &Glider,
        time: Time,
        memory: usize,
    ) -> Result<[TileId; 4], Stop> {
        let (spans, corner) = (glider.spans(time), glider.corner(time));
        let phase = self.phase;
        let (first, last) = (
            place_of(corner, phase),
            place_of(corner.offset(2, 2), phase),
        );
        let places =
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Point::new(x, y)));
        let parts = |place: Point| {
            let corner = area_of(place, phase).top_left();
            spans
                .into_iter()
                .filter_map(move |span| within_tile(span, corner))
        };
        let mut ids = [VOID; 4];
        for (id, place) in ids.iter_mut().zip(places.clone()) {
            *id = self.tile_at(place, memory)?;
            if !self.has_swept() {
                continue;
            }
            let mut change = Tile::zeroed();
            parts(place).for_each(|(cells, row)| change.0[row % 8][row / 8] = cells);
            self.wake_for_edit(*id, &change, memory)?;
        }
        for (id, place) in ids.into_iter().zip(places) {
            let tile = &mut self.phases[phase].tiles[id as usize];
            parts(place).for_each(|(cells, row)| tile.0[row % 8][row / 8] ^= cells);
        }
        Ok(ids)
    }
}

/// A live cell of the tile, counted from its corner: far from the edges, if that is easy.
fn any_cell(tile: &Tile) -> Option<Point> {
    let mut bands = [0; 8];
    for row in &tile.0 {
        bands
            .iter_mut()
            .zip(row)
            .for_each(|(all, cells)| *all |= cells);
    }
    let band = BANDS.into_iter().find(|&band| bands[band] != 0)?;
    let inner = Some(bands[band] & INNER_COLUMNS).filter(|&columns| columns != 0);
    let x = inner.unwrap_or(bands[band]).trailing_zeros();
    let row = tile.0.iter().position(|row| row[band] >> x & 1 == 1)?;
    Some(Point::new(x.into(), (8 * band + row) as i64))
}

/// The cells of `span` that lie in the tile with this corner: their bits in the tile's row, and that row's number.
fn within_tile(span: Span, corner: Point) -> Option<(u64, usize)> {
    let (cells, row) = (shifted(span.bits, span.x - corner.x), span.y - corner.y);
    (0..TILE_SIDE)
        .contains(&row)
        .then_some((cells & ((1 << TILE_SIDE) - 1), row as usize))
}

/// Cells moved to the right, or to the left if `columns` is negative.
fn shifted(cells: u64, columns: i64) -> u64 {
    if columns >= 0 {
        cells << columns
    } else {
        cells >> -columns
    }
}
