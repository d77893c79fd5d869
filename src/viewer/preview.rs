//! Cells that come in or are moved. They are a *preview* above the plane, and change nothing until
//! they are put down.

use super::Viewer;
use super::history::Action;
use super::running::{BOARD_SPEED, FIRST_SPEED};
use crate::board::Edges;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::geometry::{Point, Rect};
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::rule::table::{FULL, oriented};
use crate::support::text::grouped;

/// Longer input is no name.
const LONGEST_NAME: usize = 200;

pub(super) struct Preview {
    /// With the top-left of `frame` at 0,0.
    pub(super) cells: Pattern,
    /// Where it lies on the plane, with its dead margins.
    pub(super) frame: Rect,
    /// The selection that it was lifted from, which is cleared when it is put down.
    pub(super) source: Option<Rect>,
    pub(super) is_array: bool,
    /// The rule that its file names.
    rule: Option<Rule>,
}

impl Preview {
    fn new(pattern: &Pattern, frame: Rect) -> Result<Self> {
        Ok(Self {
            cells: pattern.states_only().translated(-frame.left, -frame.top)?,
            frame,
            source: None,
            is_array: false,
            rule: None,
        })
    }

    /// Turned about its middle. Four turns bring it back to its place.
    fn turned(&self, turn: &str) -> Result<Self> {
        let (width, height) = (self.frame.width() as i64, self.frame.height() as i64);
        let corners = Pattern::from_cells([(0, 0), (width - 1, height - 1)])?.turned(turn)?;
        let turned = corners.bounds().unwrap_or(Rect::ONE_CELL);
        let shift = (width - turned.width() as i64) / 2;
        let top_left = self.frame.top_left().translated(shift, -shift)?;
        Ok(Self {
            cells: Self::new(&self.cells.turned(turn)?, turned)?.cells,
            frame: Rect::new(top_left, turned.width(), turned.height())?,
            ..*self
        })
    }
}

/// Whether cells run the same under `rule` when they are turned so.
fn treats_alike(rule: Rule, turn: &str) -> Result<bool> {
    let image = |cell: (i64, i64)| {
        let turned = Pattern::from_cells([cell])?.turned(turn)?;
        Ok::<_, Error>(turned.cells().next().unwrap_or_default())
    };
    let (right, down) = (image((1, 0))?, image((0, 1))?);
    let orient = |x: i64, y: i64| (x * right.x + y * down.x, x * right.y + y * down.y);
    Ok(
        (0..=FULL)
            .all(|block| rule.table.lives(block) == rule.table.lives(oriented(block, orient))),
    )
}

/// What a file, the clipboard or a name gives.
pub(super) struct Incoming {
    pub(super) document: Document,
    is_array: bool,
    names_rule: bool,
    remarks: Vec<String>,
}

impl Incoming {
    /// Nothing here looks at the disk, whatever the bytes say.
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        let name = str::from_utf8(bytes)
            .ok()
            .filter(|it| it.len() <= LONGEST_NAME);
        let named = name.and_then(|name| Input::named(name.trim(), None).ok());
        let mut input = named.map_or_else(|| Input::marked(bytes, None), Ok)?;
        let mut remarks: Vec<String> = input.remarks().map(String::from).collect();
        if input.is_many() {
            let count = grouped(input.count() as u64);
            remarks.push(format!("this is the first of {count} boards"));
            input = input.frame(0)?;
        }
        Ok(Self {
            is_array: input.stack().is_some(),
            names_rule: input.names_rule(),
            document: input.into_document()?,
            remarks,
        })
    }
}

impl Viewer {
    pub(super) fn open(&mut self, bytes: &[u8], file_name: Option<&str>) -> Result<()> {
        let mut incoming = Incoming::read(bytes)?;
        let (pattern, frame) = (incoming.document.pattern(), incoming.document.frame());
        if let (None, Some(name), Some(frame)) = (pattern.name(), file_name, frame) {
            let stem = name.split('.').next().unwrap_or(name);
            incoming.document = Document::new(&pattern.clone().with_name(stem), frame);
        }
        self.open_document(&incoming.document, incoming.is_array)?;
        self.notices.extend(incoming.remarks);
        Ok(())
    }

    pub(super) fn open_document(&mut self, document: &Document, as_board: bool) -> Result<()> {
        let mut pattern = document.pattern().clone();
        let frame = document.frame().filter(|frame| !frame.is_empty());
        if let Some(frame) = frame.filter(|_| as_board && pattern.rule.grid.is_none()) {
            (pattern, _) = super::board::with_edges(&pattern, frame, Edges::Dead)?;
        }
        pattern.check_runs()?;
        self.pause();
        self.remember(Action::Replacement);
        if self.timeline.has_unsaved_edits() {
            self.notices
                .push("your edits were not saved: undo goes back to them".into());
        }
        self.timeline.set_edits_aside();
        self.timeline.restart(pattern);
        (self.selection, self.preview, self.window, self.follow) = (None, None, None, None);
        self.speed = if as_board { BOARD_SPEED } else { FIRST_SPEED };
        self.shows_fates = as_board;
        self.curve.clear();
        self.time_changed();
        self.fit();
        Ok(())
    }

    /// An array opens as a board, unless that would replace edits that are not saved.
    pub(super) fn paste(&mut self, bytes: &[u8], middle: Point) -> Result<()> {
        let incoming = Incoming::read(bytes)?;
        let (pattern, own_rule) = (incoming.document.pattern(), self.universe().rule());
        if incoming.is_array && !self.timeline.has_unsaved_edits() {
            self.open_document(&incoming.document, true)?;
        } else {
            let bounds =
                (pattern.extent()).ok_or(Error::invalid("there is no live cell to paste"))?;
            let frame = incoming.document.frame().unwrap_or(bounds);
            let rule = incoming.names_rule.then_some(pattern.rule.without_grid());
            let preview = Preview {
                is_array: incoming.is_array,
                rule: rule.filter(|&rule| rule != own_rule.without_grid()),
                ..Preview::new(pattern, frame)?
            };
            self.finish_move()?;
            if let Some(rule) = preview.rule.filter(|_| self.universe().population() > 0) {
                let own = own_rule.without_grid();
                (self.notices).push(format!(
                    "these cells are meant for {rule}, and the rule here is {own}"
                ));
            }
            (self.preview, self.selection, self.anchor) = (Some(preview), None, frame.centre());
            self.drag_to(middle);
        }
        self.notices.extend(incoming.remarks);
        Ok(())
    }

    fn lifted(&mut self) -> Result<Preview> {
        let source = self.selection.or(self.board()).or(self.universe().extent());
        let source = source.ok_or(Error::invalid("there is no live cell"))?;
        Ok(Preview {
            source: Some(source),
            ..Preview::new(&self.universe().to_pattern_in(source), source)?
        })
    }

    pub(super) fn grab(&mut self, cell: Point) -> Result<()> {
        if self.preview.is_none() {
            self.preview = Some(self.lifted()?);
            self.pause();
        }
        self.anchor = cell;
        Ok(())
    }

    /// The preview stays where it is if it would leave the plane.
    pub(super) fn drag_to(&mut self, cell: Point) {
        let (dx, dy) = (cell.x - self.anchor.x, cell.y - self.anchor.y);
        if let Some(preview) = &mut self.preview
            && let Ok(frame) = preview.frame.translated(dx, dy)
        {
            (preview.frame, self.anchor) = (frame, cell);
        }
    }

    pub(super) fn turn(&mut self, turn: &str) -> Result<()> {
        match &self.preview {
            Some(preview) => self.preview = Some(preview.turned(turn)?),
            None => {
                let turned = self.lifted()?.turned(turn)?;
                self.add(&turned)?;
            }
        }
        let rule = self.universe().rule();
        if !treats_alike(rule, turn)? {
            self.notices.push(format!(
                "under {rule}, cells that are turned this way run differently"
            ));
        }
        Ok(())
    }

    /// After an error the preview stays, to be put down elsewhere.
    pub(super) fn put_down(&mut self) -> Result<()> {
        match self.preview.take() {
            Some(preview) => (self.add(&preview)).inspect_err(|_| self.preview = Some(preview)),
            None => Ok(()),
        }
    }

    /// Puts down cells that were lifted, before anything else changes those under them.
    pub(super) fn finish_move(&mut self) -> Result<()> {
        match self.preview.as_ref().and_then(|preview| preview.source) {
            Some(_) => self.put_down(),
            None => Ok(()),
        }
    }

    fn add(&mut self, preview: &Preview) -> Result<()> {
        let mut rest = match preview.source {
            Some(source) => self.present_outside(source)?,
            None => Pattern::clone(&self.timeline.present()),
        };
        // The first cells on an empty plane bring their rule.
        if let Some(rule) = preview.rule.filter(|_| rest.population() == 0) {
            rest.rule.table = rule.table;
        }
        let placed = (preview.cells).translated(preview.frame.left, preview.frame.top)?;
        if rest.rule.check_holds(placed.bounds()).is_err() {
            return Err(Error::invalid(
                "some of these cells would lie outside the board",
            ));
        }
        self.change_to(rest.union(&placed)?)?;
        if preview.source.is_some() && self.selection.is_some() {
            self.selection = Some(preview.frame);
        }
        Ok(())
    }

    /// The selected cells, or all, as RLE for the clipboard.
    ///
    /// # Errors
    ///
    /// If they are too many for RLE.
    pub fn copy(&mut self) -> Result<Vec<u8>> {
        self.finish_move()?;
        let mut pattern = self.selected();
        if self.selection.is_some() {
            pattern = pattern.states_only().with_rule(pattern.rule.without_grid());
        }
        let mut text = Vec::new();
        Document::from(pattern).write(Format::Rle, &mut text)?;
        Ok(text)
    }
}
