mod boards;
mod building;
mod drawings;
mod editing;
mod links;
mod looking;
mod model;
mod naive;

use std::collections::{BTreeMap, BTreeSet};

use super::{Answer, Command, Event, Outcome, Pixel, Screen, Viewer};
use crate::{Document, Pattern, Point, Rect, Universe};

type Cells = BTreeSet<(i64, i64)>;

const SCREEN: Screen = Screen {
    width: 800,
    height: 600,
    is_terminal: false,
};

/// `input` is a name or a file's text.
fn open(input: &str) -> Viewer {
    let mut viewer = Viewer::new(
        &Document::from(Pattern::default()),
        false,
        SCREEN,
        fastrand::u64(..),
    )
    .unwrap();
    viewer.act(opening(input));
    viewer.undo_stack = Default::default();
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

fn set_rule(rule: &str) -> Command {
    let (rule, keeps_grid) = (rule.into(), false);
    Command::SetRule { rule, keeps_grid }
}

/// The records of drawings by their keys.
#[derive(Default)]
struct Store(BTreeMap<String, Vec<u8>>);

impl Store {
    fn update(&mut self, viewer: &mut Viewer) {
        while let Some(change) = viewer.last_change() {
            (self.0).extend(
                change
                    .adds
                    .clone()
                    .map(|key| (key, change.record().unwrap())),
            );
            change.removes.map(|key| self.0.remove(&key));
            viewer.stored(Ok(()));
        }
    }

    /// The stored patterns, sorted by generation and population.
    fn patterns(&self) -> Vec<Pattern> {
        let read = |record: &Vec<u8>| {
            super::record::Content::read(record)
                .unwrap()
                .1
                .named_pattern()
        };
        let mut patterns = Vec::from_iter(self.0.values().map(read));
        patterns.sort_by_key(|it| (it.generation(), it.population()));
        patterns
    }
}

fn turn(turn: &str) -> Command {
    Command::Turn {
        turn: turn.parse().unwrap(),
    }
}

impl Viewer {
    /// Sends a command, and ends any step and any task that the queue waits for.
    fn attempt(&mut self, command: Command) -> crate::Result<Answer> {
        let (ticket, mut outcome) = (self.ask(command), Ok(Answer::Done));
        let mut notices: Vec<String> = Vec::new();
        loop {
            let events = self.take_events();
            if events.is_empty() && !self.timeline.is_busy() && self.queue.is_empty() {
                notices.into_iter().for_each(|text| self.notify(text));
                return outcome;
            }
            for event in events {
                match event {
                    Event::Answer(own, Ok(Answer::Task(task))) if task.activity().is_some() => {
                        let finding = task.work(|| false).map(|outcome| match outcome {
                            Outcome::Finding(finding) => *finding,
                            other => panic!("{other:?}"),
                        });
                        self.finish(own, finding);
                    }
                    Event::Answer(own, answer) if own == ticket => outcome = answer,
                    Event::Notice(text) => notices.push(text),
                    _ => {}
                }
            }
            if self.timeline.is_busy() || !self.queue.is_empty() {
                self.work(|| false);
            }
        }
    }

    /// Like `attempt`, for a command that must succeed.
    fn act(&mut self, command: Command) {
        self.attempt(command).unwrap();
    }

    /// What Copy, Cut or Link gives.
    fn text(&mut self, command: Command) -> crate::Result<String> {
        self.attempt(command).map(|answer| match answer {
            Answer::Text(bytes) => String::from_utf8(bytes).unwrap(),
            Answer::Links { whole, .. } => whole,
            other => panic!("{other:?}"),
        })
    }

    fn link(&mut self) -> crate::Result<String> {
        self.text(Command::Link)
    }

    fn clear_all(&mut self) {
        self.act(Command::SelectAll);
        self.act(Command::Clear);
    }

    fn pixel(&self, (x, y): (i64, i64)) -> Option<Pixel> {
        let area = self.view.camera.area_of(Rect::of_cell(Point::new(x, y)));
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
