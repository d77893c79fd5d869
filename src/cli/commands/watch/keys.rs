//! What each key, click and paste does: mostly a command for the viewer.

use std::path::{Path, PathBuf};

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use lifeplane::Turn;
use lifeplane::viewer::{Command, Frame, Pixel, Screen, Viewer};
use lifeplane::{Document, Film, Recorder, Rect};

use super::list::List;
use crate::cli::drawings::{self, Folder, Keeper};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{Output, To, unused_path};

/// The pixels of a character, which are its braille dots.
pub const CHARACTER: [u16; 2] = [2, 4];

/// The scale, in pixels per cell, at which a cell is two characters wide.
pub const CLOSEST_SCALE: f64 = 4.0;

/// For a state with more cells than this, the suggested file name is macrocell instead of RLE.
const MANY_CELLS: u128 = 100_000;

pub const KEYS: [(&str, &str); 17] = [
    ("space", "run or pause"),
    ("n  b", "one generation on, one back"),
    ("N  B", "one leap on, one back"),
    ("+  -", "faster, slower"),
    ("r", "back to the start or last edit"),
    ("arrows  h j k l", "pan"),
    ("with shift", "move the cursor by one dot"),
    ("i  o  wheel", "zoom in, zoom out"),
    ("f", "fit the whole pattern"),
    ("c", "follow the pattern, on or off"),
    ("t  enter  drag", "toggle a cell, draw"),
    ("paste", "then < > x y turn, enter puts"),
    ("u  U", "undo, redo"),
    ("s  w", "save the state, the window"),
    ("d", "your drawings"),
    ("?", "show or hide these keys"),
    ("q", "quit"),
];

/// Whether Ctrl is held. Ctrl with Alt does not count, since Windows reports AltGr that way when it types a character.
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

/// The viewer, and what only a terminal needs.
pub struct Controls {
    pub viewer: Viewer,
    pub keeper: Keeper,
    /// The drawings, while they are shown.
    pub list: Option<List>,
    pub showing_keys: bool,
    pub quitting: bool,
    pub has_colours: bool,
    pub prompt: Option<Prompt>,
    pub message: Option<String>,
    screen: Screen,
    /// Whether the mouse has been pressed on a cell.
    is_drawing: bool,
}

fn screen_of((columns, rows): (u16, u16)) -> Screen {
    Screen {
        width: u32::from(columns) * u32::from(CHARACTER[0]),
        height: u32::from(rows) * u32::from(CHARACTER[1]),
        is_terminal: true,
    }
}

impl Controls {
    /// `size` is that of the picture, in characters. An empty plane starts paused.
    pub fn new(document: &Document, size: (u16, u16), folder: Folder) -> Outcome<Self> {
        let mut viewer = Viewer::new(document, false, screen_of(size), drawings::seed()?)?;
        if document.pattern().population() > 0 {
            viewer.send(Command::Run)?;
        }
        Ok(Self {
            viewer,
            keeper: Keeper::new(folder),
            list: None,
            showing_keys: false,
            quitting: false,
            has_colours: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            prompt: None,
            message: None,
            screen: screen_of(size),
            is_drawing: false,
        })
    }

    /// The frame for a picture of `size` characters.
    pub fn frame(&mut self, size: (u16, u16)) -> Frame {
        if std::mem::replace(&mut self.screen, screen_of(size)) != self.screen {
            // A resize cannot fail.
            let _ = self.viewer.send(Command::Resize(self.screen));
        }
        self.message = self.viewer.take_notices().pop().or(self.message.take());
        if let Some(list) = &mut self.list {
            list.refresh(&self.keeper.folder, &self.viewer);
        }
        self.viewer.frame()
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
                match (self.prompt.take(), &mut self.list) {
                    (Some(prompt), _) => self.type_into(prompt, key.code),
                    (None, Some(list)) => {
                        let stays = list.press(key.code, &self.keeper.folder, &mut self.viewer);
                        stays.map(|stays| _ = self.list.take_if(|_| !stays))
                    }
                    (None, None) => self.press(key),
                }
            }
            _ if self.list.is_some() => Ok(()),
            Event::Paste(ref text) => self.paste(text),
            Event::Mouse(mouse) => self.click(mouse),
            _ => Ok(()),
        };
        if let Err(failure) = outcome {
            // The status has one line, and no room for an excerpt.
            self.message = failure.message.lines().next().map(String::from);
        }
    }

    fn press(&mut self, key: KeyEvent) -> Outcome {
        let step = |back: bool, leap: bool| Command::Step { back, leap };
        let zoom = |factor: f64| Command::Zoom { factor, at: None };
        let turn = |turn: Turn| Command::Turn { turn };
        let has_preview = self.viewer.has_preview();
        let command = match key.code {
            KeyCode::Left | KeyCode::Char('h' | 'H') => return self.pan(key, [-1.0, 0.0]),
            KeyCode::Right | KeyCode::Char('l' | 'L') => return self.pan(key, [1.0, 0.0]),
            KeyCode::Up | KeyCode::Char('k' | 'K') => return self.pan(key, [0.0, -1.0]),
            KeyCode::Down | KeyCode::Char('j' | 'J') => return self.pan(key, [0.0, 1.0]),
            KeyCode::Char(' ') => Command::RunOrPause,
            KeyCode::Char('n' | '.') => step(false, false),
            KeyCode::Char('N') => step(false, true),
            KeyCode::Char('b' | ',') => step(true, false),
            KeyCode::Char('B') => step(true, true),
            KeyCode::Char('r') => Command::Reset,
            KeyCode::Char('+' | '=') => Command::Faster { times: 1 },
            KeyCode::Char('-' | '_') => Command::Faster { times: -1 },
            KeyCode::Char('i') => zoom(2.0),
            KeyCode::Char('o') => zoom(0.5),
            KeyCode::Char('f') => Command::Fit,
            KeyCode::Char('c') => Command::Follow,
            KeyCode::Char('u') => Command::Undo,
            KeyCode::Char('U') => Command::Redo,
            KeyCode::Char('>') if has_preview => turn(Turn::Rot90),
            KeyCode::Char('<') if has_preview => turn(Turn::Rot270),
            KeyCode::Char('x') if has_preview => turn(Turn::FlipX),
            KeyCode::Char('y') if has_preview => turn(Turn::FlipY),
            KeyCode::Char('t') | KeyCode::Enter if has_preview => Command::PutDown,
            KeyCode::Char('t') | KeyCode::Enter => Command::Draw {
                at: None,
                alive: None,
            },
            KeyCode::Esc if has_preview && !self.showing_keys => Command::Cancel,
            code => return self.press_own(code),
        };
        Ok(self.viewer.send(command)?)
    }

    /// Handles the keys that the terminal deals with itself, without a command for the viewer.
    fn press_own(&mut self, key: KeyCode) -> Outcome {
        match key {
            KeyCode::Char('s') => self.ask_name(None)?,
            KeyCode::Char('w') => self.ask_name(Some(self.viewer.visible()))?,
            KeyCode::Char('d') => self.list = Some(List::new(&self.keeper.folder, &self.viewer)?),
            KeyCode::Char('?') => self.showing_keys ^= true,
            KeyCode::Esc if self.showing_keys => self.showing_keys = false,
            KeyCode::Char('q') | KeyCode::Esc => self.quitting = true,
            _ => {}
        }
        Ok(())
    }

    /// Pans by an eighth of the screen, or with shift by one dot.
    fn pan(&mut self, key: KeyEvent, [right, down]: Pixel) -> Outcome {
        let is_fine = key.modifiers.contains(KeyModifiers::SHIFT)
            || matches!(key.code, KeyCode::Char('A'..='Z'));
        let dot = self.viewer.scale().max(1.0);
        let pixels = |side: u32| match is_fine {
            true => dot,
            false => dot * (f64::from(side) / dot / 8.0).floor().max(1.0),
        };
        let by = [
            right * pixels(self.screen.width),
            down * pixels(self.screen.height),
        ];
        self.viewer.send(Command::Pan { by })?;
        if self.viewer.has_preview() {
            self.viewer.send(Command::DragTo { at: None })?;
        }
        Ok(())
    }

    fn paste(&mut self, text: &str) -> Outcome {
        match &mut self.prompt {
            Some(prompt) => prompt.name.extend(text.chars().filter(|c| !c.is_control())),
            None => {
                let (input, at) = (text.into(), None);
                self.viewer.send(Command::Paste { input, at })?;
            }
        }
        Ok(())
    }

    fn click(&mut self, mouse: MouseEvent) -> Outcome {
        let [x, y] = [(mouse.column, 0), (mouse.row, 1)]
            .map(|(at, axis)| f64::from(at) * f64::from(CHARACTER[axis]));
        let (at, is_inside) = (Some([x, y]), y < self.screen.height.into());
        let zoom = |factor: f64| Command::Zoom { factor, at: None };
        let command = match mouse.kind {
            MouseEventKind::ScrollUp => zoom(2.0),
            MouseEventKind::ScrollDown => zoom(0.5),
            MouseEventKind::Down(MouseButton::Left) => {
                self.is_drawing =
                    is_inside && self.viewer.scale() == CLOSEST_SCALE && !self.viewer.has_preview();
                match self.is_drawing {
                    true => Command::Draw { at, alive: None },
                    false if !is_inside => return Ok(()),
                    false if self.viewer.has_preview() => Command::DragTo { at },
                    // A character holds several cells here, so a click centres the view instead of drawing.
                    false => Command::Pan {
                        by: [
                            x - f64::from(self.screen.width / 2),
                            y - f64::from(self.screen.height / 2),
                        ],
                    },
                }
            }
            MouseEventKind::Drag(MouseButton::Left) if self.is_drawing && is_inside => {
                Command::DrawTo { at }
            }
            _ => return Ok(()),
        };
        Ok(self.viewer.send(command)?)
    }

    fn ask_name(&mut self, window: Option<Rect>) -> Outcome {
        self.viewer.send(Command::Pause)?;
        let universe = self.viewer.universe();
        let generation = universe.generation();
        let is_large = window.is_none() && universe.population() > MANY_CELLS;
        let extension = if is_large { "mc" } else { "rle" };
        let path = unused_path(|attempt| {
            PathBuf::from(format!("generation-{generation}{attempt}.{extension}"))
        });
        self.prompt = Some(Prompt {
            name: path.display().to_string(),
            window,
            warned: false,
        });
        Ok(())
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
        recorder.write(self.viewer.universe())?;
        recorder.finish()?.finish()?;
        self.message = Some(format!("saved {name}"));
        Ok(())
    }
}
