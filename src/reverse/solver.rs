//! The solver for satisfiability, with a meter for its work.

use std::cell::{Cell, RefCell};

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};

use crate::error::Result;
use crate::support::poll::{Poll, Progress};

/// Work is counted in decisions of the solver. A dead end (a conflict) takes as long as `DEAD_END` decisions, and
/// making `CLAUSES_PER_DECISION` clauses takes as long as one.
pub(super) const DEAD_END: u64 = 64;
const CLAUSES_PER_DECISION: u64 = 2;

/// The caller is polled after this many decisions or cells.
const POLL_INTERVAL: u64 = 256;

/// Whether something is true, such as that a cell lives.
#[derive(Clone, Copy)]
pub(super) enum State {
    Known(bool),
    Free(Lit),
}

/// The answer that the solver is tuned for. It may still give either.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Solution,
    Proof,
}

/// Counts the solver's work, and stops it.
struct Meter<'a> {
    work: Cell<u64>,
    budget: u64,
    poll: RefCell<Poll<'a>>,
    polls: Cell<u64>,
    outcome: RefCell<Result<()>>,
}

impl Meter<'_> {
    fn is_cancelled(&self) -> bool {
        let (mut outcome, polls) = (self.outcome.borrow_mut(), self.polls.get());
        self.polls.set(polls + 1);
        if outcome.is_ok() && polls.is_multiple_of(POLL_INTERVAL) {
            *outcome = Progress::UNKNOWN.report(&mut **self.poll.borrow_mut());
        }
        outcome.is_err()
    }
}

impl Callbacks for Meter<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        *self.work.get_mut() += DEAD_END * u64::from(kind == ClauseKind::Learnt);
    }

    /// The solver calls this before each decision, so the calls count the decisions.
    fn stop(&self) -> bool {
        self.work.set(self.work.get() + 1);
        self.is_cancelled() || self.work.get() > self.budget
    }
}

pub(super) struct Solver<'a> {
    solver: batsat::Solver<Meter<'a>>,
    /// Kept for its allocation.
    clause: Vec<Lit>,
    clauses: u64,
}

impl<'a> Solver<'a> {
    /// A solver that gives up after `budget` units of work. It first takes the variables in order, or shuffled if
    /// `seed` is above 0.
    pub(super) fn new(aim: Aim, seed: u32, budget: u64, poll: Poll<'a>) -> Self {
        // Life's clauses are local. To find a solution it pays to keep working on one place until it is satisfied, so
        // restarts are rare. To find a proof it pays to restart often, which leads to the hardest place.
        let (restart_first, var_decay) = match aim {
            Aim::Solution => (100_000, 0.95),
            Aim::Proof => (400, 0.98),
        };
        let options = SolverOpts {
            restart_first,
            var_decay,
            rnd_init_act: seed > 0,
            random_seed: 91_648_253.0 + f64::from(seed),
            ..SolverOpts::default()
        };
        let meter = Meter {
            work: Cell::new(0),
            budget,
            poll: RefCell::new(poll),
            polls: Cell::new(0),
            outcome: RefCell::new(Ok(())),
        };
        Self {
            solver: batsat::Solver::new(options, meter),
            clause: Vec::new(),
            clauses: 0,
        }
    }

    /// A new literal whose first value tried is `guess`. Later tries use its last value, unless the guess `is_firm`.
    pub(super) fn literal(&mut self, guess: bool, is_firm: bool) -> Lit {
        // The solver first tries each variable as false.
        let polarity = if is_firm { lbool::FALSE } else { lbool::UNDEF };
        Lit::new(self.solver.new_var(polarity, true), !guess)
    }

    /// A new literal whose value follows from others, so the solver never guesses it.
    pub(super) fn follower(&mut self) -> Lit {
        Lit::new(self.solver.new_var(lbool::UNDEF, false), true)
    }

    /// Adds the clause that one of these states is as wanted.
    pub(super) fn add(&mut self, wishes: impl IntoIterator<Item = (State, bool)>) {
        self.clause.clear();
        self.clauses += 1;
        for (state, wanted) in wishes {
            match state {
                State::Known(known) if known == wanted => return,
                State::Known(_) => {}
                State::Free(literal) => self.clause.push(if wanted { literal } else { !literal }),
            }
        }
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// Fails if the caller wants to stop.
    pub(super) fn check(&self) -> Result<()> {
        self.solver.cb().is_cancelled();
        self.solver.cb().outcome.replace(Ok(()))
    }

    /// Whether all clauses can hold, unless the budget ends first.
    pub(super) fn solve(&mut self) -> Result<Option<bool>> {
        let answer = self.solver.solve_limited(&[]);
        self.check()?;
        Ok((answer != lbool::UNDEF).then_some(answer == lbool::TRUE))
    }

    /// Whether `literal` is true in the solution that was found.
    pub(super) fn is_true(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// The work done so far, including that of making the clauses. It is never 0.
    pub(super) fn work(&self) -> u64 {
        self.solver.cb().work.get() + self.clauses / CLAUSES_PER_DECISION + DEAD_END
    }
}
