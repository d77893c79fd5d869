//! Universes, and films of their future.

use std::sync::{RwLock, TryLockResult};

use lifeplane::{Board, Counts, FilmOptions, Form, Rect};
use numpy::PyArray1;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::call::{Outcome, Signals, Window, detached, room_for, to_rect, to_window};
use crate::pattern::Pattern;

/// The most cells that can be listed. As pairs of `int64` they take 1 GiB, which is also the limit of a window.
const MOST_LISTED_CELLS: u128 = 1 << 26;

/// By default a film shows the whole of a bounded grid, unless its frames would total more cells than this.
const MOST_GRID_CELLS: u128 = 1 << 32;

/// Little-endian counts, and their shape: frames, rows, columns and bytes per count.
type Frames<'py> = (Bound<'py, PyArray1<u8>>, [u64; 4]);

/// The keyword arguments of a film or a picture, which Python has checked.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    #[pyo3(default)]
    generations: u64,
    #[pyo3(default)]
    every: Option<u64>,
    window: Option<Window>,
    margin: Option<u64>,
    #[pyo3(default)]
    follow: bool,
    #[pyo3(default)]
    track: bool,
    #[pyo3(default)]
    loops: bool,
    #[pyo3(default)]
    zoom: Option<u64>,
    #[pyo3(default)]
    scale: Option<u32>,
    #[pyo3(default)]
    theme: Option<String>,
    #[pyo3(default)]
    fps: Option<f64>,
    #[pyo3(default)]
    hold: Option<f64>,
}

impl Keywords {
    fn options(self) -> Outcome<FilmOptions> {
        Ok(FilmOptions {
            generations: self.generations,
            every: self.every,
            window: self.window.map(to_rect).transpose()?,
            margin: self.margin,
            follow: self.follow,
            track: self.track,
            loops: self.loops,
            sum: false,
            zoom: self.zoom,
            scale: self.scale,
            theme: self.theme.map(|name| name.parse()).transpose()?,
            fps: self.fps,
            hold: self.hold,
        })
    }
}

#[pyclass(frozen, module = "lifeplane._native")]
pub struct Universe(RwLock<lifeplane::Universe>);

/// Fails instead of waiting for a locked universe, since a signal handler or a forked process would wait for ever.
fn if_free<Guard>(attempt: TryLockResult<Guard>) -> PyResult<Guard> {
    attempt.map_err(|_| PyRuntimeError::new_err("the universe is in use by another call"))
}

impl Universe {
    fn read<T>(&self, look: impl FnOnce(&lifeplane::Universe) -> T) -> PyResult<T> {
        Ok(look(&*if_free(self.0.try_read())?))
    }

    fn change(&self, work: impl FnOnce(&mut lifeplane::Universe) -> Outcome) -> Outcome {
        work(&mut *if_free(self.0.try_write())?)
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(pattern: &Pattern) -> Outcome<Self> {
        Ok(Self(lifeplane::Universe::new(&pattern.0)?.into()))
    }

    fn tune(&self, engine: &str, threads: usize, memory: Option<u64>) -> Outcome {
        self.change(|universe| {
            universe.set_threads(threads);
            if let Some(bytes) = memory {
                universe.set_memory_limit(bytes);
            }
            Ok(universe.set_engine(engine.parse()?)?)
        })
    }

    fn advance(&self, py: Python, generations: u64) -> Outcome {
        detached(py, |signals| {
            self.change(|universe| signals.advance(universe, generations))
        })
    }

    fn get(&self, x: i64, y: i64) -> PyResult<bool> {
        self.read(|universe| universe.get((x, y)))
    }

    fn set(&self, x: i64, y: i64, alive: bool) -> Outcome {
        self.change(|universe| Ok(universe.set((x, y), alive)?))
    }

    fn place(&self, py: Python, pattern: &Pattern, x: i64, y: i64) -> Outcome {
        py.detach(|| self.change(|universe| Ok(universe.place(&pattern.0, (x, y))?)))
    }

    fn erase(&self, py: Python, window: Window) -> Outcome {
        py.detach(|| self.change(|universe| Ok(universe.erase(to_rect(window)?)?)))
    }

    fn population(&self) -> PyResult<u128> {
        self.read(|universe| universe.population())
    }

    fn generation(&self) -> PyResult<u64> {
        self.read(|universe| universe.generation())
    }

    fn bounds(&self) -> PyResult<Option<Window>> {
        self.read(|universe| universe.bounds().map(to_window))
    }

    fn rule(&self) -> PyResult<String> {
        self.read(|universe| universe.rule().to_string())
    }

    fn to_pattern(&self, py: Python) -> PyResult<Pattern> {
        py.detach(|| self.read(|universe| Pattern(universe.to_pattern())))
    }

    /// The live cells, as a flat array of alternating x and y.
    fn cells<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyArray1<i64>>> {
        let list = |universe: &lifeplane::Universe| -> Outcome<Vec<i64>> {
            let count = universe.population();
            if count > MOST_LISTED_CELLS {
                let message = format!("{count} cells are over the limit of 2^26: crop them first");
                return Err(PyValueError::new_err(message).into());
            }
            let mut pairs = room_for(2 * count, "the cells")?;
            pairs.extend(universe.cells().flat_map(|cell| [cell.x(), cell.y()]));
            Ok(pairs)
        };
        Ok(PyArray1::from_vec(py, py.detach(|| self.read(list))??))
    }

    fn window<'py>(&self, py: Python<'py>, window: Window, zoom: u64) -> Outcome<Frames<'py>> {
        let mut array = FrameArray::new(to_rect(window)?, zoom, 1)?;
        py.detach(|| self.read(|universe| array.push(universe, to_rect(window)?)))??;
        Ok(array.finish(py))
    }

    fn png(&self, py: Python, keywords: Keywords) -> Outcome<Vec<u8>> {
        let options = keywords.options()?;
        let mut recorder = options.recorder(Vec::new(), Form::Png, options.film(Form::Png)?);
        py.detach(|| self.read(|universe| recorder.write(universe)))??;
        Ok(recorder.finish()?)
    }

    /// A film of a copy, so that this universe stays as it is. Only a GIF shows marks.
    fn film(&self, py: Python, keywords: Keywords, is_gif: bool) -> Outcome<Film> {
        let mut universe = py.detach(|| self.read(Clone::clone))?;
        if !is_gif {
            universe.drop_idle_marks();
        }
        let form = if is_gif { Form::Gif } else { Form::Stats };
        let mut options = keywords.options()?;
        let frames = options.film(form)?.frames();
        let is_within_reach = |grid: &Rect| {
            let area = u128::from(grid.width()) * u128::from(grid.height());
            !options.follow && area.saturating_mul(frames.into()) <= MOST_GRID_CELLS
        };
        options.window = (options.window).or(universe.rule().grid().filter(is_within_reach));
        let plan = detached(py, |signals| {
            Ok(options.plan(form, &mut universe, |_| signals.poll())?)
        })?;
        Ok(Film {
            options,
            plan,
            universe,
        })
    }
}

/// A planned film with its own copy of the universe. It is used only once, since each method runs that copy.
#[pyclass(module = "lifeplane._native")]
pub struct Film {
    options: FilmOptions,
    plan: lifeplane::Film,
    universe: lifeplane::Universe,
}

impl Film {
    /// Finds the window of the first frame. `check` can end the search early if the window grows too large.
    fn fit(&mut self, signals: &mut Signals, check: impl Fn(Rect) -> Outcome) -> Outcome<Rect> {
        self.plan = self
            .plan
            .fitted(&mut self.universe, |_| signals.poll(), check)?;
        let window = self.plan.window_on(&self.universe)?;
        window.map_or_else(|| to_rect((0, 0, 1, 1)), Ok)
    }

    fn play(
        &mut self,
        signals: &mut Signals,
        take: impl FnMut(&lifeplane::Universe, Option<Rect>) -> Outcome,
    ) -> Outcome {
        self.plan.play(&mut self.universe, |_| signals.poll(), take)
    }
}

#[pymethods]
impl Film {
    fn window(&mut self, py: Python) -> Outcome<Window> {
        detached(py, |signals| self.fit(signals, |_| Ok(())).map(to_window))
    }

    fn frames<'py>(&mut self, py: Python<'py>, zoom: u64) -> Outcome<Frames<'py>> {
        let array = detached(py, |signals| {
            let frames = self.plan.frames();
            let first = self.fit(signals, |window| {
                FrameArray::new(window, zoom, frames).map(drop)
            })?;
            let mut array = FrameArray::new(first, zoom, frames)?;
            self.play(signals, |now, window| {
                array.push(now, window.unwrap_or(first))
            })?;
            Ok(array)
        })?;
        Ok(array.finish(py))
    }

    fn sum<'py>(&mut self, py: Python<'py>, zoom: u64) -> Outcome<Frames<'py>> {
        let sum = detached(py, |signals| {
            Ok(self
                .plan
                .sum(&mut self.universe, zoom, |_| signals.poll())?)
        })?;
        let mut bytes = room_for(sum.as_bytes().len() as u128, "the counts")?;
        bytes.extend(sum.as_bytes());
        let shape = [1, sum.height(), sum.width(), sum.bytes_per_count()];
        Ok((PyArray1::from_vec(py, bytes), shape.map(|side| side as u64)))
    }

    /// The generation, the population and the bounds of each frame.
    fn stats(&mut self, py: Python) -> Outcome<Vec<(u64, u128, Option<Window>)>> {
        detached(py, |signals| {
            let mut rows = room_for(self.plan.frames().into(), "so many frames")?;
            self.play(signals, |now, window| {
                let (population, bounds) = match window {
                    Some(window) => (now.population_in(window), now.bounds_in(window)),
                    None => (now.population(), now.bounds()),
                };
                rows.push((now.generation(), population, bounds.map(to_window)));
                Ok(())
            })?;
            Ok(rows)
        })
    }

    fn gif(&mut self, py: Python) -> Outcome<Vec<u8>> {
        detached(py, |signals| {
            let recorder = self.options.recorder(Vec::new(), Form::Gif, self.plan);
            Ok(recorder.record(&mut self.universe, |_| signals.poll())?)
        })
    }
}

/// Collects frames into one array.
struct FrameArray {
    bytes: Vec<u8>,
    shape: [u64; 4],
    zoom: u64,
    board: Board,
}

impl FrameArray {
    fn new(window: Rect, zoom: u64, frames: u64) -> Outcome<Self> {
        let one = Counts::zeros(window, zoom, 1)?;
        let [height, width, size] = [one.height(), one.width(), one.bytes_per_count()];
        let what = format!("{frames} frames of {width} by {height}");
        Ok(Self {
            bytes: room_for(u128::from(frames) * one.as_bytes().len() as u128, &what)?,
            shape: [frames, height as u64, width as u64, size as u64],
            zoom,
            board: Board::default(),
        })
    }

    fn push(&mut self, universe: &lifeplane::Universe, window: Rect) -> Outcome {
        if self.zoom == 1 {
            universe.snapshot_into(window, 1, &mut self.board)?;
            self.bytes.extend(self.board.as_bytes());
        } else {
            (self.bytes).extend(universe.counts(window, self.zoom)?.as_bytes());
        }
        Ok(())
    }

    fn finish(self, py: Python<'_>) -> Frames<'_> {
        (PyArray1::from_vec(py, self.bytes), self.shape)
    }
}
