//! Reading and writing patterns and boards, with a file or a folder for each format.
//!
//! Input goes through `stream` (gzip), `text` (UTF-8), `markup` (forum wrapping) and `detect`, which
//! picks the parser. The public way in and out is the module `io`.

pub(crate) mod apgcode;
pub(crate) mod array;
mod cell_writer;
mod dblife;
pub(crate) mod detect;
mod leading_numbers;
pub(crate) mod life;
pub(crate) mod macrocell;
mod markup;
mod notes;
pub(crate) mod npy;
mod pbm;
pub(crate) mod plaintext;
pub(crate) mod rle;
pub(crate) mod source;
pub(crate) mod stream;
pub(crate) mod text;

use std::path::Path;

/// A format that lifeplane writes. It reads all of these and more, and tells them by their content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with notes, rule, position and generation: `.rle`.
    Rle,
    /// A picture of `.` and `O`, with notes: `.cells`.
    Cells,
    /// Life 1.06, a pair of coordinates a line, with the rule: `.lif` or `.life`.
    Life106,
    /// The quadtree, with all that RLE keeps, for patterns of any size: `.mc`.
    Macrocell,
    /// An array as `[[0,1],[1,0]]`: `.json` or `.jsonl`.
    Json,
    /// An array as comma-separated values: `.csv`.
    Csv,
    /// An array of `uint8` for numpy: `.npy`.
    Npy,
    /// The live cells as Python prints a set of them, `{(1, 0), (2, 1)}` or `set()`, on one line.
    Set,
}

impl Format {
    /// The format that a file's extension names, in any case and also before `.gz`.
    ///
    /// ```
    /// use lifeplane::Format;
    ///
    /// assert_eq!(Format::from_path("gun.mc.gz"), Some(Format::Macrocell));
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        let name = if is_gzip(path) {
            Path::new(path.file_stem()?)
        } else {
            path
        };
        match name.extension()?.to_ascii_lowercase().to_str()? {
            "rle" => Some(Self::Rle),
            "cells" => Some(Self::Cells),
            "lif" | "life" | "life106" => Some(Self::Life106),
            "mc" => Some(Self::Macrocell),
            "json" | "jsonl" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "npy" => Some(Self::Npy),
            _ => None,
        }
    }
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
