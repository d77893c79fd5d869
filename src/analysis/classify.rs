//! Runs a pattern, and tries the proofs on it at each *look*, until one succeeds or a limit is reached. A look is a
//! pause in the run to check the state. The pattern's age doubles from one look to the next.

use std::hash::BuildHasher;

use super::context::Context;
use super::growth::{self, Growing, replicator};
use super::motion::meetings::Meetings;
use super::objects::cycle::{Placed, cells_of};
use super::objects::shape::{Shape, fits_a_shape};
use super::repeat::{self, Repeat};
use super::separate::{Effort, Separation};
use super::stabilize::{Settled, Stabilization, Stabilizer};
use super::trend::PopulationSamples;
use crate::error::{ErrorKind, Result};
use crate::geometry::Span;
use crate::pattern::Pattern;
use crate::support::hash::{FxBuildHasher, HashMap};
use crate::universe::Universe;

/// The fewest generations between two checks of the state. The second figure is for a pattern too large to be taken
/// apart, where only a repeat can be found.
const FIRST_STRETCH: u64 = 64;
const FIRST_STRETCH_IF_VAST: u64 = 1024;

/// A state with more cells than this is taken apart only if its population has hardly changed since the last check.
const MANY_CELLS: u128 = 10_000;

/// The budget for taking a state apart, in cells times generations, is the work of the run so far
/// divided by `RUN_PER_WORK`, but at least `LEAST_WORK` and at most `MOST_WORK`.
const LEAST_WORK: u128 = 1 << 15;
const MOST_WORK: u128 = 1 << 24;
const RUN_PER_WORK: u128 = 32;

/// Limits on the search for guns, puffers and rakes: the largest population, the longest period, and the cells times
/// generations that the search may spend in the whole analysis.
const MOST_GROWING_CELLS: u128 = 1 << 20;
const LONGEST_FRONT: u64 = 1 << 16;
const GROWTH_WORK: u128 = 1 << 30;

/// Each attempt to prove growth is charged to `GROWTH_WORK` as this many periods.
const PROOF_PERIODS: u64 = 4;

/// Up to this many cells times generations, any rise in population starts a search for growth.
const SMALL_RUN: u128 = 1 << 19;

/// If the objects next meet more than `FAR_OFF` generations ahead, the run *leaps* there: it computes
/// their places and does not step. It does so at most `MOST_LEAPS` times.
const FAR_OFF: i64 = 1 << 14;
const MOST_LEAPS: usize = 4096;

/// When to give up.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) generations: u64,
    pub(super) cells: u128,
    /// The limit on the population times the age.
    pub(super) work: u128,
    /// Whether to find out when each escaping ship left. This needs a second run of the pattern, so callers that only
    /// count objects turn it off.
    pub(super) finds_escapes: bool,
}

/// What the state was shown to be.
pub(super) enum Finding {
    Settled(Settled),
    Repeats(Repeat),
    Grows(Growing),
    Nothing,
}

/// The progress of one analysis. Generations count from the pattern as it was given.
pub(super) struct Classifier {
    pub(super) start: Pattern,
    /// The state at the start or after the last leap. The age that times the checks counts from this state.
    pub(super) epoch: Pattern,
    /// The state at the last check, which is the one that the finding describes.
    pub(super) last: Pattern,
    pub(super) samples: PopulationSamples,
    pub(super) limits: Limits,
    /// The generation after each leap, by the hash of its shape.
    leaps: HashMap<u64, u64>,
    /// What is left of [`GROWTH_WORK`].
    growth_work: u128,
}

impl Classifier {
    pub(super) fn new(start: Pattern, limits: Limits) -> Self {
        Self {
            epoch: start.clone(),
            last: start.clone(),
            start,
            samples: PopulationSamples::default(),
            limits,
            leaps: HashMap::default(),
            growth_work: GROWTH_WORK,
        }
    }

    /// The generation at which the analysis gives up.
    pub(super) fn end(&self) -> u64 {
        self.start.generation + self.limits.generations
    }

    /// Runs the pattern in the soup grid and then, unless it has settled, in a universe. If the run in the universe
    /// fills the memory, the result is `Finding::Nothing`.
    pub(super) fn find(
        &mut self,
        stabilizer: &mut Stabilizer,
        context: &mut Context,
    ) -> Result<Finding> {
        let (cells, bounds) = (self.start.cells().map(Span::of_cell), self.start.bounds());
        let so_far = stabilizer.settle(cells, bounds, self.limits.generations, context)?;
        match self.run(so_far, context) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(Finding::Nothing),
            finding => finding,
        }
    }

    /// Continues the analysis from `so_far`, the result of the run in the soup grid.
    pub(super) fn run(&mut self, so_far: Stabilization, context: &mut Context) -> Result<Finding> {
        let unsettled_at = match so_far {
            Stabilization::Settled(settled) => return Ok(Finding::Settled(settled)),
            Stabilization::Unsettled(age) => self.start.generation + age,
        };

        let mut universe = context.runner.resume(&self.start)?;
        // The limit on cells is at least twice the starting population, so a pattern is never given up for its size
        // alone.
        let most_cells = self
            .limits
            .cells
            .max(self.start.population().saturating_mul(2));
        loop {
            let (age, population) = (self.age(&universe), universe.population());
            self.samples.add(age, population);
            if population > most_cells {
                return Ok(Finding::Nothing);
            }
            self.last = universe.to_pattern();
            context.runner.reach(&universe);

            if universe.generation() < unsettled_at {
                // The soup grid has already run past this generation without settling, so a proof that is tried here
                // would fail.
            } else if let Some((population_period, longest)) =
                self.population_period(&universe, context)?
            {
                if let Some(growing) =
                    growth::prove(&universe, population_period, longest, context)?
                {
                    return Ok(Finding::Grows(growing));
                }
            } else if let Some(objects) = self.all_objects(&universe, context)? {
                let Some(meeting) = Meetings::new(&objects, context.runner).first()? else {
                    let age = universe.generation() - self.start.generation;
                    return Ok(Finding::Settled(Settled {
                        age,
                        since: age,
                        objects,
                    }));
                };
                let leap = (meeting as u64).min(self.end() - universe.generation());
                if meeting > FAR_OFF && leap > 0 && self.leaps.len() < MOST_LEAPS {
                    universe = self.leap(&objects, leap, context)?;
                    match self.has_looped(&universe, context)? {
                        Some(repeat) => return Ok(Finding::Repeats(repeat)),
                        None => continue,
                    }
                }
            }

            if self.samples.is_replicating {
                return Ok(Finding::Nothing);
            }
            let is_last = universe.generation() == self.end()
                || population.saturating_mul(age.into()) > self.limits.work;
            if let Some(repeat) =
                self.run_to_next_look(&mut universe, is_last, most_cells, context)?
            {
                self.last = universe.to_pattern();
                return Ok(Finding::Repeats(repeat));
            }
            if is_last {
                return Ok(Finding::Nothing);
            }
        }
    }

    fn age(&self, universe: &Universe) -> u64 {
        universe.generation() - self.epoch.generation
    }

    /// Whether a state of this population can be listed cell by cell.
    pub(super) fn can_list(&self, population: u128) -> bool {
        self.start.rule.grid.is_none() && population <= self.limits.cells
    }

    /// How hard to try to take the last state apart.
    pub(super) fn effort(&self) -> Effort {
        let age = self.last.generation - self.start.generation;
        let run = self.last.population().saturating_mul(age.into());
        Effort {
            longest_period: age.clamp(128, 1 << 17),
            work: (run / RUN_PER_WORK).clamp(LEAST_WORK, MOST_WORK),
        }
    }

    /// The objects of the state, if nothing else is in it. A replicator is noted in the samples.
    fn all_objects(
        &mut self,
        universe: &Universe,
        context: &mut Context,
    ) -> Result<Option<Vec<Placed>>> {
        let population = universe.population();
        if !self.can_list(population) || (population > MANY_CELLS && !self.samples.is_level()) {
            return Ok(None);
        }
        let state = Separation::of(universe, self.effort(), context)?;
        if let Some(start) = self.start.bounds() {
            self.samples.is_replicating = replicator::has_escaped(&state, start, context.runner)?;
        }
        Ok(state.rest.is_empty().then_some(state.objects))
    }

    /// If the population grows linearly, returns its period and the longest period to try for a
    /// front.
    fn population_period(
        &mut self,
        universe: &Universe,
        context: &Context,
    ) -> Result<Option<(u64, u64)>> {
        let (age, population) = (self.age(universe), universe.population());
        let is_likely = match population.saturating_mul(age.into()) <= SMALL_RUN {
            true => self.samples.has_risen(),
            false => self.samples.may_be_linear(),
        };
        if !is_likely || !self.can_list(population) || population > MOST_GROWING_CELLS {
            return Ok(None);
        }
        let affordable = (self.growth_work / population) as u64;
        let longest = (age / 2).min(LONGEST_FRONT).min(affordable);
        let population_period =
            growth::population_period(&mut universe.clone(), longest, context.runner)?;
        let periods = population_period.map_or(longest, |population_period| {
            PROOF_PERIODS * population_period
        });
        self.growth_work = (self.growth_work).saturating_sub(population * u128::from(periods));
        Ok(population_period.map(|population_period| (population_period, longest)))
    }

    /// Skips `generations` in which `objects` do not meet. The resulting state is the new `epoch`.
    fn leap(
        &mut self,
        objects: &[Placed],
        generations: u64,
        context: &Context,
    ) -> Result<Universe> {
        let mut universe = context
            .runner
            .alone(cells_of(objects, generations as i64))?;
        universe.set_generation(self.last.generation + generations);
        (self.epoch, self.last) = (universe.to_pattern(), universe.to_pattern());
        self.samples.leap();
        Ok(universe)
    }

    /// Finds a repeat by comparing the states after leaps: a ship that goes round a vast loop comes
    /// to the same meeting again.
    fn has_looped(&mut self, universe: &Universe, context: &Context) -> Result<Option<Repeat>> {
        let now = universe.generation();
        let hash = match fits_a_shape(universe.bounds()) {
            true => FxBuildHasher.hash_one(Shape::of(universe.cells()).0),
            false => now,
        };
        let Some(then) = self.leaps.insert(hash, now) else {
            return Ok(None);
        };
        let mut trial = universe.clone();
        let repeat = Repeat::after(now - then, &mut trial, context.runner)?;
        (repeat.map(|repeat| repeat.shortest(&mut trial, context.runner))).transpose()
    }

    /// Runs to the next check of the state, and watches for a repeat on the way unless the pattern is growing.
    fn run_to_next_look(
        &self,
        universe: &mut Universe,
        is_last: bool,
        most_cells: u128,
        context: &Context,
    ) -> Result<Option<Repeat>> {
        let (now, age) = (universe.generation(), self.age(universe));
        let baby_steps = (2 * age.isqrt()).clamp(FIRST_STRETCH, 1 << 13);
        let stretch = match universe.population() > self.limits.cells {
            true => age.max(FIRST_STRETCH_IF_VAST),
            false => age.max(FIRST_STRETCH),
        };
        let next = match is_last {
            // A cycle that began just before the limit shows only after it, so run a little further.
            true => now + baby_steps,
            false => (now + stretch).min(self.end()),
        };
        if universe.population() > MANY_CELLS && self.samples.is_growing_fast() {
            while !is_last && universe.generation() < next && universe.population() <= most_cells {
                let part = stretch.div_ceil(8).min(next - universe.generation());
                context.runner.advance(universe, part)?;
                context.runner.reach(universe);
            }
            return Ok(None);
        }
        let repeat = repeat::find(universe, next, baby_steps, most_cells, context.runner)?;
        if repeat.is_none() && !is_last && universe.generation() > next {
            // Testing a repeat that proved false has run past generation `next`, so go back to it.
            *universe = context.runner.resume(&self.last)?;
            context.runner.advance(universe, next - now)?;
        }
        Ok(repeat)
    }
}
