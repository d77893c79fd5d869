//! What a soup leaves, by plain stepping and from the definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::support::{Cells, normalised};

/// Every period that the tests meet divides this.
const PERIOD: usize = 120;

/// The numbers of neighbours for birth, and for survival.
#[derive(Clone, Copy)]
pub struct Naive(pub &'static [u8], pub &'static [u8]);

fn block((x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1))
}

fn shifted(cells: &Cells, (dx, dy): (i64, i64), times: i64) -> impl Iterator<Item = (i64, i64)> {
    cells
        .iter()
        .map(move |(x, y)| (x + dx * times, y + dy * times))
}

impl Naive {
    fn step(self, cells: &Cells) -> Cells {
        let mut counts: FxHashMap<(i64, i64), u8> = FxHashMap::default();
        for near in cells.iter().flat_map(|&cell| block(cell)) {
            *counts.entry(near).or_default() += 1;
        }
        let live: FxHashSet<_> = cells.iter().collect();
        let lives = |(cell, count): &(_, u8)| match live.contains(cell) {
            true => self.1.contains(&(count - 1)),
            false => self.0.contains(count),
        };
        counts
            .into_iter()
            .filter(lives)
            .map(|(cell, _)| cell)
            .collect()
    }

    /// The lifespan, and the code of each object. It trusts a population that has repeated for
    /// three periods.
    pub fn census(self, soup: Cells) -> (u64, Vec<String>) {
        let mut history = vec![soup];
        let has_settled = |history: &[Cells]| {
            let end = history.len();
            let repeats = |t: usize| history[t].len() == history[t - PERIOD].len();
            end > 4 * PERIOD && (end - 3 * PERIOD..end).all(repeats)
        };
        while !has_settled(&history) {
            assert!(history.len() < 20_000, "the soup does not settle");
            history.push(self.step(&history[history.len() - 1]));
        }
        let now = history.len() - 1;
        let parts = self.parts(&history[now]);
        let cycles: Vec<_> = parts.into_iter().map(|part| self.cycle(part)).collect();
        let is_final = |generation: usize| {
            let cells = cycles.iter().flat_map(|(phases, shift)| {
                let (time, period) = (generation as i64 - now as i64, phases.len() as i64);
                let phase = &phases[time.rem_euclid(period) as usize];
                shifted(phase, *shift, time.div_euclid(period))
            });
            cells.collect::<Cells>() == history[generation]
        };
        let lifespan = (0..now).rfind(|&t| !is_final(t)).map_or(0, |t| t + 1);
        let codes = cycles.iter().map(|(phases, shift)| apgcode(phases, *shift));
        (lifespan as u64, codes.collect())
    }

    /// Starts from single cells, and joins parts until each runs alone.
    fn parts(self, cells: &Cells) -> Vec<Cells> {
        let mut parts: Vec<Cells> = cells.iter().map(|&cell| [cell].into()).collect();
        loop {
            let meetings = self.first_meetings(&parts);
            if meetings.is_empty() {
                return parts;
            }
            let mut labels: Vec<usize> = (0..parts.len()).collect();
            for (one, other) in meetings {
                let (kept, lost) = (labels[one], labels[other]);
                (labels.iter_mut().filter(|label| **label == lost)).for_each(|label| *label = kept);
            }
            let mut joined = vec![Cells::new(); parts.len()];
            for (part, label) in parts.into_iter().zip(labels) {
                joined[label].extend(part);
            }
            parts = joined.into_iter().filter(|part| !part.is_empty()).collect();
        }
    }

    /// The first pairs of parts that touch or share in a birth, or else that suppress one.
    fn first_meetings(self, parts: &[Cells]) -> Vec<(usize, usize)> {
        let mut parts = parts.to_vec();
        for _ in 0..PERIOD {
            let owners: FxHashMap<(i64, i64), usize> = (parts.iter().zip(0..))
                .flat_map(|(part, index)| part.iter().map(move |&cell| (cell, index)))
                .collect();
            let whole: Cells = owners.keys().copied().collect();
            let next = self.step(&whole);
            parts = parts.iter().map(|part| self.step(part)).collect();
            for places in [&whole | &next, parts.iter().flatten().copied().collect()] {
                let mut meetings = Vec::new();
                for place in places {
                    let around: Vec<_> =
                        block(place).filter_map(|cell| owners.get(&cell)).collect();
                    meetings.extend(around.windows(2).map(|pair| (*pair[0], *pair[1])));
                }
                meetings.retain(|(one, other)| one != other);
                if !meetings.is_empty() {
                    return meetings;
                }
            }
        }
        Vec::new()
    }

    /// The phases of an object, and how far it moves in its period.
    fn cycle(self, first: Cells) -> (Vec<Cells>, (i64, i64)) {
        let mut phases = vec![first];
        loop {
            let next = self.step(&phases[phases.len() - 1]);
            if normalised(&next) == normalised(&phases[0]) {
                let (from, to) = (phases[0].first().unwrap(), next.first().unwrap());
                let shift = (to.0 - from.0, to.1 - from.1);
                return (phases, shift);
            }
            phases.push(next);
            assert!(phases.len() <= PERIOD, "a part does not come back");
        }
    }
}

fn apgcode(phases: &[Cells], shift: (i64, i64)) -> String {
    let turned = |cells: &Cells, turn: u8| -> Cells {
        let sign = |bit: u8| if turn & bit == 0 { 1 } else { -1 };
        let flipped = cells.iter().map(|(x, y)| (x * sign(1), y * sign(2)));
        flipped
            .map(|(x, y)| if turn < 4 { (x, y) } else { (y, x) })
            .collect()
    };
    let code = (phases.iter())
        .flat_map(|phase| (0..8).map(|turn| strips(&normalised(&turned(phase, turn)))))
        .min_by_key(|code| (code.len(), code.clone()))
        .unwrap();
    match (phases.len(), shift) {
        (1, (0, 0)) => format!("xs{}_{code}", phases[0].len()),
        (period, (0, 0)) => format!("xp{period}_{code}"),
        (period, _) => format!("xq{period}_{code}"),
    }
}

fn strips(cells: &Cells) -> String {
    let digit = |value: u32| char::from_digit(value, 36).unwrap();
    let (right, bottom) = (cells.iter()).fold((0, 0), |(r, b), &(x, y)| (x.max(r), y.max(b)));
    let strip = |top: i64| {
        let column = |x| {
            (0..5)
                .map(|i| u32::from(cells.contains(&(x, top + i))) << i)
                .sum()
        };
        let columns: String = (0..=right).map(|x| digit(column(x))).collect();
        // Four zeros become `-` first, as `y0` has a zero of its own.
        let mut text = columns.trim_end_matches('0').to_owned();
        for run in (5..40).rev() {
            text = text.replace(&"0".repeat(run), &format!("y{}", digit(run as u32 - 4)));
        }
        let text = text
            .replace("0000", "-")
            .replace("000", "x")
            .replace("00", "w");
        text.replace('-', "y0")
    };
    (0..=bottom)
        .step_by(5)
        .map(strip)
        .collect::<Vec<_>>()
        .join("z")
}
