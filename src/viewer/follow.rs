//! Moving the view with the pattern. A ship's box wobbles, so the view goes at its true velocity.

use super::{PATTERN_SCALE, Viewer};
use crate::analysis::{Analyzer, Kind};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The analysis that looks for a velocity gets so many generations, and so many cells times generations.
const MOST_GENERATIONS: u64 = 1 << 12;
const MOST_WORK: u128 = 1 << 22;
const MOST_CELLS: u128 = 100_000;

#[derive(Clone, Copy)]
pub(super) enum Follow {
    /// So many cells in each period, under this rule.
    Velocity((i64, i64), u64, Rule),
    /// Whenever the pattern leaves the screen, it is fitted again. After a zoom in, only its middle is kept in view.
    Bounds,
}

impl Viewer {
    pub(super) fn begin_following(&mut self) {
        let bounds = match self.tool.selected_area() {
            Some(area) => self.universe().bounds_in(area),
            None => self.universe().bounds(),
        };
        let (follow, is_ship) = self.way_to_follow();
        if let Some(bounds) = bounds.filter(|_| is_ship) {
            self.view.camera.look_at(bounds);
            // The ship leaves its selection behind, but commands that wait may still need that.
            if self.tool.selection().is_some() && self.queue.is_empty() {
                self.tool.select(None);
            }
        }
        (self.view.follow, self.view.is_zoomed_in) = (Some(follow), false);
        self.keep_in_view(self.timeline.generation());
    }

    /// After an edit. A velocity stays unless there is a new one, for it may be that of one part.
    pub(super) fn find_velocity_again(&mut self) {
        if self.view.follow.is_some()
            && let (follow @ Follow::Velocity(..), _) = self.way_to_follow()
        {
            self.view.follow = Some(follow);
        }
    }

    /// Also whether it is a ship. The front of a puffer or a rake is not the middle of its box. On a grid
    /// nothing keeps its velocity for long.
    fn way_to_follow(&mut self) -> (Follow, bool) {
        let is_small =
            self.tool.selection().is_some() || self.universe().population() <= MOST_CELLS;
        let may_have_one = is_small && self.universe().rule().grid.is_none();
        let found = may_have_one.then(|| velocity(&self.selected())).flatten();
        found.unwrap_or((Follow::Bounds, false))
    }

    /// The generation has changed, and was `before`.
    pub(super) fn keep_in_view(&mut self, before: u64) {
        let (universe, camera) = (self.timeline.universe(), &mut self.view.camera);
        if let Some(Follow::Velocity(shift, period, rule)) = self.view.follow {
            if rule == universe.rule() {
                camera.travel(shift, period, [before, universe.generation()]);
            }
            // The ship may have crashed, or been erased.
            if rule != universe.rule() || universe.bounds_in(camera.window()).is_none() {
                self.view.follow = Some(Follow::Bounds);
            }
        }
        if let Some(Follow::Bounds) = self.view.follow
            && let Some(bounds) = universe.bounds().filter(|&it| !camera.shows(it))
        {
            if !self.view.is_zoomed_in {
                camera.fit(bounds, camera.scale().min(PATTERN_SCALE));
            } else if !camera.shows(Rect::of_cell(bounds.centre())) {
                camera.look_at(bounds);
            }
        }
    }
}

fn velocity(pattern: &Pattern) -> Option<(Follow, bool)> {
    let pattern = Some(pattern).filter(|it| it.population() <= MOST_CELLS)?;
    let analysis = (Analyzer::with_budget(MOST_GENERATIONS, MOST_WORK).analyze(pattern)).ok()?;
    let shift = analysis.displacement().filter(|&shift| shift != (0, 0))?;
    let follow = Follow::Velocity(shift, analysis.period()?, pattern.rule);
    Some((follow, analysis.kind() == Kind::Spaceship))
}
