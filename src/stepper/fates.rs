//! What each board becomes. Boards with dead or wrapped edges are watched side by side in the dense
//! engine. The others go to an analyzer, one by one on each thread.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::Stepper;
use crate::analysis::{Analysis, Analyzer, Fates};
use crate::board::Edges;
use crate::engine::dense::{self, Layout, Settling};
use crate::error::{Error, ErrorKind, Result};
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::lock;

/// A larger board is quicker on the plane, where the parts that have settled sleep.
const LARGEST_DENSE_AREA: usize = 1 << 20;

/// The dense engine takes this many boards per slot at a time, and then makes its second pass over them.
const BOARDS_PER_SLOT: usize = 32;

/// Boards are analysed in batches of this size, since their verdicts must be held to be handed over in order.
const BATCH_BOARDS: usize = 1 << 12;

impl Stepper {
    /// The exact lifespan, period and last population of each board. A board is undecided if it has
    /// not settled within `max_generations`, and may be if its period is longer than that.
    ///
    /// Under infinite edges each board has the budget of a soup in a [`Search`](crate::Search).
    /// `poll` is called often, and what it is told counts boards in place of generations.
    ///
    /// # Errors
    ///
    /// Under a B0 rule on the unbounded plane, or with true cells on a twisted grid. Also if memory
    /// runs out, and [`ErrorKind::Cancelled`] if `poll` breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifeplane::{Board, Edges, Rule, Stepper};
    ///
    /// let glider: Board = ".O...\n..O..\nOOO..\n.....\n.....".parse()?;
    /// let stepper = Stepper::new((&glider).into(), Rule::default(), Edges::Wrap);
    /// let fate = stepper.fates(1000, |_| ControlFlow::Continue(()))?.boards()[0];
    /// assert_eq!((fate.lifespan, fate.period, fate.population), (Some(0), Some(20), 5));
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn fates(
        &self,
        max_generations: u64,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Fates> {
        let (mut analyzer, mut fates) = (Analyzer::for_soups(), Fates::default());
        analyzer.set_max_generations(max_generations);
        let take = &mut |analysis: Analysis| {
            fates.push(&analysis);
            Ok(())
        };
        self.verdicts(&analyzer, |_| true, take, &mut poll)?;
        Ok(fates)
    }

    /// Hands `take` the whole analysis of each board, in order, within the limits of `analyzer`.
    /// `poll` is as for [`fates`](Self::fates).
    ///
    /// # Errors
    ///
    /// Those of `fates` and of `take`.
    pub fn analyze(
        &self,
        analyzer: &Analyzer,
        mut take: impl FnMut(Analysis) -> Result<()>,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        // The dense engine's result is not a whole analysis for an oscillator, which also has statistics, or for an
        // undecided board, which also has a trend.
        let is_whole = |found: &Settling| {
            self.has_true_b0() || (found.period.is_some() && found.generation > 0)
        };
        self.verdicts(analyzer, is_whole, &mut take, &mut poll)
    }

    /// Hands `take` each board's analysis. The dense engine's result is used where it `is_enough`, and the other boards
    /// go to `analyzer`.
    fn verdicts(
        &self,
        analyzer: &Analyzer,
        is_enough: impl Fn(&Settling) -> bool,
        take: &mut dyn FnMut(Analysis) -> Result<()>,
        poll: Poll,
    ) -> Result<()> {
        let (count, done) = (self.boards.len(), AtomicUsize::new(0));
        let poll = &mut |_| {
            let done = done.load(Ordering::Relaxed).min(count);
            poll(Progress::of(done as u64, count as u64))
        };
        let settled = match self.layout_to_settle()? {
            Some(layout) => self.settle(layout, analyzer.max_generations(), &done, poll)?,
            None => Vec::new(),
        };
        let known = |board: usize| settled.get(board).filter(|found| is_enough(found));
        let analyzers: Mutex<Vec<Analyzer>> = Mutex::default();
        for first in (0..count).step_by(BATCH_BOARDS) {
            let boards: Range<usize> = first..count.min(first + BATCH_BOARDS);
            let open: Vec<usize> = boards.clone().filter(|&n| known(n).is_none()).collect();
            let mut analyses = self.analyze_each(&open, (analyzer, &analyzers), &done, poll)?;
            let mut analysis = |board: usize| match known(board) {
                Some(&found) => Some(Analysis::of_settling(found)),
                None => analyses.next(),
            };
            boards.filter_map(&mut analysis).try_for_each(&mut *take)?;
            Progress::UNKNOWN.report(poll)?;
        }
        Ok(())
    }

    /// `None` if the boards are for an analyzer.
    fn layout_to_settle(&self) -> Result<Option<Layout>> {
        let (area, has_b0) = (self.boards.area(), self.start.rule.has_b0());
        if self.plain_edges() == Some(Edges::Infinite) || self.boards.is_empty() || area == 0 {
            return Ok(None);
        } else if !self.has_true_b0() {
            // Under B0 the rule table depends on the generation, so boards of different ages cannot run together.
            return Ok((self.layout(0)).filter(|_| !has_b0 && area <= LARGEST_DENSE_AREA));
        }
        let message = "under a B0 rule, fates are found only for boards with dead or wrapped edges \
                       that are not extremely thin";
        let layout = self.layout(0).map(Some);
        layout.ok_or_else(|| Error::new(ErrorKind::Unsupported, message))
    }

    /// Runs `work` on all threads if there are several `boards`.
    fn share(
        &self,
        boards: usize,
        work: impl Fn(Poll) -> Result<()> + Sync,
        poll: Poll,
    ) -> Result<()> {
        match boards {
            0 => Ok(()),
            1 => work(poll),
            _ => self.threads.run_on_each(work, poll),
        }
    }

    fn settle(
        &self,
        layout: Layout,
        limit: u64,
        done: &AtomicUsize,
        poll: Poll,
    ) -> Result<Vec<Settling>> {
        let count = self.boards.len();
        let (settled, queue) = (
            Mutex::new(vec![Settling::default(); count]),
            Mutex::new(0..count),
        );
        let work = |poll: Poll| {
            while !lock(&queue).is_empty() {
                let numbers = std::iter::from_fn(|| lock(&queue).next());
                let boards = numbers
                    .take(BOARDS_PER_SLOT * layout.boards)
                    .map(|number| (number, self.boards.board(number)));
                let found = |number: usize, settling: Settling| {
                    lock(&settled)[number] = settling;
                    done.fetch_add(1, Ordering::Relaxed);
                };
                dense::settle((layout, self.start.rule.table), limit, boards, found, poll)?;
            }
            Ok(())
        };
        self.share(count, work, poll)?;
        Ok(std::mem::take(&mut lock(&settled)))
    }

    /// The analyses of `boards`, in order. Each thread takes an analyzer from `idle`, or else copies `model`, and puts
    /// it back afterwards: an analyzer remembers the objects that it has seen, which speeds up the next call.
    fn analyze_each(
        &self,
        boards: &[usize],
        (model, idle): (&Analyzer, &Mutex<Vec<Analyzer>>),
        done: &AtomicUsize,
        poll: Poll,
    ) -> Result<impl Iterator<Item = Analysis> + use<>> {
        let queue = Mutex::new(boards.iter());
        let found: Mutex<Vec<(usize, Analysis)>> = Mutex::default();
        let work = |poll: Poll| {
            let waiting = lock(idle).pop();
            let mut analyzer = waiting.unwrap_or_else(|| match self.boards.len() {
                1 => model.clone(),
                _ => model.on_one_thread(),
            });
            while let Some(&board) = { lock(&queue).next() } {
                let analysis = analyzer.analyze_with(&self.pattern(board)?, &mut *poll)?;
                lock(&found).push((board, analysis));
                done.fetch_add(1, Ordering::Relaxed);
                Progress::UNKNOWN.report(poll)?;
            }
            lock(idle).push(analyzer);
            Ok(())
        };
        self.share(boards.len(), work, poll)?;
        let mut found = std::mem::take(&mut *lock(&found));
        found.sort_by_key(|&(board, _)| board);
        Ok(found.into_iter().map(|(_, analysis)| analysis))
    }

    /// A board as a pattern, whose rule has the grid that is equivalent to the edges.
    pub(super) fn pattern(&self, board: usize) -> Result<Pattern> {
        let (rule, frame) = self.on_plane();
        Ok(Pattern {
            tree: Arc::new(Tree::try_from_spans(self.boards.spans(board, frame))?),
            rule,
            ..self.start.clone()
        })
    }
}
