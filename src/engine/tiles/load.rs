//! Cells into the tiles a span at a time, with no quadtree in between.

use bytemuck::Zeroable;

use super::{TileId, Tiles, VOID, area_of, place_of};
use crate::engine::kernel::{TILE_SIDE, Tile};
use crate::engine::run::Stop;
use crate::geometry::{Point, Rect, Span};

impl Tiles {
    /// Brings the cells of `spans` to life. If memory runs out, only some of the cells are added.
    pub(crate) fn add(
        &mut self,
        spans: impl Iterator<Item = Span>,
        memory: usize,
    ) -> Result<(), Stop> {
        self.end_flights(memory)?;
        // Spans mostly come tile by tile, so they are gathered until one lies elsewhere.
        let (mut id, mut area, mut cells) = (VOID, Rect::of_cell(Point::default()), Tile::zeroed());
        for Span { mut x, y, mut bits } in spans {
            while bits != 0 {
                x += i64::from(bits.trailing_zeros());
                bits >>= bits.trailing_zeros();
                if id == VOID || !area.contains((x, y)) {
                    self.move_into_tile(&mut cells, id, memory)?;
                    let place = place_of(Point::new(x, y), self.phase);
                    (id, area) = (self.tile_at(place, memory)?, area_of(place, self.phase));
                }
                let (column, row) = (x - area.left, (y - area.top) as usize);
                let inside = bits & ((1 << (TILE_SIDE - column)) - 1);
                cells.0[row % 8][row / 8] |= inside << column;
                bits ^= inside;
            }
        }
        self.move_into_tile(&mut cells, id, memory)
    }

    /// Moves `cells` into tile `id`.
    fn move_into_tile(&mut self, cells: &mut Tile, id: TileId, memory: usize) -> Result<(), Stop> {
        if id == VOID {
            return Ok(());
        }
        if self.has_swept() {
            self.wake_for_edit(id, cells, memory)?;
        }
        let tile = self.phases[self.phase].tiles[id as usize]
            .0
            .as_flattened_mut();
        for (row, new) in tile.iter_mut().zip(cells.0.as_flattened_mut()) {
            *row |= std::mem::take(new);
        }
        Ok(())
    }
}
