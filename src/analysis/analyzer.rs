//! The entry point of an analysis: its limits, and what it remembers between patterns.

use std::fmt;
use std::ops::ControlFlow;

use super::classify::{Classifier, Limits};
use super::context::Context;
use super::long_gun;
use super::motion::path::HORIZON;
use super::names::recognise;
use super::objects::cache::ObjectCache;
use super::part::Part;
use super::runner::Runner;
use super::separate::{Effort, Separation};
use super::stabilize::Stabilizer;
use super::take_apart::TakeApart;
use super::verdict::Analysis;
use crate::error::{Error, ErrorKind, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::Threads;
use crate::universe::{Universe, memory_limit};

pub(super) const DEFAULT_LIMITS: Limits = Limits {
    generations: 1_000_000,
    cells: 1 << 22,
    work: u128::MAX,
    finds_escapes: true,
};

/// The bytes that each cell in a list costs, including all that is computed from it.
const BYTES_PER_CELL: u64 = 256;

/// How many universes of the pattern's size an analysis holds at once.
const UNIVERSES: u64 = 3;

/// The effort that [`Analyzer::objects`] spends on taking a pattern apart.
const THOROUGH: Effort = Effort {
    longest_period: 1 << 15,
    work: 1 << 26,
};

/// Finds out what patterns become, and what they are made of. It remembers the objects that it has
/// seen, so one analyzer is quicker for many patterns than [`Pattern::analyze`].
///
/// ```
/// use lifeplane::{Analyzer, Kind, Pattern};
///
/// let mut analyzer = Analyzer::new();
/// analyzer.set_max_generations(100_000);
/// let analysis = analyzer.analyze(&Pattern::named("infinite-growth")?)?;
/// assert_eq!((analysis.kind(), analysis.period()), (Kind::Puffer, Some(288)));
///
/// let parts = analyzer.objects(&"2o3b3o$2o!".parse()?)?;
/// let names: Vec<_> = parts.iter().map(|part| part.object()?.name()).collect();
/// assert_eq!(names, [Some("block"), Some("blinker")]);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone)]
pub struct Analyzer {
    limits: Limits,
    /// The effort for taking a pattern apart as it stands.
    effort: Effort,
    memory_limit: Option<u64>,
    threads: Threads,
    /// Kept from the last pattern, and made anew when the rule changes.
    tools: Option<(ObjectCache, Stabilizer)>,
}

impl Default for Analyzer {
    fn default() -> Self {
        Self::within(DEFAULT_LIMITS, Threads::default())
    }
}

impl Analyzer {
    pub(super) fn within(limits: Limits, threads: Threads) -> Self {
        Self {
            limits,
            effort: THOROUGH,
            memory_limit: None,
            threads,
            tools: None,
        }
    }

    /// An analyzer with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// An analyzer for answers that are wanted at once. Its limits are `generations` and `work` (cells times
    /// generations), not time, so it gives the same answers on every machine.
    #[cfg(feature = "reverse")]
    pub(crate) fn with_budget(generations: u64, work: u128) -> Self {
        let limits = Limits {
            generations,
            work,
            finds_escapes: false,
            ..DEFAULT_LIMITS
        };
        let effort = Effort {
            longest_period: generations,
            work,
        };
        Self {
            effort,
            ..Self::within(limits, Threads::new(1))
        }
    }

    /// An analyzer for a job that needs only the way in which a pattern repeats. It gives up once the population
    /// exceeds both `cells` and twice the starting population.
    pub(crate) fn giving_up_at(cells: u128) -> Self {
        let limits = Limits {
            cells: cells.min(DEFAULT_LIMITS.cells),
            finds_escapes: false,
            ..DEFAULT_LIMITS
        };
        Self::within(limits, Threads::default())
    }

    /// Sets after how many generations to give up. The default is 1,000,000.
    pub fn set_max_generations(&mut self, generations: u64) {
        self.limits.generations = generations.min(HORIZON as u64 / 2);
    }

    pub(crate) fn max_generations(&self) -> u64 {
        self.limits.generations
    }

    /// A copy for one of several threads.
    pub(crate) fn on_one_thread(&self) -> Self {
        Self {
            threads: Threads::new(1),
            ..self.clone()
        }
    }

    /// Sets about how many bytes an analysis may use. The default is that of
    /// [`Universe::set_memory_limit`].
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.memory_limit = Some(bytes);
    }

    /// Finds out what `pattern` becomes. It never guesses: what it cannot show within its limits is
    /// [`Kind::Undecided`](crate::Kind::Undecided).
    ///
    /// # Errors
    ///
    /// Under a B0 rule on the unbounded plane, if cells lie outside the grid or leave the plane, and
    /// for a history with walls.
    pub fn analyze(&mut self, pattern: &Pattern) -> Result<Analysis> {
        self.analyze_with(pattern, |_| ControlFlow::Continue(()))
    }

    /// Like [`analyze`](Self::analyze), and calls `poll` every few milliseconds or far more often.
    ///
    /// # Errors
    ///
    /// Those of [`analyze`](Self::analyze), and [`ErrorKind::Cancelled`] if `poll` breaks.
    pub fn analyze_with(
        &mut self,
        pattern: &Pattern,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Analysis> {
        // Only the parity of the generation has any effect.
        let start = pattern.two_state()?.with_generation(pattern.generation % 2);
        let limits = self.limits();
        self.in_context(pattern.rule, &mut poll, |context, stabilizer| {
            let analysis = match as_a_long_gun(&start, limits, context, stabilizer) {
                Ok(Some(analysis)) => analysis,
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                _ => classify(start, limits, context, stabilizer)?,
            };
            Ok(Analysis {
                name: recognise(pattern),
                ..analysis
            })
        })
    }

    /// Splits `pattern` as it stands into the smallest objects that each come back alone, though
    /// together they may collide. After those come the groups of cells that are left over.
    ///
    /// # Errors
    ///
    /// Under a B0 rule, on a bounded grid, and if the cells are too many to list or outgrow the
    /// memory limit.
    pub fn objects(&mut self, pattern: &Pattern) -> Result<Vec<Part>> {
        self.objects_with(pattern, |_| ControlFlow::Continue(()))
    }

    /// Like [`objects`](Self::objects), with a `poll` as in [`analyze_with`](Self::analyze_with).
    ///
    /// # Errors
    ///
    /// Those of [`objects`](Self::objects), and [`ErrorKind::Cancelled`] if `poll` breaks.
    pub fn objects_with(
        &mut self,
        pattern: &Pattern,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Part>> {
        self.with_separation(pattern, &mut poll, Part::all_of)
    }

    /// Takes `pattern` apart as it stands, and hands the result to `work`.
    pub(super) fn with_separation<T>(
        &mut self,
        pattern: &Pattern,
        poll: Poll,
        work: impl FnOnce(&Separation, &Context) -> Result<T>,
    ) -> Result<T> {
        let (rule, population, most) = (pattern.rule, pattern.population(), self.limits().cells);
        rule.check_is_plane("objects are found")?;
        if population > most {
            let message =
                format!("{population} cells are too many to take apart: the limit is {most}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let (effort, limits) = (self.effort, self.limits());
        self.in_context(rule, poll, |context, stabilizer| {
            let universe = Universe::new(&pattern.cells_only().with_rule(rule))?;
            let mut take_apart = TakeApart {
                effort,
                limits,
                context,
                stabilizer,
            };
            work(&take_apart.run(&universe)?, context)
        })
    }

    fn limits(&self) -> Limits {
        let affordable = memory_limit(self.memory_limit) / BYTES_PER_CELL;
        Limits {
            cells: self.limits.cells.min(affordable.into()),
            ..self.limits
        }
    }

    pub(super) fn in_context<T>(
        &mut self,
        rule: Rule,
        poll: Poll,
        work: impl FnOnce(&mut Context, &mut Stabilizer) -> Result<T>,
    ) -> Result<T> {
        if rule.has_b0() && rule.grid.is_none() {
            let message = format!(
                "under {rule} the background is alive, so patterns can be analysed only on a bounded grid"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let memory = memory_limit(self.memory_limit) / UNIVERSES;
        let runner = Runner::new(rule, memory, &self.threads, self.limits.generations, poll);
        self.tools.take_if(|(known, _)| !known.is_for(&rule.table));
        let new = || (ObjectCache::new(rule.table), Stabilizer::new(&rule));
        let (cache, stabilizer) = self.tools.get_or_insert_with(new);
        let runner = &runner;
        work(&mut Context { runner, cache }, stabilizer)
    }
}

fn classify(
    start: Pattern,
    limits: Limits,
    context: &mut Context,
    stabilizer: &mut Stabilizer,
) -> Result<Analysis> {
    let mut classifier = Classifier::new(start, limits);
    let finding = classifier.find(stabilizer, context)?;
    classifier.make_verdict(finding, context)
}

fn as_a_long_gun(
    start: &Pattern,
    limits: Limits,
    context: &mut Context,
    stabilizer: &mut Stabilizer,
) -> Result<Option<Analysis>> {
    let Some(cut) = long_gun::cut_out(start, context.runner)? else {
        return Ok(None);
    };
    let limits = Limits {
        work: limits.work.min(THOROUGH.work),
        ..limits
    };
    let analysis = classify(cut.clone(), limits, context, stabilizer)?;
    long_gun::prove(start, &cut, analysis, context.runner)
}

impl fmt::Debug for Analyzer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyzer")
            .field("max_generations", &self.limits.generations)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}

impl Pattern {
    /// [`Analyzer::analyze`] with this limit on the generations.
    ///
    /// # Errors
    ///
    /// Those of [`Analyzer::analyze`].
    pub fn analyze(&self, max_generations: u64) -> Result<Analysis> {
        let mut analyzer = Analyzer::new();
        analyzer.set_max_generations(max_generations);
        analyzer.analyze(self)
    }
}
