//! Clauses for a rule that goes by the number of neighbours, by way of variables that count them.
//!
//! A *counter* has a variable for each of "at least 1", "at least 2" and so on. The cells above and below share
//! the counter of three cells in a row, so what the solver learns of one cell serves its neighbours too. Over several
//! generations that is two or three times as fast as clauses over the cells alone.

use batsat::Lit;

use super::solver::{Solver, State};
use crate::geometry::Point;
use crate::support::hash::HashMap;

/// A counter's literals, from "at least 1" on. Cells that are known to be dead are not counted.
type Counter = Vec<Lit>;

fn at_least(counter: &[Lit], count: i32) -> State {
    match usize::try_from(count - 1).map(|index| counter.get(index)) {
        Err(_) => State::Known(true),
        Ok(None) => State::Known(false),
        Ok(Some(&literal)) => State::Free(literal),
    }
}

/// A range of neighbour counts, `least..=most`, that all give a cell the next state `lives`. `centre` is the present
/// state that the cell must have, or `None` if either state will do.
#[derive(PartialEq)]
struct Span {
    centre: Option<bool>,
    least: i32,
    most: i32,
    lives: bool,
}

/// The counters of one generation.
pub(super) struct Counters {
    spans: Vec<Span>,
    /// The highest count that any counter needs.
    highest: usize,
    /// For a place, the counter of the two cells beside it, and that of all three.
    rows: HashMap<Point, [Counter; 2]>,
}

impl Counters {
    /// Bit `n` of `birth` or `survival` says that a dead or live cell with `n` neighbours lives.
    pub(super) fn new((birth, survival): (u16, u16)) -> Self {
        let fate =
            |centre: bool, count: &i32| [birth, survival][usize::from(centre)] >> count & 1 == 1;
        let (counts, mut spans): (Vec<i32>, Vec<Span>) = (Vec::from_iter(0..=8), Vec::new());
        for centre in [false, true] {
            for run in counts.chunk_by(|a, b| fate(centre, a) == fate(centre, b)) {
                let lives = fate(centre, &run[0]);
                let span = Span {
                    centre: (run.iter().any(|count| fate(!centre, count) != lives))
                        .then_some(centre),
                    least: run[0],
                    most: run[run.len() - 1],
                    lives,
                };
                spans.extend(Some(span).filter(|span| !spans.contains(span)));
            }
        }
        Self {
            highest: spans
                .iter()
                .fold(1, |highest, span| highest.max(span.least as usize)),
            spans,
            rows: HashMap::default(),
        }
    }

    /// Adds the clauses that make `cell` obey the rule. `state` gives the present state of any place, and `next` is the
    /// state of `cell` a generation later.
    pub(super) fn rule(
        &mut self,
        cell: Point,
        state: impl Fn(Point) -> State,
        next: State,
        solver: &mut Solver,
    ) {
        let [[_, above], [beside, _], [_, below]] =
            [-1, 0, 1].map(|dy| self.row(cell.offset(0, dy), &state, solver));
        let others = sum(&above, &below, self.highest, solver);
        for (span, own) in self
            .spans
            .iter()
            .flat_map(|span| (0..=2).map(move |own| (span, own)))
        {
            // The clause says: the next state is the span's, or the centre has the other state, or the two cells beside
            // it do not hold exactly `own` live ones, or the rows above and below hold too few or too many. A span that
            // is open at one end needs no bound at that end.
            let centre = span.centre.map(|centre| (state(cell), !centre));
            let fewer = [
                (at_least(&beside, own), false),
                (at_least(&others, span.least - own), false),
            ];
            let more = [
                (at_least(&beside, own + 1), true),
                (at_least(&others, span.most + 1 - own), true),
            ];
            let bounds = [(fewer, span.least > 0), (more, span.most < 8)].into_iter();
            let bounds = bounds
                .filter(|(_, is_needed)| *is_needed)
                .flat_map(|(bound, _)| bound);
            solver.add([(next, span.lives)].into_iter().chain(centre).chain(bounds));
        }
    }

    fn row(
        &mut self,
        place: Point,
        state: impl Fn(Point) -> State,
        solver: &mut Solver,
    ) -> [Counter; 2] {
        let counter = |dx: i64| match state(place.offset(dx, 0)) {
            State::Free(lives) => vec![lives],
            State::Known(_) => Vec::new(),
        };
        let count = || {
            let beside = sum(&counter(-1), &counter(1), self.highest, solver);
            let all = sum(&beside, &counter(0), self.highest, solver);
            [beside, all]
        };
        self.rows.entry(place).or_insert_with(count).clone()
    }
}

fn sum(a: &[Lit], b: &[Lit], highest: usize, solver: &mut Solver) -> Counter {
    if a.is_empty() || b.is_empty() {
        return [a, b].concat();
    }
    let sum = Vec::from_iter((0..highest.min(a.len() + b.len())).map(|_| solver.follower()));
    for (i, j) in (0..=a.len() as i32).flat_map(|i| (0..=b.len() as i32).map(move |j| (i, j))) {
        if i + j <= sum.len() as i32 {
            solver.add([
                (at_least(a, i), false),
                (at_least(b, j), false),
                (at_least(&sum, i + j), true),
            ]);
        }
        solver.add([
            (at_least(a, i + 1), true),
            (at_least(b, j + 1), true),
            (at_least(&sum, i + j + 1), false),
        ]);
    }
    sum
}
