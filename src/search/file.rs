//! Hauls in files. A saved haul is replaced only by a haul that holds all of its soups.

use std::fs;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::haul::Haul;
use super::plan::{Search, SearchProgress};
use crate::error::{Error, ErrorKind, Result};
use crate::format::stream::Stream;
use crate::format::text::decode;
use crate::io::OutputFile;
use crate::support::clock::Clock;

/// The interval between saves doubles until it reaches this length.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

/// A search ends once this many saves in a row have failed. Fewer may be a passing fault, as when Windows refuses to
/// replace a file that another program has open.
const MOST_FAILED_SAVES: u32 = 3;

impl Haul {
    /// Reads a haul from a file, gzipped or not.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, holds no haul, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let load = || {
            let file = fs::File::open(&path)?;
            let bytes = Stream::new(&file, file.metadata()?.len())?.into_bytes()?;
            decode(&bytes).0.parse()
        };
        load().map_err(|error: Error| error.about(path.as_ref().display()))
    }

    /// Reads the haul that a search is to go on from. It is empty if the file is missing or empty, or
    /// is a device or a pipe.
    ///
    /// # Errors
    ///
    /// If the file holds anything but a haul, or cannot be read or written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let is_special = OutputFile::create(&path)?.is_special();
        match !is_special && fs::metadata(&path).is_ok_and(|found| found.len() > 0) {
            true => Self::load(&path).map_err(|error| error.about(kept(path.as_ref()))),
            false => Ok(Self::default()),
        }
    }

    /// Writes the haul to a file, whole or not at all. Writers of one file take turns.
    ///
    /// # Errors
    ///
    /// If writing fails, or there is a file already that is neither empty nor a haul whose soups are
    /// all in this one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut file = OutputFile::create(path)?;
        let _turn = file.lock()?;
        (self.check_holds(&Self::open(path)?)).map_err(|error| error.about(kept(path)))?;
        writeln!(file, "{self}")?;
        file.commit()
    }

    fn check_holds(&self, other: &Self) -> Result<()> {
        other.ranges.as_slice().iter().try_for_each(|range| {
            other.check_is_like(self.rule, self.symmetry)?;
            match self.ranges.contains(range) {
                true => Ok(()),
                false => Err(Error::invalid(format!(
                    "it has {range}, and the new haul does not"
                ))),
            }
        })
    }
}

fn kept(path: &Path) -> String {
    format!("will not replace {}", path.display())
}

impl Search {
    /// Like [`run_with`](Self::run_with), and [saves](Haul::save) the haul at least every minute and
    /// at the end, also if the search is stopped. [`Haul::open`] gives the haul to go on from.
    ///
    /// # Errors
    ///
    /// Those of [`run_with`](Self::run_with) and of [`Haul::save`]. A save during the search that
    /// cannot be written ends it only the third time in a row.
    pub fn run_saving(
        &self,
        haul: &mut Haul,
        path: impl AsRef<Path>,
        mut poll: impl FnMut(SearchProgress) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check(haul)?;
        let (mut saver, mut failure) = (Saver::new(path.as_ref(), haul)?, None);
        let ran = self.run_with(haul, |progress| match saver.save_if_due(progress.haul()) {
            Ok(()) => poll(progress),
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        });
        haul.save(&path).and(failure.map_or(ran, Err))
    }
}

/// Keeps the file of a haul up to date while the haul grows.
#[doc(hidden)]
#[derive(Debug)]
pub struct Saver {
    /// `None` for a pipe, which would get one haul after another.
    path: Option<PathBuf>,
    started: Duration,
    /// The time from the start at which the next save is due.
    due: Duration,
    saved_soups: u64,
    failures: u32,
}

#[doc(hidden)]
impl Saver {
    /// A saver for the file at `path`, which already holds `haul`.
    pub fn new(path: &Path, haul: &Haul) -> Result<Self> {
        Ok(Self {
            path: (!OutputFile::create(path)?.is_special()).then(|| path.to_owned()),
            started: Clock::default().now(),
            due: Duration::ZERO,
            saved_soups: haul.soups(),
            failures: 0,
        })
    }

    pub fn save_if_due(&mut self, haul: &Haul) -> Result<()> {
        let now = Clock::default().since(self.started);
        let is_due = now >= self.due && haul.soups() > self.saved_soups;
        let Some(path) = self.path.as_ref().filter(|_| is_due) else {
            return Ok(());
        };
        (self.due, self.saved_soups) = (now + now.min(SAVE_INTERVAL), haul.soups());
        self.failures = match haul.save(path) {
            Ok(()) => 0,
            Err(error)
                if error.kind() == ErrorKind::Io && self.failures + 1 < MOST_FAILED_SAVES =>
            {
                self.failures + 1
            }
            Err(error) => return Err(error),
        };
        Ok(())
    }
}
