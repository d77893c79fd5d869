//! Windows, counts, and the frames of a run.
