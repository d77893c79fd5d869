//! Random edits, steps, undos and redos, against a model that keeps every generation as a set.

use fastrand::Rng;

use super::*;

/// The cells, and whether the rule is HighLife.
type Generation = (Cells, bool);

/// Left, top, right and bottom, all inside.
type Sides = [i64; 4];

#[derive(Clone, Default)]
struct State {
    /// From generation 0 to the present.
    past: Vec<Generation>,
    selection: Option<Sides>,
}

#[derive(Default)]
struct Model {
    now: State,
    undo: Vec<State>,
    redo: Vec<State>,
    is_travelling: bool,
}

fn next((cells, is_high): &Generation) -> Generation {
    let around = |&(x, y): &(i64, i64)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1));
    let lives = |cell: &(i64, i64)| {
        let count = around(cell)
            .filter(|it| it != cell && cells.contains(it))
            .count();
        count == 3
            || count
                == if cells.contains(cell) {
                    2
                } else {
                    3 + 3 * usize::from(*is_high)
                }
    };
    (
        cells.iter().flat_map(around).filter(lives).collect(),
        *is_high,
    )
}

fn is_in([left, top, right, bottom]: Sides, &(x, y): &(i64, i64)) -> bool {
    (left..=right).contains(&x) && (top..=bottom).contains(&y)
}

impl Model {
    fn present(&self) -> Generation {
        self.now.past.last().unwrap().clone()
    }

    fn remember(&mut self) {
        self.undo.push(self.now.clone());
        self.redo.clear();
    }

    fn edit(&mut self, change: impl FnOnce(&mut Generation)) {
        let mut edited = self.present();
        change(&mut edited);
        if edited != self.present() {
            self.remember();
            *self.now.past.last_mut().unwrap() = edited;
            self.is_travelling = false;
        }
    }

    fn map_selected(&mut self, sides: Sides, to: impl Fn((i64, i64)) -> (i64, i64)) {
        let moved = |cell: &(i64, i64)| if is_in(sides, cell) { to(*cell) } else { *cell };
        self.edit(|(cells, _)| *cells = cells.iter().map(moved).collect());
        let (a, b) = (to((sides[0], sides[1])), to((sides[2], sides[3])));
        self.now.selection = Some([a.0.min(b.0), a.1.min(b.1), a.0.max(b.0), a.1.max(b.1)]);
    }

    fn go_to(&mut self, generation: usize) {
        if generation + 1 != self.now.past.len()
            && !std::mem::replace(&mut self.is_travelling, true)
        {
            self.remember();
        }
        self.now.past.truncate(generation + 1);
        while self.now.past.len() <= generation {
            self.now.past.push(next(&self.present()));
        }
    }

    fn undo(&mut self, is_redo: bool) {
        let (from, to) = match is_redo {
            true => (&mut self.redo, &mut self.undo),
            false => (&mut self.undo, &mut self.redo),
        };
        if let Some(other) = from.pop() {
            to.push(std::mem::replace(&mut self.now, other));
            self.is_travelling = false;
        }
    }
}

fn do_anything(viewer: &mut Viewer, model: &mut Model, rng: &mut Rng) {
    let generation = model.now.past.len() - 1;
    let [x, y, dx, dy] = [-6..6, -6..6, 0..6, 0..6].map(|range| rng.i64(range));
    match (rng.u8(0..17), model.now.selection) {
        (0..3, _) => {
            viewer.toggle((x, y));
            viewer.act(Command::DrawTo {
                at: viewer.pixel((x + dx, y + dx)),
            });
            let line = Cells::from_iter((0..=dx).map(|n| (x + n, y + n)));
            model.edit(|(cells, _)| match cells.contains(&(x, y)) {
                true => *cells = &*cells - &line,
                false => cells.extend(line),
            });
        }
        (3, _) => {
            viewer.select((x + dx, y), (x, y + dy));
            model.now.selection = Some([x, y, x + dx, y + dy]);
        }
        (4, _) => {
            viewer.paste_at("bo$2bo$3o!", (x, y));
            viewer.act(turn("flip-y"));
            viewer.act(Command::PutDown);
            model.now.selection = None;
            let glider = [(0, 1), (1, 0), (-1, -1), (0, -1), (1, -1)];
            model.edit(|(cells, _)| cells.extend(glider.map(|(i, j)| (x + i, y + j))));
        }
        (5, Some(sides)) => {
            let keeps = rng.bool();
            viewer.act(if keeps { Command::Crop } else { Command::Clear });
            model.edit(|(cells, _)| cells.retain(|cell| is_in(sides, cell) == keeps));
        }
        (6, Some(sides)) => {
            viewer.act(turn("flip-x"));
            model.map_selected(sides, |(i, j)| (sides[0] + sides[2] - i, j));
        }
        (7, Some(sides @ [left, top, right, bottom])) => {
            viewer.act(turn("rot90"));
            let shift = ((right - left) - (bottom - top)) / 2;
            model.map_selected(sides, |(i, j)| {
                (left + shift + bottom - j, top - shift + i - left)
            });
        }
        (8, Some(sides)) => {
            viewer.act(Command::Grab {
                at: viewer.pixel((0, 0)),
            });
            viewer.act(Command::DragTo {
                at: viewer.pixel((x, y)),
            });
            viewer.act(Command::PutDown);
            model.map_selected(sides, |(i, j)| (i + x, j + y));
        }
        (9, _) => {
            let is_high = rng.bool();
            let rule = if is_high { "HighLife" } else { "Life" }.into();
            viewer.act(Command::SetRule { rule });
            model.edit(|present| present.1 = is_high);
        }
        (10, _) => {
            viewer.act(BACK);
            model.go_to(generation.saturating_sub(1));
        }
        (11, _) => {
            let target = rng.usize(generation.saturating_sub(4)..generation + 5);
            viewer.act(go_to(target as u64));
            model.go_to(target);
        }
        (kind @ 12..16, _) => {
            viewer.act(if kind < 14 {
                Command::Undo
            } else {
                Command::Redo
            });
            model.undo(kind >= 14);
        }
        _ => {
            viewer.act(STEP);
            model.go_to(generation + 1);
        }
    }
}

#[test]
fn the_viewer_and_the_model_agree_and_all_can_be_undone() {
    for seed in 0..40 {
        let (mut viewer, mut model) = (open("x = 0, y = 0\n!"), Model::default());
        let mut rng = Rng::with_seed(seed);
        model.now.past.push(Generation::default());
        let check = |viewer: &Viewer, model: &Model, step: usize| {
            let (universe, place) = (viewer.universe(), format!("seed {seed}, step {step}"));
            let is_high = universe.rule() != Default::default();
            assert_eq!((viewer.live(), is_high), model.present(), "{place}");
            assert_eq!(
                universe.generation() as usize + 1,
                model.now.past.len(),
                "{place}"
            );
            let sides = viewer
                .selection
                .map(|it| [it.left, it.top, it.right - 1, it.bottom - 1]);
            assert_eq!(sides, model.now.selection, "{place}");
        };
        for step in 0..150 {
            do_anything(&mut viewer, &mut model, &mut rng);
            check(&viewer, &model, step);
        }
        while !model.undo.is_empty() {
            viewer.act(Command::Undo);
            model.undo(false);
            check(&viewer, &model, 150);
        }
        assert!(!viewer.frame().can_undo && viewer.unsaved().is_empty());
    }
}
