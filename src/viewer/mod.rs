//! The viewer behind the page and `lifeplane watch`. It is no stable API.
//!
//! A [`Viewer`] takes [`Command`]s and gives [`Frame`]s, and knows no terminal, socket or file. Its
//! front end loops: it sends what has come in, stores any [change to a drawing](Viewer::next_change), lets
//! the viewer [`work`](Viewer::work), draws if that is due, and waits for input no longer than the
//! [`idle_time`](Viewer::idle_time). A step of any length gives way to input within milliseconds, and then
//! goes on where it stopped.
//!
//! Three parts keep the user's cells safe. Every command that reads or changes cells waits its turn in the `queue`. The
//! selection and the preview live in the `tool`, apart from the document. Every edit goes through the `timeline`, which
//! hands it to `drawings` to be stored.

mod asking;
mod board;
mod border;
mod camera;
mod clipboard;
mod command;
mod curve;
mod dots;
mod drawings;
mod edits;
mod export;
mod fates;
mod follow;
mod fragment;
mod frame;
mod link;
mod naming;
mod opening;
mod preview;
mod queue;
mod record;
mod running;
mod storing;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod tool;
mod trails;
mod undo;

pub use camera::{Area, Pixel, Screen};
pub use command::Command;
pub use dots::Dots;
pub use drawings::{Change, Storage};
pub use export::ExportOptions;
pub use frame::Frame;
pub(crate) use frame::Matches;
pub(crate) use queue::{Answer, Event};
pub use record::Header;
pub(crate) use record::thumbnail;
pub use task::Task;
pub(crate) use task::{Finding, Outcome, Ticket};

use std::fmt;

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::io::Document;
use crate::pattern::Notes;
use crate::scene::placement::coordinate;
use crate::stepper::border::Border;
use crate::support::number::parse_count;
use crate::universe::Universe;
use camera::Camera;
use curve::Curve;
use follow::Follow;
use queue::Queue;
use running::Pace;
use timeline::Timeline;
use tool::Tool;
use trails::Trails;
use undo::UndoStack;

/// The largest scales, in pixels per cell, at which a pattern and a board are fitted to the screen.
const PATTERN_SCALE: f64 = 14.0;
const BOARD_SCALE: f64 = 64.0;

/// A universe with its past, a camera, a selection, and edits that can be undone.
pub struct Viewer {
    timeline: Timeline,
    undo_stack: UndoStack,
    tool: Tool,
    view: View,
    pace: Pace,
    queue: Queue,

    // What has been worked out from the cells, and is kept until they change.
    pub(crate) curve: Curve,
    found: Option<asking::Found>,
    border: Option<Border>,
    packed_origin: link::PackedOrigin,
}

/// How the cells are shown.
#[derive(Default)]
struct View {
    camera: Camera,
    follow: Option<Follow>,
    /// Whether the user has zoomed in since the last fit. Following then leaves the scale alone.
    is_zoomed_in: bool,
    trails: Option<Trails>,
    shows_fates: bool,
}

impl Viewer {
    /// A paused viewer that shows all of `document`, which may be a board with dead edges. `seed` must
    /// differ between any two viewers, since it keeps their drawings apart.
    ///
    /// # Errors
    ///
    /// If cells lie outside the rule's grid.
    pub fn new(document: &Document, is_board: bool, screen: Screen, seed: u64) -> Result<Self> {
        let mut viewer = Self {
            timeline: Timeline::new(seed),
            undo_stack: UndoStack::default(),
            tool: Tool::default(),
            view: View::default(),
            pace: Pace::default(),
            queue: Queue::default(),
            curve: Curve::default(),
            found: None,
            border: None,
            packed_origin: None,
        };
        viewer.view.camera.resize(screen);
        viewer.open_document(document, is_board)?;
        viewer.undo_stack = UndoStack::default();
        Ok(viewer)
    }

    /// The cells at the generation reached.
    pub fn universe(&self) -> &Universe {
        self.timeline.universe()
    }

    pub(crate) fn notes(&self) -> &Notes {
        self.universe().notes()
    }

    /// The side of a cell, in pixels.
    pub fn scale(&self) -> f64 {
        self.view.camera.scale()
    }

    /// Whether there are cells to put down.
    pub fn has_preview(&self) -> bool {
        self.tool.preview().is_some()
    }

    /// The cells on the screen.
    pub fn visible(&self) -> Rect {
        (self.view.camera.window().intersection(Rect::PLANE)).unwrap_or(Rect::ONE_CELL)
    }

    /// Carries out a command whose turn it is. Its pixels are those of `view`.
    fn apply(&mut self, command: Command, view: Camera) -> Result<Answer> {
        let cell = |at: Option<Pixel>| at.map_or(view.centre(), |pixel| view.cell_at(pixel));
        if command.ends_a_move() {
            self.end_move()?;
        }
        match command {
            Command::Resize(screen) => self.view.camera.resize(screen),
            Command::Pan { by } => {
                self.view.follow = None;
                self.view.camera.pan(by);
            }
            Command::Zoom { factor, at } => {
                let at = at.filter(|_| self.view.follow.is_none());
                self.view.is_zoomed_in |= factor > 1.0 && self.view.follow.is_some();
                (self.view.camera).magnify(factor, at.unwrap_or(view.middle()));
            }
            Command::Fit => self.fit(),
            Command::LookAt { x, y } => {
                let cell = (coordinate("x", x.trim())?, coordinate("y", y.trim())?);
                self.view.camera.look_at(Rect::new(cell, 1, 1)?);
                self.view.follow = None;
            }
            Command::Follow if self.view.follow.is_some() => self.view.follow = None,
            Command::Follow => self.begin_following(),
            Command::Trails => self.set_trails(self.view.trails.is_none()),
            Command::Fates => self.view.shows_fates ^= true,

            Command::Run | Command::RunOrPause => self.run(),
            Command::Pause => self.pause_all(),
            Command::Faster { times } => self.set_speed(self.pace.speed.saturating_add(times)),
            Command::Speed { power } => self.set_speed(power),
            Command::Step { back, leap } => self.step(back, leap)?,
            Command::GoTo { generation } => self.go_to(parse_count(generation.trim())?)?,
            Command::Reset => self.reset()?,
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),

            Command::Draw { at: Some(_), .. } | Command::DrawTo { .. } if view.zoom() > 1 => {
                return Err(Error::invalid("zoom in to draw single cells"));
            }
            Command::Draw { at, alive } => self.begin_stroke(cell(at), alive)?,
            Command::DrawTo { at } => self.draw_to(cell(at))?,
            Command::TakeBackStroke => self.take_back_stroke(),
            Command::Select { at } => self.tool.begin_selection(cell(at)),
            Command::SelectTo { at } => self.tool.select_to(cell(at)),
            Command::SelectAll => self.tool.select(self.universe().extent()),
            Command::Cancel => self.tool.cancel(),
            Command::Clear => self.clear()?,
            Command::Crop => self.crop()?,
            Command::Fill { density, seed } => self.fill(density, seed)?,
            Command::Turn { turn } => self.turn(turn)?,
            Command::SetRule { rule, keeps_grid } => self.set_rule(rule.trim(), keeps_grid)?,
            Command::KeepHistory { is_on } => self.keep_history(is_on)?,
            Command::Pencil { state } => self.tool.pencil = state.clamp(1, 6),

            Command::Find { needle } => return self.find(&needle, None),
            Command::Replace { needle, with } => return self.find(&needle, Some(&with)),
            Command::Rewind { generations } => {
                return self.rewind(parse_count(generations.trim())?, false);
            }
            Command::Reverse { generations } => {
                return self.rewind(parse_count(generations.trim())?, true);
            }
            Command::Analyze { generations } => {
                return Ok(self.analyze(parse_count(generations.trim())?));
            }
            Command::StopTask => self.stop_task(),

            Command::Copy => return self.copy().map(Answer::Text),
            Command::Cut => return self.cut().map(Answer::Text),
            Command::Paste { input, at } => self.paste(&input, cell(at))?,
            Command::Grab { at } => self.grab(cell(at))?,
            Command::DragTo { at } => self.tool.drag_to(cell(at)),
            Command::CentreOn { at } => self.tool.centre_on(cell(at)),
            Command::Nudge { by } => {
                let [dx, dy] = by.map(|dots| i64::from(dots).saturating_mul(view.zoom() as i64));
                self.tool.drag_to(self.tool.anchor.translated(dx, dy)?);
            }
            Command::PutDown => self.put_down()?,

            Command::Open { input, name } => self.open(&input, name.as_deref())?,
            Command::OpenLink { link } => self.open_link(&link)?,
            Command::Link => return self.links(),
            Command::Describe(options) => return self.describe(options),
            Command::Export(options) => return self.start_export(options),
            Command::OpenDrawing { input } => self.open_drawing(&input)?,
            Command::RenameDrawing { input, name } => self.rename_drawing(&input, &name)?,
            Command::DeleteDrawing { key } => self.delete_drawing(&key)?,

            Command::MarkBoard => self.mark_board()?,
            Command::SetEdges { edges } => self.set_edges(edges.parse()?)?,
            Command::RemoveBoard => self.set_window(None)?,
        }
        Ok(Answer::Done)
    }

    /// Turns trails on or off. Any existing trails are dropped.
    fn set_trails(&mut self, is_on: bool) {
        self.view.trails = is_on.then(|| Trails::of(self.universe()));
    }

    fn fit(&mut self) {
        self.view.is_zoomed_in = false;
        let (bounds, board) = (self.universe().extent(), self.board());
        // Leave one cell around a board, where the page marks the cells that the border changes.
        let ring = board.map(|board| board.with_margin(1).unwrap_or(board));
        let cells = bounds.into_iter().chain(ring).reduce(Rect::union);
        let scale = board.map_or(PATTERN_SCALE, |_| BOARD_SCALE);
        self.view.camera.fit(cells.unwrap_or(Rect::ONE_CELL), scale);
    }
}

impl fmt::Debug for Viewer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Viewer")
            .field("universe", self.universe())
            .field("camera", &self.view.camera)
            .finish_non_exhaustive()
    }
}
