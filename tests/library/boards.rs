use fastrand::Rng;
use lifeplane::{Board, ErrorKind, Point, Rect, Universe, game_of_life};

use crate::support::anywhere;

fn random_rows(rng: &mut Rng) -> Vec<Vec<i32>> {
    let [height, width] = [(); 2].map(|()| rng.choice([1, 2, 3, 8, 25, 64, 65, 300]).unwrap());
    (0..height)
        .map(|_| (0..width).map(|_| rng.i32(0..2)).collect())
        .collect()
}

/// One generation in place, as a copy, and by projection.
fn three_ways(rows: &[Vec<i32>]) -> [Vec<Vec<i32>>; 3] {
    let mut in_place = rows.to_vec();
    game_of_life(&mut in_place).unwrap();
    let board = Board::from_rows(rows).unwrap();
    let mut universe = Universe::from_board(&board, Point::new(0, 0)).unwrap();
    universe.advance(1).unwrap();
    let window = Rect::new((0, 0), board.width() as u64, board.height() as u64).unwrap();
    [
        in_place,
        board.next_generation().to_rows(),
        universe.snapshot(window).unwrap().to_rows(),
    ]
}

#[test]
fn the_problems_two_examples() {
    for next in three_ways(&[vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]]) {
        assert_eq!(next, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
    }
    for next in three_ways(&[vec![1, 1], vec![1, 0]]) {
        assert_eq!(next, [[1, 1], [1, 1]]);
    }
}

#[test]
fn empty_and_thin_boards() {
    let cases = [
        (vec![], vec![]),
        (vec![vec![], vec![]], vec![vec![], vec![]]),
        (vec![vec![1, 1, 1, 0]], vec![vec![0, 1, 0, 0]]),
        (
            vec![vec![1], vec![1], vec![1]],
            vec![vec![0], vec![1], vec![0]],
        ),
    ];
    for (rows, expected) in cases {
        assert!(
            three_ways(&rows).iter().all(|next| *next == expected),
            "{rows:?}"
        );
    }
}

#[test]
fn the_three_ways_agree() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let [in_place, copied, projected] = three_ways(&random_rows(&mut rng));
        assert!(in_place == copied && copied == projected);
    }
}

#[test]
fn a_bad_board_names_the_place_and_stays_untouched() {
    let cases = [
        (vec![vec![1, 1, 1], vec![0, 1, 2]], (2, 3)),
        (vec![vec![1, 1, 1], vec![-1, 0, 0]], (2, 1)),
        (vec![vec![1, 1, 1], vec![1, 1, 1], vec![0]], (3, 2)),
        (vec![vec![1], vec![1, 1]], (2, 2)),
    ];
    for (rows, (row, column)) in cases {
        let mut copy = rows.clone();
        for error in [
            game_of_life(&mut copy).unwrap_err(),
            Board::from_rows(&rows).unwrap_err(),
        ] {
            assert_eq!(
                (error.kind(), error.line(), error.column()),
                (ErrorKind::InvalidInput, Some(row), Some(column))
            );
            assert!(
                error
                    .to_string()
                    .contains(&format!("row {row}, column {column}"))
            );
        }
        assert_eq!(copy, rows);
    }
}

#[test]
fn board_to_plane_to_board() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let (board, corner) = (
            Board::from_rows(&random_rows(&mut rng)).unwrap(),
            anywhere(&mut rng),
        );
        let window = Rect::new(corner, board.width() as u64, board.height() as u64).unwrap();
        assert_eq!(
            Universe::from_board(&board, corner)
                .unwrap()
                .snapshot(window)
                .unwrap(),
            board
        );
    }
}
