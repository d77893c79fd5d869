//! The SIMD kernel under `tiles` and `hashlife`.
//!
//! It steps a 64×64 block, one `u64` a row with column `x` in bit `x`, for several generations
//! without leaving the registers. The block knows nothing beyond its rim, so each generation spoils
//! one more cell from the outside in, and callers keep the middle.
//!
//! Rows are interleaved: vector `i` holds rows `i`, `8 + i`, … `56 + i`, so each lane is a *band*
//! of eight rows. The rows above and below are then simply the neighbouring vectors, and only the
//! first and the last need a shuffle.
//!
//! The algorithm is written once over `fearless_simd`, which picks AVX-512, AVX2, SSE, NEON or
//! plain integers at run time.

mod circuit;
mod lanes;

pub(super) use lanes::prefetch;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use crate::rule::Rule;
use circuit::{Circuit, Diagram, step_counts, step_life};
use lanes::{Lanes, Rows, eight};

/// The cells of a tile that no [`Kernel::step_tiles`] spoils, along each side.
pub(super) const TILE_SIDE: i64 = 48;

/// The dead rim around them, which is also the most generations in one step.
pub(super) const TILE_RIM: i64 = 8;

/// The tiles of more visits than this do not stay in the cache from one sweep to the next.
const CACHED_VISITS: usize = 400;

/// A 64×64 block in memory: row `y` is `self.0[y % 8][y / 8]`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [[u64; 8]; 8]);

/// A 32×32 quarter of a block, interleaved in the same way: row `y` is `self.0[y % 8][y / 8]`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Leaf(pub(super) [[u32; 4]; 8]);

/// How long to step, and from which kind of generation, which matters under some B0 rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stride {
    pub(super) generations: u8,
    pub(super) from_odd: bool,
}

/// The part of a block that lies inside a bounded grid.
pub(super) struct Clip {
    pub(super) inside: Block,
    /// Whether cells outside die in every generation, and not only in the last.
    pub(super) walled: bool,
}

#[derive(Clone)]
pub(super) struct Kernel {
    level: Level,
    /// For stepping from an even and from an odd generation.
    circuits: [Circuit; 2],
    alternates: bool,
}

impl Kernel {
    pub(super) fn new(rule: &Rule) -> Self {
        let tables = rule.tables();
        Self {
            level: chosen_level(),
            circuits: tables.each_ref().map(Circuit::new),
            alternates: tables[0] != tables[1],
        }
    }

    /// Whether stepping from `generation` differs from stepping from an even one.
    pub(super) fn is_odd(&self, generation: u64) -> bool {
        self.alternates && generation % 2 == 1
    }

    /// Steps tiles. Each visit cuts a block from four tiles of `from`, and stores its middle in `to`,
    /// whose first block is that of tile `first`.
    ///
    /// A visit names a tile, the one beside it, the one above or below it, and the one diagonally
    /// across. The block is all of the first and the nearest 16 cells of the others, which lie to
    /// the south-east if `SOUTH_EAST` and otherwise to the north-west.
    ///
    /// `report` gets each visit, and the [`reach`] of the cells that changed.
    #[inline]
    pub(super) fn step_tiles<'a, const SOUTH_EAST: bool>(
        &self,
        from: &[Block],
        (to, first): (&mut [Block], u32),
        visits: impl Iterator<Item = &'a [u32; 4]> + Clone,
        (stride, clip): (Stride, Option<&Clip>),
        mut report: impl FnMut(&[u32; 4], [bool; 4]),
    ) {
        let mut ahead = visits.clone();
        ahead.nth(if visits.size_hint().0 > CACHED_VISITS {
            1
        } else {
            usize::MAX
        });
        dispatch!(self.level, simd => for visit in visits {
            if let Some(later) = ahead.next() {
                later.iter().for_each(|&id| prefetch(&from[id as usize]));
                prefetch(&to[(later[0] - first) as usize]);
            }
            let rows = gather::<SOUTH_EAST, _>(simd, visit.map(|id| &from[id as usize]));
            let rows = self.advance(rows, stride, clip);
            let middle = Lanes::load_array(simd, MIDDLE);
            let mut changed = Lanes::splat(simd, 0);
            for (row, stored) in rows.into_iter().zip(&mut to[(visit[0] - first) as usize].0) {
                changed |= (row & middle) ^ Lanes::load_array_ref(simd, stored);
                (row & middle).store_array(stored);
            }
            report(visit, reach_of::<SOUTH_EAST, _>(changed));
        })
    }

    /// The live cells in `blocks`.
    pub(super) fn count(&self, blocks: &[Block]) -> u64 {
        let words: &[u64] = bytemuck::cast_slice(blocks);
        dispatch!(self.level, _simd => {
            let mut count: u64 = 0;
            for word in words {
                count += u64::from(word.count_ones());
            }
            count
        })
    }

    /// Steps the block of four leaves (NW, NE, SW, SE) up to 16 generations, and returns its middle.
    #[inline]
    pub(super) fn step_leaves(&self, quarters: [&Leaf; 4], stride: Stride) -> Leaf {
        dispatch!(self.level, simd => {
            let rows = self.advance(join(simd, quarters), stride, None);
            let mut leaf = Leaf::zeroed();
            for (row, stored) in rows.into_iter().zip(&mut leaf.0) {
                let bands: [u64; 8] = (row >> 16).into();
                *stored = [bands[2] as u32, bands[3] as u32, bands[4] as u32, bands[5] as u32];
            }
            leaf
        })
    }

    #[inline(always)]
    fn advance<S: Simd>(&self, mut rows: Rows<S>, stride: Stride, clip: Option<&Clip>) -> Rows<S> {
        if let ([Circuit::Life, Circuit::Life], None) = (&self.circuits, clip) {
            // Rows change registers from one generation to the next; in fours they seldom move back.
            for _ in 0..stride.generations / 4 {
                rows = step_life(&step_life(&step_life(&step_life(&rows))));
            }
            for _ in 0..stride.generations % 4 {
                rows = step_life(&rows);
            }
            return rows;
        }
        self.advance_any(rows, stride, clip)
    }

    /// Kept out of line, so that Life pays nothing for the stack space of the other circuits.
    #[inline(never)]
    fn advance_any<S: Simd>(
        &self,
        mut rows: Rows<S>,
        stride: Stride,
        clip: Option<&Clip>,
    ) -> Rows<S> {
        let simd = rows[0].simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let mut scratch = None;
                for done in 0..stride.generations {
                    rows = match &self.circuits[usize::from(done + u8::from(stride.from_odd)) % 2] {
                        Circuit::Life => step_life(&rows),
                        Circuit::Counts(fates) => step_counts(&rows, fates),
                        Circuit::Diagram(diagram) => match &mut scratch {
                            Some(values) => diagram.step(&rows, values),
                            None => diagram.step(&rows, scratch.insert(Diagram::scratch(simd))),
                        },
                    };
                    if let Some(clip) = clip.filter(|c| c.walled || done + 1 == stride.generations)
                    {
                        rows = eight!(i => rows[i] & Lanes::load_array(simd, clip.inside.0[i]));
                    }
                }
                rows
            },
        )
    }
}

/// The tile within its block, by band.
const MIDDLE: [u64; 8] = {
    let row: u64 = ((1 << TILE_SIDE) - 1) << TILE_RIM;
    [0, row, row, row, row, row, row, 0]
};

/// Which of the four tiles that a tile was made from will see any of its `cells` in the step back.
/// The order and `SOUTH_EAST` are as in [`Kernel::step_tiles`].
pub(super) fn reach<const SOUTH_EAST: bool>(cells: &Block) -> [bool; 4] {
    dispatch!(Level::baseline(), simd => {
        let bands = cells.0.iter().fold(Lanes::splat(simd, 0), |all, &row| all | Lanes::load_array(simd, row));
        reach_of::<SOUTH_EAST, _>(bands)
    })
}

#[inline(always)]
fn reach_of<const SOUTH_EAST: bool, S: Simd>(bands: Lanes<S>) -> [bool; 4] {
    let (columns, edge): (u64, u64) = match SOUTH_EAST {
        true => (0xffff << 40, 0b0110_0000),
        false => (0xffff << 8, 0b0000_0110),
    };
    let (any, beside) = (
        bands.simd_ne(0).to_bitmask(),
        (bands & columns).simd_ne(0).to_bitmask(),
    );
    [any != 0, beside != 0, any & edge != 0, beside & edge != 0]
}

#[inline(always)]
fn gather<const SOUTH_EAST: bool, S: Simd>(
    simd: S,
    [own, beside, over, across]: [&Block; 4],
) -> Rows<S> {
    // One column of the block: six bands of a tile and two of the next.
    macro_rules! stack {
        ($tile:expr, $next:expr) => {{
            let (tile, next) = (
                Lanes::load_array_ref(simd, &$tile),
                Lanes::load_array_ref(simd, &$next),
            );
            match SOUTH_EAST {
                true => tile
                    .rotate_elements_right::<1>()
                    .slide::<2>(next.rotate_elements_left::<1>()),
                false => next
                    .rotate_elements_right::<1>()
                    .slide::<6>(tile.rotate_elements_left::<1>()),
            }
        }};
    }
    eight!(i => {
        let (main, side) = (stack!(own.0[i], over.0[i]), stack!(beside.0[i], across.0[i]));
        if SOUTH_EAST { main >> 8 | side << 40 } else { main << 8 | side >> 40 }
    })
}

#[inline(always)]
fn join<S: Simd>(simd: S, [nw, ne, sw, se]: [&Leaf; 4]) -> Rows<S> {
    eight!(i => {
        let pairs = eight!(band => match band {
            0..4 => [nw.0[i][band], ne.0[i][band]],
            _ => [sw.0[i][band - 4], se.0[i][band - 4]],
        });
        u32x16::load_array(simd, bytemuck::cast(pairs)).bitcast()
    })
}

/// Every back end that this processor has, best first, by the name that `LIFEPLANE_SIMD` takes.
fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4", best.as_sse4_2().map(Level::Sse4_2)),
        ("baseline", Some(Level::baseline())),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [("baseline", Some(best))];
    levels
        .into_iter()
        .filter_map(|(name, level)| Some((name, level?)))
        .collect()
}

fn chosen_level() -> Level {
    let (levels, wanted) = (
        levels(),
        std::env::var("LIFEPLANE_SIMD").unwrap_or_default(),
    );
    levels
        .iter()
        .find(|(name, _)| *name == wanted)
        .unwrap_or(&levels[0])
        .1
}
