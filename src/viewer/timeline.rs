//! A universe that can also go back.
//!
//! Life cannot be run backwards, so going back starts from an earlier state and runs forward. The
//! *origins* are the states that follow from no other: the start, and each edit. *Shortcuts* are
//! states on the way from an origin, which only save time.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{ErrorKind, Result};
use crate::pattern::Pattern;
use crate::support::clock::Clock;
use crate::universe::Universe;

/// A shortcut is kept after this much running, or 20 times what keeping the last one took.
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

/// States after an edit that no file holds.
#[derive(Clone, Default)]
struct Unsaved {
    latest: Option<Arc<Pattern>>,
    /// The latest of each pattern that another has been opened over.
    replaced: Vec<Arc<Pattern>>,
}

/// All that is needed to come back to a present and its past.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) present: Arc<Pattern>,
    origins: Vec<Arc<Pattern>>,
    unsaved: Unsaved,
}

pub(super) struct Timeline {
    universe: Universe,
    /// The universe as a pattern, if that has been made since it last changed.
    present: Option<Arc<Pattern>>,
    /// The generation that the universe is on its way to.
    target: u64,
    /// Oldest first, and never empty.
    origins: Vec<Arc<Pattern>>,
    /// Whether the present is an edit that is not among the origins yet.
    is_edited: bool,
    unsaved: Unsaved,
    shortcuts: Vec<Shortcut>,
    until_shortcut: Duration,
}

/// An empty plane.
impl Default for Timeline {
    fn default() -> Self {
        Self {
            universe: Universe::default(),
            present: None,
            target: 0,
            origins: vec![Arc::default()],
            is_edited: false,
            unsaved: Unsaved::default(),
            shortcuts: Vec::new(),
            until_shortcut: KEEP_AFTER,
        }
    }
}

impl Timeline {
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
        self.origins[0].generation
    }

    pub(super) fn present(&mut self) -> Arc<Pattern> {
        let make = || Arc::new(self.universe.to_pattern());
        Arc::clone(self.present.get_or_insert_with(make))
    }

    /// The state that the present follows from.
    pub(super) fn origin(&mut self) -> Arc<Pattern> {
        self.record_edit();
        Arc::clone(&self.origins[self.origins.len() - 1])
    }

    /// Whether the pattern that is open has any.
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.is_edited || self.unsaved.latest.is_some()
    }

    pub(super) fn has_replaced_edits(&self) -> bool {
        !self.unsaved.replaced.is_empty()
    }

    /// Oldest first.
    pub(super) fn unsaved(&mut self) -> impl Iterator<Item = &Arc<Pattern>> {
        self.record_edit();
        self.unsaved.replaced.iter().chain(&self.unsaved.latest)
    }

    pub(super) fn mark_unsaved(&mut self) {
        self.unsaved.latest = Some(self.origin());
    }

    /// The present is in a file. A later generation does not save an edit, which may have died out.
    pub(super) fn mark_saved(&mut self) {
        self.record_edit();
        let present = self.present();
        self.unsaved
            .latest
            .take_if(|edited| edited.generation == present.generation);
    }

    /// Before another pattern is opened.
    pub(super) fn set_edits_aside(&mut self) {
        self.record_edit();
        self.unsaved.replaced.extend(self.unsaved.latest.take());
        forget_oldest(&mut self.unsaved.replaced, |state| state);
    }

    /// Changes a few cells. A drawing is many such edits, so no pattern is made of each.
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

    /// Begins anew, with no past. The pattern must fit its rule's grid.
    pub(super) fn restart(&mut self, pattern: Pattern) {
        self.record_edit();
        (self.universe, self.origins) = (Universe::default(), vec![Arc::new(pattern)]);
        self.load(Arc::clone(&self.origins[0]));
    }

    /// Like [`replace`](Self::replace), for a change that is not worth saving.
    pub(super) fn branch(&mut self, pattern: Pattern) {
        self.record_edit();
        self.load(Arc::new(pattern));
        self.mark_origin();
    }

    fn mark_origin(&mut self) {
        let present = self.present();
        (self.origins).retain(|origin| origin.generation < present.generation);
        self.origins.push(present);
        forget_oldest(&mut self.origins, |origin| origin);
    }

    fn record_edit(&mut self) {
        if std::mem::take(&mut self.is_edited) {
            self.mark_origin();
            self.unsaved.latest = Some(self.present());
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
            unsaved: self.unsaved.clone(),
        }
    }

    pub(super) fn restore(&mut self, moment: Moment) {
        (self.origins, self.unsaved, self.is_edited) = (moment.origins, moment.unsaved, false);
        self.load(moment.present);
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
            self.origins.retain(|origin| origin.generation <= target);
            let origin = self.origin();
            let nearest = (self.shortcuts.iter())
                .filter(|it| Arc::ptr_eq(&it.origin, &origin) && it.state.generation <= target)
                .max_by_key(|it| it.state.generation);
            self.load(nearest.map_or(origin, |it| Arc::clone(&it.state)));
        }
        self.target = target;
    }

    /// Runs towards the target for at most `stride` generations, or until `should_stop` says so. That
    /// is first asked after a slice of work.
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

        // Like the marks of a ruler, rounder numbers reach further. So the gaps grow with the age, and
        // going back costs a share of the time that it goes back by.
        (self.shortcuts).retain(|it| number - it.number < 8 << it.number.trailing_zeros());
        forget_oldest(&mut self.shortcuts, |it| &it.state);
    }
}
