//! Gliders in flight are invisible: `tiles` gives the cells of `sparse`, whatever is asked of it.

use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Engine, ErrorKind, Pattern, Rect, Universe};

use crate::support::*;

const HEADINGS: [(i64, i64); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// The glider of this heading, `phase` generations after it lay at `place`.
fn glider((dx, dy): (i64, i64), phase: u64, (x, y): (i64, i64)) -> Cells {
    let cells = run(&Pattern::named("glider").unwrap(), Engine::Sparse, phase);
    cells
        .cells()
        .map(|cell| (x + dx * cell.x(), y + dy * cell.y()))
        .collect()
}

/// Gliders far from the origin that leave, and make enough work for flights to begin at once.
fn escort((x, y): (i64, i64)) -> Cells {
    (0..12)
        .flat_map(|n| glider((-1, -1), 0, (x - 9000 - 200 * n, y - 9000)))
        .collect()
}

/// Streams from afar that hit, graze or miss each other and some ash.
fn scene(rng: &mut Rng, (left, top): (i64, i64)) -> Cells {
    let mut cells = escort((left, top));
    for _ in 0..rng.usize(1..3) {
        let (x, y, away) = (
            left + rng.i64(-300..300),
            top + rng.i64(-300..300),
            rng.i64(400..700),
        );
        if rng.bool() {
            cells.extend(soup(rng, (x, y), 4, 4));
        }
        for _ in 0..rng.usize(2..4) {
            let ((dx, dy), phase, gap) =
                (rng.choice(HEADINGS).unwrap(), rng.u64(..4), rng.i64(5..50));
            let (x, y) = (x + rng.i64(-7..8), y + rng.i64(-7..8));
            for far in (0..rng.i64(1..4)).map(|n| away + n * gap) {
                cells.extend(glider((dx, dy), phase, (x - dx * far, y - dy * far)));
            }
        }
    }
    cells
}

fn assert_same(tiles: &Universe, sparse: &Universe, rng: &mut Rng) {
    let all = cells(sparse.cells());
    assert_eq!(cells(tiles.cells()), all);
    assert_eq!(
        (tiles.population(), tiles.bounds()),
        (sparse.population(), sparse.bounds())
    );
    assert_eq!(tiles.to_pattern(), sparse.to_pattern());
    for _ in 0..8 {
        let &(x, y) = rng.choice(&all).unwrap();
        let (width, height) = (rng.i64(1..400), rng.i64(1..400));
        let window = Rect::new(
            (x - rng.i64(0..=width), y - rng.i64(0..2) * (height - 1)),
            width as u64,
            height as u64,
        )
        .unwrap();
        assert_eq!(
            tiles.snapshot(window).unwrap(),
            sparse.snapshot(window).unwrap()
        );
        assert_eq!(tiles.population_in(window), sparse.population_in(window));
        assert_eq!(tiles.bounds_in(window), sparse.bounds_in(window));
        assert!(tiles.get((x, y)) && tiles.get((x + 1, y)) == sparse.get((x + 1, y)));
    }
}

#[test]
fn scenes_run_as_on_sparse_with_stops_and_edits_on_the_way() {
    let mut rng = Rng::with_seed(1);
    for round in 0..32 {
        let rule = [
            "Life",
            "Life",
            "B36/S23",
            "B38/S238",
            "B3/S2-i34q",
            "AntiLife",
            "Life",
            "B3/S238",
        ][round % 8];
        let place = anywhere(&mut rng);
        let start = pattern(&scene(&mut rng, place), rule);
        let (mut tiles, mut sparse) = (
            universe(&start, Engine::Tiles),
            universe(&start, Engine::Sparse),
        );
        while sparse.generation() < 3400 {
            let generations = if sparse.generation() == 0 {
                1400
            } else {
                rng.choice([1, 3, 10, 101, 333, 1030]).unwrap()
            };
            let edit = rng.u8(..24);
            let &(x, y) = rng.choice(&cells(sparse.cells())).unwrap();
            for universe in [&mut tiles, &mut sparse] {
                match edit {
                    0 => universe.set((x, y), false).unwrap(),
                    1 => universe
                        .place(&Pattern::named("block").unwrap(), (x + 20, y + 20))
                        .unwrap(),
                    2 => universe.set_generation(universe.generation() + 101),
                    _ => {}
                }
                universe.advance(generations).unwrap();
            }
            assert_same(&tiles, &sparse, &mut rng);
        }
    }
}

/// Each of these is a pair that meets after its long flight, or just fails to.
#[test]
fn pairs_in_every_heading_phase_and_lane_meet_as_on_hashlife() {
    let mut cells = Cells::new();
    let pairs = HEADINGS[1..]
        .iter()
        .flat_map(|&heading| (0..4).map(move |phase| (heading, phase)));
    for (((dx, dy), phase), row) in pairs.zip(0..) {
        for n in 0..25 * 7 {
            let (x, y) = (2001 * n, 2003 * row);
            cells.extend(glider((1, 1), 0, (x - 400, y - 400)));
            cells.extend(glider(
                (dx, dy),
                phase,
                (
                    x - 400 * dx + n % 25 - 12,
                    y - 400 * dy + 3 * (n / 25 - 3) + n % 3,
                ),
            ));
        }
    }
    let start = pattern(&cells, "Life");
    assert_eq!(
        run(&start, Engine::Tiles, 1800).to_pattern(),
        run(&start, Engine::HashLife, 1800).to_pattern()
    );
}

#[test]
fn a_flight_of_any_length_ends_at_its_target_or_at_the_limit_of_the_plane() {
    let far = 10i64.pow(17);
    let mut cells = glider((1, 1), 0, (0, 0));
    cells.extend([(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| (far + x, far + y)));
    // With the block at 10,10 both die at generation 30, and each cell further adds 4.
    let mut universe = run(&pattern(&cells, "Life"), Engine::Tiles, 4 * far as u64 - 11);
    assert!(universe.population() > 0);
    universe.advance(1).unwrap();
    assert_eq!(universe.population(), 0);

    for (dx, dy) in HEADINGS {
        let end = |distance: i64, engine: Engine| {
            let start = glider((dx, dy), 0, (dx * (EDGE - distance), -dy * distance));
            let mut universe = crate::support::universe(&pattern(&start, "Life"), engine);
            assert_eq!(
                universe.advance(u64::MAX).unwrap_err().kind(),
                ErrorKind::OutOfRange
            );
            (
                4 * distance as u64 - universe.generation(),
                crate::support::cells(universe.cells()),
            )
        };
        assert_eq!(end(1 << 61, Engine::Tiles), end(100, Engine::Sparse));
    }
}

#[test]
fn flights_survive_cancelling_a_lack_of_memory_and_a_change_of_engine() {
    let (gun, mut rng) = (
        Pattern::named("gosper-glider-gun").unwrap(),
        Rng::with_seed(2),
    );
    let expected = |universe: &Universe| run(&gun, Engine::HashLife, universe.generation());
    let mut tiles = universe(&gun, Engine::Tiles);
    let stop = tiles.advance_with(1 << 40, |progress| match progress.generation() < 20_000 {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    });
    assert_eq!(stop.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_same(&tiles, &expected(&tiles), &mut rng);

    let mut tiles = universe(&gun, Engine::Tiles);
    for limit in [300 << 10, 400 << 10, 600 << 10] {
        tiles.set_memory_limit(limit);
        assert_eq!(
            tiles.advance(1 << 40).unwrap_err().kind(),
            ErrorKind::OutOfMemory
        );
        assert_same(&tiles, &expected(&tiles), &mut rng);
    }
    tiles.set_memory_limit(1 << 30);
    for engine in [
        Engine::Tiles,
        Engine::Sparse,
        Engine::Tiles,
        Engine::HashLife,
    ] {
        tiles.set_engine(engine).unwrap();
        tiles
            .advance(if engine == Engine::Sparse { 3 } else { 3001 })
            .unwrap();
        assert_same(&tiles, &expected(&tiles), &mut rng);
    }
}
