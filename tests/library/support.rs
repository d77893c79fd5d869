//! Naive Life, random starts and test data.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::PathBuf;

use fastrand::Rng;
use lifeplane::{Engine, Pattern, Point, Progress, Rect, Universe};

pub type Cells = BTreeSet<(i64, i64)>;

pub const ENGINES: [Engine; 4] = [
    Engine::Auto,
    Engine::Sparse,
    Engine::Tiles,
    Engine::HashLife,
];

/// Cells have coordinates of a smaller magnitude.
pub const EDGE: i64 = 1 << 62;

/// A `poll` that never stops a run.
pub fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn cells(points: impl Iterator<Item = Point>) -> Cells {
    points.map(|cell| (cell.x(), cell.y())).collect()
}

pub fn normalised(cells: &Cells) -> Cells {
    let corner = bounds(cells).map_or(Point::default(), Rect::top_left);
    cells
        .iter()
        .map(|(x, y)| (x - corner.x(), y - corner.y()))
        .collect()
}

pub fn bounds(cells: &Cells) -> Option<Rect> {
    cells
        .iter()
        .map(|&cell| Rect::new(cell, 1, 1).unwrap())
        .reduce(Rect::union)
}

/// A rectangle of cells, each alive with probability 3/8.
pub fn soup(rng: &mut Rng, (left, top): (i64, i64), width: i64, height: i64) -> Cells {
    let all = (0..height).flat_map(|y| (0..width).map(move |x| (left + x, top + y)));
    all.filter(|_| rng.u8(..8) < 3).collect()
}

/// A place near the origin, near a word's limit, or near the plane's.
pub fn anywhere(rng: &mut Rng) -> (i64, i64) {
    let mut coordinate = || {
        let reach = rng
            .choice([0, 0, 1 << 31, 1 << 45, EDGE - 100_000])
            .unwrap();
        reach * rng.choice([-1, 1]).unwrap() + rng.i64(-99..99)
    };
    (coordinate(), coordinate())
}

pub fn pattern(cells: &Cells, rule: &str) -> Pattern {
    Pattern::from_cells(cells.iter().copied())
        .unwrap()
        .with_rule(rule.parse().unwrap())
}

pub fn together(parts: &[(&Pattern, (i64, i64))]) -> Pattern {
    let mut universe = Universe::default();
    for (pattern, at) in parts {
        universe.place(pattern, *at).unwrap();
    }
    universe.to_pattern()
}

pub fn universe(pattern: &Pattern, engine: Engine) -> Universe {
    let mut universe = Universe::new(pattern).unwrap();
    universe.set_engine(engine).unwrap();
    universe
}

pub fn run(pattern: &Pattern, engine: Engine, generations: u64) -> Universe {
    let mut universe = universe(pattern, engine);
    universe.advance(generations).unwrap();
    universe
}

/// Runs a B/S rule on an array so large that nothing reaches its border.
pub fn naive(start: &Cells, birth: &[usize], survival: &[usize], generations: usize) -> Cells {
    let Some(bounds) = bounds(start) else {
        return Cells::new();
    };
    let margin = generations + 1;
    let (width, height) = (
        bounds.width() as usize + 2 * margin,
        bounds.height() as usize + 2 * margin,
    );
    let (left, top) = (
        bounds.top_left().x() - margin as i64,
        bounds.top_left().y() - margin as i64,
    );
    let mut array = vec![vec![0; width]; height];
    for (x, y) in start {
        array[(y - top) as usize][(x - left) as usize] = 1;
    }
    for _ in 0..generations {
        let old = array.clone();
        for y in 1..height - 1 {
            for x in 1..width - 1 {
                let block: usize = old[y - 1..=y + 1]
                    .iter()
                    .flat_map(|row| &row[x - 1..=x + 1])
                    .sum();
                let counts = if old[y][x] == 1 { survival } else { birth };
                array[y][x] = usize::from(counts.contains(&(block - old[y][x])));
            }
        }
    }
    let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    all.filter(|&(x, y)| array[y][x] == 1)
        .map(|(x, y)| (left + x as i64, top + y as i64))
        .collect()
}

pub fn data(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "data", name]
        .iter()
        .collect()
}

pub fn json(name: &str) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(data(name)).unwrap()).unwrap()
}

/// The rows of a tab-separated file, by the names in its first line.
pub fn table(name: &str) -> Vec<BTreeMap<String, String>> {
    let text = std::fs::read_to_string(data(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let names = lines.next().unwrap();
    lines
        .map(|fields| names.clone().zip(fields).collect())
        .collect()
}

/// A macrocell file of 4^(level - 3) blinkers, 8 cells apart.
pub fn field_of_blinkers(level: u32) -> String {
    let nodes: String = (4..=level)
        .map(|k| format!("{k} {0} {0} {0} {0}\n", k - 3))
        .collect();
    format!("[M2]\n$$$..***$\n{nodes}")
}

pub fn named(name: &str) -> Pattern {
    Pattern::named(name).unwrap()
}
