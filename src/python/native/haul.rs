//! Soup searches and their hauls, which Python reads as JSON.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;

use crate::boards::parse_rule;
use crate::call::{Outcome, detached};

#[pyclass(eq, module = "lifeplane._native")]
#[derive(Default, PartialEq)]
pub struct Haul(lifeplane::Haul);

#[pymethods]
impl Haul {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    #[staticmethod]
    fn from_json(text: &str) -> Outcome<Self> {
        Ok(Self(text.parse()?))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Outcome<Self> {
        detached(py, |_| Ok(Self(lifeplane::Haul::load(path)?)))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> Outcome<Self> {
        detached(py, |_| Ok(Self(lifeplane::Haul::open(path)?)))
    }

    fn to_json(&self) -> String {
        self.0.to_string()
    }

    fn save(&self, py: Python, path: PathBuf) -> Outcome {
        detached(py, |_| Ok(self.0.save(path)?))
    }

    fn plus(&self, other: &Self) -> Outcome<Self> {
        let mut sum = self.0.clone();
        sum.add(&other.0)?;
        Ok(Self(sum))
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// The apgcodes of the rare finds.
    fn rare_finds(&self) -> Vec<&str> {
        self.0
            .rare_finds()
            .iter()
            .map(lifeplane::Find::apgcode)
            .collect()
    }

    fn describe(&self) -> String {
        self.0.describe(str::to_owned)
    }

    fn soup_name(&self, id: &str) -> String {
        self.0.symmetry().soup_name(id)
    }
}

#[pyclass(module = "lifeplane._native")]
pub struct Saver(lifeplane::Saver);

#[pymethods]
impl Saver {
    #[new]
    fn new(path: PathBuf, haul: &Haul) -> Outcome<Self> {
        Ok(Self(lifeplane::Saver::new(&path, &haul.0)?))
    }

    fn save_if_due(&mut self, py: Python, haul: &Haul) -> Outcome {
        detached(py, |_| Ok(self.0.save_if_due(&haul.0)?))
    }
}

#[pyclass(frozen, module = "lifeplane._native")]
pub struct Search(lifeplane::Search);

#[pymethods]
impl Search {
    #[new]
    fn new(
        seed: &str,
        first: u64,
        count: Option<u64>,
        symmetry: &str,
        rule: Option<&str>,
        threads: usize,
    ) -> Outcome<Self> {
        let search = lifeplane::Search::new(seed)
            .with_first(first)
            .with_symmetry(symmetry.parse()?)
            .with_rule(parse_rule(rule)?)
            .with_threads(threads);
        Ok(Self(match count {
            Some(count) => search.with_count(count),
            None => search,
        }))
    }

    #[staticmethod]
    fn seed_after(haul: &Haul) -> String {
        lifeplane::Search::resuming(&haul.0).seed().to_owned()
    }

    fn check(&self, haul: &Haul) -> Outcome {
        Ok(self.0.check(&haul.0)?)
    }

    /// Runs the search and adds its soups to `haul`, even if it is stopped early.
    fn run(&self, py: Python, haul: &mut Haul, path: Option<PathBuf>, seconds: f64) -> Outcome {
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let search = self.0.clone().with_time(time);
        detached(py, |signals| match path {
            Some(path) => Ok(search.run_saving(&mut haul.0, path, |_| signals.poll())?),
            None => Ok(search.run_with(&mut haul.0, |_| signals.poll())?),
        })
    }
}
