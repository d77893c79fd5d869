//! The plan of a run's frames: when they are taken and through which window. Frames can also be added
//! up to a heat map.

use std::ops::ControlFlow;

use crate::board::counts::Counts;
use crate::error::{Error, Result};
use crate::geometry::{Rect, off_the_plane};
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;

const ANIMATION_STEPS: u64 = 300;

/// A plan to take a frame after 0, K, 2K, … generations of a run, and always after the last.
///
/// The methods that run a universe take a `poll`, as [`Universe::advance_with`] does. After an error the universe is
/// at the generation that it reached.
///
/// ```
/// use std::ops::ControlFlow;
/// use lifeplane::{Film, Pattern, Rect, Universe};
///
/// let mut universe = Universe::new(&Pattern::named("glider")?)?;
/// let film = Film::new(4_000, 400)?.with_window(Rect::new((0, 0), 3, 3)?).following(&universe);
/// let sum = film.sum(&mut universe, 1, |_| ControlFlow::Continue(()))?;
/// assert_eq!(sum.as_bytes(), [0, 11, 0, 0, 0, 11, 11, 11, 11]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Film {
    generations: u64,
    /// `None` if only the last state is taken.
    every: Option<u64>,
    /// Where the window is in the first frame.
    pub(super) window: Option<Rect>,
    /// The bounding box in the first frame, if the window follows it.
    pub(super) followed: Option<Rect>,
    pub(super) track: Option<Track>,
    /// The margin to add to the window once it has been found.
    pub(super) margin: Option<u64>,
    /// The frames and the generations that an earlier run has done.
    done: (u64, u64),
}

/// The steady motion of a window: `shift` cells per `period`, starting from its first position at generation `since`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Track {
    pub(super) shift: (i64, i64),
    pub(super) period: u64,
    pub(super) since: u64,
}

impl Track {
    /// How far the window has moved by `generation`. Rounding depends on the absolute generation, so a run that is
    /// split in two gets the same windows.
    fn travel(self, generation: u64) -> (i128, i128) {
        let at = |shift: i64, time: u64| {
            (i128::from(shift) * i128::from(time)).div_euclid(self.period.into())
        };
        let along = |shift: i64| at(shift, generation) - at(shift, self.since);
        (along(self.shift.0), along(self.shift.1))
    }
}

impl Film {
    /// A run of `generations`, with frames `every` generations apart.
    ///
    /// # Errors
    ///
    /// If `every` is 0.
    pub fn new(generations: u64, every: u64) -> Result<Self> {
        Self::with_stride(generations, Some(every))
    }

    /// Like [`new`](Self::new), and without `every` a film of one frame: the last state.
    ///
    /// # Errors
    ///
    /// If `every` is `Some(0)`.
    pub fn with_stride(generations: u64, every: Option<u64>) -> Result<Self> {
        if every == Some(0) {
            return Err(Error::invalid("frames must be at least 1 generation apart"));
        }
        Ok(Self::of(generations, every))
    }

    fn of(generations: u64, every: Option<u64>) -> Self {
        Self {
            generations,
            every,
            window: None,
            followed: None,
            track: None,
            margin: None,
            done: (0, 0),
        }
    }

    /// A film with as many frames as suit an animation: 301 at most.
    #[doc(hidden)]
    pub fn for_animation(generations: u64) -> Self {
        let every = generations.div_ceil(ANIMATION_STEPS).max(1);
        Self::of(generations, Some(every))
    }

    /// The same film through this window.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self {
            window: Some(window),
            ..self
        }
    }

    /// The same film with `cells` more cells on each side of its window. If it has no window yet, the margin is added
    /// to the one that is found later.
    ///
    /// # Errors
    ///
    /// If the window would reach off the plane.
    pub fn with_margin(mut self, cells: u64) -> Result<Self> {
        self.margin = Some(cells);
        if let Some(window) = self.window {
            (self.window, self.margin) = (Some(self.around(window)?), None);
        }
        Ok(self)
    }

    pub(super) fn around(
        &self,
        Rect {
            left,
            top,
            right,
            bottom,
        }: Rect,
    ) -> Result<Rect> {
        let margin = i128::from(self.margin.unwrap_or(0));
        let [left, top] = [left, top].map(|edge| i128::from(edge) - margin);
        let [right, bottom] = [right, bottom].map(|edge| i128::from(edge) + margin);
        Rect::from_edges(left, top, right, bottom).ok_or_else(|| off_the_plane("the margin"))
    }

    /// The same film with a window that moves as far as the middle of the bounding box has moved
    /// since `start`, rounded down. While nothing lives, the window is where it began.
    #[must_use]
    pub fn following(self, start: &Universe) -> Self {
        Self {
            followed: start.bounds(),
            ..self
        }
    }

    /// The rest of the film, for a universe that was stopped after `frames` frames and `generations`
    /// generations of it.
    pub(crate) fn resumed(self, frames: u64, generations: u64) -> Result<Self> {
        let taken = frames.checked_sub(1);
        let between =
            taken.map_or(0, |last| self.generations_to(last))..=self.generations_to(frames);
        if frames > self.frames() || !between.contains(&generations) {
            return Err(Error::invalid(format!(
                "the film does not have {frames} frames after {generations} generations"
            )));
        }
        Ok(Self {
            done: (frames, generations),
            ..self
        })
    }

    pub(crate) fn generations(&self) -> u64 {
        self.generations
    }

    /// The generations between two frames, unless only the last state is taken.
    pub fn every(&self) -> Option<u64> {
        self.every
    }

    /// The generations from the start to the frame of this index. The first frame has index 0.
    #[doc(hidden)]
    pub fn generations_to(&self, frame: u64) -> u64 {
        let time = self.every.map(|every| frame.saturating_mul(every));
        time.unwrap_or(u64::MAX).min(self.generations)
    }

    /// The number of frames, from the start.
    pub fn frames(&self) -> u64 {
        self.last_frame().saturating_add(1)
    }

    fn last_frame(&self) -> u64 {
        (self.every).map_or(0, |every| self.generations.div_ceil(every))
    }

    /// The window for a frame of `universe`, if the film has one.
    ///
    /// # Errors
    ///
    /// If the window has followed the cells off the plane.
    pub fn window_on(&self, universe: &Universe) -> Result<Option<Rect>> {
        let moved = |window| {
            let (dx, dy) = self.travel(universe);
            moved(window, dx, dy)
        };
        self.window.map(moved).transpose()
    }

    /// How far the window has moved right and down.
    fn travel(&self, universe: &Universe) -> (i128, i128) {
        match (self.track, self.followed) {
            (Some(track), _) => track.travel(universe.generation()),
            (None, Some(first)) => travel(first, universe.bounds().unwrap_or(first)),
            (None, None) => (0, 0),
        }
    }

    /// The same film with a window. If it has none, a first run finds the smallest that holds every
    /// frame, or one cell if nothing ever lives, and then puts the universe back. `check` sees the
    /// window whenever it has grown, and can so end a run whose frames would be too large.
    ///
    /// # Errors
    ///
    /// Those of [`Universe::advance_with`] and `check`, and if the window would reach off the plane.
    pub fn fitted<E: From<Error>>(
        self,
        universe: &mut Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
        check: impl FnMut(Rect) -> Result<(), E>,
    ) -> Result<Self, E> {
        self.fitted_around(Universe::bounds, universe, &mut poll, check)
    }

    /// Like `fitted`, but the window holds the box that `shown` gives for each frame.
    pub(super) fn fitted_around<E: From<Error>>(
        self,
        shown: impl Fn(&Universe) -> Option<Rect>,
        universe: &mut Universe,
        poll: Poll,
        mut check: impl FnMut(Rect) -> Result<(), E>,
    ) -> Result<Self, E> {
        if self.window.is_some() {
            return Ok(self);
        }
        let (start, mut window): (_, Option<Rect>) = (universe.to_pattern(), None);
        self.play_first_of(2, universe, poll, |state, _| {
            let Some(bounds) = shown(state) else {
                return Ok(());
            };
            let (dx, dy) = self.travel(state);
            let needed = self.around(moved(bounds, -dx, -dy)?)?;
            match window {
                Some(window) if window.encloses(needed) => Ok(()),
                _ => check(*window.insert(needed.union(window.unwrap_or(needed)))),
            }
        })?;
        universe.restore(start);
        let window = window.map_or_else(|| self.around(Rect::ONE_CELL), Ok)?;
        Ok(Self {
            margin: None,
            ..self.with_window(window)
        })
    }

    /// Runs the universe, and hands each frame to `take` with its [window](Self::window_on).
    ///
    /// # Errors
    ///
    /// Those of [`Universe::advance_with`], `take` and [`window_on`](Self::window_on).
    pub fn play<E: From<Error>>(
        &self,
        universe: &mut Universe,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
        take: impl FnMut(&Universe, Option<Rect>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.play_first_of(1, universe, &mut poll, take)
    }

    /// Plays the film once. `times` is how often the universe will run it in all, which helps it to choose an engine.
    fn play_first_of<E: From<Error>>(
        &self,
        times: u64,
        universe: &mut Universe,
        poll: Poll,
        mut take: impl FnMut(&Universe, Option<Rect>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (taken, mut time) = self.done;
        universe.announce((self.generations - time).saturating_mul(times));
        let outcome = (taken..=self.last_frame()).try_for_each(|frame| {
            if frame > 0 || self.every.is_none() {
                universe.advance_with(self.generations_to(frame) - time, &mut *poll)?;
                time = self.generations_to(frame);
            }
            take(universe, self.window_on(universe)?)
        });
        universe.announce(0);
        outcome
    }

    /// Runs the universe, and adds up the [counts](Universe::counts) of all frames: a heat map. A
    /// film without a window is [`fitted`](Self::fitted) first.
    ///
    /// # Errors
    ///
    /// Those of [`fitted`](Self::fitted) and [`Counts::zeros`], and if a count overflows.
    pub fn sum(
        &self,
        universe: &mut Universe,
        zoom: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Counts> {
        let check = |window| Counts::check_size(window, zoom, self.frames());
        let film = self.fitted(universe, &mut poll, check)?;
        let first = film.window.unwrap_or(Rect::ONE_CELL);
        let mut sum = Counts::zeros(first, zoom, self.frames())?;
        film.play(universe, poll, |state, window| {
            state.add_counts(window.unwrap_or(first), zoom, &mut sum)
        })?;
        Ok(sum)
    }
}

/// How far the middle of `to` lies right of and below that of `from`, rounded down.
fn travel(from: Rect, to: Rect) -> (i128, i128) {
    let by = |from: i64, to: i64| i128::from(to) - i128::from(from);
    (
        (by(from.left, to.left) + by(from.right, to.right)).div_euclid(2),
        (by(from.top, to.top) + by(from.bottom, to.bottom)).div_euclid(2),
    )
}

fn moved(rect: Rect, dx: i128, dy: i128) -> Result<Rect> {
    let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(i128::from);
    Rect::from_edges(left + dx, top + dy, right + dx, bottom + dy)
        .ok_or_else(|| off_the_plane("the window that follows the pattern"))
}
