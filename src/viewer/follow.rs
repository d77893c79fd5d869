//! Moves the view with the pattern. A ship's bounding box wobbles from phase to phase, so the view moves at the ship's
//! true velocity instead.

use super::{PATTERN_SCALE, Viewer};
use crate::analysis::{Analyzer, Kind};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Limits on the analysis that looks for a velocity. Work is counted in cells times generations.
const MOST_GENERATIONS: u64 = 1 << 12;
const MOST_WORK: u128 = 1 << 22;
const MOST_CELLS: u128 = 100_000;

#[derive(Clone, Copy)]
pub(super) enum Follow {
    /// The view moves by this displacement in each period, for as long as the rule stays the same.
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
            // Drop the selection, which the ship is about to leave, unless a waiting command may still need it.
            if self.tool.selection().is_some() && self.queue.is_empty() {
                self.tool.select(None);
            }
        }
        (self.view.follow, self.view.is_zoomed_in) = (Some(follow), false);
        self.keep_in_view(self.timeline.generation());
    }

    /// Updates the velocity after an edit. If none is found the old one stays, since it may belong to one part of the
    /// pattern.
    pub(super) fn find_velocity_again(&mut self) {
        if self.view.follow.is_some()
            && let (follow @ Follow::Velocity(..), _) = self.way_to_follow()
        {
            self.view.follow = Some(follow);
        }
    }

    /// Returns how to follow the pattern, and whether it is a spaceship. Only a spaceship should be centred, since the
    /// front of a puffer or a rake is far from the middle of its box. On a grid no velocity is sought, since nothing
    /// keeps one for long.
    fn way_to_follow(&mut self) -> (Follow, bool) {
        let is_small =
            self.tool.selection().is_some() || self.universe().population() <= MOST_CELLS;
        let may_have_one = is_small && self.universe().rule().grid.is_none();
        let found = may_have_one.then(|| velocity(&self.selected())).flatten();
        found.unwrap_or((Follow::Bounds, false))
    }

    /// Moves a following view after the generation has changed from `before`.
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
