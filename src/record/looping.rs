//! Films that an analysis plans: the window keeps pace with a pattern, or the frames make a loop.

use std::num::NonZero;
use std::ops::ControlFlow;

use super::Film;
use super::film::Track;
use crate::analysis::{Analysis, Analyzer, Kind, Recurrence, gcd};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::quadtree::Quadtree;
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;

/// The most frames in a loop that chooses its own stride.
const MOST_FRAMES: u64 = 600;

/// The dead cells around a loop that has neither a window nor a margin.
const USUAL_MARGIN: u64 = 2;

/// The analysis gives up once a pattern has grown to this many cells and to four times its first population.
const MOST_CELLS: u128 = 1 << 16;

/// To check that a ship clears the walls, it is run for this many periods beyond the furthest one.
const SPARE_ROUNDS: u64 = 16;

/// How many times to wait for stray objects to leave the window. Each wait is twice as long as the last.
const MOST_WAITS: u32 = 16;

impl Film {
    /// The same film with a window that moves at the velocity of the spaceship, puffer or rake that `start` is or
    /// becomes. If the pattern stays in place, so does the window. `poll` is as for [`Universe::advance_with`].
    ///
    /// # Errors
    ///
    /// Those of [`Analyzer::analyze_with`], on a bounded grid, and if no one velocity is found.
    pub fn tracking(
        self,
        start: &Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        start.rule().check_is_plane("patterns are tracked")?;
        let analysis = analyze(start, &mut poll)?;
        let recurrence = recurrence(&analysis, "has no one velocity to track")?;
        check_passes_walls(start, recurrence, self.generations(), &mut poll)?;
        Ok(self.moving_with(recurrence, start))
    }

    /// Runs `universe` for this film's generations, and then on until the cells in the window repeat. Returns a film
    /// from that point which loops seamlessly.
    ///
    /// The loop is one period of an oscillator, of a [tracked](Self::tracking) spaceship, or of a gun, puffer or rake
    /// whose streams have filled the window. With a stride, it spans enough periods for the stride to divide its
    /// length. If the film has no window, one is found, with a margin of 2 unless another is given.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifeplane::{Film, Pattern, Universe};
    ///
    /// let mut universe = Universe::new(&Pattern::named("gosper-glider-gun")?)?;
    /// let film = Film::with_stride(0, None)?.looping(&mut universe, |_| ControlFlow::Continue(()))?;
    /// assert_eq!(film.frames(), 30);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Analyzer::analyze_with`] and [`Universe::advance_with`], and if nothing repeats.
    pub fn looping(
        self,
        universe: &mut Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        let analysis = analyze(universe, &mut poll)?;
        let recurrence = recurrence(&analysis, "makes no loop")?;
        check_passes_walls(universe, recurrence, u64::MAX, &mut poll)?;
        let Recurrence { period, .. } = recurrence;
        let mut film = one_loop(period, self.every())?.moving_with(recurrence, universe);
        // Wait a whole number of periods, so that the loop begins in the phase that the film's generations reach.
        let periods = (analysis.generation().saturating_sub(self.generations())).div_ceil(period);
        let wait = periods.saturating_mul(period);
        universe.advance_with(self.generations().saturating_add(wait), &mut poll)?;

        film.window = self.window.or(recurrence.area);
        if film.window.is_none() {
            film = (film.moving_with(recurrence, universe))
                .fitted(universe, &mut poll, |_| Ok::<_, Error>(()))?;
        }
        if self.window.is_none() {
            let marks = universe.marks().filter(|_| recurrence.shift == (0, 0));
            film.window = (film.window.into_iter())
                .chain(marks.and_then(|marks| marks.fixed_bounds()))
                .reduce(Rect::hull);
            film = film.with_margin(self.margin.unwrap_or(USUAL_MARGIN))?;
        }
        let window = film.window.unwrap_or(Rect::ONE_CELL);
        film.wait_for_repeat(universe, period, recurrence.time_to_fill(window), &mut poll)?;
        film.window = film.window_on(universe)?;
        Ok(film.moving_with(recurrence, universe))
    }

    fn moving_with(
        mut self,
        Recurrence { period, shift, .. }: Recurrence,
        start: &Universe,
    ) -> Self {
        let since = start.generation();
        self.followed = None;
        self.track = (shift != (0, 0)).then_some(Track {
            shift,
            period,
            since,
        });
        self
    }

    /// Runs `least` generations, and more until the window's states come back after `period`.
    fn wait_for_repeat(
        &self,
        universe: &mut Universe,
        period: u64,
        least: u64,
        poll: Poll,
    ) -> Result<()> {
        let shown = |universe: &Universe| {
            let window = self.window_on(universe)?.unwrap_or(Rect::ONE_CELL);
            let part = universe.to_pattern_in(window).states_only();
            part.translated(-window.left, -window.top)
        };
        let mut periods = least.div_ceil(period);
        for _ in 0..MOST_WAITS {
            universe.advance_with(periods.saturating_mul(period), &mut *poll)?;
            let (start, before) = (universe.to_pattern(), shown(universe)?);
            universe.advance_with(period, &mut *poll)?;
            if shown(universe)? == before {
                universe.restore(start);
                return Ok(());
            }
            periods = periods.saturating_mul(2).max(1);
        }
        let message = "what is in the window does not repeat: choose a smaller one";
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

/// Analyses the cells without any walls. A wall in the way of a loop is caught later, when the window fails to repeat.
fn analyze(universe: &Universe, poll: Poll) -> Result<Analysis> {
    let cells = universe.population().saturating_mul(4).max(MOST_CELLS);
    Analyzer::giving_up_at(cells).analyze_with(&universe.to_pattern().without_history(), poll)
}

/// Fails if a wall stops the spaceship, or the front of the puffer or rake, within `generations`.
fn check_passes_walls(
    start: &Universe,
    Recurrence {
        period,
        shift: (dx, dy),
        area,
        ..
    }: Recurrence,
    generations: u64,
    poll: Poll,
) -> Result<()> {
    let walls = start.marks().and_then(|marks| marks.walls.bounds());
    let (Some(walls), Some(pace)) = (
        walls,
        NonZero::new(dx.unsigned_abs().max(dy.unsigned_abs())),
    ) else {
        return Ok(());
    };
    let all = start.bounds().map_or(walls, |cells| cells.hull(walls));
    let rounds = (all.width().max(all.height()) / pace + SPARE_ROUNDS).min(generations / period);
    let mut walled = start.clone();
    walled.advance_with(rounds * period, &mut *poll)?;
    let goes_on = match area {
        Some(front) => {
            let far = |shift: i64| shift.saturating_mul(rounds as i64);
            walled.population_in(front.translated(far(dx), far(dy))?) > 0
        }
        None => {
            let mut free = Universe::new(&start.to_pattern().without_history())?;
            free.advance_with(rounds * period, poll)?;
            free.to_pattern().same_cells(&walled.to_pattern())
        }
    };
    let fault = || Error::new(ErrorKind::Unsupported, "the pattern flies into a wall");
    goes_on.then_some(()).ok_or_else(fault)
}

fn recurrence(analysis: &Analysis, fault: &str) -> Result<Recurrence> {
    analysis.recurrence().ok_or_else(|| {
        let reason = match analysis.kind() {
            Kind::Dies => "it dies",
            Kind::Undecided => "it was not shown to repeat",
            _ => "its parts go different ways",
        };
        let message = format!("the pattern {fault}: {reason}");
        Error::new(ErrorKind::Unsupported, message)
    })
}

/// The frames of a loop, without the one that would repeat the first.
fn one_loop(period: u64, every: Option<u64>) -> Result<Film> {
    let (length, every) = match every {
        Some(every) => {
            let length = (period / gcd(period, every)).checked_mul(every);
            let message = format!(
                "with a stride of {every}, a period of {period} makes no loop in 2^64 generations"
            );
            (
                length.ok_or_else(|| Error::new(ErrorKind::TooLarge, message))?,
                every,
            )
        }
        None => {
            // If no stride divides the period, the step from the last frame to the first is shorter.
            let least = period.div_ceil(MOST_FRAMES);
            let mut strides = least..=least + least.min(MOST_FRAMES);
            let even = strides.find(|&every| period.is_multiple_of(every));
            (period, even.unwrap_or(least))
        }
    };
    Film::new((length - 1) / every * every, every)
}
