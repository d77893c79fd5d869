//! A viewer that is too simple to be wrong: it keeps every generation as a map of states.

use std::collections::BTreeMap;

pub type Cell = (i64, i64);

/// The cells whose state is not 0.
pub type States = BTreeMap<Cell, u8>;

/// Left, top, right and bottom, all inside.
pub type Sides = [i64; 4];

pub fn is_in([left, top, right, bottom]: Sides, (x, y): Cell) -> bool {
    (left..=right).contains(&x) && (top..=bottom).contains(&y)
}

pub fn moved(states: &States, to: impl Fn(Cell) -> Cell) -> States {
    states
        .iter()
        .map(|(&cell, &state)| (to(cell), state))
        .collect()
}

/// Where both have a state, the cell has the life and the marks of both.
pub fn united(a: &States, b: &States) -> States {
    let state = |cell: &Cell| {
        let both = [a, b].map(|states| states.get(cell).copied().unwrap_or(0));
        let has = |states: &[u8]| both.iter().any(|state| states.contains(state));
        match (has(&[1, 3, 5]), has(&[3, 4, 5])) {
            _ if has(&[5]) => 5,
            (true, is_marked) => 1 + 2 * u8::from(is_marked),
            _ if has(&[6]) => 6,
            (false, is_marked) => 2 + 2 * u8::from(is_marked),
        }
    };
    a.keys()
        .chain(b.keys())
        .map(|cell| (*cell, state(cell)))
        .collect()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Generation {
    pub states: States,
    pub is_high_life: bool,
    pub has_history: bool,
    /// The cells of a grid, and whether it wraps.
    pub grid: Option<(Sides, bool)>,
}

impl Generation {
    pub fn holds(&self, cell: Cell) -> bool {
        self.grid.is_none_or(|(sides, _)| is_in(sides, cell))
    }

    fn around(&self, (x, y): Cell) -> impl Iterator<Item = Cell> {
        let wrap =
            |at: i64, first: i64, last: i64| first + (at - first).rem_euclid(last + 1 - first);
        let near = (0..9)
            .filter(|&n| n != 4)
            .map(move |n| (x + n % 3 - 1, y + n / 3 - 1));
        near.map(move |(x, y)| match self.grid {
            Some(([left, top, right, bottom], true)) => {
                (wrap(x, left, right), wrap(y, top, bottom))
            }
            _ => (x, y),
        })
    }

    fn next(&self) -> Self {
        let state = |cell: Cell| self.states.get(&cell).copied().unwrap_or(0);
        let later = |cell: Cell| {
            let count = self.around(cell).filter(|&it| state(it) % 2 == 1).count();
            let is_by_wall = self.around(cell).any(|it| state(it) == 6);
            let lives = match state(cell) % 2 {
                1 => (2..=3).contains(&count) && !is_by_wall,
                _ => count == 3 || (count == 6 && self.is_high_life),
            };
            match (state(cell), lives) {
                (6, _) => 6,
                (5, true) => 5,
                (3..=5, _) => 4 - u8::from(lives),
                (_, true) => 1,
                (was, false) => 2 * u8::from(was > 0 && self.has_history),
            }
        };
        let near = self
            .states
            .keys()
            .flat_map(|&cell| self.around(cell).chain([cell]));
        let states = near
            .filter(|&cell| self.holds(cell))
            .map(|cell| (cell, later(cell)));
        Self {
            states: states.filter(|&(_, state)| state > 0).collect(),
            ..*self
        }
    }
}

#[derive(Clone)]
pub struct Selection {
    pub sides: Sides,
    /// The cells that float, and those under them.
    pub floating: Option<(States, States)>,
}

#[derive(Clone, Default)]
pub struct State {
    /// From the first generation that is known to the present, each with the drawing that was made in it.
    pub past: Vec<(Generation, Option<usize>)>,
    pub first: usize,
    /// The generations of the start and of each edit.
    pub origins: Vec<usize>,
    pub window: Option<Sides>,
    pub selection: Option<Selection>,
}

#[derive(Default)]
pub struct Model {
    pub now: State,
    pub undo: Vec<State>,
    redo: Vec<State>,
    is_travelling: bool,
    /// The stored drawings, each with its generation.
    pub drawings: Vec<(usize, Generation)>,
}

impl Model {
    pub fn new() -> Self {
        let mut model = Self::default();
        (model.now.past, model.now.origins) = (vec![Default::default()], vec![0]);
        model
    }

    pub fn generation(&self) -> usize {
        self.now.first + self.now.past.len() - 1
    }

    pub fn present(&self) -> Generation {
        self.now.past.last().unwrap().0.clone()
    }

    pub fn origin(&self) -> (usize, Generation) {
        let generation = *self.now.origins.last().unwrap();
        (
            generation,
            self.now.past[generation - self.now.first].0.clone(),
        )
    }

    /// The selected cells, and the others.
    pub fn split(&self) -> Option<(States, States)> {
        let Selection { sides, floating } = self.now.selection.clone()?;
        Some(floating.unwrap_or_else(|| {
            self.present()
                .states
                .into_iter()
                .partition(|it| is_in(sides, it.0))
        }))
    }

    pub fn select(&mut self, sides: Option<Sides>) {
        self.now.selection = sides.map(|sides| Selection {
            sides,
            floating: None,
        });
    }

    fn stop_floating(&mut self) {
        self.select(self.now.selection.as_ref().map(|it| it.sides));
    }

    pub fn remember(&mut self) {
        self.undo.push(self.now.clone());
        (self.redo, self.is_travelling) = (Vec::new(), false);
    }

    fn store(&mut self) {
        let (generation, _) = self.origin();
        if let (cells, Some(drawing)) = &self.now.past[generation - self.now.first] {
            self.drawings[*drawing] = (generation, cells.clone());
        }
    }

    fn put(&mut self, cells: Generation, drawing: Option<usize>) {
        *self.now.past.last_mut().unwrap() = (cells, drawing);
        self.now.origins.push(self.generation());
        self.stop_floating();
        self.store();
    }

    pub fn edit(&mut self, cells: Generation) {
        if cells != self.present() {
            self.remember();
            let earlier = self.now.past.last().unwrap().1;
            let drawing =
                (!cells.states.is_empty()).then(|| earlier.unwrap_or(self.drawings.len()));
            (self.drawings).extend((drawing == Some(self.drawings.len())).then(Default::default));
            self.put(cells, drawing);
        }
        self.stop_floating();
    }

    /// After a change of rule or board, the present stays part of its drawing only if no cell or mark is lost.
    pub fn branch(&mut self, cells: Generation, window: Option<Sides>) {
        let weight = |it: &Generation| {
            it.states
                .values()
                .map(|&state| [0, 1, 1, 2, 1, 3, 1][usize::from(state)])
                .sum::<u32>()
        };
        let keeps_all = weight(&cells) == weight(&self.present());
        self.now.window = window;
        self.put(cells, self.now.past.last().unwrap().1.filter(|_| keeps_all));
    }

    pub fn change_setting(&mut self, cells: Generation, window: Option<Sides>) {
        if cells != self.present() || window != self.now.window {
            self.remember();
            self.branch(cells, window);
        }
    }

    pub fn go_to(&mut self, generation: usize) {
        if generation != self.generation() {
            if !self.is_travelling {
                self.remember();
            }
            self.is_travelling = true;
            self.stop_floating();
        }
        self.move_to(generation);
    }

    pub fn move_to(&mut self, generation: usize) {
        self.now.past.truncate(generation + 1 - self.now.first);
        self.now.origins.retain(|&origin| origin <= generation);
        while self.generation() < generation {
            self.now.past.push((self.present().next(), None));
        }
    }

    pub fn undo(&mut self, is_redo: bool) {
        let (from, to) = match is_redo {
            true => (&mut self.redo, &mut self.undo),
            false => (&mut self.undo, &mut self.redo),
        };
        if let Some(other) = from.pop() {
            to.push(std::mem::replace(&mut self.now, other));
            self.is_travelling = false;
            self.store();
        }
    }
}
