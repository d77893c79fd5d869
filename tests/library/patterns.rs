use fastrand::Rng;
use lifeplane::{Engine, ErrorKind, Pattern, Rect};

use crate::support::*;

#[test]
fn moving_turning_flipping_and_cropping_act_on_each_cell() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let ((x, y), (dx, dy), side) = (anywhere(&mut rng), anywhere(&mut rng), rng.i64(0..40));
        let start = soup(&mut rng, (x / 2, y / 2), side, 25);
        let original = pattern(&start, "Life");
        let check = |actual: Pattern, change: &dyn Fn(i64, i64) -> (i64, i64)| {
            let expected: Cells = start.iter().map(|&(x, y)| change(x, y)).collect();
            assert_eq!(
                (cells(actual.cells()), actual.bounds()),
                (expected.clone(), bounds(&expected))
            );
            assert_eq!(actual, pattern(&expected, "Life"));
        };
        check(original.translated(dx / 2, dy / 2).unwrap(), &|x, y| {
            (x + dx / 2, y + dy / 2)
        });
        check(original.rotated_clockwise().unwrap(), &|x, y| (-y, x));
        check(original.flipped_left_right().unwrap(), &|x, y| (-x, y));
        check(original.flipped_top_bottom().unwrap(), &|x, y| (x, -y));

        let window = Rect::new(
            (x / 2 + rng.i64(-5..20), y / 2 + rng.i64(-5..20)),
            rng.u64(..30),
            rng.u64(..30),
        )
        .unwrap();
        let inside: Cells = start
            .iter()
            .copied()
            .filter(|&cell| window.contains(cell))
            .collect();
        assert_eq!(original.cropped(window), pattern(&inside, "Life"));
        assert_eq!(original.cropped(window) == original, inside == start);
    }
}

#[test]
fn the_planes_corners_can_be_used_and_not_passed() {
    let far = EDGE - 1;
    let corners = Cells::from([(-far, -far), (far, -far), (far, far)]);
    let pattern = pattern(&corners, "Life");
    assert_eq!(pattern.bounds(), bounds(&corners));
    assert_eq!(
        cells(pattern.rotated_clockwise().unwrap().cells()),
        Cells::from([(far, -far), (far, far), (-far, far)])
    );
    assert_eq!(
        pattern
            .flipped_top_bottom()
            .unwrap()
            .flipped_top_bottom()
            .unwrap(),
        pattern
    );
    for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1), (i64::MAX, i64::MIN)] {
        assert_eq!(
            pattern.translated(dx, dy).unwrap_err().kind(),
            ErrorKind::OutOfRange
        );
    }
    assert!(Pattern::from_cells([(0, -EDGE)]).is_err() && Rect::new((far, 0), 2, 1).is_err());
}

#[test]
fn vast_patterns_are_never_listed() {
    let field: Pattern = field_of_blinkers(50).parse().unwrap();
    let moved = field
        .translated(12_345, -3)
        .unwrap()
        .rotated_clockwise()
        .unwrap();
    assert_eq!(moved.population(), 3 << 94);
    assert_ne!(moved, field);
    assert!(format!("{moved:?}").len() < 400);
    assert_eq!(
        field
            .cropped(Rect::new((0, 1), 8 << 30, 8 << 20).unwrap())
            .population(),
        3 << 50
    );

    let sliver = Rect::new((0, 0), 1, 1 << 48).unwrap();
    let board = lifeplane::Universe::new(&field)
        .unwrap()
        .snapshot_zoomed(sliver, 1 << 44)
        .unwrap();
    assert_eq!(board.as_bytes(), [0; 16]);

    let mut universe = run(&Pattern::named("block").unwrap(), Engine::Auto, 1);
    universe.place(&field, (0, 0)).unwrap();
    assert_eq!(universe.population(), (3 << 94) + 4);
}
