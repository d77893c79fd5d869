//! The commands that a front end can give the viewer. The page sends them as JSON.

use serde::Deserialize;

use super::camera::{Pixel, Screen};
use super::export::ExportOptions;
use crate::geometry::Turn;

/// One thing for the [`Viewer`](super::Viewer) to do. Text fields hold what the user typed, unparsed. Positions are in
/// pixels, and a missing position means the cell in the middle of the screen.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs)] // Each variant's comment covers its fields.
pub enum Command {
    /// The screen has a new size.
    Resize(Screen),
    /// Moves the view right and down.
    Pan { by: Pixel },
    /// Makes cells `factor` times as large, keeping the position `at` still.
    Zoom { factor: f64, at: Option<Pixel> },
    /// Shows the whole pattern and board.
    Fit,
    /// Puts this cell in the middle.
    LookAt { x: String, y: String },
    /// Begins or ends moving the view with the ship in the selection, or with the whole pattern.
    Follow,
    /// Shows or hides where cells have lived.
    Trails,
    /// Shows or hides each cell's neighbours and fate, where cells are large enough.
    Fates,

    /// Runs at the present speed.
    Run,
    /// Stops at the generation reached, also within a step.
    Pause,
    /// Pauses if the viewer is running or in the middle of a step, and otherwise runs.
    RunOrPause,
    /// Doubles the speed `times` times. A negative number halves it instead.
    Faster { times: i32 },
    /// Makes each step run 2^`power` generations. Below 0, the steps are further apart.
    Speed { power: i32 },
    /// Goes on or back by one generation, or by one leap of the present speed.
    Step { back: bool, leap: bool },
    /// Goes on or back to a generation.
    GoTo { generation: String },
    /// Goes back to the latest edit, or to the start.
    Reset,
    /// Takes back the latest edit, or the run since it.
    Undo,
    /// Takes back an undo.
    Redo,

    /// Begins a stroke that makes cells `alive` or dead. If `alive` is `None`, the stroke toggles its first cell and
    /// gives the other cells the same state.
    Draw {
        at: Option<Pixel>,
        alive: Option<bool>,
    },
    /// Continues the stroke.
    DrawTo { at: Option<Pixel> },
    /// Undoes the stroke that is under way, which has turned out to be a pinch.
    TakeBackStroke,
    /// Begins a selection.
    Select { at: Option<Pixel> },
    /// Moves the selection's other corner.
    SelectTo { at: Option<Pixel> },
    /// Selects every live cell and mark.
    SelectAll,
    /// Drops the preview, or if there is none the selection.
    Cancel,
    /// Kills the selected cells, or drops those that are being pasted.
    Clear,
    /// Kills the cells outside the selection.
    Crop,
    /// Fills the selection, the board or the screen at random.
    Fill { density: f64, seed: u64 },
    /// Turns or flips the preview, the selection or everything.
    Turn { turn: Turn },
    /// Changes the rule. With `keeps_grid`, a rule that names no grid keeps the present one. A History rule turns on
    /// the states of LifeHistory.
    SetRule {
        rule: String,
        #[serde(default)]
        keeps_grid: bool,
    },

    /// Begins to keep the states of LifeHistory, or drops them.
    KeepHistory { is_on: bool },
    /// Sets the state that strokes draw, from 1 to 6.
    Pencil { state: u8 },
    /// Finds a pattern, given as text or by its name. An empty text stands for the selection.
    Find { needle: String },
    /// Replaces each match of `needle` with another pattern. If `with` is empty, the matches are removed.
    Replace { needle: String, with: String },
    /// Moves the selected objects, or all objects, back in time.
    Rewind { generations: String },
    /// Replaces the selected cells, or all cells, with a predecessor that becomes them after `generations`.
    Reverse { generations: String },
    /// Ends the finding, replacing or going back that is under way.
    StopTask,
    /// Asks for an analysis of the selection, or of the whole pattern, that runs for at most `generations`.
    Analyze { generations: String },

    /// Asks for the selected cells, or all, as RLE.
    Copy,
    /// Copies the selected cells and clears them.
    Cut,
    /// Makes a preview of a file's bytes or a built-in name, with its middle at a place.
    Paste {
        #[serde(skip)]
        input: Vec<u8>,
        at: Option<Pixel>,
    },
    /// Takes hold of the preview at this pixel. If there is no preview, the selected cells are lifted to make one.
    Grab { at: Option<Pixel> },
    /// Moves the preview, so that the cell by which it is held is at this pixel.
    DragTo { at: Option<Pixel> },
    /// Moves the middle of the preview to this pixel.
    CentreOn { at: Option<Pixel> },
    /// Moves the preview right and down by a number of dots.
    Nudge { by: [i8; 2] },
    /// Adds the preview to the cells.
    PutDown,
    /// Replaces everything with a file's bytes or a built-in name. An array becomes a board.
    Open {
        #[serde(skip)]
        input: Vec<u8>,
        /// The file's name, which is given to a pattern that has no name of its own.
        name: Option<String>,
    },
    /// Replaces everything with what a link's fragment holds.
    OpenLink { link: String },
    /// Asks for the URL fragments of two links to the present state: one for the full page and one for embedding.
    Link,
    /// Asks for an export's file name, and for the command line that writes the same file.
    Describe(ExportOptions),
    /// Asks for a file.
    Export(ExportOptions),

    /// Replaces everything with the drawing in a stored record.
    OpenDrawing {
        #[serde(skip)]
        input: Vec<u8>,
    },
    /// Gives the drawing in a stored record another name.
    RenameDrawing {
        #[serde(skip)]
        input: Vec<u8>,
        name: String,
    },
    /// Removes the record of this key from the store.
    DeleteDrawing { key: String },

    /// Makes the selection a board with infinite edges. With no selection, the board surrounds the visible cells.
    MarkBoard,
    /// Runs the board again from its start with these [`Edges`](crate::Edges).
    SetEdges { edges: String },
    /// Leaves the cells on the unbounded plane.
    RemoveBoard,
}

/// When a command may be carried out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    /// The command neither reads nor changes cells, so it overtakes the commands that wait.
    AtOnce,
    /// The command redirects or ends any step that is under way, so it need not wait for that step to finish.
    DuringStep,
    AfterStep,
}

impl Command {
    pub(super) fn timing(&self) -> Timing {
        use Command::*;
        match self {
            Resize(_)
            | Pan { .. }
            | Zoom { .. }
            | Fit
            | LookAt { .. }
            | Follow
            | Trails
            | Fates => Timing::AtOnce,
            Faster { .. }
            | Speed { .. }
            | Pause
            | StopTask
            | RenameDrawing { .. }
            | DeleteDrawing { .. } => Timing::AtOnce,
            Run | RunOrPause | Step { .. } | GoTo { .. } | Reset | Undo | Redo => {
                Timing::DuringStep
            }
            Open { .. } | OpenLink { .. } | OpenDrawing { .. } => Timing::DuringStep,
            _ => Timing::AfterStep,
        }
    }

    /// Whether cells that the user is moving must be put down before this command runs. The other commands act on those
    /// cells, drop them, or do not depend on them.
    pub(super) fn ends_a_move(&self) -> bool {
        use Command::*;
        let keeps_them = matches!(
            self,
            Grab { .. } | DragTo { .. } | CentreOn { .. } | Nudge { .. } | Turn { .. } | PutDown
        );
        let drops_them = matches!(
            self,
            Cancel | Undo | Redo | Open { .. } | OpenLink { .. } | OpenDrawing { .. }
        );
        let does_not_care =
            self.timing() == Timing::AtOnce || matches!(self, Pencil { .. } | Describe(_));
        !(keeps_them || drops_them || does_not_care)
    }

    /// Whether the command starts a run or a step, so that a pause should drop it from the queue.
    pub(super) fn sets_out(&self) -> bool {
        matches!(
            self,
            Self::Run | Self::RunOrPause | Self::Step { .. } | Self::GoTo { .. }
        )
    }

    /// The field that receives the bytes sent along with the command, if it takes any.
    pub(crate) fn input_mut(&mut self) -> Option<&mut Vec<u8>> {
        use Command::*;
        match self {
            Open { input, .. }
            | Paste { input, .. }
            | OpenDrawing { input }
            | RenameDrawing { input, .. } => Some(input),
            _ => None,
        }
    }
}
