//! How large things may be. docs/limits.md gives the same figures to users.

/// Coordinates have a magnitude below this.
pub(crate) const PLANE_RADIUS: i64 = 1 << 62;

/// The most cells in a board or a window.
pub(crate) const MAX_BOARD_CELLS: u64 = 1 << 30;

/// The most distinct nodes that reading or reshaping a pattern may make.
pub(crate) const MAX_TREE_NODES: usize = 1 << 26;
