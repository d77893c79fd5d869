//! Patterns: from and to files, as values, and analysed. Records cross to Python as JSON.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use lifeplane::{Analyzer, Document, Format, Input, OutputFile, Scene, Stack};
use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::boards::parse_rule;
use crate::call::{
    Interruptible, Outcome, Poll, Window, abandonable, detached, room_for, to_rect, to_window,
};

/// Work on fewer cells than this is too quick to need interrupting.
const MANY_CELLS: u128 = 1 << 20;

#[pyclass(frozen, eq, hash, module = "lifeplane._native")]
#[derive(PartialEq, Hash)]
pub struct Pattern(pub lifeplane::Pattern);

/// Runs `work` without the GIL. If the count of `cells` is large, the work is [`abandonable`].
fn on_cells<T: Send + 'static>(
    py: Python,
    cells: u128,
    work: impl FnOnce() -> Outcome<T> + Send + 'static,
) -> Outcome<T> {
    match cells < MANY_CELLS {
        true => py.detach(work),
        false => abandonable(py, |_| work()),
    }
}

impl Pattern {
    /// Runs `work` on the pattern, by way of [`on_cells`].
    fn with_cells<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&lifeplane::Pattern) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let own = self.0.clone();
        on_cells(py, own.population(), move || work(&own))
    }

    fn combined(
        &self,
        py: Python,
        other: &Self,
        combine: fn(
            &lifeplane::Pattern,
            &lifeplane::Pattern,
        ) -> lifeplane::Result<lifeplane::Pattern>,
    ) -> Outcome<Self> {
        let (own, other) = (self.0.clone(), other.0.clone());
        let cells = own.population().max(other.population());
        on_cells(py, cells, move || Ok(Self(combine(&own, &other)?)))
    }
}

#[pymethods]
impl Pattern {
    /// The scene, and the remarks on it.
    #[staticmethod]
    fn read(
        py: Python,
        parts: Vec<OsString>,
        rule: Option<String>,
        frame: Option<i64>,
        history: bool,
    ) -> Outcome<(Self, Vec<String>)> {
        let is_standard_input =
            |part: &OsString| matches!(part.as_encoded_bytes(), [b'-'] | [b'-', b'@', ..]);
        // Wait for standard input on this thread, since an abandoned thread would go on consuming what is typed.
        let must_wait = parts.iter().any(is_standard_input);
        let read = move |poll: Poll| {
            let (scene, mut remarks) = (Scene::new(rule.as_deref()), Vec::new());
            let mut scene = match history {
                true => scene.with_marks(),
                false => scene.with_marks_by_rule(),
            };
            for part in parts {
                remarks.extend(scene.add(part)?.remarks().map(str::to_owned));
            }
            if let Some(frame) = frame {
                scene = scene.frame(frame)?;
            }
            let document = scene.into_document(
                |universe, generations| universe.advance_with(generations, |_| poll()),
                |remark| remarks.push(remark.to_owned()),
            )?;
            Ok((Self(document.pattern().clone()), remarks))
        };
        match must_wait {
            true => detached(py, |signals| read(&mut || signals.poll())),
            false => abandonable(py, read),
        }
    }

    #[staticmethod]
    fn from_array(
        array: PyReadonlyArrayDyn<u8>,
        rule: Option<&str>,
        frame: Option<i64>,
    ) -> Outcome<Self> {
        let (shape, cells) = (array.shape(), array.as_slice().map_err(PyErr::from)?);
        let stack = array.py().detach(|| Stack::from_bytes(shape, cells))?;
        let mut input = Input::from_stack(stack, parse_rule(rule)?);
        on_cells(array.py(), cells.len() as u128, move || {
            if let Some(frame) = frame {
                input = input.frame(frame)?;
            }
            Ok(Self(input.into_document()?.pattern().clone()))
        })
    }

    #[staticmethod]
    fn from_cells(pairs: PyReadonlyArrayDyn<i64>, rule: Option<&str>) -> Outcome<Self> {
        let (cells, _) = pairs.as_slice().map_err(PyErr::from)?.as_chunks();
        let mut copy = room_for(cells.len() as u128, "the cells")?;
        pairs
            .py()
            .detach(|| copy.extend(cells.iter().map(|&[x, y]| (x, y))));
        let rule = parse_rule(rule)?;
        on_cells(pairs.py(), copy.len() as u128, move || {
            Ok(Self(lifeplane::Pattern::from_cells(copy)?.with_rule(rule)))
        })
    }

    #[staticmethod]
    fn from_json(py: Python, text: String) -> Outcome<Self> {
        on_cells(py, text.len() as u128, move || {
            Ok(Self(serde_json::from_str(&text)?))
        })
    }

    fn to_json(&self, py: Python) -> Outcome<String> {
        self.with_cells(py, |own| Ok(serde_json::to_string(own)?))
    }

    fn to_text(&self, py: Python) -> Outcome<String> {
        self.with_cells(py, |own| Ok(own.to_string()))
    }

    fn save(&self, py: Python, path: PathBuf, window: Option<Window>) -> Outcome {
        detached(py, |signals| {
            let document = match window {
                Some(window) => Document::new(&self.0, to_rect(window)?),
                None => Document::from(self.0.clone()),
            };
            let Some(format) = Format::from_path(&path) else {
                // `save` fails here, with an error that lists the known extensions.
                return Ok(document.save(path)?);
            };
            if self.0.has_history() {
                Input::check_replacing(&path, true)?;
            }
            let mut file = OutputFile::create(path)?;
            document.write(format, Interruptible(&mut file, signals))?;
            Ok(file.commit()?)
        })
    }

    fn get(&self, x: i64, y: i64) -> bool {
        self.0.get((x, y))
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

    fn has_history(&self) -> bool {
        self.0.has_history()
    }

    fn with_history(&self, keep: bool) -> Self {
        Self(match keep {
            true => self.0.clone().with_history(),
            false => self.0.clone().without_history(),
        })
    }

    fn extent(&self) -> Option<Window> {
        self.0.extent().map(to_window)
    }

    fn in_state(&self, py: Python, state: u8) -> Outcome<Self> {
        self.with_cells(py, move |own| Ok(Self(own.cells_in_state(state)?)))
    }

    fn with_state(&self, py: Python, cells: &Self, state: u8) -> Outcome<Self> {
        let cells = cells.0.clone();
        self.with_cells(py, move |own| Ok(Self(own.with_state(&cells, state)?)))
    }

    fn rewound(&self, py: Python, generations: u64) -> Outcome<Self> {
        detached(py, |signals| {
            Ok(Self(self.0.rewound(generations, |_| signals.poll())?))
        })
    }

    fn find(&self, py: Python, needle: &Self) -> Outcome<String> {
        detached(py, |signals| {
            let matches = self.0.find(&needle.0, |_| signals.poll())?;
            Ok(serde_json::to_string(&matches)?)
        })
    }

    fn replaced(&self, py: Python, needle: &Self, new: &Self) -> Outcome<Self> {
        detached(py, |signals| {
            let matches = self.0.find(&needle.0, |_| signals.poll())?;
            Ok(Self(self.0.replaced(&matches, &new.0, |_| signals.poll())?))
        })
    }

    fn same_cells(&self, other: &Self) -> bool {
        self.0.same_cells(&other.0)
    }

    fn advanced(&self, py: Python, generations: u64) -> Outcome<Self> {
        detached(py, |signals| {
            let mut universe = lifeplane::Universe::new(&self.0)?;
            signals.advance(&mut universe, generations)?;
            Ok(Self(universe.to_pattern()))
        })
    }

    fn has_rule_of(&self, other: &Self) -> bool {
        self.0.rule() == other.0.rule()
    }

    fn translated(&self, py: Python, dx: i64, dy: i64) -> Outcome<Self> {
        self.with_cells(py, move |own| Ok(Self(own.translated(dx, dy)?)))
    }

    fn turned(&self, py: Python, turn: String) -> Outcome<Self> {
        self.with_cells(py, move |own| Ok(Self(own.turned(&turn)?)))
    }

    fn cropped(&self, py: Python, window: Window) -> Outcome<Self> {
        let window = to_rect(window)?;
        self.with_cells(py, move |own| Ok(Self(own.cropped(window))))
    }

    fn union(&self, py: Python, other: &Self) -> Outcome<Self> {
        self.combined(py, other, lifeplane::Pattern::union)
    }

    fn intersection(&self, py: Python, other: &Self) -> Outcome<Self> {
        self.combined(py, other, lifeplane::Pattern::intersection)
    }

    fn difference(&self, py: Python, other: &Self) -> Outcome<Self> {
        self.combined(py, other, lifeplane::Pattern::difference)
    }

    fn symmetric_difference(&self, py: Python, other: &Self) -> Outcome<Self> {
        self.combined(py, other, lifeplane::Pattern::symmetric_difference)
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

#[pyfunction]
pub fn turns() -> [String; 8] {
    lifeplane::Turn::OF_SQUARE.map(|turn| turn.to_string())
}
