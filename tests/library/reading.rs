//! Telling what a file is, and refusing what is doubtful.

use lifeplane::{Document, ErrorKind, Input, Pattern, Point, Rect};

use crate::support::*;

/// It has no symmetry, so any misreading shows.
const SAMPLE: [(i64, i64); 5] = [(0, 0), (1, 0), (2, 0), (3, 1), (1, 2)];

pub fn read(bytes: impl AsRef<[u8]>) -> lifeplane::Result<Document> {
    Document::read(bytes.as_ref(), None)
}

fn assert_is_sample(text: &str, rule: &str) {
    let document = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(
        normalised(&cells(document.pattern().cells())),
        Cells::from(SAMPLE),
        "{text:?}"
    );
    assert_eq!(document.pattern().rule().to_string(), rule, "{text:?}");
}

#[test]
fn files_as_people_save_them() {
    let causes = [
        ("rle-gzip-truncated", "gzip stream ends early"),
        ("rle-html", "HTML page"),
        ("rle-zero-bytes", "empty"),
        (
            "rle-zero-dollar",
            "line 2, column 3: a count of 0 before `$`",
        ),
        (
            "rle-count-overflow",
            "line 2, column 2: the run count is too large",
        ),
        ("rle-stray", "line 2, column 6: unexpected `?`"),
        (
            "rle-truncated",
            "truncated: it has no `!`, and only 3 of 9 rows",
        ),
        ("rule-digit-nine", "`B39/S23`: a neighbour count of 9"),
        ("rule-grid-too-small", "outside the 3 by 2 grid"),
        ("rule-lifehistory-state6", "line 2, column 3: state 6 (F)"),
        (
            "rule-generations",
            "`345/2/4`: this is a Generations rule with 4 states",
        ),
        (
            "mc-truncated",
            "truncated: it has no single root, since node 3",
        ),
        ("array-ragged", "row 2 has 3 values, but the first has 4"),
        (
            "array-value-2",
            "row 2, column 3 (index [1][2]), the value `2`",
        ),
        ("cells-two-marks", "only `X` and `O`"),
        ("array-board-per-row", "flattened board of 9 cells"),
        ("several-boards", "a second pattern"),
        ("array-na-row", "`NA`"),
        ("array-unclosed", "the outer bracket is never closed"),
    ];
    for row in table("cases.tsv") {
        let (file, loaded) = (
            &row["file"],
            Pattern::load(data("cases").join(&row["file"])),
        );
        if row["expect"] == "error" {
            let (message, cause) = (
                loaded.unwrap_err().to_string(),
                causes.iter().find(|cause| file.starts_with(cause.0)),
            );
            assert!(
                message.contains(cause.unwrap().1) && message.contains(file),
                "{message}"
            );
            continue;
        }
        if row["expect"] == "said" {
            let input = Input::load(data("cases").join(file), None).unwrap();
            assert!(input.remarks().next().is_some(), "{file}");
            continue;
        }
        let pattern = loaded.unwrap();
        let pair = |text: &str| {
            text.split_once(',')
                .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
        };
        assert_eq!(
            normalised(&cells(pattern.cells())),
            row["cells"].split(' ').filter_map(pair).collect(),
            "{file}"
        );
        assert_eq!(
            (
                &pattern.rule().to_string(),
                &pattern.generation().to_string()
            ),
            (&row["rule"], &row["generation"]),
            "{file}"
        );
        if let Some(origin) = pair(&row["origin"]) {
            assert_eq!(
                pattern.bounds().unwrap().top_left(),
                Point::from(origin),
                "{file}"
            );
        }
    }
}

#[test]
fn an_error_shows_its_line_with_a_caret() {
    let error = read("#C é\r\nx = 4, y = 3\r\n3o$3b?$bo!").unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(3), Some(6)));
    assert!(
        error
            .to_string()
            .ends_with("\n 3 | 3o$3b?$bo!\n   |      ^"),
        "{error}"
    );
    let long = read(format!(
        "x = 1, y = 1\n{}\x1b[2J{}!",
        "bo".repeat(5000),
        "bo".repeat(5000)
    ))
    .unwrap_err()
    .to_string();
    assert!(long.len() < 300 && !long.contains('\x1b'), "{long}");
}

#[test]
fn an_error_that_ends_main_shows_its_message_and_no_fields() {
    let error = read("x = 3, y = 1\n2o?!").unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn rle_dialects() {
    let highlife = [
        "Code: Select all\n\nx = 4, y = 3, rule = B36/S23\n3o$3bo$bo!",
        "Code: Select allx = 4, y = 3, rule = B36/S23\n3o$3bo$bo!",
        "Look:\n```rle\nx = 4, y = 3, rule = B36/S23\n3o$3bo$bo!\n```\nNice, isn't it?",
        "> x = 4, y = 3, rule = B36/S23\n> 3o$3bo$bo!",
        "`x = 4, y = 3, rule = B36/S23 3o$3bo$bo!`",
        "Here it is: x = 4, y = 3, rule = B36/S23 3o$3bo$bo!",
        "X=4,Y=3,Rule=b36/s23,\n3o$3bo$bo!",
        "x = 4, y = 3, color = 1, rule = B36 / S23, h = 2\n3o$3bo$bo!",
        "x = 4, y = 3,\nrule = HighLife\n3o$3\nbo$\n#C half way\nbo!",
        "#r 23/3\nx = 4, y = 3, rule = 23/36\n3o $ 3bo $ bo ! x = 1, y = 1\no! [[ ZOOM 4 ]]",
        "x = 4, y = 3, rule = B36/S23Super\nApAE$2BDA$.A!",
        "#r 23/36\n3o$3bo$bo!",
        "\u{feff}x\u{a0}=\u{a0}4, y = 3, rule = B36/S23\r3o$3b\u{200b}o$bo!\x1a",
    ];
    highlife
        .iter()
        .for_each(|text| assert_is_sample(text, "B36/S23"));
    let life = [
        "wow\n3o$3bo$bo!",
        "ooo$bbbo$bo",
        "3o$3bo$bo!\nx = 1, y = 1, rule = B2/S\no!",
        "3o$\n3bo$\nbo!",
    ];
    life.iter()
        .for_each(|text| assert_is_sample(text, "B3/S23"));
    assert_is_sample(
        "x = 4, y = 3, rule = Day and Night 3o$3bo$bo!",
        "B3678/S34678",
    );
    assert_is_sample("x = 4, y = 3, rule = B3/S23 3o $3bo$bo!", "B3/S23");
    assert_is_sample(
        "x = 4, y = 3, rule = B3/S23:T10, 8\n3o$3bo$bo!",
        "B3/S23:T10,8",
    );
}

#[test]
fn pictures_lists_and_trees() {
    let texts = [
        "My pattern\n\n!Name: x\nooo\n...o\n.o",
        "```\n***.\n...*\n.*..\n```\nThat was it.",
        "    OOO\n    ...O\n    .O",
        "###.\n...#\n.#..",
        "OOO\n   O\n O",
        "#P 5 5\n***\n...*\n.*",
        "A title\n#life 1.06\n0 0\n1\t0\n\n2, 0\n3 1\n+1 2",
        "[code][M2]\n***$...*$.*$\n[/code]",
        "[M2]\n#R LifeHistory\n1 1 3 2 0\n1 5 4 0 1\n1 0 1 0 0\n2 1 2 3 0",
        "# an apgcode\nXP2_1512\n",
    ];
    texts
        .iter()
        .for_each(|text| assert_is_sample(text, "B3/S23"));
}

#[test]
fn lists_of_cells_keep_their_place() {
    let texts = [
        "x,y\n1,0\n1,1",
        "row col\n0 1\n1 1",
        "A\nx,y\n1,0\n1,1",
        "Box\n\nx, y\n1 0\n1 1",
        "Generation 10,\n,\nx,y\n1,0\n1,1",
        "x,y,age\n1,0,7\n1,1,",
        "id,name,y,x\n0,\"a, b\",0,1\n1,c d,1,1",
        "   Unnamed: 0  x  y\n0           0  1  0\n1           1  1  1",
        "| x | y |\n|---|---|\n| 1 | 0 |\n| 1 | 1 |",
        ",x,y\n0,1,0\n1,1,1",
        "x;y;alive\n0;0;0\n1;0;1\n1;1;1",
        "live = {(1, 0), (np.int64(1), np.int64(1))}",
    ];
    for text in texts {
        let found = cells(read(text).unwrap().pattern().cells());
        assert_eq!(found, Cells::from([(1, 0), (1, 1)]), "{text:?}");
    }
    assert_is_sample("[(0, -1), (1, -1), (2, -1),\n (3, 0), (1, 1)]", "B3/S23");
}

#[test]
fn a_further_column_gets_a_note_unless_the_table_is_a_board() {
    let input = Input::read("x,y,t\n0,0,0\n5,0,1".as_bytes(), None).unwrap();
    assert!(input.remarks().any(|remark| remark.contains("`t`")));
    let board = Input::read("x,y,z\n0,0,0\n1,0,1".as_bytes(), None).unwrap();
    assert_eq!(board.stack().unwrap().shape(), [2, 3]);
}

#[test]
fn equal_pictures_are_frames_or_get_a_remark() {
    let input = |text: &str| Input::read(text.as_bytes(), None).unwrap();
    for text in [
        ".O\nO.\n\nOO\n..\n",
        "!Name: a\n.O\nO.\n\n!Name: a\nOO\n..\n",
    ] {
        let input = input(text);
        let boards = input.stack().unwrap().boards();
        let pictures: Vec<String> = boards.map(|board| board.to_string()).collect();
        assert_eq!(pictures, [".O\nO.\n", "OO\n..\n"]);
    }
    for (text, remarks) in [
        ("OO\nOO\n\nOO\nOO", 1),
        ("!Name: a\nO.\nOO\n\nO.\nOO", 1),
        ("O\nOO\n\nO\nOO", 0),
    ] {
        assert_eq!(input(text).remarks().count(), remarks, "{text:?}");
        assert_eq!(read(text).unwrap().to_board().unwrap().height(), 5);
    }
}

/// Read again from each line or bracket, these would take hours.
#[test]
fn long_preambles_are_read_once() {
    let comments = "\n".repeat(300_000) + &"#C\n".repeat(300_000) + "OOO\n";
    assert_eq!(read(comments).unwrap().pattern().population(), 3);
    assert!(read("(/* ".repeat(300_000)).is_err());
}

#[test]
fn doubtful_input_is_refused_with_its_cause() {
    let refused = [
        ("[[0,1]]\n[[1,0]]", "series"),
        ("[[[0,1]],[[1,0]]]", "series"),
        ("[[0,1],[1,0]],[1,1]]", "closing bracket"),
        ("[[0 1 ... 0]\n ...\n [1 0 ... 1]]", "left out"),
        ("[0,1,0]", "a row in brackets"),
        ("[[0,1},{1,0]]", "unexpected `}`"),
        ("[[0,,1]]", "unexpected `,`"),
        ("0,1,x\n1,1,0", "row 1, column 3"),
        ("O,1,0\n1,1,0", "row 1, column 1"),
        ("#N/A,1,0\n1,1,0", "`#N/A`"),
        ("1,1,0\n#DIV/0!,1,0", "row 2, column 1"),
        ("1\t\t\n\t1\t\n\t\t1", "missing"),
        ("1,1,1\n,,\n1,1,1", "this row is empty"),
        ("x = 3, y = 3\nboboo!", "single quotes"),
        ("x = 3, y = 3\nbo$2bo$3o\nsorry", "there is no `!`"),
        (
            "#N Glider #C foo x = 3, y = 3 bo$2bo$3o!",
            "line ends were lost",
        ),
        ("```\n3o$3b1\n```\né", "inside a count"),
        ("nan,1,0\n1,1,0", "`nan`"),
        ("01O\n110", "`O`"),
        ("0,,1\n1,1,0", "missing"),
        (",1,1\n1,1,0", "no value in this column"),
        ("0,1\n1,0\nTotal,2", "`Total`"),
        (
            "generation,population,x,y,width,height\n0,1,0,0,1,1",
            "statistics",
        ),
        (
            "x = four, y = 3, rule = B36/S23\n3o$3bo$bo!",
            "damaged header",
        ),
        ("x = 4, y = 3, rule = B3/S23 Wire\n3o$3bo$bo!", "line 1"),
        ("x = 4, y = 3\n3o$3bo$b1", "inside a count"),
        ("x = 4, y = 3\n3o$3 bo$bo!", "after the count"),
        ("x = 4, y = 3\n3A$3.C$.A!", "no cell state 3"),
        ("#CXRLE Pos=1;\nx = 1, y = 1\no!", "x and y"),
        (
            "#CXRLE Gen=18446744073709551616\nx = 1, y = 1\no!",
            "below 2^64",
        ),
        (
            "#CXRLE Pos=4611686018427387903,0\nx = 2, y = 1\n2o!",
            "off the plane",
        ),
        ("3o$3b?$bo!", "column 6"),
        ("!Name: x\n.O.\n.?O", "line 3, column 2"),
        ("* *\n* *", "spaces"),
        ("XOX\nOOX", "only `X` and `O`"),
        ("-----\n.O.\nOO.", "unexpected `-`"),
        ("!Name: a\nOO\n\n!Name: b\nO.", "a second pattern"),
        ("!Name: a\nOO\n!Name: a\nO.O", "a second pattern"),
        ("NA,NA\n0,1", "`NA`"),
        ("#N/A,#N/A\n0,1", "`#N/A`"),
        (",0,0\n1,1,0", "no value in this column"),
        ("id,delta,stop.1,stop.2\n1,1,0,1", "flattened board"),
        ("3 3\n.O.\nOO.", "2 rows of 3 cells"),
        ("P1 3 2 0 1 0 1", "has 4 cells"),
        ("B = [0 1; 1]", "ragged"),
        ("[\n0,\n1\n]", "a row in brackets"),
        ("[[0,1],[2,0]]", "`2`"),
        ("{(0, 1), (2, 0.5)}", "whole number"),
        ("x,y\n0,1\n2", "each column"),
        ("[[0,1], /* open", "never closed"),
        ("```\n.O\n```\n```\nO.\n```", "second code block"),
        ("#Life 1.06\n0 0\n1 1.5", "line 3"),
        ("#Life 1.06\n0 0\n1-1", "line 3"),
        ("[M2]\n4 2 0 0 0\n**$", "not defined"),
        ("[M2]\n**$\n5 1 0 0 0", "level"),
        ("[M2]\n*********$", "8 by 8"),
        ("xs7_178", "do not match"),
        ("xs4_33\nxq4_153", "one pattern"),
        ("#C only a comment", "no pattern"),
        ("Dear all, here is my pattern.", "no pattern"),
    ];
    for (text, cause) in refused {
        let message = read(text)
            .map(|document| format!("{document:?}"))
            .unwrap_or_else(|error| format!("error: {error}"));
        assert!(
            message.starts_with("error") && message.contains(cause),
            "{text:?}: {message}"
        );
    }
}

#[test]
fn a_given_rule_replaces_the_files_own() {
    let read =
        |text: &str, rule: &str| Document::read(text.as_bytes(), Some(rule.parse().unwrap()));
    let centred = read("x = 4, y = 3, rule = Unheard\n3o$3bo$bo!", "Life:T10").unwrap();
    assert_eq!(centred.frame(), Rect::new((-2, -1), 4, 3).ok());
    assert_eq!(
        read("x = 2, y = 1, rule = LifeHistory\nBC!", "Seeds")
            .unwrap()
            .pattern()
            .population(),
        1
    );
    assert_eq!(
        read("x = 2, y = 1, rule = WireWorld\nAB!", "Life")
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidInput
    );
}
