//! `step` on the plane, and with many answers to check.

use crate::{lifeplane, lifeplane_in, output};

const BLINKER: &str = "{(0,1), (1,1), (2,1)}";
const UPRIGHT: &str = "{(1, 0), (1, 1), (1, 2)}\n";

#[test]
fn every_kind_of_list_comes_back_whole_as_a_set() {
    for list in [
        BLINKER,
        "[(0, 1), (1, 1), (2, 1)]",
        "x,y\n0,1\n1,1\n2,1",
        "3\n0 1\n1 1\n2 1",
        "#Life 1.06\n0 1\n1 1\n2 1",
        r#"{"liveCells": [[0,1],[1,1],[2,1]]}"#,
    ] {
        assert_eq!(output("step", list), UPRIGHT, "{list}");
        assert_eq!(output("step --edges infinite", list), UPRIGHT, "{list}");
    }
    assert_eq!(output("step --edges dead", BLINKER), "{(1, 1)}\n");
    assert_eq!(output("step {}", ""), "set()\n");
}

#[test]
fn every_output_has_all_of_a_set() {
    let step = |options: &str| output(&format!("step {options}"), BLINKER);
    assert_eq!(step("--to json"), "[[1],[1],[1]]\n");
    assert_eq!(
        step("--every 1 --to csv"),
        "0,0,0\n1,1,1\n0,0,0\n\n0,1,0\n0,1,0\n0,1,0\n"
    );
    assert_eq!(
        step("--times 1,0,1").lines().collect::<Vec<_>>(),
        [UPRIGHT.trim(), "{(0, 1), (1, 1), (2, 1)}", UPRIGHT.trim()]
    );
    assert_eq!(step("--to life106"), "#Life 1.06\n1 0\n1 1\n1 2\n");
    assert!(step("--to stats").ends_with("\n1,3,1,0,1,3\n"));
    assert_eq!(step("--populations --every 1"), "[3,3]\n");
    assert_eq!(step("--populations --against {(1,1)}"), "3\n");
    assert_eq!(step("--window 0,0,3,1"), "{(1, 0)}\n");
    assert!(step("--explain").contains("(1, 0)  a dead cell with 3 live neighbours is born"));
    assert!(step("--to gif").starts_with("GIF89a") && step("--every 1 --to png").contains("fcTL"));
}

#[test]
fn cells_far_apart_need_no_array() {
    let far = 10i64.pow(15);
    let start = format!("{{(0,1),(1,1),(2,1),({far},-{far})}}");
    assert_eq!(output("step -g 1000001", &start), UPRIGHT);
    assert_eq!(output("step --populations --every 1", &start), "[4,3]\n");
    assert!(output("step --explain", &start).contains("0 live neighbours dies"));
    assert!(
        lifeplane("step -g 0 --to json", &start)
            .err
            .contains("as a set")
    );
}

#[test]
fn an_array_stays_a_window_and_formats_with_a_position_get_the_plane() {
    let step = |more: &str| {
        lifeplane(
            &format!("step -g 40 --edges infinite{more}"),
            "010\n001\n111",
        )
    };
    assert_eq!(step("").out, "[[0,0,0],[0,0,0],[0,0,0]]\n");
    assert!(step("").err.contains("5 live cells lie outside"));
    assert_eq!(
        step(" --to set").out,
        "{(11, 10), (12, 11), (10, 12), (11, 12), (12, 12)}\n"
    );
    assert!(
        step(" --to rle").out.contains("10$11bo$12bo$10b3o!") && step(" --to rle").err.is_empty()
    );
    assert_eq!(step(" --to set --window 0,0,12,11").out, "{(11, 10)}\n");
}

#[test]
fn each_line_may_be_a_board_of_its_own_size_or_a_set() {
    let cases = format!("[[1,1],[1,0]]\n[[1,1,1]]\n{BLINKER}\nset()\n[[1]]\n");
    let right = format!("[[1,1],[1,1]]\n[[0,1,0]]\n{UPRIGHT}set()\n[[0]]\n");
    assert_eq!(output("step", &cases), right);
    assert_eq!(output("run - --frame 2 -g 1 --to set", &cases), UPRIGHT);
    assert!(
        lifeplane("step --to csv", &cases)
            .err
            .contains("only as json or set")
    );

    let folder = tempfile::tempdir().unwrap();
    let check = |answers: &str, options: &str| {
        std::fs::write(folder.path().join("a"), answers).unwrap();
        lifeplane_in(folder.path(), &format!("step --check a{options}"), &cases)
    };
    assert_eq!(check(&right, "").out, "All 5 answers are right.\n");
    let wrong = right
        .replace("[[1,1],[1,1]]", "[[0,0],[1,1]]")
        .replace("[[0,1,0]]", "[[1,1,0]]");
    let done = check(&wrong, " --json");
    let report: serde_json::Value = serde_json::from_str(&done.out).unwrap();
    let figures =
        ["cases", "wrong", "cells", "wrong_cells"].map(|key| report[key].as_u64().unwrap());
    assert_eq!((done.status, figures), (Some(1), [5, 2, 11, 3]));
    assert_eq!(report["case"].to_string(), "[[1,1,1]]");
    assert!(
        check(&wrong, "")
            .err
            .contains("board[0][0] should be 0, not 1: a live cell with 1 live neighbour dies.")
    );

    std::fs::write(folder.path().join("d"), "1\n1\n3\n9\n0\n").unwrap();
    assert!(
        check(&right, " --deltas d")
            .err
            .contains("1 of 5 answers is wrong. Counted from 1: 5\n")
    );
}
