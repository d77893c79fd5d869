//! The kernels, the parser, the game loop, `sparse`, boards, views, marks, finding and the costs around a run, each alone:
//! `cargo bench --bench parts`.

mod boards;
mod building;
mod overheads;
mod views;

use std::collections::{HashMap, HashSet};
use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use lifeplane::{Board, Document, Engine, Format, Pattern, Rect, Universe};

fn soup(side: usize) -> Pattern {
    let mut rng = Rng::with_seed(1);
    let rows: Vec<Vec<bool>> = (0..side)
        .map(|_| (0..side).map(|_| rng.bool()).collect())
        .collect();
    Pattern::from_board(&Board::from_rows(&rows).unwrap())
}

/// On one thread, and with the cells already in the engine.
fn started(pattern: &Pattern, engine: Engine) -> Universe {
    let mut universe = Universe::new(pattern).unwrap();
    universe.set_engine(engine).unwrap();
    universe.set_threads(1);
    universe.advance(8).unwrap();
    universe
}

fn time_run(
    group: &mut criterion::BenchmarkGroup<criterion::measurement::WallTime>,
    name: &str,
    start: &Universe,
    generations: u64,
) {
    group.bench_function(name, |bencher| {
        bencher.iter_batched_ref(
            || start.clone(),
            |universe| universe.advance(generations).unwrap(),
            BatchSize::PerIteration,
        );
    });
}

/// An element is one cell for one generation. No tile of so young a soup sleeps.
fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(1120 * 1120 * 128));
    for (name, rule) in [
        ("life", "B3/S23"),
        ("totalistic", "B36/S23"),
        ("isotropic", "B3/S2-i34q"),
    ] {
        time_run(
            &mut group,
            name,
            &started(&soup(1120).with_rule(rule.parse().unwrap()), Engine::Tiles),
            128,
        );
    }
    time_run(
        &mut group,
        "hashlife",
        &started(&soup(1120), Engine::HashLife),
        128,
    );
}

fn threads(criterion: &mut Criterion) {
    let (mut group, mut start) = (
        criterion.benchmark_group("threads"),
        started(&soup(4096), Engine::Tiles),
    );
    for threads in [1, 2] {
        start.set_threads(threads);
        time_run(&mut group, &threads.to_string(), &start, 1000);
    }
}

fn parser(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parse");
    let mut ash = started(&soup(2048), Engine::Tiles);
    ash.advance(2000).unwrap();
    for (name, pattern) in [("soup", soup(2048)), ("ash", ash.to_pattern())] {
        let mut text = Vec::new();
        Document::from(pattern)
            .write(Format::Rle, &mut text)
            .unwrap();
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| Document::read(&text[..], None).unwrap())
        });
    }
}

/// The first 100 frames, in which the soup is at its liveliest.
fn game_loop(criterion: &mut Criterion) {
    let (start, screen) = (
        started(&soup(2048), Engine::Auto),
        Rect::new((64, 480), 1920, 1080).unwrap(),
    );
    let (mut rng, mut board) = (Rng::with_seed(2), Board::default());
    let mut frames = |universe: &mut Universe| {
        for _ in 0..100 {
            (0..5).for_each(|_| {
                universe
                    .set((rng.i64(0..2048), rng.i64(0..2048)), true)
                    .unwrap()
            });
            universe.advance(1).unwrap();
            universe
                .snapshot_into(screen, 1, black_box(&mut board))
                .unwrap();
        }
    };
    criterion.bench_function("game loop/100 frames", |bencher| {
        bencher.iter_batched_ref(|| start.clone(), &mut frames, BatchSize::PerIteration);
    });
}

/// The algorithm of `sparse`, on the standard library's maps with their default hasher.
fn advance_on_std(live: &mut HashSet<(i64, i64)>, rule: &[bool; 512], generations: u64) {
    let mut tallies: HashMap<(i64, i64), u16> = HashMap::new();
    let mut next: Vec<(i64, i64)> = Vec::new();
    for _ in 0..generations {
        tallies.clear();
        for &(x, y) in &*live {
            for n in 0..9 {
                *tallies.entry((x + n % 3 - 1, y + n / 3 - 1)).or_default() |= 1 << n;
            }
        }
        next.resize(tallies.len(), (0, 0));
        let mut count = 0;
        for (&cell, &block) in &tallies {
            next[count] = cell;
            count += usize::from(rule[usize::from(block)]);
        }
        next.truncate(count);
        live.clear();
        live.extend(&next);
    }
}

fn sparse(criterion: &mut Criterion) {
    let (mut group, start) = (
        criterion.benchmark_group("sparse"),
        started(&soup(128), Engine::Sparse),
    );
    let rule = std::array::from_fn(|block: usize| {
        block.count_ones() == 3 || (block.count_ones() == 4 && block & 16 != 0)
    });
    let cells: HashSet<(i64, i64)> = start.cells().map(|cell| (cell.x(), cell.y())).collect();
    time_run(&mut group, "hashbrown and rustc-hash", &start, 100);
    group.bench_function("std", |bencher| {
        bencher.iter_batched_ref(
            || cells.clone(),
            |live| advance_on_std(live, &rule, 100),
            BatchSize::PerIteration,
        );
    });
}

/// Ten times the area of a field of pulsars, which never sleep, and ten times the generations.
fn scaling(criterion: &mut Criterion) {
    let (mut group, pulsar) = (
        criterion.benchmark_group("scaling"),
        Pattern::named("pulsar").unwrap(),
    );
    for (engine, count, generations) in [(Engine::Sparse, 40, 30), (Engine::Tiles, 4000, 240)] {
        for (area, time) in [(1, 1), (10, 1), (1, 10)] {
            let places = (0..count * area).map(|n: i64| (n % 100 * 20, n / 100 * 20));
            let field = places
                .flat_map(|(x, y)| pulsar.cells().map(move |cell| (x + cell.x(), y + cell.y())));
            let start = started(&Pattern::from_cells(field).unwrap(), engine);
            time_run(
                &mut group,
                &format!("{engine}, area x{area}, time x{time}"),
                &start,
                generations * time,
            );
        }
    }
}

criterion_group! {
    name = parts;
    config = Criterion::default().sample_size(20).warm_up_time(std::time::Duration::from_millis(300)).measurement_time(std::time::Duration::from_secs(2));
    targets = kernels, threads, parser, game_loop, sparse, scaling, overheads::small_jobs, overheads::strides, overheads::placing,
        boards::one_step, boards::stacks, boards::measures, boards::one_board, views::windows, views::zoomed_counts,
        building::history, building::finding
}
criterion_main!(parts);
