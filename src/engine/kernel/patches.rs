//! Under a costly rule, steps only those parts of a tile that can change.
//!
//! A tile is 7×7 *squares* of 8×8 cells. What a square becomes depends on a *patch* of 16×16 cells, which is four
//! squares of the other phase. So a square sleeps just as a tile does: while none of those four has changed.
//!
//! The patch of a square that is awake is looked up in a [`Memo`]. If it is new, it joins a *batch*: a block that
//! holds 4×4 patches, from any tiles. Stepping that block spoils the rim of each patch, and leaves each middle right.
//! A tile with too many new patches is stepped whole.

use super::block::Words;
use super::memo::{Memo, Patch};
use super::rows::{Block, eight};
use super::tiles::{Tile, Visits, gather, moved_up, store};
use super::{Kernel, Stride};
use crate::geometry::set_bits;
use crate::support::simd::{EACH_BYTE, Job, Lanes, prefetch};

/// Some squares of a tile: bit `8 * row + column`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::engine) struct Squares(u64);

const ALL: u64 = 0x007f_7f7f_7f7f_7f7f;
const FIRST_ROW: u64 = 0x7f;
const FIRST_COLUMN: u64 = ALL & EACH_BYTE;

/// A spare bit, which stands for no square. It is set if the tile was last stepped whole.
const STEPPED_WHOLE: u64 = 0x80;

impl Squares {
    /// The changes of a tile that was edited. The next visit steps it whole.
    pub(in crate::engine) const EDITED: Self = Self(u64::MAX);

    /// The squares of a visit that are awake, given those that have changed in its four tiles.
    #[inline(always)]
    fn awake<const SOUTH_EAST: bool>(changed: [Self; 4]) -> u64 {
        let [own, beside, over, across] = changed.map(|squares| squares.0 & ALL);
        let block = match SOUTH_EAST {
            true => own | (beside & FIRST_COLUMN) << 7 | over << 56 | across << 63,
            false => own << 9 | (beside >> 6 & FIRST_COLUMN) << 8 | over >> 48 << 1 | across >> 54,
        };
        (block | block >> 1 | block >> 8 | block >> 9) & ALL
    }

    /// See [`reach`](super::reach).
    #[inline(always)]
    fn reach<const SOUTH_EAST: bool>(self) -> u8 {
        let (column, row) = match SOUTH_EAST {
            true => (FIRST_COLUMN << 6, FIRST_ROW << 48),
            false => (FIRST_COLUMN, FIRST_ROW),
        };
        let parts = [ALL, column, row, column & row];
        (parts.into_iter()).rfold(0, |bits, part| bits << 1 | u8::from(self.0 & part != 0))
    }
}

/// The squares that changed when each tile of [`Visits`] was last written.
pub(in crate::engine) struct Changes<'a> {
    pub(in crate::engine) from: &'a [Squares],
    pub(in crate::engine) to: &'a mut [Squares],
    /// Whether this sweep has the same stride as the last one from this phase. Only then may squares sleep, since a
    /// sleeping square's cells are valid for one stride only.
    pub(in crate::engine) is_same_stride: bool,
    pub(in crate::engine) memo: &'a mut Memo,
}

/// The patches in a batch.
const BATCH: usize = 16;

/// Cutting out the patches of a batch and writing their squares takes as long as this many visits under Life.
const BATCH_HANDLING: usize = 4;

impl Kernel {
    /// Whether the rule is so costly that [`step_patches`](Self::step_patches) pays.
    pub(in crate::engine) fn prefers_patches(&self) -> bool {
        self.cost() > 2
    }

    /// Does what [`step_tiles`](Self::step_tiles) does.
    pub(in crate::engine) fn step_patches(
        &self,
        visits: Visits,
        changes: Changes,
        report: impl FnMut([u32; 4], u8),
    ) {
        match visits.south_east {
            true => self
                .instructions
                .run(StepPatches::<true, _>(self, visits, changes, report)),
            false => self
                .instructions
                .run(StepPatches::<false, _>(self, visits, changes, report)),
        }
    }
}

struct StepPatches<'a, const SOUTH_EAST: bool, R>(&'a Kernel, Visits<'a>, Changes<'a>, R);

impl<const SOUTH_EAST: bool, R: FnMut([u32; 4], u8)> Job for StepPatches<'_, SOUTH_EAST, R> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(kernel, visits, changes, mut report) = self;
        let Visits {
            ids,
            neighbours,
            from,
            first,
            stride,
            clip,
            ..
        } = visits;
        let mut writer = Writer {
            kernel,
            stride,
            tiles: visits.to,
            changes: changes.to,
            memo: changes.memo,
            batch: [(0, 0, [0; 4]); BATCH],
            waiting: 0,
            most_new: BATCH * kernel.cost() / (kernel.cost() + BATCH_HANDLING),
        };
        for (index, &id) in ids.iter().enumerate() {
            if let Some(&later) = ids.get(index + 2).filter(|_| !visits.is_cached) {
                (neighbours[later as usize].iter()).for_each(|&id| prefetch(&from[id as usize]));
                prefetch(&writer.tiles[(later - first) as usize]);
            }
            let (visit, tile) = (neighbours[id as usize], (id - first) as usize);
            let rows = gather::<SOUTH_EAST, V>(visit.map(|id| &from[id as usize]));
            let last = std::mem::take(&mut writer.changes[tile]);
            let awake = Squares::awake::<SOUTH_EAST>(visit.map(|id| changes.from[id as usize]));
            let may_sleep = changes.is_same_stride && last != Squares::EDITED && clip.is_none();
            // A busy tile that was last stepped whole is tried square by square only now and then. Each try adds
            // patches to the memo, which so learns all the recurring ones in time.
            let is_chaos =
                last.0 & STEPPED_WHOLE != 0 && awake.count_ones() as usize > 2 * writer.most_new;
            let is_worth_trying = may_sleep && (!is_chaos || writer.memo.is_due_to_learn());
            if !(is_worth_trying && writer.step_squares(&rows, awake, tile)) {
                let rows = kernel.advance_briefly(rows, stride, clip);
                let changed = store(&eight!(i => rows[i].shr(4)), &mut writer.tiles[tile]);
                writer.changes[tile].0 |= nonzero_bytes(changed) | STEPPED_WHOLE;
            }
        }
        writer.step_batch::<V>();
        for &id in ids {
            let changed = writer.changes[(id - first) as usize];
            report(neighbours[id as usize], changed.reach::<SOUTH_EAST>());
        }
    }
}

/// Writes stepped squares into the tiles: at once if the memo knows the patch, and otherwise when the batch is full.
struct Writer<'a> {
    kernel: &'a Kernel,
    stride: Stride,
    tiles: &'a mut [Tile],
    changes: &'a mut [Squares],
    memo: &'a mut Memo,
    /// Each patch with its tile and square.
    batch: [(usize, u32, Patch); BATCH],
    waiting: usize,
    /// Stepping a tile whole takes as long as stepping this many new patches.
    most_new: usize,
}

impl Writer<'_> {
    /// Steps the `awake` squares of a tile. Gives up, and returns false, if stepping the tile whole would be quicker.
    #[inline(always)]
    fn step_squares<V: Lanes>(&mut self, rows: &Block<V>, awake: u64, tile: usize) -> bool {
        let squares = Words::of(&transposed(*rows)).0;
        let (mut middles, mut known) = (Words([[0; 8]; 8]), 0);
        let (count, mut new) = (awake.count_ones() as usize, 0);
        for (seen, square) in set_bits(awake).enumerate() {
            let (x, y) = ((square as usize % 8).min(6), (square as usize / 8).min(6));
            let patch = [
                squares[x][y],
                squares[x][y + 1],
                squares[x + 1][y],
                squares[x + 1][y + 1],
            ];
            if let Some(middle) = self.memo.recall(patch, self.stride) {
                (middles.0[x][y], known) = (middle, known | 1 << square);
                continue;
            }
            self.batch[self.waiting] = (tile, square, patch);
            (self.waiting, new) = (self.waiting + 1, new + 1);
            if self.waiting == BATCH {
                self.step_batch::<V>();
            }
            if new * (count - seen - 1) > self.most_new * (seen + 2) {
                return false;
            }
        }
        self.write_squares(&transposed(middles.rows::<V>()), known, tile);
        true
    }

    #[inline(always)]
    fn write_squares<V: Lanes>(&mut self, rows: &Block<V>, squares: u64, tile: usize) {
        let (mut inside, mut changed) = (V::of_bits(squares), V::splat(0));
        for shift in [1, 2, 4] {
            inside = inside | inside.shl(shift);
        }
        eight!(i => {
            let words = &mut self.tiles[tile].0[i];
            let differing = (V::load(words) ^ rows[i]) & inside;
            (V::load(words) ^ differing).store(words);
            changed = changed | differing;
        });
        self.changes[tile].0 |= nonzero_bytes(changed);
    }

    #[inline(always)]
    fn step_batch<V: Lanes>(&mut self) {
        let batch = &self.batch[..std::mem::take(&mut self.waiting)];
        if batch.is_empty() {
            return;
        }
        let corner = |n: usize| (n % 4 * 2, n / 4 % 4 * 2);
        let mut squares = Words([[0; 8]; 8]);
        for (n, (_, _, patch)) in batch.iter().enumerate() {
            let (x, y) = corner(n);
            squares.0[x][y..y + 2].copy_from_slice(&patch[..2]);
            squares.0[x + 1][y..y + 2].copy_from_slice(&patch[2..]);
        }
        let later = (self.kernel).advance(transposed(squares.rows::<V>()), self.stride, None);
        let middles = Words::of(&transposed(moved_up(&eight!(i => later[i].shr(4)))));
        for (n, &(tile, square, patch)) in batch.iter().enumerate() {
            let middle = middles.0[corner(n).0][corner(n).1];
            self.memo.keep(patch, self.stride, middle);
            let is_changed = write_square(&mut self.tiles[tile], square, middle);
            self.changes[tile].0 |= u64::from(is_changed) << square;
        }
    }
}

/// Writes `cells` into one square of `tile`, and returns whether any cell changed.
#[inline(always)]
fn write_square(tile: &mut Tile, square: u32, cells: u64) -> bool {
    let (band, left, mut changed) = (square as usize / 8 % 8, square % 8 * 8, 0);
    for (rows, row) in tile.0.iter_mut().zip(cells.to_le_bytes()) {
        let differing = (rows[band] >> left) as u8 ^ row;
        rows[band] ^= u64::from(differing) << left;
        changed |= differing;
    }
    changed != 0
}

/// Turns a block's rows into its squares, or back. Square `x, y` is lane `y` of vector `x`, with a byte for each row.
#[inline(always)]
fn transposed<V: Lanes>(mut block: Block<V>) -> Block<V> {
    for (bytes, low) in [
        (4, u64::MAX >> 32),
        (2, u64::MAX / 0x1_0001),
        (1, u64::MAX / 0x101),
    ] {
        eight!(i => if i & bytes == 0 {
            let (upper, lower, bits) = (block[i], block[i | bytes], 8 * bytes as u32);
            let differing = (upper.shr(bits) ^ lower) & V::splat(low);
            (block[i], block[i | bytes]) = (upper ^ differing.shl(bits), lower ^ differing);
        });
    }
    block
}

/// A bit for each byte that is not 0.
#[inline(always)]
fn nonzero_bytes<V: Lanes>(mut bytes: V) -> u64 {
    for shift in [4, 2, 1] {
        bytes = bytes | bytes.shr(shift);
    }
    (bytes & V::splat(EACH_BYTE)).to_bits()
}
