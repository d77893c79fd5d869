mod boards;
mod building;
mod editing;
mod links;
mod looking;
mod undo;

use std::collections::BTreeSet;

use super::{Command, Pixel, Screen, Viewer};
use crate::{Document, Pattern, Point, Rect, Universe};

type Cells = BTreeSet<(i64, i64)>;

const SCREEN: Screen = Screen {
    width: 800,
    height: 600,
    is_terminal: false,
};

/// `input` is a name or a file's text.
fn open(input: &str) -> Viewer {
    let mut viewer = Viewer::new(&Document::from(Pattern::default()), false, SCREEN).unwrap();
    viewer.act(opening(input));
    viewer.history = Default::default();
    viewer
}

fn later(name: &str, generations: u64) -> Pattern {
    let mut universe = Universe::new(&Pattern::named(name).unwrap()).unwrap();
    universe.advance(generations).unwrap();
    universe.to_pattern()
}

const STEP: Command = Command::Step {
    back: false,
    leap: false,
};

const BACK: Command = Command::Step {
    back: true,
    leap: false,
};

fn opening(input: impl Into<Vec<u8>>) -> Command {
    let (input, name) = (input.into(), None);
    Command::Open { input, name }
}

fn go_to(generation: u64) -> Command {
    let generation = generation.to_string();
    Command::GoTo { generation }
}

fn zoom(factor: f64) -> Command {
    Command::Zoom { factor, at: None }
}

fn turn(turn: &str) -> Command {
    Command::Turn { turn: turn.into() }
}

impl Viewer {
    /// Sends a command that must succeed, and ends any step.
    fn act(&mut self, command: Command) {
        self.send(command).unwrap();
        while self.timeline.is_busy() || !self.waiting.is_empty() {
            self.work(|| false);
        }
    }

    fn pixel(&self, (x, y): (i64, i64)) -> Option<Pixel> {
        let area = self.camera.area_of(Rect::of_cell(Point::new(x, y)));
        Some([area.x + area.width / 2.0, area.y + area.height / 2.0])
    }

    fn toggle(&mut self, cell: (i64, i64)) {
        let at = self.pixel(cell);
        self.act(Command::Draw { at, alive: None });
    }

    fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        let (from, to) = (self.pixel(from), self.pixel(to));
        self.act(Command::Select { at: from });
        self.act(Command::SelectTo { at: to });
    }

    fn paste_at(&mut self, input: &str, middle: (i64, i64)) {
        let (input, at) = (input.into(), self.pixel(middle));
        self.act(Command::Paste { input, at });
    }

    fn live(&self) -> Cells {
        self.universe().cells().map(Into::into).collect()
    }

    fn pattern(&self) -> Pattern {
        self.universe().to_pattern()
    }
}
