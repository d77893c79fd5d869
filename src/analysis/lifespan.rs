//! The first generation from which a finding holds, by bisection.

use super::classify::Classifier;
use super::context::Context;
use super::motion::meetings::Meetings;
use super::objects::cycle::cells_of;
use super::stabilize::Settled;
use crate::error::Result;
use crate::universe::Universe;

/// A bisection over at most this many generations and cells starts from a fresh universe. Each step
/// copies the universe, and copying HashLife's tables would take longer than the stepping.
const SHORT_SEARCH: u64 = 1 << 14;
const FEW_CELLS: u128 = 1 << 14;

impl Classifier {
    /// The first state from generation `from` on for which `holds` is true. It is true at `to`,
    /// and once true it stays so.
    pub(super) fn first_state(
        &self,
        from: u64,
        mut to: u64,
        holds: impl Fn(&Universe) -> Result<bool>,
        context: &Context,
    ) -> Result<Universe> {
        let runner = context.runner;
        let mut before = runner.resume(&self.epoch)?;
        if before.generation() > from.max(self.start.generation) && holds(&before)? {
            (to, before) = (before.generation(), runner.resume(&self.start)?);
        }
        let wait = from.saturating_sub(before.generation());
        runner.advance(&mut before, wait)?;
        if holds(&before)? {
            return Ok(before);
        }
        if to - before.generation() <= SHORT_SEARCH && before.population() <= FEW_CELLS {
            before = runner.resume(&before.to_pattern())?;
        }
        while to - before.generation() > 1 {
            let mut middle = before.clone();
            runner.advance(&mut middle, (to - before.generation()) / 2)?;
            match holds(&middle)? {
                true => to = middle.generation(),
                false => before = middle,
            }
        }
        runner.advance(&mut before, 1)?;
        Ok(before)
    }

    /// The first state that is just the settled objects. Run backwards, the objects can match the
    /// true state only as far back as their last meeting. From then on, a state that is their union
    /// stays so, which is what the bisection needs.
    pub(super) fn first_settled(&self, settled: &Settled, context: &Context) -> Result<Universe> {
        let objects = &settled.objects;
        let now = (self.start.generation + settled.age) as i64;
        let since = self.start.generation as i64 - now;
        let met = Meetings::new(objects, context.runner).last_in(since..0)?;
        let is_union = |universe: &Universe| {
            let cells = || cells_of(objects, universe.generation() as i64 - now);
            Ok(cells().count() as u128 == universe.population()
                && cells().all(|cell| universe.get(cell)))
        };
        self.first_state(
            (now + met.map_or(since, |(time, _)| time + 1)) as u64,
            self.start.generation + settled.since,
            is_union,
            context,
        )
    }
}
