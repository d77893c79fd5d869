//! Cells into and out of the tiles.

use bytemuck::Zeroable;

use super::flights::Flights;
use super::{TileId, Tiles, VOID, area_of, place_of};
use crate::board::Board;
use crate::engine::kernel::{TILE_SIDE, Tile};
use crate::engine::run::Stop;
use crate::engine::view::{View, bounds_of};
use crate::geometry::{Point, Rect, Span};
use crate::quadtree::{RowBuilder, Tree};
use crate::rule::Rule;

impl Tiles {
    pub(crate) fn from_tree(tree: &Tree, rule: &Rule, memory: usize) -> Result<Self, Stop> {
        let mut tiles = Self::new(rule);
        let (mut last_place, mut id): (Option<Point>, TileId) = (None, VOID);
        tree.try_for_each_leaf(&mut |corner: Point, cells: u64| {
            let place = place_of(corner, 0);
            if last_place.replace(place) != Some(place) {
                id = tiles.tile_at(place, memory)?;
            }
            let (area, tile) = (area_of(place, 0), &mut tiles.phases[0].tiles[id as usize]);
            for (bands, row) in tile.0.iter_mut().zip(cells.to_le_bytes()) {
                bands[(corner.y - area.top) as usize / 8] |=
                    u64::from(row) << (corner.x - area.left);
            }
            Ok(())
        })?;
        Ok(tiles)
    }

    pub(crate) fn to_tree(&self) -> Tree {
        let all = self.ids.iter().map(|(&place, &id)| (place, id));
        let mut tiles = Vec::from_iter(all.filter(|&(_, id)| !self.tile(id).is_empty()));
        tiles.sort_unstable();
        let mut flying: Vec<Span> = self.flying(Rect::PLANE).collect();
        flying.sort_unstable_by_key(|span| (span.y, span.x));
        let areas = (tiles.iter().map(|&(place, _)| area_of(place, self.phase))).chain(
            flying
                .iter()
                .map(|span| Rect::of_cell(Point::new(span.x, span.y)).grown(64)),
        );
        let builder = RowBuilder::within(areas.reduce(Rect::hull));
        let (mut builder, mut flying) = (builder, flying.into_iter().peekable());
        for row in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            let top = area_of(row[0].0, self.phase).top;
            for y in 0..TILE_SIDE as usize {
                while let Some(span) = flying.next_if(|span| span.y <= top + y as i64) {
                    builder.span(span);
                }
                row.iter()
                    .for_each(|&(place, id)| builder.span(self.span(place, id, y)));
            }
        }
        flying.for_each(|span| builder.span(span));
        builder.finish()
    }

    pub(crate) fn set(&mut self, cell: Point, alive: bool, memory: usize) -> Result<(), Stop> {
        self.end_flights(memory)?;
        let (place, [i, band], bit) = self.address(cell);
        let id = match self.ids.get(&place) {
            None if !alive => return Ok(()),
            _ => self.tile_at(place, memory)?,
        };
        if (self.tile(id).0[i][band] & bit != 0) != alive {
            let mut change = Tile::zeroed();
            change.0[i][band] = bit;
            self.wake_for_edit(id, &change, memory)?;
            self.phases[self.phase].tiles[id as usize].0[i][band] ^= bit;
        }
        Ok(())
    }

    /// Kills `cells` without waking any tile.
    pub(super) fn erase(&mut self, cells: &[Point]) {
        for &cell in cells {
            let (place, [i, band], bit) = self.address(cell);
            if let Some(&id) = self.ids.get(&place) {
                self.phases[self.phase].tiles[id as usize].0[i][band] &= !bit;
            }
        }
    }

    pub(super) fn is_on_plane(&self) -> bool {
        self.bounds()
            .is_none_or(|bounds| Rect::PLANE.encloses(bounds))
    }

    pub(super) fn spans(&self, window: Rect) -> impl Iterator<Item = Span> {
        self.tiles_in(window)
            .flat_map(move |(place, id)| self.tile_spans(place, id, window))
            .chain(self.flying(window))
    }

    /// The cells of the gliders in flight inside `window`.
    fn flying(&self, window: Rect) -> impl Iterator<Item = Span> {
        self.glider_state
            .flights()
            .into_iter()
            .flat_map(move |flights| flights.spans(window))
    }

    /// The bounding box of the tiles' cells inside `window`, and of `others`.
    fn bounds_with(&self, others: Option<Rect>, window: Rect) -> Option<Rect> {
        let places_inside = |bounds: Rect| {
            let first = place_of(bounds.top_left(), self.phase);
            let last = place_of(Point::new(bounds.right, bounds.bottom), self.phase);
            (first.x + 1..last.x, first.y + 1..last.y)
        };
        let (mut bounds, mut inside) = (others, others.map_or((0..0, 0..0), places_inside));
        self.tiles_in(window).for_each(
            #[inline(always)]
            |(place, id)| {
                if !(inside.0.contains(&place.x) && inside.1.contains(&place.y))
                    && let Some(live) = self.tile_bounds(place, id, window)
                {
                    let wider = bounds.map_or(live, |bounds| bounds.union(live));
                    (bounds, inside) = (Some(wider), places_inside(wider));
                }
            },
        );
        bounds
    }

    fn tile_spans(&self, place: Point, id: TileId, window: Rect) -> impl Iterator<Item = Span> {
        let rows = (0..TILE_SIDE as usize).map(move |y| self.span(place, id, y));
        rows.filter(|span| span.bits != 0)
            .filter_map(move |span| span.within(window))
    }

    /// The bounding box of a tile's live cells inside `window`.
    #[inline(never)] // Most tiles are skipped, and the loop that does so stays short.
    fn tile_bounds(&self, place: Point, id: TileId, window: Rect) -> Option<Rect> {
        let (area, Tile(rows)) = (area_of(place, self.phase), self.tile(id));
        if !window.encloses(area) {
            return bounds_of(self.tile_spans(place, id, window));
        }
        let bands = rows.iter().fold([0; 8], |bands: [u64; 8], row| {
            std::array::from_fn(|band| bands[band] | row[band])
        });
        let first = bands.iter().position(|&columns| columns != 0)?;
        let last = bands.iter().rposition(|&columns| columns != 0)?;
        let top = 8 * first + rows.iter().position(|row| row[first] != 0)?;
        let bottom = 8 * last + rows.iter().rposition(|row| row[last] != 0)? + 1;
        let columns = bands.iter().fold(0, |all, columns| all | columns);
        Some(Rect {
            left: area.left + i64::from(columns.trailing_zeros()),
            top: area.top + top as i64,
            right: area.left + 64 - i64::from(columns.leading_zeros()),
            bottom: area.top + bottom as i64,
        })
    }

    /// Row `y` of a tile.
    #[inline]
    fn span(&self, place: Point, id: TileId, y: usize) -> Span {
        let area = area_of(place, self.phase);
        Span {
            x: area.left,
            y: area.top + y as i64,
            bits: self.tile(id).0[y % 8][y / 8],
        }
    }

    /// Looks up the window's places, or goes through all tiles if those are fewer.
    fn tiles_in(&self, window: Rect) -> impl Iterator<Item = (Point, TileId)> {
        let first = place_of(window.top_left(), self.phase);
        let last = place_of(Point::new(window.right - 1, window.bottom - 1), self.phase);
        let places = Rect::of_cell(first).union(Rect::of_cell(last));
        let is_small = places.width().saturating_mul(places.height()) < self.places.len() as u64;
        let looked_up = is_small.then(|| {
            let rows = (first.y..=last.y)
                .flat_map(move |y| (first.x..=last.x).map(move |x| Point::new(x, y)));
            rows.filter_map(|place| Some((place, *self.ids.get(&place)?)))
        });
        // Go through the newest tiles first: they mostly lie furthest out, so a search for bounds can skip the rest.
        let scanned = (!is_small).then(|| {
            let ids = (0..self.places.len() as TileId).rev();
            ids.filter(|&id| !self.is_free(id))
                .map(|id| (self.places[id as usize], id))
                .filter(move |&(place, _)| places.contains(place))
        });
        looked_up
            .into_iter()
            .flatten()
            .chain(scanned.into_iter().flatten())
    }

    /// Where `cell` is stored: its tile's place, the indices of its word in that tile, and its bit in the word.
    fn address(&self, cell: Point) -> (Point, [usize; 2], u64) {
        let place = place_of(cell, self.phase);
        let area = area_of(place, self.phase);
        let y = (cell.y - area.top) as usize;
        (place, [y % 8, y / 8], 1 << (cell.x - area.left))
    }
}

impl View for Tiles {
    fn get(&self, cell: Point) -> bool {
        let (place, [i, band], bit) = self.address(cell);
        self.ids
            .get(&place)
            .is_some_and(|&id| self.tile(id).0[i][band] & bit != 0)
            || (self.flights() > 0 && self.flying(Rect::of_cell(cell)).next().is_some())
    }

    fn population(&self) -> u128 {
        u128::from(self.kernel.count(&self.phases[self.phase].tiles))
            + self.glider_state.flights().map_or(0, Flights::population)
    }

    /// A step may have left cells just off the plane, which count too.
    fn bounds(&self) -> Option<Rect> {
        let everywhere = Rect {
            left: i64::MIN / 4 * 3,
            top: i64::MIN / 4 * 3,
            right: i64::MAX / 4 * 3,
            bottom: i64::MAX / 4 * 3,
        };
        let flying = self.glider_state.flights().and_then(Flights::bounds);
        self.bounds_with(flying, everywhere)
    }

    fn spans(&self, window: Rect) -> Box<dyn Iterator<Item = Span> + '_> {
        Box::new(Tiles::spans(self, window))
    }

    fn population_in(&self, window: Rect) -> u128 {
        let count = |(place, id): (Point, TileId)| -> u64 {
            if window.encloses(area_of(place, self.phase)) {
                return self.kernel.count(std::slice::from_ref(self.tile(id)));
            }
            let spans = self.tile_spans(place, id, window);
            spans.map(|span| u64::from(span.bits.count_ones())).sum()
        };
        let flying = self
            .flying(window)
            .map(|span| u64::from(span.bits.count_ones()));
        self.tiles_in(window)
            .map(count)
            .chain(flying)
            .sum::<u64>()
            .into()
    }

    fn bounds_in(&self, window: Rect) -> Option<Rect> {
        self.bounds_with(bounds_of(self.flying(window)), window)
    }

    fn draw(&self, window: Rect, board: &mut Board) {
        board.paint_spans(Tiles::spans(self, window), window);
    }
}
