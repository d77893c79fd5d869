use std::io::{Read, Write};

use flate2::{Compression, write::GzEncoder};
use lifeplane::{Document, Engine, ErrorKind, Format, Pattern, Rect, Universe};

use crate::support::*;

#[test]
fn input_past_a_limit_is_refused() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&[b' '; 1 << 20]).unwrap();
    let inputs = [
        packer.finish().unwrap().repeat(5000),
        format!("x = 1, y = 1\n{}!", "999999999999o$".repeat(1000)).into(),
        format!("x = 1, y = 1\n{}!", "200000000o$".repeat(1000)).into(),
        format!("x = 1, y = 1\n{}!", "60000o$".repeat(100_000)).into(),
    ];
    for input in inputs {
        assert_eq!(
            Document::read(&input[..], None).unwrap_err().kind(),
            ErrorKind::TooLarge
        );
    }
    assert_eq!(
        Document::read(std::io::repeat(b' ').take(u64::MAX), None)
            .unwrap_err()
            .kind(),
        ErrorKind::TooLarge
    );
    for level in [63, 64, 200, 3000] {
        let corners = field_of_blinkers(level).replace("..***", "*");
        assert_eq!(
            corners.parse::<Pattern>().unwrap_err().kind(),
            ErrorKind::OutOfRange
        );
    }
    assert!("[".repeat(1_000_000).parse::<Pattern>().is_err());
}

#[test]
fn padding_beyond_the_plane_is_harmless() {
    let padding: String = (5..100)
        .map(|level| format!("{level} {} 0 0 0\n", level - 3))
        .collect();
    let block: Pattern = format!("[M2]\n**$**$\n4 1 0 0 0\n{padding}100 0 0 0 97")
        .parse()
        .unwrap();
    assert_eq!(block.bounds(), Rect::new((0, 1), 2, 2).ok());
}

#[test]
fn output_past_a_limit_is_refused_before_the_first_byte() {
    let stream = run(
        &Pattern::named("gosper-glider-gun").unwrap(),
        Engine::Auto,
        10u64.pow(15),
    )
    .to_pattern();
    let two_cells = Pattern::from_cells([(0, 0), (40_000, 40_000)]).unwrap();
    let listed =
        [Format::Rle, Format::Life106, Format::Cells, Format::Json].map(|format| (&stream, format));
    for (pattern, format) in listed
        .into_iter()
        .chain([(&two_cells, Format::Cells), (&two_cells, Format::Npy)])
    {
        let mut bytes = Vec::new();
        let error = Document::from(pattern.clone())
            .write(format, &mut bytes)
            .unwrap_err();
        assert_eq!((error.kind(), bytes.len()), (ErrorKind::TooLarge, 0));
        assert!(
            error.to_string().contains(".mc") && error.to_string().contains("window"),
            "{error}"
        );
    }
    let window = Rect::new((0, 0), 1 << 15, (1 << 15) + 1).unwrap();
    assert_eq!(
        Universe::default().snapshot(window).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn one_wide_row_is_written_as_it_is_walked() {
    /// Takes a few bytes, and is then full.
    fn start_of(pattern: &Pattern, format: Format) -> String {
        let mut bytes = [0; 200];
        let error = Document::from(pattern.clone())
            .write(format, &mut bytes[..])
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
        String::from_utf8(bytes.into()).unwrap()
    }
    // 2^18 cells in a row, 2^42 apart: a list of the squares that it crosses is as long at each of
    // 40 levels.
    let node = |k: u32| format!("{k} {0} {1} 0 0\n", k - 3, if k > 42 { k - 3 } else { 0 });
    let row: Pattern = format!("[M2]\n*$\n{}", (4..=60).map(node).collect::<String>())
        .parse()
        .unwrap();
    assert!(start_of(&row, Format::Rle).contains("\no4398046511103bo4398046511103bo"));
    let (x, y) = (-(1i64 << 59), 1 - (1i64 << 59));
    assert!(
        start_of(&row, Format::Life106).contains(&format!("\n{x} {y}\n{} {y}\n", x + (1 << 42)))
    );
}

#[test]
fn a_glider_on_any_torus_or_in_a_tube_runs_for_any_time() {
    let on = |grid: &str| {
        Pattern::named("glider")
            .unwrap()
            .with_rule(format!("Life:{grid}").parse().unwrap())
    };
    let after =
        |grid: &str, generations: u64| cells(run(&on(grid), Engine::Auto, generations).cells());
    // It moves a cell along the diagonal in every 4 generations.
    let moved = |shift: i64, width: i64, height: i64| -> Cells {
        let wrap = |at: i64, side: i64| {
            if side == 0 {
                at
            } else {
                (at + side / 2).rem_euclid(side) - side / 2
            }
        };
        on("T0,0")
            .cells()
            .map(|cell| {
                (
                    wrap(cell.x() + shift, width),
                    wrap(cell.y() + shift, height),
                )
            })
            .collect()
    };
    for (width, height) in [(101, 99), (0, 30), (31, 0)] {
        let grid = format!("T{width},{height}");
        assert_eq!(
            after(&grid, 10u64.pow(18)),
            moved(10i64.pow(18) / 4, width, height),
            "{grid}"
        );
    }

    // In a tube it still stops at the last generation before it would leave the plane.
    let mut universe = universe(&on("T0,30").translated(EDGE / 2, 0).unwrap(), Engine::Auto);
    assert_eq!(
        universe.advance(u64::MAX).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(universe.cells().map(|cell| cell.x()).max(), Some(EDGE - 1));
    assert_eq!(universe.generation() / 4, EDGE as u64 / 2 - 3);
}

#[test]
fn nothing_passes_the_planes_limit() {
    let mut glider = Pattern::named("glider").unwrap();
    for (x, y) in [(1, 1), (-1, 1), (-1, -1), (1, -1)] {
        for (dx, dy) in [(x * (EDGE - 40), 0), (0, y * (EDGE - 40))] {
            let start = glider.translated(dx, dy).unwrap();
            let stopped = ENGINES.map(|engine| {
                let mut universe = universe(&start, engine);
                assert_eq!(
                    universe.advance(1000).unwrap_err().kind(),
                    ErrorKind::OutOfRange,
                    "{engine}"
                );
                assert!(
                    universe
                        .cells()
                        .any(|cell| cell.x().abs().max(cell.y().abs()) == EDGE - 1)
                );
                universe.to_pattern()
            });
            assert!(
                stopped
                    .iter()
                    .all(|pattern| *pattern == stopped[0] && pattern.population() == 5)
            );
        }
        glider = glider.rotated_clockwise().unwrap();
    }
    let mut universe = Universe::new(&glider.translated(99, 99).unwrap()).unwrap();
    assert_eq!(
        universe.advance(u64::MAX).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(
        universe.set((EDGE, 0), true).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert!(!universe.get((i64::MIN, i64::MAX)));
}

#[test]
fn nothing_passes_the_last_generation() {
    for engine in ENGINES {
        let mut universe = universe(
            &Pattern::named("blinker")
                .unwrap()
                .with_generation(u64::MAX - 3),
            engine,
        );
        assert_eq!(
            universe.advance(4).unwrap_err().kind(),
            ErrorKind::OutOfRange
        );
        universe.advance(3).unwrap();
        assert_eq!(
            (universe.generation(), universe.bounds().unwrap().height()),
            (u64::MAX, 3)
        );
    }
}

#[test]
fn a_still_life_in_the_planes_corner_lasts_for_ever() {
    let block = Pattern::named("block")
        .unwrap()
        .translated(EDGE - 2, 1 - EDGE)
        .unwrap();
    for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
        assert!(
            run(&block, engine, u64::MAX).to_pattern() == block.clone().with_generation(u64::MAX)
        );
    }
}

#[test]
fn a_vast_macrocell_file_loads_runs_and_saves_in_little_memory() {
    let field: Pattern = field_of_blinkers(28).parse().unwrap();
    assert_eq!(field.population(), 3 << 50);
    let mut universe = Universe::new(&field).unwrap();
    universe.set_memory_limit(2 << 20);
    universe.advance(10u64.pow(15) + 1).unwrap();
    universe.set((7, 8), true).unwrap();
    assert_eq!(universe.population(), (3 << 50) + 1);
    assert_eq!(
        universe
            .snapshot(Rect::new((2, 3), 3, 3).unwrap())
            .unwrap()
            .to_string(),
        ".O.\n.O.\n.O.\n"
    );
    let whole = universe
        .snapshot_zoomed(universe.bounds().unwrap(), 3_000_001)
        .unwrap();
    assert!(whole.width() == 90 && whole.as_bytes().iter().all(|&cell| cell == 1));
    for (x, lit) in [(2, 0), (3, 1)] {
        let sliver = universe
            .snapshot_zoomed(Rect::new((x, 9), 1, 1 << 26).unwrap(), 1 << 22)
            .unwrap();
        assert_eq!(sliver.as_bytes(), [lit; 16]);
    }
    assert_eq!(universe.cells().take(5).count(), 5);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("field.mc");
    universe.to_pattern().save(&path).unwrap();
    assert!(path.metadata().unwrap().len() < 4000);
    assert_eq!(Pattern::load(&path).unwrap(), universe.to_pattern());
}
