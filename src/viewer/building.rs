//! A builder's edits: keeping a history, finding and replacing, and moving objects back.

use std::time::Duration;

use super::Viewer;
use super::preview::Incoming;
use crate::analysis::Match;
use crate::error::{Error, ErrorKind, Result};
use crate::pattern::Pattern;
use crate::support::poll::within;
use crate::support::text::counted;

/// The viewer takes no input during this work, so it gives up after so long.
const PATIENCE: Duration = Duration::from_secs(10);

/// Matches, and the generation and the count of edits that they are for.
pub(super) type Found = Option<(Vec<Match>, (u64, u64))>;

impl Viewer {
    pub(super) fn keep_history(&mut self, is_on: bool) -> Result<()> {
        self.finish_move()?;
        let present = Pattern::clone(&self.timeline.present());
        self.change_to(match is_on {
            true => present.with_history(),
            false => present.without_history(),
        })
    }

    /// The latest matches, unless the cells have changed since.
    pub(super) fn matches(&self) -> Option<&[Match]> {
        let (matches, when) = self.found.as_ref()?;
        (*when == (self.timeline.generation(), self.edits())).then_some(matches)
    }

    pub(super) fn find(&mut self, needle: &str) -> Result<()> {
        let matches = self.search(needle)?;
        self.found = Some((matches, (self.timeline.generation(), self.edits())));
        Ok(())
    }

    pub(super) fn replace(&mut self, needle: &str, with: &str) -> Result<()> {
        let with = match with.trim() {
            "" => Pattern::default(),
            text => read(text).map_err(|error| error.about("the replacement"))?,
        };
        let matches = self.search(needle)?;
        let replaced = (self.timeline.present()).replaced(&matches, &with, within(PATIENCE));
        self.change_to(replaced.map_err(out_of_patience)?)?;
        let places = counted(matches.len() as u64, "place");
        self.notices.push(format!("replaced in {places}"));
        Ok(())
    }

    /// Without a text the needle is the selection, whose top-left is then its 0,0.
    fn search(&mut self, needle: &str) -> Result<Vec<Match>> {
        self.finish_move()?;
        self.pause();
        let needle = match (needle.trim(), self.selection) {
            ("", Some(area)) => self.selected().translated(-area.left, -area.top)?,
            ("", None) => return Err(Error::invalid("name a pattern to find, or select one")),
            (text, _) => read(text)?,
        };
        let matches = self.timeline.present().find(&needle, within(PATIENCE));
        matches.map_err(out_of_patience)
    }

    /// It is an edit, so the generation stays.
    pub(super) fn rewind(&mut self, generations: u64) -> Result<()> {
        self.finish_move()?;
        self.pause();
        let now = self.selected();
        let earlier = now.rewound(generations, within(PATIENCE));
        let earlier = earlier.map_err(out_of_patience)?.cells_only();
        let moved = self.timeline.present().difference(&now)?.union(&earlier)?;
        self.change_to(moved)?;
        self.selection = self.selection.and(earlier.bounds());
        Ok(())
    }
}

/// A word that is no pattern's text is a name, and gets a suggestion if it is misspelt.
fn read(text: &str) -> Result<Pattern> {
    match Incoming::read(text.as_bytes()) {
        Err(_) if !text.contains(['!', '[', '\n']) => Pattern::named(text),
        incoming => Ok(incoming?.document.pattern().clone()),
    }
}

fn out_of_patience(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Cancelled => Error::new(
            ErrorKind::Cancelled,
            "this takes too long here: save the pattern, and use the command",
        ),
        _ => error,
    }
}
