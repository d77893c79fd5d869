//! Notices that a run has come back to an earlier state, by baby steps and giant steps.
//!
//! The fingerprints of `n` generations in a row are kept (the baby steps), and then every `n`th
//! generation is looked up among them (the giant steps). Whatever the period, the first giant step
//! that is a whole period from the start matches one of them, so `n²` generations take only `2n`
//! looks. If nothing matches, the run may not have settled when the fingerprints were taken, and a
//! round four times as long begins.
//!
//! Fingerprints can collide, so a match is only a *suspicion*. To confirm it, the whole state is
//! kept, and must be there again after the same number of generations.

use super::hash::HashMap;

/// The most fingerprints that are kept.
const MOST_BABY_STEPS: u64 = 1 << 16;

pub(crate) struct CycleFinder<State> {
    due: u64,
    /// When the round began, and how long it is.
    start: u64,
    length: u64,
    /// The generations of the baby steps, by fingerprint.
    seen: HashMap<u64, u64>,
    suspicion: Option<Repetition<State>>,
    was_misled: bool,
}

/// A state that is the same again after `generations`, which is a multiple of its period.
pub(crate) struct Repetition<State> {
    pub(crate) generations: u64,
    pub(crate) first: State,
}

impl<State: PartialEq> CycleFinder<State> {
    /// A finder whose first round begins at generation `start`, and takes `baby_steps` baby steps.
    pub(crate) fn new(start: u64, baby_steps: u64) -> Self {
        Self {
            due: start,
            start,
            length: baby_steps * baby_steps,
            seen: HashMap::default(),
            suspicion: None,
            was_misled: false,
        }
    }

    /// The generation at which to [`look`](Self::look) next.
    pub(crate) fn due(&self) -> u64 {
        self.due
    }

    /// Whether the next look may confirm a cycle.
    pub(crate) fn has_suspicion(&self) -> bool {
        self.suspicion.is_some()
    }

    /// Looks at the generation that is due. Equal states must have equal fingerprints. `fingerprint` may return a
    /// cheap, rough hash while its argument is false. The argument becomes true once a suspicion has proved wrong.
    pub(crate) fn look(
        &mut self,
        fingerprint: impl FnOnce(bool) -> u64,
        state: impl Fn() -> State,
    ) -> Option<Repetition<State>> {
        let now = self.due;
        if let Some(cycle) = self.suspicion.take() {
            if cycle.first == state() {
                self.due = u64::MAX;
                return Some(cycle);
            }
            self.was_misled = true;
            self.begin_round(self.length);
        } else if now - self.start > self.length {
            self.begin_round(self.length.saturating_mul(4));
        }

        let fingerprint = fingerprint(self.was_misled);
        let baby_steps = self.length.isqrt().min(MOST_BABY_STEPS);
        let stride = if let Some(&then) = self.seen.get(&fingerprint) {
            self.suspicion = Some(Repetition {
                generations: now - then,
                first: state(),
            });
            now - then
        } else if now - self.start < baby_steps {
            self.seen.insert(fingerprint, now);
            1
        } else {
            baby_steps
        };
        self.due = now.saturating_add(stride);
        None
    }

    fn begin_round(&mut self, length: u64) {
        (self.start, self.length) = (self.due, length);
        self.seen.clear();
    }
}

impl<State> Repetition<State> {
    /// The generations of all the whole cycles that fit in `remaining`.
    pub(crate) fn whole_rounds(&self, remaining: u64) -> u64 {
        remaining - remaining % self.generations
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_cycle_is_found_soon_and_with_few_looks_even_by_a_misleading_fingerprint() {
        for (lead, period) in [
            (0, 1),
            (5, 2),
            (0, 39_996),
            (100_000, 7),
            (12_345, 1_000_003),
        ] {
            let state = |time: u64| {
                if time < lead {
                    time
                } else {
                    lead + (time - lead) % period
                }
            };
            let (mut finder, mut looks) = (CycleFinder::new(0, 8), 0);
            let (found, when) = loop {
                let now = finder.due();
                looks += 1;
                if let Some(cycle) = finder.look(
                    |exact| if exact { state(now) } else { state(now) % 3 },
                    || state(now),
                ) {
                    break (cycle.generations, now);
                }
            };
            assert!(
                found % period == 0 && when - found >= lead,
                "{lead} {period}"
            );
            assert!(
                when < 200 + 8 * (lead + period) && looks < 100 + 8 * when.isqrt(),
                "{when} {looks}"
            );
        }
    }
}
