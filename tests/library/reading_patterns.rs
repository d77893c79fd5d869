//! Pattern files: their rule lines, their older forms, and what is said about them.

use std::io::Write;

use fastrand::Rng;
use lifeplane::{Engine, ErrorKind, Format, Input, Pattern, Rule};

use crate::support::*;

/// It has no symmetry, so any misreading shows.
const SAMPLE: [(i64, i64); 5] = [(0, 0), (1, 0), (2, 0), (3, 1), (1, 2)];

fn read(bytes: impl AsRef<[u8]>) -> lifeplane::Result<Input> {
    Input::read(bytes.as_ref(), None)
}

fn pattern_of(input: Input) -> Pattern {
    input.into_document().unwrap().pattern().clone()
}

fn remarks(input: &Input) -> String {
    input.remarks().collect::<Vec<_>>().join("\n")
}

/// Returns the remarks.
#[track_caller]
fn assert_is_sample(text: &str, rule: &str) -> String {
    let input = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let (remarks, pattern) = (remarks(&input), pattern_of(input));
    assert_eq!(
        normalised(&cells(pattern.cells())),
        Cells::from(SAMPLE),
        "{text:?}"
    );
    assert_eq!(pattern.rule().to_string(), rule, "{text:?}");
    remarks
}

#[track_caller]
fn assert_is_refused(text: &str, cause: &str) {
    let message = read(text).expect_err(text).to_string();
    assert!(message.contains(cause), "{text:?}: {message}");
}

/// The sample in each format that has tags, with `line` at each place where one may stand.
fn with_tag(line: &str) -> [String; 9] {
    [
        format!("{line}\nx = 4, y = 3\n3o$3bo$bo!"),
        format!("x = 4, y = 3\n{line}\n3o$3bo$bo!"),
        format!("x = 4, y = 3\n3o$\n{line}\n3bo$bo!"),
        format!("{line}\n3o$3bo$bo!"),
        format!("[M2]\n{line}\n***$...*$.*$"),
        format!("{line}\n[M2]\n***$...*$.*$"),
        format!("#Life 1.05\n{line}\n#P 0 0\n***\n...*\n.*"),
        format!("#Life 1.06\n{line}\n0 0\n1 0\n2 0\n3 1\n1 2"),
        format!("{line}\nxp2_1512"),
    ]
}

#[test]
fn a_rule_line_is_never_a_comment() {
    let lines = [
        "#R B36/S23",
        "#RB36/S23",
        "#rb36s23",
        "#r 23/36",
        "#R23/36",
        "#RS23/B36",
        "#RHighLife",
        "#R\tB36 / S23",
        "#Rule: B36/S23",
        "#rule = highlife",
    ];
    for text in lines.into_iter().flat_map(with_tag) {
        assert_eq!(assert_is_sample(&text, "B36/S23"), "");
    }
    let faulty = [
        "#RB39/S23",
        "#R B39/S23",
        "#R345/2/4",
        "#RWireWorld",
        "#R wireworld",
        "#RMAPAAA",
        "#R B36/S23 (HighLife)",
    ];
    for text in faulty.into_iter().flat_map(with_tag) {
        assert_is_refused(&text, "rule `");
    }
    for text in ["#Rake by X", "#Replicator", "#RLE", "#Rules", "#C B36/S23"]
        .into_iter()
        .flat_map(with_tag)
    {
        assert_eq!(assert_is_sample(&text, "B3/S23"), "");
    }
}

#[test]
fn a_rule_that_is_not_used_is_remarked_on() {
    let texts = [
        "#r 23/36\nx = 4, y = 3, rule = Life\n3o$3bo$bo!",
        "x = 4, y = 3, rule = Life\n#RB36/S23\n3o$3bo$bo!",
        "x = 4, y = 3\n3o$3bo$bo!\n#r 23/36",
        "#R B36/S23\nOOO\n...O\n.O",
        "#R B36/S23\n1,1,1,0\n0,0,0,1\n0,1,0,0",
    ];
    for text in texts {
        assert!(assert_is_sample(text, "B3/S23").contains("rule"), "{text}");
    }
    assert_eq!(
        assert_is_sample("#r 23/3\nx = 4, y = 3, rule = Life\n3o$3bo$bo!", "B3/S23"),
        ""
    );
}

#[test]
fn a_position_may_follow_the_header() {
    let pattern = pattern_of(read("x = 1, y = 1\n#CXRLE Pos=5,-7 Gen=3\no!").unwrap());
    assert_eq!(
        (cells(pattern.cells()), pattern.generation()),
        (Cells::from([(5, -7)]), 3)
    );
}

#[test]
fn a_second_rle_is_remarked_on() {
    let after = |rest: &str| assert_is_sample(&format!("x = 4, y = 3\n3o$3bo$bo!{rest}"), "B3/S23");
    for rest in [
        "\nx = 1, y = 1\no!",
        " x = 1, y = 1\no!",
        "\n\n2o$2o!",
        "\nOr: x = 1, y = 1, rule = Life o!",
    ] {
        assert!(after(rest).contains("more than one pattern"), "{rest}");
    }
    for rest in ["", "\nboo!", "\n[[ ZOOM 4 ]]", "\nFound at x = 3 in 1970!"] {
        assert_eq!(after(rest), "");
    }
}

#[test]
fn marks_are_remarked_on_and_state_six_needs_a_two_state_rule() {
    let history = |runs: &str| format!("x = 4, y = 3, rule = LifeHistory\n{runs}!");
    assert_eq!(assert_is_sample(&history("3A$3.A$.A"), "B3/S23"), "");
    assert!(assert_is_sample(&history("ACE$BD.A$.A"), "B3/S23").contains("marks"));
    for text in [&history("AF"), "[M2]\n#R LifeSuper\n1 1 6 0 0"] {
        for rule in [None, Some("LifeHistory"), Some("B36/S23Super")] {
            let error = Input::from_argument(text, rule).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            assert!(error.to_string().contains("state 6") && error.line().is_some());
        }
        let input = Input::from_argument(text, Some("Life")).unwrap();
        assert!(remarks(&input).contains("state 6 (F) is read as dead"));
        assert_eq!(pattern_of(input).population(), 1);
    }
}

#[test]
fn older_forms() {
    let texts = [
        "! a shape\n5k10h@!\nOOO\n...O\n.O",
        "! a shape\n@!\n23.3O\n26.O\n24.O",
        "! a shape\nOOO\n3.O\n.O",
        "3O\n3.O\n.O",
        "#R\n -2 -11\n -1 -11\n 0 -11\n 1 -10\n -1 -9",
        "#N shape\n#A\n0 0\n1 0\n#C more\n2 0\n3 1\n1 2",
        "x = 4, y = 3\n3o$3bo$bo2!",
        "x = 4, y = 3\n3o$3bo$bo12\n!",
    ];
    for text in texts {
        assert_eq!(assert_is_sample(text, "B3/S23"), "");
    }
    assert!(assert_is_sample("x = 4, y = 9\n3o$3bo$bo2!", "B3/S23").contains("count"));
    assert_is_sample("xp2_1512/b36s23", "B36/S23");
    let gap = pattern_of(read("! gap\n2O\n\n10.O").unwrap());
    assert_eq!(cells(gap.cells()), Cells::from([(0, 0), (1, 0), (10, 2)]));

    assert_is_refused("! x\n1k@!\n3O\n2.?", "line 4, column 3");
    assert_is_refused("! x\n.O.\n.0O", "line 3, column 2");
    assert_is_refused("! x\n99999999999O", "too many");
    assert_is_refused("xq4_153/b39s23", "rule `b39s23`");
}

#[test]
fn of_a_ship_list_the_first_is_read() {
    let first = "# 5S\n5, B36/S23, -1, 0, 4, 3o$3bo$bo!\n";
    assert_eq!(assert_is_sample(first, "B36/S23"), "");
    let remarks = assert_is_sample(&format!("{first}3, B2/S, 1, 0, 1, 3o!"), "B36/S23");
    assert!(
        remarks.starts_with("line 3: the list has more"),
        "{remarks}"
    );
    assert_is_refused("5, B39/S23, 1, 0, 4, 3o!", "column 4: rule `B39/S23`");
}

#[test]
fn cells_that_a_script_would_add_are_remarked_on() {
    for (script, adds) in [
        ("[[ PASTE 3o! 9 9 ]]", true),
        ("[[ ZOOM 4\n#C RANDOMIZE ]]", true),
        ("[[ ZOOM 4 PASTEMODE OR ]] PASTE this", false),
    ] {
        for text in [
            format!("#C {script}\nx = 4, y = 3\n3o$3bo$bo!"),
            format!("3o$3bo$bo!\n{script}"),
        ] {
            assert_eq!(
                assert_is_sample(&text, "B3/S23").contains("LifeViewer"),
                adds,
                "{text}"
            );
        }
    }
}

#[test]
fn what_stays_refused_is_named() {
    let texts = [
        ("#MCell 4.20\n#GAME Life\n#L 3A", "MCell"),
        ("\u{feff}#MCell 4.20\n#L 3A", "MCell"),
        ("[code]\n#MCell 4.20\n#L 3A\n[/code]", "MCell"),
        ("ov_p46", "no cells"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "no cells"),
        ("zz_LINEAR/b3s23", "no cells"),
    ];
    for (text, name) in texts {
        let error = Input::from_argument(text, None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{text}");
        assert!(error.to_string().contains(name), "{error}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn bytes_after_a_gzip_stream() {
    let mut npy: Vec<u8> = Vec::new();
    let sample = read("3o$3bo$bo!").unwrap().into_document().unwrap();
    sample.write(Format::Npy, &mut npy).unwrap();
    for file in [&b"3o$3bo$bo!"[..], b"[[1,1,1,0],[0,0,0,1],[0,1,0,0]]", &npy] {
        let (start, end) = (gzip(&file[..7]), gzip(&file[7..]));
        for (tail, is_remarked) in [(&[][..], false), (&[0; 40_000], false), (b"\n<html>", true)] {
            let input = read([&start, &end, tail].concat()).unwrap();
            assert_eq!(remarks(&input).contains("gzip"), is_remarked);
            assert_eq!(cells(pattern_of(input).cells()), Cells::from(SAMPLE));
        }
        for cut in 1..end.len() {
            assert!(read([&start, &end[..cut]].concat()).is_err(), "{cut}");
        }
    }
}

#[test]
fn lifelibs_states_and_timelines() {
    let nodes = "#R LifeHistory\n1 1 15 6 0\n1 7 14 0 9\n1 0 3 0 0\n2 1 2 3 0";
    let remarks = assert_is_sample(
        &format!("[M2]\n#CLL state-numbering lifelib\n{nodes}"),
        "B3/S23",
    );
    assert!(remarks.contains("marks") && !remarks.contains("state 6"));
    assert_is_refused(
        &format!("[M2]\n#CLL state-numbering golly\n{nodes}"),
        "state 15",
    );

    // The third frame is the first again, so its node is not the last.
    let timeline = "[M2]\n#FRAMES 3 100 2^4\n***$...*$.*$\n4 0 0 0 1\n*$\n4 0 0 3 3\n5 4 0 0 4\n#FRAME 0 2\n#FRAME 1 5\n";
    let whole = format!("{timeline}#FRAME 2 2");
    assert!(assert_is_sample(&whole, "B3/S23").contains("timeline"));
    assert_eq!(pattern_of(read(whole).unwrap()).generation(), 132);
    let died = pattern_of(read(format!("{timeline}#FRAME 2 0")).unwrap());
    assert_eq!((died.population(), died.generation()), (0, 132));
    assert_is_refused(timeline, "2 of 3 frames");
    assert_is_refused(&format!("{timeline}#FRAME 2 6"), "a node of this file");
    assert_is_refused("[M2]\n#FRAMES 2 0 2^64\n*$\n#FRAME 0 1\n#FRAME 1 1", "2^64");
}

#[test]
fn arguments() {
    let file = data("cases/rle-plain.rle");
    let arguments = [
        file.to_str().unwrap(),
        "3o$3bo$bo!",
        "xp2_1512/b3s23",
        "board = [[1,1,1,0],[0,0,0,1],[0,1,0,0]]",
        "np.array([[1.,1.,1.,0.],[0.,0.,0.,1.],[0.,1.,0.,0.]])",
        "{{1,1,1,0},{0,0,0,1},{0,1,0,0}}",
        "OOO\n...O\n.O",
    ];
    for argument in arguments {
        let pattern = pattern_of(Input::from_argument(argument, Some("Seeds")).unwrap());
        assert_eq!(
            normalised(&cells(pattern.cells())),
            Cells::from(SAMPLE),
            "{argument}"
        );
        assert_eq!(pattern.rule().to_string(), "B2/S");
    }
    for missing in [
        "gilder",
        "xq4_153.rle",
        "runs/[[1]].csv",
        "no/such (1)",
        "ov_p2.txt",
    ] {
        let error = Input::from_argument(missing, None).unwrap_err();
        assert_eq!(
            error.io_kind(),
            Some(std::io::ErrorKind::NotFound),
            "{error}"
        );
    }
    assert_eq!(Format::from_path("x.JSONL.gz"), Some(Format::Json));
}

#[test]
fn isotropic_hexagonal_rules() {
    const RING: [(i64, i64); 6] = [(-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)];
    let letters = [
        ("2o", "12"),
        ("2m", "13"),
        ("2p", "14"),
        ("3o", "123"),
        ("3m", "124"),
        ("3p", "135"),
        ("4o", "3456"),
        ("4m", "2456"),
        ("4p", "2356"),
    ];
    for (condition, _) in letters {
        let rule = format!("B{condition}/SH");
        assert_eq!(rule.parse::<Rule>().unwrap().to_string(), rule);
        for (name, places) in letters {
            for (turn, sense) in (0..6).flat_map(|turn| [(turn, 1), (turn, 5)]) {
                let ring = places
                    .bytes()
                    .map(|place| RING[(usize::from(place - b'1') * sense + turn) % 6]);
                // NE is no neighbour.
                let start = pattern(&ring.chain([(1, -1)]).collect(), &rule);
                let later = run(&start, Engine::Sparse, 1).to_pattern();
                assert_eq!(
                    cells(later.cells()).contains(&(0, 0)),
                    name == condition,
                    "{rule} on {name}"
                );
            }
        }
    }
    for (text, canonical) in [
        ("b2os2m34h", "B2o/S2m34H"),
        ("B2mo/S3-mp4ompH", "B2-p/S3o4H"),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical);
    }
    for faulty in ["B1o/SH", "B2a/SH", "B2o/S", "B2o/SV"] {
        assert!(faulty.parse::<Rule>().is_err(), "{faulty}");
    }
}

/// Only the grammar reads `.` and `A`, while the fast path takes most of `b` and `o`.
#[test]
fn the_fast_path_agrees_with_the_grammar() {
    let mut rng = Rng::with_seed(11);
    let outcome = |runs: &str| {
        read(format!("x = 0, y = 0\n{runs}!"))
            .map(|input| cells(pattern_of(input).cells()))
            .map_err(|error| (error.kind(), error.line(), error.column()))
    };
    let slowly = |runs: &str| outcome(&runs.replace('b', ".").replace('o', "A"));
    for _ in 0..1000 {
        let (mut runs, mut drawn, mut x, mut y) = (String::new(), Cells::new(), 0, 0);
        for _ in 0..rng.usize(..60) {
            let letter = rng.choice(*b"bbbbooooo$").unwrap();
            let longest = rng.choice([1, 3, 70, if letter == b'b' { 1 << 55 } else { 200 }]);
            let count: i64 = rng.i64(i64::from(letter == b'$')..=longest.unwrap());
            let zeros = rng.choice([0, 0, 0, 0, 2, 16, 17, 18, 25]).unwrap();
            let digits = if count == 1 && rng.bool() {
                String::new()
            } else {
                format!("{count:0zeros$}")
            };
            for c in digits.chars().chain([char::from(letter)]) {
                runs.push(c);
                runs.extend((rng.u8(..12) == 0).then_some('\n'));
            }
            runs.extend((rng.u8(..20) == 0).then_some(' '));
            match letter {
                b'$' => (x, y) = (0, y + count),
                b'b' => x += count,
                _ => {
                    drawn.extend((x..x + count).map(|x| (x, y)));
                    x += count;
                }
            }
        }
        assert_eq!(outcome(&runs).as_ref(), Ok(&drawn), "{runs}");
        assert_eq!(slowly(&runs), Ok(drawn), "{runs}");

        runs.insert(
            rng.usize(..=runs.len()),
            rng.choice(['?', ' ', '$', '#', '!']).unwrap(),
        );
        assert_eq!(outcome(&runs), slowly(&runs), "{runs}");
    }
}

#[test]
fn text_that_is_not_utf8_is_named_as_the_cause() {
    let latin1 = read(b"#O Andr\xe9\n3o$3bo$bo!").unwrap();
    assert!(remarks(&latin1).contains("save it as UTF-8"));
    assert_eq!(cells(pattern_of(latin1).cells()), Cells::from(SAMPLE));
    for text in ["x = 3, y = 1\n3o!", ".O\nOO", "0,1\n1,1", "[[0,1],[1,1]]"] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let unmarked = Vec::from_iter(text.encode_utf16().flat_map(unit));
            let message = read(&unmarked).unwrap_err().to_string();
            assert!(message.contains("save it as UTF-8"), "{text}: {message}");
            let marked = read([&unit(0xfeff)[..], &unmarked].concat()).unwrap();
            assert_eq!(pattern_of(marked).population(), 3);
        }
    }
}
