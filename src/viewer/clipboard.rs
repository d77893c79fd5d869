//! Copying, cutting and pasting.

use super::Viewer;
use super::opening::Incoming;
use super::tool::{Held, Preview, Source};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::geometry::Point;
use crate::io::Document;
use crate::rule::Rule;

impl Viewer {
    /// Returns the selection or the preview as RLE, or the whole pattern if there is neither.
    pub(super) fn copy(&mut self) -> Result<Vec<u8>> {
        let rule = self.universe().rule().without_grid();
        let pattern = match &self.tool.held {
            Held::Nothing => self.selected(),
            Held::Selection(_) => self.selected().states_only().with_rule(rule),
            Held::Preview(preview) => preview.placed()?.with_rule(rule),
        };
        if pattern.extent().is_none() {
            return Err(Error::invalid("there is no cell to copy"));
        }
        let mut text = Vec::new();
        Document::from(pattern).write(Format::Rle, &mut text)?;
        Ok(text)
    }

    pub(super) fn cut(&mut self) -> Result<Vec<u8>> {
        if matches!(self.tool.held, Held::Nothing) {
            return Err(Error::invalid("select the cells to cut first"));
        }
        let text = self.copy()?;
        self.clear().map(|()| text)
    }

    /// Makes a preview of the pasted cells. An array opens as a board instead, unless a drawing is open. A pattern with
    /// a grid also opens if the plane is empty.
    pub(super) fn paste(&mut self, bytes: &[u8], middle: Point) -> Result<()> {
        let (own, is_empty) = (self.universe().rule(), self.universe().extent().is_none());
        let incoming = Incoming::read(bytes, own)?;
        let (pattern, is_array) = (incoming.document.pattern(), incoming.is_array);
        let brings_grid = pattern.rule.grid.is_some() && pattern.rule.grid != own.grid;
        if (is_array && self.timeline.drawing().is_none()) || (brings_grid && is_empty) {
            self.open_document(&incoming.document, is_array)?;
        } else {
            let bounds =
                (pattern.extent()).ok_or(Error::invalid("there is no live cell to paste"))?;
            let frame = incoming.document.frame().unwrap_or(bounds);
            // A paste on an empty plane brings its rule, but a built-in pattern does not replace a chosen rule.
            let brings_rule =
                is_empty && !(incoming.is_built_in && own.without_grid() != Rule::default());
            let differs = incoming.names_rule && (brings_grid || pattern.rule.table != own.table);
            let rule = (differs && brings_rule).then_some(pattern.rule);
            let preview = Preview::new(pattern, frame, Source::Pasted { is_array, rule })?;
            if differs && !brings_rule {
                let theirs = pattern.rule;
                self.notify(format!(
                    "these cells are meant for {theirs}, and the rule here is {own}"
                ));
            }
            (self.tool.held, self.tool.anchor) = (Held::Preview(preview.into()), frame.centre());
            self.tool.drag_to(middle);
        }
        (incoming.remarks.into_iter()).for_each(|remark| self.notify(remark));
        Ok(())
    }
}
