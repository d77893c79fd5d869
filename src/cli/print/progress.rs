//! Long runs: the progress bar, and stopping for a signal.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lifeplane::Progress;

use crate::cli::args::numbers::grouped;
use crate::cli::interrupt;

const BAR_DELAY: Duration = Duration::from_secs(1);
const BAR_STEPS: u64 = 1000;

/// The callback of one run. It stops for a signal, and after the first second shows a bar on a terminal.
pub struct RunProgress {
    generations: u64,
    target: u64,
    started: Instant,
    /// How long after the start the bar is next drawn.
    due: Duration,
    wants_bar: bool,
    counts_boards: bool,
    bar: Option<ProgressBar>,
}

impl RunProgress {
    /// For work of unknown length. The bar is then only a spinner and the elapsed time.
    pub fn without_end() -> Self {
        Self::new(0, 0, false)
    }

    /// `prints` says that frames go to standard output, where a bar would get in their way.
    pub fn new(start: u64, generations: u64, prints: bool) -> Self {
        Self {
            generations,
            target: start.saturating_add(generations),
            started: Instant::now(),
            due: BAR_DELAY,
            wants_bar: io::stderr().is_terminal() && !(prints && io::stdout().is_terminal()),
            counts_boards: false,
            bar: None,
        }
    }

    /// For work whose progress counts boards in place of generations, and which prints as it goes.
    pub fn of_boards(boards: usize) -> Self {
        Self {
            counts_boards: true,
            ..Self::new(0, boards as u64, false)
        }
    }

    pub fn poll(&mut self, progress: Progress) -> ControlFlow<()> {
        self.show(Some(progress));
        Self::go_on()
    }

    /// Like `poll`, for work that has no progress to report.
    pub fn tick(&mut self) -> ControlFlow<()> {
        self.show(None);
        Self::go_on()
    }

    fn go_on() -> ControlFlow<()> {
        match interrupt::is_raised() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    /// Takes the bar off the terminal, as dropping it does.
    pub fn clear(&mut self) {
        self.bar = None;
    }

    fn show(&mut self, progress: Option<Progress>) {
        if !self.wants_bar || self.started.elapsed() < self.due {
            return;
        }
        self.due = self.started.elapsed() + interrupt::TICK;
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(match self.generations {
                0 => "{spinner} working  {elapsed}",
                _ => "{bar:30} {percent:>3}%  {elapsed}  {wide_msg}",
            });
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(BAR_STEPS)
                .with_style(style)
                .with_elapsed(self.started.elapsed())
        });
        let Some(progress) = progress else {
            return bar.tick();
        };
        let left =
            self.target.saturating_sub(progress.generation()) as f64 / self.generations as f64;
        bar.set_position(((1.0 - left) * BAR_STEPS as f64) as u64);
        let reached = grouped(progress.generation());
        bar.set_message(match self.counts_boards {
            true => format!("{reached} of {} boards", grouped(self.target)),
            false => format!("generation {reached} on {}", progress.engine()),
        });
    }
}
