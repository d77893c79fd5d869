//! Counts the cells of each frame, and keeps no frame.

use std::ops::ControlFlow;

use super::group::Group;
use super::run::Room;
use super::{Stepper, Times};
use crate::board::Stack;
use crate::board::counts::{Counts, bytes_per_population};
use crate::error::{Error, Result};
use crate::support::poll::Progress;

impl Stepper {
    /// The population of each frame that [`frames`](Self::frames) would give: a row for each board,
    /// and a column for each frame. The counts are of the smallest signed type that holds a full frame.
    ///
    /// With `against`, those boards run too, and the cells that differ are counted. It has as many
    /// boards as the stepper, or is a lone board.
    ///
    /// # Errors
    ///
    /// Those of `frames` but for its limit on the size, and if `against` has another shape.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifeplane::{Board, Edges, Rule, Stepper, Times};
    ///
    /// let diagonal: Board = "O..\n.O.\n..O".parse()?;
    /// let stepper = Stepper::new((&diagonal).into(), Rule::default(), Edges::Dead);
    /// let counts = stepper.populations(Times::At(&[0, 1, 2]), None, |_| ControlFlow::Continue(()))?;
    /// assert_eq!(counts.as_bytes(), [3, 1, 0]);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn populations(
        &self,
        times: Times,
        against: Option<&Stack>,
        poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Counts> {
        let (sides, most) = (self.sides(times)?, self.frame_area() as u64);
        let mut counts = Counts::of_frames(sides, self.boards.len(), times.frames()?, most)?;
        self.populations_into(times, against, counts.as_bytes_mut(), poll)?;
        Ok(counts)
    }

    /// Like [`populations`](Self::populations), but writes the result's [bytes](Counts::as_bytes) into `counts`.
    ///
    /// # Errors
    ///
    /// Those of `populations`, and if `counts` is not exactly as long as the result's bytes.
    #[doc(hidden)]
    pub fn populations_into(
        &self,
        times: Times,
        against: Option<&Stack>,
        counts: &mut [u8],
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let each = bytes_per_population(self.frame_area() as u64).saturating_mul(times.frames()?);
        if counts.len() != each.saturating_mul(self.boards.len()) {
            return Err(Error::invalid(
                "the buffer has the wrong length for these counts",
            ));
        }
        against.map_or(Ok(()), |other| self.check_comparable(other))?;
        if self.boards.area().min(self.frame_area()) == 0 {
            counts.fill(0);
        }
        let count = |groups: &[Group], room: Room<u8>| {
            let populations = groups[0].populations(groups.get(1))?;
            for (board, place) in room.places() {
                let bytes = populations[board].to_le_bytes();
                // A copy of a length that the compiler knows is a single instruction.
                match place.len() {
                    1 => place.copy_from_slice(&bytes[..1]),
                    2 => place.copy_from_slice(&bytes[..2]),
                    _ => place.copy_from_slice(&bytes[..4]),
                }
            }
            Ok(())
        };
        self.run(times, against, counts, &count, &mut poll)
    }

    fn check_comparable(&self, other: &Stack) -> Result<()> {
        let (ours, theirs) = (self.boards.shape(), other.shape());
        if ours == theirs || (other.is_lone() && ours.ends_with(theirs)) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "boards of the shape {ours:?} cannot be compared with those of the shape {theirs:?}"
        )))
    }
}
