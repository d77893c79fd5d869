//! The statistics of one period: populations, heat, mod, volatility, and the rules that it needs.

use std::hash::BuildHasher;

use super::context::Context;
use super::divisors::prime_factors;
use super::objects::shape::{Shape, fits_a_shape};
use super::runner::Runner;
use crate::error::Result;
use crate::geometry::Turn;
use crate::rule::Rule;
use crate::rule::table::{FULL, Table, turned};
use crate::support::hash::FxBuildHasher;
use crate::universe::Universe;
use crate::universe::bitmap::Bitmap;

/// The most cells times generations in a period that is measured.
const MOST_WORK: u128 = 1 << 26;

/// The statistics of a still life, oscillator or spaceship.
///
/// ```
/// let analysis = lifeplane::Pattern::named("blinker")?.analyze(100)?;
/// let traits = analysis.traits().unwrap();
/// assert_eq!((traits.heat(), traits.mod_period()), (4.0, Some(1)));
/// assert_eq!(traits.volatility(), Some(0.8));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    period: u64,
    min_population: u128,
    max_population: u128,
    /// The births and deaths in one period.
    changes: u64,
    mod_period: Option<u64>,
    rotor: Option<Rotor>,
    rules: Option<(Rule, Rule)>,
}

/// How many of an oscillator's cells are ever alive, how many change, and how many have the full period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rotor {
    ever: u64,
    changing: u64,
    strict: u64,
}

impl Traits {
    /// The least population of any generation.
    pub fn min_population(&self) -> u128 {
        self.min_population
    }

    /// The greatest population of any generation.
    pub fn max_population(&self) -> u128 {
        self.max_population
    }

    /// The births and deaths in a generation, on average.
    pub fn heat(&self) -> f64 {
        self.changes as f64 / self.period as f64
    }

    /// The *mod*: the first generation at which it is back in any orientation. `None` on a grid.
    pub fn mod_period(&self) -> Option<u64> {
        self.mod_period
    }

    /// Of an oscillator's cells that ever live, the share that change.
    pub fn volatility(&self) -> Option<f64> {
        (self.rotor).map(|rotor| rotor.changing as f64 / rotor.ever as f64)
    }

    /// Of an oscillator's cells that ever live, the share that have the full period.
    pub fn strict_volatility(&self) -> Option<f64> {
        (self.rotor).map(|rotor| rotor.strict as f64 / rotor.ever as f64)
    }

    /// The isotropic rules with the fewest and the most transitions under which the pattern runs the same, as it does
    /// under every rule between them. `None` on a grid, or if its own rule is not isotropic.
    pub fn rule_range(&self) -> Option<(Rule, Rule)> {
        self.rules
    }

    /// Measures `start`, which has `period`, unless that is too much work. Under B0 the cells that
    /// are stored are not always the live ones, and nothing is measured.
    pub(super) fn of(
        start: &Universe,
        period: u64,
        moves: bool,
        context: &Context,
    ) -> Result<Option<Self>> {
        let population = start.population();
        if population.max(64).saturating_mul(period.into()) > MOST_WORK
            || start.rule().has_b0()
            || !context.runner.has_room_for(2 * population)
        {
            return Ok(None);
        }
        let mut traits = Self {
            period,
            min_population: population,
            max_population: population,
            changes: 0,
            mod_period: None,
            rotor: None,
            rules: None,
        };
        let forms = TurnedForms::of(start, context);
        let (mut universe, mut before) = (start.clone(), Bitmap::of(start));
        let mut changing = Bitmap::default();
        let (rule, mut is_seen) = (start.rule(), [false; FULL as usize + 1]);
        let has_range =
            rule.grid.is_none() && context.cache.symmetries().len() == Turn::OF_SQUARE.len();
        for time in 1..=period {
            if has_range {
                let reached = before.grown();
                (before.blocks(&reached)).for_each(|(_, block)| is_seen[usize::from(block)] = true);
            }
            context.runner.advance(&mut universe, 1)?;
            let after = Bitmap::of(&universe);
            traits.min_population = traits.min_population.min(universe.population());
            traits.max_population = traits.max_population.max(universe.population());
            traits.changes += changing.add_differences(&before, &after);
            if traits.mod_period.is_none()
                && universe.population() == population
                && forms
                    .as_ref()
                    .is_some_and(|forms| forms.contains(&Shape::of(after.cells()).0))
            {
                traits.mod_period = Some(time);
            }
            before = after;
        }
        traits.rules = has_range.then(|| rule_range(rule, &is_seen));
        if period > 1 && !moves {
            traits.rotor = Some(Rotor::of(start, period, changing, context.runner)?);
        }
        Ok(Some(traits))
    }
}

/// The least and the greatest rule under which the pattern runs the same. The empty block, and each 3×3 block that the
/// pattern shows in some orientation, must keep its outcome. Any other block may have either outcome.
fn rule_range(rule: Rule, is_seen: &[bool]) -> (Rule, Rule) {
    let fixed = Table::from_fn(|block| {
        block == 0
            || (Turn::OF_SQUARE.iter()).any(|&turn| is_seen[usize::from(turned(block, turn))])
    });
    let with_others = |live: bool| Rule {
        table: Table::from_fn(|block| {
            if fixed.lives(block) {
                rule.table.lives(block)
            } else {
                live
            }
        }),
        grid: None,
    };
    (with_others(false), with_others(true))
}

/// A shape in each orientation of the square grid, or of the hexagonal grid if the rule has its symmetries. Only hashes
/// of the turned shapes are kept, as the shape may be large.
struct TurnedForms {
    shape: Shape,
    hashes: Vec<(u64, Turn)>,
}

impl TurnedForms {
    fn of(start: &Universe, context: &Context) -> Option<Self> {
        if start.rule().grid.is_some() || !fits_a_shape(start.bounds()) {
            return None;
        }
        let (shape, _) = Shape::of(start.cells());
        let turns = match context.cache.symmetries() {
            hexagonal if hexagonal.len() > Turn::OF_SQUARE.len() => hexagonal,
            _ => &Turn::OF_SQUARE,
        };
        let hashed = |&turn: &Turn| (FxBuildHasher.hash_one(shape.turned(turn)), turn);
        let hashes = turns.iter().map(hashed).collect();
        Some(Self { shape, hashes })
    }

    fn contains(&self, other: &Shape) -> bool {
        let wanted = FxBuildHasher.hash_one(other);
        (self.hashes.iter())
            .any(|&(hash, turn)| hash == wanted && self.shape.turned(turn) == *other)
    }
}

impl Rotor {
    /// A cell's shorter period must divide `period / prime` for some prime factor of `period`. So it
    /// has the full period if, for each prime, it differs at some time from itself `period / prime`
    /// generations later.
    fn of(start: &Universe, period: u64, changing: Bitmap, runner: &Runner) -> Result<Self> {
        let (mut ever, mut strict) = (changing.clone(), changing.clone());
        ever.add(start);
        for shorter in prime_factors(period)
            .into_iter()
            .map(|prime| period / prime)
        {
            let (mut early, mut late, mut differing) =
                (start.clone(), start.clone(), Bitmap::default());
            runner.advance(&mut late, shorter)?;
            for _ in shorter..period {
                differing.add_differences(&Bitmap::of(&early), &Bitmap::of(&late));
                runner.advance(&mut early, 1)?;
                runner.advance(&mut late, 1)?;
            }
            strict.intersect(&differing);
        }
        Ok(Self {
            ever: ever.population(),
            changing: changing.population(),
            strict: strict.population(),
        })
    }
}
