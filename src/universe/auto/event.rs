//! What the selector is told, and the log that lists it.

use std::fmt;
use std::io::Write;
use std::time::Duration;

use crate::engine::Workload;
use crate::support::engine_name::Engine;
use crate::support::lazy::Lazy;

/// Something that happened in a run. All times are processor times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// The coming calls will run this many generations in all. 0 means that the total is unknown.
    Series {
        generations: u64,
    },
    /// The cells were changed by hand.
    Edit,
    /// A call to run or to edit begins. `workload` is `None` while the cells are in no engine.
    Call {
        generations: u64,
        /// The time spent reading the cells since the last call.
        frames: Duration,
        on_grid: bool,
        memory: usize,
        workload: Option<Workload>,
    },
    Slice {
        generations: u64,
        time: Duration,
        workload: Workload,
    },
    Survey {
        survey: Survey,
        time: Duration,
    },
    Move {
        to: Engine,
        time: Duration,
    },
    OutOfMemory(Engine),
}

/// Measurements that need a walk over all the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Survey {
    pub(crate) cells: u128,
    /// The 64×64 squares that hold a live cell. `None` on `tiles`, whose workload gives its tile count instead.
    pub(crate) squares: Option<u128>,
    /// How often each distinct square of a stored tree occurs, on average.
    pub(crate) repeats: Option<u128>,
}

/// Where the events and decisions go, a line for each.
#[derive(Clone, Copy)]
pub(crate) struct Log(pub(in crate::universe) Option<fn(fmt::Arguments)>);

/// Standard error if `LIFEPLANE_LOG` is `auto`, and otherwise nowhere.
impl Default for Log {
    fn default() -> Self {
        static IS_ON: Lazy<bool> =
            Lazy::new(|| std::env::var_os("LIFEPLANE_LOG").is_some_and(|what| what == "auto"));
        // The line is written in one call, so that the lines of several threads do not mix.
        let print: fn(fmt::Arguments) =
            |line| _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
        Self(IS_ON.then_some(print))
    }
}

/// The event's name, and then `name=value` for each field that is known.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Series { generations } => write!(f, "series generations={generations}"),
            Self::Edit => f.write_str("edit"),
            Self::Call {
                generations,
                frames,
                on_grid,
                memory,
                workload,
            } => {
                write!(f, "call ns={} generations={generations}", frames.as_nanos())?;
                write!(f, " on_grid={on_grid} memory={memory}")?;
                workload.map_or(Ok(()), |workload| write_workload(f, workload))
            }
            Self::Slice {
                generations,
                time,
                workload,
            } => {
                write!(f, "slice ns={} generations={generations}", time.as_nanos())?;
                write_workload(f, workload)
            }
            Self::Survey { survey, time } => {
                write!(f, "survey ns={} cells={}", time.as_nanos(), survey.cells)?;
                write_if_known(f, "squares", survey.squares)?;
                write_if_known(f, "repeats", survey.repeats)
            }
            Self::Move { to, time } => write!(f, "move ns={} to={to}", time.as_nanos()),
            Self::OutOfMemory(engine) => write!(f, "out-of-memory engine={engine}"),
        }
    }
}

fn write_workload(f: &mut fmt::Formatter<'_>, workload: Workload) -> fmt::Result {
    match workload {
        Workload::Sparse { cells } => write!(f, " cells={cells}"),
        Workload::Tiles { tiles } => write!(f, " tiles={tiles}"),
        Workload::HashLife { jump } => write!(f, " jump={jump}"),
    }
}

fn write_if_known(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name}={value}"))
}
