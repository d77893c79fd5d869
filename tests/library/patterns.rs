use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use fastrand::Rng;
use lifeplane::{Engine, ErrorKind, Pattern, Point, Rect, Result};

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

#[test]
fn rectangles_act_as_their_sets_of_cells() {
    let inside = |rect: Rect| -> Cells {
        let all = (-12..20).flat_map(|x| (-12..20).map(move |y| (x, y)));
        all.filter(|&cell| rect.contains(cell)).collect()
    };
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| {
            Rect::new((rng.i64(-4..4), rng.i64(-4..4)), rng.u64(..8), rng.u64(..8)).unwrap()
        });
        let (ours, theirs) = (inside(a), inside(b));
        assert_eq!(a.is_empty(), ours.is_empty());
        assert_eq!(a.encloses(b), ours.is_superset(&theirs));
        assert_eq!(a.intersection(b), bounds(&(&ours & &theirs)));
        assert_eq!(a.union(b), bounds(&(&ours | &theirs)).unwrap_or(a));
        let moved: Cells = ours.iter().map(|&(x, y)| (x + 3, y - 5)).collect();
        assert_eq!(inside(a.translated(3, -5).unwrap()), moved);
    }
}

#[test]
fn points_and_rectangles_print_and_stay_on_the_plane() {
    let rect = Rect::new((-5, 2), 4, 3).unwrap();
    assert_eq!(format!("{rect} {:>5}", rect.centre()), "-5,2,4,3  -3,3");
    assert_eq!(rect.with_margin(2).ok(), Rect::new((-7, 0), 8, 7).ok());
    assert_eq!(Rect::PLANE.centre(), Point::new(0, 0));
    let far = Point::new(1, 2).translated(EDGE - 2, -3).unwrap();
    assert_eq!(<(i64, i64)>::from(far), (EDGE - 1, -1));
    for error in [
        far.translated(1, 0).unwrap_err(),
        far.translated(i64::MAX, i64::MIN).unwrap_err(),
        rect.translated(0, i64::MAX).unwrap_err(),
        rect.with_margin(u64::MAX).unwrap_err(),
        Rect::PLANE.translated(-1, 0).unwrap_err(),
        Rect::PLANE.with_margin(1).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::OutOfRange);
    }
}

#[test]
fn patterns_combine_as_their_sets_of_cells() {
    let mut rng = Rng::with_seed(3);
    for round in 0..90 {
        let here = anywhere(&mut rng);
        let near = (here.0 + rng.i64(-9..9), here.1 + rng.i64(-9..9));
        let there = [here, near, anywhere(&mut rng)][round % 3];
        let [ours, mut theirs] = [here, there].map(|corner| {
            let side = rng.i64(0..40);
            soup(&mut rng, corner, side, 25)
        });
        // Whole nodes are then common to both.
        theirs.extend(ours.iter().take(rng.usize(..400)));
        let dressed = |cells: &Cells| pattern(cells, "HighLife").with_name("ours");
        let (a, b) = (dressed(&ours), pattern(&theirs, "Life").with_generation(7));
        assert_eq!(a.union(&b).unwrap(), dressed(&(&ours | &theirs)));
        assert_eq!(a.intersection(&b).unwrap(), dressed(&(&ours & &theirs)));
        assert_eq!(a.difference(&b).unwrap(), dressed(&(&ours - &theirs)));
        assert_eq!(a.difference(&a).unwrap(), dressed(&Cells::new()));
    }
}

#[test]
fn vast_patterns_combine() {
    let field: Pattern = field_of_blinkers(50).parse().unwrap();
    let moved = field.translated(1, 0).unwrap();
    let results = [Pattern::union, Pattern::intersection, Pattern::difference]
        .map(|combine| combine(&field, &moved).unwrap().population());
    assert_eq!(results, [4 << 94, 2 << 94, 1 << 94]);
}

#[test]
fn cells_alone_decide_the_key_however_the_pattern_was_made() {
    let (mut rng, hasher) = (Rng::with_seed(4), RandomState::new());
    let (mut sets, mut hashes) = (HashSet::new(), HashSet::new());
    for _ in 0..200 {
        let (corner, side) = (anywhere(&mut rng), rng.i64(0..30));
        let start = soup(&mut rng, corner, side, side);
        let plain = pattern(&start, "Life");
        let mirrored: Cells = start.iter().map(|&(x, y)| (-x, y)).collect();
        let other = pattern(&mirrored, "Seeds").flipped_left_right().unwrap();
        let other = other.with_generation(3).with_author("someone");
        assert!(other != plain && other.same_cells(&plain));
        assert_eq!(other.cells_only(), plain);
        assert_eq!(hasher.hash_one(other.cells_only()), hasher.hash_one(&plain));
        assert_eq!(
            plain.same_cells(&plain.translated(8, 0).unwrap()),
            start.is_empty()
        );
        sets.insert(start);
        hashes.insert(hasher.hash_one(plain));
    }
    assert_eq!(hashes.len(), sets.len());
}

#[test]
fn cells_collect_unless_one_is_off_the_plane() {
    let collect = |x| -> Result<Pattern> {
        [(1, 2), (x, 0), (1, 2)]
            .map(Point::from)
            .into_iter()
            .collect()
    };
    assert_eq!(
        cells(collect(-4).unwrap().cells()),
        Cells::from([(1, 2), (-4, 0)])
    );
    assert_eq!(collect(EDGE).unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
fn every_pattern_prints_and_unequal_ones_look_different() {
    let field: Pattern = field_of_blinkers(50).parse().unwrap();
    let one_less = |y| {
        let hole = Pattern::from_cells([(2, y)]).unwrap();
        field.difference(&hole).unwrap()
    };
    let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    let all = [
        Pattern::default(),
        glider.clone(),
        glider
            .flipped_left_right()
            .unwrap()
            .translated(2, 0)
            .unwrap(),
        glider.translated(-EDGE + 1, EDGE - 3).unwrap(),
        glider.clone().with_name("a"),
        glider.clone().with_author("a"),
        glider.clone().with_comment("a"),
        glider.clone().with_generation(1),
        glider.clone().with_rule("Seeds".parse().unwrap()),
        one_less(4),
        one_less(12),
    ];
    for pattern in &all {
        assert_eq!(&pattern.to_string().parse::<Pattern>().unwrap(), pattern);
    }
    let shown: HashSet<String> = all.iter().map(|pattern| format!("{pattern:?}")).collect();
    assert_eq!(shown.len(), all.len());
    assert!(format!("{glider:?}").contains("[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]"));

    let off_its_grid = glider.with_rule("B3/S23:T2,2".parse().unwrap());
    assert!(off_its_grid.to_string().ends_with("bo$2bo$3o!\n"));
}

#[test]
fn an_empty_frame_keeps_its_corner_and_its_other_side() -> Result<()> {
    use lifeplane::{Document, Format};

    let document = Document::read("x = 0, y = 0\n$2b3o!".as_bytes(), None)?;
    assert_eq!(document.frame(), Some(Rect::new((0, 0), 5, 2)?));
    let no_rows = Document::new(&Pattern::default(), Rect::new((0, 0), 5, 0)?);
    let mut picture = Vec::new();
    no_rows.write(Format::Cells, &mut picture)?;
    assert_eq!(picture, b".....\n");
    Ok(())
}
