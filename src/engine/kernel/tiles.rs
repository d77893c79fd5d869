//! The kernel's work for `tiles`: cut a block from four tiles, step it, and keep its middle.

use bytemuck::{Pod, Zeroable};

use super::rows::{Block, eight};
use super::{Clip, Kernel, Stride, life};
use crate::support::simd::{Job, Lanes, prefetch};

/// The cells along a tile's side.
pub(in crate::engine) const TILE_SIDE: i64 = 56;

/// The cells between a tile and the edge of its block, and so the most generations in one visit.
pub(in crate::engine) const TILE_RIM: i64 = 4;

/// 56×56 cells: row `y` is `self.0[y % 8][y / 8]`. The last band, and the last byte of each row,
/// stay empty.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::engine) struct Tile(pub(in crate::engine) [[u64; 8]; 8]);

impl Tile {
    pub(in crate::engine) fn is_empty(&self) -> bool {
        (self.0.iter()).all(|row| row.iter().fold(0, |all, band| all | band) == 0)
    }
}

const ROW: u64 = (1 << TILE_SIDE) - 1;

/// Tiles to step. Each visit cuts a block from four tiles of `from`, and stores its middle in `to`.
///
/// A visit is a tile, the one beside it, the one above or below it, and the one diagonally across.
/// The block is all of the first and the nearest 8 cells of the others, which lie to the south-east
/// if `south_east` and otherwise to the north-west.
pub(in crate::engine) struct Visits<'a> {
    pub(in crate::engine) ids: &'a [u32],
    /// The four tiles that each visit reads, indexed by the id of the visited tile.
    pub(in crate::engine) neighbours: &'a [[u32; 4]],
    pub(in crate::engine) south_east: bool,
    pub(in crate::engine) from: &'a [Tile],
    /// The tiles to write. The slice starts at the tile whose id is `first`.
    pub(in crate::engine) to: &'a mut [Tile],
    pub(in crate::engine) first: u32,
    pub(in crate::engine) stride: Stride,
    pub(in crate::engine) clip: Option<&'a Clip>,
    /// Whether the tiles are likely to be in the cache already.
    pub(in crate::engine) is_cached: bool,
}

impl Kernel {
    /// `report` gets each visit, and the [`reach`] of the cells that changed.
    pub(in crate::engine) fn step_tiles(&self, visits: Visits, report: impl FnMut([u32; 4], u8)) {
        match (visits.south_east, self.is_life() && visits.clip.is_none()) {
            (true, true) => self
                .instructions
                .run(StepTiles::<true, true, _>(self, visits, report)),
            (true, false) => self
                .instructions
                .run(StepTiles::<true, false, _>(self, visits, report)),
            (false, true) => self
                .instructions
                .run(StepTiles::<false, true, _>(self, visits, report)),
            (false, false) => self
                .instructions
                .run(StepTiles::<false, false, _>(self, visits, report)),
        }
    }

    /// The live cells in tiles or in leaves.
    pub(in crate::engine) fn count<T: Pod>(&self, blocks: &[T]) -> u64 {
        self.instructions.run(Count(bytemuck::cast_slice(blocks)))
    }
}

/// This is a `Job` only so that it is compiled with the processor's instruction for counting bits.
struct Count<'a>(&'a [u64]);

impl Job for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Lanes>(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}

struct StepTiles<'a, const SOUTH_EAST: bool, const LIFE: bool, R>(&'a Kernel, Visits<'a>, R);

impl<const SOUTH_EAST: bool, const LIFE: bool, R: FnMut([u32; 4], u8)> Job
    for StepTiles<'_, SOUTH_EAST, LIFE, R>
{
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(
            kernel,
            Visits {
                ids,
                neighbours,
                from,
                to,
                first,
                stride,
                clip,
                is_cached,
                ..
            },
            mut report,
        ) = self;
        // Every other sweep goes backwards, and so starts with what is still in the cache.
        let visit = |index: usize| {
            &neighbours[ids[if SOUTH_EAST {
                index
            } else {
                ids.len() - 1 - index
            }] as usize]
        };
        // Each visit is reported during the next, so that the report's branches do not stall the kernel.
        let mut unreported: ([u32; 4], u8) = ([0; 4], 0);
        for index in 0..ids.len() {
            if !is_cached && index + 3 < ids.len() {
                let later = visit(index + 3);
                later.iter().for_each(|&id| prefetch(&from[id as usize]));
                prefetch(&to[(later[0] - first) as usize]);
            }
            let now = visit(index);
            let rows = gather::<SOUTH_EAST, V>(now.map(|id| &from[id as usize]));
            let rows = if LIFE {
                life::advance_briefly(rows, stride.generations)
            } else {
                let rows = kernel.advance_briefly(rows, stride, clip);
                eight!(i => rows[i].shr(4))
            };
            let changed = store(&rows, &mut to[(now[0] - first) as usize]);
            report(unreported.0, unreported.1);
            let edge = V::splat(edge_columns(SOUTH_EAST));
            // The edge and the rest are tested apart, because the compiler turns one test of all of `changed` into a
            // test for each row.
            let (beside, within) = ((changed & edge).nonzero(), changed.and_not(edge).nonzero());
            unreported = (*now, reach_of(beside | within, beside, SOUTH_EAST));
        }
        report(unreported.0, unreported.1);
    }
}

#[inline(always)]
pub(super) fn gather<const SOUTH_EAST: bool, V: Lanes>(
    [own, beside, over, across]: [&Tile; 4],
) -> Block<V> {
    eight!(i => {
        let main = stack::<SOUTH_EAST, V>(own, over, i);
        let side = stack::<SOUTH_EAST, V>(beside, across, i);
        if SOUTH_EAST { main | side.shl(56) } else { main.shl(8) | side.shr(48) }
    })
}

/// Row `i` of the seven bands of a tile, and of the nearest one of the tile below or above it.
#[inline(always)]
fn stack<const SOUTH_EAST: bool, V: Lanes>(tile: &Tile, next: &Tile, i: usize) -> V {
    if SOUTH_EAST {
        let last = V::load(&[0, 0, 0, 0, 0, 0, 0, u64::MAX]);
        V::select(last, V::splat(next.0[i][0]), V::load(&tile.0[i]))
    } else if V::HAS_TERNARY || i == 0 {
        V::load(&tile.0[i]).after(V::splat(next.0[i][6]))
    } else {
        // Across several registers, loading a word early is cheaper than moving lanes.
        let first = V::load(&[u64::MAX, 0, 0, 0, 0, 0, 0, 0]);
        let early = V::load(&tile.0.as_flattened()[8 * i - 1..]);
        V::select(first, V::splat(next.0[i][6]), early)
    }
}

/// Puts the middle rows of a block that has moved 4 columns west in `tile`, and returns the columns
/// of each band that changed.
#[inline(always)]
pub(super) fn store<V: Lanes>(rows: &Block<V>, tile: &mut Tile) -> V {
    let inside = V::load(&[ROW, ROW, ROW, ROW, ROW, ROW, ROW, 0]);
    let (rows, mut changed) = (moved_up(rows), V::splat(0));
    eight!(i => {
        let row = rows[i] & inside;
        changed = changed | (row ^ V::load(&tile.0[i]));
        row.store(&mut tile.0[i]);
    });
    changed
}

/// Moves a block 4 rows up.
#[inline(always)]
pub(super) fn moved_up<V: Lanes>(rows: &Block<V>) -> Block<V> {
    eight!(i => if i < 4 { rows[(i + 4) % 8] } else { rows[i % 4].then(rows[i % 4]) })
}

/// Which tiles of the other phase will read any of a tile's `cells` in the next sweep. Four tiles can, and the result
/// has a bit for each, in the order of a visit.
pub(in crate::engine) fn reach(cells: &Tile, south_east: bool) -> u8 {
    let bands: [u64; 8] =
        std::array::from_fn(|band| cells.0.iter().fold(0, |all, row| all | row[band]));
    let with = |columns: u64| {
        bands
            .iter()
            .rfold(0, |bits, band| bits << 1 | u8::from(band & columns != 0))
    };
    reach_of(with(ROW), with(edge_columns(south_east)), south_east)
}

const fn edge_columns(south_east: bool) -> u64 {
    if south_east { 0xff << 48 } else { 0xff }
}

/// The [`reach`], given the bands that hold any cell and those that hold one in the edge columns.
#[inline(always)]
fn reach_of(any: u8, beside: u8, south_east: bool) -> u8 {
    let band: u32 = if south_east { 6 } else { 0 };
    u8::from(any != 0)
        | u8::from(beside != 0) << 1
        | (any >> band & 1) << 2
        | (beside >> band & 1) << 3
}
