//! The cells that are born and that die in one generation.

use super::Universe;
use crate::error::Result;
use crate::pattern::Pattern;

/// What one generation has changed. See [`Universe::step`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    born: Pattern,
    died: Pattern,
}

impl Changes {
    /// The cells that were dead and are now alive.
    pub fn born(&self) -> &Pattern {
        &self.born
    }

    /// The cells that were alive and are now dead.
    pub fn died(&self) -> &Pattern {
        &self.died
    }
}

impl Universe {
    /// Runs one generation, and tells which cells have changed. That takes longer than [`advance`](Self::advance).
    ///
    /// ```
    /// use lifeplane::{Point, Universe};
    ///
    /// let changes = Universe::new(&"3o!".parse()?)?.step()?;
    /// assert!(changes.born().get((1, -1)) && changes.born().get((1, 1)));
    /// assert_eq!(changes.died().cells().min(), Some(Point::new(0, 0)));
    /// assert_eq!((changes.born().population(), changes.died().population()), (2, 2));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`advance`](Self::advance) and [`Pattern::difference`].
    pub fn step(&mut self) -> Result<Changes> {
        let before = self.to_pattern().cells_only();
        self.advance(1)?;
        let after = self.to_pattern().cells_only();
        Ok(Changes {
            born: after.difference(&before)?,
            died: before.difference(&after)?,
        })
    }
}
