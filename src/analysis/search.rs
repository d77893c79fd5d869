//! Runs a pattern until one of the proofs succeeds.

use super::cycle::{Cycle, Placed, oversized};
use super::gun::GunFinder;
use super::meetings::Meetings;
use super::repeat::{self, Repeat};
use super::separate::Separator;
use super::shape::{Shape, groups};
use super::verdict::{Analysis, Kind, Object, Trend};
use crate::error::{ErrorKind, Result};
use crate::geometry::Point;
use crate::hash::{HashMap, HashSet};
use crate::pattern::Pattern;
use crate::universe::Universe;

/// A pattern that grows past this many cells is left undecided.
const MOST_CELLS: u128 = 1 << 22;

/// A state with more cells is taken apart only if its population gives reason to.
const MANY_CELLS: u128 = 10_000;

/// A gun is looked for among no more cells than this.
const MOST_GUN_CELLS: u128 = 1 << 18;

/// A cycle with more cells in all its phases is not taken apart, nor spelt as an apgcode.
const MOST_CELLS_IN_CYCLE: u128 = 1 << 22;

/// The generations that are looked at one by one at this age: the longest period of an object.
fn window(age: u64) -> u64 {
    (2 * age.isqrt()).clamp(64, 1 << 13)
}

pub(super) fn analyze(pattern: &Pattern, max_generations: u64) -> Result<Analysis> {
    // Only the parity of the generation has any effect.
    let start = Universe::new(&pattern.clone().with_generation(pattern.generation % 2))?;
    let mut search = Search {
        universe: start.clone(),
        separator: Separator::new(pattern.rule),
        guns: GunFinder::default(),
        populations: Vec::new(),
        start,
    };
    match search.run(max_generations.min(1 << 55)) {
        Ok(Some(analysis)) if analysis.generation <= max_generations => Ok(analysis),
        // It settles, but only after the time allowed.
        Ok(Some(_)) => {
            let last = search.first_state(max_generations, max_generations, |_| Ok(true))?;
            search
                .populations
                .push((max_generations, last.population()));
            Ok(search.undecided())
        }
        Err(error) if error.kind() != ErrorKind::OutOfMemory => Err(error),
        _ => Ok(search.undecided()),
    }
}

struct Search {
    start: Universe,
    universe: Universe,
    separator: Separator,
    guns: GunFinder,
    /// The age and the population at each look.
    populations: Vec<(u64, u128)>,
}

impl Search {
    fn age(&self, universe: &Universe) -> u64 {
        universe.generation() - self.start.generation()
    }

    fn run(&mut self, max_generations: u64) -> Result<Option<Analysis>> {
        let on_plane = self.start.rule().grid.is_none();
        loop {
            let (age, population) = (self.age(&self.universe), self.universe.population());
            let has_grown = self
                .populations
                .last()
                .is_some_and(|&(_, before)| population > before + before / 4);
            self.populations.push((age, population));
            if population > MOST_CELLS {
                return Ok(None);
            }
            let (now, window) = (self.universe.clone(), window(age));
            let next = (2 * age).max(window).min(max_generations);

            let mut may_be_settled = population <= MANY_CELLS;
            if may_be_settled || !has_grown {
                let survey = repeat::survey(
                    &mut self.universe,
                    window,
                    window.max(next - age),
                    MOST_CELLS,
                )?;
                if let Some(repeat) = survey.repeat {
                    return self.repeating(repeat).map(Some);
                }
                let counts = survey.populations;
                may_be_settled |= (1..=counts.len() / 2)
                    .any(|period| counts[period..] == counts[..counts.len() - period]);
            }
            if on_plane
                && may_be_settled
                && let Some(analysis) = self.settled(&now, window)?
            {
                return Ok(Some(analysis));
            }
            if on_plane
                && population <= MOST_GUN_CELLS
                && let Some(gun) =
                    self.guns
                        .look(&now, age, window as i64 / 2, &mut self.separator)?
            {
                let analysis = Analysis::new(Kind::Gun, age, population);
                return Ok(Some(Analysis {
                    period: Some(gun.period),
                    counts: self.count(&gun.ships, true),
                    ..analysis
                }));
            }

            if age == max_generations {
                return Ok(None);
            }
            if self.age(&self.universe) != next && self.universe.population() <= MOST_CELLS {
                self.universe = now;
                self.universe.advance(next - age)?;
            }
        }
    }

    /// The first state, of an age from `from` to `to`, for which `holds` is true. It is true at
    /// `to`, and once true it stays so.
    fn first_state(
        &self,
        from: u64,
        mut to: u64,
        holds: impl Fn(&Universe) -> Result<bool>,
    ) -> Result<Universe> {
        let mut before = self.start.clone();
        before.advance(from)?;
        if holds(&before)? {
            return Ok(before);
        }
        while to - self.age(&before) > 1 {
            let mut middle = before.clone();
            middle.advance((to - self.age(&before)) / 2)?;
            match holds(&middle)? {
                true => to = self.age(&middle),
                false => before = middle,
            }
        }
        before.advance(1)?;
        Ok(before)
    }

    /// The verdict on a pattern whose present state comes back as a whole.
    fn repeating(
        &mut self,
        Repeat {
            period,
            displacement,
        }: Repeat,
    ) -> Result<Analysis> {
        let repeats = |universe: &Universe| Ok(repeat::displacement(universe, period)?.is_some());
        let first = self.first_state(0, self.age(&self.universe), repeats)?;
        let (lifespan, population, rule) = (self.age(&first), first.population(), first.rule());
        let kind = match (lifespan, period, displacement) {
            _ if population == 0 && !rule.has_b0() => {
                return Ok(Analysis::new(Kind::Dies, lifespan, 0));
            }
            (0, 1, (0, 0)) => Kind::StillLife,
            (0, _, (0, 0)) => Kind::Oscillator,
            (0, _, _) => Kind::Spaceship,
            _ => Kind::Stabilizes,
        };
        let mut analysis = Analysis {
            period: Some(period),
            ..Analysis::new(kind, lifespan, population)
        };
        if rule.grid.is_some() {
            return Ok(analysis);
        }

        let mut whole = oversized(period, displacement, population);
        analysis.counts = vec![(whole.clone(), 1)];
        // A shape starts at 0,0, from where it must not reach off the plane.
        let fits = first
            .bounds()
            .is_none_or(|bounds| bounds.width().max(bounds.height()) < 1 << 61);
        if fits && population * u128::from(period) <= MOST_CELLS_IN_CYCLE {
            let objects = self.separator.objects(first.cells().collect(), period)?;
            analysis.counts = self.count(&objects.unwrap_or_default(), false);
            if lifespan == 0
                && let Some(cycle) = Cycle::find(&Shape::of(first.cells()).0, rule, period)?
            {
                whole = cycle.object(rule).clone();
            }
        }
        Ok(Analysis {
            object: (lifespan == 0).then_some(whole),
            ..analysis
        })
    }

    /// The verdict if `now` is objects of periods up to `window` that part for good.
    fn settled(&mut self, now: &Universe, window: u64) -> Result<Option<Analysis>> {
        // An object may fall into pieces in some phases, so group by the ground covered in all.
        let (mut ground, mut later): (HashSet<Point>, Universe) = (HashSet::default(), now.clone());
        for _ in 0..window {
            ground.extend(later.cells());
            later.advance(1)?;
        }
        let Some(objects) = self
            .separator
            .all_objects(groups(now.cells(), ground), window)?
        else {
            return Ok(None);
        };
        let meetings = Meetings::new(&objects, now.rule().table);
        // With one velocity the state repeats as a whole, and a later survey will show its period.
        if objects
            .windows(2)
            .all(|pair| pair[0].velocity() == pair[1].velocity())
        {
            let period = objects
                .iter()
                .map(|object| object.cycle.period() as u64)
                .fold(1, super::lcm);
            if period < 1 << 55
                && meetings.never_again()
                && let Some(displacement) = repeat::displacement(now, period)?
            {
                self.universe = now.clone();
                let analysis = self.repeating(Repeat {
                    period,
                    displacement,
                })?;
                return Ok(Some(Analysis {
                    counts: self.count(&objects, false),
                    ..analysis
                }));
            }
            return Ok(None);
        }
        if !meetings.never_again() {
            return Ok(None);
        }

        // Run backwards, the objects are the state for as long as they stay apart, at most.
        let age = self.age(now) as i64;
        let earliest = meetings.last_since(-age).map_or(0, |time| age + time + 1);
        let first = self.first_state(earliest as u64, age as u64, |universe| {
            let time = self.age(universe) as i64 - age;
            let cells = || objects.iter().flat_map(|object| object.cells(time));
            Ok(cells().count() as u128 == universe.population()
                && cells().all(|cell| universe.get(cell)))
        })?;
        let analysis = Analysis::new(Kind::Stabilizes, self.age(&first), first.population());
        Ok(Some(Analysis {
            counts: self.count(&objects, false),
            ..analysis
        }))
    }

    /// How many there are of each object, and of each direction too if `by_direction`.
    fn count(&self, objects: &[Placed], by_direction: bool) -> Vec<(Object, u64)> {
        let mut counts: HashMap<_, (&Object, u64)> = HashMap::default();
        for object in objects
            .iter()
            .map(|placed| placed.cycle.object(self.separator.rule))
        {
            let key = (&object.apgcode, by_direction.then_some(object.displacement));
            let (shown, count) = counts.entry(key).or_insert((object, 0));
            *shown = std::cmp::max_by_key(*shown, object, |object| object.displacement);
            *count += 1;
        }
        let mut counts: Vec<(Object, u64)> = counts
            .into_values()
            .map(|(object, count)| (object.clone(), count))
            .collect();
        counts.sort_by(|(a, m), (b, n)| {
            (n, &a.apgcode, a.displacement).cmp(&(m, &b.apgcode, b.displacement))
        });
        counts
    }

    fn undecided(&self) -> Analysis {
        let (age, population) = self.populations.last().copied().unwrap_or_default();
        let earlier = self
            .populations
            .iter()
            .rfind(|look| look.0 <= age / 2)
            .map_or(population, |look| look.1);
        let trend = match population.abs_diff(earlier) > earlier / 10 {
            true if population > earlier => Trend::Growing,
            true => Trend::Shrinking,
            false => Trend::Steady,
        };
        Analysis {
            trend: Some(trend),
            ..Analysis::new(Kind::Undecided, age, population)
        }
    }
}
