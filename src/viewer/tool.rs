//! The state of the tool: the pencil, and what the user holds. It is apart from the document, and can be
//! replaced at any moment without changing a cell.

use crate::error::Result;
use crate::geometry::{Point, Rect, Turn};
use crate::pattern::Pattern;
use crate::rule::Rule;

#[derive(Clone)]
pub(super) struct Tool {
    /// The state that the pencil draws.
    pub(super) pencil: u8,
    /// The cell where the pointer last pressed, drew or dragged. `drawn_state` is the state that a stroke gives cells.
    pub(super) anchor: Point,
    pub(super) drawn_state: u8,
    pub(super) held: Held,
}

#[derive(Clone)]
pub(super) enum Held {
    Nothing,
    Selection(Selection),
    Preview(Box<Preview>),
}

#[derive(Clone)]
pub(super) struct Selection {
    pub(super) area: Rect,
    /// Cells that were moved or turned *float*: they are on the plane, but the selection keeps them apart from the
    /// other cells in its area, so that the next move or turn takes only them.
    pub(super) floating: Option<Box<Split>>,
}

/// The present in two parts, whose union it is.
#[derive(Clone)]
pub(super) struct Split {
    pub(super) selected: Pattern,
    pub(super) rest: Pattern,
}

/// Cells above the plane, which change nothing until they are put down.
#[derive(Clone)]
pub(super) struct Preview {
    /// The cells, positioned so that the top-left corner of `frame` is at 0,0.
    pub(super) cells: Pattern,
    /// Where it lies on the plane, with its dead margins.
    pub(super) frame: Rect,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    /// Pasted cells. `rule` is the rule that they bring if they are put down on an empty plane.
    Pasted { is_array: bool, rule: Option<Rule> },
    /// Cells lifted from `area` of the plane. `rest` holds the cells that stay behind.
    Lifted {
        area: Rect,
        rest: Pattern,
        selection: Option<Selection>,
    },
}

impl Default for Tool {
    fn default() -> Self {
        Self {
            pencil: 1,
            anchor: Point::default(),
            drawn_state: 1,
            held: Held::Nothing,
        }
    }
}

impl Tool {
    pub(super) fn selection(&self) -> Option<&Selection> {
        match &self.held {
            Held::Selection(selection) => Some(selection),
            _ => None,
        }
    }

    pub(super) fn selected_area(&self) -> Option<Rect> {
        self.selection().map(|selection| selection.area)
    }

    pub(super) fn preview(&self) -> Option<&Preview> {
        match &self.held {
            Held::Preview(preview) => Some(preview),
            _ => None,
        }
    }

    pub(super) fn hold(&mut self, selection: Option<Selection>) {
        self.held = selection.map_or(Held::Nothing, Held::Selection);
    }

    pub(super) fn select(&mut self, area: Option<Rect>) {
        self.hold(area.map(|area| Selection {
            area,
            floating: None,
        }));
    }

    pub(super) fn begin_selection(&mut self, cell: Point) {
        self.anchor = cell;
        self.select_to(cell);
    }

    pub(super) fn select_to(&mut self, cell: Point) {
        self.select(Some(Rect::of_cell(self.anchor).union(Rect::of_cell(cell))));
    }

    /// From now on, cells that floated are like any others.
    pub(super) fn stop_floating(&mut self) {
        if let Held::Selection(selection) = &mut self.held {
            selection.floating = None;
        }
    }

    /// Drops what is held. Cells that were lifted go back, and are selected as before.
    pub(super) fn cancel(&mut self) {
        self.hold(match self.preview().map(|preview| &preview.source) {
            Some(Source::Lifted { selection, .. }) => selection.clone(),
            _ => None,
        });
    }

    /// The preview stays where it is if it would leave the plane.
    pub(super) fn drag_to(&mut self, cell: Point) {
        let (dx, dy) = (cell.x - self.anchor.x, cell.y - self.anchor.y);
        if let Held::Preview(preview) = &mut self.held
            && let Ok(frame) = preview.frame.translated(dx, dy)
        {
            (preview.frame, self.anchor) = (frame, cell);
        }
    }

    pub(super) fn centre_on(&mut self, cell: Point) {
        if let Some(preview) = self.preview() {
            self.anchor = preview.frame.centre();
            self.drag_to(cell);
        }
    }
}

impl Preview {
    pub(super) fn new(pattern: &Pattern, frame: Rect, source: Source) -> Result<Self> {
        Ok(Self {
            cells: pattern.states_only().translated(-frame.left, -frame.top)?,
            frame,
            source,
        })
    }

    /// The cells where they lie on the plane.
    pub(super) fn placed(&self) -> Result<Pattern> {
        self.cells.translated(self.frame.left, self.frame.top)
    }

    /// Turned about its middle. Four turns bring it back to its place.
    pub(super) fn turned(&self, turn: Turn) -> Result<Self> {
        let (width, height) = (self.frame.width() as i64, self.frame.height() as i64);
        let corners = Pattern::from_cells([(0, 0), (width - 1, height - 1)])?.turned_by(turn)?;
        let turned = corners.bounds().unwrap_or(Rect::ONE_CELL);
        let shift = (width - turned.width() as i64) / 2;
        let top_left = self.frame.top_left().translated(shift, -shift)?;
        Ok(Self {
            frame: Rect::new(top_left, turned.width(), turned.height())?,
            ..Self::new(&self.cells.turned_by(turn)?, turned, self.source.clone())?
        })
    }
}
