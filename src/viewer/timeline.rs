//! A universe that can also go back.
//!
//! Life cannot be run backwards, so going back starts from an earlier state and runs forward. The *origins* are the
//! states that running cannot reproduce: the start, and each edit. *Shortcuts* are states saved during a run from an
//! origin, only to make going back faster.
//!
//! An origin that the user has drawn on belongs to a *drawing*. Further edits in the same generation continue that
//! drawing, and the first edit in another generation begins a new one.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::drawings::{DrawingId, Drawings};
use crate::error::{ErrorKind, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};
use crate::support::clock::Clock;
use crate::universe::Universe;

/// The running time between shortcuts. If saving a shortcut is slow, the gap is 20 times as long as the saving took.
const KEEP_AFTER: Duration = Duration::from_millis(100);

/// A list of states forgets its oldest beyond this length, or this many quadtree nodes.
const MOST_STATES: usize = 2000;
const MOST_NODES: usize = 1 << 24;

/// Drops the oldest of `states` until they are few and small enough. The newest two stay.
pub(super) fn forget_oldest<T>(states: &mut Vec<T>, pattern: impl Fn(&T) -> &Pattern) {
    let mut nodes = 0;
    let newest = states.iter().rev().take(MOST_STATES).take_while(|state| {
        nodes += pattern(state).sum_over_layers(|tree| tree.len() as u128) as usize;
        nodes <= MOST_NODES
    });
    let kept = newest.count().max(2);
    states.drain(..states.len().saturating_sub(kept));
}

struct Shortcut {
    origin: Arc<Pattern>,
    state: Arc<Pattern>,
    /// Counts the shortcuts from 1.
    number: u64,
}

#[derive(Clone, Default)]
struct Origin {
    state: Arc<Pattern>,
    drawing: Option<DrawingId>,
}

/// A snapshot of the timeline for undo: the current pattern, its origins and the board's window.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) present: Arc<Pattern>,
    origins: Vec<Origin>,
    window: Option<Rect>,
}

pub(super) struct Timeline {
    universe: Universe,
    /// The universe as a pattern, if that has been made since it last changed.
    present: Option<Arc<Pattern>>,
    /// The board with infinite edges, if one is marked. Under a rule with a grid, the grid is the board instead.
    window: Option<Rect>,
    /// The generation that the universe is on its way to.
    target: u64,
    /// Oldest first, and never empty.
    origins: Vec<Origin>,
    /// Whether the present is an edit that is not among the origins yet.
    is_edited: bool,
    pub(super) drawings: Drawings,
    shortcuts: Vec<Shortcut>,
    until_shortcut: Duration,
}

impl Timeline {
    /// An empty plane. `seed` is for the keys of the drawings.
    pub(super) fn new(seed: u64) -> Self {
        Self {
            universe: Universe::default(),
            present: None,
            window: None,
            target: 0,
            origins: vec![Origin::default()],
            is_edited: false,
            drawings: Drawings::new(seed),
            shortcuts: Vec::new(),
            until_shortcut: KEEP_AFTER,
        }
    }

    pub(super) fn window(&self) -> Option<Rect> {
        self.window
    }

    pub(super) fn universe(&self) -> &Universe {
        &self.universe
    }

    pub(super) fn generation(&self) -> u64 {
        self.universe.generation()
    }

    pub(super) fn target(&self) -> u64 {
        self.target
    }

    pub(super) fn is_busy(&self) -> bool {
        self.generation() < self.target
    }

    /// The earliest generation that it can go back to.
    pub(super) fn first_generation(&self) -> u64 {
        self.origins[0].state.generation
    }

    pub(super) fn present(&mut self) -> Arc<Pattern> {
        let make = || Arc::new(self.universe.to_pattern());
        Arc::clone(self.present.get_or_insert_with(make))
    }

    /// The state that the present follows from.
    pub(super) fn origin(&mut self) -> Arc<Pattern> {
        self.record_edit();
        Arc::clone(&self.last_origin().state)
    }

    fn last_origin(&self) -> &Origin {
        &self.origins[self.origins.len() - 1]
    }

    /// The drawing that the present follows from.
    pub(super) fn drawing(&mut self) -> Option<DrawingId> {
        self.record_edit();
        self.recorded_drawing()
    }

    /// Like `drawing`, but ignores an edit that is not recorded yet, and so is cheap.
    pub(super) fn recorded_drawing(&self) -> Option<DrawingId> {
        (self.last_origin().drawing).filter(|&id| self.drawings.exists(id))
    }

    /// Whether there is an edit that the drawings have not been told of.
    pub(super) fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Gives a pattern that has just been opened its board and its drawing, if it has them.
    pub(super) fn adopt(&mut self, window: Option<Rect>, drawing: Option<DrawingId>) {
        (self.window, self.origins[0].drawing) = (window, drawing);
        if let Some(drawing) = drawing {
            self.drawings
                .note_stored(drawing, &self.origins[0].state, window);
        }
    }

    /// Tells the universe how many generations are likely to be asked for. 0 means that the number is unknown.
    pub(super) fn expect(&mut self, generations: u64) {
        self.universe.announce(generations);
    }

    /// Changes a few cells in place. Drawing makes many such edits, so the universe is not copied to a pattern for
    /// each.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Universe) -> Result<()>) -> Result<()> {
        (self.present, self.is_edited) = (None, true);
        self.halt();
        change(&mut self.universe)
    }

    /// An edit that replaces the present. It must fit its rule's grid.
    pub(super) fn replace(&mut self, pattern: Pattern) {
        self.load(Arc::new(pattern));
        self.is_edited = true;
    }

    /// Begins anew with another pattern, which must fit its rule's grid.
    pub(super) fn open(&mut self, pattern: Pattern) {
        self.record_edit();
        let state = Arc::new(pattern);
        (self.universe, self.window) = (Universe::default(), None);
        self.load(Arc::clone(&state));
        self.origins = vec![Origin {
            state,
            drawing: None,
        }];
    }

    /// Like [`replace`](Self::replace), for a change of the rule or the board. Such a change never begins a drawing,
    /// and it updates the open drawing only if no cells are lost.
    pub(super) fn branch(&mut self, pattern: Pattern, window: Option<Rect>) {
        self.record_edit();
        let cells = |pattern: &Pattern| pattern.sum_over_layers(Tree::population);
        let keeps_all = cells(&pattern) == cells(&self.last_origin().state);
        let drawing = self.drawing_in(pattern.generation).filter(|_| keeps_all);
        self.window = window;
        self.load(Arc::new(pattern));
        self.mark_origin(drawing);
    }

    /// Like `branch`, for a changed copy of the latest origin. Earlier origins are dropped, so it becomes the start.
    pub(super) fn restart(&mut self, pattern: Pattern, window: Option<Rect>) {
        self.branch(pattern, window);
        self.origins.drain(..self.origins.len() - 1);
    }

    fn drawing_in(&self, generation: u64) -> Option<DrawingId> {
        (self.recorded_drawing()).filter(|_| self.last_origin().state.generation == generation)
    }

    fn mark_origin(&mut self, drawing: Option<DrawingId>) {
        let state = self.present();
        (self.origins).retain(|origin| origin.state.generation < state.generation);
        self.origins.push(Origin { state, drawing });
        forget_oldest(&mut self.origins, |origin| &origin.state);
        self.note_drawing();
    }

    fn note_drawing(&mut self) {
        if let Origin {
            state,
            drawing: Some(drawing),
        } = self.last_origin().clone()
        {
            self.drawings.note(drawing, &state, self.window);
        }
    }

    /// Makes any pending edit an origin, and updates its drawing. An edit that clears the whole plane leaves the
    /// drawing as it was, since the user is starting afresh.
    pub(super) fn record_edit(&mut self) {
        if std::mem::take(&mut self.is_edited) {
            let present = self.present();
            let earlier = self.drawing_in(present.generation);
            let drawing =
                (present.extent()).map(|_| earlier.unwrap_or_else(|| self.drawings.begin()));
            self.mark_origin(drawing);
        }
    }

    fn load(&mut self, state: Arc<Pattern>) {
        self.universe.replace(&state);
        (self.target, self.present) = (state.generation, Some(state));
    }

    pub(super) fn moment(&mut self) -> Moment {
        self.record_edit();
        Moment {
            present: self.present(),
            origins: self.origins.clone(),
            window: self.window,
        }
    }

    pub(super) fn restore(&mut self, moment: Moment) {
        self.record_edit();
        (self.origins, self.window) = (moment.origins, moment.window);
        self.load(moment.present);
        self.note_drawing();
    }

    pub(super) fn halt(&mut self) {
        self.target = self.generation();
    }

    /// Sets out for `target`, or for the first generation if that is later. Going back takes back
    /// the edits that were made since.
    pub(super) fn go_to(&mut self, target: u64) {
        self.record_edit();
        let target = target.max(self.first_generation());
        if target < self.generation() {
            self.origins
                .retain(|origin| origin.state.generation <= target);
            let origin = self.origin();
            let nearest = (self.shortcuts.iter())
                .filter(|it| Arc::ptr_eq(&it.origin, &origin) && it.state.generation <= target)
                .max_by_key(|it| it.state.generation);
            self.load(nearest.map_or(origin, |it| Arc::clone(&it.state)));
        }
        self.target = target;
    }

    /// Runs towards the target for at most `stride` generations, or until `should_stop` returns true. One slice of work
    /// is always done before `should_stop` is called.
    pub(super) fn work(
        &mut self,
        stride: u64,
        mut should_stop: impl FnMut() -> bool,
    ) -> Result<()> {
        if self.until_shortcut.is_zero() {
            self.keep_shortcut();
        }
        let (clock, mut is_first) = (Clock::default(), true);
        let (started, before) = (clock.now(), self.generation());
        let generations = stride.min(self.target - before);
        let outcome = self.universe.advance_with(generations, |_| {
            match !std::mem::take(&mut is_first) && should_stop() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        self.until_shortcut = self.until_shortcut.saturating_sub(clock.since(started));
        if self.generation() != before {
            self.present = None;
        }
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                self.halt();
                Err(error)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn keep_shortcut(&mut self) {
        let clock = Clock::default();
        let (started, number) = (
            clock.now(),
            self.shortcuts.last().map_or(1, |it| it.number + 1),
        );
        let (origin, state) = (self.origin(), self.present());
        self.shortcuts.push(Shortcut {
            origin,
            state,
            number,
        });
        self.until_shortcut = KEEP_AFTER.max(20 * clock.since(started));

        // Thin out old shortcuts: one whose number is divisible by 2^k is kept until 8 * 2^k newer ones have been made.
        // The gaps grow with age, so going back costs only a fraction of the running time that it undoes.
        (self.shortcuts).retain(|it| number - it.number < 8 << it.number.trailing_zeros());
        forget_oldest(&mut self.shortcuts, |it| &it.state);
    }
}
