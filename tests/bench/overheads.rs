//! What a run costs besides its steps: starting, stopping to look, and setting the scene.

use criterion::{BatchSize, Criterion};
use lifeplane::{Board, Engine, Pattern, Rect, Universe};

use super::{soup, started};

const ENGINES: [Engine; 4] = [
    Engine::Auto,
    Engine::Sparse,
    Engine::Tiles,
    Engine::HashLife,
];

/// Whole jobs: make a universe, advance it, and take a snapshot.
pub fn small_jobs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("small");
    let jobs = [
        (3, 4, 1),
        (3, 4, 4),
        (8, 8, 1),
        (8, 8, 10),
        (16, 16, 1),
        (16, 16, 100),
        (64, 64, 1000),
    ];
    for (width, height, generations) in jobs {
        let window = Rect::new((0, 0), width, height).unwrap();
        let pattern = soup(64).cropped(window);
        let board: Board = Universe::new(&pattern).unwrap().snapshot(window).unwrap();
        let starts: [(&str, &dyn Fn() -> Universe); 2] = [
            ("board", &|| Universe::from_board(&board, (0, 0)).unwrap()),
            ("pattern", &|| Universe::new(&pattern).unwrap()),
        ];
        for (source, start) in starts {
            for engine in ENGINES {
                let name = format!("{height}x{width} {source} for {generations}, {engine}");
                group.bench_function(name, |bencher| {
                    bencher.iter(|| {
                        let mut universe = start();
                        universe.set_engine(engine).unwrap();
                        universe.advance(generations).unwrap();
                        universe.snapshot(window).unwrap()
                    });
                });
            }
        }
    }
}

/// About 2,000 generations of a soup that has mostly burnt down, a few at a time as in `--every`.
pub fn strides(criterion: &mut Criterion) {
    let (mut group, mut start) = (
        criterion.benchmark_group("every"),
        started(&soup(1024), Engine::Tiles),
    );
    start.advance(10_000).unwrap();
    for every in [1, 7, 8, 9, 10, 25, 30, 100, 101] {
        group.bench_function(every.to_string(), |bencher| {
            bencher.iter_batched_ref(
                || start.clone(),
                |universe| (0..2000 / every).for_each(|_| universe.advance(every).unwrap()),
                BatchSize::PerIteration,
            );
        });
    }
}

/// Gliders beside a soup that no engine holds yet. Ten times as many should take ten times as long.
pub fn placing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("place");
    let (ground, glider) = (soup(256), Pattern::named("glider").unwrap());
    for engine in ENGINES {
        for count in [1000, 10_000] {
            group.bench_function(format!("{count} gliders, {engine}"), |bencher| {
                bencher.iter(|| {
                    let mut universe = Universe::new(&ground).unwrap();
                    universe.set_engine(engine).unwrap();
                    for n in 0..count {
                        universe
                            .place(&glider, (300 + n % 100 * 21, n / 100 * 19))
                            .unwrap();
                    }
                    universe
                });
            });
        }
    }
}
