//! A pattern as a file holds it: the way into and out of every format.

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use super::{Input, OutputFile, write_array};
use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::format::source::{Draft, too_many_cells};
use crate::format::{Format, array, life, macrocell, plaintext, rle};
use crate::geometry::{Point, Rect};
use crate::limits::{MAX_HISTORY_CELLS, MAX_INPUT_BYTES, MAX_LISTED_CELLS, MAX_TREE_NODES};
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};
use crate::rule::Rule;

/// A pattern with its *frame*: the rectangle that a file or a window gives it, dead margins
/// included.
///
/// [`Pattern::load`] and [`Pattern::save`] are enough unless the margins matter, the rule is to be
/// replaced, or the bytes come from or go to something other than a file.
///
/// ```
/// use lifeplane::{Document, Format};
///
/// let document = Document::read("0,0,0\n0,1,1\n".as_bytes(), None)?;
/// assert_eq!(document.pattern().population(), 2);
/// let mut picture = Vec::new();
/// document.write(Format::Cells, &mut picture)?;
/// assert_eq!(picture, b"...\n.OO\n");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub(super) pattern: Pattern,
    /// Holds all live cells and marks.
    frame: Option<Rect>,
}

/// The frame is the bounding box.
impl From<Pattern> for Document {
    fn from(pattern: Pattern) -> Self {
        Self {
            frame: pattern.extent(),
            pattern,
        }
    }
}

impl Document {
    /// The cells of `pattern` that lie inside `frame`.
    pub fn new(pattern: &Pattern, frame: Rect) -> Self {
        let fits = pattern.extent().is_none_or(|bounds| frame.encloses(bounds));
        Self {
            pattern: if fits {
                pattern.clone()
            } else {
                pattern.cropped(frame)
            },
            frame: Some(frame),
        }
    }

    /// Reads any format, gzipped or not. `rule` replaces the one in the input.
    ///
    /// Input that states no position has its top-left at 0,0, or is centred on a bounded grid.
    ///
    /// # Errors
    ///
    /// Those of [`Input::read`] and [`Input::into_document`].
    pub fn read(input: impl Read, rule: Option<Rule>) -> Result<Self> {
        Input::read(input, rule)?.into_document()
    }

    /// Like [`read`](Self::read), from a file, whose name is then part of any error.
    ///
    /// # Errors
    ///
    /// Those of [`read`](Self::read), and if the file cannot be opened.
    pub fn load(path: impl AsRef<Path>, rule: Option<Rule>) -> Result<Self> {
        Input::load(path, rule)?.into_document()
    }

    /// Like [`read`](Self::read), for a built-in pattern, an apgcode or a soup. A misspelt name gets
    /// a suggestion.
    ///
    /// # Errors
    ///
    /// Those of [`Input::named`].
    pub fn named(name: &str, rule: Option<Rule>) -> Result<Self> {
        Input::named(name, rule)?.into_document()
    }

    /// The document of `draft`, whose cells must be in its pattern and not in a stack or items.
    pub(super) fn of_draft(draft: Draft) -> Result<Self> {
        let Draft {
            mut pattern,
            size,
            position,
            ..
        } = draft;
        let mut corner = position.unwrap_or_default();
        if let (None, Some(grid)) = (position, pattern.rule.grid) {
            let extent = pattern
                .extent()
                .map_or((0, 0), |bounds| (bounds.right as u64, bounds.bottom as u64));
            let (width, height) = size.unwrap_or(extent);
            let fits = |size: u64, side: i64| size > 0 && (side == 0 || size <= side as u64);
            corner = match fits(width, grid.width) && fits(height, grid.height) {
                true => Point::new(-((width / 2) as i64), -((height / 2) as i64)),
                false => Point::new(-(grid.width / 2), -(grid.height / 2)),
            };
            pattern = pattern.translated(corner.x, corner.y)?;
        }
        let stated = size.and_then(|(width, height)| Rect::new(corner, width, height).ok());
        Ok(Self {
            frame: stated
                .into_iter()
                .chain(pattern.extent())
                .reduce(Rect::hull),
            pattern,
        })
    }

    /// The pattern.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The frame, which holds every live cell. `None` if there is no cell and no size was given.
    pub fn frame(&self) -> Option<Rect> {
        self.frame
    }

    /// The frame as a board.
    ///
    /// # Errors
    ///
    /// If it has more than 2^30 cells.
    pub fn to_board(&self) -> Result<Board> {
        let (frame, mut board) = (self.frame_or_cell(), Board::default());
        board.reset(frame.width(), frame.height())?;
        board.paint_spans(self.pattern.tree.spans(frame), frame);
        Ok(board)
    }

    fn frame_or_cell(&self) -> Rect {
        self.frame.unwrap_or(Rect::ONE_CELL)
    }

    /// Writes the document. Only RLE and macrocell hold the marks of a history.
    ///
    /// # Errors
    ///
    /// If writing fails. Also, before the first byte, if the frame is too large for an array, or a
    /// pattern file would be too large to read back or have cells outside its grid.
    pub fn write(&self, format: Format, out: impl Write) -> Result<()> {
        let (pattern, frame) = (&self.pattern, self.frame_or_cell());
        match format {
            Format::Rle => {
                self.write_checked(format, out, |out| rle::write(pattern, self.frame, out))
            }
            Format::Cells => {
                // A picture of no cells at all could not be told from an empty file.
                let frame = frame.hull(Rect::of_cell(frame.top_left()));
                self.write_checked(format, out, |out| plaintext::write(pattern, frame, out))
            }
            Format::Life106 => self.write_checked(format, out, |out| life::write(pattern, out)),
            Format::Set => self.write_checked(format, out, |out| array::write_set(pattern, out)),
            Format::Macrocell => {
                self.write_checked(format, out, |out| macrocell::write(pattern, out))
            }
            Format::Json | Format::Csv | Format::Npy => write_array(&self.to_board()?, format, out),
        }
    }

    /// Writes the format that the extension names, through an [`OutputFile`].
    ///
    /// # Errors
    ///
    /// Those of [`write`](Self::write), and if the extension names no format or the file cannot be
    /// written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = Format::from_path(path).ok_or_else(|| {
            let message =
                "the extension names no format: use .rle, .mc, .cells, .lif, .json, .csv or .npy";
            Error::invalid(message).about(path.display())
        })?;
        let mut file = OutputFile::create(path)?;
        self.write(format, &mut file)?;
        file.commit()
    }

    /// Calls `write` only if lifeplane could read its output back.
    fn write_checked(
        &self,
        format: Format,
        out: impl Write,
        write: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        /// No cell, node or character of a note takes more bytes than this, nor does the header.
        const BYTES_PER_ITEM: u128 = 80;
        /// The reader pads the tree out to the plane's size while it builds.
        const PADDING_NODES: usize = 1024;

        let (tree, notes) = (&self.pattern.tree, &self.pattern.notes);
        self.pattern.rule.check_holds(self.pattern.bounds())?;
        let items = match (format, self.pattern.has_history()) {
            (Format::Macrocell, false) => tree.len() as u128,
            // With several states the file's smallest nodes are 2×2, so a leaf of 8×8 becomes up to 16 + 4 + 1 lines.
            (Format::Macrocell, true) => {
                21 * self.pattern.sum_over_layers(|tree| tree.len() as u128)
            }
            (Format::Rle, true) => self.pattern.sum_over_layers(Tree::population),
            _ => tree.population(),
        };
        if format == Format::Rle && self.pattern.has_history() && items > MAX_HISTORY_CELLS.into() {
            let message = "the marks are too many to list: use macrocell (.mc), or a window";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if items > MAX_LISTED_CELLS.into() || tree.len() + PADDING_NODES > MAX_TREE_NODES {
            return Err(if format == Format::Macrocell {
                too_long(format)
            } else {
                too_many_cells()
            });
        }
        let frame = self.frame_or_cell();
        let area = if format == Format::Cells {
            (u128::from(frame.width()) + 1) * u128::from(frame.height())
        } else {
            0
        };
        let texts = notes
            .name
            .iter()
            .chain(&notes.author)
            .chain(&notes.comments);
        let most = area
            + BYTES_PER_ITEM * (items + 8 + texts.map(|text| text.len() as u128 + 1).sum::<u128>());
        if area > MAX_INPUT_BYTES.into()
            || (most > MAX_INPUT_BYTES.into() && write(&mut ByteCounter(0)).is_err())
        {
            return Err(too_long(format));
        }
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write(&mut out)?;
        Ok(out.flush()?)
    }
}

fn too_long(format: Format) -> Error {
    let advice = if format == Format::Macrocell {
        ""
    } else {
        "macrocell (.mc), or "
    };
    let message =
        format!("the file would be over the 256 MiB that can be read back: use {advice}a window");
    Error::new(ErrorKind::TooLarge, message)
}

/// Counts bytes, and fails once they are more than an input may have.
struct ByteCounter(u64);

impl Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        if self.0 > MAX_INPUT_BYTES {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            Ok(bytes.len())
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
