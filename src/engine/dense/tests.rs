//! Checks each available instruction set, kind of edge and kind of circuit against a naive step.

use fastrand::Rng;

use super::*;
use crate::board::{Board, Stack};
use crate::rule::Rule;
use crate::rule::table::bit_at;

fn naive_step(board: &Board, table: &Table, wraps: bool) -> Board {
    let (width, height) = (board.width() as i64, board.height() as i64);
    let get = |x: i64, y: i64| match wraps {
        true => board.get(x.rem_euclid(width) as usize, y.rem_euclid(height) as usize),
        false => x >= 0 && y >= 0 && board.get(x as usize, y as usize),
    };
    let lives = |n: i64| {
        let around = (0..9).map(|k| (k % 3 - 1, k / 3 - 1));
        let live = around.filter(|(dx, dy)| get(n % width + dx, n / width + dy));
        u8::from(table.lives(live.map(|(dx, dy)| bit_at(dx, dy)).sum()))
    };
    let cells = (0..width * height).map(lives).collect();
    Board::from_cells(board.width(), board.height(), cells)
}

/// A `width` by `height` window on `board`, `shift` cells right and down from its corner. Cells off the board are dead.
fn window(board: &Board, shift: isize, width: usize, height: usize) -> Board {
    let get =
        |x: usize, y: usize| board.get(x.wrapping_add_signed(shift), y.wrapping_add_signed(shift));
    let cells = (0..width * height).map(|n| u8::from(get(n % width, n / width)));
    Board::from_cells(width, height, cells.collect())
}

fn check(layout: Layout, tables: &[Table; 2], rng: &mut Rng) {
    const GENERATIONS: usize = 3;
    let Layout {
        width,
        height,
        margin,
        wraps,
        ..
    } = layout;
    let boards: Vec<Board> = (0..layout.boards)
        .map(|_| Board::random(width, height, 0.4, rng.u64(..)).unwrap())
        .collect();
    let later = |board: &Board| {
        let wide = window(board, -(margin as isize), layout.columns(), layout.rows());
        let wide =
            (1..=GENERATIONS).fold(wide, |board, n| naive_step(&board, &tables[n % 2], wraps));
        window(&wide, margin as isize, width, height)
    };
    let expected = Stack::from_boards(&boards.iter().map(later).collect::<Vec<_>>()).unwrap();
    let stack = Stack::from_boards(&boards).unwrap();
    let mut dense = Dense::new(layout, tables).unwrap();
    for kernel in Kernel::on_each_instruction_set(*tables) {
        dense.kernel = kernel;
        dense.load(stack.words().chunks(stack.words_per_board()), true);
        dense
            .advance(GENERATIONS as u64, &Threads::new(1), &mut |_| {
                std::ops::ControlFlow::Continue(())
            })
            .unwrap();
        let mut got = Stack::dead(stack.shape()).unwrap();
        for (words, board) in got.words_mut().chunks_mut(stack.words_per_board()).zip(0..) {
            dense.store(board, layout.whole(), words);
        }
        assert_eq!(got, expected, "{layout:?}");
    }
}

#[test]
fn dense_steps_as_the_naive_version_on_both_sides_of_each_boundary() {
    let mut rng = Rng::with_seed(1);
    let table = |rule: &str| rule.parse::<Rule>().unwrap().table;
    let kinds = [
        [table("Life"); 2],
        [table("B036/S1258"); 2],
        [table("B2-a/S12"), table("B2/S34H")],
        [table("HighLife"), table("LeapLife")],
        [table("B3-q6i/S23-a"), table("tlife")],
        [Table::from_fn(|_| rng.bool()); 2],
    ];
    // A lane is a word, a register is 2, 4 or 8 of them, and a chunk is 64 rows.
    let boundaries = [2, 64, 128, 256, 512, 1024];
    let around = |n: usize| n - 1..=n + 1;
    let mut sizes: Vec<[usize; 3]> = Vec::new();
    for n in boundaries.into_iter().flat_map(around) {
        sizes.extend([
            [n, rng.usize(1..5), 1],
            [n, 3, 3],
            [1, 2, n],
            [5, 3, n.div_ceil(5)],
        ]);
    }
    sizes.extend([8, 16, 24, 32, 96].map(|n| [n, 5, 19]));
    sizes.extend([64, 128].into_iter().flat_map(around).map(|n| [9, n, 2]));
    for [width, height, boards] in sizes {
        for (wraps, margin) in [(false, 0), (true, 0), (false, 1)] {
            let layout = Layout {
                width,
                height,
                margin,
                wraps,
                boards,
            };
            kinds
                .iter()
                .for_each(|tables| check(layout, tables, &mut rng));
        }
    }
}

#[test]
fn blocks_step_as_the_whole_array_does() {
    let tables = ["B36/S23", "B02/S13"].map(|rule| rule.parse::<Rule>().unwrap().table);
    // Stripes for threads, and then blocks whose last word is whole, short, or alone after a whole block.
    let sizes = [
        (1030, 601, 279),
        (9024, 500, 37),
        (4487, 1000, 37),
        (8961, 513, 21),
        (20_030, 260, 17),
    ];
    for (width, height, generations) in sizes {
        let stack = Stack::from(&Board::random(width, height, 0.4, 7).unwrap());
        for (wraps, margin, count) in [(false, 0, 3), (false, 3, 2), (true, 0, 3), (true, 0, 1)] {
            let layout = Layout {
                width: stack.width(),
                height: stack.height(),
                margin,
                wraps,
                boards: 1,
            };
            let (mut dense, threads) = (Dense::new(layout, &tables).unwrap(), Threads::new(count));
            dense.load([stack.words()].into_iter(), true);
            let blocks = Blocks::of(layout, generations, &threads).unwrap();
            assert_eq!(blocks.is_some(), count > 1 || width > 1030);
            let mut whole = dense.clone();
            (0..generations).for_each(|_| whole.step(None).unwrap());
            let go_on = &mut |_| std::ops::ControlFlow::Continue(());
            dense.advance(generations, &threads, go_on).unwrap();
            assert!(dense.cells() == whole.cells(), "{layout:?}");
        }
    }
}
