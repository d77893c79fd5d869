//! The viewer's state, and what each key does to it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use lifeplane::{Film, Pattern, Point, Recorder, Rect};

use super::camera::Camera;
use super::timeline::Timeline;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{Output, To, unused_path};

pub const FRAME: Duration = Duration::from_millis(33);

/// Below 0 a generation lasts 2^-speed frames; from 0 a frame runs 2^speed generations.
const SPEEDS: std::ops::RangeInclusive<i32> = -5..=60;

/// A state with more cells is offered a macrocell file.
const MANY_CELLS: u128 = 100_000;

/// The populations that the curve remembers.
const CURVE: usize = 64;

pub const KEYS: [(&str, &str); 14] = [
    ("space", "run or pause"),
    ("n  b", "one generation on, one back"),
    ("N  B", "one leap on, one back"),
    ("+  -", "faster, slower"),
    ("r", "back to the start"),
    ("arrows  h j k l", "pan"),
    ("with shift", "move the cursor by one dot"),
    ("i  o  wheel", "zoom in, zoom out"),
    ("f", "fit the whole pattern"),
    ("c", "follow the pattern, on or off"),
    ("t  enter  click", "toggle a cell"),
    ("s  w", "save the state, the window"),
    ("?", "show or hide these keys"),
    ("q", "quit"),
];

/// Windows reports AltGr as Ctrl with Alt, and that types a character.
pub fn has_control(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}

/// A file name that is being typed.
pub struct Prompt {
    pub name: String,
    pub window: Option<Rect>,
    /// Whether the user has been told that the file exists.
    pub warned: bool,
}

pub struct Viewer {
    pub timeline: Timeline,
    pub camera: Camera,
    pub running: bool,
    pub following: bool,
    pub showing_keys: bool,
    pub quitting: bool,
    pub has_colours: bool,
    pub prompt: Option<Prompt>,
    pub message: Option<String>,
    /// Generations and their populations, the present one last.
    pub curve: VecDeque<(u64, u128)>,
    speed: i32,
    last_step: Instant,
}

impl Viewer {
    /// `size` is that of the picture, in characters.
    pub fn new(pattern: &Pattern, size: (u16, u16)) -> Outcome<Self> {
        let mut camera = Camera::new(size);
        pattern.bounds().inspect(|&bounds| camera.fit(bounds));
        Ok(Self {
            timeline: Timeline::new(pattern)?,
            camera,
            running: true,
            following: false,
            showing_keys: false,
            quitting: false,
            has_colours: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            prompt: None,
            message: None,
            curve: VecDeque::from([(pattern.generation(), pattern.population())]),
            speed: -1,
            last_step: Instant::now(),
        })
    }

    /// The generations in one step, and how long a step lasts.
    pub fn pace(&self) -> (u64, Duration) {
        (1 << self.speed.max(0), FRAME * (1 << (-self.speed).max(0)))
    }

    /// How long nothing needs doing, unless a key comes.
    pub fn idle_time(&self) -> Duration {
        match (self.timeline.is_busy(), self.running) {
            (true, _) => Duration::ZERO,
            (_, true) => self.pace().1.saturating_sub(self.last_step.elapsed()),
            _ => Duration::MAX,
        }
    }

    /// Runs what is due, until `is_wanted` says to stop for a key or a frame.
    pub fn work(&mut self, is_wanted: impl FnMut() -> bool) {
        if !self.timeline.is_busy() && self.idle_time().is_zero() {
            self.timeline.forward(self.pace().0);
            self.last_step = Instant::now();
            if !self.timeline.is_busy() {
                (self.running, self.message) =
                    (false, Some("this is the last generation: 2^64 - 1".into()));
            }
        }
        if let Err(error) = self.timeline.work(is_wanted) {
            (self.running, self.message) = (false, Some(error.to_string()));
        }
        let generation = self.timeline.universe.generation();
        if self.curve.back().is_none_or(|last| last.0 != generation) {
            self.refresh();
        }
    }

    /// The cells have changed.
    fn refresh(&mut self) {
        let universe = &self.timeline.universe;
        self.curve
            .retain(|&(generation, _)| generation < universe.generation());
        self.curve
            .push_back((universe.generation(), universe.population()));
        self.curve.drain(..self.curve.len().saturating_sub(CURVE));
        if self.following
            && let Some(bounds) = universe.bounds()
        {
            self.camera.follow(bounds);
        }
    }

    pub fn handle(&mut self, event: &Event) {
        let outcome = match *event {
            Event::Key(key) if key.kind == KeyEventKind::Release => Ok(()),
            Event::Key(key) if has_control(key) => {
                self.quitting |= key.code == KeyCode::Char('c');
                if let (Some(prompt), KeyCode::Char('u')) = (&mut self.prompt, key.code) {
                    prompt.name.clear();
                }
                Ok(())
            }
            Event::Key(key) => {
                self.message = None;
                match self.prompt.take() {
                    Some(prompt) => self.type_into(prompt, key.code),
                    None => self.press(key),
                }
            }
            Event::Mouse(mouse) => self.click(mouse.kind, mouse.column, mouse.row),
            _ => Ok(()),
        };
        if let Err(failure) = outcome {
            self.message = Some(failure.message);
        }
    }

    fn press(&mut self, key: KeyEvent) -> Outcome {
        let (across, down) = self.camera.dots();
        let mut pan = |dx: i64, dy: i64| {
            let is_fine = key.modifiers.contains(KeyModifiers::SHIFT)
                || matches!(key.code, KeyCode::Char('A'..='Z'));
            let dots = |side: u64| if is_fine { 1 } else { (side / 8).max(1) as i64 };
            self.camera.pan(dx * dots(across), dy * dots(down));
            self.following = false;
        };
        match key.code {
            KeyCode::Left | KeyCode::Char('h' | 'H') => pan(-1, 0),
            KeyCode::Right | KeyCode::Char('l' | 'L') => pan(1, 0),
            KeyCode::Up | KeyCode::Char('k' | 'K') => pan(0, -1),
            KeyCode::Down | KeyCode::Char('j' | 'J') => pan(0, 1),
            KeyCode::Char(' ') if self.running || self.timeline.is_busy() => self.pause(),
            KeyCode::Char(' ') => self.running = true,
            KeyCode::Char('n' | '.') => self.step(1),
            KeyCode::Char('N') => self.step(self.pace().0),
            KeyCode::Char('b' | ',') => self.step_back(1)?,
            KeyCode::Char('B') => self.step_back(self.pace().0)?,
            KeyCode::Char('r') => self.step_back(u64::MAX)?,
            KeyCode::Char('+' | '=') => self.change_speed(1),
            KeyCode::Char('-' | '_') => self.change_speed(-1),
            KeyCode::Char('i') => self.camera.zoom_in(),
            KeyCode::Char('o') => self.camera.zoom_out(),
            KeyCode::Char('f') => {
                if let Some(bounds) = self.timeline.universe.bounds() {
                    self.camera.fit(bounds);
                }
            }
            KeyCode::Char('c') => {
                self.following ^= true;
                self.refresh();
            }
            KeyCode::Char('t') | KeyCode::Enter => self.toggle(self.camera.centre)?,
            KeyCode::Char('s') if self.timeline.universe.population() > MANY_CELLS => {
                self.ask_name("mc", None)
            }
            KeyCode::Char('s') => self.ask_name("rle", None),
            KeyCode::Char('w') => self.ask_name("rle", self.camera.window()),
            KeyCode::Char('?') => self.showing_keys ^= true,
            KeyCode::Esc if self.showing_keys => self.showing_keys = false,
            KeyCode::Char('q') | KeyCode::Esc => self.quitting = true,
            _ => {}
        }
        Ok(())
    }

    fn click(&mut self, kind: MouseEventKind, column: u16, row: u16) -> Outcome {
        match (kind, self.camera.cell_at(column, row)) {
            (MouseEventKind::ScrollUp, _) => self.camera.zoom_in(),
            (MouseEventKind::ScrollDown, _) => self.camera.zoom_out(),
            (MouseEventKind::Down(MouseButton::Left), Some(cell)) if row < self.camera.size.1 => {
                // Where a character holds several cells, a click can only say where to look.
                match self.camera.glyphs.cells_in(2, 1) {
                    (1, 1) => self.toggle(cell)?,
                    _ => self.camera.centre = cell,
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.running = false;
        self.timeline.halt();
    }

    fn step(&mut self, generations: u64) {
        if self.running {
            self.pause();
        }
        self.timeline.forward(generations);
    }

    fn step_back(&mut self, generations: u64) -> Outcome {
        self.step(0);
        self.timeline.back(generations)?;
        self.refresh();
        Ok(())
    }

    fn change_speed(&mut self, change: i32) {
        self.speed = (self.speed + change).clamp(*SPEEDS.start(), *SPEEDS.end());
        if self.running && change < 0 {
            self.timeline.halt();
        }
    }

    fn toggle(&mut self, cell: Point) -> Outcome {
        self.timeline.toggle(cell)?;
        self.refresh();
        Ok(())
    }

    fn ask_name(&mut self, extension: &str, window: Option<Rect>) {
        self.pause();
        let generation = self.timeline.universe.generation();
        let path = unused_path(|attempt| {
            PathBuf::from(format!("generation-{generation}{attempt}.{extension}"))
        });
        self.prompt = Some(Prompt {
            name: path.display().to_string(),
            window,
            warned: false,
        });
    }

    fn type_into(&mut self, mut prompt: Prompt, key: KeyCode) -> Outcome {
        let warned = std::mem::take(&mut prompt.warned);
        match key {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter if !warned && Path::new(&prompt.name).exists() => prompt.warned = true,
            KeyCode::Enter => return self.save(&prompt),
            KeyCode::Backspace => _ = prompt.name.pop(),
            KeyCode::Char(c) if !c.is_control() => prompt.name.push(c),
            _ => {}
        }
        self.prompt = Some(prompt);
        Ok(())
    }

    fn save(&mut self, Prompt { name, window, .. }: &Prompt) -> Outcome {
        let unknown = || {
            Failure::usage(
                "not saved: use .rle, .mc, .cells, .lif, .json, .csv, .npy, .png or .gif",
            )
        };
        let to = To::of_path(name.as_ref()).ok_or_else(unknown)?;
        let film = Film::with_stride(0, None)?;
        let film = window.map_or(film, |window| film.with_window(window));
        let mut recorder = Recorder::new(Output::file(name.as_ref())?, to.form(), film);
        recorder.write(&self.timeline.universe)?;
        recorder.finish()?.finish()?;
        self.message = Some(format!("saved {name}"));
        Ok(())
    }
}
