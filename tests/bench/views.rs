//! Windows and zoomed views.

use std::hint::black_box;

use criterion::Criterion;
use fastrand::Rng;
use lifeplane::{Board, Engine, Pattern, Rect, Universe};

fn soup_on(engine: Engine, side: usize) -> Universe {
    let mut rng = Rng::with_seed(1);
    let rows: Vec<Vec<bool>> = (0..side)
        .map(|_| (0..side).map(|_| rng.bool()).collect())
        .collect();
    let mut universe = Universe::from_board(&Board::from_rows(&rows).unwrap(), (0, 0)).unwrap();
    universe.set_engine(engine).unwrap();
    universe.advance(1).unwrap();
    universe
}

/// The same window on a soup and on one of 16 times the area, which should take no longer.
pub fn windows(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("window");
    let window = Rect::new((100, 100), 100, 100).unwrap();
    for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
        for side in [256, 1024] {
            let universe = soup_on(engine, side);
            group.bench_function(format!("stats/{engine}/{side}"), |bencher| {
                bencher.iter(|| {
                    (
                        universe.population_in(black_box(window)),
                        universe.bounds_in(window),
                    )
                });
            });
            group.bench_function(format!("pattern/{engine}/{side}"), |bencher| {
                bencher.iter(|| universe.to_pattern_in(black_box(window)));
            });
        }
    }
}

/// About 256×256 counts of a field of blocks 2^30 wide, at a zoom that fits its nodes and at one
/// that does not.
pub fn zoomed_counts(criterion: &mut Criterion) {
    let nodes: String = (4..=30)
        .map(|k| format!("{k} {0} {0} {0} {0}\n", k - 3))
        .collect();
    let field: Pattern = format!("[M2]\n**$**$\n{nodes}").parse().unwrap();
    let (universe, window) = (Universe::new(&field).unwrap(), field.bounds().unwrap());
    let mut group = criterion.benchmark_group("zoomed counts");
    for zoom in [1 << 22, (1 << 22) + 12_345] {
        group.bench_function(zoom.to_string(), |bencher| {
            bencher.iter(|| universe.counts(window, black_box(zoom)).unwrap());
        });
    }
}
