//! Reads what the user gives, and replaces everything with it.

use super::Viewer;
use super::running::{BOARD_SPEED, FIRST_SPEED};
use super::tool::Tool;
use super::undo::Action;
use crate::board::Edges;
use crate::error::Result;
use crate::io::{Document, Input};
use crate::rule::Rule;
use crate::stepper::border::with_edges;
use crate::support::text::grouped;

/// Input longer than this is not looked up as a built-in name.
const LONGEST_NAME: usize = 200;

/// What a file, the clipboard or a name gives.
pub(super) struct Incoming {
    pub(super) document: Document,
    pub(super) is_array: bool,
    pub(super) is_built_in: bool,
    pub(super) names_rule: bool,
    pub(super) remarks: Vec<String>,
}

impl Incoming {
    /// An array that names no rule gets the rule `chosen`. The bytes are never treated as a path on the disk.
    pub(super) fn read(bytes: &[u8], chosen: Rule) -> Result<Self> {
        let name = str::from_utf8(bytes)
            .ok()
            .filter(|it| it.len() <= LONGEST_NAME);
        let named = name.and_then(|name| Input::named(name.trim(), None).ok());
        let is_built_in = named.is_some();
        let mut input = named.map_or_else(|| Input::marked(bytes, None), Ok)?;
        let mut remarks: Vec<String> = input.remarks().map(String::from).collect();
        if input.is_many() {
            let count = grouped(input.count() as u64);
            remarks.push(format!("this is the first of {count} boards"));
            input = input.frame(0)?;
        }
        let (is_array, names_rule) = (input.stack().is_some(), input.names_rule());
        if is_array && !names_rule {
            input = input.with_rule(chosen.without_grid());
        }
        Ok(Self {
            document: input.into_document()?,
            is_array,
            is_built_in,
            names_rule,
            remarks,
        })
    }
}

impl Viewer {
    pub(super) fn open(&mut self, bytes: &[u8], file_name: Option<&str>) -> Result<()> {
        let mut incoming = Incoming::read(bytes, self.universe().rule())?;
        let (pattern, frame) = (incoming.document.pattern(), incoming.document.frame());
        if let (None, Some(name), Some(frame)) = (pattern.name(), file_name, frame) {
            let stem = name.split('.').next().unwrap_or(name);
            incoming.document = Document::new(&pattern.clone().with_name(stem), frame);
        }
        self.open_document(&incoming.document, incoming.is_array)?;
        (incoming.remarks.into_iter()).for_each(|remark| self.notify(remark));
        Ok(())
    }

    pub(super) fn open_document(&mut self, document: &Document, as_board: bool) -> Result<()> {
        let mut pattern = document.pattern().clone();
        let frame = document.frame().filter(|frame| !frame.is_empty());
        if let Some(frame) = frame.filter(|_| as_board && pattern.rule.grid.is_none()) {
            (pattern, _) = with_edges(&pattern, frame, Edges::Dead)?;
        }
        pattern.check_runs()?;
        self.pause();
        self.remember(Action::Replacement);
        self.timeline.open(pattern);
        (self.tool, self.view.follow) = (Tool::default(), None);
        self.pace.speed = if as_board { BOARD_SPEED } else { FIRST_SPEED };
        self.view.shows_fates = as_board;
        self.curve = Default::default();
        self.time_changed();
        self.fit();
        Ok(())
    }
}
