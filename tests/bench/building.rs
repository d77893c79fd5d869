//! What a history costs, and a search for one pattern in another.

use std::ops::ControlFlow;

use criterion::Criterion;
use lifeplane::{Pattern, Universe};

use super::soup;

fn later(start: &Pattern, generations: u64) -> Universe {
    let mut universe = Universe::new(start).unwrap();
    universe.advance(generations).unwrap();
    universe
}

pub fn history(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("history");
    let named = |name: &str| Pattern::named(name).unwrap();
    for (name, start, generations) in [
        ("soup", soup(256), 1000),
        ("gun", named("gosper-glider-gun"), 10_000),
        ("settling", named("r-pentomino"), 10u64.pow(12)),
    ] {
        for (kind, start) in [("plain", start.clone()), ("marked", start.with_history())] {
            let id = format!("{name}, {kind}");
            group.bench_function(id, |bencher| bencher.iter(|| later(&start, generations)));
        }
    }
}

pub fn finding(criterion: &mut Criterion) {
    let ash = later(&soup(2048), 5000).to_pattern();
    let glider = Pattern::named("glider").unwrap();
    criterion.bench_function("find", |bencher| {
        bencher.iter(|| ash.find(&glider, |_| ControlFlow::Continue(())).unwrap())
    });
}
