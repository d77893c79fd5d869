//! What an analysis found.

use std::fmt;

use super::escape::Escape;
use super::named_object::Object;
use super::recurrence::Recurrence;
use super::statistics::Traits;
use super::trend::{Growth, Trend};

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
    /// It is or becomes something that moves, and for ever leaves objects that stay behind.
    Puffer,
    /// It is or becomes something that moves, and for ever sends out spaceships and nothing else.
    Rake,
}

/// Prints as `still-life`, `oscillator`, `spaceship`, `gun`, `puffer`, `rake`, `dies`,
/// `stabilizes` or `undecided`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
            Self::Dies => "dies",
            Self::Stabilizes => "stabilizes",
            Self::Undecided => "undecided",
        })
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
    pub(super) displacement: Option<(i64, i64)>,
    pub(super) stream_period: Option<u64>,
    pub(super) name: Option<&'static str>,
    pub(super) object: Option<Object>,
    pub(super) traits: Option<Traits>,
    pub(super) census: Vec<(Object, u64)>,
    pub(super) fronts: Vec<(Object, u64)>,
    pub(super) leaves: Vec<(Object, u64)>,
    pub(super) emissions: Vec<(Object, u64)>,
    pub(super) escapes: Vec<Escape>,
    pub(super) trend: Option<Trend>,
    pub(super) growth: Option<Growth>,
    pub(super) recurrence: Option<Recurrence>,
    pub(super) needs_more_generations: bool,
}

impl Analysis {
    pub(super) fn new(kind: Kind, generation: u64, population: u128) -> Self {
        Self {
            kind,
            generation,
            population,
            period: None,
            displacement: None,
            stream_period: None,
            name: None,
            object: None,
            traits: None,
            census: Vec::new(),
            fronts: Vec::new(),
            leaves: Vec::new(),
            emissions: Vec::new(),
            escapes: Vec::new(),
            trend: None,
            growth: None,
            recurrence: None,
            needs_more_generations: false,
        }
    }

    /// The verdict.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The first generation from which the state is just the union of its final objects, each
    /// running alone. On a bounded grid, the generation at which the cycle begins. `None` for a
    /// pattern that grows or is undecided.
    pub fn lifespan(&self) -> Option<u64> {
        (self.fronts.is_empty() && self.kind != Kind::Undecided).then_some(self.generation)
    }

    /// The lifespan if there is one, and otherwise the generation at which the analysis stopped.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The population at [`generation`](Self::generation).
    pub fn population(&self) -> u128 {
        self.population
    }

    /// The period of a gun, puffer or rake, or of the final state if that repeats as a whole.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// How far a still life, oscillator, spaceship, puffer or rake moves right and down in its
    /// period. `None` also where several fronts go different ways.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        self.displacement
    }

    /// The speed of a spaceship, or the one that all fronts share, as [`Object::speed`] gives it.
    pub fn speed(&self) -> Option<String> {
        let mut speeds = self.fronts.iter().map(|(front, _)| front.speed());
        match speeds.next() {
            Some(first) => speeds.all(|other| other == first).then_some(first?),
            None => self.object.as_ref()?.speed(),
        }
    }

    /// The period of a gun's streams, if they repeat sooner than the gun does.
    pub fn stream_period(&self) -> Option<u64> {
        self.stream_period
    }

    /// The common name of the pattern as it was given.
    pub fn name(&self) -> Option<&'static str> {
        self.object.as_ref().and_then(Object::name).or(self.name)
    }

    /// The whole pattern, if it is a still life, oscillator or spaceship on the unbounded plane.
    pub fn object(&self) -> Option<&Object> {
        self.object.as_ref()
    }

    /// The statistics of a still life, oscillator or spaceship. `None` also under a B0 rule, and if
    /// the population times the period is above 2^26.
    pub fn traits(&self) -> Option<&Traits> {
        self.traits.as_ref()
    }

    /// The final objects and how many there are of each, commonest first. Ships of one kind count
    /// together, and the entry has the displacement of one of them.
    ///
    /// For a pattern that grows, these are the objects beside its [`fronts`](Self::fronts) and what
    /// those make. For an undecided one, they are those that come back alone when the analysis stops.
    pub fn census(&self) -> &[(Object, u64)] {
        &self.census
    }

    /// The parts of a gun, puffer or rake that make things: an entry for each kind and direction.
    pub fn fronts(&self) -> &[(Object, u64)] {
        &self.fronts
    }

    /// The still lifes and oscillators that a puffer leaves in each of its periods.
    pub fn leaves(&self) -> &[(Object, u64)] {
        &self.leaves
    }

    /// What a gun, puffer or rake sends in each of its periods: an entry for each kind of ship and
    /// direction.
    pub fn emissions(&self) -> &[(Object, u64)] {
        &self.emissions
    }

    /// The spaceships that a pattern sends off before it stabilizes, in the order in which they left.
    /// For one that grows, they are those of its [`census`](Self::census).
    pub fn escapes(&self) -> &[Escape] {
        &self.escapes
    }

    /// Where the population of an undecided pattern was heading, if it was run at all.
    pub fn trend(&self) -> Option<Trend> {
        self.trend
    }

    /// Whether the growth of an undecided pattern looks linear or quadratic, if either is clear.
    pub fn growth(&self) -> Option<Growth> {
        self.growth
    }

    /// How the pattern repeats from [`generation`](Self::generation) on.
    pub(crate) fn recurrence(&self) -> Option<Recurrence> {
        self.recurrence
    }

    /// Whether the pattern is undecided because the generations ran out, and more might decide it.
    pub fn needs_more_generations(&self) -> bool {
        self.needs_more_generations
    }
}
