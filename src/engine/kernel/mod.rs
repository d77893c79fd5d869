//! The SIMD kernel that steps cells for `tiles`, `hashlife`, `soup_grid` and `dense`.
//!
//! A row of cells is a `u64` with column `x` in bit `x`, so one logical operation works on 64 cells.
//! A shift by one bit brings each cell its neighbour, and counts are added as in hardware, with a word
//! for each binary digit:
//!
//! ```text
//!   row           0 1 1 1 0 0 1 0
//!   from the west 0 0 1 1 1 0 0 1
//!   from the east 1 1 1 0 0 1 0 0
//!                 ---------------
//!   ones          1 0 1 0 1 1 1 1     an odd number of the three live
//!   twos          0 1 1 1 0 0 0 0     at least two of them do
//! ```
//!
//! Three such sums, one above the other, add up to the count of each 3×3 square, and a few more gates
//! give the next state. A rule that asks which neighbours live needs more gates, or looks its cells up in
//! a table. `circuit` chooses among these ways.
//!
//! The kernel steps a *block* of 64×64 cells for several generations at a time, in the registers if
//! they hold it. The block knows nothing beyond its edge, so each generation *spoils* (makes wrong)
//! one more ring of cells from the outside in, and callers keep the middle. Its rows are interleaved,
//! so that each SIMD lane is a *band* of eight rows:
//!
//! ```text
//!              lane 0   lane 1   ...   lane 7
//!   vector 0   row 0    row 8          row 56     The rows above and below are simply the
//!   vector 1   row 1    row 9          row 57     neighbouring vectors. Only the first and
//!   ...                                           the last need a shuffle.
//!   vector 7   row 7    row 15         row 63
//! ```
//!
//! The algorithm is written once over `support::simd`, which picks AVX-512, AVX2, NEON,
//! WebAssembly's vectors or plain integers. Only Life has two circuits: `life` for processors with
//! gates of three inputs, and `life_two_input` for the rest.

mod block;
mod circuit;
mod columns;
mod counts;
mod dense;
mod hashlife;
mod letters;
mod life;
mod life_two_input;
mod memo;
mod named;
mod patches;
mod rows;
mod soup_grid;
mod table;
mod tiles;

pub(super) use columns::BoardCount;
pub(super) use dense::{Borders, Chunk, VECTOR};
pub(super) use hashlife::{EVER, LIVE, Leaf, START, WALLS};
pub(super) use memo::Memo;
pub(super) use patches::{Changes, Squares};
pub(super) use soup_grid::{
    Region, SEGMENT_ROWS, STRIP_WIDTH, STRIPS, Segments, Strip, StripSweep, Used,
};
pub(super) use tiles::{TILE_RIM, TILE_SIDE, Tile, Visits, reach};

use crate::rule::Rule;
use crate::rule::table::Table;
use crate::support::simd::{InstructionSet, Lanes};
use block::{Advance, Words};
use circuit::Circuit;
use rows::{Block, Folded};

/// How many generations to step, and whether from an odd one, which matters under some B0 rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stride {
    pub(super) generations: u8,
    pub(super) from_odd: bool,
}

/// The part of a block that lies inside a bounded grid.
pub(super) struct Clip {
    /// Row `y` is `inside[y % 8][y / 8]`.
    pub(super) inside: [[u64; 8]; 8],
    /// Whether cells outside die in every generation, and not only in the last.
    pub(super) walled: bool,
}

#[derive(Clone)]
pub(super) struct Kernel {
    instructions: InstructionSet,
    /// For stepping from an even and from an odd generation.
    circuits: [Circuit; 2],
    alternates: bool,
}

impl Kernel {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            alternates: rule.alternates(),
            ..Self::of_tables(&rule.tables())
        }
    }

    /// With one table for stepping from even generations, and one for odd ones.
    pub(super) fn of_tables(tables: &[Table; 2]) -> Self {
        Self::on(InstructionSet::chosen(), tables)
    }

    fn on(instructions: InstructionSet, tables: &[Table; 2]) -> Self {
        let even = Circuit::new(&tables[0], instructions);
        let alternates = tables[0] != tables[1];
        let odd = if alternates {
            Circuit::new(&tables[1], instructions)
        } else {
            even.clone()
        };
        Self {
            instructions,
            circuits: [even, odd],
            alternates,
        }
    }

    /// A kernel for each instruction set that this processor has.
    #[cfg(test)]
    pub(super) fn on_each_instruction_set(tables: [Table; 2]) -> impl Iterator<Item = Self> {
        InstructionSet::available().map(move |instructions| Self::on(instructions, &tables))
    }

    /// Whether stepping from `generation` differs from stepping from an even one.
    pub(super) fn is_odd(&self, generation: u64) -> bool {
        self.alternates && generation % 2 == 1
    }

    /// Roughly the time of a step, as a multiple of Life's.
    pub(super) fn cost(&self) -> usize {
        self.circuits[0].cost()
    }

    fn is_life(&self) -> bool {
        matches!(self.circuits, [Circuit::Life, Circuit::Life])
    }

    /// Steps under any rule. The work is in a separate function, so that Life does not pay for the
    /// stack space that other rules need.
    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: Block<V>, stride: Stride, clip: Option<&Clip>) -> Block<V> {
        let mut block = Words::of(&rows);
        self.advance_words(&mut block, V::COUNT, stride, clip);
        block.rows()
    }

    /// Like [`advance`](Self::advance), for up to 4 generations.
    #[inline(always)]
    fn advance_briefly<V: Lanes>(
        &self,
        rows: Block<V>,
        stride: Stride,
        clip: Option<&Clip>,
    ) -> Block<V> {
        match Folded::of(&rows) {
            Some(folded) if clip.is_none() => {
                folded.unfolded(self.advance(folded.rows, stride, None))
            }
            _ => self.advance(rows, stride, clip),
        }
    }

    /// Steps a block in memory. Only its first `lanes` bands need come out right.
    #[inline(never)]
    fn advance_words(&self, block: &mut Words, lanes: usize, stride: Stride, clip: Option<&Clip>) {
        let is_uneven = self.alternates || clip.is_some_and(|clip| clip.walled);
        let (rounds, generations) = if is_uneven {
            (stride.generations, 1)
        } else {
            (1, stride.generations)
        };
        for done in 0..rounds {
            self.circuits[usize::from(done + u8::from(stride.from_odd)) % 2].run(Advance {
                instructions: self.instructions,
                block,
                lanes,
                generations,
            });
            if let Some(clip) = clip.filter(|clip| clip.walled || done + 1 == rounds) {
                let cells = block.0.as_flattened_mut().iter_mut();
                cells
                    .zip(clip.inside.as_flattened())
                    .for_each(|(cells, inside)| *cells &= inside);
            }
        }
    }
}

#[cfg(test)]
mod tests;
