//! Steps a block under any [`Gates`], one register of each row at a time.
//!
//! The block lies in memory, and rows stream through the registers from top to bottom. So the loop is
//! short, and cheap to compile for each rule.

use super::rows::{Block, Gates, Triples, WithGates, eight};
use crate::support::simd::{InstructionSet, Job, Lanes};

/// A block in memory: row `y` is `self.0[y % 8][y / 8]`.
#[repr(align(64))]
pub(super) struct Words(pub(super) [[u64; 8]; 8]);

impl Words {
    #[inline(always)]
    pub(super) fn of<V: Lanes>(rows: &Block<V>) -> Self {
        let mut words = Self([[0; 8]; 8]);
        eight!(i => rows[i].store(&mut words.0[i]));
        words
    }

    #[inline(always)]
    pub(super) fn rows<V: Lanes>(&self) -> Block<V> {
        eight!(i => V::load(&self.0[i]))
    }
}

pub(super) struct Advance<'a> {
    pub(super) instructions: InstructionSet,
    pub(super) block: &'a mut Words,
    /// The number of bands to step: 8, or 4 for a folded block, whose top and bottom wrap around.
    pub(super) lanes: usize,
    pub(super) generations: u8,
}

impl WithGates for Advance<'_> {
    type Output = ();

    #[inline]
    fn run<G: Gates>(self, gates: &G) {
        self.instructions.run((self, gates));
    }
}

impl<G: Gates> Job for (Advance<'_>, &G) {
    const NEEDS_VECTORS: bool = G::NEEDS_VECTORS;
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (
            Advance {
                block,
                lanes,
                generations,
                ..
            },
            gates,
        ) = self;
        for _ in 0..generations {
            step::<V::Register>(&mut block.0, lanes, gates);
        }
    }
}

#[inline(always)]
fn step<V: Lanes>(rows: &mut [[u64; 8]; 8], lanes: usize, gates: &impl Gates) {
    // The rows are overwritten in place, so save the old rows that a later register needs.
    let first_top = V::load(&rows[0]);
    // A folded block wraps, so its last band lies above its first. Above a whole block any row will do, and the true
    // last row is avoided because it is only just being computed.
    let last = if lanes == 8 { 0 } else { lanes - V::COUNT };
    let mut bottom_before = V::load(&rows[7][last % 8 / V::COUNT * V::COUNT..]);
    for first in (0..8).step_by(V::COUNT).take_while(|&first| first < lanes) {
        let (top, bottom) = (V::load(&rows[0][first..]), V::load(&rows[7][first..]));
        let top_after = match first + V::COUNT < lanes {
            true => V::load(&rows[0][(first + V::COUNT) % 8..]),
            false => first_top,
        };
        let (mut above, mut upper) = (
            Triples::along(bottom.after(bottom_before)),
            Triples::along(top),
        );
        for i in (0..4).map(|pair| 2 * pair) {
            let lower = Triples::along(V::load(&rows[i + 1][first..]));
            let below = Triples::along(match i {
                6 => top.then(top_after),
                _ => V::load(&rows[i + 2][first..]),
            });
            let next = gates.next_two(&[above, upper, lower, below]);
            next[0].store(&mut rows[i][first..]);
            next[1].store(&mut rows[i + 1][first..]);
            (above, upper) = (lower, below);
        }
        bottom_before = bottom;
    }
}
