//! From a finding to the verdict, with its census and its statistics.

use super::arithmetic::lcm;
use super::census::Tally;
use super::classify::{Finding, Inquiry};
use super::context::Lab;
use super::growth::Growing;
use super::motion::meetings::Meetings;
use super::motion::path::{HORIZON, Velocity};
use super::object::Object;
use super::objects::apgcode::oversized;
use super::objects::cycle::{Cycle, MOST_CELLS_IN_CYCLE, Placed};
use super::objects::shape::{Shape, fits_a_shape};
use super::repeat::Repeat;
use super::separate::Dissection;
use super::stabilize::Settled;
use super::traits::Traits;
use super::trend::Growth;
use super::verdict::{Analysis, Kind};
use crate::error::{ErrorKind, Result};
use crate::universe::Universe;

/// Linear growth that is not proved in this many generations is not expected to be.
const AMPLE_RUN: u64 = 1 << 17;

impl Inquiry {
    pub(super) fn conclude(&mut self, finding: Finding, lab: &mut Lab) -> Result<Analysis> {
        let verdict = match finding {
            Finding::Settled(settled) => self.settled(&settled, lab).map(Some),
            Finding::Repeats(repeat) => self.repeating(repeat, lab),
            Finding::Grows(growing) => self.growing(&growing, lab).map(Some),
            Finding::Nothing => Ok(None),
        };
        match verdict {
            Ok(Some(analysis)) => Ok(analysis),
            Err(error) if error.kind() != ErrorKind::OutOfMemory => Err(error),
            _ => self.undecided(lab),
        }
    }

    fn verdict(&self, kind: Kind, generation: u64, population: u128) -> Analysis {
        Analysis::new(kind, generation - self.start.generation, population)
    }

    fn settled(&self, settled: &Settled, lab: &mut Lab) -> Result<Analysis> {
        let (objects, first) = (&settled.objects, self.first_settled(settled, lab)?);
        let analysis = match as_a_whole(objects) {
            Some(repeat) => self.periodic(&first, repeat, objects, lab)?,
            None => self.verdict(Kind::Stabilizes, first.generation(), first.population()),
        };
        Ok(Analysis {
            census: Tally::of(objects, lab)?.by_kind(),
            ..analysis
        })
    }

    /// `None` if the cycle begins only after the time allowed.
    fn repeating(&mut self, repeat: Repeat, lab: &mut Lab) -> Result<Option<Analysis>> {
        let comes_back = |universe: &Universe| {
            Ok(Repeat::after(repeat.period, &mut universe.clone(), lab.runner)?.is_some())
        };
        let first = self.first_state(0, self.last.generation, comes_back, lab)?;
        if first.generation() > self.end() {
            let mut universe = lab.runner.resume(&self.epoch)?;
            lab.runner
                .advance(&mut universe, self.end() - self.epoch.generation)?;
            self.last = universe.to_pattern();
            return Ok(None);
        }
        let objects = self.objects_of_cycle(&first, repeat, lab)?;
        let mut analysis = self.periodic(&first, repeat, objects.as_deref().unwrap_or(&[]), lab)?;
        analysis.census = match objects {
            Some(objects) => Tally::of(&objects, lab)?.by_kind(),
            None if first.rule().grid.is_some() => Vec::new(),
            None => vec![(
                oversized(repeat.period, repeat.displacement, first.population()),
                1,
            )],
        };
        Ok(Some(analysis))
    }

    /// The objects of a state that repeats, unless it is too large to be taken apart.
    pub(super) fn objects_of_cycle(
        &self,
        universe: &Universe,
        repeat: Repeat,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Placed>>> {
        if !self.can_list(universe.population()) {
            return Ok(None);
        }
        if universe.population() == 0 {
            return Ok(Some(Vec::new()));
        }
        if has_a_cycle(universe, repeat, lab) {
            return lab.objects(universe.cells(), repeat.period);
        }
        // A ship with too many phases is taken for one object, but not one that only lacks memory.
        if repeat.displacement != (0, 0) && cells_in_cycle(universe, repeat) > MOST_CELLS_IN_CYCLE {
            return Ok(None);
        }
        // A collection is periodic with a far longer period than any of its objects.
        let state = Dissection::of(universe, self.effort(), lab)?;
        let is_whole =
            state.rest.is_empty() && Meetings::new(&state.objects, lab.runner).first()?.is_none();
        Ok(is_whole.then_some(state.objects))
    }

    /// The verdict, but for its census, on a pattern that repeats as a whole from `first` on.
    fn periodic(
        &self,
        first: &Universe,
        repeat @ Repeat {
            period,
            displacement,
        }: Repeat,
        objects: &[Placed],
        lab: &mut Lab,
    ) -> Result<Analysis> {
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
        if kind != Kind::Stabilizes {
            analysis.displacement = Some(displacement);
            analysis.traits = Traits::of(first, period, kind == Kind::Spaceship, lab)?;
            if rule.grid.is_none() {
                analysis.object = Some(whole_object(first, repeat, objects, lab)?);
            }
        }
        Ok(analysis)
    }

    fn growing(&self, Growing { fronts, bystanders }: &Growing, lab: &Lab) -> Result<Analysis> {
        let period = fronts.iter().map(|front| front.period).fold(1, lcm);
        let (mut leaves, mut emissions, mut objects) = <(Tally, Tally, Tally)>::default();
        for front in fronts {
            objects.add(&front.object(), 1);
            for placed in &front.wake {
                let tally = if placed.moves() {
                    &mut emissions
                } else {
                    &mut leaves
                };
                tally.add(lab.object(placed)?, period / front.period);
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
        let stream_period = || {
            fronts
                .iter()
                .map(|front| front.stream_period())
                .fold(1, lcm)
        };
        Ok(Analysis {
            period: Some(period),
            displacement: shared
                .filter(|_| kind != Kind::Gun)
                .map(|all| all.distance(period as i64)),
            stream_period: (kind == Kind::Gun)
                .then(stream_period)
                .filter(|&time| time < period),
            census: Tally::of(bystanders, lab)?.by_kind(),
            leaves,
            emissions,
            fronts: objects.by_direction(),
            ..self.verdict(kind, self.last.generation, self.last.population())
        })
    }

    fn undecided(&self, lab: &mut Lab) -> Result<Analysis> {
        let (generation, population) = (self.last.generation, self.last.population());
        let growth = self.history.growth();
        let is_hopeless = match growth {
            Some(Growth::Linear) => self.limits.generations >= AMPLE_RUN,
            Some(Growth::Quadratic) => true,
            None => self.history.is_replicating,
        };
        let census = match self.census_so_far(lab) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Vec::new(),
            census => census?,
        };
        Ok(Analysis {
            trend: self.history.trend(),
            growth,
            census,
            needs_more_generations: generation == self.end() && !is_hopeless,
            ..self.verdict(Kind::Undecided, generation, population)
        })
    }

    /// The objects of the last state that come back alone.
    fn census_so_far(&self, lab: &mut Lab) -> Result<Vec<(Object, u64)>> {
        if !self.can_list(self.last.population()) {
            return Ok(Vec::new());
        }
        let state = Dissection::of(&lab.runner.resume(&self.last)?, self.effort(), lab)?;
        Ok(Tally::of(&state.objects, lab)?.by_kind())
    }
}

/// How objects come back together, if they all move alike and that is not beyond counting.
fn as_a_whole(objects: &[Placed]) -> Option<Repeat> {
    let velocity = objects.first().map_or(Velocity::STILL, Placed::velocity);
    let period = objects.iter().map(Placed::period).fold(1, lcm);
    let is_one_fleet = objects.iter().all(|object| object.velocity() == velocity);
    let is_countable = period
        < if velocity == Velocity::STILL {
            u64::MAX
        } else {
            HORIZON as u64
        };
    (is_one_fleet && is_countable).then(|| Repeat {
        period,
        displacement: velocity.distance(period as i64),
    })
}

fn cells_in_cycle(universe: &Universe, repeat: Repeat) -> u128 {
    universe.population().saturating_mul(repeat.period.into())
}

/// Whether all phases of a state that repeats can be kept.
fn has_a_cycle(universe: &Universe, repeat: Repeat, lab: &Lab) -> bool {
    let cells = cells_in_cycle(universe, repeat);
    // Splitting and spelling it take some more lists of one phase.
    fits_a_shape(universe.bounds())
        && cells <= MOST_CELLS_IN_CYCLE
        && lab.runner.has_room_for(cells + 2 * universe.population())
}

/// A state that repeats, and has these `objects`, as one object.
fn whole_object(
    universe: &Universe,
    repeat: Repeat,
    objects: &[Placed],
    lab: &Lab,
) -> Result<Object> {
    if let [only] = objects {
        return lab.object(only).cloned();
    }
    if has_a_cycle(universe, repeat, lab)
        && let Some(cycle) = Cycle::find(&Shape::of(universe.cells()).0, repeat.period, lab.runner)?
    {
        return lab.catalogue.object(&cycle, lab.runner).cloned();
    }
    Ok(oversized(
        repeat.period,
        repeat.displacement,
        universe.population(),
    ))
}
