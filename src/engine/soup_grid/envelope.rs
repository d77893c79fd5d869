//! The soup grid's *envelope*: every cell that was alive at a call of `add_to_envelope`. It falls
//! into *patches*: chains of cells in which each shares a neighbour with the next.

use super::{SoupGrid, When, extent, members};
use crate::engine::kernel::{SEGMENT_ROWS, STRIP_WIDTH, STRIPS, Strip};
use crate::geometry::{Point, set_bits};

/// Some cells of one row of a strip.
#[derive(Clone, Copy)]
struct PatchRow {
    strip: u16,
    y: u16,
    bits: u32,
}

#[derive(Clone)]
pub(super) struct Envelope {
    pub(super) strips: Box<[Strip; STRIPS]>,
    // Scratch space, kept to reuse its allocations.
    patch: Vec<PatchRow>,
    cells: Vec<Point>,
}

impl Envelope {
    pub(super) fn new() -> Self {
        Self {
            strips: bytemuck::zeroed_box(),
            patch: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Moves the first cell of row `y`, and all that is chained to it, from the envelope to `patch`.
    fn take_patch(&mut self, strip: usize, y: usize) {
        let row = self.strips[strip].row_mut(y);
        let first_run = *row & !(*row + (1 << row.trailing_zeros()));
        *row ^= first_run;
        self.patch.clear();
        self.patch.push(PatchRow {
            strip: strip as u16,
            y: y as u16,
            bits: first_run,
        });
        let mut done: usize = 0;
        while let Some(&PatchRow { strip, y, bits }) = self.patch.get(done) {
            // The columns within 2 cells of `bits`. Bit 0 lies two columns west of the strip.
            let reach = bits | bits << 1 | bits << 2 | bits << 3 | bits << 4;
            self.take_around(strip, y, reach >> 2);
            if reach & 3 != 0 {
                self.take_around(strip - 1, y, reach << (STRIP_WIDTH - 2));
            }
            if reach >> (STRIP_WIDTH + 2) != 0 {
                self.take_around(strip + 1, y, reach >> (STRIP_WIDTH + 2));
            }
            done += 1;
        }
    }

    /// Moves to the patch what these `columns` hold within two rows of `y`.
    #[inline(always)]
    fn take_around(&mut self, strip: u16, y: u16, columns: u32) {
        let mut found = [PatchRow { strip, y, bits: 0 }; 5];
        let mut count: usize = 0;
        for y in y - 2..y + 3 {
            let row = self.strips[usize::from(strip) % STRIPS].row_mut(y.into());
            let bits = *row & columns;
            *row ^= bits;
            // A branch on `bits` would often be mispredicted, so always write, and count only if needed.
            found[count] = PatchRow { strip, y, bits };
            count += usize::from(bits != 0);
        }
        self.patch.extend(found);
        self.patch.truncate(self.patch.len() - found.len() + count);
    }
}

impl SoupGrid {
    /// Adds the live cells to the envelope.
    pub(crate) fn add_to_envelope(&mut self) {
        for (strip, segments) in members(&self.used.region) {
            let now = &self.buffers[self.current].strips[strip];
            for (envelope, now) in self.envelope.strips[strip].0.iter_mut().zip(&now.0) {
                for (envelope, now) in envelope[extent(segments)]
                    .iter_mut()
                    .zip(&now[extent(segments)])
                {
                    *envelope |= now;
                }
            }
        }
    }

    /// Empties the envelope, and calls `visit` with the cells that each patch holds at `when`.
    pub(crate) fn take_patches(&mut self, when: When, mut visit: impl FnMut(&[Point])) {
        let (envelope, live) = (
            &mut self.envelope,
            &self.buffers[self.current ^ when as usize].strips,
        );
        for (strip, segments) in members(&self.used.region) {
            for segment in extent(segments) {
                while let Some(row) = first_row(&envelope.strips[strip], segment) {
                    envelope.take_patch(strip, segment * SEGMENT_ROWS + row);
                    envelope.cells.clear();
                    for &PatchRow { strip, y, bits } in &envelope.patch {
                        let first = Point::new(i64::from(strip) * STRIP_WIDTH, y.into());
                        let columns =
                            set_bits((bits & live[usize::from(strip)].row(y.into())).into());
                        envelope
                            .cells
                            .extend(columns.map(|x| first.offset(x.into(), 0)));
                    }
                    visit(&envelope.cells);
                }
            }
        }
    }
}

/// The first row of `segment` that has a cell.
fn first_row(strip: &Strip, segment: usize) -> Option<usize> {
    let rows: u8 = (0..SEGMENT_ROWS)
        .map(|row| u8::from(strip.0[row][segment] != 0) << row)
        .sum();
    (rows != 0).then(|| rows.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Rect, Span};
    use crate::rule::Rule;

    fn naive_patches(mut cells: Vec<Point>) -> Vec<Vec<Point>> {
        let mut patches: Vec<Vec<Point>> = Vec::new();
        while let Some(first) = cells.pop() {
            let mut patch = vec![first];
            let is_near = |a: &Point, b: &Point| (a.x - b.x).abs().max((a.y - b.y).abs()) <= 2;
            while let Some(next) = (cells.iter()).position(|a| patch.iter().any(|b| is_near(a, b)))
            {
                patch.push(cells.swap_remove(next));
            }
            patches.push(patch);
        }
        patches
    }

    #[test]
    fn patches_are_the_chains_of_cells_also_across_strips() {
        let (mut rng, mut soup_grid) =
            (fastrand::Rng::with_seed(1), SoupGrid::new(&Rule::default()));
        for sparseness in 2..30 {
            let area = Rect::new((rng.i64(28..600), rng.i64(8..400)), 75, 14).unwrap();
            let mut cells: Vec<Point> =
                Vec::from_iter((0..75 * 14).map(|n| area.top_left().offset(n % 75, n / 75)));
            cells.retain(|_| rng.u32(..sparseness) == 0);
            soup_grid.clear();
            cells
                .iter()
                .for_each(|&cell| soup_grid.flip(Span::of_cell(cell)));
            soup_grid.wake(area);
            soup_grid.add_to_envelope();
            let (mut found, mut expected) = (Vec::new(), naive_patches(cells));
            soup_grid.take_patches(When::Now, |patch| found.push(patch.to_vec()));
            for patches in [&mut found, &mut expected] {
                patches.iter_mut().for_each(|patch| patch.sort());
                patches.sort();
            }
            assert_eq!(found, expected);
        }
    }
}
