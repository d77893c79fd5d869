//! Which soups to search, and the run from start to end.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::haul::Haul;
use super::ids::IdRange;
use super::scheduler::Scheduler;
use super::worker::{Worker, cancelled};
use crate::catalog::Symmetry;
use crate::error::{Error, ErrorKind, Result};
use crate::rule::Rule;
use crate::support::clock::Clock;
use crate::support::hash::split_mix;
use crate::support::poll::Poll;
use crate::support::threads::{Threads, lock};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How long a stopped search may take to bring its last soups into the haul.
const GRACE: Duration = Duration::from_millis(500);

/// A search of Catagolue's soups. A soup's id is the seed followed by its number.
///
/// ```
/// use lifeplane::Search;
///
/// let haul = Search::new("k_shared").with_count(60).run()?;
/// let commonest = haul.census()[0];
/// assert_eq!((commonest.name(), commonest.count()), (Some("block"), 323));
/// assert_eq!(haul.longest().next(), Some(("k_shared57".into(), 4370)));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    seed: String,
    first: u64,
    count: Option<u64>,
    time: Option<Duration>,
    symmetry: Symmetry,
    rule: Rule,
    threads: usize,
}

/// How far a search has come. See [`Search::run_with`].
#[derive(Clone, Copy, Debug)]
pub struct SearchProgress<'a> {
    soups: u64,
    haul: &'a Haul,
}

impl<'a> SearchProgress<'a> {
    /// How many soups have been run, including those of the haul that the search began with.
    pub fn soups(&self) -> u64 {
        self.soups
    }

    /// The haul so far. It is exact for the soups that it holds, but may be a few seconds behind.
    pub fn haul(&self) -> &'a Haul {
        self.haul
    }
}

impl Search {
    /// The soups of `seed` from number 0 on and without end, with no symmetry, under Life.
    pub fn new(seed: &str) -> Self {
        Self {
            seed: seed.into(),
            first: 0,
            count: None,
            time: None,
            symmetry: Symmetry::default(),
            rule: Rule::default(),
            threads: 0,
        }
    }

    /// The search that has made `haul`, from number 0 on and without end: it has the seed of the
    /// haul's first soups, its symmetry and its rule. For an empty haul the seed is random.
    pub fn resuming(haul: &Haul) -> Self {
        let seed = haul.ranges().next().map(|(seed, _)| seed.to_owned());
        Self::new(&seed.unwrap_or_else(Self::random_seed))
            .with_symmetry(haul.symmetry)
            .with_rule(haul.rule)
    }

    /// The text that the id of each soup begins with.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// A seed that nobody is likely to have used: `k_` and 14 letters.
    #[doc(hidden)]
    pub fn random_seed() -> String {
        let numbers = split_mix(RandomState::new().hash_one(web_time::SystemTime::now()));
        let letters = numbers.map(|number| char::from(b'a' + (number % 26) as u8));
        "k_".chars().chain(letters.take(14)).collect()
    }

    /// The same search from this number on.
    #[must_use]
    pub fn with_first(self, first: u64) -> Self {
        Self { first, ..self }
    }

    /// The same search, ending after `count` soups.
    #[must_use]
    pub fn with_count(self, count: u64) -> Self {
        let count = Some(count);
        Self { count, ..self }
    }

    /// The same search, ending without an error once it has run for `time`. Its haul then has the soups so far.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        let time = Some(time);
        Self { time, ..self }
    }

    /// The same search in this symmetry.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// The same search under this rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The same search on at most `threads` threads. 0, the default, is one for each core.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Runs all the soups.
    ///
    /// # Errors
    ///
    /// Without a count or a time, and those of [`check`](Self::check).
    pub fn run(&self) -> Result<Haul> {
        if self.count.is_none() && self.time.is_none() {
            let message = "a search without a count never ends: give it one, or use `run_with`";
            return Err(Error::invalid(message));
        }
        let mut haul = Haul::default();
        self.run_with(&mut haul, |_| ControlFlow::Continue(()))?;
        Ok(haul)
    }

    /// Runs the soups that `haul` lacks, and adds them to it. `haul` must be empty or hold the first soups of this
    /// search, and that stays true even if an error is returned.
    ///
    /// `poll` is called on this thread every few milliseconds. If it breaks, the search stops within
    /// a second.
    ///
    /// # Errors
    ///
    /// Those of [`check`](Self::check), if memory runs out, and [`ErrorKind::Cancelled`] if `poll`
    /// breaks.
    pub fn run_with(
        &self,
        haul: &mut Haul,
        mut poll: impl FnMut(SearchProgress) -> ControlFlow<()>,
    ) -> Result<()> {
        let left = self.left_after(haul)?;
        let goal = haul.soups() + left.len();
        (haul.rule, haul.symmetry) = (self.rule, self.symmetry);
        let (clock, threads) = (Clock::default(), Threads::new(self.threads));
        let scheduler = Mutex::new(Scheduler::new(haul.clone(), left, clock));

        let (mut next_poll, stopped_at) = (Duration::ZERO, Cell::new(None));
        let (started, mut is_timed_out) = (clock.now(), false);
        let mut poll_with = |grace: Duration| {
            let now = clock.now();
            if stopped_at.get().is_none() && now >= next_poll {
                next_poll = now + POLL_INTERVAL;
                let (soups, haul) = {
                    let scheduler = lock(&scheduler);
                    (scheduler.soups, Arc::clone(&scheduler.haul))
                };
                let answer = poll(SearchProgress { soups, haul: &haul });
                let is_over = self
                    .time
                    .is_some_and(|time| now.saturating_sub(started) >= time);
                is_timed_out = is_over && answer.is_continue();
                stopped_at.set((is_over || answer.is_break()).then_some(now));
            }
            match stopped_at.get().is_some_and(|then| now >= then + grace) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let work =
            |poll: Poll| Worker::new(&self.seed, self.rule, self.symmetry).work(&scheduler, poll);
        let censused = threads.run_on_each(work, &mut |_| poll_with(Duration::ZERO));
        lock(&scheduler).stop_new_batches();
        let measured = threads.run_on_each(work, &mut |_| poll_with(GRACE));

        *haul = Arc::unwrap_or_clone(std::mem::take(&mut lock(&scheduler).haul));
        match censused.and(measured) {
            _ if haul.soups() == goal => Ok(()),
            Err(error) if !is_timed_out || error.kind() != ErrorKind::Cancelled => Err(error),
            _ if is_timed_out => Ok(()),
            _ => Err(cancelled()),
        }
    }

    /// Checks what [`run_with`](Self::run_with) checks at its start, and runs nothing.
    ///
    /// # Errors
    ///
    /// Under a B0 rule, on a bounded grid, for a seed with control characters, if a number would
    /// reach 2^64 - 1, and if `haul` is neither empty nor the start of this search.
    pub fn check(&self, haul: &Haul) -> Result<()> {
        self.left_after(haul).map(drop)
    }

    fn left_after(&self, haul: &Haul) -> Result<IdRange> {
        check_rule(self.rule)?;
        let count = self.count.unwrap_or(u64::MAX - self.first);
        let mut left = IdRange::new(&self.seed, self.first, count)?;
        let Some((done, others)) = haul.ranges.as_slice().split_first() else {
            return Ok(left);
        };
        let another = |error: Error| error.about("the earlier haul is from another search");
        (haul.check_is_like(self.rule, self.symmetry)).map_err(another)?;
        if !others.is_empty() || done.seed != left.seed || done.numbers.start != self.first {
            let more = match others {
                [] => "",
                _ => {
                    ", and more. A search goes on only from one range: save it in another file, and merge later"
                }
            };
            return Err(another(Error::invalid(format!("it has {done}{more}"))));
        } else if done.len() > count {
            return Err(Error::invalid(format!(
                "the earlier haul has {} soups already, which is more than the count of {count}",
                done.len()
            )));
        }
        left.numbers.start = done.numbers.end;
        Ok(left)
    }
}

pub(super) fn check_rule(rule: Rule) -> Result<()> {
    let message = if rule.has_b0() {
        format!("under {rule} the background is alive: a search needs a rule without B0")
    } else if rule.grid.is_some() {
        let plain = rule.without_grid();
        format!("soups are searched only on the unbounded plane: use the rule {plain}")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Unsupported, message))
}
