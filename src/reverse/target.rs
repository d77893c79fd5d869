//! What a start is to become, and after how many generations.

use super::start::{Reversal, Start};
use crate::board::{Board, Edges, Stack};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::rule::table::Table;
use crate::stepper::{Stepper, Times};
use crate::support::hash::HashMap;
use crate::support::text::counted;
use crate::universe::Universe;

/// A board or a pattern, and the generations by which [`Reverser`](crate::Reverser) is to go back from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The target's cells. If the target is a board, they lie on a grid of its size.
    pub(super) pattern: Pattern,
    pub(super) generations: u64,
    /// The edges, if the target is a board. Under a B0 rule a board holds its live cells, whereas a pattern holds the
    /// cells that differ from the background.
    edges: Option<Edges>,
}

impl Target {
    /// A pattern on the plane, or on the bounded grid of its rule.
    ///
    /// # Errors
    ///
    /// If it has walls or cells outside its grid, or the grid is unbounded one way.
    pub fn of_pattern(pattern: &Pattern, generations: u64) -> Result<Self> {
        pattern.rule.check_holds(pattern.bounds())?;
        if (pattern.rule.grid).is_some_and(|grid| grid.width.min(grid.height) == 0) {
            let message = format!(
                "{} is unbounded one way: give both sides of its grid, or none",
                pattern.rule
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(Self {
            pattern: pattern.two_state()?,
            generations,
            edges: None,
        })
    }

    /// A board. `edges` take the place of any grid that the rule names, and with infinite ones it is a pattern
    /// whose top-left is 0,0.
    ///
    /// # Errors
    ///
    /// If it has no cells at all.
    pub fn of_board(board: &Board, rule: Rule, edges: Edges, generations: u64) -> Result<Self> {
        let Some(grid) = edges.grid(board.width() as u64, board.height() as u64) else {
            let pattern = Universe::from_board(board, (0, 0))?.to_pattern();
            return Self::of_pattern(&pattern.with_rule(rule.without_grid()), generations);
        };
        if board.width().min(board.height()) == 0 {
            return Err(Error::invalid("the board has no cells"));
        }
        let mut pattern = Universe::from_board(board, grid.area().top_left())?.to_pattern();
        pattern.rule = rule;
        pattern.rule.grid = Some(grid);
        Ok(Self {
            pattern,
            generations,
            edges: Some(edges),
        })
    }

    /// Each board, set or pattern of `input`. Without `edges`, an array has dead ones or those of its rule's
    /// grid, and anything else is a pattern. `times` gives the generations.
    ///
    /// # Errors
    ///
    /// Those of `of_pattern` and `of_board`, and if `times` are a series or do not suit the number of targets.
    #[doc(hidden)]
    pub fn all_of(input: Input, edges: Option<Edges>, times: Times) -> Result<Vec<Self>> {
        times.check(input.count())?;
        if times.is_series() {
            return Err(Error::invalid(
                "a start is found for one number of generations",
            ));
        }
        let mut targets: Vec<Self> = Vec::new();
        for part in input.into_parts() {
            let (rule, first) = (part.rule(), targets.len());
            let edges = match (edges, part.stack()) {
                (Some(Edges::Infinite) | None, None) => {
                    let pattern = part.into_document()?.pattern().clone();
                    let rule = edges.map_or(rule, |_| rule.without_grid());
                    targets.push(Self::of_pattern(
                        &pattern.with_rule(rule),
                        times.generations_to(first, 0),
                    )?);
                    continue;
                }
                (Some(edges), _) => edges,
                (None, Some(boards)) => edges_of(rule, boards)?,
            };
            for (board, index) in Stepper::from_input(part, Some(edges))?
                .boards()
                .boards()
                .zip(first..)
            {
                targets.push(Self::of_board(
                    &board,
                    rule,
                    edges,
                    times.generations_to(index, 0),
                )?);
            }
        }
        Ok(targets)
    }

    /// Whether it is a board with dead or wrapping edges.
    #[doc(hidden)]
    pub fn is_board(&self) -> bool {
        self.edges.is_some()
    }

    /// What `result` means for this target, in words for a newcomer.
    pub fn explain(&self, result: Reversal) -> String {
        let time = counted(self.generations, "generation");
        match result {
            Reversal::Found => format!("this start becomes the input in {time}"),
            Reversal::None if self.grid().is_some() => {
                format!("there is no start, and that is proved: nothing on this board becomes it in {time}")
            }
            Reversal::None => format!(
                "there is no start within the margin, and that is proved: nothing there becomes it in {time}. A wider margin may hold one"
            ),
            Reversal::GardenOfEden => {
                "it is a Garden of Eden, and that is proved: no pattern of any size becomes it, even in one generation".into()
            }
            Reversal::Undecided => format!(
                "it is undecided: the search has found no start {time} earlier, and no proof that there is none. Fewer generations or more effort may decide it"
            ),
            Reversal::Stopped => "the search was stopped".into(),
        }
    }

    pub(super) fn grid(&self) -> Option<Rect> {
        self.pattern.rule.grid()
    }

    /// Maps each place one cell outside the target's grid to the cell inside that it repeats. The map is empty if no
    /// edges are joined.
    pub(super) fn images(&self) -> HashMap<Point, Point> {
        let mut images: HashMap<Point, Point> = HashMap::default();
        if let Some((grid, area)) = self.pattern.rule.grid.zip(self.grid()) {
            for cell in (area.top..area.bottom)
                .flat_map(|y| (area.left..area.right).map(move |x| Point::new(x, y)))
            {
                grid.images(cell, 1, |image| _ = images.insert(image, cell));
            }
        }
        images
    }

    /// The rule's tables for stepping from even and from odd generations.
    pub(super) fn tables(&self) -> [Table; 2] {
        match self.edges {
            Some(_) => [self.pattern.rule.table; 2],
            None => self.pattern.rule.tables(),
        }
    }

    /// The table for the step that begins `generation` generations after the start.
    pub(super) fn table_at(&self, generation: u64) -> Table {
        self.tables()[((self.first_generation() ^ generation) % 2) as usize]
    }

    /// The generation of the start. It cannot be negative, so it then becomes 0, or 1 if the rule alternates and the
    /// parity must be kept.
    fn first_generation(&self) -> u64 {
        let parity = (self.pattern.generation ^ self.generations) % 2;
        (self.pattern.generation.checked_sub(self.generations))
            .unwrap_or(parity * u64::from(self.pattern.rule.alternates()))
    }

    /// Makes a start of `cells`, and checks it by running it forward in an engine, which is independent of the clauses.
    pub(super) fn start_of(&self, cells: Vec<Point>) -> Result<Start> {
        let pattern = Pattern {
            rule: self.pattern.rule,
            generation: self.first_generation(),
            ..Pattern::from_cells(cells)?
        };
        let board_of = |pattern: &Pattern| {
            self.grid()
                .map(|grid| Document::new(pattern, grid).to_board())
                .transpose()
        };
        let board = board_of(&pattern)?.filter(|_| self.is_board());
        let is_right = match board.as_ref().zip(self.edges) {
            Some((board, edges)) => {
                Some(board.advanced(self.generations, pattern.rule, edges)?)
                    == board_of(&self.pattern)?
            }
            None => pattern
                .advanced(self.generations)?
                .same_cells(&self.pattern),
        };
        let start = Start {
            result: Reversal::Found,
            pattern: Some(pattern),
            board,
        };
        let fault =
            || Error::invalid("the start that was found is wrong, which is a fault of lifeplane");
        is_right.then_some(start).ok_or_else(fault)
    }
}

/// The edges to use for `boards` if the caller chose none.
fn edges_of(rule: Rule, boards: &Stack) -> Result<Edges> {
    let size = (boards.width() as i64, boards.height() as i64);
    let Some(grid) = rule.grid else {
        return Ok(Edges::Dead);
    };
    let edges = Edges::of_grid(grid).filter(|_| (grid.width, grid.height) == size);
    edges.ok_or_else(|| {
        Error::invalid(format!(
            "the grid of {rule} is no plain or wrapping board of this size: choose the edges"
        ))
    })
}
