//! Whether a run's work is shared between threads.
//!
//! Whether threads are faster cannot be predicted: it depends on how far the work spreads, on how
//! near the cores are to each other, and on their other load. So it is measured. A run is timed in
//! *turns* of a few milliseconds, and now and then one turn, a *challenge*, tries the other way: with
//! threads or without. The faster way is kept, and the more clearly it has won, the later it is
//! challenged again.

use std::time::Duration;

/// A turn lasts at least this long, to even out the variation between single sweeps and jumps.
const SHORTEST_TURN: Duration = Duration::from_millis(4);

/// Threads that gain less than this are not worth occupying the other cores.
const LEAST_SPEEDUP: f64 = 1.05;

/// The share of the time that lost challenges may cost.
const CHALLENGE_SHARE: f64 = 0.01;

/// The turns between two challenges: the fewest (used after a challenge wins), the number at the start, and the most.
const FEWEST_TURNS: u32 = 2;
const FIRST_TURNS: u32 = 6;
const MOST_TURNS: u32 = 64;

#[derive(Clone)]
pub(crate) struct ThreadChoice {
    /// Whether threads won the last challenge.
    threads_pay: bool,
    /// The turns since the last challenge, and the number of turns at which the next challenge is due.
    turns: u32,
    due: u32,
    /// The work done and the time taken in the present turn.
    work: u64,
    time: Duration,
    /// The work per second of the last two turns. Two are kept, since a clean-up may have slowed one of them.
    to_beat: [f64; 2],
}

impl Default for ThreadChoice {
    fn default() -> Self {
        Self {
            threads_pay: true,
            turns: 0,
            due: FIRST_TURNS,
            work: 0,
            time: Duration::ZERO,
            to_beat: [0.0; 2],
        }
    }
}

impl ThreadChoice {
    pub(crate) fn uses_threads(&self) -> bool {
        self.threads_pay != self.is_challenge()
    }

    fn is_challenge(&self) -> bool {
        self.turns == self.due
    }

    /// Records that `work`, in the engine's own unit, took `time` of wall time, whether or not threads were used.
    pub(crate) fn note(&mut self, work: u64, time: Duration) {
        self.work += work;
        self.time += time;
        if self.time < SHORTEST_TURN {
            return;
        }
        let rate = self.work as f64 / self.time.as_secs_f64();
        let to_beat = self.to_beat[0].max(self.to_beat[1]);
        let has_won = match self.threads_pay {
            true => rate * LEAST_SPEEDUP > to_beat,
            false => rate > to_beat * LEAST_SPEEDUP,
        };
        if !self.is_challenge() {
            self.turns += 1;
        } else if has_won {
            (self.threads_pay, self.turns, self.due) = (!self.threads_pay, 0, FEWEST_TURNS);
        } else {
            let paid_for = ((1.0 - rate / to_beat) / CHALLENGE_SHARE) as u32;
            (self.turns, self.due) = (0, paid_for.clamp(FEWEST_TURNS, MOST_TURNS));
        }
        (self.work, self.time, self.to_beat) = (0, Duration::ZERO, [self.to_beat[1], rate]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work done in 400 turns, as a share of the most that could be done. `speedup` gives the gain from threads in
    /// each turn, and the machine's speed wavers by a tenth.
    fn efficiency(speedup: impl Fn(u32) -> f64) -> f64 {
        let (mut thread_choice, mut rng) = (ThreadChoice::default(), fastrand::Rng::with_seed(1));
        let (mut done, mut most) = (0.0, 0.0);
        for turn in 0..400 {
            let alone = 1000.0 * (0.9 + 0.2 * rng.f64());
            let together = alone * speedup(turn);
            let work = if thread_choice.uses_threads() {
                together
            } else {
                alone
            };
            thread_choice.note(work as u64, SHORTEST_TURN);
            (done, most) = (done + work, most + alone.max(together));
        }
        done / most
    }

    #[test]
    fn a_run_goes_nearly_as_fast_as_the_better_way() {
        for speedup in [0.1, 0.6, 0.9, 1.0, 1.1, 1.9, 16.0] {
            assert!(efficiency(|_| speedup) > 0.95, "{speedup}");
        }
    }

    #[test]
    fn a_machine_that_turns_busy_or_idle_is_noticed() {
        for (before, after) in [(1.8, 0.5), (0.5, 1.8)] {
            assert!(efficiency(|turn| if turn < 200 { before } else { after }) > 0.9);
        }
    }
}
