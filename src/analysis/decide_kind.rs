//! Turns what `classify` has proved into the verdict: its kind, such as gun or puffer, with its census
//! and its statistics.

use super::census::Census;
use super::classify::{Classifier, Finding};
use super::context::Context;
use super::divisors::lcm;
use super::escape::Escape;
use super::growth::{Front, Growing};
use super::motion::meetings::Meetings;
use super::motion::path::{HORIZON, Velocity};
use super::named_object::Object;
use super::objects::apgcode::oversized;
use super::objects::cycle::{Cycle, MOST_CELLS_IN_CYCLE, Placed};
use super::objects::shape::{Shape, fits_a_shape};
use super::recurrence::Recurrence;
use super::repeat::Repeat;
use super::separate::Separation;
use super::stabilize::Settled;
use super::statistics::Traits;
use super::trend::Growth;
use super::verdict::{Analysis, Kind};
use crate::error::{ErrorKind, Result};
use crate::universe::Universe;

/// Linear growth that is not proved in this many generations is not expected to be.
const AMPLE_RUN: u64 = 1 << 17;

impl Classifier {
    pub(super) fn make_verdict(
        &mut self,
        finding: Finding,
        context: &mut Context,
    ) -> Result<Analysis> {
        let verdict = match finding {
            Finding::Settled(settled) => self.settled(&settled, context).map(Some),
            Finding::Repeats(repeat) => self.repeating(repeat, context),
            Finding::Grows(growing) => self.growing(&growing, context).map(Some),
            Finding::Nothing => Ok(None),
        };
        match verdict {
            Ok(Some(analysis)) => Ok(analysis),
            Err(error) if error.kind() != ErrorKind::OutOfMemory => Err(error),
            _ => self.undecided(context),
        }
    }

    fn verdict(&self, kind: Kind, generation: u64, population: u128) -> Analysis {
        Analysis::new(kind, generation - self.start.generation, population)
    }

    fn settled(&self, settled: &Settled, context: &mut Context) -> Result<Analysis> {
        let (objects, first) = (&settled.objects, self.first_settled(settled, context)?);
        let analysis = match as_a_whole(objects) {
            Some(repeat) => self.periodic(&first, repeat, objects, context)?,
            None => self.verdict(Kind::Stabilizes, first.generation(), first.population()),
        };
        let strays = if analysis.kind == Kind::Stabilizes {
            &objects[..]
        } else {
            &[]
        };
        Ok(Analysis {
            census: Census::of(objects, context)?.by_kind(),
            escapes: self.escapes(strays, settled.age, context)?,
            ..analysis
        })
    }

    /// The escapes of the ships among `objects`, whose time 0 is `age` generations after the start.
    fn escapes(&self, objects: &[Placed], age: u64, context: &Context) -> Result<Vec<Escape>> {
        let ships = (objects.iter()).filter(|object| self.limits.finds_escapes && object.moves());
        Escape::all_of(ships, (&self.start, age), context)
    }

    /// The verdict on a state that repeats, or `None` if its cycle begins only after the limit on generations.
    fn repeating(&mut self, repeat: Repeat, context: &mut Context) -> Result<Option<Analysis>> {
        let comes_back = |universe: &Universe| {
            Ok(Repeat::after(repeat.period, &mut universe.clone(), context.runner)?.is_some())
        };
        let first = self.first_state(0, self.last.generation, comes_back, context)?;
        if first.generation() > self.end() {
            let mut universe = context.runner.resume(&self.epoch)?;
            context
                .runner
                .advance(&mut universe, self.end() - self.epoch.generation)?;
            self.last = universe.to_pattern();
            return Ok(None);
        }
        let objects = self.objects_of_cycle(&first, repeat, context)?;
        let mut analysis =
            self.periodic(&first, repeat, objects.as_deref().unwrap_or(&[]), context)?;
        analysis.census = match objects {
            Some(objects) => Census::of(&objects, context)?.by_kind(),
            None if first.rule().grid.is_some() => Vec::new(),
            None => vec![(oversized_whole(&first, repeat), 1)],
        };
        Ok(Some(analysis))
    }

    /// The objects of a state that repeats, unless it is too large to be taken apart.
    pub(super) fn objects_of_cycle(
        &self,
        universe: &Universe,
        repeat: Repeat,
        context: &mut Context,
    ) -> Result<Option<Vec<Placed>>> {
        if !self.can_list(universe.population()) {
            return Ok(None);
        }
        if universe.population() == 0 {
            return Ok(Some(Vec::new()));
        }
        if has_a_cycle(universe, repeat, context) {
            return context.objects(universe.cells(), repeat.period);
        }
        // A ship whose phases hold too many cells counts as one oversized object. A ship that is within that limit, and
        // only short of memory, is still taken apart below.
        if repeat.displacement != (0, 0) && cells_in_cycle(universe, repeat) > MOST_CELLS_IN_CYCLE {
            return Ok(None);
        }
        // A collection may have a far longer period than any of its objects, so identify them one by
        // one.
        let state = Separation::of(universe, self.effort(), context)?;
        let is_whole = state.rest.is_empty()
            && Meetings::new(&state.objects, context.runner)
                .first()?
                .is_none();
        Ok(is_whole.then_some(state.objects))
    }

    /// The verdict, without its census, on a pattern that repeats as a whole from `first` on.
    fn periodic(
        &self,
        first: &Universe,
        repeat: Repeat,
        objects: &[Placed],
        context: &mut Context,
    ) -> Result<Analysis> {
        let (period, displacement) = (repeat.period, repeat.displacement);
        let (generation, population, rule) = (first.generation(), first.population(), first.rule());
        let kind = match (period, displacement) {
            _ if population == 0 && !rule.has_b0() => {
                return Ok(self.verdict(Kind::Dies, generation, 0));
            }
            _ if generation > self.start.generation => Kind::Stabilizes,
            (1, (0, 0)) => Kind::StillLife,
            (_, (0, 0)) => Kind::Oscillator,
            _ => Kind::Spaceship,
        };
        let mut analysis = self.verdict(kind, generation, population);
        analysis.period = Some(period);
        analysis.recurrence = Some(Recurrence::of_cycle(period, displacement));
        if kind != Kind::Stabilizes {
            analysis.displacement = Some(displacement);
            analysis.traits = Traits::of(first, period, kind == Kind::Spaceship, context)?;
            if rule.grid.is_none() {
                analysis.object = Some(whole_object(first, repeat, objects, context)?);
            }
        }
        Ok(analysis)
    }

    fn growing(&self, growing: &Growing, context: &Context) -> Result<Analysis> {
        let Growing { fronts, bystanders } = growing;
        let age = self.last.generation - self.start.generation;
        let period = fronts.iter().map(|front| front.period).fold(1, lcm);
        let (mut leaves, mut emissions, mut objects) = <(Census, Census, Census)>::default();
        for front in fronts {
            objects.add(&front.object(), 1);
            for placed in &front.wake {
                let census = if placed.moves() {
                    &mut emissions
                } else {
                    &mut leaves
                };
                census.add(context.object(placed)?, period / front.period);
            }
        }
        let (leaves, emissions) = (leaves.by_kind(), emissions.by_direction());
        let mut velocities =
            (fronts.iter()).map(|front| Velocity::new(front.displacement, front.period));
        let shared = velocities
            .next()
            .filter(|&first| velocities.all(|other| other == first));
        let kind = match shared {
            Some(Velocity::STILL) => Kind::Gun,
            _ if leaves.is_empty() => Kind::Rake,
            _ => Kind::Puffer,
        };
        let stream_period = || fronts.iter().map(Front::stream_period).fold(1, lcm);
        Ok(Analysis {
            period: Some(period),
            displacement: shared
                .filter(|_| kind != Kind::Gun)
                .map(|all| all.distance(period as i64)),
            stream_period: (kind == Kind::Gun)
                .then(stream_period)
                .filter(|&time| time < period),
            census: Census::of(bystanders, context)?.by_kind(),
            escapes: self.escapes(bystanders, age, context)?,
            leaves,
            emissions,
            fronts: objects.by_direction(),
            recurrence: shared.map(|velocity| Recurrence::of_growth(growing, velocity, age)),
            ..self.verdict(kind, self.last.generation, self.last.population())
        })
    }

    fn undecided(&self, context: &mut Context) -> Result<Analysis> {
        let (generation, population) = (self.last.generation, self.last.population());
        let growth = self.samples.growth();
        let is_hopeless = match growth {
            Some(Growth::Linear) => self.limits.generations >= AMPLE_RUN,
            Some(Growth::Quadratic) => true,
            None => self.samples.is_replicating,
        };
        let census = match self.census_so_far(context) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Vec::new(),
            census => census?,
        };
        Ok(Analysis {
            trend: self.samples.trend(),
            growth,
            census,
            needs_more_generations: generation == self.end() && !is_hopeless,
            ..self.verdict(Kind::Undecided, generation, population)
        })
    }

    /// The objects of the last state that come back alone.
    fn census_so_far(&self, context: &mut Context) -> Result<Vec<(Object, u64)>> {
        if !self.can_list(self.last.population()) {
            return Ok(Vec::new());
        }
        let state = Separation::of(&context.runner.resume(&self.last)?, self.effort(), context)?;
        Ok(Census::of(&state.objects, context)?.by_kind())
    }
}

/// The joint period and displacement of `objects`, if they have one velocity and the period does not
/// overflow.
fn as_a_whole(objects: &[Placed]) -> Option<Repeat> {
    let velocity = objects.first().map_or(Velocity::STILL, Placed::velocity);
    let period = objects.iter().map(Placed::period).fold(1, lcm);
    let move_alike = objects.iter().all(|object| object.velocity() == velocity);
    let limit = match velocity {
        Velocity::STILL => u64::MAX,
        _ => HORIZON as u64,
    };
    (move_alike && period < limit).then(|| Repeat {
        period,
        displacement: velocity.distance(period as i64),
    })
}

fn cells_in_cycle(universe: &Universe, repeat: Repeat) -> u128 {
    universe.population().saturating_mul(repeat.period.into())
}

/// Whether all phases of a state that repeats can be kept.
fn has_a_cycle(universe: &Universe, repeat: Repeat, context: &Context) -> bool {
    let cells = cells_in_cycle(universe, repeat);
    // Splitting the cycle and finding its apgcode need room for two more copies of one phase.
    fits_a_shape(universe.bounds())
        && cells <= MOST_CELLS_IN_CYCLE
        && context
            .runner
            .has_room_for(cells + 2 * universe.population())
}

/// Describes a whole state that repeats, and is made of `objects`, as a single object.
fn whole_object(
    universe: &Universe,
    repeat: Repeat,
    objects: &[Placed],
    context: &Context,
) -> Result<Object> {
    if let [only] = objects {
        return context.object(only).cloned();
    }
    if has_a_cycle(universe, repeat, context) {
        let (shape, _) = Shape::of(universe.cells());
        if let Some(cycle) = Cycle::find(&shape, repeat.period, context.runner)? {
            return context.cache.object(&cycle, context.runner).cloned();
        }
    }
    Ok(oversized_whole(universe, repeat))
}

fn oversized_whole(universe: &Universe, repeat: Repeat) -> Object {
    oversized(repeat.period, repeat.displacement, universe.population())
}
