//! Finds when each of many boards falls into a cycle, and the period of that cycle.
//!
//! Two arrays have a *slot* for each of the boards at work: one copy of it is *ahead*, and one
//! *behind*. After every generation the two are compared. A board that is done leaves its slot to the
//! next one, so the boards in an array are of all ages.
//!
//! The first pass finds the period. The copy behind stands still, as a snapshot that is renewed at
//! growing intervals. Once it lies in the cycle, the copy ahead comes back to it.
//!
//! The second pass finds the lifespan. Both copies run, one period apart, from a snapshot that lies
//! before the cycle. They first agree where it begins.

use super::{Dense, Layout, WORDS_PER_REPORT};
use crate::board::bits::{self, Rows};
use crate::error::Result;
use crate::rule::table::Table;
use crate::support::allocate::zeroed;
use crate::support::poll::{Poll, Progress};

/// A snapshot is kept for a quarter of the board's age, but for at least this many generations.
const SHORTEST_WATCH: u64 = 32;

/// How a board of a fixed size settles into a cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settling {
    /// When the cycle begins, or the limit if there is no period.
    pub(crate) generation: u64,
    pub(crate) period: Option<u64>,
    /// The population at `generation`.
    pub(crate) population: u64,
}

/// Finds out how each of `boards` settles, if its lifespan and its period are within `limit`. Each board comes with a
/// number, which is passed to `found` with its result. `layout` must have no margin.
pub(crate) fn settle<'a>(
    (layout, table): (Layout, Table),
    limit: u64,
    boards: impl Iterator<Item = (usize, &'a [u64])>,
    mut found: impl FnMut(usize, Settling),
    poll: Poll,
) -> Result<()> {
    let mut second: Vec<FindLifespan> = Vec::new();
    let first = boards.map(|(number, board)| FindPeriod::new(number, board, limit));
    let pass_on = |task: FindPeriod| match task.period {
        Some(period) => second.push(task.into_lifespan(period)),
        None => found(task.number, task.snapshot.settling(None)),
    };
    run(layout, table, first, pass_on, poll)?;
    let finish = |task: FindLifespan| found(task.number, task.state.settling(Some(task.period)));
    run(layout, table, second.into_iter(), finish, poll)
}

/// A board at some generation, packed as in a stack.
#[derive(Clone)]
struct State {
    generation: u64,
    cells: Vec<u64>,
}

impl State {
    fn settling(&self, period: Option<u64>) -> Settling {
        let populations = self.cells.iter().map(|word| u64::from(word.count_ones()));
        Settling {
            generation: self.generation,
            period,
            population: populations.sum(),
        }
    }
}

/// What one pass does for one board.
trait Task {
    /// Whether the copy behind runs too.
    const RUNS_BEHIND: bool;

    /// Returns the age at which to be called next, or `None` to give up the slot. It is also called at `age` 0, and
    /// whenever the copies ahead and behind are the same.
    fn look(&mut self, age: u64, is_same: bool, slot: Slot) -> Option<u64>;
}

struct FindPeriod<'a> {
    number: usize,
    board: &'a [u64],
    limit: u64,
    snapshot: State,
    /// The snapshot before `snapshot`.
    earlier: State,
    period: Option<u64>,
}

impl<'a> FindPeriod<'a> {
    fn new(number: usize, board: &'a [u64], limit: u64) -> Self {
        let snapshot = State {
            generation: 0,
            cells: board.to_vec(),
        };
        Self {
            number,
            board,
            limit,
            earlier: snapshot.clone(),
            snapshot,
            period: None,
        }
    }

    fn into_lifespan(mut self, period: u64) -> FindLifespan {
        // A snapshot that was watched for a whole period, and did not come back, lies before the cycle.
        if self.snapshot.generation - self.earlier.generation < period {
            self.earlier.generation = 0;
            self.earlier.cells.copy_from_slice(self.board);
        }
        FindLifespan {
            number: self.number,
            period,
            state: self.earlier,
        }
    }
}

impl Task for FindPeriod<'_> {
    const RUNS_BEHIND: bool = false;

    fn look(&mut self, age: u64, is_same: bool, slot: Slot) -> Option<u64> {
        if age == 0 {
            slot.ahead.replace(slot.index, self.board);
        } else if is_same {
            self.period = Some(age - self.snapshot.generation);
            return None;
        } else if age > self.limit {
            return None;
        } else {
            std::mem::swap(&mut self.snapshot, &mut self.earlier);
            self.snapshot.generation = age;
            slot.ahead.copy_board(slot.index, &mut self.snapshot.cells);
        }
        slot.behind.replace(slot.index, &self.snapshot.cells);
        Some(match age == self.limit {
            true => age + age.max(SHORTEST_WATCH),
            false => (age + (age / 4).max(SHORTEST_WATCH)).min(self.limit),
        })
    }
}

struct FindLifespan {
    number: usize,
    period: u64,
    /// The state that the pass starts from. When the pass ends, it is the first state of the cycle.
    state: State,
}

impl Task for FindLifespan {
    const RUNS_BEHIND: bool = true;

    fn look(&mut self, age: u64, is_same: bool, slot: Slot) -> Option<u64> {
        if age == 0 {
            slot.ahead.replace(slot.index, &self.state.cells);
        }
        if age < self.period {
            return Some(self.period);
        } else if age == self.period {
            let mut later = self.state.cells.clone();
            slot.ahead.copy_board(slot.index, &mut later);
            slot.behind.replace(slot.index, &self.state.cells);
            return (later != self.state.cells).then_some(u64::MAX);
        }
        debug_assert!(is_same);
        self.state.generation += age - self.period;
        slot.behind.copy_board(slot.index, &mut self.state.cells);
        None
    }
}

struct Slot<'a> {
    index: usize,
    ahead: &'a mut Dense,
    behind: &'a mut Dense,
}

/// A task that occupies a slot. `started` and `due` count generations of the arrays, not of the task's board.
struct Tenant<T> {
    task: T,
    started: u64,
    due: u64,
}

/// Runs all `tasks`, and hands each to `done`.
fn run<T: Task>(
    layout: Layout,
    table: Table,
    tasks: impl Iterator<Item = T>,
    mut done: impl FnMut(T),
    poll: Poll,
) -> Result<()> {
    let mut ahead = Dense::new(layout, &[table; 2])?;
    let mut behind = Dense::new(layout, &[table; 2])?;
    let mut tenants: Vec<Option<Tenant<T>>> = (0..layout.boards).map(|_| None).collect();
    let (mut tasks, mut differences) = (tasks.fuse(), zeroed::<u64>(layout.pitch())?);
    let (mut now, mut work): (u64, usize) = (0, 0);
    loop {
        let mut busy: usize = 0;
        for (index, place) in tenants.iter_mut().enumerate() {
            let mut is_same = bits::are_dead(&differences, index * layout.width, layout.width);
            // A board may be done without a step, so one slot may take several tasks in a row.
            loop {
                if place.is_none() {
                    let (started, due) = (now, now);
                    *place = tasks.next().map(|task| Tenant { task, started, due });
                }
                let Some(tenant) = place.as_mut().filter(|it| is_same || it.due == now) else {
                    break;
                };
                let (ahead, behind) = (&mut ahead, &mut behind);
                let slot = Slot {
                    index,
                    ahead,
                    behind,
                };
                match tenant.task.look(now - tenant.started, is_same, slot) {
                    Some(age) => tenant.due = tenant.started.saturating_add(age),
                    None => place.take().into_iter().for_each(|it| done(it.task)),
                }
                is_same = false;
            }
            busy += usize::from(place.is_some());
        }
        if busy == 0 {
            return Ok(());
        } else if busy <= tenants.len() / 2 {
            let kept: Vec<usize> = (0..tenants.len())
                .filter(|&index| tenants[index].is_some())
                .collect();
            (ahead, behind) = (ahead.only(&kept)?, behind.only(&kept)?);
            tenants.retain(Option::is_some);
        }

        ahead.step(None)?;
        if T::RUNS_BEHIND {
            behind.step(None)?;
        }
        let differences = &mut differences[..ahead.layout.pitch()];
        (ahead.kernel).differing_columns([ahead.cells(), behind.cells()], differences);
        (now, work) = (now + 1, work + ahead.layout.words());
        if work >= WORDS_PER_REPORT {
            work = 0;
            Progress::UNKNOWN.report(poll)?;
        }
    }
}

impl Dense {
    /// Puts `cells`, packed as in a stack, in the place of a board.
    fn replace(&mut self, board: usize, cells: &[u64]) {
        let (layout, words) = (self.layout, bytemuck::cast_slice_mut(&mut self.now));
        let (from, to) = (Rows::packed(layout.width), layout.place(board));
        bits::copy_rows((cells, from), (words, to), layout.width, layout.height);
    }

    fn copy_board(&self, board: usize, cells: &mut [u64]) {
        self.store(board, self.layout.whole(), cells);
    }

    /// A narrower array with only these boards.
    fn only(&self, boards: &[usize]) -> Result<Self> {
        let layout = Layout {
            boards: boards.len(),
            ..self.layout
        };
        let mut narrow = Self::with_kernel(layout, self.kernel.clone())?;
        let mut cells: Vec<u64> = zeroed((layout.width * layout.height).div_ceil(64))?;
        for (index, &board) in boards.iter().enumerate() {
            self.copy_board(board, &mut cells);
            narrow.replace(index, &cells);
        }
        Ok(narrow)
    }
}
