//! Lifting cells, turning them, and putting them down.

use super::Viewer;
use super::tool::{Held, Preview, Selection, Source, Split};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Turn};
use crate::pattern::Pattern;

impl Viewer {
    /// The selected cells, or without a selection all.
    pub(super) fn selected(&mut self) -> Pattern {
        match self.tool.selection() {
            Some(Selection {
                floating: Some(split),
                ..
            }) => split.selected.clone(),
            Some(selection) => self.universe().to_pattern_in(selection.area),
            None => Pattern::clone(&self.timeline.present()),
        }
    }

    /// The cells that are not [selected](Self::selected).
    pub(super) fn unselected(&mut self) -> Result<Pattern> {
        match self.tool.selection() {
            Some(Selection {
                floating: Some(split),
                ..
            }) => Ok(split.rest.clone()),
            selection => {
                (self.timeline.present()).erased(selection.map_or(Rect::PLANE, |it| it.area))
            }
        }
    }

    fn lifted(&mut self) -> Result<Preview> {
        let everything = self.board().into_iter().chain(self.universe().extent());
        let area = self.tool.selected_area().or(everything.reduce(Rect::hull));
        let area = area.ok_or(Error::invalid("there is no live cell"))?;
        let source = Source::Lifted {
            area,
            rest: self.unselected()?,
            selection: self.tool.selection().cloned(),
        };
        Preview::new(&self.selected(), area, source)
    }

    pub(super) fn grab(&mut self, cell: Point) -> Result<()> {
        if !self.has_preview() {
            self.tool.held = Held::Preview(self.lifted()?.into());
            self.pause();
        }
        self.tool.anchor = cell;
        Ok(())
    }

    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        match &mut self.tool.held {
            Held::Preview(preview) => **preview = preview.turned(turn)?,
            _ => {
                let turned = self.lifted()?.turned(turn)?;
                self.add(&turned)?;
            }
        }
        let rule = self.universe().rule();
        if !rule.table.is_symmetric_under(turn) {
            self.notify(format!(
                "under {rule}, cells that are turned this way run differently"
            ));
        }
        Ok(())
    }

    /// After an error the preview stays, to be put down elsewhere.
    pub(super) fn put_down(&mut self) -> Result<()> {
        let Some(preview) = self.tool.preview().cloned() else {
            return Ok(());
        };
        // Drop the preview first, so that an undo restores the selection from before the preview.
        self.tool.cancel();
        (self.add(&preview)).inspect_err(|_| self.tool.held = Held::Preview(preview.into()))
    }

    /// Puts down cells that were lifted. Pasted ones go on waiting for their click.
    pub(super) fn end_move(&mut self) -> Result<()> {
        match self.tool.preview().map(|preview| &preview.source) {
            Some(Source::Lifted { .. }) => self.put_down(),
            _ => Ok(()),
        }
    }

    fn add(&mut self, preview: &Preview) -> Result<()> {
        let (placed, mut rest) = (preview.placed()?, Pattern::clone(&self.timeline.present()));
        match &preview.source {
            Source::Lifted { rest: left, .. } => rest = left.clone(),
            Source::Pasted {
                rule: Some(rule), ..
            } if rest.extent().is_none() => rest.rule.table = rule.table,
            Source::Pasted { .. } => {}
        }
        if rest.rule.check_holds(placed.extent()).is_err() {
            return Err(Error::invalid(
                "some of these cells would lie outside the board",
            ));
        }
        self.change_to(rest.union(&placed)?)?;
        if let Source::Lifted {
            selection: Some(_), ..
        } = preview.source
        {
            let selected = placed.with_rule(rest.rule).with_generation(rest.generation);
            self.tool.held = Held::Selection(Selection {
                area: preview.frame,
                floating: Some(Split { selected, rest }.into()),
            });
        }
        Ok(())
    }
}
