//! What is on the screen: a shade for each dot, the marks above them, and the figures.

use super::Viewer;
use super::camera::Area;
use super::dots::Dots;
use super::drawings::Storage;
use super::fates::fates;
use super::tool::Source;
use crate::board::Edges;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::stepper::border::Border;

/// Fates are shown only when a cell is at least this many pixels wide, which leaves room for a digit.
const SMALLEST_FATE_SCALE: f64 = 12.0;

/// The most matches that are listed, and the most that are outlined on the screen.
const MOST_LISTED: usize = 100;
const MOST_OUTLINED: usize = 2000;

/// If a border changes more cells than this, none gets a ring.
const MOST_RINGED: u128 = 500;

/// What the latest search has found.
#[derive(Clone, Debug)]
pub(crate) struct Matches {
    pub(crate) count: usize,
    pub(crate) first: Vec<(Rect, String)>,
    pub(crate) on_screen: Vec<Area>,
}

/// A rectangle of cells, and where it is on the screen.
pub(crate) type Marked = (Rect, Area);

/// All that a front end shows.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The cells.
    pub dots: Dots,
    /// The side of a cell, in pixels.
    pub scale: f64,
    /// The cell in the middle of the screen, and where it is.
    pub centre: (Point, Area),
    /// Where a bounded grid or a marked window is.
    pub board: Option<Marked>,
    /// Where the preview is.
    pub preview: Option<Marked>,
    /// The latest generations with their populations. The last is the present.
    pub curve: Vec<(u64, u128)>,
    /// The rule.
    pub rule: Rule,
    /// The speed, in words.
    pub speed: String,
    /// Whether the pattern is running, rather than paused.
    pub is_running: bool,
    /// The generation that a step is on its way to.
    pub target: Option<u64>,
    /// Whether the view moves with the pattern.
    pub is_following: bool,
    /// How many commands wait for a step or a task.
    pub waiting: usize,
    /// The status of the store of drawings.
    pub storage: Storage,

    /// Each step runs two to the power of this many generations.
    pub(crate) speed_power: i32,
    /// If no live cell is on the screen, the direction to the pattern: in degrees, clockwise from east.
    pub(crate) bearing: Option<f64>,
    pub(crate) selection: Option<Marked>,
    /// The fate of each dot's cell. Empty if fates are not shown.
    pub(crate) fates: Vec<u8>,
    pub(crate) edges: Option<Edges>,
    pub(crate) border: Option<(Border, Vec<Area>)>,
    pub(crate) is_array_pasted: bool,
    pub(crate) matches: Option<Matches>,
    pub(crate) has_history: bool,
    pub(crate) pencil: u8,
    pub(crate) has_trails: bool,
    pub(crate) shows_fates: bool,
    pub(crate) can_go_back: bool,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    pub(crate) name: Option<String>,
    /// A description of the task that is holding up the queue, such as "finding".
    pub(crate) task: Option<&'static str>,
}

impl Viewer {
    /// The screen as it is now.
    pub fn frame(&mut self) -> Frame {
        self.pace.has_changed = false;
        let is_terminal = self.view.camera.screen().is_terminal;
        let border = (!is_terminal).then(|| self.border()).flatten();
        let (camera, timeline, universe) = (&self.view.camera, &self.timeline, self.universe());
        let marked = |cells: Rect| (cells, camera.area_of(cells));
        let cell_area = |&cell: &Point| camera.area_of(Rect::of_cell(cell));
        let has_fates =
            self.view.shows_fates && !self.has_preview() && camera.scale() >= SMALLEST_FATE_SCALE;
        let fates = has_fates.then(|| fates(universe, camera.window()));
        let dots = self.dots();
        let is_empty = (dots.shades.chunks(256))
            .all(|some| some.iter().fold(0, |all, dot| all | dot) & !Dots::TRAIL == 0);
        let bearing = |bounds: Rect| {
            let (from, to) = (camera.centre(), bounds.centre());
            ((to.y - from.y) as f64)
                .atan2((to.x - from.x) as f64)
                .to_degrees()
        };
        Frame {
            bearing: is_empty.then(|| universe.bounds()).flatten().map(bearing),
            speed_power: self.pace.speed,
            dots,
            scale: camera.scale(),
            centre: (camera.centre(), cell_area(&camera.centre())),
            board: self.board().or(universe.rule().grid()).map(marked),
            preview: self.tool.preview().map(|preview| marked(preview.frame)),
            curve: self.curve.latest().to_vec(),
            rule: universe.rule(),
            speed: self.speed_in_words(),
            is_running: self.pace.is_running,
            target: timeline.is_busy().then(|| timeline.target()),
            is_following: self.view.follow.is_some(),
            selection: self.tool.selected_area().map(marked),
            fates: fates.flatten().unwrap_or_default(),
            edges: self.edges(),
            border: border.map(|border| {
                let cells = match &border {
                    Border::Matters(_, cells) if cells.population() <= MOST_RINGED => {
                        cells.cells().map(|cell| cell_area(&cell)).collect()
                    }
                    _ => Vec::new(),
                };
                (border, cells)
            }),
            is_array_pasted: (self.tool.preview())
                .is_some_and(|it| matches!(it.source, Source::Pasted { is_array: true, .. })),
            matches: self.matches().map(|all| Matches {
                count: all.len(),
                first: all.iter().take(MOST_LISTED).cloned().collect(),
                on_screen: (all.iter().map(|found| found.0))
                    .filter(|cells| cells.intersection(camera.window()).is_some())
                    .take(MOST_OUTLINED)
                    .map(|cells| camera.area_of(cells))
                    .collect(),
            }),
            has_history: universe.marks().is_some(),
            pencil: self.tool.pencil,
            has_trails: self.view.trails.is_some(),
            shows_fates: self.view.shows_fates,
            can_go_back: timeline.generation() > timeline.first_generation(),
            can_undo: self.undo_stack.can_undo() || self.has_preview(),
            can_redo: self.undo_stack.can_redo(),
            waiting: self.queue.len(),
            task: self.queue.task(),
            storage: self.storage(),
            name: self.name().map(String::from),
        }
    }
}
