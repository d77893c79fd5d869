use std::io::Write;

use fastrand::Rng;
use lifeplane::{Board, Document, Engine, Format, OutputFile, Pattern, Rect, Series};

use crate::support::*;

const FORMATS: [Format; 7] = [
    Format::Rle,
    Format::Macrocell,
    Format::Life106,
    Format::Cells,
    Format::Json,
    Format::Csv,
    Format::Npy,
];

fn written(document: &Document, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.write(format, &mut bytes).unwrap();
    bytes
}

/// What `format` keeps of `document` is the same in `copy`.
fn assert_kept(document: &Document, copy: &Document, format: Format) {
    let (before, after) = (document.pattern(), copy.pattern());
    match format {
        Format::Rle | Format::Macrocell => assert_eq!(before, after),
        Format::Life106 => assert_eq!(
            (cells(before.cells()), before.rule()),
            (cells(after.cells()), after.rule())
        ),
        _ => assert_eq!(
            document.to_board().unwrap(),
            copy.to_board().unwrap(),
            "{format:?}"
        ),
    }
    if format == Format::Cells {
        assert_eq!(
            (before.name(), before.author()),
            (after.name(), after.author())
        );
        assert!(before.comments().eq(after.comments()));
    }
}

#[test]
fn each_writers_output_reads_back_the_same() {
    let mut rng = Rng::with_seed(1);
    let notes = [
        "plain",
        "é ü 生",
        "",
        "  indented",
        "Name: other",
        "x = 1, y = 1, rule = B2/S",
        "2o$!",
        "[[0,1]]",
        "[code]",
        "```",
        "[M2]",
        "#Life 1.06",
        "XRLE Pos=9,9",
        "<html>",
        "a\nx = 9, y = 9\r9o!",
        "\x1b[2J\x07",
        "a\u{2028}b\u{85}c",
        "xs4_33",
        "a\u{a0}b\u{200b}c",
    ];
    for round in 0..300 {
        let (corner, width, height) = (
            anywhere(&mut rng),
            rng.choice([0, 1, 2, 3, 9, 150]).unwrap(),
            rng.i64(0..12),
        );
        let rule = rng
            .choice(["Life", "B2-a/S12", "B03/S23", "B2/S3H"])
            .unwrap();
        let mut pattern = pattern(&soup(&mut rng, corner, width, height), rule)
            .with_generation(rng.u64(..) >> rng.u32(..64));
        if round % 2 == 0 {
            let mut note = || rng.choice(notes).unwrap();
            pattern = pattern
                .with_name(note())
                .with_author(note())
                .with_comment(note())
                .with_comment(note());
        }
        let frame = Rect::new(
            (corner.0 - rng.i64(0..2), corner.1 - rng.i64(0..2)),
            width as u64 + 1,
            height as u64 + 1,
        )
        .unwrap();
        for document in [Document::new(&pattern, frame), pattern.into()] {
            for format in FORMATS {
                let bytes = written(&document, format);
                let copy = Document::read(&bytes[..], None)
                    .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&bytes)));
                assert_kept(&document, &copy, format);
                assert!(
                    format == Format::Npy
                        || !String::from_utf8(bytes)
                            .unwrap()
                            .contains(|c: char| c.is_control() && c != '\n')
                );
            }
        }
    }
}

#[test]
fn rle_is_written_as_other_programs_expect() {
    let glider = Pattern::from_cells([(1, -1), (2, 0), (0, 1), (1, 1), (2, 1), (40, 5)])
        .unwrap()
        .with_generation(7)
        .with_name("G");
    let text = String::from_utf8(written(&glider.into(), Format::Rle)).unwrap();
    assert_eq!(
        text,
        "#CXRLE Pos=0,-1 Gen=7\n#N G\nx = 41, y = 7, rule = B3/S23\nbo$2bo$3o4$40bo!\n"
    );
    let soup = pattern(&soup(&mut Rng::with_seed(2), (0, 0), 300, 20), "Life");
    let text = String::from_utf8(written(&soup.into(), Format::Rle)).unwrap();
    assert!(
        text.lines()
            .skip(2)
            .all(|line| line.len() <= 70 && line.ends_with(['b', 'o', '$', '!']))
    );
}

#[test]
fn files_saved_by_release_0_1_keep_opening() {
    let mut universe = run(
        &Pattern::named("gosper-glider-gun")
            .unwrap()
            .translated(-20, 3)
            .unwrap(),
        Engine::Sparse,
        45,
    );
    universe.set_rule("HighLife".parse().unwrap()).unwrap();
    let expected = Document::from(universe.to_pattern());
    for extension in [
        "rle", "rle.gz", "mc", "mc.gz", "lif", "cells", "json", "csv", "npy",
    ] {
        let path = data(&format!("saved/0.1/gun.{extension}"));
        assert_kept(
            &expected,
            &Document::load(&path, None).unwrap(),
            Format::from_path(&path).unwrap(),
        );
    }
}

#[test]
fn a_series_has_its_header_and_is_no_board() {
    let board = Board::from_rows(&[[0, 1, 1]]).unwrap();
    for format in [Format::Json, Format::Npy] {
        let mut series = Series::new(Vec::new(), format, 2).unwrap();
        series.push(&board).unwrap();
        assert!(series.push(&Board::default()).is_err());
        series.push(&board).unwrap();
        let bytes = series.finish().unwrap();
        assert!(
            Document::read(&bytes[..], None)
                .unwrap_err()
                .to_string()
                .contains("series")
        );
        if format == Format::Npy {
            assert!(bytes.starts_with(b"\x93NUMPY\x01\x00\x76\x00{'descr': '|u1', 'fortran_order': False, 'shape': (2, 1, 3), }"));
            assert_eq!(bytes[127..], [b'\n', 0, 1, 1, 0, 1, 1]);
        }
    }
    assert!(
        Series::new(Vec::new(), Format::Npy, 2)
            .unwrap()
            .finish()
            .is_err()
    );
}

#[test]
fn an_unfinished_file_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    std::fs::write(&path, "precious").unwrap();
    let mut file = OutputFile::create(&path).unwrap();
    file.write_all(&[b'x'; 1 << 20]).unwrap();
    drop(file);
    assert!(
        field_of_blinkers(40)
            .parse::<Pattern>()
            .unwrap()
            .save(&path)
            .is_err()
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert!(
        OutputFile::create(folder.path()).is_err()
            && OutputFile::create(folder.path().join("no/such.rle")).is_err()
    );
}

#[test]
fn a_file_with_a_failed_write_is_not_committed() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    let mut file = OutputFile::create(inner.join("a.txt")).unwrap();
    std::fs::remove_dir(&inner).unwrap();
    assert!(file.write_all(b"lost").is_err());
    std::fs::create_dir(&inner).unwrap();
    file.write_all(b"the rest").unwrap();
    assert!(file.commit().is_err() && inner.read_dir().unwrap().count() == 0);
    assert_eq!(
        Pattern::load(inner.join("a.txt")).unwrap_err().io_kind(),
        Some(std::io::ErrorKind::NotFound)
    );
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [usual, new, private, link] =
        ["usual", "new.rle", "private.rle", "link.rle"].map(|name| folder.path().join(name));
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    std::fs::write(&usual, "").unwrap();
    std::fs::write(&private, "").unwrap();
    std::fs::set_permissions(&private, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("private.rle", &link).unwrap();

    let glider = Pattern::named("glider").unwrap();
    glider.save(&new).unwrap();
    glider.save(&link).unwrap();
    assert_eq!(
        (mode(&new), mode(&private), link.is_symlink()),
        (mode(&usual), 0o640, true)
    );
    assert_eq!(Pattern::load(&private).unwrap(), glider);
}

#[test]
fn rle_on_a_grid_has_no_margin_outside_it() {
    for (rule, header) in [
        ("B3/S23:T8,6", "#CXRLE Pos=-4,-3\nx = 8, y = 6,"),
        ("B3/S23:P0,6", "#CXRLE Pos=-20,-3\nx = 40, y = 6,"),
    ] {
        let corners = pattern(&Cells::from([(-4, -3), (3, 2)]), rule);
        let document = Document::new(&corners, Rect::new((-20, -20), 40, 40).unwrap());
        let text = String::from_utf8(written(&document, Format::Rle)).unwrap();
        assert!(text.starts_with(header), "{text}");
        assert_eq!(text.parse::<Pattern>().unwrap(), corners);
    }
}

#[test]
fn hexagonal_letters_are_written_as_a_map_which_golly_reads() {
    for (rule, is_map) in [
        ("B2o/S2m34H", true),
        ("B2-p/S3H:T9,9", true),
        ("B2/S34H", false),
    ] {
        let start = pattern(&Cells::from([(0, 0), (1, 0)]), rule);
        for format in [Format::Rle, Format::Macrocell, Format::Life106] {
            let text = String::from_utf8(written(&start.clone().into(), format)).unwrap();
            assert_eq!(text.contains("MAP"), is_map, "{text}");
            assert_eq!(text.parse::<Pattern>().unwrap(), start);
        }
    }
}

#[test]
fn life_106_keeps_whether_the_background_is_alive() {
    let start = pattern(&Cells::from([(0, 0), (1, 0), (1, 1)]), "B017/S1");
    let mut file: Vec<u8> = Vec::new();
    let odd = run(&start, lifeplane::Engine::Auto, 3).to_pattern();
    Document::from(odd)
        .write(Format::Life106, &mut file)
        .unwrap();
    let read: Pattern = String::from_utf8(file).unwrap().parse().unwrap();
    let after = |pattern, more| cells(run(pattern, lifeplane::Engine::Auto, more).cells());
    assert_eq!(after(&read, 5), after(&start, 8));
}
