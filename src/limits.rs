//! How large things may be. docs/limits.md gives the same figures to users.

/// Coordinates have a magnitude below this.
pub(crate) const PLANE_RADIUS: i64 = 1 << 62;

/// The most cells in a board or a window.
pub(crate) const MAX_BOARD_CELLS: u64 = 1 << 30;

/// The most cells in a stack of boards, which takes a bit for each.
pub(crate) const MAX_STACK_CELLS: u64 = 1 << 35;

/// The most sets, and changes in the size of the boards, in one file.
pub(crate) const MAX_ITEMS: usize = 1 << 22;

/// The most distinct nodes that reading or reshaping a pattern may make.
pub(crate) const MAX_TREE_NODES: usize = 1 << 26;

/// The bytes that a run may use unless it is told otherwise.
pub(crate) const DEFAULT_MEMORY: u64 = 4 << 30;

/// The most bytes of input, after unpacking.
pub(crate) const MAX_INPUT_BYTES: u64 = 1 << 28;

/// The most live cells in a file that lists them, as all but macrocell do.
pub(crate) const MAX_LISTED_CELLS: u64 = 1 << 28;

/// The most live cells that are run with a history on a grid, and the most cells with a state in RLE.
pub(crate) const MAX_HISTORY_CELLS: u64 = 1 << 24;

/// The most pixels along a side of a picture.
#[cfg(feature = "pictures")]
pub(crate) const MAX_PICTURE_SIDE: u64 = 1 << 15;

/// The most characters in a link to the page, and the most bytes that its cells unpack to.
#[cfg(feature = "viewer")]
pub(crate) const MAX_LINK_LENGTH: usize = 60_000;
#[cfg(feature = "viewer")]
pub(crate) const MAX_LINK_BYTES: u64 = 1 << 20;

/// The live cells of a pattern that is searched for another, and those that are put in for the matches.
pub(crate) const MAX_SEARCHED_CELLS: u64 = 1 << 25;
