//! [`Universe`], which holds the cells in one of the engines and moves them between engines.

mod advance;
mod auto;
pub(crate) mod bitmap;
mod cells;
pub(crate) mod changes;
mod edit;
mod grid;
mod history;
mod memory;
pub(crate) mod repeats;
mod window;

pub(crate) use memory::limit as memory_limit;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::board::Board;
use crate::engine::hashlife::HashLife;
use crate::engine::{Stop, ThreadChoice};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span, off_the_plane};
use crate::pattern::{Notes, Pattern};
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::support::clock::Clock;
use crate::support::engine_name::Engine;
use crate::support::poll::Progress;
use crate::support::threads::Threads;
use auto::EngineSelector;
use auto::tuning::SMALL_JOB;
use cells::{Cells, FEW_CELLS};
use history::History;
use window::FrameTime;

/// Cells on the infinite plane, and their passage through time. The default is an empty plane under
/// Conway's Life.
///
/// A universe moves its cells between the [`Engine`]s as it sees fit. Whatever a call returns, also
/// an error, the cells are exactly those of [`generation`](Self::generation) and the run can go on.
///
/// With a pattern that [has a history](Pattern::has_history) it runs on HashLife whatever engine is set, or
/// on a bounded grid one generation at a time.
///
/// ```
/// use lifeplane::{Board, Point, Rect, Universe};
///
/// let glider = Board::from_rows(&[[0, 1, 0], [0, 0, 1], [1, 1, 1]])?;
/// let mut universe = Universe::from_board(&glider, Point::new(0, 0))?;
/// universe.advance(1_000_000)?;
/// let window = Rect::new(Point::new(250_000, 250_000), 3, 3)?;
/// assert_eq!(universe.snapshot(window)?, glider);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Universe {
    cells: Cells,
    rule: Rule,
    generation: u64,
    notes: Notes,
    history: Option<History>,
    wanted: Engine,
    threads: Threads,
    clock: Clock,
    memory_limit: Option<u64>,
    selector: EngineSelector,
    thread_choice: ThreadChoice,
    /// Whether cells were edited, and the time spent reading cells, since the selector was last told.
    is_edited: bool,
    frame_time: FrameTime,
    /// HashLife with its remembered results, kept for reuse while another engine has the cells.
    idle_hashlife: Option<Box<HashLife>>,
}

impl Universe {
    /// Starts from a pattern, with its rule and generation.
    ///
    /// # Errors
    ///
    /// If its cells or marks lie outside the rule's grid, or it has a history under a B0 rule.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        let mut universe = Self {
            cells: Cells::Stored(Arc::clone(&pattern.tree)),
            generation: pattern.generation,
            notes: pattern.notes.clone(),
            history: History::of(pattern.marks.as_ref()),
            ..Self::default()
        };
        universe.set_rule(pattern.rule)?;
        Ok(universe)
    }

    /// Projects a board onto the plane, with its top-left cell at `top_left`, under Conway's Life.
    ///
    /// # Errors
    ///
    /// If it reaches off the plane.
    pub fn from_board(board: &Board, top_left: impl Into<Point>) -> Result<Self> {
        let area = Rect::new(top_left, board.width() as u64, board.height() as u64)?;
        let spans = board.spans().map(|span| Span {
            x: area.left + span.x,
            y: area.top + span.y,
            ..span
        });
        let cells = if board.as_bytes().len() <= FEW_CELLS {
            let mut live = board.as_bytes().iter().filter(|&&cell| cell == 1);
            // A board with more than `SMALL_JOB` live cells is quicker on tiles, even for one step.
            let engine = match live.nth(SMALL_JOB as usize) {
                Some(_) => Engine::Tiles,
                None => Engine::Sparse,
            };
            Cells::from_spans(spans, engine, &Rule::default(), usize::MAX)
                .map_err(|stop| Self::default().explain(stop))?
        } else {
            Cells::Stored(Arc::new(Tree::from_spans(spans)))
        };
        Ok(Self {
            cells,
            ..Self::default()
        })
    }

    /// The present state as a pattern, with the notes of the one that it started from.
    pub fn to_pattern(&self) -> Pattern {
        self.pattern_of(self.read(Cells::to_tree))
    }

    fn pattern_of(&self, tree: Arc<Tree>) -> Pattern {
        Pattern {
            tree,
            rule: self.rule,
            generation: self.generation,
            notes: self.notes.clone(),
            marks: self.marks().cloned(),
        }
    }

    /// Goes back to an earlier state of this universe, and keeps what the engines have learnt.
    pub(crate) fn restore(&mut self, earlier: Pattern) {
        self.history = History::of(earlier.marks.as_ref());
        self.store(earlier.tree);
        self.generation = earlier.generation;
    }

    /// Replaces the whole state with `pattern`, which must fit its grid. If the rule stays the same, what HashLife has
    /// learnt is kept.
    #[cfg(feature = "viewer")]
    pub(crate) fn replace(&mut self, pattern: &Pattern) {
        self.restore(pattern.clone());
        (self.notes, self.is_edited) = (pattern.notes.clone(), true);
        if std::mem::replace(&mut self.rule, pattern.rule) != pattern.rule {
            (self.selector, self.idle_hashlife) = (EngineSelector::default(), None);
        }
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule from now on.
    ///
    /// # Errors
    ///
    /// If live cells lie outside its grid, the engine that was set cannot run it, or it has B0 and the
    /// universe a history.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == self.rule {
            return Ok(());
        }
        self.wanted.check_runs(&rule)?;
        self.marks()
            .map_or(Ok(()), |_| rule.check_keeps_history())?;
        rule.check_holds(self.extent())?;
        if let Cells::Sparse(sparse) = &mut self.cells {
            sparse.tallied = 0;
        } else {
            let copy = self
                .cells
                .copied_to(Engine::Tiles, &rule, self.room(Engine::Tiles));
            self.cells = copy.unwrap_or_else(|| Cells::Stored(self.cells.to_tree()));
        }
        self.rule = rule;
        (self.selector, self.idle_hashlife) = (EngineSelector::default(), None);
        Ok(())
    }

    /// The engine that holds the cells, or the engine that was set if the cells are not in one yet. A bounded grid that
    /// is stepped whole counts as [`Engine::Tiles`].
    pub fn engine(&self) -> Engine {
        match self.history.is_some() && self.rule.grid.is_none() {
            true => Engine::HashLife,
            false => self.cells.engine().unwrap_or(self.wanted),
        }
    }

    /// Chooses the engine from now on. The default is [`Engine::Auto`].
    ///
    /// # Errors
    ///
    /// If the engine cannot run the rule.
    pub fn set_engine(&mut self, engine: Engine) -> Result<()> {
        engine.check_runs(&self.rule)?;
        self.wanted = engine;
        Ok(())
    }

    /// Sets the most threads that a run may use. 0, the default, means one for each core.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = Threads::new(threads);
    }

    /// Makes this universe use an existing pool of threads, so that it starts none of its own.
    pub(crate) fn share_threads(&mut self, threads: &Threads) {
        self.threads = threads.clone();
    }

    /// Sets how many bytes a run may use; they are taken only as needed. The default is 4 GiB, or
    /// on Linux half of the machine's or the container's memory if that is less. In WebAssembly
    /// and on other 32-bit targets it is at most 1 GiB.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.memory_limit = Some(bytes);
    }

    fn memory_limit(&self) -> usize {
        let bytes = memory::limit(self.memory_limit);
        usize::try_from(bytes).unwrap_or(usize::MAX / 2)
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Sets the generation number, without changing any cell.
    pub fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// Runs this many generations.
    ///
    /// # Errors
    ///
    /// If a cell would leave the plane, if the generation would pass 2^64 - 1, or if no engine can go
    /// on within the memory limit.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Like [`advance`](Self::advance), and calls `poll` at the start and then every few
    /// milliseconds.
    ///
    /// # Errors
    ///
    /// Those of [`advance`](Self::advance), and [`ErrorKind::Cancelled`] if `poll` breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::time::{Duration, Instant};
    /// use lifeplane::{Pattern, Universe};
    ///
    /// let mut universe = Universe::new(&Pattern::named("gosper-glider-gun")?)?;
    /// let deadline = Instant::now() + Duration::from_secs(60);
    /// universe.advance_with(10u64.pow(12), |_progress| match Instant::now() < deadline {
    ///     true => ControlFlow::Continue(()),
    ///     false => ControlFlow::Break(()),
    /// })?;
    /// assert_eq!(universe.population(), 166_666_666_713);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn advance_with(
        &mut self,
        generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let too_far = || Error::new(ErrorKind::OutOfRange, "the generation would pass 2^64 - 1");
        let target = self
            .generation
            .checked_add(generations)
            .ok_or_else(too_far)?;
        let Some(mut history) = self.history.take() else {
            return (self.run_to(target, &mut poll)).map_err(|stop| self.explain(stop));
        };
        let outcome = self.run_with_history(&mut history, target, &mut poll);
        self.history = Some(history);
        outcome
    }

    fn explain(&self, stop: Stop) -> Error {
        let now = self.generation;
        match stop {
            Stop::OffPlane => off_the_plane(&format!("after generation {now} the pattern")),
            Stop::Cancelled => {
                Error::new(ErrorKind::Cancelled, format!("stopped at generation {now}"))
            }
            Stop::OutOfMemory if memory::is_limited_by_ulimit(self.memory_limit) => {
                let message = format!(
                    "at generation {now} the pattern outgrows the memory that `ulimit` allows"
                );
                Error::new(ErrorKind::OutOfMemory, message)
            }
            Stop::OutOfMemory => {
                let mebibytes = self.memory_limit() as f64 / f64::from(1 << 20);
                let advice = if self.wanted == Engine::Auto {
                    ""
                } else {
                    ", or leave the engine on auto"
                };
                let message = format!(
                    "at generation {now} the pattern outgrows the memory limit of {mebibytes:.1} MiB: \
                     raise the limit{advice}"
                );
                Error::new(ErrorKind::OutOfMemory, message)
            }
        }
    }
}

impl Pattern {
    /// The pattern after `generations`. To set limits, or to stop a run, make a [`Universe`].
    ///
    /// ```
    /// let glider = lifeplane::Pattern::named("glider")?;
    /// assert!(glider.advanced(4)?.same_cells(&glider.translated(1, 1)?));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Universe::new`] and [`Universe::advance`].
    pub fn advanced(&self, generations: u64) -> Result<Self> {
        let mut universe = Universe::new(self)?;
        universe.advance(generations)?;
        Ok(universe.to_pattern())
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}

impl Engine {
    fn check_runs(self, rule: &Rule) -> Result<()> {
        if self == Self::HashLife && rule.grid.is_some() {
            let message = "the hashlife engine runs no bounded grid: use auto, tiles or sparse";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(())
    }
}
