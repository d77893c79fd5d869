//! Prints notes when the border has changed the result. Finding that out means running the boards again, and that
//! second run is cut short if it would keep the user waiting.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeplane::{Form, Problem, Progress, Times};

use crate::cli::args::numbers::grouped;
use crate::cli::failure::note;

/// The time allowed for a note grows with the time that the run took, and is always at least this long.
const LEAST_PATIENCE: Duration = Duration::from_millis(100);

/// The most boards of a stack for which the cells outside the border are counted.
const COUNTED_BOARDS: usize = 32;

/// Breaks once `patience` has run out. The time between two polls counts for less than half of it, so that neither a
/// pause of the machine nor the setting up of a vast board ends the search by itself.
fn within(patience: Duration) -> impl FnMut(Progress) -> ControlFlow<()> {
    let patience = patience.max(LEAST_PATIENCE);
    let (mut last_poll, mut spent) = (Instant::now(), Duration::ZERO);
    move |_| {
        spent += last_poll.elapsed().min(patience.mul_f64(0.4));
        last_poll = Instant::now();
        match spent < patience {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    }
}

/// `form` is what has been written, in the time that the run `took`.
pub fn on_border(problems: &[Problem], times: Times, form: Form, took: Duration) {
    if !form.holds_position() {
        on_cells_outside(problems, times, took);
    }
    on_suppressed_birth(problems, times, took);
}

fn on_cells_outside(problems: &[Problem], times: Times, took: Duration) {
    let mut poll = within(3 * took.max(LEAST_PATIENCE));
    let (mut seen, mut outside): (usize, Option<u128>) = (0, Some(0));
    for problem in problems {
        let times = times.of_boards(seen..seen + problem.count());
        if let Some(stepper) = problem.stepper().filter(|_| outside.is_some()) {
            let more = stepper.cells_outside(times, COUNTED_BOARDS.saturating_sub(seen), &mut poll);
            outside = outside.zip(more.ok()).map(|(sum, more)| sum + more);
        }
        seen += problem.count();
    }
    let boards = match seen {
        1 => "the board".to_owned(),
        2..=COUNTED_BOARDS => "the boards".to_owned(),
        _ => format!("the first {COUNTED_BOARDS} boards"),
    };
    let cells = match outside {
        Some(0) => return,
        Some(1) => "1 live cell lies".to_owned(),
        Some(count) => format!("{} live cells lie", grouped(count)),
        None => "live cells may lie".to_owned(),
    };
    note(format_args!(
        "{cells} outside {boards}. To see all of the plane, add --to set or --to rle."
    ));
}

pub fn on_suppressed_birth(problems: &[Problem], times: Times, took: Duration) {
    let Some(stepper) = problems[0].stepper().filter(|_| problems.len() == 1) else {
        return;
    };
    let (mut poll, mut reached) = (within(took), 0);
    let found = stepper.first_suppressed_birth(times.last(), |progress| {
        reached = progress.generation();
        poll(progress)
    });
    let message = match found {
        Ok(None) => return,
        Ok(Some(generation)) => {
            format!("at generation {generation} the border first suppressed a birth.")
        }
        Err(_) => format!(
            "the border may have suppressed a birth, though none up to generation {}.",
            grouped(reached)
        ),
    };
    note(format_args!(
        "{message} To run without a border, add --edges infinite or use `lifeplane run`."
    ));
}
