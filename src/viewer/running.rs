//! Time in the viewer: speed, steps, and when a frame is due.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Viewer;
use super::undo::Action;
use crate::error::{Error, ErrorKind, Result};
use crate::support::clock::Clock;
use crate::support::text::grouped;

/// Below 0 a generation lasts 2^-speed frames; from 0 a frame runs 2^speed generations.
const SPEEDS: RangeInclusive<i32> = -6..=60;
pub(super) const FIRST_SPEED: i32 = -1;
pub(super) const BOARD_SPEED: i32 = -5;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const TERMINAL_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// A step that takes longer than this shows frames before it ends.
const LONG_STEP: Duration = Duration::from_millis(100);

/// A run is expected to last at least this many steps, which helps the universe to choose an engine.
const EXPECTED_STEPS: u64 = 1000;

/// How fast the generations go by, and when they are shown.
#[derive(Default)]
pub(super) struct Pace {
    pub(super) is_running: bool,
    pub(super) speed: i32,
    /// The times at which the next step is due, and at which the present one was last shown.
    next_step: Duration,
    last_shown: Duration,
    /// Whether a new frame would differ from the last.
    pub(super) has_changed: bool,
}

fn now() -> Duration {
    Clock::default().now()
}

impl Viewer {
    /// The generations in one step, and how long a step lasts.
    fn step_size(&self) -> (u64, Duration) {
        let frame = match self.view.camera.screen().is_terminal {
            true => TERMINAL_FRAME,
            false => FRAME,
        };
        (
            1 << self.pace.speed.max(0),
            frame * (1 << (-self.pace.speed).max(0)),
        )
    }

    pub(super) fn speed_in_words(&self) -> String {
        let (generations, time) = self.step_size();
        match generations as f64 / time.as_secs_f64() {
            rate @ ..1e6 => format!("{} gen/s", grouped(rate.round() as u64)),
            rate => format!("{rate:.1e} gen/s"),
        }
    }

    /// How long the front end may wait for a command before the viewer has work to do.
    pub fn idle_time(&self) -> Duration {
        match self.pace.is_running {
            _ if self.timeline.is_busy() || self.can_go_on() => Duration::ZERO,
            true => self.pace.next_step.saturating_sub(now()),
            false => Duration::MAX,
        }
    }

    /// Whether there is something new to draw. A short step is shown only once it is whole.
    pub fn is_frame_due(&self) -> bool {
        self.pace.has_changed
    }

    /// Does the work that is due, until a frame is due or `has_input` says that a command has come. A step always runs
    /// for a few milliseconds, even if input is waiting.
    pub fn work(&mut self, mut has_input: impl FnMut() -> bool) {
        self.apply_waiting();
        if let Err(error) = self.advance(&mut has_input) {
            self.pause();
            self.notify(error.to_string());
            self.pace.has_changed = true;
        }
        self.apply_waiting();
    }

    fn advance(&mut self, has_input: &mut dyn FnMut() -> bool) -> Result<()> {
        if self.pace.is_running && !self.timeline.is_busy() && self.pace.next_step <= now() {
            let (generations, time) = self.step_size();
            // A step that is a little late does not delay the next. One that is very late does.
            self.pace.next_step = (self.pace.next_step + time).max(now());
            self.set_out(self.later(generations)?);
        }
        if !self.timeline.is_busy() {
            return Ok(());
        }
        let end = match self.pace.has_changed {
            true => now() + FRAME,
            false => self.pace.last_shown + LONG_STEP,
        };
        let before = self.timeline.generation();
        let mut should_stop = || has_input() || now() >= end;
        let outcome = loop {
            let (generation, target) = (self.timeline.generation(), self.timeline.target());
            let stride =
                (self.view.trails.as_mut()).map_or(u64::MAX, |it| it.stride(generation, target));
            let outcome = self.timeline.work(stride, &mut should_stop);
            if let Some(trails) = &mut self.view.trails {
                trails.add(self.timeline.universe(), self.view.camera.window());
            }
            if outcome.is_err() || !self.timeline.is_busy() || should_stop() {
                break outcome;
            }
        };
        if self.timeline.generation() != before {
            self.keep_in_view(before);
            self.extend_curve();
        }
        if !self.timeline.is_busy() || now() >= end {
            (self.pace.has_changed, self.pace.last_shown) = (true, now());
        }
        outcome
    }

    fn extend_curve(&mut self) {
        (self.curve).add(self.timeline.generation(), self.universe().population());
    }

    /// Brings up to date what depends on the cells, after any change but a step forward.
    pub(super) fn cells_changed(&mut self) {
        self.extend_curve();
        self.border = None;
        self.tool.stop_floating();
    }

    /// Like `cells_changed`, but also restarts the trails, for a jump to another point in time.
    pub(super) fn time_changed(&mut self) {
        self.cells_changed();
        self.set_trails(self.view.trails.is_some());
    }

    /// The generation that comes `generations` after the timeline's target.
    fn later(&self, generations: u64) -> Result<u64> {
        match self.timeline.target() {
            u64::MAX => {
                let message = "this is the last generation: 2^64 - 1";
                Err(Error::new(ErrorKind::OutOfRange, message))
            }
            target => Ok(target.saturating_add(generations)),
        }
    }

    fn set_out(&mut self, target: u64) {
        if target == self.timeline.target() {
            return;
        }
        if self.undo_stack.last_action() != Some(Action::Travel) {
            self.remember(Action::Travel);
            self.find_velocity_again();
        }
        self.tool.stop_floating();
        let (before, edited) = (
            self.timeline.generation(),
            self.timeline.origin().generation,
        );
        if target < edited {
            let edited = grouped(edited);
            self.notify(format!(
                "this is before the edit in generation {edited}: undo brings that back"
            ));
        }
        self.timeline.go_to(target);
        self.pace.last_shown = now();
        if self.timeline.generation() != before {
            self.keep_in_view(before);
            self.run_again_to(target);
        }
    }

    /// Runs forward to `generation` after the timeline has gone back to an earlier state, which is not shown.
    pub(super) fn run_again_to(&mut self, generation: u64) {
        self.time_changed();
        self.timeline.go_to(generation);
        (self.pace.has_changed, self.pace.last_shown) = (!self.timeline.is_busy(), now());
    }

    pub(super) fn run(&mut self) {
        (self.pace.is_running, self.pace.next_step) = (true, now());
        self.timeline
            .expect(EXPECTED_STEPS.saturating_mul(self.step_size().0));
    }

    pub(super) fn pause(&mut self) {
        self.pace.is_running = false;
        self.timeline.expect(0);
        self.timeline.halt();
    }

    pub(super) fn set_speed(&mut self, speed: i32) {
        let is_slower = speed < self.pace.speed;
        let slowest = SPEEDS.start() + i32::from(self.view.camera.screen().is_terminal);
        self.pace.speed = speed.clamp(slowest, *SPEEDS.end());
        self.pace.next_step = self.pace.next_step.min(now() + self.step_size().1);
        if self.pace.is_running && is_slower {
            self.timeline.halt();
        }
    }

    pub(super) fn step(&mut self, back: bool, leap: bool) -> Result<()> {
        if self.pace.is_running {
            self.pause();
        }
        let generations = if leap { self.step_size().0 } else { 1 };
        let earlier = self.timeline.target().saturating_sub(generations);
        match back {
            true => self.go_to(earlier.max(self.timeline.first_generation())),
            false => self.go_to(self.later(generations)?),
        }
    }

    pub(super) fn go_to(&mut self, generation: u64) -> Result<()> {
        let first = self.timeline.first_generation();
        if generation < first {
            let message = format!("nothing is known before generation {}", grouped(first));
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        self.pace.is_running = false;
        self.set_out(generation);
        Ok(())
    }

    /// Goes back to the latest edit, or to the start. It stops at an edit so that a reset never loses a drawing.
    pub(super) fn reset(&mut self) -> Result<()> {
        let generation = self.timeline.origin().generation;
        if generation > self.timeline.first_generation() {
            self.notify(format!(
                "back at the latest edit, in generation {}: a step back takes that back too",
                grouped(generation)
            ));
        }
        self.go_to(generation)
    }
}
