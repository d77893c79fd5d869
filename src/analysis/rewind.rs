//! Goes back in time. A state has many pasts; this is the one in which its objects always ran alone.

use std::ops::ControlFlow;

use super::analyzer::Analyzer;
use super::context::Context;
use super::motion::meetings::Meetings;
use super::motion::path::HORIZON;
use super::objects::cycle::Placed;
use super::objects::shape::bounds;
use super::separate::Separation;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, off_the_plane};
use crate::pattern::Pattern;
use crate::support::poll::Progress;
use crate::support::text::{counted, grouped};

/// Objects that meet may still end up as they would have alone. That is tried for so many generations.
const LONGEST_TRIAL: u64 = 1 << 12;

impl Pattern {
    /// The pattern `generations` earlier, if it is made of still lifes, oscillators and spaceships that
    /// each come back alone, and running that far gives it again. That moves a synthesis back.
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
    /// If not, with what is in the way. Also those of [`Analyzer::objects_with`], and for walls.
    pub fn rewound(
        &self,
        generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        if generations == 0 {
            return Ok(self.clone());
        }
        let now = self.two_state()?;
        let earlier = Analyzer::new().with_separation(&now, &mut poll, |state, context| {
            rewind(&now, state, generations, context)
        });
        let about = format!("cannot go back {}", counted(generations, "generation"));
        let earlier = Self {
            tree: earlier.map_err(|error| error.about(about))?.tree,
            generation: self.generation.saturating_sub(generations),
            ..self.clone()
        };
        earlier.tidied()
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
    let since = -(generations.min(HORIZON as u64) as i64);
    let meeting = Meetings::new(&state.objects, context.runner).last_since(since)?;
    if meeting.is_none() || generations <= LONGEST_TRIAL {
        let mut cells: Vec<Point> = Vec::new();
        for object in &state.objects {
            cells.extend(object.cells(time_before(object, generations)?));
        }
        let mut universe = context.runner.alone(cells)?;
        let earlier = universe.to_pattern();
        context.runner.advance(&mut universe, generations)?;
        let later = universe.to_pattern();
        match later
            .difference(now)?
            .union(&now.difference(&later)?)?
            .bounds()
        {
            None => return Ok(earlier),
            Some(wrong) if meeting.is_none() => {
                let message = format!("the objects within {wrong} disturb each other");
                return Err(Error::invalid(message));
            }
            Some(_) => {}
        }
    }
    let (time, pair) = meeting.unwrap_or_default();
    let [first, second] = pair.map(|index| describe(&state.objects[index], context));
    Err(Error::invalid(format!(
        "{} and {} would have met, so it goes back only {}",
        first?,
        second?,
        grouped(time.unsigned_abs() - 1)
    )))
}

/// A time at which the object is as it was so many `generations` ago.
fn time_before(object: &Placed, generations: u64) -> Result<i64> {
    match object.moves() {
        false => Ok(-((generations % object.period()) as i64)),
        true if generations < 1 << 62 => Ok(-(generations as i64)),
        true => Err(off_the_plane("a spaceship")),
    }
}

fn describe(placed: &Placed, context: &Context) -> Result<String> {
    let name = context.object(placed)?.name().unwrap_or("object");
    Ok(format!("the {name} at {}", corner(placed.cells(0))))
}

fn corner(cells: impl Iterator<Item = Point>) -> Point {
    bounds(cells).map(Rect::top_left).unwrap_or_default()
}
