//! Several patterns in one command, and patterns by name.

use crate::{lifeplane, output};

#[test]
fn parts_are_united_whatever_stands_between_them() {
    let expected = "[[1,1,0,1],[1,1,0,1],[0,0,0,1]]\n";
    for arguments in [
        "run block blinker@3,0,+1 --to json",
        "run block --to json blinker@3,0,rot90",
        "run -@3,0,swap-xy block --to json",
        "run --to json -- block -@3,0,+1",
        "run block@-9,-9 blinker@-6,-9,rot270 --at 0,0 --window 0,0,4,3 --to json",
    ] {
        assert_eq!(output(arguments, "3o!"), expected, "{arguments}");
    }
    let stack = "[[1,0]]\n[[1,1]]\n";
    let picked = output("run -@3,0,rot90 block --frame 1 --to json", stack);
    assert_eq!(picked, "[[1,1,0,1],[1,1,0,1]]\n");
}

#[test]
fn a_scene_is_analysed_as_its_cells_are() {
    let scene = "glider glider@12,1,flip-x,+2";
    let cells = output(&format!("run {scene} --to rle"), "");
    assert_eq!(
        output(&format!("analyze {scene} --json"), ""),
        output("analyze - --json", &cells)
    );
}

#[test]
fn faults_and_overlaps_are_told() {
    for (arguments, status, told) in [
        ("run - -@5,5", 1, "read only once"),
        ("run - glider@9,9", 1, "the rules differ"),
        ("run - glider@9,9 --rule HighLife", 0, ""),
        ("run block block", 0, "note: `block` overlaps"),
        ("analyze block gilder@9,9", 1, "did you mean `glider`"),
        ("analyze block glider@9", 1, "`glider@9`: expected"),
        ("run acorn@0,0,+1e6 --rule Seeds --memory 1M", 1, "memory"),
        ("run -@1,1 -g x", 2, "--generations"),
        ("run glider -o -@1.rle", 2, "-@"),
        ("patterns zzzzzz", 1, "no built-in pattern matches"),
    ] {
        let done = lifeplane(arguments, "x = 3, y = 1, rule = B36/S23\n3o!");
        assert!(
            done.status == Some(status) && done.err.contains(told),
            "{arguments}: {done:?}"
        );
    }
}

#[test]
fn names_that_look_like_paths_or_numbers_are_patterns() {
    for name in ["$rats", "25P3H1V0.1", "14.487", "101", "1-2-3", "x66"] {
        let verdict = output(&format!("analyze {name}@5,5,rot90 --json"), "");
        assert!(
            verdict.contains(&format!("\"name\":\"{name}\"")),
            "{verdict}"
        );
    }
}
