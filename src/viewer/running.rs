//! Time in the viewer: speed, steps, and when a frame is due.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Viewer;
use super::command::Command;
use super::history::Action;
use crate::error::{Error, ErrorKind, Result};
use crate::support::clock::Clock;
use crate::support::text::grouped;

/// Below 0 a generation lasts 2^-speed frames; from 0 a frame runs 2^speed generations.
const SPEEDS: RangeInclusive<i32> = -6..=60;
pub(super) const FIRST_SPEED: i32 = -1;
pub(super) const BOARD_SPEED: i32 = -5;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const TERMINAL_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// A step that takes longer than this is shown on its way.
const LONG_STEP: Duration = Duration::from_millis(100);

/// The populations that the curve remembers.
const CURVE: usize = 300;

fn now() -> Duration {
    Clock::default().now()
}

impl Viewer {
    /// The generations in one step, and how long a step lasts.
    fn pace(&self) -> (u64, Duration) {
        let frame = match self.camera.screen().is_terminal {
            true => TERMINAL_FRAME,
            false => FRAME,
        };
        (1 << self.speed.max(0), frame * (1 << (-self.speed).max(0)))
    }

    pub(super) fn speed_in_words(&self) -> String {
        match self.pace() {
            (1, time) => format!("{:.0} gen/s", time.as_secs_f64().recip()),
            (generations @ ..=1024, _) => format!("leaps of {}", grouped(generations)),
            (generations, _) => format!("leaps of 2^{}", generations.ilog2()),
        }
    }

    /// How long nothing needs doing, unless a command comes.
    pub fn idle_time(&self) -> Duration {
        match self.is_running {
            _ if self.timeline.is_busy() || !self.waiting.is_empty() => Duration::ZERO,
            true => self.next_step.saturating_sub(now()),
            false => Duration::MAX,
        }
    }

    /// Whether there is something new to draw. A short step is shown only once it is whole.
    pub fn is_frame_due(&self) -> bool {
        self.has_changed
    }

    /// Does what is due, until a frame is or `has_input` says that a command has come. It runs a few
    /// milliseconds of a step even so.
    pub fn work(&mut self, mut has_input: impl FnMut() -> bool) {
        self.apply_waiting();
        if let Err(error) = self.advance(&mut has_input) {
            self.pause();
            self.notices.push(error.to_string());
            self.has_changed = true;
        }
        self.apply_waiting();
    }

    fn advance(&mut self, has_input: &mut dyn FnMut() -> bool) -> Result<()> {
        if self.is_running && !self.timeline.is_busy() && self.next_step <= now() {
            let (generations, time) = self.pace();
            // A step that is a little late does not delay the next. One that is very late does.
            self.next_step = (self.next_step + time).max(now());
            self.set_out(self.later(generations)?);
        }
        if !self.timeline.is_busy() {
            return Ok(());
        }
        let end = match self.has_changed {
            true => now() + FRAME,
            false => self.last_shown + LONG_STEP,
        };
        let before = self.timeline.generation();
        let mut should_stop = || has_input() || now() >= end;
        let outcome = loop {
            let (generation, target) = (self.timeline.generation(), self.timeline.target());
            let stride =
                (self.trails.as_mut()).map_or(u64::MAX, |it| it.stride(generation, target));
            let outcome = self.timeline.work(stride, &mut should_stop);
            if let Some(trails) = &mut self.trails {
                trails.add(self.timeline.universe(), self.camera.window());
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
            (self.has_changed, self.last_shown) = (true, now());
        }
        outcome
    }

    fn extend_curve(&mut self) {
        let (generation, population) = (self.timeline.generation(), self.universe().population());
        self.curve.retain(|&(earlier, _)| earlier < generation);
        self.curve.push_back((generation, population));
        self.curve.drain(..self.curve.len().saturating_sub(CURVE));
    }

    /// Brings up to date what depends on the cells, after any change but a step forward.
    pub(super) fn cells_changed(&mut self) {
        self.extend_curve();
        self.border = None;
    }

    /// The same after the present has been replaced by another time.
    pub(super) fn time_changed(&mut self) {
        self.cells_changed();
        self.set_trails(self.trails.is_some());
    }

    /// The generation so many after the target.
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
        if self.history.last_action() != Some(Action::Travel) {
            self.remember(Action::Travel);
            self.find_velocity_again();
        }
        let (before, edited) = (
            self.timeline.generation(),
            self.timeline.origin().generation,
        );
        if target < edited {
            let edited = grouped(edited);
            self.notices.push(format!(
                "this is before the edit in generation {edited}: undo brings that back"
            ));
        }
        self.timeline.go_to(target);
        self.last_shown = now();
        if self.timeline.generation() != before {
            self.keep_in_view(before);
            self.run_again_to(target);
        }
    }

    /// For a timeline that has gone back further than was asked. That earlier state is not shown.
    pub(super) fn run_again_to(&mut self, generation: u64) {
        self.time_changed();
        self.timeline.go_to(generation);
        (self.has_changed, self.last_shown) = (!self.timeline.is_busy(), now());
    }

    pub(super) fn run(&mut self) -> Result<()> {
        self.finish_move()?;
        (self.is_running, self.next_step) = (true, now());
        Ok(())
    }

    pub(super) fn pause(&mut self) {
        self.is_running = false;
        self.timeline.halt();
    }

    /// Also drops the steps that wait, and so lets the edits behind them through.
    pub(super) fn pause_all(&mut self) {
        self.pause();
        (self.waiting).retain(|(command, _)| {
            !matches!(
                command,
                Command::Run | Command::RunOrPause | Command::Step { .. } | Command::GoTo { .. }
            )
        });
        self.apply_waiting();
    }

    pub(super) fn change_speed(&mut self, times: i32) {
        let slowest = SPEEDS.start() + i32::from(self.camera.screen().is_terminal);
        self.speed = (self.speed.saturating_add(times)).clamp(slowest, *SPEEDS.end());
        self.next_step = self.next_step.min(now() + self.pace().1);
        if self.is_running && times < 0 {
            self.timeline.halt();
        }
    }

    pub(super) fn step(&mut self, back: bool, leap: bool) -> Result<()> {
        if self.is_running {
            self.pause();
        }
        let generations = if leap { self.pace().0 } else { 1 };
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
        self.finish_move()?;
        self.is_running = false;
        self.set_out(generation);
        Ok(())
    }

    /// It never goes past an edit, so that no drawing is lost to it.
    pub(super) fn reset(&mut self) -> Result<()> {
        self.finish_move()?;
        let generation = self.timeline.origin().generation;
        if generation > self.timeline.first_generation() {
            self.notices.push(format!(
                "back at the latest edit, in generation {}: a step back takes that back too",
                grouped(generation)
            ));
        }
        self.go_to(generation)
    }
}
