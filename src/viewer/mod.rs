//! The viewer behind `lifeplane open` and `lifeplane watch`. It is no stable API.
//!
//! A [`Viewer`] takes [`Command`]s and gives [`Frame`]s, and knows no terminal, socket or file. Its
//! front end loops: it sends what has come in, lets the viewer [`work`](Viewer::work), draws if that
//! is due, and waits for input no longer than the [`idle_time`](Viewer::idle_time). A step of any
//! length gives way to input within milliseconds, and then goes on where it stopped.

mod board;
mod border;
mod building;
mod camera;
mod command;
mod dots;
mod edits;
mod export;
mod fates;
mod follow;
mod frame;
mod history;
mod link;
mod naming;
mod preview;
mod running;
#[cfg(test)]
mod tests;
mod timeline;
mod trails;

pub(crate) use border::Border;
pub use camera::{Area, Pixel, Screen};
pub use command::Command;
pub use dots::Dots;
pub(crate) use export::{Export, ExportOptions};
pub use frame::Frame;
pub(crate) use frame::Matches;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::io::Document;
use crate::pattern::{Notes, Pattern};
use crate::scene::placement::coordinate;
use crate::support::number::parse_count;
use crate::universe::Universe;
use camera::Camera;
use follow::Follow;
use history::History;
use preview::Preview;
use timeline::Timeline;
use trails::Trails;

/// The most pixels along a cell when a pattern is fitted, and when a board is.
const PATTERN_SCALE: f64 = 14.0;
const BOARD_SCALE: f64 = 64.0;

/// A universe with its past, a camera, a selection, and edits that can be undone.
pub struct Viewer {
    timeline: Timeline,
    history: History,
    camera: Camera,
    /// Commands that wait for a step to end, each with the view in which it was given.
    waiting: VecDeque<(Command, Camera)>,
    /// What people should be told, apart from the errors of [`send`](Self::send).
    notices: Vec<String>,

    is_running: bool,
    speed: i32,
    /// The times at which the next step is due, and at which the present one was last shown.
    next_step: Duration,
    last_shown: Duration,
    /// Whether a new frame would differ from the last.
    has_changed: bool,
    /// Generations and their populations, the present one last.
    curve: VecDeque<(u64, u128)>,

    /// The cell at which the pointer last began or drew, and the state that a stroke gives cells.
    anchor: Point,
    drawn_state: u8,
    /// The state that the pencil draws.
    pencil: u8,
    found: building::Found,
    selection: Option<Rect>,
    preview: Option<Preview>,
    /// The board on the unbounded plane. Under a rule with a grid, that is the board.
    window: Option<Rect>,
    border: Option<Border>,
    follow: Option<Follow>,
    trails: Option<Trails>,
    shows_fates: bool,
    packed_origin: link::PackedOrigin,
}

impl Viewer {
    /// A paused viewer that shows all of `document`, which may be a board with dead edges.
    ///
    /// # Errors
    ///
    /// If cells lie outside the rule's grid.
    pub fn new(document: &Document, is_board: bool, screen: Screen) -> Result<Self> {
        let mut viewer = Self {
            timeline: Timeline::default(),
            history: History::default(),
            camera: Camera::default(),
            waiting: VecDeque::new(),
            notices: Vec::new(),
            is_running: false,
            speed: running::FIRST_SPEED,
            next_step: Duration::ZERO,
            last_shown: Duration::ZERO,
            has_changed: true,
            curve: VecDeque::new(),
            anchor: Point::default(),
            drawn_state: 1,
            pencil: 1,
            found: None,
            selection: None,
            preview: None,
            window: None,
            border: None,
            follow: None,
            trails: None,
            shows_fates: false,
            packed_origin: None,
        };
        viewer.camera.resize(screen);
        viewer.open_document(document, is_board)?;
        viewer.history = History::default();
        Ok(viewer)
    }

    /// The cells at the generation reached.
    pub fn universe(&self) -> &Universe {
        self.timeline.universe()
    }

    pub(crate) fn notes(&self) -> &Notes {
        self.universe().notes()
    }

    /// The pixels along a cell.
    pub fn scale(&self) -> f64 {
        self.camera.scale()
    }

    /// Whether there are cells to put down.
    pub fn has_preview(&self) -> bool {
        self.preview.is_some()
    }

    /// The cells on the screen.
    pub fn visible(&self) -> Rect {
        (self.camera.window().intersection(Rect::PLANE)).unwrap_or(Rect::ONE_CELL)
    }

    /// Whether there is an [`unsaved`](Self::unsaved) state. Asking costs nothing.
    pub fn has_unsaved_edits(&self) -> bool {
        self.timeline.has_unsaved_edits() || self.timeline.has_replaced_edits()
    }

    /// Of each pattern that has been open, the state after its latest edit, unless that has been
    /// [saved](Self::mark_saved).
    pub fn unsaved(&mut self) -> Vec<Pattern> {
        self.timeline
            .unsaved()
            .map(|it| Pattern::clone(it))
            .collect()
    }

    /// Says that the present cells are safe in a file.
    pub fn mark_saved(&mut self) {
        self.timeline.mark_saved();
        self.has_changed = true;
    }

    /// What has come up since the last call: remarks on input, and errors of steps and of commands
    /// that had to wait.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Carries out `command`. Commands take effect in their order, so one that needs the cells waits
    /// for the steps that were asked for before it. A pause ends those, and the view never waits.
    ///
    /// # Errors
    ///
    /// If the command's text or bytes are bad, or its result would pass a limit. Nothing has then
    /// changed.
    pub fn send(&mut self, command: Command) -> Result<()> {
        self.has_changed = true;
        let is_moving = self.is_running || self.timeline.is_busy();
        let command = match command {
            Command::RunOrPause if is_moving => Command::Pause,
            command => command,
        };
        if !command.only_looks() && (!self.waiting.is_empty() || self.must_wait(&command)) {
            self.waiting.push_back((command, self.camera));
            return Ok(());
        }
        self.apply(command, self.camera)
    }

    fn must_wait(&self, command: &Command) -> bool {
        self.timeline.is_busy() && !self.is_running && !command.changes_time()
    }

    fn apply_waiting(&mut self) {
        while (self.waiting.front()).is_some_and(|(command, _)| !self.must_wait(command))
            && let Some((command, view)) = self.waiting.pop_front()
        {
            self.has_changed = true;
            if let Err(error) = self.apply(command, view) {
                self.notices.push(error.to_string());
            }
        }
    }

    /// The pixels of `command` are those of `view`.
    fn apply(&mut self, command: Command, view: Camera) -> Result<()> {
        let cell = |at: Option<Pixel>| at.map_or(view.centre(), |pixel| view.cell_at(pixel));
        match command {
            Command::Resize(screen) => self.camera.resize(screen),
            Command::Pan { by } => {
                self.follow = None;
                self.camera.pan(by);
            }
            Command::Zoom { factor, at } => {
                let at = at.filter(|_| self.follow.is_none());
                self.camera.magnify(factor, at.unwrap_or(view.middle()));
            }
            Command::Fit => self.fit(),
            Command::LookAt { x, y } => {
                let cell = Rect::new(
                    (coordinate("x", x.trim())?, coordinate("y", y.trim())?),
                    1,
                    1,
                )?;
                self.follow = None;
                self.camera.look_at(cell);
            }
            Command::Follow if self.follow.is_some() => self.follow = None,
            Command::Follow => self.begin_following(),
            Command::Trails => self.set_trails(self.trails.is_none()),
            Command::Fates => self.shows_fates ^= true,

            Command::Run | Command::RunOrPause => self.run()?,
            Command::Pause => self.pause_all(),
            Command::Faster { times } => self.change_speed(times),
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
            Command::Select { at } => self.begin_selection(cell(at))?,
            Command::SelectTo { at } => self.select_to(cell(at)),
            Command::SelectAll => self.select_all()?,
            Command::Cancel if self.preview.is_some() => self.preview = None,
            Command::Cancel => self.selection = None,
            Command::Clear => self.clear()?,
            Command::Crop => self.crop()?,
            Command::Fill { density, seed } => self.fill(density, seed)?,
            Command::Turn { turn } => self.turn(&turn)?,
            Command::SetRule { rule } => self.set_rule(rule.trim())?,

            Command::KeepHistory { is_on } => self.keep_history(is_on)?,
            Command::Pencil { state } => self.pencil = state.clamp(1, 6),
            Command::Find { needle } => self.find(&needle)?,
            Command::Replace { needle, with } => self.replace(&needle, &with)?,
            Command::Rewind { generations } => self.rewind(parse_count(generations.trim())?)?,

            Command::Paste { input, at } => {
                self.paste(&input, cell(at))?;
            }
            Command::Grab { at } => self.grab(cell(at))?,
            Command::DragTo { at } => self.drag_to(cell(at)),
            Command::Nudge { by } => {
                let [dx, dy] = by.map(|dots| i64::from(dots).saturating_mul(view.zoom() as i64));
                self.drag_to(self.anchor.translated(dx, dy)?);
            }
            Command::PutDown => self.put_down()?,
            Command::Open { input, name } => self.open(&input, name.as_deref())?,
            Command::OpenLink { link } => self.open_link(&link)?,

            Command::MarkBoard => self.mark_board()?,
            Command::SetEdges { edges } => self.set_edges(edges.parse()?)?,
            Command::RemoveBoard => self.remove_board()?,
        }
        Ok(())
    }

    /// Trails begin anew.
    fn set_trails(&mut self, is_on: bool) {
        self.trails = is_on.then(|| Trails::of(self.universe()));
    }

    fn fit(&mut self) {
        let (bounds, board) = (self.universe().extent(), self.board());
        // The ring around a board shows where its border matters.
        let ring = board.map(|board| board.with_margin(1).unwrap_or(board));
        let cells = bounds.into_iter().chain(ring).reduce(Rect::union);
        let scale = board.map_or(PATTERN_SCALE, |_| BOARD_SCALE);
        self.camera.fit(cells.unwrap_or(Rect::ONE_CELL), scale);
    }
}

impl fmt::Debug for Viewer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Viewer")
            .field("universe", self.universe())
            .field("camera", &self.camera)
            .finish_non_exhaustive()
    }
}
