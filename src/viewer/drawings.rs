//! Keeps every drawing as it is made.
//!
//! The front end has a store of *records*, each under a key, and the viewer tells it what to change. No
//! record is ever written over: an edit stores a new one under a fresh key, and only then removes the one
//! that it replaces. So a crash leaves a whole record, and two viewers that edit one drawing end up with a
//! record each. Nobody needs a lock.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::record::Content;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::support::clock::Clock;
use crate::support::hash::scramble;

/// After storing a change, the viewer waits twice as long as the storing took, within these bounds.
const SHORTEST_REST: Duration = Duration::from_millis(100);
const LONGEST_REST: Duration = Duration::from_millis(400);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

pub(super) type DrawingId = usize;

/// What the store is to do, in this order.
#[derive(Clone, Debug)]
pub struct Change {
    /// The key of a new record. `None` if the drawing is deleted.
    pub adds: Option<String>,
    /// The key of a record to remove, if it still exists.
    pub removes: Option<String>,
    content: Option<Content>,
}

impl Change {
    /// The bytes of the new record. For a large pattern they take a while.
    ///
    /// # Errors
    ///
    /// If the cells are too many for a file.
    pub fn record(&self) -> Result<Vec<u8>> {
        let new = self.content.as_ref().zip(self.adds.as_deref());
        new.map_or(Ok(Vec::new()), |(content, key)| {
            content.to_record(key, None)
        })
    }

    /// The cells of the new record.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.content.as_ref().map(|content| &*content.pattern)
    }
}

/// The status of the store of drawings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Storage {
    /// How many changes have been stored. When it rises, a list of the records is out of date.
    pub changes: u64,
    /// Whether some edit is not stored yet.
    pub is_behind: bool,
    /// Why the last attempt to store a change failed.
    pub fault: Option<String>,
    /// The key of the open drawing's record.
    pub key: Option<String>,
}

#[derive(Default)]
struct Drawing {
    /// The key of the drawing's record in the store.
    key: Option<String>,
    /// The name that the user has given the drawing. It is kept outside the undo stack, so an undo leaves it alone.
    name: Option<String>,
    /// The cells that were last noted for the drawing.
    pattern: Weak<Pattern>,
    window: Option<Rect>,
    is_deleted: bool,
}

pub(super) struct Drawings {
    all: Vec<Drawing>,
    /// The changes that wait to be stored, at most one for each drawing. `None` deletes the drawing.
    wanted: VecDeque<(DrawingId, Option<Content>)>,
    /// The change that the front end is making, and since when.
    under_way: Option<(DrawingId, Change, Duration)>,
    next_change: Duration,
    last_key: u64,
    changes: u64,
    fault: Option<String>,
}

impl Drawings {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            all: Vec::new(),
            wanted: VecDeque::new(),
            under_way: None,
            next_change: Duration::ZERO,
            last_key: seed,
            changes: 0,
            fault: None,
        }
    }

    pub(super) fn begin(&mut self) -> DrawingId {
        self.all.push(Drawing::default());
        self.all.len() - 1
    }

    /// Finds the drawing whose record has `key`, or adds one: the record may come from another viewer.
    pub(super) fn of_key(&mut self, key: &str) -> DrawingId {
        let is_its = |id: &DrawingId| {
            [self.all[*id].key.as_deref(), self.newest_key(*id)].contains(&Some(key))
        };
        (0..self.all.len()).find(is_its).unwrap_or_else(|| {
            let id = self.begin();
            self.all[id].key = Some(key.into());
            id
        })
    }

    /// The key of the drawing's record that is being stored, or else of its last stored record.
    pub(super) fn newest_key(&self, id: DrawingId) -> Option<&str> {
        match &self.under_way {
            Some((own, change, _)) if *own == id => change.adds.as_deref(),
            _ => self.all[id].key.as_deref(),
        }
    }

    pub(super) fn name(&self, id: DrawingId) -> Option<&str> {
        self.all[id].name.as_deref()
    }

    /// The drawing as this viewer has it, which may be ahead of any record.
    pub(super) fn content(&self, id: DrawingId) -> Option<Content> {
        let drawing = &self.all[id];
        Some(Content {
            pattern: drawing.pattern.upgrade()?,
            window: drawing.window,
            name: drawing.name.clone(),
        })
    }

    /// Sets the drawing's cells to `pattern` without queueing a change, because the store already has them.
    pub(super) fn note_stored(
        &mut self,
        id: DrawingId,
        pattern: &Arc<Pattern>,
        window: Option<Rect>,
    ) {
        (self.all[id].pattern, self.all[id].window) = (Arc::downgrade(pattern), window);
    }

    /// Sets the drawing's cells to `pattern`, and queues a change for the store unless they are the same as before.
    pub(super) fn note(&mut self, id: DrawingId, pattern: &Arc<Pattern>, window: Option<Rect>) {
        let drawing = &self.all[id];
        if !drawing.is_deleted && !std::ptr::eq(drawing.pattern.as_ptr(), Arc::as_ptr(pattern)) {
            self.note_stored(id, pattern, window);
            self.want(id, self.content(id));
        }
    }

    pub(super) fn rename(&mut self, id: DrawingId, name: &str, recorded: Content) {
        let name = Some(name.to_owned());
        self.all[id].name.clone_from(&name);
        self.want(
            id,
            Some(self.content(id).unwrap_or(Content { name, ..recorded })),
        );
    }

    pub(super) fn delete(&mut self, id: DrawingId) {
        self.all[id].is_deleted = true;
        self.want(id, None);
    }

    pub(super) fn exists(&self, id: DrawingId) -> bool {
        !self.all[id].is_deleted
    }

    pub(super) fn want(&mut self, id: DrawingId, content: Option<Content>) {
        self.wanted.retain(|&(other, _)| other != id);
        self.wanted.push_back((id, content));
    }

    pub(super) fn is_behind(&self, id: DrawingId) -> bool {
        let mut ids = self
            .wanted
            .iter()
            .map(|it| it.0)
            .chain(self.under_way.as_ref().map(|it| it.0));
        ids.any(|other| other == id)
    }

    /// How long until the store may be given a change. `None` while it is making one.
    pub(super) fn rest(&self) -> Option<Duration> {
        (self.under_way.is_none()).then(|| self.next_change.saturating_sub(Clock::default().now()))
    }

    pub(super) fn has_wishes(&self) -> bool {
        !self.wanted.is_empty()
    }

    pub(super) fn next_change(&mut self) -> Option<Change> {
        let (id, content) = self.wanted.pop_front()?;
        self.last_key = scramble(self.last_key);
        let change = Change {
            adds: content.as_ref().map(|_| format!("{:016x}", self.last_key)),
            removes: self.all[id].key.clone(),
            content,
        };
        self.under_way = Some((id, change.clone(), Clock::default().now()));
        Some(change)
    }

    pub(super) fn stored(&mut self, outcome: Result<(), String>) {
        let Some((id, change, since)) = self.under_way.take() else {
            return;
        };
        let now = Clock::default().now();
        if outcome.is_ok() {
            (self.all[id].key, self.changes) = (change.adds, self.changes + 1);
            self.next_change = now + (2 * (now - since)).clamp(SHORTEST_REST, LONGEST_REST);
        } else {
            self.next_change = now + REST_AFTER_FAILURE;
            if !self.is_behind(id) {
                self.want(id, change.content);
            }
        }
        // A success clears the fault only when no change waits, since the fault may belong to another drawing.
        self.fault = outcome
            .err()
            .or(self.fault.take().filter(|_| self.has_wishes()));
    }

    pub(super) fn storage(&self, open: Option<DrawingId>) -> Storage {
        Storage {
            changes: self.changes,
            is_behind: self.has_wishes() || self.under_way.is_some(),
            fault: self.fault.clone(),
            key: open.and_then(|id| self.all[id].key.clone()),
        }
    }
}
