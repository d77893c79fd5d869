//! A set of tile ids that is quick to fill and to list in memory order.

use super::TileId;
use crate::geometry::set_bits;

const WORD: usize = u64::BITS as usize;

/// The words under one byte of the summary.
const GROUP: usize = 8;

/// A bit for each id. A summary says which groups of words may have one set, so that listing a few
/// awake tiles among millions stays cheap.
#[derive(Clone, Default)]
pub(super) struct TileSet {
    words: Vec<u64>,
    summary: Vec<[u8; 8]>,
}

impl TileSet {
    /// An empty set, with room for the id `VOID`.
    pub(super) fn new() -> Self {
        let mut tile_set = Self::default();
        tile_set.grow(1);
        tile_set
    }

    /// Makes room for the ids below `count`.
    pub(super) fn grow(&mut self, count: usize) {
        let groups = count.div_ceil(WORD * GROUP);
        self.words.resize(groups * GROUP, 0);
        self.summary.resize(groups.div_ceil(8), [0; 8]);
    }

    /// Inserts `ids[i]` for each bit `i` of `wanted`, with no branch on it: which tiles wake is
    /// hard to predict.
    #[inline(always)]
    pub(super) fn insert_some<const N: usize>(&mut self, ids: [TileId; N], wanted: u8) {
        let (words, summary) = (&mut self.words[..], self.summary.as_flattened_mut());
        for (i, id) in ids.map(|id| id as usize).into_iter().enumerate() {
            words[id / WORD] |= u64::from(wanted >> i & 1) << (id % WORD);
            summary[id / WORD / GROUP] = 1;
        }
    }

    pub(super) fn insert(&mut self, id: TileId) {
        self.insert_some([id], 1);
    }

    #[inline(always)]
    pub(super) fn contains(&self, id: TileId) -> bool {
        self.words[id as usize / WORD] >> (id as usize % WORD) & 1 == 1
    }

    pub(super) fn remove(&mut self, id: TileId) {
        self.words[id as usize / WORD] &= !(1 << (id as usize % WORD));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.summary.iter().all(|&groups| groups == [0; 8])
    }

    /// Inserts the ids of `other`, which has as much room.
    pub(super) fn add_all(&mut self, other: &Self) {
        for (index, &groups) in other.summary.iter().enumerate() {
            for bit in set_bits(u64::from_le_bytes(groups)) {
                let group = 8 * index + bit as usize / 8;
                self.summary.as_flattened_mut()[group] = 1;
                for word in group * GROUP..(group + 1) * GROUP {
                    self.words[word] |= other.words[word];
                }
            }
        }
    }

    /// Moves all ids into `other`, which has as much room.
    pub(super) fn move_into(&mut self, other: &mut Self) {
        self.drain_groups(|group, words| {
            let own = &mut other.words.as_chunks_mut::<GROUP>().0[group];
            *own = std::array::from_fn(|i| own[i] | words[i]);
            other.summary.as_flattened_mut()[group] |= u8::from(words != [0; GROUP]);
        });
    }

    /// Moves all ids to the end of `list`, in order.
    pub(super) fn drain_into(&mut self, list: &mut Vec<TileId>) {
        self.drain_groups(|group, words| {
            for (word, index) in words.into_iter().zip(group * GROUP..) {
                set_bits(word).for_each(|bit| list.push((index * WORD) as TileId + bit));
            }
        });
    }

    #[inline(always)]
    fn drain_groups(&mut self, mut take: impl FnMut(usize, [u64; GROUP])) {
        let (words, _) = self.words.as_chunks_mut::<GROUP>();
        for (index, groups) in self
            .summary
            .iter_mut()
            .enumerate()
            .filter(|(_, groups)| **groups != [0; 8])
        {
            for bit in set_bits(u64::from_le_bytes(std::mem::take(groups))) {
                let group = 8 * index + bit as usize / 8;
                take(group, std::mem::take(&mut words[group]));
            }
        }
    }
}
