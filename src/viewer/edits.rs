//! Drawing, selecting, and what is done to a selection where it lies.

use super::Viewer;
use super::history::Action;
use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Rule, States};
use crate::support::text::grouped;

/// A stroke whose ends are further apart has been interrupted by a jump of the view.
const LONGEST_LINE: u64 = 1 << 14;

/// The most cells that are filled at random at once.
const LARGEST_FILL: u128 = 1 << 26;

impl Viewer {
    pub(super) fn begin_stroke(&mut self, cell: Point, alive: Option<bool>) -> Result<()> {
        self.history.end_action();
        self.anchor = cell;
        let is_drawn = match self.pencil {
            1 => self.universe().get(cell),
            state => self.timeline.present().state(cell) == state,
        };
        self.drawn_state = self.pencil * u8::from(alive.unwrap_or(!is_drawn));
        self.draw_to(cell)
    }

    pub(super) fn draw_to(&mut self, to: Point) -> Result<()> {
        self.finish_move()?;
        self.pause();
        let (from, alive) = (self.anchor, self.drawn_state % 2 == 1);
        let grid = self.universe().rule().grid().unwrap_or(Rect::PLANE);
        self.anchor = to;
        let cells = line(from, to).filter(|&cell| grid.contains(cell));
        if self.drawn_state > 1 || self.universe().marks().is_some() {
            let present = self.timeline.present();
            present.rule.check_keeps_history()?;
            let drawn = present.with_state(&Pattern::from_cells(cells)?, self.drawn_state)?;
            if drawn != *present {
                self.extend_stroke();
                self.timeline.replace(drawn);
            }
        } else {
            for cell in cells {
                if self.universe().get(cell) != alive {
                    self.extend_stroke();
                    self.timeline.edit(|universe| universe.set(cell, alive))?;
                }
            }
        }
        self.cells_changed();
        Ok(())
    }

    fn extend_stroke(&mut self) {
        if self.history.last_action() != Some(Action::Stroke) {
            self.remember(Action::Stroke);
        }
        self.history.count_change();
    }

    pub(super) fn begin_selection(&mut self, cell: Point) -> Result<()> {
        self.finish_move()?;
        self.anchor = cell;
        self.select_to(cell);
        Ok(())
    }

    pub(super) fn select_to(&mut self, cell: Point) {
        self.selection = Some(Rect::of_cell(self.anchor).union(Rect::of_cell(cell)));
    }

    pub(super) fn select_all(&mut self) -> Result<()> {
        self.finish_move()?;
        self.selection = self.universe().extent();
        Ok(())
    }

    /// The selected cells, or without a selection all.
    pub(crate) fn selected(&mut self) -> Pattern {
        match self.selection {
            Some(selection) => self.universe().to_pattern_in(selection),
            None => Pattern::clone(&self.timeline.present()),
        }
    }

    /// The present without its cells and marks in `area`.
    pub(super) fn present_outside(&mut self, area: Rect) -> Result<Pattern> {
        self.timeline.present().erased(area)
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        self.finish_move()?;
        let rest = self.present_outside(self.selection.unwrap_or(Rect::PLANE))?;
        self.change_to(rest)
    }

    pub(super) fn crop(&mut self) -> Result<()> {
        self.finish_move()?;
        let selected = self.selected();
        self.change_to(selected)
    }

    pub(super) fn fill(&mut self, density: f64, seed: u64) -> Result<()> {
        self.finish_move()?;
        let wanted = self.selection.or(self.board()).unwrap_or(self.visible());
        let grid = self.universe().rule().grid().unwrap_or(Rect::PLANE);
        let Some(area) = wanted.intersection(grid) else {
            return Err(Error::invalid("the selection lies outside the board"));
        };
        let (width, height) = (area.width(), area.height());
        if u128::from(width) * u128::from(height) > LARGEST_FILL {
            let (width, height, most) = (grouped(width), grouped(height), grouped(LARGEST_FILL));
            let message =
                format!("{width} by {height} is too large to fill: the most is {most} cells");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let soup = Board::random(width as usize, height as usize, density, seed)?;
        let soup = Pattern::from_board(&soup).translated(area.left, area.top)?;
        let filled = self.present_outside(area)?.union(&soup)?;
        self.change_to(filled)
    }

    pub(super) fn set_rule(&mut self, text: &str) -> Result<()> {
        let (mut rule, states) = Rule::parse_with_states(text)?;
        self.finish_move()?;
        if self.edges().is_some() {
            rule.grid = rule.grid.or(self.universe().rule().grid);
        }
        let present = Pattern::clone(&self.timeline.present());
        self.change_to(match states {
            States::Two => present.with_rule(rule),
            _ => present.with_rule(rule).with_history(),
        })
    }
}

/// The cells on the straight way from one to another, each touching the one before.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let length = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    let steps = if length > LONGEST_LINE { 0 } else { length };
    (0..=steps).rev().map(move |step| {
        let share = step as f64 / steps.max(1) as f64;
        let back = |from: i64, to: i64| ((from - to) as f64 * share).round() as i64;
        to.offset(back(from.x, to.x), back(from.y, to.y))
    })
}
