//! Steps boards of a fixed size: under any rule, with three kinds of edge, one board or a million.
//!
//! There are two ways to the same cells. `projection` puts a board on the plane, runs it there and
//! reads it back through a window. The [dense engine](crate::engine::dense) steps many boards side by
//! side in one array of bits. `plan` picks the cheaper, and `run` shares the boards among the
//! threads.
//!
//! A set of cells has no border, so `sets` always runs it on the plane. A `Problem` holds either boards or sets.

pub(crate) mod border;
mod bytes;
mod decision;
mod explanation;
mod fates;
mod group;
mod outside;
mod plan;
mod populations;
mod problem;
mod projection;
mod run;
mod sets;
mod stats;
mod times;

pub use explanation::Explanation;
pub use problem::Problem;
pub use times::Times;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::board::{Board, Edges, Stack, stack};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};
use crate::rule::Rule;
use crate::support::engine_name::Engine;
use crate::support::poll::Progress;
use crate::support::threads::Threads;
use group::Group;
use run::Room;

impl Board {
    /// The board `generations` later. `edges` take the place of any grid that the rule names. A 1 is always a live
    /// cell, even under a B0 rule.
    ///
    /// # Errors
    ///
    /// If the run does not fit in memory, or under infinite edges a cell would leave the plane.
    ///
    /// ```
    /// use lifeplane::{Board, Edges, Rule};
    ///
    /// let glider: Board = ".O...\n..O..\nOOO..\n.....\n.....".parse()?;
    /// assert_eq!(glider.advanced(20, Rule::default(), Edges::Wrap)?, glider);
    /// assert_eq!(glider.advanced(20, Rule::default(), Edges::Dead)?.population(), 4);
    /// assert_eq!(glider.advanced(20, Rule::default(), Edges::Infinite)?.population(), 0);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn advanced(&self, generations: u64, rule: Rule, edges: Edges) -> Result<Self> {
        let later = Stepper::new(self.into(), rule, edges).after(generations)?;
        later.try_board(0)
    }
}

/// Boards with a rule and edges, ready to be stepped on all cores. Each run starts from the boards
/// as they were given.
///
/// ```
/// use lifeplane::{Board, Edges, Rule, Stack, Stepper};
///
/// let boards = (0..1000).map(|seed| Board::random(32, 32, 0.5, seed)).collect::<Result<Vec<_>, _>>()?;
/// let stepper = Stepper::new(Stack::from_boards(&boards)?, Rule::default(), Edges::Dead);
/// assert_eq!(stepper.after(1)?.get(7), Some(boards[7].next_generation()));
/// assert_eq!(stepper.film(100, 25)?.shape(), [1000, 5, 32, 32]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone)]
pub struct Stepper {
    boards: Stack,
    /// The rule, the first generation and the notes. It has no cells.
    start: Pattern,
    /// Where each board lies on the plane.
    frame: Rect,
    /// Whether the input stated that position.
    is_placed: bool,
    /// The part of the plane that frames show. `None` means the board itself.
    window: Option<Rect>,
    /// `None` where the rule's grid says what lies beyond.
    edges: Option<Edges>,
    true_cells: bool,
    engine: Engine,
    threads: Threads,
}

impl Stepper {
    /// `edges` take the place of any grid that the rule names.
    pub fn new(boards: Stack, rule: Rule, edges: Edges) -> Self {
        Self {
            frame: Rect {
                left: 0,
                top: 0,
                right: boards.width() as i64,
                bottom: boards.height() as i64,
            },
            is_placed: false,
            window: None,
            boards,
            start: Pattern::default().with_rule(rule.without_grid()),
            edges: Some(edges),
            true_cells: true,
            engine: Engine::Auto,
            threads: Threads::default(),
        }
    }

    /// A stepper for the input's arrays, or for the cells in a pattern file's frame with that file's rule, generation
    /// and notes.
    ///
    /// If `edges` is `None`, the edges are dead, unless the rule names a grid. The grid is then the board.
    ///
    /// # Errors
    ///
    /// If the frame is too large for a board, cells lie outside the rule's grid, the boards of a
    /// stack do not have the size of that grid, or the input has several sets or sizes.
    #[doc(hidden)]
    pub fn from_input(input: Input, edges: Option<Edges>) -> Result<Self> {
        let (rule, is_placed) = (input.rule(), input.states_place());
        let edges = edges.or(rule.grid.is_none().then_some(Edges::Dead));
        let stack = input.into_stack_if(|stack| rule.grid.is_none() || !stack.is_lone());
        let mut stepper = match stack {
            Ok(stack) => Self::new(stack, rule, edges.unwrap_or_default()),
            Err(input) => Self::of_document(&input.into_document()?, edges.is_none())?,
        };
        stepper.is_placed = is_placed;
        match edges {
            Some(_) => Ok(Self { edges, ..stepper }),
            None => stepper.on_grid(rule),
        }
    }

    fn of_document(document: &Document, fills_grid: bool) -> Result<Self> {
        let pattern = document.pattern();
        let mut frame = document.frame().unwrap_or(Rect::ONE_CELL);
        if let Some(grid) = pattern.rule.grid().filter(|_| fills_grid) {
            pattern.rule.check_holds(pattern.bounds())?;
            // If the grid is unbounded or too large for a board, the document's frame stays as a window on it.
            if Board::check_size(grid.width(), grid.height()).is_ok() {
                frame = grid;
            }
        }
        Board::check_size(frame.width(), frame.height())?;
        let mut board = Stack::dead(&[frame.height() as usize, frame.width() as usize])?;
        stack::paint(board.words_mut(), frame, pattern.tree.spans(frame));
        Ok(Self {
            start: Pattern {
                tree: Arc::default(),
                rule: pattern.rule.without_grid(),
                ..pattern.two_state()?
            },
            frame,
            ..Self::new(board, pattern.rule, Edges::Dead)
        })
    }

    fn on_grid(mut self, rule: Rule) -> Result<Self> {
        if let Some(grid) = rule.grid().filter(|_| !self.boards.is_lone()) {
            let (width, height) = (self.frame.width(), self.frame.height());
            if (width, height) != (grid.width(), grid.height()) {
                return Err(Error::invalid(format!(
                    "the boards are {width} by {height}, which is not the grid of {rule}: \
                     name a grid of that size, or choose the edges"
                )));
            }
            self.frame = grid;
        }
        (self.start.rule, self.edges) = (rule, None);
        Ok(self)
    }

    /// The boards as they were given.
    pub fn boards(&self) -> &Stack {
        &self.boards
    }

    /// Projects each board onto the plane and runs it on this engine. The default, [`Engine::Auto`],
    /// may also step the boards directly, side by side.
    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = engine;
    }

    /// Sets the most threads that a run may use. 0, the default, means one for each core.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = Threads::new(threads);
    }

    /// Says what a 1 is under a B0 rule. By default it is a live cell. With `false` it is a cell
    /// that differs from the background, as in pattern files and in a
    /// [`Universe`](crate::Universe), and beyond dead edges lies that background.
    pub fn set_true_cells(&mut self, true_cells: bool) {
        self.true_cells = true_cells;
    }

    /// Makes frames show this window of the plane in place of the board. An array lies with its
    /// top-left at 0,0.
    ///
    /// # Errors
    ///
    /// Unless the edges are infinite, and if the window is too large for a board.
    pub fn set_window(&mut self, window: Rect) -> Result<()> {
        if self.edges != Some(Edges::Infinite) {
            return Err(Error::invalid("a window needs infinite edges"));
        }
        Board::check_size(window.width(), window.height())?;
        self.window = Some(window);
        Ok(())
    }

    /// What frames show of the plane.
    fn window(&self) -> Rect {
        self.window.unwrap_or(self.frame)
    }

    /// The window, relative to the board's top-left corner.
    fn window_on_board(&self) -> Rect {
        self.window().offset(-self.frame.left, -self.frame.top)
    }

    /// The number of cells in a frame.
    fn frame_area(&self) -> usize {
        (self.window().width() * self.window().height()) as usize
    }

    /// The boards `generations` later, in the same shape.
    ///
    /// # Errors
    ///
    /// Those of [`frames`](Self::frames).
    pub fn after(&self, generations: u64) -> Result<Stack> {
        self.frames(Times::After(generations), |_| ControlFlow::Continue(()))
    }

    /// Each board after 0, `every`, 2 × `every`, … generations, and after the last. The shape gains a dimension for the
    /// frames, before the height.
    ///
    /// # Errors
    ///
    /// Those of [`frames`](Self::frames).
    pub fn film(&self, generations: u64, every: u64) -> Result<Stack> {
        let times = Times::with_stride(generations, Some(every));
        self.frames(times, |_| ControlFlow::Continue(()))
    }

    /// Each board at the chosen `times`. It calls `poll` every few milliseconds, with the generation that the boards
    /// have reached on average.
    ///
    /// # Errors
    ///
    /// If the times do not suit the boards, the result is too large for a [`Stack`], or the engine cannot run these
    /// edges. Also those of [`Universe::advance_with`](crate::Universe::advance_with).
    pub fn frames(
        &self,
        times: Times,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Stack> {
        let turned = (self.edges.filter(|_| self.is_too_narrow()))
            .map(|edges| self.transposed(edges))
            .transpose()?;
        let stepper = turned.as_ref().unwrap_or(self);
        let (mut shape, window) = (self.sides(times)?, stepper.window());
        shape.extend([window.height() as usize, window.width() as usize]);
        let mut result = Stack::dead(&shape)?;
        let store = |groups: &[Group], room: Room<u64>| {
            (room.places()).try_for_each(|(board, frame)| groups[0].store(board, frame))
        };
        stepper.run(times, None, result.words_mut(), &store, &mut poll)?;
        match turned {
            Some(_) => result.transposed(),
            None => Ok(result),
        }
    }

    /// The leading dimensions of a result: those of the stack and, for a series, the number of frames.
    fn sides(&self, times: Times) -> Result<Vec<usize>> {
        let (shape, frames) = (self.boards.shape(), times.frames()?);
        let leading = shape[..shape.len() - 2].iter().copied();
        Ok(leading.chain(times.is_series().then_some(frames)).collect())
    }

    /// A stepper with these settings for other boards of the same size.
    fn with_boards(&self, boards: Stack) -> Self {
        Self {
            boards,
            start: self.start.clone(),
            threads: self.threads.clone(),
            ..*self
        }
    }

    /// A stepper for the transposed boards, under the transposed rule.
    fn transposed(&self, edges: Edges) -> Result<Self> {
        let rule = Rule {
            table: self.start.rule.table.transposed(),
            grid: None,
        };
        let mut turned = Self::new(self.boards.transposed()?, rule, edges);
        turned.start.generation = self.start.generation;
        Ok(Self {
            true_cells: self.true_cells,
            engine: self.engine,
            threads: self.threads.clone(),
            ..turned
        })
    }

    /// Board `index` of a run's result as a pattern, `generations` after the start, with the rule,
    /// the position and the notes of the input.
    #[doc(hidden)]
    pub fn to_document(&self, result: &Stack, index: usize, generations: u64) -> Result<Document> {
        let (window, size) = (self.window(), [result.width(), result.height()]);
        if index >= result.len()
            || size.map(|side| side as u64) != [window.width(), window.height()]
        {
            return Err(Error::invalid(format!("the run has no board {index}")));
        }
        let pattern = Pattern {
            tree: Arc::new(Tree::try_from_spans(result.spans(index, window))?),
            generation: self.generation_after(generations)?,
            ..self.start.clone()
        };
        Ok(Document::new(&pattern, window))
    }

    fn generation_after(&self, generations: u64) -> Result<u64> {
        let too_far = || Error::new(ErrorKind::OutOfRange, "the generation would pass 2^64 - 1");
        self.start
            .generation
            .checked_add(generations)
            .ok_or_else(too_far)
    }

    /// Whether the rule has B0 and a 1 means a live cell. This case needs care, because the plane stores the cells that
    /// differ from the background instead.
    fn has_true_b0(&self) -> bool {
        self.true_cells && self.start.rule.has_b0()
    }
}

fn has_live_background(rule: &Rule, generation: u64) -> bool {
    rule.has_b0() && (!rule.alternates() || generation % 2 == 1)
}

impl fmt::Debug for Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper")
            .field("shape", &self.boards.shape())
            .field("rule", &self.start.rule)
            .field("edges", &self.edges)
            .finish_non_exhaustive()
    }
}
