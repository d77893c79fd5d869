//! Reading and writing as methods of [`Pattern`] and [`Board`].

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::Document;
use crate::board::Board;
use crate::catalog::builtin;
use crate::error::{Error, Result};
use crate::format::{macrocell, rle};
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};

impl Pattern {
    /// Reads a file of any format, gzipped or not. The format is told from the content.
    ///
    /// # Errors
    ///
    /// Those of [`Document::load`], and if cells lie outside the rule's grid.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let document = Document::load(&path, None)?;
        on_its_grid(document).map_err(|error| error.about(path.as_ref().display()))
    }

    /// A built-in pattern such as `"acorn"` or `"weekender"`, a diagram of the Life Lexicon such as
    /// `"Fx77"`, or an apgcode such as `"xq4_153"`.
    /// Case, spaces, hyphens and apostrophes in a name do not matter. `"soup:ID"` and
    /// `"soup:ID/SYMMETRY"` are Catagolue's soups.
    ///
    /// # Errors
    ///
    /// Those of [`Document::named`], and if cells lie outside the rule's grid.
    pub fn named(name: &str) -> Result<Self> {
        on_its_grid(Document::named(name, None)?)
    }

    /// The names of the best-known built-in patterns. [`search_names`](Self::search_names) finds
    /// the others too.
    pub fn names() -> impl Iterator<Item = &'static str> {
        builtin::names()
    }

    /// The built-in patterns that have `text` in their name, as whole words in their notes, or at
    /// the start of their apgcode. An empty text finds all.
    ///
    /// ```
    /// use lifeplane::Pattern;
    ///
    /// assert!(Pattern::search_names("galaxy").eq(["Kok's galaxy"]));
    /// assert!(Pattern::search_names("xq7").any(|name| name == "weekender"));
    /// ```
    pub fn search_names(text: &str) -> impl Iterator<Item = &'static str> + use<> {
        builtin::search(text).into_iter()
    }

    /// The live cells as a board that is just their bounding box. An empty pattern gives one dead cell.
    ///
    /// # Errors
    ///
    /// If that box has more than 2^30 cells.
    pub fn to_board(&self) -> Result<Board> {
        Document::from(self.cells_only()).to_board()
    }

    /// Writes the [`Format`](crate::Format) that the extension names, gzipped after `.gz`. The file
    /// appears whole or not at all.
    ///
    /// # Errors
    ///
    /// Those of [`Document::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Document::from(self.clone()).save(path)
    }
}

fn on_its_grid(Document { pattern, .. }: Document) -> Result<Pattern> {
    pattern.rule.check_holds(pattern.bounds())?;
    Ok(pattern)
}

/// Prints as RLE, with place, rule, generation and notes. A pattern of more than 2^24 cells prints
/// as macrocell, which does not list them. `parse` reads both.
///
/// ```
/// let glider: lifeplane::Pattern = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.to_string(), "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
/// # Ok::<(), lifeplane::Error>(())
/// ```
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: u128 = 1 << 24;

        // This does not go through `Document`, which refuses some patterns: `to_string` would panic on those.
        let mut text = Vec::new();
        let written = if self.sum_over_layers(Tree::population) <= MOST_LISTED {
            rle::write(self, self.extent(), &mut text)
        } else {
            macrocell::write(self, &mut text)
        };
        written.map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

/// Reads any text format.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        on_its_grid(Document::read(text.as_bytes(), None)?)
    }
}

/// Reads any text format, and keeps its dead margins.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Document::read(text.as_bytes(), None)?.to_board()
    }
}
