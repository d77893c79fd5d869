//! The few figures of an analysis that are wanted of many patterns at once.

use super::census::Census;
use super::divisors::lcm;
use super::named_object::Object;
use super::verdict::{Analysis, Kind};
use crate::engine::dense::Settling;

/// What one board becomes. See [`Stepper::fates`](crate::Stepper::fates).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fate {
    /// The verdict.
    pub kind: Kind,
    /// As [`Analysis::lifespan`]: `None` if the board grows for ever or is undecided.
    pub lifespan: Option<u64>,
    /// The period of the final state, or else the least common multiple of its objects' periods. An empty state has
    /// period 1. `None` if the board is undecided.
    pub period: Option<u64>,
    /// As [`Analysis::population`].
    pub population: u128,
}

/// What the boards of a stack become.
#[derive(Clone, Debug, Default)]
pub struct Fates {
    boards: Vec<Fate>,
    census: Census,
}

impl Fates {
    /// The fate of each board, in order.
    pub fn boards(&self) -> &[Fate] {
        &self.boards
    }

    /// The final objects of all boards that are decided, commonest first. It is empty unless the edges
    /// are infinite.
    pub fn census(&self) -> Vec<(Object, u64)> {
        self.census.clone().by_kind()
    }

    pub(crate) fn push(&mut self, analysis: &Analysis) {
        let (kind, mut shared) = (analysis.kind(), 1);
        let is_decided = kind != Kind::Undecided;
        let objects = analysis.census().iter().chain(analysis.fronts());
        for (object, count) in objects.filter(|_| is_decided) {
            self.census.add(object, *count);
            shared = lcm(shared, object.period());
        }
        self.boards.push(Fate {
            kind,
            lifespan: analysis.lifespan(),
            period: is_decided.then(|| analysis.period().unwrap_or(shared)),
            population: analysis.population(),
        });
    }
}

impl Analysis {
    /// The verdict on a bounded board, without a name, statistics or a trend.
    pub(crate) fn of_settling(settling: Settling) -> Self {
        let kind = match (settling.period, settling.generation) {
            (None, _) => Kind::Undecided,
            (Some(1), _) if settling.population == 0 => Kind::Dies,
            (Some(1), 0) => Kind::StillLife,
            (Some(_), 0) => Kind::Oscillator,
            (Some(_), _) => Kind::Stabilizes,
        };
        Self {
            period: settling.period.filter(|_| kind != Kind::Dies),
            ..Self::new(kind, settling.generation, settling.population.into())
        }
    }
}
