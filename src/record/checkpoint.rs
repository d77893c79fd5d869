//! How far a recording has come.

use std::num::NonZeroU64;
use std::sync::Arc;

use crate::board::counts::Counts;

/// What a [`Recorder`](crate::Recorder) needs to [go on](crate::Recorder::resume), besides the cells
/// and the bytes that it has made. With the feature `serde` it can be stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Checkpoint {
    // The names of the fields are part of the format of `.part` files.
    /// The generations at which the whole run starts and ends.
    pub(super) start: u64,
    pub(super) target: u64,
    /// The bounding box at the start, if the window follows it: left, top, width and height.
    pub(super) followed: Option<(i64, i64, u64, u64)>,
    /// How far a window that tracks moves right and down, and in how many generations.
    pub(super) track: Option<(i64, i64, NonZeroU64)>,
    /// The number of complete frames, then the length and CRC-32 of their bytes or of their sum. The output may also
    /// hold the start of an unfinished frame after those bytes.
    pub(super) frames: u64,
    pub(super) length: u64,
    pub(super) checksum: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) sum: Option<Arc<Counts>>,
}

impl Checkpoint {
    /// The generation at which the run ends.
    pub fn target(&self) -> u64 {
        self.target
    }

    /// The sum so far, if the frames are being added up. In that case nothing has been written yet, and the caller must
    /// keep [the sum's bytes](Counts::as_bytes) to resume. `serde` does not store them.
    pub fn sum(&self) -> Option<&Counts> {
        self.sum.as_deref()
    }
}
