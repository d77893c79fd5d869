//! Undo and redo. Each action keeps the whole state before it, which is cheap: patterns are shared.

use super::Viewer;
use super::camera::Camera;
use super::timeline::{Moment, forget_oldest};
use super::tool::Selection;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;

/// What one undo takes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// All running and stepping between two other actions.
    Travel,
    /// All cells drawn without lifting the pointer.
    Stroke,
    Edit,
    /// An edit after which the cells lie elsewhere, so that undoing it also moves the view.
    Replacement,
}

struct State {
    moment: Moment,
    selection: Option<Selection>,
    camera: Option<Camera>,
}

#[derive(Default)]
pub(super) struct UndoStack {
    undo: Vec<State>,
    redo: Vec<State>,
    /// The latest action. More drawing joins a `Stroke` in the same undo, and more running joins a `Travel`.
    last_action: Option<Action>,
    /// Counts edits, undos and redos.
    changes: u64,
}

impl UndoStack {
    pub(super) fn last_action(&self) -> Option<Action> {
        self.last_action
    }

    pub(super) fn end_action(&mut self) {
        self.last_action.take_if(|action| *action == Action::Stroke);
    }

    pub(super) fn forget(&mut self) {
        (self.undo, self.redo, self.last_action) = Default::default();
    }

    /// Counts an edit that extends the latest action, such as one more cell of a stroke.
    pub(super) fn count_change(&mut self) {
        self.changes += 1;
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }
}

impl Viewer {
    fn state(&mut self, with_camera: bool) -> State {
        State {
            moment: self.timeline.moment(),
            selection: self.tool.selection().cloned(),
            camera: with_camera.then_some(self.view.camera),
        }
    }

    /// Pushes the present state on the undo stack. Call it just before an action that is sure to succeed.
    pub(super) fn remember(&mut self, action: Action) {
        let state = self.state(action == Action::Replacement);
        let history = &mut self.undo_stack;
        history.undo.push(state);
        forget_oldest(&mut history.undo, |state| &state.moment.present);
        history.redo.clear();
        history.last_action = Some(action);
        history.changes += u64::from(action != Action::Travel);
    }

    /// A number that changes with every edit.
    pub fn edits(&self) -> u64 {
        self.undo_stack.changes
    }

    /// Makes `pattern` the present, as one edit.
    pub(super) fn change_to(&mut self, pattern: Pattern) -> Result<()> {
        pattern.check_runs()?;
        if pattern != *self.timeline.present() {
            self.remember(Action::Edit);
            self.timeline.replace(pattern);
            self.cells_changed();
        }
        self.tool.stop_floating();
        Ok(())
    }

    /// Like `change_to`, for a change of the rule or the board, which begins no drawing.
    pub(super) fn change_setting(
        &mut self,
        pattern: Pattern,
        window: Option<Rect>,
        action: Action,
    ) -> Result<()> {
        pattern.check_runs()?;
        if pattern != *self.timeline.present() || window != self.timeline.window() {
            self.remember(action);
            self.timeline.branch(pattern, window);
            self.cells_changed();
        }
        Ok(())
    }

    /// Undoes the latest action. If there is a preview, it only cancels the preview.
    pub(super) fn undo(&mut self) {
        if self.has_preview() {
            self.tool.cancel();
        } else if let Some(earlier) = self.undo_stack.undo.pop() {
            let present = self.exchange(earlier);
            self.undo_stack.redo.push(present);
        }
    }

    pub(super) fn take_back_stroke(&mut self) {
        if let Some(earlier) =
            (self.undo_stack.undo).pop_if(|_| self.undo_stack.last_action == Some(Action::Stroke))
        {
            self.exchange(earlier);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(later) = self.undo_stack.redo.pop() {
            let present = self.exchange(later);
            self.undo_stack.undo.push(present);
        }
    }

    /// Goes to `other`, and returns the state that it leaves.
    fn exchange(&mut self, other: State) -> State {
        self.pause();
        let (left, before) = (
            self.state(other.camera.is_some()),
            self.timeline.generation(),
        );
        self.timeline.restore(other.moment);
        self.undo_stack.last_action = None;
        self.undo_stack.changes += 1;
        self.time_changed();
        self.tool.hold(other.selection);
        if let Some(camera) = other.camera {
            let screen = self.view.camera.screen();
            (self.view.camera, self.view.follow) = (camera, None);
            self.view.camera.resize(screen);
        }
        self.keep_in_view(before);
        left
    }
}
