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
use crate::universe::Universe;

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
    /// If not, with what is in the way. Also those of [`Analyzer::objects_with`].
    pub fn rewound(
        &self,
        generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        if generations == 0 {
            return Ok(self.clone());
        }
        let now = self.clone().without_history();
        let earlier = Analyzer::new().with_separation(&now, &mut poll, |state, context| {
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
    let since = -(generations.min(HORIZON as u64) as i64);
    let meeting = Meetings::new(&state.objects, context.runner).last_since(since)?;
    if meeting.is_none() || generations <= LONGEST_TRIAL {
        let mut cells: Vec<Point> = Vec::new();
        for object in &state.objects {
            cells.extend(cells_before(object, generations)?);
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

/// The cells of an object so many `generations` ago.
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
