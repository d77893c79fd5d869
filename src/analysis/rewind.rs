//! Goes back in time. A state has many pasts; this is the one in which its objects always ran alone.
//!
//! Objects that would have met may still end up as they would have alone, so a past is proved by running it forward.
//! The outcome can change only at a generation in which two objects meet, so only those generations need to be tried.

use std::ops::ControlFlow;

use super::analyzer::Analyzer;
use super::context::Context;
use super::motion::meetings::Meetings;
use super::motion::path::HORIZON;
use super::objects::cycle::Placed;
use super::objects::shape::bounds;
use super::runner::Runner;
use super::separate::Separation;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, off_the_plane};
use crate::pattern::Pattern;
use crate::support::poll::{Poll, Progress};
use crate::support::text::{counted, grouped};
use crate::universe::Universe;

/// A past is not tried if objects meet in it more than this many generations ago.
const LONGEST_TRIAL: u64 = 1 << 12;

/// The most pasts that are tried to work out, for the error message, how far a pattern does go back.
const MOST_TRIALS: usize = 128;

impl Pattern {
    /// The pattern `generations` earlier. It must be made of still lifes, oscillators and spaceships that each come
    /// back alone, and running the result forward must give it again. One use is to move the gliders of a synthesis
    /// further back.
    ///
    /// Marks stay where they are. A generation that would be negative is 0. `poll` is as for
    /// [`Universe::advance_with`](crate::Universe::advance_with).
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let glider = lifeplane::Pattern::named("glider")?;
    /// let earlier = glider.rewound(40, |_| ControlFlow::Continue(()))?;
    /// assert!(earlier.same_cells(&glider.translated(-10, -10)?));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pattern cannot go back that far: the message says what is in the way. Also those of
    /// [`Analyzer::objects_with`].
    pub fn rewound(
        &self,
        generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        self.rewound_by(Analyzer::new(), generations, &mut poll)
    }

    pub(crate) fn rewound_by(
        &self,
        mut analyzer: Analyzer,
        generations: u64,
        poll: Poll,
    ) -> Result<Self> {
        if generations == 0 {
            return Ok(self.clone());
        }
        let now = self.clone().without_history();
        let earlier = analyzer.with_separation(&now, poll, |state, context| {
            rewind(&now, state, generations, context)
        });
        let about = format!("cannot go back {}", counted(generations, "generation"));
        let earlier = Self {
            tree: earlier.map_err(|error| error.about(&about))?.tree,
            generation: self.generation.saturating_sub(generations),
            ..self.clone()
        };
        let (earlier, [.., walls]) = (earlier.tidied()?, self.layers());
        if !walls.is_empty() {
            let mut universe = Universe::new(&earlier.clone().with_generation(0))?;
            universe.advance_with(generations, poll)?;
            let [live, .., walls_later] = universe.to_pattern().layers();
            if live != self.tree || walls_later != walls {
                return Err(Error::invalid("a wall is in the way").about(&about));
            }
        }
        Ok(earlier)
    }
}

fn rewind(
    now: &Pattern,
    state: &Separation,
    generations: u64,
    context: &Context,
) -> Result<Pattern> {
    if let Some(cells) = state.rest.first() {
        return Err(Error::invalid(format!(
            "the group of {} at {} is no still life, oscillator or spaceship",
            counted(cells.len() as u64, "cell"),
            corner(cells.iter().copied())
        )));
    }
    let past = Past {
        now,
        objects: &state.objects,
        meetings: Meetings::new(&state.objects, context.runner),
        runner: context.runner,
    };
    // A collision may never end, so the full run is tried only after a short run that covers every meeting has
    // succeeded.
    let short = generations.min(LONGEST_TRIAL);
    if past.meeting(short, generations)?.is_none()
        && (short == generations || past.trial(short)?.is_ok())
        && let Ok(earlier) = past.trial(generations)?
    {
        return Ok(earlier);
    }

    // Work out how far the pattern does go back. It surely goes back to just after the latest meeting, unless objects
    // with the same velocity disturb each other.
    let first = past.meeting(0, generations)?;
    let mut reached = first.map_or(generations, |(age, _)| age - 1);
    if let Err(wrong) = past.trial(first.map_or(reached, |_| reached.min(LONGEST_TRIAL)))? {
        let message = format!("the objects within {wrong} disturb each other");
        return Err(Error::invalid(message));
    }
    let (mut next, mut in_the_way) = (first, first.unwrap_or_default().1);
    let mut further: Option<u64> = None;
    for _ in 0..MOST_TRIALS {
        let Some((age, _)) = next.filter(|&(age, _)| age <= LONGEST_TRIAL) else {
            break;
        };
        next = past.meeting(age, u64::MAX)?;
        match (past.trial(age)?, next) {
            (Err(_), _) => {}
            (Ok(_), Some((older, pair))) if older <= generations => {
                (reached, in_the_way) = (older - 1, pair);
            }
            (Ok(_), _) => {
                further = Some(age);
                break;
            }
        }
    }
    let reach = match (grouped(reached), further, next) {
        (reached, Some(further), _) => {
            format!("but it does go back {reached} or {}", grouped(further))
        }
        (reached, None, Some((age, _))) if age <= LONGEST_TRIAL => {
            format!("but it does go back {reached}")
        }
        (reached, None, _) => format!("so it goes back only {reached}"),
    };
    let [first, second] = in_the_way.map(|index| describe(&state.objects[index], context));
    let message = format!("{} and {} would have met, {reach}", first?, second?);
    Err(Error::invalid(message))
}

struct Past<'a, 'r> {
    now: &'a Pattern,
    objects: &'a [Placed],
    meetings: Meetings<'a, 'r>,
    runner: &'a Runner<'r>,
}

impl Past<'_, '_> {
    /// The latest meeting that is more than `least` and at most `most` generations ago: how long ago it was, and the
    /// indices of the two objects.
    fn meeting(&self, least: u64, most: u64) -> Result<Option<(u64, [usize; 2])>> {
        let [start, end] = [most, least].map(|age| -(age.min(HORIZON as u64) as i64));
        if start >= end {
            return Ok(None);
        }
        let last = self.meetings.last_in(start..end)?;
        Ok(last.map(|(time, pair)| (time.unsigned_abs(), pair)))
    }

    /// Moves the objects back by `generations`, and runs them forward again. Returns the earlier pattern if that gives
    /// the present one, and otherwise the box around the cells that differ.
    fn trial(&self, generations: u64) -> Result<Result<Pattern, Rect>> {
        let mut cells: Vec<Point> = Vec::new();
        for object in self.objects {
            cells.extend(cells_before(object, generations)?);
        }
        let mut universe = self.runner.alone(cells)?;
        let earlier = universe.to_pattern();
        self.runner.advance(&mut universe, generations)?;
        let later = universe.to_pattern();
        let wrong = (later.difference(self.now)?).union(&self.now.difference(&later)?)?;
        Ok(wrong.bounds().map_or(Ok(earlier), Err))
    }
}

/// The cells that `object` had `generations` ago.
fn cells_before(object: &Placed, generations: u64) -> Result<impl Iterator<Item = Point>> {
    let (period, (dx, dy)) = (object.period(), object.displacement());
    let back = |shift: i64| i64::try_from(-i128::from(shift) * i128::from(generations / period));
    let (Ok(dx), Ok(dy)) = (back(dx), back(dy)) else {
        return Err(off_the_plane("a spaceship"));
    };
    let cells = object.cells(-((generations % period) as i64));
    Ok(cells.map(move |cell| Point::new(cell.x.saturating_add(dx), cell.y.saturating_add(dy))))
}

fn describe(placed: &Placed, context: &Context) -> Result<String> {
    let name = context.object(placed)?.name().unwrap_or("object");
    Ok(format!("the {name} at {}", corner(placed.cells(0))))
}

fn corner(cells: impl Iterator<Item = Point>) -> Point {
    bounds(cells).map(Rect::top_left).unwrap_or_default()
}
