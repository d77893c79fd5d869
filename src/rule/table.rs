//! A rule's transitions: the next state for each of the 512 neighbourhoods.

/// A 3×3 block of cells as nine bits, highest first: NW N NE W C E SW S SE.
pub(crate) type Neighbourhood = u16;

/// The bit of the cell itself.
pub(crate) const CENTRE: Neighbourhood = 1 << 4;

/// Every cell of the block alive.
pub(crate) const FULL: Neighbourhood = 0x1ff;

/// The bit for the cell `dx` to the right of the centre and `dy` below it.
pub(crate) const fn bit_at(dx: i64, dy: i64) -> Neighbourhood {
    1 << (4 - 3 * dy - dx)
}

/// How many of the eight neighbours are alive.
pub(crate) const fn neighbours(block: Neighbourhood) -> u32 {
    (block & !CENTRE).count_ones()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub(crate) fn from_fn(mut lives: impl FnMut(Neighbourhood) -> bool) -> Self {
        let mut words = [0; 8];
        for block in 0..=FULL {
            words[usize::from(block / 64)] |= u64::from(lives(block)) << (block % 64);
        }
        Self(words)
    }

    /// Bit `n` of `birth` or `survival` says that a dead or live cell with `n` neighbours lives.
    pub(crate) fn from_counts(birth: u16, survival: u16) -> Self {
        Self::from_fn(|block| {
            let counts = if block & CENTRE == 0 { birth } else { survival };
            counts >> neighbours(block) & 1 == 1
        })
    }

    pub(crate) fn life() -> Self {
        Self::from_counts(1 << 3, 1 << 2 | 1 << 3)
    }

    /// The inverse of [`from_counts`](Self::from_counts), if only the count matters.
    pub(crate) fn counts(&self) -> Option<(u16, u16)> {
        let mut counts: [u16; 2] = [0; 2];
        for block in (0..=FULL).filter(|&block| self.lives(block)) {
            counts[usize::from(block & CENTRE != 0)] |= 1 << neighbours(block);
        }
        let [birth, survival] = counts;
        (Self::from_counts(birth, survival) == *self).then_some((birth, survival))
    }

    /// Whether the centre of `block` is alive one generation later.
    #[inline]
    pub(crate) fn lives(&self, block: Neighbourhood) -> bool {
        self.0[usize::from(block / 64 % 8)] >> (block % 64) & 1 == 1
    }
}
