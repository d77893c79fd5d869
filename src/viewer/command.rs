//! What a front end can tell the viewer. The page sends the same as JSON.

use serde::Deserialize;

use super::camera::{Pixel, Screen};
use super::export::ExportOptions;
use crate::geometry::Turn;

/// One thing for the [`Viewer`](super::Viewer) to do. Text is as it was typed. Places are pixels,
/// and where none is given it is the cell in the middle of the screen.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs)] // Each variant's comment covers its fields.
pub enum Command {
    /// The screen has a new size.
    Resize(Screen),
    /// Moves the view right and down.
    Pan { by: Pixel },
    /// Makes cells so many times as large, around a place.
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
    /// Pauses if it runs or is in a step, and otherwise runs.
    RunOrPause,
    /// Doubles the speed so many times, or halves it.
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

    /// Begins a stroke, which makes cells `alive` or dead. Without that it does what changes this cell.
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
    /// Changes the rule, and the grid too unless it `keeps_grid`. A History rule begins a history.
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
    /// Puts another pattern in those places. An empty text removes them.
    Replace { needle: String, with: String },
    /// Moves the selected objects back in time, or all.
    Rewind { generations: String },
    /// Replaces the selected cells, or all, with any that become them.
    Reverse { generations: String },
    /// Ends the finding, replacing or going back that is under way.
    StopTask,
    /// Asks for the verdict on the selection, or on all, within so many generations.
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
    /// Holds the preview by this pixel. If there is none, the selected cells become one.
    Grab { at: Option<Pixel> },
    /// Moves the preview, so that the cell by which it is held is at this pixel.
    DragTo { at: Option<Pixel> },
    /// Moves the middle of the preview to this pixel.
    CentreOn { at: Option<Pixel> },
    /// Moves the preview right and down by so many dots.
    Nudge { by: [i8; 2] },
    /// Adds the preview to the cells.
    PutDown,
    /// Replaces everything with a file's bytes or a built-in name. An array becomes a board.
    Open {
        #[serde(skip)]
        input: Vec<u8>,
        /// The file's, for a pattern that has none.
        name: Option<String>,
    },
    /// Replaces everything with what a link's fragment holds.
    OpenLink { link: String },
    /// Asks for the fragments of a link to the present, and of a small viewer of it.
    Link,
    /// Asks for the name of an export's file, and the command that writes the same.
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

    /// Makes the selection a board with infinite edges, or without one the cells on the screen.
    MarkBoard,
    /// Runs the board again from its start with these [`Edges`](crate::Edges).
    SetEdges { edges: String },
    /// Leaves the cells on the unbounded plane.
    RemoveBoard,
}

/// When a command may be carried out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    /// It neither reads nor changes cells, so it overtakes the commands that wait.
    AtOnce,
    /// It gives a step that is under way another end, and so need not wait for that.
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

    /// Whether cells that are being moved are put down first. The others act on those cells, drop them, or
    /// do not care.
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

    /// Whether a pause makes it pointless.
    pub(super) fn sets_out(&self) -> bool {
        matches!(
            self,
            Self::Run | Self::RunOrPause | Self::Step { .. } | Self::GoTo { .. }
        )
    }

    /// The place for the bytes that come with it.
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
