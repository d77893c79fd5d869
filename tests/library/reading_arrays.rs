//! Arrays, as programs print and save them.

use lifeplane::{Board, Input};

use crate::reading::read;

#[test]
fn arrays_keep_their_margins() {
    let texts = [
        "Input: board = [[0,1,0],[1,1,0]]",
        "x = [[0,1,0],[1,1,0]]",
        "array([[0., 1., 0.],\n       [1., 1., 0.]], dtype=float32)",
        "[[False  True\n  False]\n [ True  True False]]",
        "np.array([[0, 1, 0], # top\n [1, 1, 0]])",
        "int b[2][3] = {{0,1,0}, /* next */ {1,1,0}};",
        "let b = vec![vec![0,1,0], vec![1,1,0]];",
        "((0,1,0),(1,1,0))",
        "{\"board\": [[\"0\",\"1\",\"0\"],[\"1\",\"1\",\"0\"]]}",
        "010\n110",
        "Input: board = [[0,1,0],[1,1,0]]\nOutput: [[1,1,0],[1,1,0]]",
        "   a  b  c\n0  0  1  0\n1  1  1  0",
        "id,a,b,c\n0,0,1,0\n1,1,1,0",
        "My board\n0 1 0\n1 1 0",
        "0,1,0\n,,\n1,1,0",
        "My board\n010\n\n110",
        "0\t1\t0\n1\t1\t0\n",
        "FALSE;TRUE;FALSE\r\nTRUE;TRUE;FALSE\r\n;;\r\n",
        "sep=;\n0,0;1,0;0,0\n1,0;1,0;0,0",
        "Generation 0,,\n,,\na,b,c\n\"0\",\"1\",\"0\"\n1,1,0",
        "0,1,2\n0,1,0\n1,1,0",
        ",0,1,2\n0,0,1,0\n1,1,1,0",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",1,1,0",
        "   0  1  2\n0  0  1  0\n1  1  1  0",
        "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 1 | 1 | 0 |",
        "# saved by numpy\n0 1 0\n1 1 0",
        ".O.\nOO.",
        "-X-\nXX-",
        "_#_\n##_",
        "-#-\n##-",
        ".+.\n++.",
        ".  1  .\n1  1  .",
        "Generation 0:\n2 3\n.*.\n**.",
        "3 2\n010\n110",
        "2,3\n0,1,0\n1,1,0",
        "P1\n# wrapped\n3 2\n0101\n1 0",
        "B = [0 1 0; 1 1 0];",
        "B = logical([0, 1, 0; % top\n 1, 1, 0])",
        "B = [0 1 0\n     1 1 0]",
        "[[np.int64(0), np.float32(1.0), np.False_], [np.True_, np.uint8(1), 0]]",
        "Unnamed: 0,0,1,2\n0,0,1,0\n1,1,1,0",
        ",Unnamed: 0,0,1,2\n0,0,0,1,0\n1,1,1,1,0",
        "   Unnamed: 0  0  1  2\n0           0  0  1  0\n1           1  1  1  0",
        "|    |   0 |   1 |   2 |\n|---:|----:|----:|----:|\n|  0 |   0 |   1 |   0 |\n|  1 |   1 |   1 |   0 |",
        "x = 3, y = 2\nbo$2o!",
    ];
    for text in texts {
        assert_eq!(
            text.parse::<Board>()
                .map(|board| board.to_rows())
                .map_err(|error| error.to_string()),
            Ok(vec![vec![0, 1, 0], vec![1, 1, 0]]),
            "{text:?}"
        );
    }
    assert_eq!("[]".parse::<Board>().unwrap(), Board::default());
}

#[test]
fn narrow_frames_as_pandas_writes_them() {
    let two_columns = [
        ",0,1\n0,0,1\n1,1,1\n",
        "\t0\t1\n0\t0\t1\n1\t1\t1\n",
        "   0  1\n0  0  1\n1  1  1",
        "|    |   0 |   1 |\n|---:|----:|----:|\n|  0 |   0 |   1 |\n|  1 |   1 |   1 |",
        "|   0 |   1 |\n|----:|----:|\n|   0 |   1 |\n|   1 |   1 |",
        "0,1\n1,1",
        "[(0, 1), (1, 1)]",
    ];
    let one_column = [
        ",0\n0,1\n1,0\n",
        "\t0\n0\t1\n1\t0\n",
        "   0\n0  1\n1  0",
        "|    |   0 |\n|---:|----:|\n|  0 |   1 |\n|  1 |   0 |",
        "Unnamed: 0,0\n0,1\n1,0",
    ];
    for (texts, picture) in [(&two_columns[..], ".O\nOO\n"), (&one_column, "O\n.\n")] {
        for text in texts {
            let board = text.parse::<Board>().map_err(|error| error.to_string());
            assert_eq!(
                board.map(|it| it.to_string()),
                Ok(picture.into()),
                "{text:?}"
            );
        }
    }
}

#[test]
fn what_a_table_skips_gets_a_remark() {
    let remarks = |text: &str| -> String {
        let input = Input::read(text.as_bytes(), None).unwrap();
        input.remarks().collect()
    };
    assert!(remarks("0,1\n1,1\n\n0,1\n\n1,0").contains("one board"));
    assert!(remarks("0,1,\n1,1,").contains("empty column"));
    assert_eq!(remarks("0,1\n\n1,1\n\n0,1"), "");
}

#[test]
fn further_examples_get_a_remark() {
    let example = "Example:\nInput: board = [[1,1],[1,0]]\nOutput: [[1,1],[1,1]]\n";
    let input = Input::read(example.repeat(2).as_bytes(), None).unwrap();
    let remarks: Vec<&str> = input.remarks().collect();
    assert_eq!(remarks, ["only the first of 2 examples is read"]);
}

fn npy(descr: &str, fortran: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        values,
    ]
    .concat()
}

#[test]
fn npy_of_any_type_and_order() {
    let values = [0u8, 1, 0, 1, 1, 0];
    let files = [
        npy("|b1", "False", "(2, 3)", &values),
        npy("|b1", "False", "(2, 3)", &values.map(|v| v * 255)),
        npy("|u1", "True", "(2, 3)", &[0, 1, 1, 1, 0, 0]),
        npy(
            "<i8",
            "False",
            "(2, 3)",
            values.map(|v| i64::from(v).to_le_bytes()).as_flattened(),
        ),
        npy(
            ">i2",
            "False",
            "(2, 3)",
            values.map(|v| i16::from(v).to_be_bytes()).as_flattened(),
        ),
        npy(
            ">f4",
            "False",
            "(2, 3)",
            values.map(|v| f32::from(v).to_be_bytes()).as_flattened(),
        ),
        npy(
            "<f8",
            "False",
            "(2, 3)",
            [-0.0, 1.0, 0.0, 1.0, 1.0, 0.0f64]
                .map(f64::to_le_bytes)
                .as_flattened(),
        ),
    ];
    for file in files {
        assert_eq!(
            read(file).unwrap().to_board().unwrap().to_string(),
            ".O.\nOO.\n"
        );
    }
    let refused = [
        (npy("|u1", "False", "(1, 2, 3)", &values), "series"),
        (npy("|u1", "False", "(6,)", &values), "2 dimensions"),
        (npy("|u1", "False", "(3, 3)", &values), "truncated"),
        (
            npy("|u1", "True", "(2, 2)", &[0, 2, 0, 0]),
            "row 2, column 1",
        ),
        (
            npy("<c8", "False", "(1, 1)", &[0; 8]),
            "bool, integer or float",
        ),
    ];
    for (file, cause) in refused {
        assert!(
            read(file).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
}

fn remarks(text: &str) -> String {
    let input = Input::read(text.as_bytes(), None).unwrap();
    input.remarks().collect()
}

#[test]
fn a_rule_beside_a_board_is_its_rule() {
    for text in [
        r#"{"grid": [[0,1,0],[1,1,0]], "rule": "B36/S23"}"#,
        r#"{"birth": [3, 6], "survival": [2, 3], "board": [[0,1,0],[1,1,0]]}"#,
        r#"{"cells": [[0,1,0],[1,1,0]], "rules": {"born": [6, 3], "survive": [2, 3]}}"#,
        "{'Rule': 'HighLife', 'live': {(1, 0), (0, 1), (1, 1)}}",
        "rule = \"23/36\"\nboard = [[0,1,0],[1,1,0]]",
    ] {
        let document = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let pattern = document.pattern();
        assert_eq!(
            (pattern.rule().to_string().as_str(), pattern.population()),
            ("B36/S23", 3),
            "{text}"
        );
    }
    for bad in [r#""rule": "B39/S23""#, r#""birth": [36], "survival": []"#] {
        let text = format!(r#"{{{bad}, "grid": [[0,1,0]]}}"#);
        assert!(read(&text).unwrap_err().to_string().contains("count of 9"));
        assert!(Input::read(text.as_bytes(), Some(Default::default())).is_ok());
    }
}

#[test]
fn pairs_are_places_unless_they_fill_the_size_beside_them() {
    let rows = |text: &str| text.parse::<Board>().unwrap().to_rows();
    let cells = r#""cells": [[1, 0], [0, 1], [1, 1]]"#;
    assert_eq!(
        rows(&format!(r#"{{{cells}, "width": 3, "height": 3}}"#)),
        [[0, 1, 0], [1, 1, 0], [0, 0, 0]]
    );
    assert_eq!(
        rows(&format!(r#"{{"width": 2, "height": 3, {cells}}}"#)),
        [[1, 0], [0, 1], [1, 1]]
    );
}

#[test]
fn arrays_that_may_mean_something_else_get_a_note() {
    for doubtful in ["[(0,0),(0,1),(1,0),(1,1)]", r#"{"cells": [[0,0],[0,1]]}"#] {
        assert!(remarks(doubtful).contains("rows of a board"), "{doubtful}");
    }
    assert!(remarks("[[[0],[1]],[[1],[1]]]").contains("channel"));
    for plain in [
        "[[0,0],[0,1]]",
        "[(0,0,1),(0,1,1)]",
        "[[0],[1]]",
        "[(0,0),(0,2)]",
    ] {
        assert_eq!(remarks(plain), "", "{plain}");
    }
}

#[test]
fn pairs_in_every_form_are_the_same_cells() {
    let wanted = lifeplane::Pattern::from_cells([(3, -2), (4, 10), (0, 1)]).unwrap();
    for text in [
        "(3, -2)\n(4, 10)\n(0, 1)",
        "Live cells:\n(3,-2),\n(4,10),\n(0,1),\n",
        "3 -2\n4 10\n0 1",
        "0,1\r\n3,-2\r\n4,10\r\n",
        "[0, 1]\n[3, -2]\n[4, 10]",
        "3\n3 -2\n4 10\n0 1",
        "3\n4 10\n3 -2\n0 1",
        "x,y\n3E+00,-2E+00\n4.0,1.00E+01\n0E+00,1",
        "3.000000000000000000e+00 -2.000000000000000000e+00\n4e0 1e1\n0 1",
        r#"{"alive": [[3,-2],[4,10],[0,1]]}"#,
        r#"{"size": 12, "pattern": [[3,-2],[4,10],[0,1]]}"#,
        "vector<pair<int,int>> live = {{3,-2},{4,10},{0,1}};",
    ] {
        let document = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!(document.pattern().same_cells(&wanted), "{text}");
        assert_eq!(remarks(text), "", "{text}");
    }
    assert!(remarks("0,1\n1,2\n1,0").contains("x and y"));
    assert!(
        read("3 4\n5 6\n7")
            .unwrap_err()
            .to_string()
            .contains("line 3")
    );
    assert!(read("x,y\n1.5E+00,2").is_err());
    assert!(
        read("[[0,1],[2,1]]")
            .unwrap_err()
            .to_string()
            .contains("write a set")
    );
}

#[test]
fn numbers_above_a_board_are_its_size_or_get_a_note() {
    let rows = "0110\n1001\n0110";
    let tall = "0000000001\n".repeat(10);
    for (above, board, unused) in [
        ("3\n4", rows, None),
        ("4 3\n25", rows, Some("25")),
        ("25\n3x4", rows, Some("25")),
        ("3 4 25", rows, Some("25")),
        ("7", rows, Some("7")),
        ("100", "0 1\n1 1", Some("100")),
        ("2", "0 1\n1 1", None),
        ("3 2", "0 1\n1 1\n1 0", None),
        ("10\n10", &tall, None),
    ] {
        let text = format!("{above}\n{board}");
        assert_eq!(
            text.parse::<Board>().unwrap(),
            board.parse().unwrap(),
            "{text}"
        );
        let said = remarks(&text);
        assert!(
            unused.map_or(said.is_empty(), |number| said.contains(number)),
            "{text}: {said}"
        );
    }
    assert_eq!("10\n10\n01".parse::<Board>().unwrap().height(), 3);
    for (bad, cause) in [
        ("120\n010", "`2`"),
        ("0 2 1\n0 1 0", "`2`"),
        ("5\n4\n0110", "size"),
    ] {
        assert!(read(bad).unwrap_err().to_string().contains(cause), "{bad}");
    }
}

#[test]
fn a_board_drawn_with_spaces_keeps_its_margins() {
    for blinker in [
        "   \n###\n   \n",
        "Generation zero:\n   \n***\n   ",
        "   \r\nOOO\r\n   \r\n\r\n",
    ] {
        assert_eq!(
            blinker.parse::<Board>().unwrap().to_string(),
            "...\nOOO\n...\n",
            "{blinker:?}"
        );
    }
}
