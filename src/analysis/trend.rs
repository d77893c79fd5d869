//! Where a population is heading. None of this is proof.

use std::fmt;

/// How the population of an undecided pattern went in the later half of its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It fell by more than a tenth, or at a steady pace.
    Shrinking,
    /// It changed by a tenth at most, and at no steady pace.
    Steady,
    /// It rose by more than a tenth or at a steady pace, or a replicator has got away.
    Growing,
}

/// Prints as `shrinking`, `steady` or `growing`.
impl fmt::Display for Trend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Shrinking => "shrinking",
            Self::Steady => "steady",
            Self::Growing => "growing",
        })
    }
}

/// What the growth of an undecided pattern looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// In twice the time it gains about twice as many cells.
    Linear,
    /// In twice the time it gains about four times as many cells.
    Quadratic,
}

/// Prints as `linear` or `quadratic`.
impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
        })
    }
}

/// The age and the population at each check of the state. Each age but the last is twice the one before.
#[derive(Default)]
pub(super) struct PopulationSamples {
    looks: Vec<(u64, u128)>,
    has_leapt: bool,
    /// Whether a replicator has escaped. The pattern then grows without bound, even if its population
    /// has just collapsed.
    pub(super) is_replicating: bool,
}

impl PopulationSamples {
    pub(super) fn add(&mut self, age: u64, population: u128) {
        self.looks.push((age, population));
    }

    /// Restarts the samples after a leap, which skips a long time in which no objects meet. Ages count from 0 again.
    pub(super) fn leap(&mut self) {
        self.looks.clear();
        self.has_leapt = true;
    }

    /// The last population divided by the population at half that age or less, if there is such a sample.
    fn ratio(&self) -> Option<f64> {
        let (&(age, population), earlier) = self.looks.split_last()?;
        let &(_, before) = earlier.iter().rfind(|look| look.0 <= age / 2)?;
        Some(population as f64 / before.max(1) as f64)
    }

    pub(super) fn is_level(&self) -> bool {
        (self.ratio()).map_or(self.has_leapt, |ratio| (0.9..1.1).contains(&ratio))
    }

    pub(super) fn has_risen(&self) -> bool {
        self.ratio().is_some_and(|ratio| ratio > 1.0)
    }

    pub(super) fn is_growing_fast(&self) -> bool {
        self.ratio().is_some_and(|ratio| ratio > 1.25)
    }

    pub(super) fn trend(&self) -> Option<Trend> {
        match self.ratio() {
            _ if self.is_replicating => Some(Trend::Growing),
            Some(ratio) if ratio > 1.1 => Some(Trend::Growing),
            Some(ratio) if ratio < 0.9 => Some(Trend::Shrinking),
            Some(_) => Some(self.drift()),
            None => self.has_leapt.then_some(Trend::Steady),
        }
    }

    /// The trend of a population so large that its change is a small part of it. At a steady pace, each
    /// of the last three changes is about twice the one before.
    fn drift(&self) -> Trend {
        let looks = self.regular_looks().iter().filter(|look| look.0 > 0);
        let populations = Vec::from_iter(looks.map(|look| look.1 as i128));
        let Some(&[a, b, c, d]) = populations.last_chunk() else {
            return Trend::Steady;
        };
        let goes_on = |[early, middle, late]: [i128; 3]| {
            early > 0 && middle > early + early / 2 && late > middle + middle / 2
        };
        match (
            goes_on([b - a, c - b, d - c]),
            goes_on([a - b, b - c, c - d]),
        ) {
            (true, _) => Trend::Growing,
            (_, true) => Trend::Shrinking,
            _ => Trend::Steady,
        }
    }

    /// The samples at ages that double, without a last one that came early because the run ended.
    fn regular_looks(&self) -> &[(u64, u128)] {
        match &self.looks[..] {
            [.., before, last] if last.0 != 2 * before.0 => &self.looks[..self.looks.len() - 1],
            all => all,
        }
    }

    /// Estimates the `k` in population ~ age^k, from the gains in the last two stretches of `doublings` samples each.
    fn exponent(&self, doublings: usize) -> Option<f64> {
        let looks = self.regular_looks().iter().rev().step_by(doublings);
        let mut populations = looks.filter(|look| look.0 > 0).map(|look| look.1 as f64);
        let (late, middle, early) = (
            populations.next()?,
            populations.next()?,
            populations.next()?,
        );
        let ratio = (late - middle) / (middle - early);
        (early < middle && middle < late).then(|| ratio.log2() / doublings as f64)
    }

    /// Tries two lengths of stretch, since a wake whose oscillators are in phase can hide the trend
    /// over the shorter one.
    pub(super) fn may_be_linear(&self) -> bool {
        let mut exponents = (1..=2).filter_map(|doublings| self.exponent(doublings));
        exponents.any(|exponent| (0.4..1.6).contains(&exponent))
    }

    pub(super) fn growth(&self) -> Option<Growth> {
        match self
            .exponent(2)
            .filter(|_| self.trend() == Some(Trend::Growing) && !self.is_replicating)?
        {
            0.75..1.25 => Some(Growth::Linear),
            1.7..2.3 => Some(Growth::Quadratic),
            _ => None,
        }
    }
}
