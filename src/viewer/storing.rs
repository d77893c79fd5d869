//! The viewer's side of its drawings: handing changes to the store, and opening, renaming and deleting.

use std::time::Duration;

use super::Viewer;
use super::drawings::{Change, Storage};
use super::record::{Content, Header};
use crate::error::{Error, Result};
use crate::pattern::Pattern;

impl Viewer {
    /// How long until there is a [change to store](Self::next_change), unless a command comes.
    pub fn time_to_next_change(&self) -> Duration {
        let drawings = &self.timeline.drawings;
        let has_one = drawings.has_wishes() || self.timeline.is_edited();
        (drawings.rest().filter(|_| has_one)).unwrap_or(Duration::MAX)
    }

    /// What the store should do now. No other change follows until this one is [`stored`](Self::stored).
    pub fn next_change(&mut self) -> Option<Change> {
        (self.time_to_next_change().is_zero()).then(|| self.last_change())?
    }

    /// Like `next_change`, but without the pause between changes, for a front end that is shutting down.
    pub fn last_change(&mut self) -> Option<Change> {
        self.timeline.drawings.rest()?;
        self.timeline.record_edit();
        self.pace.has_changed = true;
        self.timeline.drawings.next_change()
    }

    /// Reports whether the last change was stored. A change that failed is offered again a little later.
    pub fn stored(&mut self, outcome: Result<(), String>) {
        self.timeline.drawings.stored(outcome);
        self.pace.has_changed = true;
    }

    /// The status of the store of drawings.
    pub fn storage(&self) -> Storage {
        let mut storage = self
            .timeline
            .drawings
            .storage(self.timeline.recorded_drawing());
        storage.is_behind |= self.timeline.is_edited();
        storage
    }

    /// The name of the open drawing, or else of the pattern.
    pub(super) fn name(&self) -> Option<&str> {
        let given =
            (self.timeline.recorded_drawing()).and_then(|id| self.timeline.drawings.name(id));
        given.or(self.notes().name.as_deref())
    }

    /// `pattern` with that name.
    pub(super) fn named(&self, pattern: &Pattern) -> Pattern {
        pattern.clone().with_name(self.name().unwrap_or_default())
    }

    pub(super) fn open_drawing(&mut self, record: &[u8]) -> Result<()> {
        let (header, recorded) = Content::read(record)?;
        self.timeline.record_edit();
        let id = self.timeline.drawings.of_key(&header.key);
        let content = self.timeline.drawings.content(id).unwrap_or(recorded);
        self.open_document(&content.named_pattern().into(), false)?;
        self.timeline.adopt(content.window, Some(id));
        self.fit();
        Ok(())
    }

    pub(super) fn rename_drawing(&mut self, record: &[u8], name: &str) -> Result<()> {
        let (header, recorded) = Content::read(record)?;
        let named = Pattern::default().with_name(name);
        let name = named.name().ok_or(Error::invalid("type a name"))?;
        self.timeline.record_edit();
        let id = self.timeline.drawings.of_key(&header.key);
        self.timeline.drawings.rename(id, name, recorded);
        Ok(())
    }

    pub(super) fn delete_drawing(&mut self, key: &str) -> Result<()> {
        Header::check_key(key)?;
        self.timeline.record_edit();
        let id = self.timeline.drawings.of_key(key);
        self.timeline.drawings.delete(id);
        Ok(())
    }
}
