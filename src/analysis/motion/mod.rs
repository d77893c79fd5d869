//! Objects move in straight lines, so their future can be worked out and need not be run.

pub(super) mod meetings;
pub(super) mod path;
pub(super) mod path_index;
pub(super) mod stream_area;
