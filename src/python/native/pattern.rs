//! Patterns: from and to files, as values, and analysed. Records cross to Python as JSON.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use lifeplane::{Analyzer, Document, Input, OutputFile, Scene, Stack};
use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::boards::parse_rule;
use crate::call::{Outcome, Window, detached, to_rect, to_window};

#[pyclass(frozen, eq, hash, module = "lifeplane._native")]
#[derive(PartialEq, Hash)]
pub struct Pattern(pub lifeplane::Pattern);

#[pymethods]
impl Pattern {
    /// The scene, and the remarks on it.
    #[staticmethod]
    fn read(
        py: Python,
        parts: Vec<OsString>,
        rule: Option<&str>,
        frame: Option<i64>,
    ) -> Outcome<(Self, Vec<String>)> {
        detached(py, |signals| {
            let (mut scene, mut remarks) = (Scene::new(rule), Vec::new());
            for part in parts {
                remarks.extend(scene.add(part)?.remarks().map(str::to_owned));
            }
            if let Some(frame) = frame {
                scene = scene.frame(frame)?;
            }
            let document = scene.into_document(
                |universe, generations| universe.advance_with(generations, |_| signals.poll()),
                |remark| remarks.push(remark.to_owned()),
            )?;
            Ok((Self(document.pattern().clone()), remarks))
        })
    }

    #[staticmethod]
    fn from_array(
        array: PyReadonlyArrayDyn<u8>,
        rule: Option<&str>,
        frame: Option<i64>,
    ) -> Outcome<Self> {
        let (shape, cells) = (array.shape(), array.as_slice().map_err(PyErr::from)?);
        detached(array.py(), |_| {
            let mut input = Input::from_stack(Stack::from_bytes(shape, cells)?, parse_rule(rule)?);
            if let Some(frame) = frame {
                input = input.frame(frame)?;
            }
            Ok(Self(input.into_document()?.pattern().clone()))
        })
    }

    #[staticmethod]
    fn from_cells(pairs: PyReadonlyArrayDyn<i64>, rule: Option<&str>) -> Outcome<Self> {
        let (cells, _) = pairs.as_slice().map_err(PyErr::from)?.as_chunks();
        detached(pairs.py(), |_| {
            let pattern = lifeplane::Pattern::from_cells(cells.iter().map(|&[x, y]| (x, y)))?;
            Ok(Self(pattern.with_rule(parse_rule(rule)?)))
        })
    }

    #[staticmethod]
    fn from_json(py: Python, text: &str) -> Outcome<Self> {
        detached(py, |_| Ok(Self(serde_json::from_str(text)?)))
    }

    fn to_json(&self, py: Python) -> Outcome<String> {
        detached(py, |_| Ok(serde_json::to_string(&self.0)?))
    }

    fn to_text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    fn save(&self, py: Python, path: PathBuf, window: Option<Window>) -> Outcome {
        detached(py, |_| match window {
            Some(window) => Ok(Document::new(&self.0, to_rect(window)?).save(path)?),
            None => Ok(self.0.save(path)?),
        })
    }

    fn population(&self) -> u128 {
        self.0.population()
    }

    fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn bounds(&self) -> Option<Window> {
        self.0.bounds().map(to_window)
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// The name, the author and the comments.
    fn notes(&self) -> (Option<&str>, Option<&str>, Vec<&str>) {
        (self.0.name(), self.0.author(), self.0.comments().collect())
    }

    fn with_rule(&self, rule: &str) -> Outcome<Self> {
        Ok(Self(self.0.clone().with_rule(rule.parse()?)))
    }

    fn same_cells(&self, other: &Self) -> bool {
        self.0.same_cells(&other.0)
    }

    fn translated(&self, py: Python, dx: i64, dy: i64) -> Outcome<Self> {
        detached(py, |_| Ok(Self(self.0.translated(dx, dy)?)))
    }

    fn turned(&self, py: Python, turn: &str) -> Outcome<Self> {
        detached(py, |_| Ok(Self(self.0.turned(turn)?)))
    }

    fn cropped(&self, py: Python, window: Window) -> Outcome<Self> {
        detached(py, |_| Ok(Self(self.0.cropped(to_rect(window)?))))
    }

    fn union(&self, py: Python, other: &Self) -> Outcome<Self> {
        detached(py, |_| Ok(Self(self.0.union(&other.0)?)))
    }

    fn intersection(&self, py: Python, other: &Self) -> Outcome<Self> {
        detached(py, |_| Ok(Self(self.0.intersection(&other.0)?)))
    }

    fn difference(&self, py: Python, other: &Self) -> Outcome<Self> {
        detached(py, |_| Ok(Self(self.0.difference(&other.0)?)))
    }

    fn analyze(&self, py: Python, generations: u64, memory: Option<u64>) -> Outcome<String> {
        detached(py, |signals| {
            let mut analyzer = Analyzer::new();
            analyzer.set_max_generations(generations);
            if let Some(bytes) = memory {
                analyzer.set_memory_limit(bytes);
            }
            let analysis = analyzer.analyze_with(&self.0, |_| signals.poll())?;
            Ok(serde_json::to_string(&analysis)?)
        })
    }

    fn objects(&self, py: Python) -> Outcome<String> {
        detached(py, |signals| {
            let parts = Analyzer::new().objects_with(&self.0, |_| signals.poll())?;
            Ok(serde_json::to_string(&parts)?)
        })
    }
}

#[pyfunction]
pub fn names(word: Option<&str>) -> Vec<&'static str> {
    match word {
        Some(word) => lifeplane::Pattern::search_names(word).collect(),
        None => lifeplane::Pattern::names().collect(),
    }
}

/// The file appears whole or not at all.
#[pyfunction]
pub fn write_file(py: Python, path: PathBuf, bytes: &[u8]) -> Outcome {
    detached(py, |_| {
        let mut file = OutputFile::create(path)?;
        file.write_all(bytes).map_err(lifeplane::Error::from)?;
        Ok(file.commit()?)
    })
}
