//! Thousands of random commands, after each of which the cells, the clipboard and the stored drawings are
//! those of the naive model.

use fastrand::Rng;

use super::naive::{Cell, Generation, Model, Selection, Sides, States, is_in, moved, united};
use super::*;
use crate::Input;
use crate::rule::grid::Surface;

fn sides_of(rect: Rect) -> Sides {
    [rect.left, rect.top, rect.right - 1, rect.bottom - 1]
}

fn generation_of(pattern: &Pattern) -> Generation {
    let of_state = |state: u8| {
        let cells = pattern.cells_in_state(state).unwrap();
        Vec::from_iter(cells.cells().map(|cell| (cell.into(), state)))
    };
    Generation {
        states: (1..=6).flat_map(of_state).collect(),
        is_high_life: pattern.rule().without_grid() != Default::default(),
        has_history: pattern.has_history(),
        grid: (pattern.rule.grid)
            .map(|grid| (sides_of(grid.area()), grid.surface == Surface::TORUS)),
    }
}

/// A grid has its middle at 0,0.
fn grid_of(width: i64, height: i64) -> Sides {
    [
        -(width / 2),
        -(height / 2),
        width - 1 - width / 2,
        height - 1 - height / 2,
    ]
}

struct Trial {
    viewer: Viewer,
    model: Model,
    store: Store,
    rng: Rng,
}

impl Trial {
    fn do_anything(&mut self) {
        let [x, y, dx, dy] = [-6..6, -6..6, 0..6, 0..6].map(|range| self.rng.i64(range));
        let (viewer, model) = (&mut self.viewer, &mut self.model);
        let (generation, first) = (model.generation(), model.now.first);
        match self.rng.u8(0..32) {
            0..6 => self.draw((x, y), dx),
            6..9 => {
                viewer.select((x + dx, y), (x, y + dy));
                model.select(Some([x, y, x + dx, y + dy]));
            }
            9 => self.paste((x, y)),
            10..13 => self.use_clipboard(),
            13..17 if model.now.selection.is_some() => self.move_selection((x, y)),
            17 => self.change_rule(),
            18 => {
                let is_on = self.rng.bool();
                viewer.act(Command::KeepHistory { is_on });
                let mut cells = Generation {
                    has_history: is_on,
                    ..model.present()
                };
                cells
                    .states
                    .retain(|_, state| is_on || std::mem::replace(state, 1) % 2 == 1);
                model.change_setting(cells, model.now.window);
            }
            19 | 20 => self.change_board(),
            21 => {
                viewer.act(BACK);
                model.go_to(generation.saturating_sub(1).max(first));
            }
            22 => {
                let target = self
                    .rng
                    .usize(generation.saturating_sub(4).max(first)..generation + 5);
                viewer.act(go_to(target as u64));
                model.go_to(target);
            }
            23 => {
                viewer.act(Command::Faster { times: -99 });
                viewer.send(Command::Run).unwrap();
                viewer.work(|| false);
                viewer.act(Command::Pause);
                model.go_to(viewer.universe().generation() as usize);
            }
            kind @ 24..28 => {
                viewer.act(if kind < 26 {
                    Command::Undo
                } else {
                    Command::Redo
                });
                model.undo(kind >= 26);
            }
            28 | 29 => self.look_at_extremes(),
            _ => {
                viewer.act(STEP);
                model.go_to(generation + 1);
            }
        }
    }

    fn draw(&mut self, (x, y): Cell, length: i64) {
        let pencil = *self.rng.choice(&[1, 1, 1, 1, 1, 2, 3, 4, 5, 6]).unwrap();
        self.viewer.act(Command::Pencil { state: pencil });
        self.viewer.toggle((x, y));
        let at = self.viewer.pixel((x + length, y));
        self.viewer.act(Command::DrawTo { at });

        let mut cells = self.model.present();
        let was = cells.states.get(&(x, y)).copied().unwrap_or(0);
        let erases = was == pencil || (pencil == 1 && was % 2 == 1);
        for cell in (x..=x + length).map(|x| (x, y)) {
            if erases {
                cells.states.remove(&cell);
            } else if cells.holds(cell) {
                cells.states.insert(cell, pencil);
                cells.has_history |= pencil > 1;
            }
        }
        self.model.edit(cells);
    }

    fn paste(&mut self, (x, y): Cell) {
        self.viewer.paste_at("bo$2bo$3o!", (x, y));
        self.viewer.act(turn("flip-y"));
        self.model.select(None);
        let glider = [(0, 1), (1, 0), (-1, -1), (0, -1), (1, -1)];
        let glider = States::from(glider.map(|(i, j)| ((x + i, y + j), 1)));
        if self.rng.u8(..4) == 0 {
            return self.check_text(Command::Cut, &glider);
        }
        self.put_down(&self.model.present().states, &glider);
    }

    /// Returns whether the cells fit the grid.
    fn put_down(&mut self, rest: &States, cells: &States) -> bool {
        let present = self.model.present();
        let fits = cells.keys().all(|&cell| present.holds(cell));
        assert_eq!(self.viewer.attempt(Command::PutDown).is_ok(), fits);
        match fits {
            true => self.model.edit(Generation {
                states: united(rest, cells),
                ..present
            }),
            false => self.viewer.act(Command::Cancel),
        }
        fits
    }

    fn check_text(&mut self, command: Command, wanted: &States) {
        let read = |text: String| {
            let document = Input::marked(text.as_bytes(), None)
                .unwrap()
                .into_document();
            generation_of(document.unwrap().pattern()).states
        };
        let copied = self.viewer.text(command).ok().map(read);
        assert_eq!(copied.as_ref(), Some(wanted).filter(|it| !it.is_empty()));
    }

    fn use_clipboard(&mut self) {
        let present = self.model.present();
        let Some((selected, rest)) = self.model.split() else {
            self.viewer.act(Command::Clear);
            self.check_text(Command::Cut, &States::new());
            return self.check_text(Command::Copy, &present.states);
        };
        let states = match self.rng.u8(..4) {
            0 => return self.check_text(Command::Copy, &selected),
            1 if selected.is_empty() => return self.check_text(Command::Cut, &selected),
            1 => {
                self.check_text(Command::Cut, &selected);
                rest
            }
            2 => {
                self.viewer.act(Command::Clear);
                rest
            }
            _ => {
                self.viewer.act(Command::Crop);
                selected
            }
        };
        self.model.edit(Generation { states, ..present });
    }

    fn move_selection(&mut self, (dx, dy): Cell) {
        let [left, top, right, bottom] = self.model.now.selection.as_ref().unwrap().sides;
        let (kind, shift) = (self.rng.u8(..3), ((right - left) - (bottom - top)) / 2);
        let to = |(x, y): Cell| match kind {
            0 => (left + right - x, y),
            1 => (left + shift + bottom - y, top - shift + x - left),
            _ => (x + dx, y + dy),
        };
        let (selected, rest) = self.model.split().unwrap();
        let (cells, present) = (moved(&selected, to), self.model.present());
        if kind == 2 {
            let [from, at] = [(0, 0), (dx, dy)].map(|cell| self.viewer.pixel(cell));
            self.viewer.act(Command::Grab { at: from });
            self.viewer.act(Command::DragTo { at });
            if !self.put_down(&rest, &cells) {
                return;
            }
        } else if self
            .viewer
            .attempt(turn(["flip-x", "rot90"][usize::from(kind)]))
            .is_ok()
        {
            self.model.edit(Generation {
                states: united(&rest, &cells),
                ..present
            });
        } else {
            return assert!(cells.keys().any(|&cell| !present.holds(cell)));
        }
        let (a, b) = (to((left, top)), to((right, bottom)));
        self.model.now.selection = Some(Selection {
            sides: [a.0.min(b.0), a.1.min(b.1), a.0.max(b.0), a.1.max(b.1)],
            floating: Some((cells, rest)),
        });
    }

    fn change_rule(&mut self) {
        let (is_high_life, keeps_grid, present) =
            (self.rng.bool(), self.rng.bool(), self.model.present());
        let rule = if is_high_life { "HighLife" } else { "Life" }.into();
        self.viewer.act(Command::SetRule { rule, keeps_grid });
        let grid = present.grid.filter(|_| keeps_grid);
        let window = self.model.now.window.filter(|_| grid == present.grid);
        (self.model).change_setting(
            Generation {
                is_high_life,
                grid,
                ..present
            },
            window,
        );
    }

    fn change_board(&mut self) {
        let (viewer, model) = (&mut self.viewer, &mut self.model);
        let on_plane = Generation {
            grid: None,
            ..model.present()
        };
        let board = model.present().grid.map(|grid| grid.0).or(model.now.window);
        match (model.now.selection.clone(), board, self.rng.u8(..4)) {
            (_, Some(board @ [left, top, right, bottom]), kind @ 0..3) => {
                let edges = ["dead", "wrap", "infinite"][usize::from(kind)].into();
                viewer.act(Command::SetEdges { edges });
                let (generation, (first, mut start)) = (model.generation(), model.origin());
                let sides = if kind < 2 {
                    grid_of(right + 1 - left, bottom + 1 - top)
                } else {
                    board
                };
                start
                    .states
                    .retain(|&cell, _| kind == 2 || is_in(board, cell));
                start.states = moved(&start.states, |(x, y)| {
                    (x + sides[0] - left, y + sides[1] - top)
                });
                start.grid = (kind < 2).then_some((sides, kind == 1));
                model.remember();
                model.move_to(first);
                model.branch(start, Some(sides));
                model.now.past.drain(..first - model.now.first);
                (model.now.first, model.now.origins) = (first, vec![first]);
                model.move_to(generation);
                model.select(None);
            }
            (Some(Selection { sides, .. }), ..) => {
                viewer.act(Command::MarkBoard);
                model.change_setting(on_plane, Some(sides));
                model.select(None);
            }
            _ => {
                viewer.act(Command::RemoveBoard);
                model.change_setting(on_plane, None);
            }
        }
    }

    /// None of these may change a cell, whether it fails or not.
    fn look_at_extremes(&mut self) {
        let camera = self.viewer.view.camera;
        for _ in 0..4 {
            let number = *self
                .rng
                .choice(&[0.0, -1.0, 1e-300, 1e300, -1e19, f64::NAN, f64::INFINITY])
                .unwrap();
            let text = self
                .rng
                .choice(["", "-1", "2^64", "4611686018427387903", "1e99"])
                .unwrap()
                .to_owned();
            let commands = [
                Command::Pan {
                    by: [number, -number],
                },
                Command::Zoom {
                    factor: number,
                    at: Some([number, 3.0]),
                },
                Command::LookAt {
                    x: text.clone(),
                    y: text.clone(),
                },
                Command::Faster { times: i32::MAX },
                Command::Resize(Screen {
                    width: number as u32 % 900,
                    height: 1,
                    ..SCREEN
                }),
                Command::Fill {
                    density: -1.0 - number.abs(),
                    seed: u64::MAX,
                },
                Command::DragTo {
                    at: Some([number; 2]),
                },
                Command::OpenDrawing {
                    input: text.clone().into(),
                },
                Command::DeleteDrawing { key: text.clone() },
                Command::Fit,
                Command::Link,
                set_rule(&text),
            ];
            let _ = self.viewer.attempt(self.rng.choice(commands).unwrap());
            self.viewer.frame();
        }
        self.viewer.view.camera = camera;
    }

    fn check(&mut self, place: &str) {
        let (viewer, model) = (&mut self.viewer, &self.model);
        assert_eq!(generation_of(&viewer.pattern()), model.present(), "{place}");
        assert_eq!(
            viewer.universe().generation() as usize,
            model.generation(),
            "{place}"
        );
        let selected = model.now.selection.as_ref().map(|it| it.sides);
        assert_eq!(
            viewer.tool.selected_area().map(sides_of),
            selected,
            "{place}"
        );

        // The store is often behind, as a slow one would be.
        if self.rng.u8(..3) == 0 {
            self.store.update(viewer);
            let read = |it: Pattern| (it.generation() as usize, generation_of(&it));
            let mut stored = Vec::from_iter(self.store.patterns().into_iter().map(read));
            let mut wanted = model.drawings.clone();
            [&mut stored, &mut wanted]
                .into_iter()
                .for_each(|it| it.sort());
            assert_eq!(stored, wanted, "{place}");
        }
    }
}

#[test]
fn the_viewer_and_the_model_agree_and_all_can_be_undone() {
    for seed in 0..60 {
        let mut trial = Trial {
            viewer: open("x = 0, y = 0\n!"),
            model: Model::new(),
            store: Store::default(),
            rng: Rng::with_seed(seed),
        };
        for step in 0..150 {
            trial.do_anything();
            trial.check(&format!("seed {seed}, step {step}"));
        }
        while !trial.model.undo.is_empty() {
            trial.viewer.act(Command::Undo);
            trial.model.undo(false);
            trial.check(&format!("seed {seed}, undoing"));
        }
        assert!(!trial.viewer.frame().can_undo);
    }
}
