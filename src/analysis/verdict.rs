//! What an analysis found.

use std::fmt;

/// What a pattern is, or becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back to its first state, in the same place.
    Oscillator,
    /// It comes back to its first state, somewhere else.
    Spaceship,
    /// It is or becomes something that stays in place and sends out spaceships for ever.
    Gun,
    /// No cell is left.
    Dies,
    /// It becomes objects that never meet again, or on a bounded grid falls into a cycle.
    Stabilizes,
    /// None of the others could be shown.
    Undecided,
}

/// Prints as `still-life`, `oscillator`, `spaceship`, `gun`, `dies`, `stabilizes` or `undecided`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Dies => "dies",
            Self::Stabilizes => "stabilizes",
            Self::Undecided => "undecided",
        })
    }
}

/// How the population of an undecided pattern went in the later half of its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It fell by more than a tenth.
    Shrinking,
    /// It changed by a tenth at most.
    Steady,
    /// It rose by more than a tenth.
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

/// A still life, oscillator or spaceship.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub(super) apgcode: String,
    pub(super) period: u64,
    pub(super) displacement: (i64, i64),
}

impl Object {
    /// The canonical apgcode. An object too large to spell out has one such as `ov_p120`.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The common name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        super::names::common_name(&self.apgcode)
    }

    /// The generations after which it has its shape again.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// How far it moves right and down in each period.
    pub fn displacement(&self) -> (i64, i64) {
        self.displacement
    }

    /// The speed as people write it, such as `c/4 diagonal` or `(2,1)c/6`, if it moves.
    pub fn speed(&self) -> Option<String> {
        let (dx, dy) = (
            self.displacement.0.unsigned_abs(),
            self.displacement.1.unsigned_abs(),
        );
        let (long, short) = (dx.max(dy), dx.min(dy));
        let direction = match short {
            _ if long == 0 => return None,
            0 => "orthogonal",
            _ if short == long => "diagonal",
            _ => return Some(format!("({long},{short})c/{}", self.period)),
        };
        let common = super::gcd(long, self.period);
        let shown = |n: u64, before: &str| {
            if n == 1 {
                String::new()
            } else {
                format!("{before}{n}")
            }
        };
        Some(format!(
            "{}c{} {direction}",
            shown(long / common, ""),
            shown(self.period / common, "/")
        ))
    }
}

/// The result of [`Pattern::analyze`](crate::Pattern::analyze). Generations count from the pattern
/// as it was given.
///
/// ```
/// use lifeplane::{Kind, Pattern};
///
/// let analysis = Pattern::named("r-pentomino")?.analyze(10_000)?;
/// assert_eq!(analysis.kind(), Kind::Stabilizes);
/// assert_eq!((analysis.lifespan(), analysis.population()), (Some(1103), 116));
/// let (commonest, count) = &analysis.census()[0];
/// assert_eq!((commonest.name(), *count), (Some("block"), 8));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    pub(super) kind: Kind,
    pub(super) generation: u64,
    pub(super) population: u128,
    pub(super) period: Option<u64>,
    pub(super) object: Option<Object>,
    /// The census, or for a gun its ships.
    pub(super) counts: Vec<(Object, u64)>,
    pub(super) trend: Option<Trend>,
}

impl Analysis {
    pub(super) fn new(kind: Kind, generation: u64, population: u128) -> Self {
        Self {
            kind,
            generation,
            population,
            period: None,
            object: None,
            counts: Vec::new(),
            trend: None,
        }
    }

    /// The verdict.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The first generation from which the state is just the union of its final objects, each
    /// running alone. On a bounded grid, the generation at which the cycle begins. `None` for a gun
    /// or an undecided pattern.
    pub fn lifespan(&self) -> Option<u64> {
        (!matches!(self.kind, Kind::Gun | Kind::Undecided)).then_some(self.generation)
    }

    /// The lifespan if there is one, and otherwise the generation at which the analysis stopped.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The population at [`generation`](Self::generation).
    pub fn population(&self) -> u128 {
        self.population
    }

    /// The period of a gun, or of the final state if that repeats as a whole.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// The whole pattern, if it is a still life, oscillator or spaceship on the unbounded plane.
    pub fn object(&self) -> Option<&Object> {
        self.object.as_ref()
    }

    /// The final objects and how many there are of each, commonest first. Ships of one kind count
    /// together, and the entry has the displacement of one of them.
    pub fn census(&self) -> &[(Object, u64)] {
        if self.kind == Kind::Gun {
            &[]
        } else {
            &self.counts
        }
    }

    /// What a gun sends in each of its periods: an entry for each kind of ship and direction.
    pub fn emissions(&self) -> &[(Object, u64)] {
        if self.kind == Kind::Gun {
            &self.counts
        } else {
            &[]
        }
    }

    /// Where the population of an undecided pattern was heading.
    pub fn trend(&self) -> Option<Trend> {
        self.trend
    }
}
