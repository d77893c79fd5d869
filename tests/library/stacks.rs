//! Boards under any rule and edges, one or a stack.

use std::io::Write;
use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Board, Edges, Engine, ErrorKind, Format, Input, Rule, Stack, Stepper, Times};

pub const EDGES: [Edges; 3] = [Edges::Dead, Edges::Wrap, Edges::Infinite];

/// Births and survivals. The last two have B0, without and with S8.
pub const RULES: [(&str, &str); 5] = [
    ("3", "23"),
    ("36", "125"),
    ("1", "08"),
    ("03", "23"),
    ("0124", "138"),
];

pub fn rule((birth, survival): (&str, &str)) -> Rule {
    format!("B{birth}/S{survival}").parse().unwrap()
}

/// The board after each generation from 0. Infinite edges are a margin too wide to matter.
pub fn naive(
    board: &Board,
    (birth, survival): (&str, &str),
    edges: Edges,
    generations: usize,
) -> Vec<Board> {
    let margin = if edges == Edges::Infinite {
        generations + 1
    } else {
        0
    };
    let (width, height) = (board.width() + 2 * margin, board.height() + 2 * margin);
    let table = |value: &dyn Fn(usize, usize) -> bool, width: usize, height: usize| {
        let cells: Vec<u8> = (0..width * height)
            .map(|n| value(n % width, n / width).into())
            .collect();
        Board::from_bytes(width, height, cells).unwrap()
    };
    let step = |old: &Board| {
        let get = |x: usize, y: usize| match edges {
            Edges::Wrap => old.get((x + width - 1) % width, (y + height - 1) % height),
            _ => old.get(x.wrapping_sub(1), y.wrapping_sub(1)),
        };
        let lives = |x: usize, y: usize| {
            let count = (0..9)
                .filter(|&n| n != 4 && get(x + n % 3, y + n / 3))
                .count();
            [birth, survival][usize::from(old.get(x, y))].contains(char::from(b'0' + count as u8))
        };
        Some(table(&lives, width, height))
    };
    let start = table(
        &|x, y| board.get(x.wrapping_sub(margin), y.wrapping_sub(margin)),
        width,
        height,
    );
    let frames = std::iter::successors(Some(start), step).take(generations + 1);
    frames
        .map(|wide| {
            table(
                &|x, y| wide.get(x + margin, y + margin),
                board.width(),
                board.height(),
            )
        })
        .collect()
}

pub fn random_boards(rng: &mut Rng, count: usize, width: usize, height: usize) -> Vec<Board> {
    (0..count)
        .map(|_| Board::random(width, height, 0.4, rng.u64(..)).unwrap())
        .collect()
}

pub fn stepper(boards: &[Board], rule: Rule, edges: Edges) -> Stepper {
    Stepper::new(Stack::from_boards(boards).unwrap(), rule, edges)
}

fn read(bytes: &[u8]) -> lifeplane::Result<Stack> {
    Input::read(bytes, None).map(|input| input.stack().unwrap().clone())
}

#[test]
fn films_are_the_naive_ones_under_each_rule_edge_and_engine() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..6 {
        for (counts, edges) in RULES
            .into_iter()
            .flat_map(|counts| EDGES.map(|edges| (counts, edges)))
        {
            let [width, height] = [(); 2].map(|()| rng.choice([1, 2, 3, 8, 13, 33]).unwrap());
            let (count, generations, every) = (rng.usize(1..4), rng.usize(0..9), rng.usize(1..4));
            let boards = random_boards(&mut rng, count, width, height);
            let times: Vec<usize> = (0..generations)
                .step_by(every)
                .chain([generations])
                .collect();
            let film = |board| {
                let frames = naive(board, counts, edges, generations);
                times.iter().map(move |&time| frames[time].clone())
            };
            let expected: Vec<Board> = boards.iter().flat_map(film).collect();
            let mut stepper = stepper(&boards, rule(counts), edges);
            let hashlife = (edges == Edges::Infinite).then_some(Engine::HashLife);
            for engine in [Engine::Auto, Engine::Sparse, Engine::Tiles]
                .into_iter()
                .chain(hashlife)
            {
                stepper.set_engine(engine);
                let got = stepper.film(generations as u64, every as u64).unwrap();
                assert_eq!(got.shape(), [count, times.len(), height, width]);
                assert_eq!(
                    got.boards().collect::<Vec<_>>(),
                    expected,
                    "{counts:?} {edges} {engine}"
                );
            }
        }
    }
}

#[test]
fn stored_cells_under_b0_are_those_of_the_plane() {
    let mut rng = Rng::with_seed(2);
    for (counts, edges) in RULES[3..]
        .iter()
        .flat_map(|&counts| EDGES.map(|edges| (counts, edges)))
    {
        let mut stepper = stepper(&random_boards(&mut rng, 3, 11, 7), rule(counts), edges);
        stepper.set_true_cells(false);
        let dense = stepper.film(5, 1).unwrap();
        stepper.set_engine(Engine::Sparse);
        assert_eq!(dense, stepper.film(5, 1).unwrap());
    }
}

#[test]
fn many_boards_and_one_vast_one_are_shared_among_threads() {
    let mut rng = Rng::with_seed(3);
    for (count, width, height, generations) in
        [(2001, 9, 7, 600), (1, 4099, 2100, 2), (9, 700, 90, 40)]
    {
        let boards = random_boards(&mut rng, count, width, height);
        let got = stepper(&boards, Rule::default(), Edges::Dead)
            .after(generations)
            .unwrap();
        for index in (0..count).rev().step_by(1 + count / 50) {
            let expected =
                (0..generations).fold(boards[index].clone(), |board, _| board.next_generation());
            assert!(got.get(index) == Some(expected), "board {index} of {count}");
        }
    }
}

#[test]
fn thin_tall_boards_step_as_on_sparse_under_a_rule_with_no_symmetry() {
    let rule: Rule = "MAPq5nXwQ".parse().unwrap();
    for edges in EDGES {
        let mut stepper = stepper(
            &random_boards(&mut Rng::with_seed(7), 2, 3, 4200),
            rule,
            edges,
        );
        let on_their_sides = stepper.film(2, 1).unwrap();
        stepper.set_engine(Engine::Sparse);
        assert!(on_their_sides == stepper.film(2, 1).unwrap(), "{edges}");
    }
}

#[test]
fn a_board_that_repeats_runs_for_any_time() {
    let mut glider = Board::new(11, 7).unwrap();
    for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
        glider.set(x, y, true).unwrap();
    }
    // It goes a cell along the diagonal in 4 generations, and so is back after 4 × 11 × 7.
    let frames = naive(&glider, RULES[0], Edges::Wrap, 308);
    for generations in [1_000_003, 10u64.pow(18), u64::MAX] {
        let got = stepper(
            &[glider.clone(), glider.clone()],
            Rule::default(),
            Edges::Wrap,
        )
        .after(generations)
        .unwrap();
        assert_eq!(
            got.get(1).as_ref(),
            Some(&frames[(generations % 308) as usize])
        );
    }
    // Under B0/S an empty board is full and empty in turn.
    for engine in [Engine::Auto, Engine::Sparse] {
        let mut stepper = stepper(&[Board::new(4, 3).unwrap()], rule(("0", "")), Edges::Dead);
        stepper.set_engine(engine);
        assert_eq!(
            stepper
                .after(u64::MAX)
                .unwrap()
                .get(0)
                .unwrap()
                .population(),
            12
        );
    }
}

#[test]
fn a_run_can_be_stopped_and_one_too_large_is_refused() {
    let chaos = stepper(
        &random_boards(&mut Rng::with_seed(4), 99, 40, 40),
        rule(("34", "34")),
        Edges::Wrap,
    );
    let stopped = chaos.frames(
        Times::with_stride(1 << 60, None),
        |_| ControlFlow::Break(()),
    );
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(
        chaos.film(u64::MAX, 1).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    assert_eq!(
        chaos.film(1, 0).unwrap_err().kind(),
        ErrorKind::InvalidInput
    );
    for shape in [&[0, 3, 3][..], &[2, 0, 5], &[0, 0]] {
        let empty = Stack::from_bytes(shape, &[]).unwrap();
        assert_eq!(
            Stepper::new(empty.clone(), Rule::default(), Edges::Wrap)
                .after(9)
                .unwrap(),
            empty
        );
    }
    assert!(Stack::from_bytes(&[usize::MAX, usize::MAX, 0, 1, 1], &[]).is_err());
}

#[test]
fn the_first_suppressed_birth_is_the_first_cell_outside_on_the_plane() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..200 {
        let (soup, margin) = (
            Board::random(5, 5, 0.5, rng.u64(..)).unwrap(),
            rng.usize(0..9),
        );
        let placed = |margin: usize| {
            let mut board = Board::new(5 + 2 * margin, 5 + 2 * margin).unwrap();
            (0..25).for_each(|n| {
                board
                    .set(margin + n % 5, margin + n / 5, soup[(n % 5, n / 5)])
                    .unwrap()
            });
            board
        };
        let (mut board, mut wider, generations) =
            (placed(margin), placed(margin + 1), rng.u64(0..60));
        let stepper = Stepper::new((&board).into(), Rule::default(), Edges::Dead);
        let expected = (1..=generations).find(|_| {
            (board, wider) = (board.next_generation(), wider.next_generation());
            board.population() != wider.population()
        });
        assert_eq!(
            stepper
                .first_suppressed_birth(generations, |_| ControlFlow::Continue(()))
                .unwrap(),
            expected
        );
    }
}

#[test]
fn an_explanation_counts_what_lies_beyond_each_edge() {
    let board: Board = "OOO.\n....\n....".parse().unwrap();
    let explain = |rule: &str, edges| {
        Stepper::new((&board).into(), rule.parse().unwrap(), edges)
            .explain(2)
            .unwrap()
    };
    assert_eq!(
        EDGES.map(|edges| explain("Life", edges)[0].neighbours(1, 2)),
        [0, 3, 0]
    );
    assert_eq!(
        EDGES.map(|edges| explain("Life", edges)[1].neighbours(0, 0)),
        [2, 3, 3]
    );
    assert_eq!(explain("B2/S013V", Edges::Dead)[0].neighbours(1, 1), 1);
    let step = &explain("Life", Edges::Dead)[0];
    assert_eq!(
        [(0, 0), (1, 0), (1, 1), (3, 2)].map(|(x, y)| step.mark(x, y)),
        [-1, 1, -2, 0]
    );
}

#[test]
fn each_array_that_is_written_is_read_back() {
    let mut rng = Rng::with_seed(6);
    for shape in [
        &[2, 3][..],
        &[3, 2, 1],
        &[70, 9, 9],
        &[2, 3, 5, 64],
        &[2, 300, 500],
    ] {
        let cells: Vec<u8> = (0..shape.iter().product()).map(|_| rng.u8(..2)).collect();
        let stack = Stack::from_bytes(shape, &cells).unwrap();
        assert_eq!(
            stack
                .boards()
                .flat_map(|board| board.as_bytes().to_vec())
                .collect::<Vec<_>>(),
            cells
        );
        for format in [Format::Npy, Format::Json, Format::Csv] {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            let mut bytes = Vec::new();
            stack.write(format, &mut bytes).unwrap();
            gzip.write_all(&bytes).unwrap();
            assert!(format != Format::Npy || bytes.ends_with(&cells));
            for back in [
                read(&bytes).unwrap(),
                read(&gzip.finish().unwrap()).unwrap(),
            ] {
                assert!(back.boards().eq(stack.boards()), "{shape:?} as {format:?}");
                assert!(format != Format::Npy || back.shape() == shape);
            }
        }
    }
}

#[test]
fn stacks_as_people_write_them() {
    let expected = Stack::from_bytes(&[2, 2, 3], &[0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0]).unwrap();
    let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2, 3), }\n";
    let values = [0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0].map(i16::to_be_bytes);
    let fortran = [
        b"\x93NUMPY\x01\0",
        &[header.len() as u8, 0][..],
        header.as_bytes(),
        values.as_flattened(),
    ]
    .concat();
    for bytes in [
        &b"[[[0,1,0],[0,0,1]],[[1,1,1],[0,0,0]]]"[..],
        b"[[0, 1, 0], [0, 0, 1]]\r\n\r\n[[true, 1.0, 1], [0, 0, 0]]",
        b"array([[[0 1 0]\n  [0 0 1]]\n\n [[1 1 1]\n  [0 0 0]]], dtype=uint8)",
        b"0;1;0\n0;0;1\n\n1;1;1\n0;0;0\n",
        &fortran,
    ] {
        assert_eq!(read(bytes).unwrap(), expected, "{}", bytes.escape_ascii());
    }
    for (text, cause) in [
        ("[[0,1]]\n[[0,2]]", "line 2, column 5"),
        ("[[0,1]]\n[[0,1]", "never closed"),
        ("[[[[0]],[[1]]],[[[0]]]]", "has 1 items"),
    ] {
        let error = read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = Stack::from_bytes(&[2, 1, 2], &[0, 0, 0, 7]).unwrap_err();
    assert!(
        error.to_string().starts_with("board 2: row 1, column 2: 7"),
        "{error}"
    );
}

#[test]
fn boards_are_made_edited_and_counted() {
    let mut board = Board::new(3, 2).unwrap();
    board.set(2, 1, true).unwrap();
    assert_eq!(board, Board::from_bytes(3, 2, [0, 0, 0, 0, 0, 1]).unwrap());
    assert_eq!(
        (board[(2, 1)], board[(1, 2)], board.population()),
        (true, false, 1)
    );
    assert_eq!(
        board.set(3, 0, true).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(
        Board::from_bytes(2, 2, [0, 0, 2, 0]).unwrap_err().line(),
        Some(2)
    );
    assert!(Board::from_bytes(2, 2, [0]).is_err() && Board::new(usize::MAX, 2).is_err());

    // From seed 0 SplitMix64 gives 0xe220…, 0x6e78…, 0x06c4… and 0xf88b….
    assert_eq!(
        Board::random(4, 1, 0.5, 0).unwrap().as_bytes(),
        [0, 1, 1, 0]
    );
    let count = |density| Board::random(100, 100, density, 1).unwrap().population();
    assert!(count(0.0) == 0 && count(1.0) == 10_000 && count(0.3).abs_diff(3000) < 200);
    assert!(Board::random(1, 1, f64::NAN, 0).is_err());
}

#[test]
fn bytes_are_packed_alike_on_any_threads() {
    let mut rng = Rng::with_seed(5);
    for shape in [
        [7000, 25, 25],
        [3, 1500, 1001],
        [3, 1500, 1403],
        [9, 1, 64],
        [4, 0, 3],
    ] {
        let area = shape[1] * shape[2];
        let mut cells: Vec<u8> = (0..shape[0] * area).map(|_| rng.u8(0..2)).collect();
        for threads in [1, 3] {
            let stack = Stack::pack(&shape, &cells, threads).unwrap();
            assert_eq!(stack.get(2).unwrap().as_bytes(), &cells[2 * area..3 * area]);
            assert!(
                stack
                    .boards()
                    .flat_map(|board| board.as_bytes().to_vec())
                    .eq(cells.iter().copied())
            );
        }
        if let Some(last) = cells.last_mut() {
            *last = 255;
            assert!(Stack::pack(&shape, &cells, 3).is_err());
            cells[area + 1] = 2;
            let message = Stack::pack(&shape, &cells, 3).unwrap_err().to_string();
            assert!(message.starts_with("board 2: row 1, column 2: 2 is not a cell"));
        }
    }
}

#[test]
fn a_stack_in_memory_runs_on_the_grid_of_its_rule() {
    let glider: Board = ".O...\n..O..\nOOO..\n.....\n.....".parse().unwrap();
    let boards = Stack::from_boards([&glider]).unwrap();
    let input = Input::from_stack(boards.clone(), "B3/S23:T5,5".parse().unwrap());
    let stepper = Stepper::from_input(input, None).unwrap();
    assert_eq!(stepper.after(20).unwrap(), boards);
}

#[test]
fn large_boards_of_bytes_are_stepped_like_a_stack() {
    let mut rng = Rng::with_seed(6);
    let (shape, go_on) = ([2, 1500, 1403], |_| std::ops::ControlFlow::Continue(()));
    let cells = Vec::from_iter((0..shape.iter().product()).map(|_| rng.u8(..2)));
    for (edges, engine) in [
        (Edges::Wrap, Engine::Auto),
        (Edges::Infinite, Engine::Auto),
        (Edges::Dead, Engine::Tiles),
    ] {
        let stepper = || {
            let mut stepper = Stepper::new(
                Stack::from_bytes(&shape, &cells).unwrap(),
                Rule::default(),
                edges,
            );
            stepper.set_engine(engine);
            stepper
        };
        let expected = stepper()
            .frames(Times::with_stride(5, Some(5)), go_on)
            .unwrap();
        let mut later = vec![2; 2 * cells.len()];
        stepper()
            .frames_of_bytes(&cells, &mut later, Times::with_stride(5, Some(5)), go_on)
            .unwrap();
        assert!(
            Stack::from_bytes(expected.shape(), &later).unwrap() == expected,
            "{edges:?}"
        );
    }
}

#[test]
fn bytes_are_stepped_like_a_stack_also_across_batches() {
    let mut rng = fastrand::Rng::with_seed(5);
    // The last is cut into batches that the threads share.
    for (count, generations, every) in [(0, 1, None), (3, 40, Some(16)), (2500, 2, Some(1))] {
        let cells = Vec::from_iter((0..count * 19 * 21).map(|_| rng.u8(..2)));
        let stepper = |count: usize| {
            let boards = Stack::from_bytes(&[count, 19, 21], &cells[..count * 19 * 21]).unwrap();
            Stepper::new(boards, Rule::default(), Edges::Wrap)
        };
        let go_on = |_| std::ops::ControlFlow::Continue(());
        let expected = stepper(count)
            .frames(Times::with_stride(generations, every), go_on)
            .unwrap();
        let mut later = vec![2; expected.len() * 19 * 21];
        stepper(0)
            .frames_of_bytes(
                &cells,
                &mut later,
                Times::with_stride(generations, every),
                go_on,
            )
            .unwrap();
        assert!(Stack::from_bytes(expected.shape(), &later).unwrap() == expected);
        later.push(0);
        assert!(
            stepper(0)
                .frames_of_bytes(
                    &cells,
                    &mut later,
                    Times::with_stride(generations, every),
                    go_on
                )
                .is_err()
        );
    }
}
