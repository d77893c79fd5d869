//! Edits made in place: drawing, clearing, cropping, filling, and changing the rule.

use super::Viewer;
use super::tool::Held;
use super::undo::Action;
use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Rule, States};
use crate::support::text::grouped;

/// No line is drawn between two points of a stroke that are further apart than this, since the view must have jumped.
const LONGEST_LINE: u64 = 1 << 14;

/// The most cells that are filled at random at once.
const LARGEST_FILL: u128 = 1 << 26;

impl Viewer {
    pub(super) fn begin_stroke(&mut self, cell: Point, alive: Option<bool>) -> Result<()> {
        self.undo_stack.end_action();
        self.tool.anchor = cell;
        let is_drawn = match self.tool.pencil {
            1 => self.universe().get(cell),
            state => self.timeline.present().state(cell) == state,
        };
        self.tool.drawn_state = self.tool.pencil * u8::from(alive.unwrap_or(!is_drawn));
        self.draw_to(cell)
    }

    pub(super) fn draw_to(&mut self, to: Point) -> Result<()> {
        self.pause();
        let (from, alive) = (self.tool.anchor, self.tool.drawn_state % 2 == 1);
        let grid = self.universe().rule().grid().unwrap_or(Rect::PLANE);
        self.tool.anchor = to;
        let cells = line(from, to).filter(|&cell| grid.contains(cell));
        if self.tool.drawn_state > 1 || self.universe().marks().is_some() {
            let present = self.timeline.present();
            present.rule.check_keeps_history()?;
            let drawn = present.with_state(&Pattern::from_cells(cells)?, self.tool.drawn_state)?;
            if drawn != present.as_ref().clone().with_history() {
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
        if self.undo_stack.last_action() != Some(Action::Stroke) {
            self.remember(Action::Stroke);
        }
        self.undo_stack.count_change();
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        if self.tool.selection().is_none() {
            self.tool.held = Held::Nothing;
            return Ok(());
        }
        let rest = self.unselected()?;
        self.change_to(rest)
    }

    pub(super) fn crop(&mut self) -> Result<()> {
        let mut kept = Pattern::clone(&self.timeline.present()).erased(Rect::PLANE)?;
        kept = kept.union(&self.selected())?;
        self.change_to(kept)
    }

    pub(super) fn fill(&mut self, density: f64, seed: u64) -> Result<()> {
        let wanted = (self.tool.selected_area().or(self.board())).unwrap_or(self.visible());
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
        let filled = self.timeline.present().erased(area)?.union(&soup)?;
        self.change_to(filled)
    }

    /// If the cells do not fit the new rule's grid, they are moved to its middle, and the view moves with them.
    pub(super) fn set_rule(&mut self, text: &str, keeps_grid: bool) -> Result<()> {
        let (mut rule, states) = Rule::parse_with_states(text)?;
        let before = self.universe().rule();
        rule.grid = rule.grid.or(before.grid.filter(|_| keeps_grid));
        let mut pattern = Pattern::clone(&self.timeline.present()).with_rule(rule);
        if states != States::Two {
            pattern = pattern.with_history();
        }
        let outside = pattern
            .extent()
            .filter(|&cells| rule.check_holds(Some(cells)).is_err());
        let middle = |cells: Rect| {
            cells
                .top_left()
                .offset(cells.width() as i64 / 2, cells.height() as i64 / 2)
        };
        let Point { x, y } = outside.map(middle).unwrap_or_default();
        if outside.is_some() {
            pattern = pattern.translated(-x, -y)?;
        }
        let window = self.timeline.window().filter(|_| rule.grid == before.grid);
        self.change_setting(
            pattern,
            window,
            outside.map_or(Action::Edit, |_| Action::Replacement),
        )?;
        if outside.is_some() {
            (self.tool.held, self.view.follow) = (Held::Nothing, None);
            self.view.camera.travel((-x, -y), 1, [0, 1]);
            self.time_changed();
        }
        Ok(())
    }

    pub(super) fn keep_history(&mut self, is_on: bool) -> Result<()> {
        let (present, window) = (
            Pattern::clone(&self.timeline.present()),
            self.timeline.window(),
        );
        match is_on {
            true => self.change_setting(present.with_history(), window, Action::Edit),
            false => self.change_setting(present.without_history(), window, Action::Edit),
        }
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
