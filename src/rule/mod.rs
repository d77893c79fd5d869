//! Rules. Every rule is a 512-entry [`Table`] and, if it is bounded, a [`Grid`].

mod canonical;
pub(crate) mod grid;
mod grid_suffix;
pub(crate) mod hensel;
mod letters;
mod notation;
mod states;
pub(crate) mod table;

#[cfg(test)]
pub(crate) use notation::NAMED as NAMES;
pub(crate) use states::States;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Rect, off_the_plane};
use grid::Grid;
use table::{CENTRE, FULL, HEXAGON, Neighbourhood, Table, VON_NEUMANN};

/// A two-state rule on the 3×3 neighbourhood, on the plane or a bounded grid. The default is
/// Conway's Life, `B3/S23`.
///
/// It parses from every spelling that Golly takes, and prints in the canonical one.
///
/// ```
/// use lifeplane::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("HighLife:t64".parse::<Rule>()?.to_string(), "B36/S23:T64,64");
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    pub(crate) table: Table,
    pub(crate) grid: Option<Grid>,
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            table: Table::life(),
            grid: None,
        }
    }
}

impl Rule {
    /// How many of the live cells in `block` are neighbours of its centre under this rule.
    pub(crate) fn live_neighbours(&self, block: Neighbourhood) -> u8 {
        (block & self.neighbourhood() & !CENTRE).count_ones() as u8
    }

    /// The rule under which a dead cell is born, and a live one survives, with these numbers of live
    /// neighbours.
    ///
    /// # Errors
    ///
    /// If a number is over 8.
    ///
    /// ```
    /// let rule = lifeplane::Rule::from_counts(&[3, 6], &[2, 3])?;
    /// assert_eq!(rule, "HighLife".parse()?);
    /// assert_eq!(rule.counts(), Some((vec![3, 6], vec![2, 3])));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn from_counts(birth: &[u8], survival: &[u8]) -> Result<Self> {
        if let Some(count) = birth.iter().chain(survival).find(|&&count| count > 8) {
            let message = format!("a cell has 0 to 8 live neighbours, and never {count}");
            return Err(Error::invalid(message));
        }
        let bits = |counts: &[u8]| counts.iter().fold(0, |bits, count| bits | 1 << count);
        Ok(Self {
            table: Table::from_counts(bits(birth), bits(survival)),
            grid: None,
        })
    }

    /// The numbers of live neighbours for birth and for survival, in order. `None` if it matters which
    /// of the eight live.
    pub fn counts(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let counts = |bits: u16| (0..=8).filter(|count| bits >> count & 1 == 1).collect();
        let (birth, survival) = self.table.counts()?;
        Some((counts(birth), counts(survival)))
    }

    /// The cells of the bounded grid, or `None` on the unbounded plane.
    pub fn grid(&self) -> Option<Rect> {
        self.grid.map(|grid| grid.area())
    }

    /// The same rule on the unbounded plane.
    #[must_use]
    pub fn without_grid(self) -> Self {
        Self { grid: None, ..self }
    }

    /// Whether a dead cell with no live neighbour is born. Under such a rule the cells that are
    /// stored, counted and written are those that differ from the background.
    pub fn has_b0(&self) -> bool {
        self.table.lives(0)
    }

    /// Fails on a bounded grid. `done` starts the error message, and says what is done only on the unbounded plane.
    pub(crate) fn check_is_plane(&self, done: &str) -> Result<()> {
        let Some(plane) = self.grid.map(|_| self.without_grid()) else {
            return Ok(());
        };
        let message = format!("{done} only on the unbounded plane: use the rule {plane}");
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// A cell and its neighbours: four under a von Neumann rule, six under a hexagonal one, or else eight.
    pub(crate) fn touching(&self) -> Neighbourhood {
        let heeded = self.table.neighbourhood();
        let holds = |all: &Neighbourhood| heeded != CENTRE && heeded & !all == 0;
        [VON_NEUMANN, HEXAGON]
            .into_iter()
            .find(holds)
            .unwrap_or(FULL)
    }

    /// Fails under B0, where every cell has been alive after one generation.
    pub(crate) fn check_keeps_history(&self) -> Result<()> {
        let message = || format!("under {self} the background is alive, so it has no history");
        match self.has_b0() {
            true => Err(Error::new(ErrorKind::Unsupported, message())),
            false => Ok(()),
        }
    }

    /// Whether the background is alive in odd generations only.
    pub(crate) fn alternates(&self) -> bool {
        self.has_b0() && !self.table.lives(FULL)
    }

    /// The tables that step the stored cells from an even and from an odd generation. Both leave
    /// empty space empty.
    pub(crate) fn tables(&self) -> [Table; 2] {
        let table = self.table;
        match (table.lives(0), table.lives(FULL)) {
            (false, _) => [table; 2],
            // The background is always alive.
            (true, true) => [table.with_block_inverted().with_result_inverted(); 2],
            // The background is alive in odd generations.
            (true, false) => [table.with_result_inverted(), table.with_block_inverted()],
        }
    }

    /// Fails unless cells may live everywhere in `bounds`.
    pub(crate) fn check_holds(&self, bounds: Option<Rect>) -> Result<()> {
        let Some(bounds) = bounds else { return Ok(()) };
        if !Rect::PLANE.encloses(bounds) {
            return Err(off_the_plane("the pattern"));
        }
        match self.grid {
            Some(grid) if !grid.area().encloses(bounds) => {
                let describe = |r: Rect| {
                    let (right, bottom) = (r.right - 1, r.bottom - 1);
                    format!("x {} to {right}, y {} to {bottom}", r.left, r.top)
                };
                let message = format!(
                    "live cells ({}) lie outside the {} by {} grid ({})",
                    describe(bounds),
                    grid.width,
                    grid.height,
                    describe(grid.area()),
                );
                Err(Error::new(ErrorKind::OutOfRange, message))
            }
            _ => Ok(()),
        }
    }
}
