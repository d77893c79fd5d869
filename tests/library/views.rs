//! Windows, counts, and the frames of a run.

use fastrand::Rng;
use lifeplane::{
    Board, Counts, Engine, Error, ErrorKind, Film, Format, Pattern, Rect, Series, Universe,
};

use crate::support::*;

fn rect(corner: (i64, i64), width: u64, height: u64) -> Rect {
    Rect::new(corner, width, height).unwrap()
}

fn rows(counts: &Counts) -> Vec<Vec<u64>> {
    let row = |y| (0..counts.width()).map(|x| counts.get(x, y)).collect();
    (0..counts.height()).map(row).collect()
}

/// Counts the cells of frames one by one. The windows have one size.
fn naive_counts(frames: &[(Cells, Rect)], zoom: u64) -> Vec<Vec<u64>> {
    let squares = |cells: u64| cells.div_ceil(zoom) as usize;
    let mut rows = vec![vec![0; squares(frames[0].1.width())]; squares(frames[0].1.height())];
    for (cells, window) in frames {
        let corner = window.top_left();
        for (x, y) in cells.iter().filter(|&&cell| window.contains(cell)) {
            rows[(y.abs_diff(corner.y()) / zoom) as usize]
                [(x.abs_diff(corner.x()) / zoom) as usize] += 1;
        }
    }
    rows
}

#[test]
fn a_window_holds_the_cells_inside_it_on_every_engine() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..6 {
        let (x, y) = anywhere(&mut rng);
        let start = soup(&mut rng, (x, y), 190, 150);
        let later = naive(&start, &[3], &[2, 3], 3);
        let mut universes = ENGINES.map(|engine| run(&pattern(&start, "Life"), engine, 3));
        // In no engine yet.
        universes[0] = Universe::new(&pattern(&later, "Life")).unwrap();
        for zoom in [1, 2, 7, 8, 9, 16, 31, 32, 33, 64, 100, 1000, u64::MAX] {
            let mut side = || {
                let longest = rng.choice([2, 40, 300, 300]).unwrap();
                rng.u64(0..longest)
            };
            let (width, height) = (side(), side());
            let window = rect((x + rng.i64(-70..90), y + rng.i64(-70..90)), width, height);
            let inside: Cells = later
                .iter()
                .copied()
                .filter(|&cell| window.contains(cell))
                .collect();
            let counts = naive_counts(&[(inside.clone(), window)], zoom);
            for universe in &universes {
                let case = format!("{window:?} at zoom {zoom} on {}", universe.engine());
                assert_eq!(
                    universe.population_in(window),
                    inside.len() as u128,
                    "{case}"
                );
                assert_eq!(universe.bounds_in(window), bounds(&inside), "{case}");
                assert_eq!(cells(universe.cells_in(window)), inside, "{case}");
                let part = universe.to_pattern_in(window);
                assert_eq!(
                    part,
                    pattern(&inside, "Life").with_generation(universe.generation()),
                    "{case}"
                );
                assert_eq!(
                    rows(&universe.counts(window, zoom).unwrap()),
                    counts,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn squares_that_line_up_with_repeated_nodes_are_counted_like_any() {
    let mut rng = Rng::with_seed(11);
    let patch = soup(&mut rng, (0, 0), 90, 70);
    let copies = (0..16).map(|n| (n % 4 * 256 - 512, n / 4 * 256 - 512));
    let field: Cells = copies
        .flat_map(|(dx, dy)| patch.iter().map(move |(x, y)| (x + dx, y + dy)))
        .collect();
    let later = naive(&field, &[3], &[2, 3], 1);
    let stored = Universe::new(&pattern(&later, "Life")).unwrap();
    for universe in [stored, run(&pattern(&field, "Life"), Engine::HashLife, 1)] {
        for zoom in [1, 2, 4, 8, 16, 32, 64, 128] {
            // The quadtree's rows begin at 1.
            let window = rect((-384 - zoom, -383), 800, 790);
            let counts = universe.counts(window, zoom as u64).unwrap();
            assert_eq!(
                rows(&counts),
                naive_counts(&[(later.clone(), window)], zoom as u64)
            );
        }
    }
}

#[test]
fn a_vast_field_is_counted_without_visiting_its_cells() {
    // Each 8×8 square holds a blinker, so any square of side 8n inside the field holds n² of them.
    let field: Pattern = field_of_blinkers(40).parse().unwrap();
    for generations in [0, 2] {
        let universe = run(&field, Engine::HashLife, generations);
        for n in [1 << 27, 123_456_789] {
            let window = rect((-77_777_777, -12_345), 8 * n * 20, 8 * n * 9);
            let counts = universe.counts(window, 8 * n).unwrap();
            assert_eq!(rows(&counts), [[3 * n * n; 20]; 9]);
            assert_eq!(universe.population_in(window), u128::from(3 * n * n) * 180);
        }
        let sliver = rect((3, 1), 1, 1 << 38);
        assert_eq!(
            universe.bounds_in(sliver),
            Some(rect((3, 4), 1, (1 << 38) - 7))
        );
        assert_eq!(universe.to_pattern_in(sliver).population(), 1 << 35);
        let all = universe.counts(field.bounds().unwrap(), 1 << 40);
        assert_eq!(all.unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn counts_have_the_smallest_type_that_holds_a_full_square() {
    let universe = Universe::default();
    let window = rect((0, 0), 1 << 40, 1 << 40);
    for (zoom, bytes) in [
        (15, 1),
        (16, 2),
        (255, 2),
        (256, 4),
        (65_535, 4),
        (65_536, 8),
        (1 << 40, 8),
    ] {
        let counts = universe.counts(rect((0, 0), zoom, zoom), zoom).unwrap();
        assert_eq!(counts.bytes_per_count(), bytes, "zoom {zoom}");
    }
    let kind = |zoom| universe.counts(window, zoom).unwrap_err().kind();
    assert_eq!(
        [kind(0), kind(1 << 26)],
        [ErrorKind::InvalidInput, ErrorKind::TooLarge]
    );
}

#[test]
fn counts_are_written_as_arrays() {
    let mut block = Universe::new(&Pattern::named("block").unwrap()).unwrap();
    let film = Film::new(255, 1).unwrap().with_window(rect((1, 0), 2, 2));
    let sum = film
        .sum(&mut block, 1, |_| std::ops::ControlFlow::Continue(()))
        .unwrap();
    let written = |format| {
        let mut bytes = Vec::new();
        sum.write(format, &mut bytes).map(|()| bytes)
    };
    assert_eq!(written(Format::Json).unwrap(), b"[[256,0],[256,0]]\n");
    assert_eq!(written(Format::Csv).unwrap(), b"256,0\n256,0\n");
    let npy = written(Format::Npy).unwrap();
    assert!(npy[10..].starts_with(b"{'descr': '<u2', 'fortran_order': False, 'shape': (2, 2), }"));
    assert_eq!(npy[128..], [0, 1, 0, 0, 0, 1, 0, 0]);
    assert!(written(Format::Rle).is_err());

    let mut series = Series::new(Vec::new(), Format::Npy, 2).unwrap();
    series.push_counts(&sum).unwrap();
    let narrower = block.counts(rect((1, 0), 2, 2), 1).unwrap();
    assert!(series.push_counts(&narrower).is_err());
}

#[test]
fn a_film_fits_follows_and_sums_as_plain_loops_do() {
    let mut rng = Rng::with_seed(11);
    for (engine, follows) in ENGINES
        .into_iter()
        .flat_map(|engine| [(engine, false), (engine, true)])
    {
        let corner = anywhere(&mut rng);
        let start = soup(&mut rng, corner, 24, 17);
        let states =
            [0, 7, 14, 21, 28, 30].map(|generation| naive(&start, &[3], &[2, 3], generation));
        // Twice the middle, from the soup's corner.
        let middle = |cells: &Cells| {
            let all = bounds(cells).unwrap();
            let (x, y) = (all.top_left().x() - corner.0, all.top_left().y() - corner.1);
            (2 * x + all.width() as i64, 2 * y + all.height() as i64)
        };
        let travel = |cells: &Cells| match follows {
            true => (
                (middle(cells).0 - middle(&start).0) >> 1,
                (middle(cells).1 - middle(&start).1) >> 1,
            ),
            false => (0, 0),
        };
        let mut held_still = Cells::new();
        for state in &states {
            let (dx, dy) = travel(state);
            held_still.extend(state.iter().map(|(x, y)| (x - dx, y - dy)));
        }
        let first = bounds(&held_still).unwrap();
        let expected = states.map(|state| {
            let ((dx, dy), at) = (travel(&state), first.top_left());
            (
                state,
                rect((at.x() + dx, at.y() + dy), first.width(), first.height()),
            )
        });

        let mut universe = universe(&pattern(&start, "Life"), engine);
        let mut film = Film::new(30, 7).unwrap();
        if follows {
            film = film.following(&universe);
        }
        let sum = film
            .sum(&mut universe.clone(), 3, |_| {
                std::ops::ControlFlow::Continue(())
            })
            .unwrap();
        assert_eq!(rows(&sum), naive_counts(&expected, 3));

        let film = film
            .fitted(
                &mut universe,
                |_| std::ops::ControlFlow::Continue(()),
                |_| Ok::<_, lifeplane::Error>(()),
            )
            .unwrap();
        let mut frames = Vec::new();
        let take = |state: &Universe, window: Option<Rect>| {
            frames.push((cells(state.cells()), window.unwrap()));
            Ok::<_, lifeplane::Error>(())
        };
        film.play(&mut universe, |_| std::ops::ControlFlow::Continue(()), take)
            .unwrap();
        assert_eq!((film.frames(), &frames[..]), (6, &expected[..]));
    }
}

#[test]
fn a_film_that_cannot_go_on_says_so() {
    assert!(Film::new(5, 0).is_err());
    let glider = Universe::new(&Pattern::named("glider").unwrap()).unwrap();
    let sum = |film: Film| -> (Error, u64) {
        let mut universe = glider.clone();
        let error = film
            .sum(&mut universe, 1, |_| std::ops::ControlFlow::Continue(()))
            .unwrap_err();
        (error, universe.generation())
    };
    let (too_large, stopped_at) = sum(Film::new(1 << 60, 1 << 20).unwrap());
    assert_eq!(
        (too_large.kind(), stopped_at),
        (ErrorKind::TooLarge, 1 << 20)
    );
    let at_the_edge = Film::new(40, 4)
        .unwrap()
        .with_window(rect((EDGE - 5, 0), 3, 3));
    let (off, stopped_at) = sum(at_the_edge.following(&glider));
    assert_eq!((off.kind(), stopped_at), (ErrorKind::OutOfRange, 12));
}

#[test]
fn snapshots_show_the_cells_at_any_zoom() {
    let mut rng = Rng::with_seed(8);
    let mut reused = Board::default();
    for _ in 0..12 {
        let (x, y) = anywhere(&mut rng);
        let mut start = soup(&mut rng, (x, y), 30, 30);
        start.extend((0..40).flat_map(|_| {
            let (x, y) = (x + rng.i64(-400..400), y + rng.i64(-400..400));
            [(x, y), (x + 1, y), (x + 2, y)]
        }));
        for engine in ENGINES {
            let universe = run(
                &pattern(&start, "Life"),
                engine,
                if engine == Engine::Auto { 0 } else { 5 },
            );
            for zoom in [1, 2, 7, 8, 33, 64, 100, 1000, u64::MAX] {
                let corner = (x - rng.i64(0..400), y - rng.i64(0..400));
                let window = Rect::new(corner, rng.u64(1..700), rng.u64(1..700)).unwrap();
                let mut expected = vec![
                    vec![0; window.width().div_ceil(zoom) as usize];
                    window.height().div_ceil(zoom) as usize
                ];
                for cell in universe.cells().filter(|&cell| window.contains(cell)) {
                    expected[(cell.y().abs_diff(corner.1) / zoom) as usize]
                        [(cell.x().abs_diff(corner.0) / zoom) as usize] = 1;
                }
                universe.snapshot_into(window, zoom, &mut reused).unwrap();
                assert!(reused.to_rows() == expected, "{engine} at zoom {zoom}");
            }
        }
    }
}

#[test]
fn erasing_a_window_leaves_just_the_cells_outside_it() {
    let mut rng = fastrand::Rng::with_seed(9);
    for (side, engine) in [
        (20, Engine::Sparse),
        (90, Engine::HashLife),
        (600, Engine::Tiles),
    ] {
        let start = soup(&mut rng, (-side / 2, -side / 2), side, side);
        let mut universe = run(&pattern(&start, "B3/S23"), engine, 2);
        let window = Rect::new((3 - side / 2, -side), side as u64, 2 * side as u64).unwrap();
        let outside = cells(universe.cells().filter(|&cell| !window.contains(cell)));
        universe.erase(window).unwrap();
        universe.advance(1).unwrap();
        assert_eq!(cells(universe.cells()), naive(&outside, &[3], &[2, 3], 1));
    }
}
