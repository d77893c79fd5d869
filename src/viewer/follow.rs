//! Moving the view with the pattern. A ship's box wobbles, so the view goes at its true velocity.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{PATTERN_SCALE, Viewer};
use crate::analysis::{Analyzer, Kind};
use crate::pattern::Pattern;
use crate::support::poll::{Progress, within};

/// How long the analysis may look for a velocity, and the most cells that it is given.
const PATIENCE: Duration = Duration::from_millis(60);
const MOST_CELLS: u128 = 100_000;

/// A small ship is found also on a busy machine: the clock counts only beyond these.
const FEW_CELLS: u128 = 1000;
const FEW_GENERATIONS: u64 = 128;

#[derive(Clone, Copy)]
pub(super) enum Follow {
    /// So many cells in each period.
    Velocity((i64, i64), u64),
    /// Whenever the pattern leaves the screen, it is fitted again.
    Bounds,
}

impl Viewer {
    pub(super) fn begin_following(&mut self) {
        let bounds = match self.selection {
            Some(selection) => self.universe().bounds_in(selection),
            None => self.universe().bounds(),
        };
        let (follow, is_ship) = self.way_to_follow();
        if let Some(bounds) = bounds.filter(|_| is_ship) {
            self.camera.look_at(bounds);
            self.selection = None;
        }
        self.follow = Some(follow);
        self.keep_in_view(self.timeline.generation());
    }

    /// After an edit. A velocity stays unless there is a new one, for it may be that of one part.
    pub(super) fn find_velocity_again(&mut self) {
        if self.follow.is_some()
            && let (follow @ Follow::Velocity(..), _) = self.way_to_follow()
        {
            self.follow = Some(follow);
        }
    }

    /// Also whether it is a ship. The front of a puffer or a rake is not the middle of its box.
    fn way_to_follow(&mut self) -> (Follow, bool) {
        let is_small = self.selection.is_some() || self.universe().population() <= MOST_CELLS;
        let found = is_small.then(|| velocity(&self.selected())).flatten();
        found.unwrap_or((Follow::Bounds, false))
    }

    /// The generation has changed, and was `before`.
    pub(super) fn keep_in_view(&mut self, before: u64) {
        match self.follow {
            Some(Follow::Velocity(shift, period)) => {
                (self.camera).travel(shift, period, [before, self.timeline.generation()]);
            }
            Some(Follow::Bounds) => {
                if let Some(bounds) = self
                    .universe()
                    .bounds()
                    .filter(|&it| !self.camera.shows(it))
                {
                    self.camera
                        .fit(bounds, self.camera.scale().min(PATTERN_SCALE));
                }
            }
            None => {}
        }
    }
}

fn velocity(pattern: &Pattern) -> Option<(Follow, bool)> {
    if pattern.population() > MOST_CELLS {
        return None;
    }
    let (is_small, mut in_time) = (pattern.population() <= FEW_CELLS, within(PATIENCE));
    let poll = |progress: Progress| match is_small && progress.generation() <= FEW_GENERATIONS {
        true => ControlFlow::Continue(()),
        false => in_time(progress),
    };
    let analysis = Analyzer::new().analyze_with(pattern, poll).ok()?;
    let shift = analysis.displacement().filter(|&shift| shift != (0, 0))?;
    let follow = Follow::Velocity(shift, analysis.period()?);
    Some((follow, analysis.kind() == Kind::Spaceship))
}
