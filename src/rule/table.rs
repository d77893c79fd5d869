//! A rule's transitions: the next state for each of the 512 neighbourhoods.

use crate::geometry::{Point, Turn};

/// A 3×3 block of cells as nine bits, highest first: NW N NE W C E SW S SE.
pub(crate) type Neighbourhood = u16;

/// The bit of the cell itself.
pub(crate) const CENTRE: Neighbourhood = 1 << 4;

/// Every cell of the block alive.
pub(crate) const FULL: Neighbourhood = 0x1ff;

/// The cells that count under a hexagonal rule: all but NE and SW.
pub(crate) const HEXAGON: Neighbourhood = 0o673;

/// The block without its corners.
pub(crate) const VON_NEUMANN: Neighbourhood = 0o272;

/// The cells of the block, as steps from its centre.
pub(crate) const AROUND: [(i64, i64); 9] = [
    (-1, -1),
    (0, -1),
    (1, -1),
    (-1, 0),
    (0, 0),
    (1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
];

/// The bit for the cell `dx` to the right of the centre and `dy` below it.
pub(crate) const fn bit_at(dx: i64, dy: i64) -> Neighbourhood {
    1 << (4 - 3 * dy - dx)
}

/// The block with its cells turned about the centre. A hexagonal turn loses the two corners that are no neighbours.
pub(crate) fn turned(block: Neighbourhood, turn: Turn) -> Neighbourhood {
    let live = AROUND.iter().filter(|&&(x, y)| block & bit_at(x, y) != 0);
    let places = live.map(|&place| turn.apply(place.into()).into());
    (places.filter(|place| AROUND.contains(place)))
        .map(|(x, y)| bit_at(x, y))
        .sum()
}

/// The block around `cell`.
pub(crate) fn block_around(cell: Point, is_alive: impl Fn(Point) -> bool) -> Neighbourhood {
    let live = AROUND
        .iter()
        .filter(|&&(dx, dy)| is_alive(cell.offset(dx, dy)));
    live.map(|&(dx, dy)| bit_at(dx, dy)).sum()
}

/// How many of the eight neighbours are alive.
pub(crate) const fn neighbours(block: Neighbourhood) -> u32 {
    (block & !CENTRE).count_ones()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

/// The set of blocks that have each centre (dead or alive) and each number of live neighbours.
const BLOCKS_BY_COUNT: [[Table; 9]; 2] = {
    let mut tables = [[Table([0; 8]); 9]; 2];
    let mut block: Neighbourhood = 0;
    while block <= FULL {
        let table = &mut tables[(block & CENTRE != 0) as usize][neighbours(block) as usize];
        table.0[block as usize / 64] |= 1 << (block % 64);
        block += 1;
    }
    tables
};

const LIFE_COUNTS: (u16, u16) = (1 << 3, 1 << 2 | 1 << 3);
const LIFE: Table = Table::from_counts(LIFE_COUNTS.0, LIFE_COUNTS.1);

impl Table {
    /// Whether the rule is unchanged by `turn`, so that a turned pattern evolves as the original does.
    pub(crate) fn is_symmetric_under(&self, turn: Turn) -> bool {
        (0..=FULL).all(|block| self.lives(block) == self.lives(turned(block, turn)))
    }

    pub(crate) fn from_fn(mut lives: impl FnMut(Neighbourhood) -> bool) -> Self {
        let mut words = [0; 8];
        for block in 0..=FULL {
            words[usize::from(block / 64)] |= u64::from(lives(block)) << (block % 64);
        }
        Self(words)
    }

    /// Bit `n` of `birth` or `survival` says that a dead or live cell with `n` neighbours lives.
    pub(crate) const fn from_counts(birth: u16, survival: u16) -> Self {
        let mut table = Self([0; 8]);
        let mut count: usize = 0;
        while count <= 8 {
            if birth >> count & 1 == 1 {
                table.add(&BLOCKS_BY_COUNT[0][count]);
            }
            if survival >> count & 1 == 1 {
                table.add(&BLOCKS_BY_COUNT[1][count]);
            }
            count += 1;
        }
        table
    }

    const fn add(&mut self, other: &Self) {
        let mut word: usize = 0;
        while word < 8 {
            self.0[word] |= other.0[word];
            word += 1;
        }
    }

    pub(crate) fn life() -> Self {
        LIFE
    }

    /// The inverse of [`from_counts`](Self::from_counts), if only the count matters.
    pub(crate) fn counts(&self) -> Option<(u16, u16)> {
        /// A block around a dead centre for each number of neighbours.
        const SAMPLES: [Neighbourhood; 9] = [0, 0x1, 0x3, 0x7, 0xf, 0x2f, 0x6f, 0xef, 0x1ef];
        if *self == LIFE {
            return Some(LIFE_COUNTS);
        }
        let [birth, survival] = [0, CENTRE].map(|centre| {
            let lives = SAMPLES.map(|block| u16::from(self.lives(block | centre)));
            (0..=8).map(|count| lives[count] << count).sum()
        });
        (Self::from_counts(birth, survival) == *self).then_some((birth, survival))
    }

    /// The birth and survival counts of the count-only rule that agrees with this table on the most blocks.
    pub(crate) fn nearest_counts(&self) -> (u16, u16) {
        let [birth, survival] = BLOCKS_BY_COUNT.map(|by_count| {
            let mostly_live = |blocks: &Table| {
                let words = || blocks.0.iter().zip(self.0);
                let live: u32 = words().map(|(all, own)| (all & own).count_ones()).sum();
                live > words().map(|(all, own)| (all & !own).count_ones()).sum()
            };
            (0..=8)
                .map(|count| u16::from(mostly_live(&by_count[count])) << count)
                .sum()
        });
        (birth, survival)
    }

    /// The table that gives the opposite state for each block.
    pub(crate) fn with_result_inverted(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// The table that reads each cell of a block as its opposite.
    pub(crate) fn with_block_inverted(mut self) -> Self {
        self.0.reverse();
        Self(self.0.map(u64::reverse_bits))
    }

    /// The table that steps a transposed pattern, whose rows and columns are swapped.
    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn(|block| self.lives(turned(block, Turn::SwapXy)))
    }

    /// The cells of the block that count. Under a hexagonal or von Neumann rule some do not.
    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        let counts = |&bit: &Neighbourhood| {
            (0..=FULL).any(|block| self.lives(block) != self.lives(block ^ bit))
        };
        let bits = AROUND.into_iter().map(|(x, y)| bit_at(x, y));
        CENTRE | bits.filter(counts).sum::<Neighbourhood>()
    }

    /// Whether the centre of `block` is alive one generation later.
    #[inline]
    pub(crate) fn lives(&self, block: Neighbourhood) -> bool {
        self.0[usize::from(block / 64 % 8)] >> (block % 64) & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_tables_agree_with_their_blocks() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (birth, survival) = (rng.u16(..512), rng.u16(..512));
            let lives = |block: Neighbourhood| {
                let counts = if block & CENTRE == 0 { birth } else { survival };
                counts >> neighbours(block) & 1 == 1
            };
            let table = Table::from_fn(lives);
            assert_eq!(Table::from_counts(birth, survival), table);
            assert_eq!(table.counts(), Some((birth, survival)));

            let odd_one = rng.u16(..=FULL);
            let uneven = Table::from_fn(|block| lives(block) != (block == odd_one));
            assert_eq!(
                uneven.counts().is_some(),
                matches!(neighbours(odd_one), 0 | 8)
            );
            let opposite = Table::from_fn(|block| !uneven.lives(block));
            assert_eq!(uneven.with_result_inverted(), opposite);
            let negative = Table::from_fn(|block| uneven.lives(FULL ^ block));
            assert_eq!(uneven.with_block_inverted(), negative);
        }
    }
}
