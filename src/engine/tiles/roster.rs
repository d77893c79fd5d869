//! A set of tile ids that is quick to fill and to list in memory order.

use std::ops::Range;

use super::TileId;
use crate::geometry::set_bits;

/// The ids in one word of [`Roster::words`].
pub(super) const WORD: usize = 64;

/// A bit for each id, under a summary with a bit for each word, so that listing a few awake tiles
/// among millions stays cheap.
#[derive(Clone, Default)]
pub(super) struct Roster {
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl Roster {
    /// Makes room for the ids below `count`.
    pub(super) fn grow(&mut self, count: usize) {
        self.words.resize(count.div_ceil(WORD), 0);
        self.summary.resize(count.div_ceil(WORD * WORD), 0);
    }

    /// Free of branches, since which tiles wake is hard to predict.
    #[inline(always)]
    pub(super) fn insert_if(&mut self, id: TileId, wanted: bool) {
        let id = id as usize;
        self.words[id / WORD] |= u64::from(wanted) << (id % WORD);
        self.summary[id / WORD / WORD] |= u64::from(wanted) << (id / WORD % WORD);
    }

    pub(super) fn insert(&mut self, id: TileId) {
        self.insert_if(id, true);
    }

    pub(super) fn contains(&self, id: TileId) -> bool {
        self.words[id as usize / WORD] >> (id as usize % WORD) & 1 == 1
    }

    pub(super) fn is_empty(&self) -> bool {
        self.summary.iter().all(|&word| word == 0)
    }

    /// Moves all ids into `other`, which has as much room.
    pub(super) fn pour_into(&mut self, other: &mut Self) {
        for (ours, theirs) in self.summary.iter().zip(&mut other.summary) {
            *theirs |= ours;
        }
        self.drain_words(|ids, word| other.words[ids.start / WORD] |= word);
    }

    /// Moves all ids to the end of `list`, in order.
    pub(super) fn drain_into(&mut self, list: &mut Vec<TileId>) {
        self.drain_words(|ids, word| match word {
            u64::MAX => list.extend(ids.map(|id| id as TileId)),
            _ => list.extend(set_bits(word).map(|bit| ids.start as TileId + bit)),
        });
    }

    fn drain_words(&mut self, mut take: impl FnMut(Range<usize>, u64)) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            for bit in set_bits(std::mem::take(summary)) {
                let index = group * WORD + bit as usize;
                take(
                    index * WORD..(index + 1) * WORD,
                    std::mem::take(&mut self.words[index]),
                );
            }
        }
    }
}
