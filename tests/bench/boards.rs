//! The bounded problem beside the plain ways to solve it.

use std::hint::black_box;
use std::ops::ControlFlow;

use criterion::{BatchSize, Criterion, Throughput};
use lifeplane::{Board, Edges, Engine, Form, Stack, Stepper, Times, game_of_life};

/// A step over bytes with a dead ring around them, which the compiler turns into vectors.
fn step_padded(cells: &[u8], pitch: usize) -> Vec<u8> {
    let mut next = vec![0; cells.len()];
    for (rows, next) in cells
        .windows(3 * pitch)
        .step_by(pitch)
        .zip(next.chunks_mut(pitch).skip(1))
    {
        let [above, own, below] = [0, 1, 2].map(|row| rows[row * pitch..][..pitch].windows(3));
        for (((a, o), b), next) in above.zip(own).zip(below).zip(&mut next[1..]) {
            let neighbours = a[0] + a[1] + a[2] + o[0] + o[2] + b[0] + b[1] + b[2];
            *next = u8::from(neighbours | o[1] == 3);
        }
    }
    next
}

/// The usual answer to the interview question.
fn textbook(board: &mut [Vec<i32>]) {
    let (height, width) = (board.len(), board[0].len());
    for y in 0..height {
        for x in 0..width {
            let mut neighbours = 0;
            for (dx, dy) in [
                (-1, -1),
                (0, -1),
                (1, -1),
                (-1, 0),
                (1, 0),
                (-1, 1),
                (0, 1),
                (1, 1),
            ] {
                let (i, j) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                neighbours += i32::from(i < width && j < height && board[j][i].abs() == 1);
            }
            if board[y][x] == 1 && !(2..=3).contains(&neighbours) {
                board[y][x] = -1;
            } else if board[y][x] == 0 && neighbours == 3 {
                board[y][x] = 2;
            }
        }
    }
    for cell in board.iter_mut().flatten() {
        *cell = i32::from(*cell > 0);
    }
}

pub fn one_step(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("one step");
    let board = Board::random(1000, 1000, 0.5, 1).unwrap();
    let mut padded = vec![0; 1002];
    board
        .rows()
        .for_each(|row| padded.extend([&[0], row, &[0]].concat()));
    padded.extend([0; 1002]);
    group.bench_function("next_generation", |bencher| {
        bencher.iter(|| black_box(&board).next_generation())
    });
    group.bench_function("padded bytes", |bencher| {
        bencher.iter(|| step_padded(black_box(&padded), black_box(1002)))
    });

    group.bench_function("game_of_life", |bencher| {
        bencher.iter_batched_ref(
            || board.to_rows(),
            |rows| game_of_life(rows).unwrap(),
            BatchSize::PerIteration,
        );
    });
    group.bench_function("textbook", |bencher| {
        bencher.iter_batched_ref(
            || board.to_rows(),
            |rows| textbook(rows),
            BatchSize::PerIteration,
        );
    });
}

/// On one thread. An element is one cell for one generation.
pub fn stacks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("stack");
    for (rule, side) in [
        ("Life", 4),
        ("Life", 32),
        ("Life", 33),
        ("B36/S23", 32),
        ("B3/S2-i34q", 32),
    ] {
        let cells = Board::random(side, 2048 * side, 0.5, 1).unwrap();
        let stack = Stack::from_bytes(&[2048, side, side], cells.as_bytes()).unwrap();
        group.throughput(Throughput::Elements(100 * cells.as_bytes().len() as u64));
        for edges in [Edges::Dead, Edges::Wrap] {
            let mut stepper = Stepper::new(stack.clone(), rule.parse().unwrap(), edges);
            stepper.set_threads(1);
            group.bench_function(format!("{side}x{side} {rule} {edges}"), |bencher| {
                bencher.iter(|| stepper.after(100))
            });
        }
    }
}

/// The questions about a stack, beside its stepping alone. On one thread.
pub fn measures(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("measure");
    let go_on = |_| ControlFlow::Continue(());
    for (count, side) in [(2048, 32), (40, 200)] {
        let [stack, other] = [1, 2].map(|seed| {
            let cells = Board::random(side, count * side, 0.5, seed).unwrap();
            Stack::from_bytes(&[count, side, side], cells.as_bytes()).unwrap()
        });
        let mut stepper = Stepper::new(stack, Default::default(), Edges::Wrap);
        stepper.set_threads(1);
        let times = Times::with_stride(300, Some(1));
        let jobs: [(&str, &dyn Fn() -> lifeplane::Result<()>); 5] = [
            ("300 steps", &|| stepper.after(300).map(drop)),
            ("populations", &|| {
                stepper.populations(times, None, go_on).map(drop)
            }),
            ("damage", &|| {
                stepper.populations(times, Some(&other), go_on).map(drop)
            }),
            ("stats", &|| {
                stepper.write_stats(times, Form::Stats, std::io::sink(), go_on)
            }),
            ("fates", &|| stepper.fates(1_000_000, go_on).map(drop)),
        ];
        for (name, job) in jobs {
            group.bench_function(format!("{side}x{side} {name}"), |bencher| bencher.iter(job));
        }
    }
}

/// One board on each engine, on both sides of where `auto` goes from a dense array to the plane.
pub fn one_board(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("board");
    for (side, generations, edges) in [
        (4, 1, Edges::Dead),
        (16, 100, Edges::Dead),
        (16, 30, Edges::Infinite),
        (16, 300, Edges::Infinite),
        (512, 3000, Edges::Wrap),
        (512, 30_000, Edges::Dead),
    ] {
        let stack = Stack::from(&Board::random(side, side, 0.5, 1).unwrap());
        let sparse = (side <= 16).then_some(Engine::Sparse);
        for engine in [Engine::Auto, Engine::Tiles].into_iter().chain(sparse) {
            let mut stepper = Stepper::new(stack.clone(), Default::default(), edges);
            stepper.set_engine(engine);
            let name = format!("{side}x{side} +{generations} {edges} {engine}");
            group.bench_function(name, |bencher| bencher.iter(|| stepper.after(generations)));
        }
    }
}
